/*
 * The ways in which editors, Windows and other tools change a name in a list, and how to undo them.
 * This is only text. The policy is the same in every mode:
 *
 *     1. A name that means a file as it is listed is never respelt.
 *     2. Otherwise it means the first respelling of it that finds a file (resolve.c).
 *     3. If no file can show which that is, it is taken to be the fullest: respell_fully().
 *
 * Whichever spelling wins, names are compared by their keys (names.h).
 */
#ifndef NAMES_RESPELL_H
#define NAMES_RESPELL_H

#include "manifest/reader.h"

/* A set of ways to undo such changes. Sets are tried in the order of their values. */
typedef unsigned respelling;
enum {
    CUT_BLANKS = 1,
    TURN_SLASHES = 2,
    DROP_MARKER = 4,
    UNQUOTE = 8,
    DECODE = 16,
    CUT_INDENT = 32,
    UNPICTURE = 64
};

/* The ways that would change this entry's name. */
respelling respell_choices(const struct listed *entry);

/* Returns a new name. */
char *respell(const char *listed, respelling ways);

/* For where no file can show which ways are right: the name respelt in all that suit it, in NFC. */
char *respell_fully(const struct listed *entry);

#endif
