/* Values and names in lines of any layout. */
#include "manifest/search.h"

#include "base/macros.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

/* Anything shorter turns up in prose. */
enum { FEWEST_DIGITS = 32 };

/* ---- Values */

static bool is_letter_or_digit(char c)
{
    return (uint8_t)c < 0x80 && isalnum((uint8_t)c);
}

/* Moves to the next value that is a word of its own. To start, set `line` and zero the rest. */
static bool next_value(struct hex_run *run)
{
    const char *word = run->start ? run->start + run->length : run->line;
    while (*word) {
        size_t length = 0;
        while (is_letter_or_digit(word[length]))
            length++;
        const size_t prefix = text_starts_with(word, "0x") ? strlen("0x") : 0;
        *run = (struct hex_run){run->line, word + prefix, length - prefix};
        if (run->length >= FEWEST_DIGITS && strspn(run->start, TEXT_HEX_DIGITS) == run->length)
            return true;
        word += MAX(length, 1);
    }
    return false;
}

static bool are_equal(struct hex_run a, struct hex_run b)
{
    return a.start && b.start && a.length == b.length &&
           strncasecmp(a.start, b.start, a.length) == 0;
}

bool search_holds_value(const char *line)
{
    return next_value(&(struct hex_run){.line = line});
}

static void add_line(struct search *search, const char *text, size_t length)
{
    char *line = require_memory(strndup(text, length));
    const bool has_value = search_holds_value(line);
    free(line);
    if (!has_value)
        return;
    search->lines =
        array_reserve(search->lines, &search->capacity, search->count + 1, sizeof *search->lines);
    struct hex_run run = {.line = search->lines[search->count++] =
                              arena_copy(&search->arena, text, length)};
    while (next_value(&run)) {
        if (run.length == search->longest.length && !are_equal(run, search->longest))
            search->has_rival = true;
        if (run.length > search->longest.length) {
            search->longest = run;
            search->has_rival = false;
        }
    }
}

void search_load(struct search *search, const char *text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\r\n");
        if (length >= FEWEST_DIGITS)
            add_line(search, text, length);
    }
}

/* The word before a value may name its algorithm. */
static struct clues with_label(struct clues clues, struct hex_run run)
{
    const char *end = run.start;
    while (end > run.line && !is_letter_or_digit(end[-1]))
        end--;
    const char *start = end;
    while (start > run.line &&
           (is_letter_or_digit(start[-1]) || start[-1] == '-' || start[-1] == '_'))
        start--;
    const struct algorithm *named = guess_label(start, (size_t)(end - start));
    if (named)
        clues.named = algorithm_bit(named);
    return clues;
}

/* Returns whether the value counts: with -a, one of another algorithm does not. */
static bool add_value(struct finding *finding, struct hex_run run, struct clues clues,
                      bool is_alternative)
{
    struct digest value;
    if (!guess_value(run.start, run.length, with_label(clues, run), &value))
        finding->failure = "the value that is given for it has the width of no algorithm";
    else if (clues.chosen != 0 && !(clues.chosen & algorithm_bit(value.algorithm)))
        return false;
    else if (guess_is_blake3(clues, &value))
        finding->failure = BLAKE3_TEXT;
    else if (!digests_add(&finding->values, &value))
        finding->failure = TOO_MANY_VALUES_TEXT;
    else
        finding->is_alternative[finding->values.count - 1] = is_alternative;
    return true;
}

bool search_alone(const struct search *search, struct clues clues, struct finding *finding)
{
    *finding = (struct finding){0};
    return search->count > 0 && !search->has_rival &&
           add_value(finding, search->longest, clues, false);
}

/* ---- Names */

/* Typographic quotes and dashes, and the no-break space, are no part of a name. */
static size_t punctuation_at(const char *text)
{
    if (text_starts_with(text, "\xe2\x80") && text[2] != '\0')
        return 3;
    return text[0] == '\xc2' && text[1] != '\0' && strchr("\xa0\xab\xbb", text[1]) ? 2 : 0;
}

static bool is_in_names(char c)
{
    return is_letter_or_digit(c) || (uint8_t)c >= 0x80 || (c != '\0' && strchr("._-+~@%", c));
}

static bool starts_word(const char *line, const char *at)
{
    return at == line || !is_in_names(at[-1]) || (at - line >= 2 && punctuation_at(at - 2) == 2) ||
           (at - line >= 3 && punctuation_at(at - 3) == 3);
}

/* A full stop may end the sentence, and not the name. */
static bool ends_word(const char *at)
{
    at += at[0] == '.' && at[1] != '.';
    return !is_in_names(*at) || punctuation_at(at) > 0;
}

static const char *find_word(const char *line, const char *name)
{
    const char *at = line;
    while ((at = strstr(at, name)) && !(starts_word(line, at) && ends_word(at + strlen(name))))
        at++;
    return at;
}

