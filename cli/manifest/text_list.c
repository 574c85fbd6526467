/* Offers each line of a list to the formats in turn. */
#include "base/memory.h"
#include "manifest/formats.h"

void text_list_note_kind(struct text_list *list, const struct digest *value)
{
    if (value->algorithm)
        list->kinds[value->encoding] |= algorithm_bit(value->algorithm);
}

char *text_list_copy_name(struct text_list *list, struct span name)
{
    list->name = array_reserve(list->name, &list->name_capacity, name.length + 1, 1);
    list->name[name.length] = '\0';
    return memcpy(list->name, name.text, name.length);
}

void text_list_give(struct text_list *list, struct listed *entry)
{
    text_list_note_kind(list, &entry->object.digest);
    if (list->reader->settings->ignore_missing && entry->if_absent == ABSENT_IS_MISSING)
        breaks_guard_name(list, entry);
    entry->line = list->reader->line.number;
    if (list->stamp.stamp.is_set && list->stamp.line + 1 == list->reader->line.number) {
        entry->stamp_line = &list->stamp;
        stamps_attach(entry);
    }
    if (entry->object.digest.is_etag)
        give_object(list->reader, entry);
    else
        give_entry(list->reader, entry);
}

/*
 * A taker with no has_file() can't look for the file. The line then counts only if its value is
 * valid.
 */
bool text_list_give_if_file(struct text_list *list, struct listed *entry)
{
    const struct list_taker *taker = list->reader->taker;
    const bool is_entry =
        taker->has_file ? taker->has_file(taker->context, entry) : !entry->why_unverifiable;
    if (is_entry)
        text_list_give(list, entry);
    return is_entry;
}

/*
 * Returns whether a comment is really a damaged entry. One flipped bit turns a value's first digit,
 * a 3 or a 9, into a semicolon. So outside an SFV, whose comments start that way, such a line is
 * examined as any unreadable line is.
 */
static bool read_damaged_comment(struct text_list *list, const char *text)
{
    if (text[0] == ';')
        return list->reader->format != FORMAT_NAME_FIRST && damage_read(list, text);
    if (!lookalike_is_in_comment(list, text))
        return !text_is_blank(text[1]) && damage_read_by_columns(list, text);
    give_notice(list->reader, OUTCOME_ERROR, "the comment runs on into what may be an entry");
    return true;
}

static void read_comment(struct text_list *list, const char *text)
{
    if (!marks_read_entry(list, text) && !breaks_end_list(list, text) &&
        !stamps_read(&list->stamp, text, list->reader->line.number) && !marks_read(list, text) &&
        !name_first_read_comment(list, text) && !read_damaged_comment(list, text))
        give_comment(list->reader);
}

/*
 * The order matters: the formats of entries are tried first, so that no entry is taken for a PGP
 * header or for a field of a listing.
 */
static bool read_known_line(struct text_list *list, const char *text)
{
    return name_first_read(list, text) || gcloud_read_value(list, text) || sums_read(list, text) ||
           sums_read_size(list, text) || pgp_read(list, text) || gcloud_read_listing(list, text);
}

static void read_other_line(struct text_list *list, const char *text)
{
    struct reader *reader = list->reader;
    if ((reader->format != FORMAT_FOREIGN || reader->entry_count > 0) &&
        foreign_is_part_of_record(text))
        reader_fail(reader,
                    "a JSON or YAML listing follows the sum lines; give JSON a file of its own");
    if (breaks_end_list(list, text) || marks_read(list, text) ||
        breaks_read_end_of_name(list, text) || damage_read(list, text))
        return;
    if (reader->entry_count > 0 && breaks_is_start_of_sum(list, text))
        list->cut_line = reader->line.number;
    if (!reader->foreign_hint)
        reader->foreign_hint = foreign_hint(text);
    give_notice(reader, OUTCOME_MALFORMED, NULL);
}

static void read_line(struct text_list *list, const char *text)
{
    list->cut_line = text[0] == '\0' ? list->cut_line : 0;
    if (text[0] == '\0')
        give_comment(list->reader);
    else if (text[0] == '#' || text[0] == ';')
        read_comment(list, text);
    else if (!read_known_line(list, text))
        read_other_line(list, text);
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
        const char *text = pgp_unescape(list, lines_skip_marks(line->text));
        const size_t entry_count = reader->entry_count;
        const bool is_signed = list->pgp == PGP_BODY;
        gcloud_look_back(list, text);
        read_line(list, text);
        list->has_unsigned_entry |= !is_signed && reader->entry_count > entry_count;
    }
    gcloud_look_back(list, NULL);
    if (status == LINE_HAS_NUL)
        reader_fail(reader, foreign_explain_nul(list, line->text));
    if (status == LINE_END) {
        /*
         * A last line that is only the start of an entry was cut, even if it has a line end,
         * because editors add one when they save.
         */
        line->number = list->cut_line;
        if (list->cut_line > 0)
            reader_fail_as_cut(reader, CUT_LINE_TEXT);
        marks_finish(list);
        pgp_finish(list);
    }
    reader_finish(reader, line);
}
