#include "engine/split.h"

#include "base/platform.h"

#include <errno.h>

bool split_has_ranges(const struct split *split)
{
    return split->next < split->input->size && split->error == 0 && !split->is_short;
}

bool split_take(struct split *split, struct range *range)
{
    if (!split_has_ranges(split))
        return false;
    *range = (struct range){.start = split->next, .data_end = split->data_end};
    if (!ledger_segment_at(split->ledger, range->start, &range->segment)) {
        split->error = errno;
        return false;
    }
    /* Ranges end on multiples of their size, so that one odd cut doesn't misalign the rest. */
    const uint64_t boundary = range->start - range->start % split->range_size + split->range_size;
    const uint64_t cut = split->ledger->segments[range->segment].cut;
    range->end = MIN(MIN(boundary, cut), split->input->size);
    split->next = range->end;
    split->ranges_out++;
    return true;
}

uint64_t split_finish(struct split *split, const struct range *range)
{
    split->ranges_out--;
    ledger_add(split->ledger, range->segment, range->end, range->remainder);
    if (split->error == 0)
        split->error = range->error;
    split->is_short |= range->is_short;
    split->data_end = MAX(split->data_end, range->data_end);

    const uint64_t skipped = range->hole_end > split->next ? range->hole_end - split->next : 0;
    split->next += skipped;
    return skipped;
}

/* Returns the size of the hole at `offset`, as far as it lies in the range. */
static uint64_t skip_hole(const struct input *input, struct range *range, uint64_t offset)
{
    const struct extent data = input_may_have_holes(input)
                                   ? platform_find_data(input->fd, input->origin + offset)
                                   : (struct extent){input->origin + offset, UINT64_MAX};
    range->hole_end = MIN(data.start - input->origin, input->size);
    const uint64_t size = MIN(range->hole_end, range->end) - offset;
    if (range->hole_end < range->end)
        range->data_end = data.end - input->origin;
    range->remainder = ledger_shift_remainder(range->remainder, size);
    return size;
}

/* Returns how many bytes it hashed: 0 if there is no use in going on. */
static uint64_t hash_block(struct input *input, struct range *range, uint64_t offset,
                           struct worker *worker)
{
    const uint8_t *data;
    const uint64_t limit = MIN(range->end, range->data_end) - offset;
    const ssize_t count = input_read(input, worker->buffer, offset, limit, &data);
    if (count <= 0) {
        range->error = count < 0 ? errno : 0;
        range->is_short = count == 0;
        return 0;
    }
    range->remainder =
        ledger_extend_remainder(worker->settings->kernel, range->remainder, data, (size_t)count);
    return (uint64_t)count;
}

void split_hash(struct input *input, struct range *range, struct worker *worker)
{
    for (uint64_t offset = range->start;
         offset < range->end && !range->error && !range->is_short;) {
        const uint64_t size = offset < range->data_end ? hash_block(input, range, offset, worker)
                                                       : skip_hole(input, range, offset);
        offset += size;
        if (!worker->advance(worker, size))
            range->error = ECANCELED;
    }
}
