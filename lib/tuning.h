/*
 * The mixes: how the fused kernels share each iteration of their loop between the multiplier
 * (VECTORS, of WIDTH bytes) and the crc32 unit (WORDS, on each of CHAINS), and how many ITERATIONS
 * make a full stripe. After a change, run `make generate`.
 */
#ifndef CASTAGNOLI_TUNING_H
#define CASTAGNOLI_TUNING_H

#define EACH_MIX(X) X(MIX_128) X(MIX_256) X(MIX_512) X(MIX_LIGHT) X(MIX_WIDE) X(MIX_EOR3)

#define DEFINE_MIX(name, width, vectors, chains, words, iterations)                                \
    enum {                                                                                         \
        name##_WIDTH = (width),                                                                    \
        name##_VECTORS = (vectors),                                                                \
        name##_CHAINS = (chains),                                                                  \
        name##_WORDS = (words),                                                                    \
        name##_ITERATIONS = (iterations),                                                          \
    }

/*
 * 8 multiplies to 15 crc32s per iteration: balanced when a multiply issues every 2 cycles. With a
 * faster multiplier, crc32 is the limit.
 */
DEFINE_MIX(MIX_128, 16, 4, 3, 5, 32);

/* The fastest on Zen 3. With fewer vectors, each waits for its own last multiply. */
DEFINE_MIX(MIX_256, 32, 4, 4, 4, 128);

/*
 * Ice Lake and Zen 4 start a 512-bit multiply every 2 cycles, so 8 of them last as long as 16
 * crc32s. The fastest of seven on Ice Lake.
 */
DEFINE_MIX(MIX_512, 64, 4, 4, 4, 128);

/* From Sapphire Rapids on, Intel's multiplier is twice as fast, and would wait for that many. */
DEFINE_MIX(MIX_LIGHT, 64, 4, 3, 3, 128);

/* Zen 5 starts three crc32s a cycle. There, this measured 1.3 times as fast as the light mix. */
DEFINE_MIX(MIX_WIDE, 64, 4, 6, 4, 128);

/* The fast-crc32 project measured this as best on Apple's M1, which has four multipliers. */
DEFINE_MIX(MIX_EOR3, 16, 9, 3, 2, 64);

#endif
