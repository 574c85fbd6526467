/* JSON values, through json-c, which is loaded at run time. A null pointer is JSON's null. */
#ifndef JSON_VALUE_H
#define JSON_VALUE_H

#include "base/library.h"

#include <json_object.h>
#include <json_tokener.h>

/* clang-format off */
#define EACH_JSON_FUNCTION(X)                                                                      \
    X(json_tokener_new_ex) X(json_tokener_set_flags) X(json_tokener_parse_ex) X(json_tokener_free) \
    X(json_tokener_get_error) X(json_tokener_error_desc) X(json_tokener_get_parse_end)             \
    X(json_object_new_object) X(json_object_object_add) X(json_object_object_get_ex)               \
    X(json_object_put) X(json_object_get_type) X(json_object_get_string)                           \
    X(json_object_get_string_len) X(json_object_get_int64) X(json_object_get_boolean)              \
    X(json_object_array_length) X(json_object_array_get_idx)
/* clang-format on */

struct json_c {
    EACH_JSON_FUNCTION(LIBRARY_POINTER)
};

/* Global, as a loaded library is. Written once, by value_load(). */
extern struct json_c json_c;

enum { JSON_MOST_DEPTH = 64 };

/* Returns why it failed, or null. Call it before the rest. */
const char *value_load(void);

/* A strict parser for values that lie `depth` deep. Null without memory. */
json_tokener *value_new_parser(int depth);

/* Parses up to the end of a value, or of `text`, which is not empty. Says how much it `used`. */
json_object *value_parse(json_tokener *parser, const char *text, size_t size, size_t *used);

/* Why a parser failed. */
const char *value_explain(enum json_tokener_error error);

/* Each gives null, false or 0 if the value is of another type, or has no such member. */
json_object *value_member(json_object *object, const char *name);
const char *value_text(json_object *value);
size_t value_count(json_object *array);
bool value_is_true(json_object *value);

/* A whole number, 0 or more, which may be in a string. */
bool value_to_size(json_object *value, uint64_t *size);

#endif
