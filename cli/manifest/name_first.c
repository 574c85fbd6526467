/* `name 364B3FB7`: SFV's CRC-32, or CRC-32C if the list's name or -a says so. */
#include "base/text.h"
#include "manifest/formats.h"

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
    return line.name_length > 0 && line.value_length == SFV_DIGITS &&
           strspn(line.value, TEXT_HEX_DIGITS) == SFV_DIGITS &&
           !(text[line.name_length - 1] == '=' && strchr(text, '('));
}

static bool parse_line(const struct text_list *list, char *text, struct listed *entry)
{
    if (list->reader->format != FORMAT_NAME_FIRST || !name_first_is_line(text))
        return false;
    const struct halves line = split(text);
    struct object object = {0};
    guess_value(line.value, SFV_DIGITS, list->reader->clues, &object.digest);
    text[line.name_length] = '\0';
    *entry = entry_of(list->reader, text, &object);
    if (entry->spelling == SPELLING_LOOSE)
        entry->spelling = SPELLING_MAYBE_QUOTED;
    return true;
}

bool name_first_read(struct text_list *list, char *text)
{
    struct listed entry;
    if (!parse_line(list, text, &entry))
        return false;
    text_list_give(list, &entry);
    return true;
}

/* No name is escaped, so one may start as a comment does. SFV's own comments start with `;`. */
bool name_first_read_comment(struct text_list *list, char *text)
{
    struct listed entry;
    if (!parse_line(list, text, &entry))
        return false;
    if (text[0] == ';' || text[1] == '\0' || text_is_blank(text[1]))
        entry.if_absent = ABSENT_IS_NOTHING;
    give_entry(list->reader, &entry);
    return true;
}

/* A line is an entry if it ends in something like a whole value. */
bool name_first_read_damaged(struct text_list *list, char *text)
{
    const struct halves line = split(text);
    if (list->reader->format != FORMAT_NAME_FIRST || line.name_length == 0 ||
        line.value_length + 1 < SFV_DIGITS ||
        !damage_is_like_a_value(line.value, line.value_length))
        return false;
    text[line.name_length] = '\0';
    const struct listed entry = damaged_entry(list->reader, text, DAMAGED_TEXT);
    give_entry(list->reader, &entry);
    return true;
}
