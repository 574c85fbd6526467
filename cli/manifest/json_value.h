/* JSON values, through json-c, which is loaded at run time. A null pointer is JSON's null. */
#ifndef MANIFEST_JSON_VALUE_H
#define MANIFEST_JSON_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct json_object json_object;
typedef struct json_tokener json_tokener;

enum { JSON_MOST_NESTING = 64 };

/* Returns why it failed, or null. Call it before the rest. */
const char *value_load(void);

/* A parser for values that are nested inside `outer_levels` others. */
json_tokener *value_new_parser(int outer_levels);
void value_free_parser(json_tokener *parser);

struct parsed {
    json_object *value;
    size_t used;         /* bytes */
    bool is_incomplete;  /* the value goes on beyond the text */
    const char *failure; /* or null */
};

/* Parses strictly, up to the end of a value or of `text`, which is not empty. */
struct parsed value_parse(json_tokener *parser, const char *text, size_t size);

json_object *value_new_object(void);

/* The object takes the member over. */
void value_add(json_object *object, const char *name, json_object *member);
void value_free(json_object *value);

/* Each gives null, false or 0 if the value is of another type, or has no such member. */
enum value_kind { VALUE_OBJECT, VALUE_TRUE, VALUE_FALSE };
bool value_is(json_object *value, enum value_kind kind);
json_object *value_member(json_object *object, const char *name);
json_object *value_item(json_object *array, size_t index);
size_t value_count(json_object *array);
const char *value_text(json_object *value);
bool value_has_nul(json_object *value);

/* A whole number, 0 or more, which may be in a string. */
bool value_to_size(json_object *value, uint64_t *size);

#endif
