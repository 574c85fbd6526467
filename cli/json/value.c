/* Loading json-c, and looking into its values without trusting their types. */
#include "json/value.h"

#include "base/size.h"

struct json_c json_c;

static struct library library = {(const char *const[]){EACH_JSON_FUNCTION(LIBRARY_NAME) NULL},
                                 LIBRARY_FILE(JSON_DIRECTORY, "libjson-c", 5), "0.15",
                                 .functions = &json_c};

const char *value_load(void)
{
    return library_load(&library);
}

json_tokener *value_new_parser(int depth)
{
    /* json-c counts the innermost value as a level. */
    return json_c.json_tokener_new_ex(JSON_MOST_DEPTH + 1 - depth);
}

/*
 * json-c 0.18's strict mode takes every byte beyond ASCII for a control character. Such bytes can
 * stand only in a string, where there is nothing to be strict about, so they are parsed apart.
 */
json_object *value_parse(json_tokener *parser, const char *text, size_t size, size_t *used)
{
    json_object *value = NULL;
    *used = 0;
    do {
        const char *run = text + *used;
        const bool is_ascii = (uint8_t)run[0] < 0x80;
        size_t length = 1;
        while (*used + length < size && run[length - 1] != '}' &&
               ((uint8_t)run[length] < 0x80) == is_ascii)
            length++;
        json_c.json_tokener_set_flags(parser, JSON_TOKENER_ALLOW_TRAILING_CHARS |
                                                  (is_ascii ? JSON_TOKENER_STRICT : 0));
        value = json_c.json_tokener_parse_ex(parser, run, (int)length);
        *used += json_c.json_tokener_get_parse_end(parser);
    } while (*used < size && json_c.json_tokener_get_error(parser) == json_tokener_continue);
    return value;
}

const char *value_explain(enum json_tokener_error error)
{
    if (error == json_tokener_continue || error == json_tokener_error_parse_eof)
        return "it stops short";
    return error == json_tokener_error_depth ? "it is nested over 64 deep"
                                             : json_c.json_tokener_error_desc(error);
}

static bool is_of_type(json_object *value, json_type type)
{
    return json_c.json_object_get_type(value) == type;
}

json_object *value_member(json_object *object, const char *name)
{
    json_object *member;
    return object && json_c.json_object_object_get_ex(object, name, &member) ? member : NULL;
}

const char *value_text(json_object *value)
{
    return is_of_type(value, json_type_string) ? json_c.json_object_get_string(value) : NULL;
}

size_t value_count(json_object *array)
{
    return is_of_type(array, json_type_array) ? json_c.json_object_array_length(array) : 0;
}

bool value_is_true(json_object *value)
{
    return is_of_type(value, json_type_boolean) && json_c.json_object_get_boolean(value);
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
