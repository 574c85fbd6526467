/* UTF-8 text and its normal forms. macOS may store an accent apart from its letter. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include <stdbool.h>

enum unicode_form { UNICODE_NFC, UNICODE_NFD, UNICODE_CASELESS };

bool text_is_ascii(const char *text);
bool text_is_utf8(const char *text);

/* Returns why there are no normal forms, or null. */
const char *unicode_load(void);

/* Returns a new string. That is a copy if the text is ASCII or no UTF-8, or there are no forms. */
char *unicode_normalise(const char *text, enum unicode_form form);

#endif
