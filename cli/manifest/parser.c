#include "manifest/parser.h"

#include "base/array.h"
#include "base/text.h"
#include "manifest/dialects.h"

#include <stdlib.h>

#define UTF8_MARK "\xef\xbb\xbf"

/* Entries come before what surrounds them, so that none is taken for a field or for armour. */
static dialect *const dialects[] = {read_object_value, read_sidecar_value, read_sum_line,
                                    read_armour, read_listing_line};

static bool hold(struct parser *parser, const char *name, size_t number)
{
    const size_t used = parser->held_used + strlen(name) + 1;
    char *held =
        used <= LINE_LIMIT ? array_reserve(parser->held, &parser->held_capacity, used, 1) : NULL;
    if (!held)
        return false;
    if (parser->held_used == 0)
        parser->held_line = number;
    stpcpy(held + parser->held_used, name);
    parser->held = held;
    parser->held_used = used;
    return true;
}

static void release(struct parser *parser, struct entry *entry)
{
    const char *name = parser->held + parser->held_start;
    parser->held_start += strlen(name) + 1;
    *entry = (struct entry){.kind = ENTRY_MALFORMED, .line = parser->held_line++};
    if (parser->cloud == CLOUD_VALUES)
        describe_object(name, NULL, entry);
    else
        parser->were_any_dismissed = true;
}

static bool has_entry_after_cr(const struct parser *parser, char *text)
{
    bool is_found = false;
    for (char *cr = strchr(text, '\r'); cr && !is_found;) {
        char *piece = cr + 1;
        cr = strchr(piece, '\r');
        if (cr)
            *cr = '\0';
        struct parser trial = {.preferred = parser->preferred};
        is_found = read_sum_line(&trial, piece, &(struct entry){0});
        if (cr)
            *cr = '\r';
    }
    return is_found;
}

/* Tells a harmless comment or stray line from one that hides an entry, or is the stump of one. */
static const char *damage_in(const struct parser *parser, char *text, bool is_terminated)
{
    if (strstr(text, UTF8_MARK))
        return "two lists were joined in the middle of a line";
    if (has_entry_after_cr(parser, text))
        return "the list mixes lines that end in LF with lines that end in CR alone";
    if (is_terminated)
        return NULL;
    if (parser->is_utf16 && (uint8_t)text[0] >= 0x80)
        return "the list starts as UTF-16, and ends as something else";
    if (is_start_of_sum_line(parser, text) || is_start_of_listing_line(text))
        return "the last line is cut short; the list looks truncated";
    return NULL;
}

static void read_other_line(struct parser *parser, char *text, bool is_terminated,
                            struct entry *entry)
{
    const bool may_be_object = text[0] == '\t' && !text_is_made_of(text, TEXT_BLANKS);
    entry->text = damage_in(parser, text, is_terminated);
    if (entry->text) {
        entry->kind = ENTRY_DAMAGE;
    } else if (may_be_object && hold(parser, text + 1, entry->line)) {
        entry->kind = ENTRY_UNDECIDED;
    } else if (text[0] != '#') {
        entry->kind = ENTRY_MALFORMED;
        entry->text = foreign_hint(text, &entry->is_foreign);
        parser->were_any_dismissed |= may_be_object;
    }
}

static void read_line(struct parser *parser, const struct line *line, struct entry *entry)
{
    char *text = line->text;
    while (text_starts_with(text, UTF8_MARK))
        text += strlen(UTF8_MARK);
    text = remove_dash_escape(parser, text);
    if (text[0] == '\0' && parser->armour == ARMOUR_HEADERS)
        parser->armour = ARMOUR_BODY;
    if (text[0] == '\0')
        return;
    for (size_t i = 0; i < COUNT_OF(dialects) && text[0] != '#'; i++) {
        if (dialects[i](parser, text, entry))
            return;
    }
    read_other_line(parser, text, line->is_terminated, entry);
}

void parser_feed(struct parser *parser, const struct line *line, size_t number)
{
    if (parser->held_start == parser->held_used)
        parser->held_start = parser->held_used = 0;
    parser->current = (struct entry){.line = number};
    if (line)
        read_line(parser, line, &parser->current);
    else
        close_object(parser);
}

bool parser_next(struct parser *parser, struct entry *entry)
{
    if (parser->current.kind == ENTRY_UNDECIDED)
        return false;
    while (parser->held_start < parser->held_used) {
        release(parser, entry);
        if (entry->kind != ENTRY_NONE)
            return true;
    }
    struct entry *next = parser->earlier.kind != ENTRY_NONE ? &parser->earlier : &parser->current;
    *entry = *next;
    next->kind = ENTRY_NONE;
    return entry->kind != ENTRY_NONE;
}

void parser_free(struct parser *parser)
{
    free(parser->held);
    free(parser->object);
    free(parser->closed_object);
}
