/* `name 364B3FB7`: SFV's CRC-32, or CRC-32C if the list's name or -a says so. */
#include "base/text.h"
#include "manifest/dialects.h"

enum { DIGITS = 8 };

/* Sets the last word. Returns the length of what comes before its blanks, or 0 if nothing does. */
static size_t split(const char *line, const char **word, size_t *word_length)
{
    const size_t end = text_trimmed_length(line);
    size_t length = end;
    while (length > 0 && !text_is_blank(line[length - 1]))
        length--;
    *word = line + length;
    *word_length = end - length;
    while (length > 0 && text_is_blank(line[length - 1]))
        length--;
    return length;
}

/* A tagged line of another 32-bit hash ends in the same way. */
bool name_first_is_line(const char *line)
{
    const char *word;
    size_t word_length;
    const size_t length = split(line, &word, &word_length);
    return length > 0 && word_length == DIGITS && strspn(word, TEXT_HEX_DIGITS) == DIGITS &&
           !(line[length - 1] == '=' && strchr(line, '('));
}

bool name_first_read_line(struct reader *reader, char *line, struct job *job)
{
    if (reader->kind != KIND_NAME_FIRST || !name_first_is_line(line))
        return false;
    const struct settings *settings = reader->settings;
    const bool is_crc32c =
        (settings->is_algorithm_chosen ? settings->algorithm : reader->sidecar_algorithm) ==
        &algorithm_crc32c;
    const char *word;
    size_t word_length;
    line[split(line, &word, &word_length)] = '\0';
    struct object object = {0};
    digest_parse(word, word_length, is_crc32c ? &algorithm_crc32c : &algorithm_crc32,
                 &object.digest);
    init_entry(job, line, &object);
    job->request.is_untagged = true;
    return true;
}

/* A line is an entry if it ends in something like a whole value, or starts with a file's name. */
bool name_first_read_unverifiable(struct reader *reader, char *line, struct job *job)
{
    const char *word;
    size_t word_length;
    const size_t length = split(line, &word, &word_length);
    if (reader->kind != KIND_NAME_FIRST || length == 0)
        return false;
    const bool is_sure = word_length + 1 >= DIGITS && shape_is_like_a_value(word, word_length);
    struct shape shape;
    if (!is_sure && (shape_as_tagged(reader, line, &shape) || hint_for(line)))
        return false;
    line[length] = '\0';
    init_unverifiable(job, line, "its checksum is damaged");
    job->request.if_absent = is_sure ? ABSENT_IS_REFUSED : ABSENT_IS_PROSE;
    return true;
}
