/* The command line, into settings. */
#ifndef OPTIONS_OPTIONS_H
#define OPTIONS_OPTIONS_H

#include "base/output.h"
#include "settings.h"

/* Prints a message if it fails. Free the settings either way. */
bool options_parse(int argc, char **argv, struct settings *settings);
void options_free(struct settings *settings);

void options_write_help(struct output *output);

#endif