/* Returns the next word from `from` on that has an extension, as a file's name does; or null. */
static const char *next_file_name(const char *from, const char **end)
{
    for (const char *start = from; *start; start = MAX(*end, start + 1)) {
        bool has_extension = false;
        for (*end = start; is_in_names(**end); ++*end)
            has_extension |= *end > start && **end == '.' && isalpha((uint8_t)(*end)[1]);
        if (has_extension)
            return start;
    }
    return NULL;
}

/* ---- One line */

struct stretch {
    const char *start;
    const char *end;
};

struct mention {
    const char *line;
    struct stretch name;
    size_t digits;         /* of the line's longest values */
    struct stretch values; /* from the first of those to the last */
    bool has_several;      /* that differ */
};

/* A name may have hex in it too. */
static bool next_value_outside(struct hex_run *run, struct stretch name)
{
    while (next_value(run)) {
        if (!memmem(name.start, (size_t)(name.end - name.start), run->start, run->length))
            return true;
    }
    return false;
}

static void find_longest(struct mention *mention)
{
    struct hex_run first = {0};
    for (struct hex_run run = {.line = mention->line}; next_value_outside(&run, mention->name);) {
        if (run.length > first.length)
            first = run;
        if (run.length == first.length) {
            mention->has_several =
                run.start != first.start && (mention->has_several || !are_equal(run, first));
            mention->values = (struct stretch){first.start, run.start + run.length};
        }
    }
    mention->digits = first.length;
}

/* A URL's host names no file, and the name itself may come again. */
static bool is_other_name(const struct mention *mention, struct stretch word)
{
    const struct stretch name = mention->name;
    const size_t length = (size_t)(word.end - word.start);
    const bool is_host = word.start - mention->line >= 2 && text_starts_with(word.start - 2, "//");
    const bool overlaps = word.end > name.start && word.start < name.end;
    const bool is_same =
        length == (size_t)(name.end - name.start) && strncmp(word.start, name.start, length) == 0;
    return !is_host && !overlaps && !is_same;
}

/*
 * Where the file's values lie. A line may go through several files, as a page of HTML does, and
 * then a neighbour's value must not pass. So it has to show whether values follow names, or lead.
 */
static struct stretch find_own_stretch(const struct mention *mention)
{
    const struct stretch name = mention->name;
    const struct stretch values = mention->values;
    struct stretch own = {mention->line, values.end};
    struct stretch names = name;
    bool has_other = false;
    bool is_mixed = name.start > values.start && name.start < values.end;
    for (const char *end = mention->line, *other;
         mention->has_several && (other = next_file_name(end, &end));) {
        if (!is_other_name(mention, (struct stretch){other, end}))
            continue;
        has_other = true;
        is_mixed |= other > values.start && other < values.end;
        names = (struct stretch){MIN(names.start, other), MAX(names.end, end)};
        own = other < name.start ? (struct stretch){end, own.end}
                                 : (struct stretch){own.start, MIN(own.end, other)};
    }
    if (!has_other)
        return values;
    if (is_mixed && names.start < values.start && names.end < values.end)
        return (struct stretch){name.end, own.end};
    if (is_mixed && names.start > values.start && names.end > values.end)
        return (struct stretch){own.start, name.start};
    return (struct stretch){name.start, name.start};
}

static bool is_known(const struct finding *finding, struct hex_run run)
{
    struct digest value;
    digest_decode(run.start, run.length, &value);
    for (size_t i = 0; i < finding->values.count; i++) {
        const struct digest *known = &finding->values.items[i];
        const bool is_alone = !finding->is_alternative[i] &&
                              (i + 1 == finding->values.count || !finding->is_alternative[i + 1]);
        if (is_alone && 2 * known->algorithm->size == run.length &&
            memcmp(known->bytes, value.bytes, known->algorithm->size) == 0)
            return true;
    }
    return false;
}

/* Returns whether the line has a value that counts. */
static bool take_line(struct finding *finding, struct mention mention, struct clues clues)
{
    find_longest(&mention);
    if (mention.digits == 0)
        return false;
    const struct stretch own = find_own_stretch(&mention);
    const size_t before = finding->values.count;
    bool has_own = false;
    for (struct hex_run run = {.line = mention.line};
         !finding->failure && next_value_outside(&run, mention.name);) {
        if (run.length < mention.digits || run.start < own.start || run.start >= own.end)
            continue;
        has_own = true;
        if (mention.has_several || !is_known(finding, run))
            add_value(finding, run, clues, finding->values.count > before);
    }
    if (!has_own)
        finding->failure = "a line that names it has other names and values too, in no clear order";
    return true;
}

bool search_beside(const struct search *search, const char *base_name, struct clues clues,
                   struct finding *finding)
{
    bool is_named = false;
    *finding = (struct finding){0};
    for (size_t i = 0; i < search->count && base_name[0] != '\0' && !finding->failure; i++) {
        const char *name = find_word(search->lines[i], base_name);
        if (name)
            is_named |= take_line(
                finding,
                (struct mention){search->lines[i], .name = {name, name + strlen(base_name)}},
                clues);
    }
    return is_named;
}

void search_free(struct search *search)
{
    free(search->lines);
    arena_free(&search->arena);
}
