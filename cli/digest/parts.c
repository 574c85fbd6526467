/* Which part sizes uploaders choose, and where they cut a file. */
#include "digest/parts.h"

#include "base/macros.h"
#include "digest/digest.h"

#define S3_CONSOLE_PART_SIZE 17179870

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

static void consider(struct part_plan *plan, uint64_t file_size, uint64_t part_size)
{
    if (part_size > 0 && parts_count(file_size, part_size) == plan->most_parts)
        plan->sizes[plan->count++] = part_size;
}

void parts_plan_search(struct part_plan *plan, uint64_t file_size, uint32_t parts)
{
    /* Every size that gives one part gives the same value, even if the file's size lies. */
    if (parts == 1) {
        parts_plan_one(plan, UINT64_MAX);
        return;
    }
    *plan = (struct part_plan){.most_parts = parts};
    const uint64_t smallest = divide_rounding_up(file_size, parts);
    for (uint64_t size = 1; size <= 4 * (uint64_t)GIB; size *= 2)
        consider(plan, file_size, size);
    for (uint64_t i = 0; i < PARTS_MIB_SIZES; i++)
        consider(plan, file_size, (divide_rounding_up(smallest, MIB) + i) * MIB);
    consider(plan, file_size, S3_CONSOLE_PART_SIZE);
    consider(plan, file_size, smallest);
}

uint64_t parts_next_cut(const struct part_plan *plan, uint64_t offset)
{
    uint64_t cut = UINT64_MAX;
    for (size_t i = 0; i < plan->count; i++) {
        const uint64_t whole_parts = offset / plan->sizes[i];
        if (whole_parts + 1 < plan->most_parts)
            cut = MIN(cut, (whole_parts + 1) * plan->sizes[i]);
    }
    return cut;
}
