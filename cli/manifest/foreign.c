/* Lists of kinds that we don't read, and what to do with each. */
#include "base/text.h"
#include "manifest/formats.h"
#include "manifest/search.h"

#include <fnmatch.h>

#define YAML_HINT(name)                                                                            \
    "gcloud's YAML; run it with --format=json, or --format='value(crc32c_hash," name ")'"
#define TO_LINES "; turn it into lines of a sum, two spaces and a name, as the manual shows"

static const struct {
    const char *glob;
    const char *hint;
} foreign_lines[] = {
    {"%%%% HASHDEEP*", "a hashdeep list; check it with hashdeep -a -k"},
    {"crc32c_hash:*", YAML_HINT("name")},
    {"digest_format:*", YAML_HINT("url")}, /* from `gcloud storage hash` */
    {"<[?!a-zA-Z]*>*", "XML or HTML; for a bucket, use its client's JSON listing"},
    {"[12]*-[01][0-9]-[0-3][0-9] ??:??:?? *[0-9] ?*",
     "aws s3 ls, which shows no sums; use aws s3api list-objects-v2"},
};

/* Returns the separator next to a field that is a value, or 0. */
static char find_column_of_values(const char *text)
{
    static const char separators[] = ",;\t";
    for (const char *field = text;;) {
        const char *end = field + strcspn(field, separators);
        if ((*end || field > text) &&
            guess_value(field, (size_t)(end - field), (struct clues){.place = ON_THE_COMMAND_LINE},
                        &(struct digest){0}))
            return *(*end ? end : field - 1);
        if (*end == '\0')
            return '\0';
        field = end + 1;
    }
}

bool foreign_holds_value(const char *text)
{
    return search_holds_value(text) ||
           guess_value(text, strlen(text), (struct clues){0}, &(struct digest){0});
}

bool foreign_is_grouped(const char *text)
{
    enum { FEWEST_GROUPS = 4, FEWEST_DIGITS = 32, WIDEST = 8 };
    size_t end = text_trimmed_length(text);
    size_t groups = 0;
    size_t width = 0;
    for (;; groups++) {
        size_t start = end;
        while (start > 0 && strchr("0123456789ABCDEF", text[start - 1]))
            start--;
        width = groups == 0 ? end - start : width;
        if (start == end || end - start != width || (start > 0 && text[start - 1] != ' '))
            break;
        for (end = start; end > 0 && text[end - 1] == ' ';)
            end--;
    }
    return groups >= FEWEST_GROUPS && groups * width >= FEWEST_DIGITS && width <= WIDEST &&
           (end == 0 || text[end - 1] == ':');
}

bool foreign_is_part_of_record(const char *text)
{
    return strstr(text, "\"Key\":") || strstr(text, "\"crc32c_hash\":") ||
           strstr(text, "\"crc32c\":") || strstr(text, "\"Hashes\":") ||
           text_starts_with(text, "crc32c_hash:");
}

const char *foreign_hint(const char *text)
{
    text += text_leading_blanks(text);
    for (size_t i = 0; i < COUNT_OF(foreign_lines); i++) {
        if (fnmatch(foreign_lines[i].glob, text, 0) == 0)
            return foreign_lines[i].hint;
    }
    if (foreign_is_part_of_record(text))
        return "JSON with other text before it; remove that";
    const char separator = find_column_of_values(text);
    return separator == '\t' ? "TSV" TO_LINES : separator ? "CSV" TO_LINES : NULL;
}

const char *foreign_explain_nul(const struct text_list *list, const char *text)
{
    if (list->reader->entry_count > 0 || sums_is_line(list, text) || strlen(text) <= 1 ||
        text[0] == '#' || text_starts_with(text, algorithm_crc32c.tag))
        return "the line holds a NUL byte; NUL-ended records need -z, and UTF-16 a byte-order mark";
    return "the line holds a NUL byte, so this is no list; if it is a compressed one, unpack it, "
           "and if it is the file to verify, use --expect-from=LIST";
}
