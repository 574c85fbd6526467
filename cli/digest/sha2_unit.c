/*
 * SHA-256 on the instructions that x86 and Arm have for it. Each takes several cycles, and the next
 * needs its result, so one message leaves the unit idle half of the time. Several messages take
 * turns, to keep it busy.
 */
#include "digest/sha2.h"
#include "digest/vectors.h"

#if defined(CPU_IS_X86) || defined(CPU_IS_ARM)

/* Four words. */
typedef uint32_t quad __attribute__((vector_size(16)));

#define INLINE static inline TARGET __attribute__((always_inline))

#ifdef CPU_IS_X86

#include <immintrin.h>

#define TARGET __attribute__((target("sha,sse4.1")))

/* Which word of the chain each lane of the unit's two registers holds. */
static const size_t places[8] = {5, 4, 1, 0, 7, 6, 3, 2};

INLINE void four_rounds(quad chain[2], quad sums)
{
    chain[1] = (quad)_mm_sha256rnds2_epu32((__m128i)chain[1], (__m128i)chain[0], (__m128i)sums);
    chain[0] = (quad)_mm_sha256rnds2_epu32((__m128i)chain[0], (__m128i)chain[1],
                                           (__m128i)SHUFFLE(sums, sums, 2, 3, 2, 3));
}

/* The next four words of the schedule, from the last sixteen. */
INLINE quad schedule(quad first, quad second, quad third, quad last)
{
    const quad sum = (quad)_mm_sha256msg1_epu32((__m128i)first, (__m128i)second) +
                     SHUFFLE(third, last, 1, 2, 3, 4);
    return (quad)_mm_sha256msg2_epu32((__m128i)sum, (__m128i)last);
}

#else

/* This is assembly because compilers differ on how a function may enable the intrinsics. */
#define TARGET
#define WITH_SHA2 ".arch_extension sha2\n"

static const size_t places[8] = {0, 1, 2, 3, 4, 5, 6, 7};

INLINE void four_rounds(quad chain[2], quad sums)
{
    const quad before = chain[0];
    __asm__(WITH_SHA2 "sha256h %q0, %q1, %2.4s" : "+w"(chain[0]) : "w"(chain[1]), "w"(sums));
    __asm__(WITH_SHA2 "sha256h2 %q0, %q1, %2.4s" : "+w"(chain[1]) : "w"(before), "w"(sums));
}

INLINE quad schedule(quad first, quad second, quad third, quad last)
{
    __asm__(WITH_SHA2 "sha256su0 %0.4s, %1.4s" : "+w"(first) : "w"(second));
    __asm__(WITH_SHA2 "sha256su1 %0.4s, %1.4s, %2.4s" : "+w"(first) : "w"(third), "w"(last));
    return first;
}

#endif

INLINE quad load_big_endian(const uint8_t *data)
{
    uint8_t bytes __attribute__((vector_size(16)));
    memcpy(&bytes, data, sizeof bytes);
    return (quad)SHUFFLE(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

INLINE void hash_block(quad chains[][2], const uint8_t *const data[], size_t offset,
                       size_t messages)
{
    quad working[SHA_UNIT_LANES][2];
    quad words[SHA_UNIT_LANES][4];
    UNROLL
    for (size_t i = 0; i < 2 * messages; i++)
        working[i / 2][i % 2] = chains[i / 2][i % 2];
    UNROLL
    for (size_t turn = 0; turn < 16 * messages; turn++) {
        const size_t i = turn / messages;
        quad *const last = words[turn % messages];
        quad constants;
        memcpy(&constants, &sha256_constants[4 * i], sizeof constants);
        last[i % 4] =
            i < 4 ? load_big_endian(data[turn % messages] + offset + i * sizeof(quad))
                  : schedule(last[i % 4], last[(i + 1) % 4], last[(i + 2) % 4], last[(i + 3) % 4]);
        four_rounds(working[turn % messages], last[i % 4] + constants);
    }
    UNROLL
    for (size_t i = 0; i < 2 * messages; i++)
        chains[i / 2][i % 2] += working[i / 2][i % 2];
}

INLINE void hash_blocks(const struct task *tasks, size_t size, size_t messages)
{
    const uint8_t *data[SHA_UNIT_LANES];
    uint32_t words[SHA_UNIT_LANES][8];
    quad chains[SHA_UNIT_LANES][2];
    for (size_t i = 0; i < 8 * messages; i++) {
        data[i / 8] = tasks[i / 8].data;
        words[i / 8][i % 8] = (uint32_t)tasks[i / 8].state->chain[places[i % 8]];
    }
    memcpy(chains, words, messages * sizeof *chains);
    for (size_t offset = 0; offset < size; offset += BLOCK_WORDS * sizeof(uint32_t))
        hash_block(chains, data, offset, messages);
    memcpy(words, chains, messages * sizeof *chains);
    for (size_t i = 0; i < 8 * messages; i++)
        tasks[i / 8].state->chain[places[i % 8]] = words[i / 8][i % 8];
}

TARGET void sha256_on_unit(const struct task *tasks, size_t count, size_t size)
{
    if (count == 1)
        hash_blocks(tasks, size, 1);
    else if (count == 2)
        hash_blocks(tasks, size, 2);
    else
        hash_blocks(tasks, size, SHA_UNIT_LANES);
}

#endif
