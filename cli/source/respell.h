/* The ways in which editors, Windows and other tools change a name in a list. This is only text. */
#ifndef SOURCE_RESPELL_H
#define SOURCE_RESPELL_H

#include "manifest/reader.h"

/* A set of ways to undo such changes. */
typedef unsigned respelling;

/* The ways that would change this entry's name. */
respelling respell_choices(const struct listed *entry);

/* Returns a new name. */
char *respell(const char *listed, respelling ways);

#endif
