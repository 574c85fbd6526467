/* Loading json-c, and looking into its values without trusting their types. */
#include "manifest/json_value.h"

#include "base/library.h"
#include "base/memory.h"
#include "base/size.h"

#include <errno.h>
#include <json_c_version.h>
#include <json_object.h>
#include <json_tokener.h>
#include <string.h>

/* clang-format off */
#define EACH_FUNCTION(X)                                                                           \
    X(json_tokener_new_ex) X(json_tokener_set_flags) X(json_tokener_parse_ex) X(json_tokener_free) \
    X(json_tokener_get_error) X(json_tokener_error_desc) X(json_tokener_get_parse_end)             \
    X(json_object_new_object) X(json_object_object_add) X(json_object_object_get_ex)               \
    X(json_object_put) X(json_object_get_type) X(json_object_get_string)                           \
    X(json_object_get_string_len) X(json_object_get_int64) X(json_object_get_boolean)              \
    X(json_object_array_length) X(json_object_array_get_idx) X(json_c_version_num)
/* clang-format on */

static bool is_usable(void);
LIBRARY_DEFINE(json_c, EACH_FUNCTION, .file = JSON_FILE, .least_version = "0.15",
               .is_usable = is_usable);

/* 0.14 has every function that we call, but its strict mode refuses the text after a value. */
static bool is_usable(void)
{
    return json_c.json_c_version_num() >= 15 << 8;
}

const char *value_load(void)
{
    return library_load(&json_c.library);
}

json_tokener *value_new_parser(int outer_levels)
{
    /* json-c counts the innermost value as a level. */
    return require_memory(json_c.json_tokener_new_ex(JSON_MOST_NESTING + 1 - outer_levels));
}

void value_free_parser(json_tokener *parser)
{
    json_c.json_tokener_free(parser);
}

static bool is_ascii(char c)
{
    return (uint8_t)c < 0x80;
}

/*
 * json-c 0.18's strict mode takes every byte beyond ASCII for a control character. Such bytes can
 * stand only in a string, where there is nothing to be strict about, so they are parsed apart. A
 * run also ends at a brace, so that we don't scan far beyond a record.
 */
struct parsed value_parse(json_tokener *parser, const char *text, size_t size)
{
    struct parsed parsed = {0};
    enum json_tokener_error error;
    do {
        const char *run = text + parsed.used;
        size_t length = 1;
        while (parsed.used + length < size && run[length - 1] != '}' &&
               is_ascii(run[length]) == is_ascii(run[0]))
            length++;
        json_c.json_tokener_set_flags(parser, JSON_TOKENER_ALLOW_TRAILING_CHARS |
                                                  (is_ascii(run[0]) ? JSON_TOKENER_STRICT : 0));
        errno = 0;
        parsed.value = json_c.json_tokener_parse_ex(parser, run, (int)length);
        /* Before 0.17, json-c has no error for this, and may even go on with a part of a string. */
        if (errno == ENOMEM)
            exit_without_memory();
        error = json_c.json_tokener_get_error(parser);
        parsed.is_incomplete = error == json_tokener_continue;
        parsed.used += parsed.is_incomplete ? length : json_c.json_tokener_get_parse_end(parser);
    } while (parsed.is_incomplete && parsed.used < size);

    if (error == json_tokener_error_depth)
        parsed.failure = "it is nested over 64 deep";
    else if (error != json_tokener_success && !parsed.is_incomplete)
        parsed.failure = json_c.json_tokener_error_desc(error);
    return parsed;
}

json_object *value_new_object(void)
{
    return require_memory(json_c.json_object_new_object());
}

void value_add(json_object *object, const char *name, json_object *member)
{
    if (json_c.json_object_object_add(object, name, member) != 0)
        exit_without_memory();
}

void value_free(json_object *value)
{
    json_c.json_object_put(value);
}

static bool is_of_type(json_object *value, json_type type)
{
    return json_c.json_object_get_type(value) == type;
}

bool value_is(json_object *value, enum value_kind kind)
{
    return kind == VALUE_OBJECT ? is_of_type(value, json_type_object)
                                : is_of_type(value, json_type_boolean) &&
                                      json_c.json_object_get_boolean(value) == (kind == VALUE_TRUE);
}

json_object *value_member(json_object *object, const char *name)
{
    json_object *member;
    return object && json_c.json_object_object_get_ex(object, name, &member) ? member : NULL;
}

json_object *value_item(json_object *array, size_t index)
{
    return index < value_count(array) ? json_c.json_object_array_get_idx(array, index) : NULL;
}

size_t value_count(json_object *array)
{
    return is_of_type(array, json_type_array) ? json_c.json_object_array_length(array) : 0;
}

const char *value_text(json_object *value)
{
    return is_of_type(value, json_type_string) ? json_c.json_object_get_string(value) : NULL;
}

bool value_has_nul(json_object *value)
{
    return value_text(value) &&
           strlen(value_text(value)) < (size_t)json_c.json_object_get_string_len(value);
}

bool value_to_size(json_object *value, uint64_t *size)
{
    if (value_text(value))
        return size_parse(value_text(value), UNITS_NONE, size);
    const int64_t number =
        is_of_type(value, json_type_int) ? json_c.json_object_get_int64(value) : -1;
    if (number >= 0)
        *size = (uint64_t)number;
    return number >= 0;
}
