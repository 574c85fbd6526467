/* Takes files through the steps in file.h: a small one at once, the others in rounds. */
#include "engine/lanes.h"

#include "base/memory.h"

#include <stdlib.h>

/* Only its own thread writes the count, so this needs no atomic addition. */
void lanes_count_bytes(struct lanes *lanes, uint64_t bytes)
{
    atomic_store_explicit(&lanes->bytes_read, lanes->bytes_read + bytes, memory_order_relaxed);
}

static struct file *take_file(struct lanes *lanes)
{
    struct file *file = lanes->spare_files ? lanes->spare_files : xcalloc(1, sizeof *file);
    lanes->spare_count -= lanes->spare_count > 0;
    lanes->spare_files = file->next;
    file->settings = lanes->settings;
    return file;
}

static void keep_file(struct lanes *lanes, struct file *file)
{
    file->next = lanes->spare_files;
    lanes->spare_files = file;
    lanes->spare_count++;
}

static void free_file(struct file *file)
{
    hashers_free(&file->hashers);
    free(file);
}

/* A file may end with another worker than the one that opened it, which must not hoard them. */
void lanes_release(struct lanes *lanes, struct file *file)
{
    if (lanes->spare_count >= (lanes->wide_buffer.bytes ? MOST_LANES : 1))
        free_file(file);
    else
        keep_file(lanes, file);
}

void lanes_free(struct lanes *lanes)
{
    while (lanes->spare_files)
        free_file(take_file(lanes));
}

static uint64_t read_block(struct lanes *lanes, struct lane *lane, struct buffer buffer)
{
    if (*lanes->is_stopping)
        return 0;
    const uint8_t *data = NULL;
    const uint64_t size =
        lane->stage == LANE_IN_PIECE
            ? file_read_piece(lane->file, &lane->reading, buffer, &lanes->multibuffer)
            : file_read(lane->file, buffer, &data);
    lanes_count_bytes(lanes, size);
    if (size > 0 && lane->stage != LANE_IN_PIECE)
        file_hash_block(lane->file, (struct block){data, (size_t)size, &lanes->multibuffer});
    lanes->time_alone += file_time_alone(lane->file, size);
    return size;
}

static enum lane_stage first_stage(const struct file *file)
{
    return file->split ? LANE_NEEDS_PIECE : LANE_IN_ORDER;
}

/* Reads whatever is left, and then ends the file, or begins its next pass. */
static void end_pass(struct lanes *lanes, struct lane *lane)
{
    while (read_block(lanes, lane, lanes->buffer) > 0)
        multibuffer_run(&lanes->multibuffer);
    lane->stage = file_end_pass(lane->file) ? first_stage(lane->file) : LANE_ENDED;
    if (lane->stage == LANE_ENDED)
        lane->state = file_close(lane->file);
}

/* A lone lane is worth having only if the file lasts long enough for others to join it. */
static bool deserves_lane(const struct lanes *lanes, const struct file *file, size_t most)
{
    return file_gains_by_lanes(file) && lanes->count < most &&
           file->input.size > (most > 1 ? 0 : lanes->buffer.size);
}

enum slot_state lanes_start(struct lanes *lanes, struct start start, size_t most)
{
    struct lane lane = {.file = take_file(lanes)};
    lane.file->position = start.position;
    lane.state = file_open(lane.file, start.job, start.visit, start.history);
    lane.stage = lane.state == SLOT_RUNNING ? first_stage(lane.file) : LANE_ENDED;
    while (lane.stage != LANE_ENDED && start.visit == VISIT_IN_BATCH &&
           !deserves_lane(lanes, lane.file, most))
        end_pass(lanes, &lane);
    if (lane.stage == LANE_ENDED)
        keep_file(lanes, lane.file);
    else
        lanes->items[lanes->count++] = lane;
    return lane.state;
}

/* The wide buffer is cut into a power of two of slices, so that each is aligned as it is. */
static struct buffer slice_of(const struct lanes *lanes, size_t index, size_t count)
{
    if (count == 1)
        return lanes->buffer;
    size_t size = lanes->wide_buffer.size;
    for (size_t slices = 1; slices < count; slices *= 2)
        size /= 2;
    return (struct buffer){lanes->wide_buffer.bytes + index * size, MIN(size, lanes->buffer.size)};
}

uint64_t lanes_advance(struct lanes *lanes, size_t width)
{
    const size_t count = MIN(lanes->count, width);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        struct lane *lane = &lanes->items[i];
        const struct buffer buffer = slice_of(lanes, i, count);
        const bool is_piece = lane->stage == LANE_IN_PIECE;
        if (!is_piece && lane->file->split)
            file_end_pieces(lane->file, buffer);
        const uint64_t size =
            is_piece || file_promises_more(lane->file) ? read_block(lanes, lane, buffer) : 0;
        if (is_piece && (size == 0 || lane->reading.offset == lane->reading.piece.end))
            lane->stage = LANE_HAS_READ_PIECE;
        total += size;
    }
    multibuffer_run(&lanes->multibuffer);
    for (struct lane *lane = lanes->items; lane < lanes->items + count; lane++) {
        if (lane->stage == LANE_IN_ORDER &&
            (*lanes->is_stopping || !file_promises_more(lane->file)))
            end_pass(lanes, lane);
    }
    return total;
}
