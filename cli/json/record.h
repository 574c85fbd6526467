/* One object's record, as any of the clients writes it. */
#ifndef JSON_RECORD_H
#define JSON_RECORD_H

#include "digest/value.h"
#include "json/value.h"

/* The string that names the object, or null. */
json_object *record_name(json_object *record);

/* Takes the value of `chosen` or, if that is null, the best. Fails without memory. */
bool record_read(json_object *record, const struct algorithm *chosen, struct object *object);

#endif
