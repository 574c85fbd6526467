/* Follows a listing's directories, and its chain of pages. */
#include "manifest/json_coverage.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

/* In a recursive listing, a prefix is followed by something under it. */
static void close_prefix(struct coverage *coverage, const char *next_name)
{
    char *prefix = coverage->prefix;
    coverage->prefix = NULL;
    if (!prefix || coverage->unlisted_prefix ||
        (next_name &&
         text_starts_with(name_without_bucket(next_name), name_without_bucket(prefix))))
        free(prefix);
    else
        coverage->unlisted_prefix = prefix;
}

static bool is_empty_here(const struct reader *reader, const char *name)
{
    const struct list_taker *taker = reader->taker;
    return taker->has_empty_directory &&
           taker->has_empty_directory(taker->context, &(struct listed){.name = name});
}

/*
 * rclone lists a directory whether or not it lists what is in it. Only a name with a slash proves
 * that it does, so until one comes, the first directory is noted as perhaps unlisted.
 */
void coverage_add_record(struct coverage *coverage, const char *name, enum record_kind kind)
{
    coverage->records++;
    close_prefix(coverage, name);
    if (kind == RECORD_PREFIX)
        coverage->prefix = xstrdup(name);
    coverage->is_recursive |= strchr(name, '/') != NULL;
    if (kind == RECORD_DIRECTORY && !coverage->is_recursive && !coverage->unopened &&
        !is_empty_here(coverage->reader, name))
        coverage->unopened = xstrdup(name);
}

/*
 * Only too few records are an error. There are more if this listing was joined onto one with no
 * total.
 */
void coverage_add_total(struct coverage *coverage, uint64_t count)
{
    if (coverage->records < count)
        give_notice(coverage->reader, OUTCOME_ERROR,
                    "the listing is incomplete, as it has fewer records than its total says");
    coverage->records = 0;
}

static bool has_same(json_t *a, const char *a_name, json_t *b, const char *b_name)
{
    const char *first = value_text(value_member(a, a_name));
    const char *second = value_text(value_member(b, b_name));
    return !first || !second || text_equals(first, second);
}

/* S3's own pages say where they go on from. The aws CLI's and GCS's say only that more follow. */
static bool follows(json_t *page, json_t *before)
{
    const bool is_continuation = page_has(page, MEMBER_EARLIER_PAGE);
    if (!before)
        return !is_continuation;
    return has_same(before, "Prefix", page, "Prefix") && has_same(before, "Name", page, "Name") &&
           has_same(before, "NextContinuationToken", page, "ContinuationToken") &&
           (is_continuation || value_member(before, "NextToken") ||
            value_member(before, "nextPageToken"));
}

void coverage_add_page(struct coverage *coverage, json_t *page)
{
    if (!follows(page, coverage->open_page))
        give_notice(coverage->reader, OUTCOME_ERROR,
                    "the listing is incomplete, as a page is missing");
    else if (page_has(page, MEMBER_SUBFOLDERS))
        give_notice(coverage->reader, OUTCOME_ERROR,
                    "the listing leaves out what is in its subfolders; list without a delimiter");
    value_free(coverage->open_page);
    coverage->open_page = page_has(page, MEMBER_NEXT_PAGE) ? page : NULL;
    if (!coverage->open_page)
        value_free(page);
}

void coverage_finish(struct coverage *coverage)
{
    close_prefix(coverage, NULL);
    const char *directory = coverage->unlisted_prefix;
    if (!directory && !coverage->is_recursive)
        directory = coverage->unopened;
    if (directory)
        give_error(coverage->reader, directory,
                   "the listing leaves out what is in it; list recursively, with rclone's -R, mc's "
                   "-r, s5cmd's /* or gcloud's /**");
    else if (coverage->open_page)
        give_notice(coverage->reader, OUTCOME_ERROR,
                    "the listing is incomplete, as more pages follow; list without --max-items, "
                    "--max-keys or --no-paginate");
}

void coverage_free(struct coverage *coverage)
{
    free(coverage->prefix);
    free(coverage->unlisted_prefix);
    free(coverage->unopened);
    value_free(coverage->open_page);
}
