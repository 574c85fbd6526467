/* Arm's vectors, as fold.h wants them, and the cutoffs of fused.h. */
#ifndef CASTAGNOLI_ARM_VECTOR_H
#define CASTAGNOLI_ARM_VECTOR_H

#include "../compiler.h"

typedef uint64x2_t block;

#define block_xor veorq_u64
#define block_of(word) vcombine_u64(vcreate_u64(word), vcreate_u64(0))
#define block_low(a) vgetq_lane_u64(a, 0)
#define block_high(a) vgetq_lane_u64(a, 1)
#define block_load(data) vreinterpretq_u64_u8(vld1q_u8((const void *)(data)))

static inline block block_shuffle(block bytes, block indices)
{
    return vreinterpretq_u64_u8(
        vqtbl1q_u8(vreinterpretq_u8_u64(bytes), vreinterpretq_u8_u64(indices)));
}

static inline block block_multiply_low(block a, block b)
{
    return vreinterpretq_u64_p128(vmull_p64(block_low(a), block_low(b)));
}

static inline block block_multiply_across(block a, block b)
{
    return vreinterpretq_u64_p128(vmull_p64(block_low(a), block_high(b)));
}

/* Where the target has eor3, compilers make one of the two XORs. */
static inline block block_fold(block sum, block powers, block next)
{
    const poly128_t high =
        vmull_high_p64(vreinterpretq_p64_u64(sum), vreinterpretq_p64_u64(powers));
    return veorq_u64(veorq_u64(block_multiply_low(sum, powers), next),
                     vreinterpretq_u64_p128(high));
}

#include "../one_block.h"

/* Unmeasured: these are the cutoffs of x86's 128-bit kernel. */
#define FOLD_MIN_BYTES FUSE_MIN_BYTES
#define FUSE_MIN_BYTES 224
#define FUSE_MAX_BYTES SIZE_MAX

#endif
