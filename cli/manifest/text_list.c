/* Offers each line of a list to the formats in turn. */
#include "base/memory.h"
#include "manifest/formats.h"

#include <stdlib.h>

void text_list_note_kind(struct text_list *list, const struct digest *value)
{
    if (value->algorithm)
        list->kinds[value->encoding] |= algorithm_bit(value->algorithm);
}

/* --ignore-missing must not pass over a name that is missing only because lines were broken. */
static void guard_name(struct text_list *list, struct listed *entry)
{
    const struct list_taker *taker = list->reader->taker;
    free(list->last_name);
    list->last_name = xstrdup(entry->name);
    list->last_name_line = list->reader->line.number;
    if (signs_name_hides_entry(list, entry) &&
        !(taker->has_file && taker->has_file(taker->context, entry)))
        *entry = damaged_entry(list->reader, entry->name, "two entries have run together");
}

void text_list_give(struct text_list *list, struct listed *entry)
{
    text_list_note_kind(list, &entry->object.digest);
    if (list->reader->settings->ignore_missing && !entry->why_unverifiable)
        guard_name(list, entry);
    if (list->stamp.stamp.is_set && list->stamp.line + 1 == list->reader->line.number) {
        entry->stamp_line = &list->stamp;
        stamps_attach(entry);
    }
    if (guess_is_blake3(list->reader->clues, &entry->object.digest)) {
        reader_fail(list->reader, BLAKE3_TEXT);
        list->reader->is_refused = true;
    } else if (entry->object.digest.is_etag) {
        give_object(list->reader, entry);
    } else {
        give_entry(list->reader, entry);
    }
}

/* With no files to ask, only a valid value speaks for the line. */
bool text_list_give_if_file(struct text_list *list, struct listed *entry)
{
    const struct list_taker *taker = list->reader->taker;
    const bool is_entry =
        taker->has_file ? taker->has_file(taker->context, entry) : !entry->why_unverifiable;
    if (is_entry)
        text_list_give(list, entry);
    return is_entry;
}

static void read_comment(struct text_list *list, char *text)
{
    struct reader *reader = list->reader;
    if (damage_check(list, text) || stamps_read(&list->stamp, text, reader->line.number) ||
        marks_read(list, text) || name_first_read_comment(list, text))
        return;
    if (text[0] == '#' && signs_comment_hides_entry(list, text))
        give_notice(reader, OUTCOME_ERROR, "the comment runs on into what may be an entry");
    /* Only SFV has comments that start with a semicolon, which is one bit from a 3 or a 9. */
    else if (text[0] == '#' || reader->format == FORMAT_NAME_FIRST || !signs_read(list, text))
        give_comment(reader);
}

/* A format that declines a line may have cut it up all the same. */
static char *restore(const struct line *line, char *text)
{
    const size_t start = (size_t)(text - line->text);
    text[line->length - start] = '\0';
    return memcpy(text, line->original + start, line->length - start);
}

static void read_line(struct text_list *list, char *text)
{
    /* Entries come before what surrounds them, so that none is taken for a field or a header. */
    static bool (*const formats[])(struct text_list *, char *) = {
        name_first_read, gcloud_read_value, damage_read_blank_value, sums_read,
        sums_read_size,  pgp_read,          gcloud_read_listing,     damage_check,
        damage_read,     signs_read};
    struct reader *reader = list->reader;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i](list, restore(&reader->line, text)))
            return;
    }
    restore(&reader->line, text);
    if (!reader->foreign_hint)
        reader->foreign_hint = foreign_hint(text);
    give_notice(reader, OUTCOME_MALFORMED, NULL);
}

void text_list_read(struct text_list *list)
{
    struct reader *reader = list->reader;
    struct line *line = &reader->line;
    enum line_status status = LINE_READY;
    if (reader->format == FORMAT_NAME_FIRST) {
        list->reader->clues.place = IN_AN_SFV;
        list->kinds[ENCODING_HEX] |= algorithm_bit(&algorithm_crc32);
    }
    while (reader_is_open(reader) && (status = lines_next(&reader->lines, line)) == LINE_READY) {
        char *text = pgp_unescape(list, lines_skip_marks(line->text));
        const size_t entry_count = reader->entry_count;
        const bool is_signed = list->pgp == PGP_BODY;
        gcloud_look_back(list, text);
        if (text[0] == '\0')
            give_comment(reader);
        else if (text[0] == '#' || text[0] == ';')
            read_comment(list, text);
        else
            read_line(list, text);
        list->has_unsigned_entry |= !is_signed && reader->entry_count > entry_count;
    }
    gcloud_look_back(list, NULL);
    if (status == LINE_HAS_NUL)
        reader_fail(reader, foreign_explain_nul(list, line->text));
    if (status == LINE_END) {
        line->number = 0;
        marks_finish(list);
        pgp_finish(list);
    }
    reader_finish(reader, line);
}
