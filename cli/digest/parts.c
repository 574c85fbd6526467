/* Which part sizes uploaders choose, and where they cut a file. */
#include "digest/parts.h"

#include "base/macros.h"
#include "digest/digest.h"

#include <string.h>

#define MB UINT64_C(1000000)
#define MIB_64 ((uint64_t)MIB)

static const uint64_t usual_sizes[] = {
    /* Clients' defaults, and the S3 console's */
    8 * MIB_64, 5 * MIB_64, 16 * MIB_64, 15 * MIB_64, 10 * MIB_64, 50 * MIB_64, 64 * MIB_64,
    100 * MIB_64, 128 * MIB_64, 17179870,
    /* Those for very large objects, and for minio-go's streams */
    500 * MIB_64, 528 * MIB_64, 5120 * MIB_64,
    /* Those that people type */
    5 * MB, 8 * MB, 10 * MB, 16 * MB, 50 * MB, 100 * MB};

static uint64_t divide_rounding_up(uint64_t dividend, uint64_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

uint64_t parts_count(uint64_t file_size, uint64_t part_size)
{
    return file_size > 0 ? divide_rounding_up(file_size, part_size) : 1;
}

void parts_plan_one(struct part_plan *plan, uint64_t part_size)
{
    *plan = (struct part_plan){.count = 1, .most_parts = DIGEST_MAX_PARTS, .sizes = {part_size}};
}

void parts_plan_uneven(struct part_plan *plan, const uint64_t *ends, uint32_t parts)
{
    *plan = (struct part_plan){.count = 1, .most_parts = parts, .ends = ends};
}

static size_t index_of(const struct part_plan *plan, uint64_t part_size)
{
    size_t i = 0;
    while (i < plan->count && plan->sizes[i] != part_size)
        i++;
    return i;
}

static void consider(struct part_plan *plan, uint64_t file_size, uint64_t part_size)
{
    if (part_size > 0 && parts_count(file_size, part_size) == plan->most_parts &&
        index_of(plan, part_size) == plan->count)
        plan->sizes[plan->count++] = part_size;
}

void parts_plan_search(struct part_plan *plan, uint64_t file_size, uint32_t parts)
{
    /* Every size that gives one part gives the same value, even if the file's size lies. */
    if (parts == 1) {
        parts_plan_one(plan, PART_ENDLESS);
        return;
    }
    *plan = (struct part_plan){.most_parts = parts};
    const uint64_t smallest = divide_rounding_up(file_size, parts);
    for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
        consider(plan, file_size, usual_sizes[i]);
    consider(plan, file_size, file_size / DIGEST_MAX_PARTS + 1); /* the Go SDK's */
    for (uint64_t size = 1; size <= 4 * (uint64_t)GIB; size *= 2)
        consider(plan, file_size, size);
    for (uint64_t i = 0; i < PARTS_MIB_SIZES; i++)
        consider(plan, file_size, (divide_rounding_up(smallest, MIB) + i) * MIB);
    consider(plan, file_size, smallest);
}

void parts_plan_prefer(struct part_plan *plan, uint64_t part_size, bool may_add)
{
    const size_t index = index_of(plan, part_size);
    if (index == plan->count && !may_add)
        return;
    plan->count += index == plan->count;
    memmove(plan->sizes + 1, plan->sizes, index * sizeof *plan->sizes);
    plan->sizes[0] = part_size;
}

/* How many of the uneven parts end at or before `offset`, the last aside. */
static size_t uneven_parts_before(const struct part_plan *plan, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = plan->most_parts - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (plan->ends[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t parts_count_in(const struct part_plan *plan, size_t layout, uint64_t file_size)
{
    return plan->ends ? plan->most_parts : parts_count(file_size, plan->sizes[layout]);
}

uint64_t parts_end(const struct part_plan *plan, size_t layout, uint64_t offset)
{
    const uint64_t before =
        plan->ends ? uneven_parts_before(plan, offset) : offset / plan->sizes[layout];
    if (before + 1 >= plan->most_parts)
        return PART_ENDLESS;
    return plan->ends ? plan->ends[before] : (before + 1) * plan->sizes[layout];
}

uint64_t parts_next_cut(const struct part_plan *plan, uint64_t offset)
{
    uint64_t cut = PART_ENDLESS;
    for (size_t layout = 0; layout < plan->count; layout++) {
        const uint64_t end = parts_end(plan, layout, offset);
        cut = MIN(cut, end);
    }
    return cut;
}
