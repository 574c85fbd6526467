/* What the clients' JSON means: an object's record, and a page of them. */
#ifndef MANIFEST_JSON_RECORD_H
#define MANIFEST_JSON_RECORD_H

#include "manifest/formats.h"
#include "manifest/json_value.h"

/* The string that names the object, or null. */
json_object *record_name(json_object *record);

/* Gives the entry of a record that has a name. The entry points into the record. */
enum item record_give(struct reader *reader, json_object *record);

/* Whether a member of this name holds a page's records. */
bool page_holds_records(const char *name);

/* Whether an object with no array of records is still a page. */
bool page_is_empty(json_object *page);

/* Why a page shows that the listing leaves something out, or null. */
const char *page_why_incomplete(json_object *page);

#endif
