/*
 * The two shapes of a sum line, and the rule that a line of either shape is never passed over.
 *
 * `WORD (name) = ...` is always an entry. Any other line is one if it shows two of three signs:
 * something like a value; two spaces, ` *` or a tab after its first word; and the name of a file
 * after that. With fewer, it is prose.
 */
#include "base/output.h"
#include "base/text.h"
#include "manifest/dialects.h"

#define FOREIGN "its checksum is of a kind that crc32c does not compute"

static void find_word(const struct reader *reader, const char *line, const char *ends,
                      struct shape *shape)
{
    line += text_leading_blanks(line);
    *shape = (struct shape){.is_escaped = *line == '\\' && !reader->settings->zero};
    shape->word = line + shape->is_escaped;
    shape->word_length = strcspn(shape->word, ends);
}

/* Finds the last `) =`, which ends the name and starts the value. */
static bool find_value(struct shape *shape)
{
    for (size_t i = strlen(shape->name); i-- > 0;) {
        const char *after = shape->name + i + 1;
        if (after[-1] == ')' && *(after += text_leading_blanks(after)) == '=') {
            shape->name_length = i;
            shape->value = after + 1 + text_leading_blanks(after + 1);
            shape->value_length = text_trimmed_length(shape->value);
            return true;
        }
    }
    return false;
}

bool shape_as_tagged(const struct reader *reader, const char *line, struct shape *shape)
{
    find_word(reader, line, TEXT_BLANKS "(", shape);
    const char *rest = shape->word + shape->word_length;
    rest += text_leading_blanks(rest);
    shape->is_tagged = true;
    shape->name = rest + 1;
    return *rest == '(' && find_value(shape);
}

bool shape_as_untagged(const struct reader *reader, const char *line, struct shape *shape)
{
    find_word(reader, line, TEXT_BLANKS, shape);
    const char *blank = shape->word + shape->word_length;
    if (shape->word_length == 0 || blank[0] == '\0' || blank[1] == '\0')
        return false;
    shape->value = shape->word;
    shape->value_length = shape->word_length;
    shape->name = blank + 1;
    shape->name_length = strlen(shape->name);
    shape->is_well_apart = blank[0] == '\t' || (strchr(" *", blank[1]) && blank[2] != '\0');
    return true;
}

const char *shape_take_name(char *line, const struct shape *shape, bool *is_valid)
{
    char *name = line + (shape->name - line);
    name[shape->name_length] = '\0';
    *is_valid = !shape->is_escaped || name_unescape(name);
    return name;
}

/* Hex with at most two other characters, or base64 with its padding, even if it is cut in two. */
bool shape_is_like_a_value(const char *text, size_t length)
{
    enum { SHORTEST_HEX = 7, SHORTEST_BASE64 = 5 };
    if (text_starts_with(text, "XXH3_") || text_is_none(text, length))
        return true;
    size_t others = 0;
    for (size_t i = 0; i < length; i++)
        others += !strchr(TEXT_HEX_DIGITS, text[i]);
    const size_t unpadded = strcspn(text, "= ");
    return others == 0 || (length >= SHORTEST_HEX && others <= 1 + (length > SHORTEST_HEX + 1)) ||
           (unpadded >= SHORTEST_BASE64 && text[unpadded] == '=');
}

static bool has_value(const struct shape *shape)
{
    struct shape tail = *shape;
    return shape_is_like_a_value(shape->value, shape->value_length) ||
           (find_value(&tail) && shape_is_like_a_value(tail.value, tail.value_length));
}

static const char *cause_of(const struct shape *shape, const char *line)
{
    if (shape->is_tagged && !algorithm_named(shape->word, shape->word_length))
        return FOREIGN "; to check the other entries alone, pick them out, as with grep ^CRC32C";
    return !shape->is_tagged && hint_for(line) ? FOREIGN : "its checksum is damaged";
}

bool shapes_read_unverifiable(struct reader *reader, char *line, struct job *job)
{
    struct shape shape;
    if (!shape_as_tagged(reader, line, &shape) && !shape_as_untagged(reader, line, &shape))
        return false;
    const int signs = shape.is_tagged ? 2 : shape.is_well_apart + has_value(&shape);
    if (signs == 0)
        return false;
    if (!shape.is_tagged && shape.name_length > 1 && strchr(" *", shape.name[0])) {
        shape.name++;
        shape.name_length--;
    }

    const char *cause = cause_of(&shape, line);
    const char *name = shape_take_name(line, &shape, &(bool){true});
    if (text_is_none(shape.value, shape.value_length))
        init_entry(job, name, &(struct object){0});
    else
        init_unverifiable(job, name, cause);
    if (signs == 1)
        job->request.if_absent = ABSENT_IS_PROSE;
    return true;
}
