/*
 * A manifest's home is the directory that its names start from, which it does not record. From any
 * other, an update would take every file for a new one, the rotten ones too.
 */
#ifndef UPDATE_HOME_H
#define UPDATE_HOME_H

#include "update/catalog.h"

/*
 * Returns a new string: the real path of a directory that has more of the listed files than the
 * run's own does. Or null. It tries each that holds the run's own, an operand or the manifest.
 */
char *home_find_other(struct catalog *catalog);

#endif
