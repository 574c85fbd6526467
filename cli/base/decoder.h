/* Reads a descriptor, turning UTF-16 with a byte-order mark into UTF-8. Other bytes pass as is. */
#ifndef BASE_DECODER_H
#define BASE_DECODER_H

#include <iconv.h>
#include <stdbool.h>
#include <sys/types.h>

#define DECODER_INVALID_TEXT "the list starts as UTF-16, but is not valid UTF-16"

enum { DECODER_RAW_BYTES = 4096 };

/* Set `fd`, and zero the rest. To pass every input as it is, set `form` to FORM_BYTES. */
struct decoder {
    int fd;
    enum { FORM_UNKNOWN, FORM_BYTES, FORM_UTF16 } form;
    iconv_t converter;
    bool is_big_endian;
    bool is_at_end;
    size_t used; /* of `raw`, which holds what has been read but not yet given out */
    char raw[DECODER_RAW_BYTES];
};

/*
 * Returns as read(2) does, given room for twice DECODER_RAW_BYTES. It fails with EILSEQ at invalid
 * UTF-16 and, unless it `may_wait`, with EAGAIN instead of blocking.
 */
ssize_t decoder_read(struct decoder *decoder, char *text, size_t size, bool may_wait);

/* Leaves the descriptor open. */
void decoder_free(struct decoder *decoder);

#endif
