/*
 * Folding, with sparse.h running beside it. Folding alone is held back by the multiplier, while the
 * load and XOR units idle. So one loop works on both parts of
 *
 *     | cleared by XOR | kept | folded |
 *
 * and the first register is then moved past the folded part. On Zen 3, that makes a long CRC-32
 * up to a third faster. It gains nothing at 128 bits on Skylake, or at 512 on Ice Lake. CRC-64/NVME
 * has no sparse multiple, and only folds.
 *
 * The including file first defines what fold.h and sparse.h need.
 */
#ifndef CASTAGNOLI_TANDEM_H
#define CASTAGNOLI_TANDEM_H

#include "fold.h"
#include "sparse.h"

/* Clearing the window, folding what is kept and moving a register cost as much as 10 KiB do. */
#define TANDEM_MIN_BYTES (32 << 10)

static NEVER_INLINE uint64_t fold_in_tandem(uint64_t crc, const uint8_t *data, size_t size,
                                            const struct descriptor *descriptor)
{
    _Alignas(SPARSE_STEP) uint8_t window[WINDOW_BYTES];
    const struct sparse sparse = sparse_begin(window, crc, descriptor);
    /* A round count has few bits, each of which costs the move a multiplication. */
    const size_t steps = (size - sparse.kept) / (SPARSE_STEP + FOLD_STEP) / 16 * 16;
    const uint8_t *const end = data + size;
    const uint8_t *folded = data + steps * SPARSE_STEP + sparse.kept;
    vector sums[FOLD_VECTORS] = {0};

    for (size_t left = steps * SPARSE_STEP, used; left > 0; left -= used, data += used) {
        used = sparse_next_stretch(left);
        for (size_t offset = 0; offset < used; offset += SPARSE_STEP, folded += FOLD_STEP) {
            sparse_step(sparse, sparse.stretch, data, offset);
            step_sums(sums, FOLD_VECTORS, folded, descriptor);
        }
        sparse_slide(sparse, used);
    }
    const block total = vector_narrow(total_of_sums(sums, FOLD_VECTORS, 0, descriptor));
    const uint64_t ones = descriptor->ones;
    const uint64_t first = fold(ones, sparse_end(sparse, data), sparse.kept, descriptor) ^ ones;
    crc =
        castagnoli_shift(descriptor, first, steps * FOLD_STEP) ^ barrett_reduce(total, descriptor);
    return fold(crc ^ ones, folded, (size_t)(end - folded), descriptor);
}

static ALWAYS_INLINE uint64_t tandem(uint64_t crc, const uint8_t *data, size_t size,
                                     const struct descriptor *descriptor)
{
    if (LIKELY(size < TANDEM_MIN_BYTES) || descriptor->sparse_gaps[0] == 0)
        return fold(crc, data, size, descriptor);
    return fold_in_tandem(crc, data, size, descriptor);
}

#endif
