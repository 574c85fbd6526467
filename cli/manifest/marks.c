/* Reading our own lines, and writing the one that is more than fixed text. */
#include "manifest/marks.h"

#include "manifest/formats.h"

/* Whether the text starts with the mark, but for one byte that was lost, added or changed. */
static bool nearly_starts_with(const char *text, const char *mark)
{
    size_t same = 0;
    while (mark[same] != '\0' && text[same] == mark[same])
        same++;
    return mark[same] != '\0' && text[same] != '\0' &&
           (text_starts_with(text + same, mark + same + 1) ||
            text_starts_with(text + same + 1, mark + same + 1) ||
            text_starts_with(text + same + 1, mark + same));
}

/* An editor may have added blanks to it, but anything else is the next line, joined on. */
static bool is_mark(struct text_list *list, const char *text, const char *mark)
{
    if (!text_starts_with(text, mark))
        return false;
    if (!text_is_made_of(text + strlen(mark), TEXT_BLANKS))
        reader_fail(list->reader, "one of crc32c's own lines runs on into the line after it");
    return true;
}

static void read_unreadable(struct text_list *list, const char *text)
{
    char *name = text_list_copy_name(list, span_of(text));
    const bool is_escaped = name[0] == '\\' && !list->reader->settings->zero;
    if (is_escaped)
        (void)name_unescape(++name);
    struct listed entry = damaged_entry(list->reader, name, UNREADABLE_TEXT);
    entry.spelling = SPELLING_EXACT;
    entry.was_unreadable = true;
    give_entry(list->reader, &entry);
}

/*
 * An unfinished update is only noted, except under -c --strict, or if the list stands in for the
 * files, as with --against, and so must be complete.
 */
static void read_unfinished(struct reader *reader)
{
    const struct settings *settings = reader->settings;
    const bool fails =
        reader->taker->needs_whole || (settings->strict && settings->mode == MODE_CHECK);
    give_notice(reader, fails ? OUTCOME_ERROR : OUTCOME_NOTE,
                "its last update did not finish, so some files may be unlisted or out of date; "
                "run the same --update again");
}

static void read_end(struct text_list *list)
{
    if (--list->open_manifests >= 0)
        return;
    list->reader->has_lost_head = true;
    reader_fail_as_cut(list->reader,
                       "the list has lost its start: it lacks its '" BEGIN_MARK "' line");
}

bool marks_read_entry(struct text_list *list, const char *text)
{
    if (!text_starts_with(text, UNREADABLE_MARK))
        return text_starts_with(text, LINK_MARK) && sums_read_link(list, text + strlen(LINK_MARK));
    read_unreadable(list, text + strlen(UNREADABLE_MARK));
    return true;
}

bool marks_read(struct text_list *list, const char *text)
{
    if (text_starts_with(text, LINK_MARK)) {
        give_notice(list->reader, OUTCOME_ERROR, "the entry of a link is damaged");
    } else if (is_mark(list, text, BEGIN_MARK)) {
        list->open_manifests++;
        list->reader->has_begun = true;
    } else if (is_mark(list, text, END_MARK)) {
        read_end(list);
    } else if (is_mark(list, text, UNFINISHED_MARK)) {
        read_unfinished(list->reader);
    } else if (nearly_starts_with(text, UNREADABLE_MARK) ||
               (nearly_starts_with(text, LINK_MARK) &&
                strpbrk(text + strlen(LINK_MARK) - 1, "0123456789="))) {
        give_notice(list->reader, OUTCOME_ERROR, "one of crc32c's own lines is damaged");
    } else {
        return false;
    }
    return true;
}

void marks_finish(const struct text_list *list)
{
    if (list->open_manifests > 0)
        reader_fail_as_cut(list->reader,
                           "the list was cut short: it lacks its '" END_MARK "' line");
}

/* The name is escaped as a sum line's is, with the backslash just before it. */
void marks_write_unreadable(struct output *output, enum name_form form, const char *name)
{
    output_text(output, form == NAME_ESCAPED ? UNREADABLE_MARK "\\" : UNREADABLE_MARK);
    output_name_as(output, name, form);
}
