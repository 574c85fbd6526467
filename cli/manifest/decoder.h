/* A stream that turns UTF-16 with a byte-order mark into UTF-8, and passes anything else as is. */
#ifndef MANIFEST_DECODER_H
#define MANIFEST_DECODER_H

#include "base/lines.h"

#include <stdint.h>

struct decoder {
    struct stream raw;
    enum { FORM_UNKNOWN, FORM_BYTES, FORM_UTF16_LE, FORM_UTF16_BE } form;
    bool is_at_end;
    size_t start;
    size_t used;
    uint8_t buffer[4096];
};

/* Reads fail with EILSEQ once they reach invalid UTF-16. */
struct stream decoder_start(struct decoder *decoder, struct stream raw);

static inline bool decoder_is_utf16(const struct decoder *decoder)
{
    return decoder->form == FORM_UTF16_LE || decoder->form == FORM_UTF16_BE;
}

#endif
