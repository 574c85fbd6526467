/*
 * Lines that are no entries. A title only draws a warning, but one of these signs fails a line:
 *
 *     1. It holds what could be a value of this list, whole or with a digit lost.
 *     2. Less its blanks, any `*` and at most one word, it is the name of a file.
 *
 * The third sign, blanks in the place of a value, makes an entry (damage.c).
 */
#include "base/memory.h"
#include "manifest/formats.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define BASE64_DIGITS TEXT_BASE64_DIGITS "-_"
#define GAPS TEXT_BLANKS "*"
#define PUNCTUATION "\"'`:;,|()[]<>=-"

/* ---- What could be a value */

/* A stretch of a line, with the most digits of one encoding that there are in a row. */
struct run {
    const char *line;
    const char *start;
    size_t length;
    enum encoding encoding;
};

/* Moves to the line's next run. Set `line` and `encoding`, and zero the rest, to start. */
static bool next_run(struct run *run)
{
    const char *digits = run->encoding == ENCODING_HEX ? TEXT_HEX_DIGITS : BASE64_DIGITS;
    const char *from = run->start ? run->start + run->length : run->line;
    run->start = from + strcspn(from, digits);
    run->length = strspn(run->start, digits);
    if (run->encoding == ENCODING_BASE64)
        run->length += strspn(run->start + run->length, "=");
    return run->length > 0;
}

static bool has_any(struct run run, int (*is_of_kind)(int))
{
    for (size_t i = 0; i < run.length; i++) {
        if (is_of_kind((uint8_t)run.start[i]))
            return true;
    }
    return false;
}

static bool is_decimal(struct run run)
{
    return strspn(run.start, TEXT_DIGITS) >= run.length;
}

static bool follows_word(struct run run)
{
    return run.start > run.line && isalnum((uint8_t)run.start[-1]);
}

static bool follows_tagged_name(struct run run)
{
    const size_t length = strlen(") = ");
    return (size_t)(run.start - run.line) >= length && text_starts_with(run.start - length, ") = ");
}

static bool precedes_name(struct run run)
{
    const char *end = run.start + run.length;
    return text_starts_with(end, "  ") || text_starts_with(end, " *");
}

/* Whether the run is as wide as a value of the list, less `lost` digits; or with -1, wider. */
static bool has_width(const struct text_list *list, struct run run, int lost)
{
    algorithm_set rest = list->kinds[run.encoding];
    for (const struct algorithm *each; (each = algorithm_take(&rest));) {
        const size_t width = digest_width(each->size, run.encoding);
        if (lost < 0 ? run.length > width : run.length + (size_t)lost == width)
            return true;
    }
    return false;
}

/* A CRC may be all decimal digits. That is no date or count where an entry has its value. */
static bool stands_as_value(struct run run)
{
    const struct run before = {run.line, run.line, .length = (size_t)(run.start - run.line)};
    const bool is_last = text_is_made_of(run.start + run.length, TEXT_BLANKS "\"'`");
    return (precedes_name(run) && !has_any(before, isalpha)) ||
           (is_last && strpbrk(run.line, "()") && before.length > 0 && strchr(" =", run.start[-1]));
}

/* Prose has runs of hex digits too: 20261229, 29Dec2026, "feedback". */
static bool could_be_hex(const struct text_list *list, struct run run)
{
    const char *end = run.start + run.length;
    const int neighbours = follows_word(run) + (isalnum((uint8_t)*end) != 0);
    if (has_any(run, isupper) && has_any(run, islower))
        return false;
    if (has_width(list, run, -1) && follows_tagged_name(run))
        return true;
    if (is_decimal(run))
        return has_width(list, run, 0) && stands_as_value(run);
    if (!has_any(run, isdigit))
        return has_width(list, run, 0) && neighbours == 0;
    return neighbours < 2 && (has_width(list, run, 0) || has_width(list, run, 1) ||
                              (has_width(list, run, -1) && precedes_name(run)));
}

