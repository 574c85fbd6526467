/* The three CRCs against those of ISA-L 2.31 or later, on random pieces. */
#include "castagnoli.h"
#include "oracle.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    enum { SIZE = 1 << 20, PIECES = 2000 };
    static uint8_t data[SIZE];
    void *isal = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!isal)
        errx(EXIT_FAILURE, "usage: test-against-isal LIBISAL");
    uint32_t (*crc32c)(const void *, int, uint32_t);
    uint32_t (*crc32)(uint32_t, const void *, uint64_t);
    uint64_t (*crc64)(uint64_t, const void *, uint64_t);
    *(void **)&crc32c = dlsym(isal, "crc32_iscsi");
    *(void **)&crc32 = dlsym(isal, "crc32_gzip_refl");
    *(void **)&crc64 = dlsym(isal, "crc64_rocksoft_refl");
    if (!crc32c || !crc32 || !crc64)
        errx(EXIT_FAILURE, "this ISA-L lacks one of the CRCs");

    fill_random(data, SIZE);
    uint64_t state = 1;
    for (int i = 0; i < PIECES; i++) {
        const size_t size = next_random(&state) % SIZE >> i % 16;
        const uint8_t *piece = data + next_random(&state) % (SIZE - size);
        const uint64_t seed = next_random(&state);
        const uint32_t half = (uint32_t)seed;
        expect_crc(castagnoli_crc32c(half, piece, size), ~crc32c(piece, (int)size, ~half),
                   "CRC-32C", size, 0);
        expect_crc(castagnoli_crc32(half, piece, size), crc32(half, piece, size), "CRC-32", size,
                   0);
        expect_crc(castagnoli_crc64nvme(seed, piece, size), crc64(seed, piece, size), "CRC-64",
                   size, 0);
    }
    return EXIT_SUCCESS;
}
