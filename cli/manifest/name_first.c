/* `name 364B3FB7`: SFV's CRC-32, or CRC-32C if the list's name or -a says so. */
#include "base/text.h"
#include "manifest/formats.h"

struct shape shape_as_name_first(const char *text)
{
    const char *end = text + text_trimmed_length(text);
    const char *start = end;
    while (start > text && !text_is_blank(start[-1]))
        start--;
    struct shape shape = {.value = span_between(start, end), .name = span_between(text, start)};
    while (shape.name.length > 0 && text_is_blank(span_end(shape.name)[-1]))
        shape.name.length--;
    return shape;
}

bool name_first_is_line(const char *text)
{
    const struct shape shape = shape_as_name_first(text);
    /* A tagged line of another 32-bit hash ends in the same way. */
    return shape.name.length > 0 && shape.value.length == SFV_DIGITS &&
           span_is_made_of(shape.value, TEXT_HEX_DIGITS) &&
           !(span_end(shape.name)[-1] == '=' && strchr(text, '('));
}

static bool parse_line(struct text_list *list, const char *text, struct listed *entry)
{
    if (list->reader->format != FORMAT_NAME_FIRST || !name_first_is_line(text))
        return false;
    const struct shape shape = shape_as_name_first(text);
    struct object object = {0};
    guess_value(shape.value.text, SFV_DIGITS, list->reader->clues, &object.digest);
    *entry = entry_of(list->reader, text_list_copy_name(list, shape.name), &object);
    if (entry->spelling == SPELLING_LOOSE)
        entry->spelling = SPELLING_MAYBE_QUOTED;
    return true;
}

bool name_first_read(struct text_list *list, const char *text)
{
    struct listed entry;
    if (!parse_line(list, text, &entry))
        return false;
    text_list_give(list, &entry);
    return true;
}

/*
 * Reads an entry whose name starts with `#` or `;`, which this format can't escape. If the line
 * could just as well be a comment, it counts only if its file exists.
 */
bool name_first_read_comment(struct text_list *list, const char *text)
{
    struct listed entry;
    if (!parse_line(list, text, &entry))
        return false;
    if (text[0] == ';' || text[1] == '\0' || text_is_blank(text[1]))
        entry.if_absent = ABSENT_IS_NOTHING;
    give_entry(list->reader, &entry);
    return true;
}
