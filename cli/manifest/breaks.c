/* Line breaks in the wrong place: a list that was cut, and lines that were joined or wrapped. */
#include "base/memory.h"
#include "base/size.h"
#include "manifest/formats.h"

#include <stdlib.h>

/* ---- A last line that is only the start of an entry */

static bool is_start_of_tagged(const char *text, const struct algorithm *algorithm)
{
    if (!text_starts_with(text, algorithm->tag))
        return text_starts_with(algorithm->tag, text);
    const char *rest = text + strlen(algorithm->tag);
    rest += *rest == ' ';
    return *rest == '\0' || *rest == '(';
}

/*
 * Whether the text could be a value that was cut short. Any word is the start of some base64, so
 * that is considered only in a list that has base64 values.
 */
static bool is_start_of_value(const struct text_list *list, const char *text, size_t length)
{
    enum { CRC_BASE64_DIGITS = 6 };
    const size_t base64_digits = strspn(text, TEXT_BASE64_DIGITS);
    if (strspn(text, TEXT_HEX_DIGITS) == length)
        return length / 2 <= DIGEST_MAX_BYTES;
    if (base64_digits == length)
        return list->kinds[ENCODING_BASE64] != 0 &&
               (strpbrk(text, TEXT_DIGITS "+/") ||
                (length <= CRC_BASE64_DIGITS && !list->reader->line.is_terminated));
    return text[0] == '"' ? strspn(text + 1, TEXT_HEX_DIGITS "-\"") == length - 1
                          : base64_digits >= CRC_BASE64_DIGITS && text[base64_digits] == '=' &&
                                text_is_made_of(text + base64_digits, "=-0123456789");
}

bool breaks_is_start_of_sum(const struct text_list *list, const char *text)
{
    text += text_leading_blanks(text);
    if (*text == '\0')
        return false;
    const bool is_escaped = *text == '\\';
    text += is_escaped;
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        if (is_start_of_tagged(text, algorithms[i]))
            return true;
        if (text_starts_with(text, algorithms[i]->prefix))
            text += strlen(algorithms[i]->prefix);
    }
    const size_t length = strcspn(text, TEXT_BLANKS);
    if (text[length] == '\0')
        return is_start_of_value(list, text, length);

    /* After a whole value, the cut came before the name, or inside an escape. */
    const char *rest = text + length + 1;
    return (rest[0] == '\0' || (strchr(" *", rest[0]) && rest[1] == '\0') ||
            (is_escaped && text_ends_with(rest, "\\"))) &&
           guess_value(text, length, list->reader->clues, &(struct digest){0});
}

/*
 * Whether this is a last line, with no line end, that could be the start of an entry. An SFV's
 * entries start with the name, so there any text but a comment could be.
 */
static bool is_cut_short(const struct text_list *list, const char *text)
{
    const struct reader *reader = list->reader;
    const bool is_comment = text[0] == '#' || text[0] == ';';
    return !reader->line.is_terminated &&
           (stamps_is_start(text, list->stamp.line > 0) || breaks_is_start_of_sum(list, text) ||
            gcloud_is_start_of_heading(text) ||
            (reader->format == FORMAT_NAME_FIRST && !is_comment &&
             !text_is_made_of(text, TEXT_BLANKS "\x1a")));
}

/* ---- Joined lines, which end the list, as what follows them can't be trusted */

static bool has_entry_after_cr(struct text_list *list, const char *text)
{
    while ((text = strchr(text, '\r'))) {
        text++;
        if (sums_is_line(list, text_list_copy_name(list, (struct span){text, strcspn(text, "\r")})))
            return true;
    }
    return false;
}

static const char *why_joined(struct text_list *list, const char *text)
{
    const struct reader *reader = list->reader;
    if (strstr(text, UTF8_MARK))
        return "two lists were joined in the middle of a line";
    if (has_entry_after_cr(list, text))
        return "the list mixes lines that end in LF with lines that end in CR alone";
    if (!reader->line.is_terminated && strchr(text, '\n'))
        return NOT_ZERO_TEXT;
    if (stamps_run_on(text))
        return "a stamp runs on into the line after it";
    if (!reader->line.is_terminated && reader->lines.form == FORM_UTF16 && (uint8_t)text[0] >= 0x80)
        return "the list starts as UTF-16, and ends as something else";
    return NULL;
}

bool breaks_end_list(struct text_list *list, const char *text)
{
    const char *why = why_joined(list, text);
    if (why)
        reader_fail(list->reader, why);
    else if (is_cut_short(list, text))
        reader_fail_as_cut(list->reader, CUT_LINE_TEXT);
    return !reader_is_open(list->reader);
}

/* ---- --ignore-missing must not pass over a name that is missing only because its line is damaged */

/* Returns the name without the quotes, the marker or the size that may have got into it. */
static struct listed without_clutter(const struct listed *entry, char *copy)
{
    struct listed bare = {copy, .spelling = entry->spelling};
    const char *rest = size_scan(entry->name, UNITS_NONE, &bare.object.size);
    bare.object.has_size = rest && *rest == ' ';
    struct span name = span_of(bare.object.has_size ? rest : entry->name);
    span_skip_prefix(&name, NO_BREAK_SPACE);
    name = span_trim(name, " *\"'`");
    *stpncpy(copy, name.text, name.length) = '\0';
    return bare;
}

static bool has_file(const struct text_list *list, const struct listed *entry)
{
    const struct list_taker *taker = list->reader->taker;
    return taker->has_file && taker->has_file(taker->context, entry);
}

void breaks_guard_name(struct text_list *list, struct listed *entry)
{
    free(list->last_name);
    list->last_name = xstrdup(entry->name);
    list->last_name_line = list->reader->line.number;
    char *copy = xstrdup(entry->name);
    const struct listed bare = without_clutter(entry, copy);
    if (lookalike_is_in_name(list, entry) && !has_file(list, entry))
        *entry = damaged_entry(list->reader, entry->name, "two entries have run together");
    else if (!text_equals(copy, entry->name) && has_file(list, &bare) && !has_file(list, entry))
        *entry = damaged_entry(list->reader, text_list_copy_name(list, span_of(copy)),
                               "its entry has more than the name after the value");
    free(copy);
}

/*
 * Tries the line as the rest of the previous entry's name, as a mailer may have wrapped it. The
 * break may have replaced a space, so the two are joined both with and without one.
 */
bool breaks_read_end_of_name(struct text_list *list, const char *text)
{
    static const char *const joints[] = {"", " "};
    if (!list->last_name || list->last_name_line + 1 != list->reader->line.number)
        return false;
    char *name = xmalloc(strlen(list->last_name) + strlen(text) + sizeof " ");
    struct listed entry = damaged_entry(list->reader, name, "its entry is wrapped over two lines");
    bool is_file = false;
    for (size_t i = 0; i < COUNT_OF(joints) && !is_file; i++) {
        stpcpy(stpcpy(stpcpy(name, list->last_name), joints[i]), text);
        is_file = text_list_give_if_file(list, &entry);
    }
    free(name);
    return is_file;
}
