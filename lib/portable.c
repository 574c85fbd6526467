/* The kernel for any CPU: table look-ups, a slice of bytes at a time, after sparse.h if it pays. */
#define SPARSE_WIDTH 16
#include "sparse.h"

/* Below this, most of the input would be left to the tables anyway. */
#define SPARSE_MIN_BYTES (2 * (size_t)HISTORY_BYTES)

/* Assembled from bytes to be right on either byte order; compilers make it one load. */
static uint32_t little_endian_32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* What four bytes add to the register. `tables` starts at the count of bytes that follow them. */
#define LOOK_UP(tables, bytes)                                                                     \
    ((tables)[3][(bytes)&0xff] ^ (tables)[2][(bytes) >> 8 & 0xff] ^                                \
     (tables)[1][(bytes) >> 16 & 0xff] ^ (tables)[0][(bytes) >> 24])

/* The second half of each slice doesn't wait for the register. */
static uint32_t by_slices_32(uint32_t crc, const uint8_t *next, size_t size,
                             const uint32_t (*tables)[256])
{
    crc = ~crc;
    for (; size >= SLICE_BYTES; size -= SLICE_BYTES, next += SLICE_BYTES) {
        const uint32_t first = little_endian_32(next) ^ crc;
        const uint32_t second = little_endian_32(next + 4);
        crc = LOOK_UP(tables, second) ^ LOOK_UP(tables + 4, first);
    }
    for (; size > 0; size--, next++)
        crc = (crc >> 8) ^ tables[0][(crc ^ *next) & 0xff];
    return ~crc;
}

static uint64_t by_slices_64(uint64_t crc, const uint8_t *next, size_t size,
                             const uint64_t (*tables)[256])
{
    crc = ~crc;
    for (; size >= SLICE_BYTES; size -= SLICE_BYTES, next += SLICE_BYTES) {
        const uint32_t first = little_endian_32(next) ^ (uint32_t)crc;
        const uint32_t second = little_endian_32(next + 4) ^ (uint32_t)(crc >> 32);
        crc = LOOK_UP(tables, second) ^ LOOK_UP(tables + 4, first);
    }
    for (; size > 0; size--, next++)
        crc = (crc >> 8) ^ tables[0][(crc ^ *next) & 0xff];
    return ~crc;
}

static NEVER_INLINE uint32_t by_xor(uint32_t crc, const uint8_t *data, size_t size,
                                    const struct descriptor *descriptor)
{
    _Alignas(SPARSE_STEP) uint8_t window[WINDOW_BYTES];
    const struct sparse sparse = sparse_begin(window, crc, descriptor);
    const size_t odd = size % SPARSE_STEP;
    for (size_t left = size - odd - sparse.kept, used; left > 0; left -= used, data += used) {
        used = sparse_next_stretch(left);
        for (size_t offset = 0; offset < used; offset += SPARSE_STEP)
            sparse_step(sparse, sparse.stretch, data, offset);
        sparse_slide(sparse, used);
    }
    crc = by_slices_32(UINT32_MAX, sparse_end(sparse, data), sparse.kept, descriptor->slices_32);
    return by_slices_32(crc, data + sparse.kept, odd, descriptor->slices_32);
}

uint64_t castagnoli_portable(uint64_t crc, const void *data, size_t size,
                             const struct descriptor *descriptor)
{
    if (descriptor->slices_64)
        return by_slices_64(crc, data, size, descriptor->slices_64);
    return size < SPARSE_MIN_BYTES ? by_slices_32((uint32_t)crc, data, size, descriptor->slices_32)
                                   : by_xor((uint32_t)crc, data, size, descriptor);
}

uint32_t castagnoli_portable_crc32c(uint32_t crc, const void *data, size_t size)
{
    return (uint32_t)castagnoli_portable(crc, data, size, &castagnoli_descriptor_crc32c);
}
