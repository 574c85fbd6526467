/*
 * The dialects that parser.c tries on each line. One that knows the line fills the entry, if there
 * is any, and returns true. One that doesn't leaves the line as it was.
 */
#ifndef MANIFEST_DIALECTS_H
#define MANIFEST_DIALECTS_H

#include "manifest/parser.h"

/* Of the untagged values that are read: XXH128's. */
enum { WIDEST_VALUE_BYTES = 16 };

typedef bool dialect(struct parser *parser, char *line, struct entry *entry);

/* sums.c: what sha256sum, xxhsum and crc32c write */
dialect read_sum_line;
dialect read_sidecar_value;
bool is_start_of_sum_line(const struct parser *parser, const char *line);

/* cloud.c: what gcloud and gsutil write */
dialect read_object_value;
dialect read_listing_line;
bool is_start_of_listing_line(const char *line);
/* Reports the listing's latest object if no checksum came for it. */
void close_object(struct parser *parser);
void describe_object(const char *name, const struct digest *digest, struct entry *entry);

/* armour.c: PGP's clear-signing */
dialect read_armour;
char *remove_dash_escape(const struct parser *parser, char *line);

/* foreign.c: the kind of list that a line of no dialect looks like, or null */
const char *foreign_hint(const char *text, bool *is_entry);

#endif
