/* Not iconv(): glibc's loads its converters at run time, which a static binary can't. */
#include "manifest/decoder.h"

#include <errno.h>
#include <string.h>

enum { UNIT_BYTES = 2, UTF8_MAX_BYTES = 4, BYTE_ORDER_MARK = 0xfeff, SWAPPED_MARK = 0xfffe };
enum { SURROGATE_MASK = 0xfc00, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00 };

static size_t available(const struct decoder *decoder)
{
    return decoder->used - decoder->start;
}

static uint32_t unit_at(const struct decoder *decoder, size_t index)
{
    const uint8_t *bytes = decoder->buffer + decoder->start + index * UNIT_BYTES;
    const bool is_big = decoder->form == FORM_UTF16_BE;
    return (uint32_t)bytes[!is_big] << 8 | bytes[is_big];
}

/* Files of both byte orders may have been joined, so a mark counts anywhere. */
static void follow_mark(struct decoder *decoder)
{
    if (unit_at(decoder, 0) == SWAPPED_MARK)
        decoder->form = decoder->form == FORM_UTF16_BE ? FORM_UTF16_LE : FORM_UTF16_BE;
}

static void recognise(struct decoder *decoder)
{
    const bool has_unit = available(decoder) >= UNIT_BYTES;
    if (has_unit && (unit_at(decoder, 0) == BYTE_ORDER_MARK || unit_at(decoder, 0) == SWAPPED_MARK))
        decoder->form = FORM_UTF16_LE;
    else if (has_unit || decoder->is_at_end)
        decoder->form = FORM_BYTES;
}

/* Fails if the next character is invalid or has not all arrived. */
static bool take_code_point(struct decoder *decoder, uint32_t *point)
{
    if (available(decoder) < UNIT_BYTES)
        return false;
    follow_mark(decoder);
    *point = unit_at(decoder, 0);
    if ((*point & SURROGATE_MASK) == LOW_SURROGATE)
        return false;
    if ((*point & SURROGATE_MASK) == HIGH_SURROGATE) {
        if (available(decoder) / UNIT_BYTES < 2 ||
            (unit_at(decoder, 1) & SURROGATE_MASK) != LOW_SURROGATE)
            return false;
        *point =
            0x10000 + ((*point - HIGH_SURROGATE) << 10) + (unit_at(decoder, 1) - LOW_SURROGATE);
        decoder->start += UNIT_BYTES;
    }
    decoder->start += UNIT_BYTES;
    return true;
}

static size_t put_utf8(uint32_t point, char *text)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    const size_t trailing = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = trailing; i > 0; i--, point >>= 6)
        text[i] = (char)(0x80 | (point & 0x3f));
    text[0] = (char)(leads[trailing] | point);
    return trailing + 1;
}

static size_t convert(struct decoder *decoder, char *text, size_t size)
{
    size_t length = 0;
    if (decoder->form == FORM_BYTES) {
        length = MIN(size, available(decoder));
        memcpy(text, decoder->buffer + decoder->start, length);
        decoder->start += length;
    }
    uint32_t point;
    while (decoder_is_utf16(decoder) && length + UTF8_MAX_BYTES <= size &&
           take_code_point(decoder, &point))
        length += put_utf8(point, text + length);
    return length;
}

static bool fill(struct decoder *decoder, bool may_wait)
{
    memmove(decoder->buffer, decoder->buffer + decoder->start, available(decoder));
    decoder->used = available(decoder);
    decoder->start = 0;
    const ssize_t count =
        decoder->raw.read(decoder->raw.context, (char *)decoder->buffer + decoder->used,
                          sizeof decoder->buffer - decoder->used, may_wait);
    if (count < 0)
        return false;
    decoder->used += (size_t)count;
    decoder->is_at_end = count == 0;
    if (decoder->form == FORM_UNKNOWN)
        recognise(decoder);
    return true;
}

static ssize_t read_decoded(void *context, char *text, size_t size, bool may_wait)
{
    struct decoder *decoder = context;
    for (;;) {
        const size_t length = convert(decoder, text, size);
        if (length > 0 || (decoder->is_at_end && available(decoder) == 0))
            return (ssize_t)length;
        if (decoder->form == FORM_BYTES)
            return decoder->raw.read(decoder->raw.context, text, size, may_wait);
        if (decoder->is_at_end || available(decoder) / UNIT_BYTES >= 2) {
            errno = EILSEQ;
            return -1;
        }
        if (!fill(decoder, may_wait))
            return -1;
    }
}

struct stream decoder_start(struct decoder *decoder, struct stream raw)
{
    *decoder = (struct decoder){.raw = raw};
    return (struct stream){read_decoded, decoder};
}