/* Any word is base64, and `Format=text` even has padding, so a short value must show more. */
static bool could_be_base64(const struct text_list *list, struct run run)
{
    enum { LONGER_THAN_WORDS = 20 };
    const char *end = run.start + run.length;
    const size_t padding = run.length - strspn(run.start, BASE64_DIGITS);
    if (has_width(list, run, -1) && padding > 0 && precedes_name(run))
        return true;
    return has_any(run, isalnum) && (has_width(list, run, 0) || has_width(list, run, 1)) &&
           (run.length > LONGER_THAN_WORDS || padding > 1 ||
            (padding > 0 && !isalnum((uint8_t)*end)));
}

static bool find_value(const struct text_list *list, const char *text, struct run *run)
{
    for (*run = (struct run){text, .encoding = ENCODING_HEX}; next_run(run);) {
        if (could_be_hex(list, *run))
            return true;
    }
    for (*run = (struct run){text, .encoding = ENCODING_BASE64}; next_run(run);) {
        if (could_be_base64(list, *run))
            return true;
    }
    return false;
}

/* ---- The name of a file */

/* What is left of a line as words are dropped from its ends. */
struct remains {
    const char *start;
    const char *end;
    size_t words;  /* that were dropped */
    size_t values; /* among those */
    size_t marks;  /* the same, of those that are only punctuation */
};

static struct remains trim(struct remains remains, const char *unwanted)
{
    while (remains.start < remains.end && strchr(unwanted, *remains.start))
        remains.start++;
    while (remains.start < remains.end && strchr(unwanted, remains.end[-1]))
        remains.end--;
    return remains;
}

static void count_word(struct remains *remains, const char *start, const char *end)
{
    const struct remains bare = trim((struct remains){start, .end = end}, PUNCTUATION);
    remains->words++;
    remains->marks += bare.start == bare.end;
    remains->values +=
        digest_decode(bare.start, (size_t)(bare.end - bare.start), &(struct digest){0}) != 0;
}

static struct remains drop_first(struct remains remains)
{
    const char *start = remains.start;
    while (remains.start < remains.end && !strchr(GAPS, *remains.start))
        remains.start++;
    count_word(&remains, start, remains.start);
    return trim(remains, GAPS);
}

static struct remains drop_last(struct remains remains)
{
    const char *end = remains.end;
    while (remains.end > remains.start && !strchr(GAPS, remains.end[-1]))
        remains.end--;
    count_word(&remains, remains.end, end);
    return trim(remains, GAPS);
}

/* Gives an entry for the name that `before` and these bytes make, if a file has it. */
static bool give_if_named(struct text_list *list, const char *before, const char *start,
                          const char *end)
{
    char *name = xmalloc(strlen(before) + (size_t)(end - start) + 1);
    *stpncpy(stpcpy(name, before), start, (size_t)(end - start)) = '\0';
    struct listed entry = damaged_entry(list->reader, name, "a line that is no entry names it");
    const bool is_file =
        start < end &&
        (text_list_give_if_file(list, &entry) ||
         (strchr(name, '\\') && name_unescape(name) && text_list_give_if_file(list, &entry)));
    free(name);
    return is_file;
}

/* A value of any kind needs no excuse, and nor does the punctuation around it. */
static bool give_if_remains_name(struct text_list *list, const char *text, struct remains remains)
{
    if (remains.words > 1 + (remains.values > 0 ? remains.values + remains.marks : 0))
        return false;
    const struct remains bare = trim(remains, PUNCTUATION);
    const char *end = *remains.end != '\0' && text_is_made_of(remains.end, TEXT_BLANKS)
                          ? remains.end + strlen(remains.end)
                          : remains.end;
    /* The name itself may start with a blank or an asterisk. */
    return give_if_named(list, "", remains.start, end) ||
           (remains.start > text && give_if_named(list, "", remains.start - 1, end)) ||
           (remains.values > 0 && give_if_named(list, "", bare.start, bare.end));
}

static bool give_if_line_names_file(struct text_list *list, const char *text)
{
    enum { MOST_WORDS = 3 };
    const struct remains whole = trim((struct remains){text, .end = text + strlen(text)}, GAPS);
    for (struct remains front = whole; front.start < front.end && front.words <= MOST_WORDS;
         front = drop_first(front)) {
        for (struct remains each = front;
             each.start < each.end && each.words <= front.words + MOST_WORDS;
             each = drop_last(each)) {
            if (give_if_remains_name(list, text, each))
                return true;
        }
    }
    return false;
}

