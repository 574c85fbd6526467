/* Which options may stand together. */
#ifndef OPTIONS_RULES_H
#define OPTIONS_RULES_H

#include "options/table.h"

/* Prints a usage error for the first rule that is broken. `algorithm` is the name given to -a. */
bool rules_allow(option_set given, const char *algorithm);

#endif
