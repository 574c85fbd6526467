/* `name 364B3FB7`: SFV's CRC-32, or CRC-32C if the list's name or -a says so. */
#include "base/text.h"
#include "manifest/formats.h"

enum { DIGITS = 8 };

struct halves {
    size_t name_length; /* without the blanks after it; 0 if the line is one word */
    const char *value;  /* the last word */
    size_t value_length;
};

static struct halves split(const char *text)
{
    const size_t end = text_trimmed_length(text);
    size_t start = end;
    while (start > 0 && !text_is_blank(text[start - 1]))
        start--;
    struct halves halves = {start, text + start, end - start};
    while (halves.name_length > 0 && text_is_blank(text[halves.name_length - 1]))
        halves.name_length--;
    return halves;
}

bool name_first_is_line(const char *text)
{
    const struct halves line = split(text);
    /* A tagged line of another 32-bit hash ends in the same way. */
    return line.name_length > 0 && line.value_length == DIGITS &&
           strspn(line.value, TEXT_HEX_DIGITS) == DIGITS &&
           !(text[line.name_length - 1] == '=' && strchr(text, '('));
}

enum item name_first_read(struct reader *reader, char *text)
{
    if (!name_first_is_line(text))
        return ITEM_UNKNOWN;
    const struct settings *settings = reader->settings;
    const struct algorithm *named =
        settings->is_algorithm_chosen ? settings->algorithm : reader->sums.named_algorithm;
    const struct halves line = split(text);
    struct object object = {0};
    digest_parse(line.value, DIGITS, named == &algorithm_crc32c ? named : &algorithm_crc32,
                 &object.digest);
    text[line.name_length] = '\0';
    give_entry(reader, text, &object);
    if (reader->entry.spelling == SPELLING_LOOSE)
        reader->entry.spelling = SPELLING_MAYBE_QUOTED;
    return ITEM_ENTRY;
}

/* No name is escaped, so one may start as a comment does. SFV's own comments start with `;`. */
enum item name_first_read_comment(struct reader *reader, char *text)
{
    if (name_first_read(reader, text) != ITEM_ENTRY)
        return ITEM_COMMENT;
    if (text[0] == ';' || text[1] == '\0' || text_is_blank(text[1]))
        reader->entry.if_absent = ABSENT_IS_NOTHING;
    return ITEM_ENTRY;
}

/* A line is an entry if it ends in something like a whole value, or starts with a file's name. */
enum item name_first_read_damaged(struct reader *reader, char *text)
{
    const struct halves line = split(text);
    const bool is_sure =
        line.value_length + 1 >= DIGITS && damage_is_like_a_value(line.value, line.value_length);
    if (line.name_length == 0 || (!is_sure && shape_as_tagged(reader, text, &(struct shape){0})))
        return ITEM_UNKNOWN;
    text[line.name_length] = '\0';
    give_unverifiable(reader, text, DAMAGED_TEXT);
    if (!is_sure)
        reader->entry.if_absent = ABSENT_IS_PROSE;
    return ITEM_ENTRY;
}
