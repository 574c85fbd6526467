/* UTF-16, as Windows PowerShell saves a command's output, through iconv(3). */
#include "base/decoder.h"

#include "base/features.h"
#include "base/io.h"
#include "base/library.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

enum { UNIT_BYTES = 2 };
#define LITTLE_ENDIAN_MARK "\xff\xfe"
#define BIG_ENDIAN_MARK "\xfe\xff"

#ifdef ICONV_FILE

#define EACH_FUNCTION(X) X(iconv_open) X(iconv) X(iconv_close)
LIBRARY_DEFINE(libiconv, EACH_FUNCTION, .file = ICONV_FILE, .least_version = "1.0");

static bool has_iconv(void)
{
    const bool is_loaded = !library_load(&libiconv.library);
    errno = ENOSYS;
    return is_loaded;
}

#define ICONV(function) libiconv.function
#else
#define has_iconv() true
#define ICONV(function) function
#endif

static ssize_t read_raw(int fd, char *bytes, size_t size, bool may_wait)
{
    if (may_wait || io_is_ready(fd))
        return io_read(fd, bytes, size);
    errno = EAGAIN;
    return -1;
}

static bool is_open(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

static bool is_mark(const char *unit, const char *mark)
{
    return memcmp(unit, mark, UNIT_BYTES) == 0;
}

static bool choose_form(struct decoder *decoder)
{
    if (decoder->used < UNIT_BYTES && !decoder->is_at_end)
        return true;
    if (!is_mark(decoder->raw, LITTLE_ENDIAN_MARK) && !is_mark(decoder->raw, BIG_ENDIAN_MARK)) {
        decoder->form = FORM_BYTES;
        return true;
    }
    if (!has_iconv())
        return false;
    decoder->converter = ICONV(iconv_open)("UTF-8", "UTF-16LE");
    /* glibc loads that converter from a file, which a static binary may lack. This is built in. */
    if (!is_open(decoder->converter))
        decoder->converter = ICONV(iconv_open)("UTF-8", "UCS-2LE");
    if (is_open(decoder->converter))
        decoder->form = FORM_UTF16;
    return decoder->form == FORM_UTF16;
}

/* Files of both byte orders may have been joined, and iconv() heeds a mark only at the start. */
static void make_little_endian(struct decoder *decoder, size_t from)
{
    for (size_t i = from - from % UNIT_BYTES; i + UNIT_BYTES <= decoder->used; i += UNIT_BYTES) {
        char *unit = decoder->raw + i;
        if (is_mark(unit, decoder->is_big_endian ? LITTLE_ENDIAN_MARK : BIG_ENDIAN_MARK))
            decoder->is_big_endian = !decoder->is_big_endian;
        if (decoder->is_big_endian)
            memcpy(unit, (char[]){unit[1], unit[0]}, UNIT_BYTES);
    }
}

static bool fill(struct decoder *decoder, bool may_wait)
{
    const size_t before = decoder->used;
    const ssize_t count =
        read_raw(decoder->fd, decoder->raw + before, sizeof decoder->raw - before, may_wait);
    if (count < 0)
        return false;
    decoder->used += (size_t)count;
    decoder->is_at_end = count == 0;
    if (decoder->form == FORM_UNKNOWN && !choose_form(decoder))
        return false;
    if (decoder->form == FORM_UTF16)
        make_little_endian(decoder, before);
    return true;
}

/* Returns 0 if it needs more input, or has reached the end. */
static ssize_t convert(struct decoder *decoder, char *text, size_t size)
{
    char *from = decoder->raw;
    char *to = text;
    const bool is_invalid =
        ICONV(iconv)(decoder->converter, &from, &decoder->used, &to, &size) == (size_t)-1 &&
        (errno == EILSEQ || decoder->is_at_end);
    memmove(decoder->raw, from, decoder->used);
    errno = EILSEQ;
    return is_invalid && to == text ? -1 : to - text;
}

ssize_t decoder_read(struct decoder *decoder, char *text, size_t size, bool may_wait)
{
    while (decoder->form != FORM_BYTES) {
        const ssize_t count = decoder->form == FORM_UTF16 ? convert(decoder, text, size) : 0;
        if (count != 0 || decoder->is_at_end)
            return count;
        if (!fill(decoder, may_wait))
            return -1;
    }
    const size_t held = decoder->used;
    if (held == 0 && !decoder->is_at_end)
        return read_raw(decoder->fd, text, size, may_wait);
    memcpy(text, decoder->raw, held);
    decoder->used = 0;
    return (ssize_t)held;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->form == FORM_UTF16)
        ICONV(iconv_close)(decoder->converter);
    decoder->form = FORM_BYTES;
}
