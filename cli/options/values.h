/* The arguments of options. Each function prints a usage error if it fails. */
#ifndef OPTIONS_VALUES_H
#define OPTIONS_VALUES_H

#include "options/table.h"
#include "settings.h"

/* For every option that has one. --expect's can only be read once the algorithm is known. */
bool values_take(struct settings *settings, enum option_id id, const char *text);

#endif