/* Under --ignore-missing, a name that was wrapped would be passed over as two that mean nothing. */
static bool give_if_line_ends_name(struct text_list *list, const char *text)
{
    if (!list->last_name || list->last_name_line + 1 != list->reader->line.number)
        return false;
    char *spaced = xmalloc(strlen(list->last_name) + sizeof " ");
    stpcpy(stpcpy(spaced, list->last_name), " ");
    const char *end = text + strlen(text);
    const bool is_file =
        give_if_named(list, list->last_name, text, end) || give_if_named(list, spaced, text, end);
    free(spaced);
    return is_file;
}

/* A web page gives those for its spaces. Returns whether there were any. */
static bool replace_no_break_spaces(char *text)
{
    char *to = text;
    const char *from = text;
    for (; *from; from++) {
        const bool is_space = text_starts_with(from, NO_BREAK_SPACE);
        *to++ = (char)(is_space ? ' ' : *from);
        from += is_space;
    }
    *to = '\0';
    return to != from;
}

static bool give_if_holds_value(struct text_list *list, const char *text)
{
    struct reader *reader = list->reader;
    struct run run;
    if (!find_value(list, text, &run))
        return false;
    (void)snprintf(reader->reason, sizeof reader->reason,
                   "the line is no entry, but holds what may be a checksum, %.*s",
                   (int)MIN(run.length, 2 * (size_t)DIGEST_MAX_BYTES), run.start);
    give_notice(reader, OUTCOME_ERROR, reader->reason);
    return true;
}

bool signs_read(struct text_list *list, char *text)
{
    struct reader *reader = list->reader;
    const bool is_foreign = reader->format == FORMAT_FOREIGN && reader->entry_count == 0;
    const bool has_sign =
        !is_foreign && (give_if_line_names_file(list, text) || give_if_line_ends_name(list, text) ||
                        (replace_no_break_spaces(text) && give_if_line_names_file(list, text)) ||
                        give_if_holds_value(list, text));
    reader->has_stray_value |= (is_foreign || has_sign) && foreign_holds_value(text);
    return has_sign;
}

/* ---- Lines that have run together */

/* Whether the text up to `end` finishes with a tag that has something else stuck before it. */
static bool ends_in_stuck_tag(const char *text, const char *end)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const size_t length = strlen(algorithms[i]->tag);
        if ((size_t)(end - text) > length && text_starts_with(end - length, algorithms[i]->tag))
            return !strchr(TEXT_BLANKS "#\\", end[-(ptrdiff_t)length - 1]);
    }
    return false;
}

/* An entry that was commented out stands apart from the text before it, and has its whole value. */
bool signs_comment_hides_entry(const struct text_list *list, const char *text)
{
    const char *bracket = strstr(text, ") = ") ? strstr(text, " (") : NULL;
    if (bracket && ends_in_stuck_tag(text, bracket))
        return true;
    for (struct run run = {text, .encoding = ENCODING_HEX}; next_run(&run);) {
        const bool is_whole =
            !follows_word(run) && digest_decode(run.start, run.length, &(struct digest){0});
        const bool is_number = is_decimal(run) && !follows_word(run) && run.start != text + 1;
        if (precedes_name(run) && !is_whole && !is_number &&
            (has_width(list, run, 0) || has_width(list, run, 1) || has_width(list, run, -1)))
            return true;
    }
    return false;
}

bool signs_name_hides_entry(const struct text_list *list, const struct listed *entry)
{
    if (entry->style == LINE_TAGGED)
        return strstr(entry->name, ") = ") || strstr(entry->name, ")= ");
    for (struct run run = {entry->name, .encoding = entry->object.digest.encoding};
         next_run(&run);) {
        const char after = run.start[run.length];
        const bool is_apart =
            list->reader->format == FORMAT_NAME_FIRST
                ? run.start > run.line && text_is_blank(run.start[-1]) && after != '.'
                : precedes_name(run) || (entry->style == LINE_ONE_SPACE && text_is_blank(after));
        if (is_apart && (has_width(list, run, 0) || has_width(list, run, -1)))
            return true;
    }
    return false;
}
