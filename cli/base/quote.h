/* File names in output: shell quoting for people, and backslash escapes for manifests. */
#ifndef BASE_QUOTE_H
#define BASE_QUOTE_H

#include "base/output.h"

/* Quotes as coreutils does: only where a shell needs it, and with nothing unprintable left. */
void quote_for_shell(struct output *output, const char *name);

/* The same, but always in quotes: for a value in the middle of a sentence. */
void quote_always(struct output *output, const char *text);

bool quote_needs_escapes(const char *name);
void quote_with_escapes(struct output *output, const char *name);

/* Undoes quote_with_escapes() in place. Fails, with `name` untouched, on any other escape. */
bool quote_remove_escapes(char *name);

#endif
