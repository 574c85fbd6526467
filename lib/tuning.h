/*
 * How the fused kernels share each iteration of their loop between the multiplier (vectors) and the
 * crc32 unit (words, on each chain). After a change, run `make generate`.
 */
#ifndef CASTAGNOLI_TUNING_H
#define CASTAGNOLI_TUNING_H

/* More chains win on an idle Zen 5 core, but lose more when its other hardware thread is busy. */
#define MIX_CHAINS 3

/* The iterations in a full block. Sixteen is 2% slower, and 64 is no faster. */
#define MIX_ITERATIONS 32

/*
 * 8 multiplies to 15 crc32s per iteration: balanced when a multiply issues every 2 cycles. With a
 * faster multiplier, crc32 is the limit.
 */
#define MIX_VECTORS_128 4
#define MIX_WORDS_128 5

/* Within 5% of the best mix on long inputs on Zen 3, and a short iteration suits short ones. */
#define MIX_VECTORS_256 3
#define MIX_WORDS_256 4

/* Light on crc32, which Intel cores start once a cycle, as often as a 512-bit multiply. */
#define MIX_VECTORS_512 4
#define MIX_WORDS_512 3

#endif
