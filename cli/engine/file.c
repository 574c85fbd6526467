/* The steps of hashing one file. */
#include "engine/file.h"

#include "base/io.h"
#include "base/platform.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define NOT_DIRECT "cannot bypass the cache"
#define SIZE_IS_UNTRUE "the file does not end where its size says, so it has no ranges"

/* Large pipes count against a limit for each user, so a stream gets one only after this much. */
#define BUSY_STREAM_BYTES (256 * KIB)

void file_init(struct file *file, const struct settings *settings)
{
    *file = (struct file){.settings = settings, .hasher.kernel = settings->kernel};
}

void file_free(struct file *file)
{
    hasher_free(&file->hasher);
}

static bool is_pending(const struct file *file)
{
    return file->job->result.status == STATUS_PENDING;
}

static bool succeeds(struct file *file, struct error error)
{
    return !error_is_set(error) || job_end(file->job, STATUS_UNREADABLE, error);
}

/* Returns false, for the caller to. */
static bool fail(struct file *file, const char *reason, int number)
{
    return job_end(file->job, STATUS_UNREADABLE, (struct error){reason, number});
}

static bool has_listed_size(struct file *file, uint64_t size)
{
    const struct request *request = &file->job->request;
    if (!request->has_size || request->size == size)
        return true;
    file->job->result.file_size = size;
    return job_end(file->job, STATUS_WRONG_SIZE, NO_ERROR);
}

static bool prepare_input(struct file *file)
{
    const struct range *range = file->job->request.range;
    struct input *input = &file->input;
    if (S_ISDIR(input->status.st_mode))
        return fail(file, NULL, EISDIR);
    if (range && !input->has_size)
        return fail(file, "--range needs a seekable file", 0);
    /* --tee must copy the file whatever its verdict. */
    if (input->has_size && !file->settings->tee && !has_listed_size(file, input->size))
        return false;
    file->job->result.file_size = input->size;
    if (S_ISREG(input->status.st_mode))
        file->job->result.stamp = stamp_of(&input->status);
    if (range)
        input_narrow(input, range->start, range->length);
    if (file->settings->direct && !input->has_size)
        return fail(file, NOT_DIRECT ": not a regular file or a block device", 0);
    if (file->settings->direct && !input_bypass_cache(input))
        return fail(file, NOT_DIRECT, errno);
    file->job->planned_bytes = input->size;
    return true;
}

static bool prepare_hasher(struct file *file, bool may_split)
{
    const struct hash_request *request = &file->job->request.hash;
    const struct input *input = &file->input;
    /* --tee must copy every byte, in order. And a small file's size may be made up, as in /proc. */
    const bool copies = file->settings->tee;
    if (!copies && input->size > INPUT_LARGE_BYTES &&
        !succeeds(file, hasher_check_size(request, input->size)))
        return false;
    file->reading = copies || !input->has_size ? READ_ONCE
                    : may_split && input->is_positional && hasher_can_split(request)
                        ? READ_IN_PIECES
                        : READ_AGAIN;
    return succeeds(file,
                    hasher_begin(&file->hasher, request,
                                 input->has_size ? input->size : SIZE_UNKNOWN, file->reading));
}

static void go_to_start(struct file *file)
{
    file->offset = file->data_end = 0;
    file->is_at_end = file->is_hashed = file->came_at_once = file->is_short = false;
}

enum slot_state file_open(struct file *file, struct job *job, bool may_block)
{
    if (job->kind != JOB_FILE)
        return SLOT_DONE;
    file->job = job;
    go_to_start(file);

    const struct error refusal = job->request.refusal;
    if (error_is_set(refusal)) {
        job_fail(job, refusal.reason, refusal.number);
        return SLOT_DONE;
    }
    const enum slot_state state = admit(&file->input, job, file->settings, may_block);
    if (state != SLOT_RUNNING || (prepare_input(file) && prepare_hasher(file, may_block)))
        return state;
    file_close(file);
    return SLOT_DONE;
}

bool file_is_split(const struct file *file)
{
    return file->reading == READ_IN_PIECES && hasher_takes_pieces(&file->hasher);
}

bool file_has_chunks(const struct file *file)
{
    return file->offset < file->input.size && is_pending(file) && !file->is_short;
}

bool file_claim(struct file *file, struct chunk *chunk, size_t size)
{
    if (!file_has_chunks(file))
        return false;
    /* Chunks end on multiples of their size, so that one odd cut doesn't misalign the rest. */
    const uint64_t boundary = file->offset - file->offset % size + size;
    *chunk = (struct chunk){
        .piece = {.start = file->offset, .end = MIN(boundary, file->input.size)},
        .offset = file->offset,
        .data_end = hasher_takes_any_piece(&file->hasher) ? file->data_end : UINT64_MAX};
    if (!hasher_claim(&file->hasher, &chunk->piece, file->input.size))
        return fail(file, NULL, errno);
    file->offset = chunk->piece.end;
    file->chunks_out++;
    return true;
}

/* Returns the size of the hole at the chunk's offset, as far as it lies in the chunk. */
static uint64_t measure_hole(const struct input *input, struct chunk *chunk)
{
    if (chunk->offset < chunk->data_end)
        return 0;
    const struct extent data = input_find_data(input, chunk->offset);
    chunk->hole_end = data.start;
    if (data.start < chunk->piece.end)
        chunk->data_end = data.end;
    return MIN(data.start, chunk->piece.end) - chunk->offset;
}

uint64_t file_read_chunk(const struct file *file, struct chunk *chunk, struct buffer buffer)
{
    if (chunk->offset == chunk->piece.end)
        return 0;
    uint64_t size = measure_hole(&file->input, chunk);
    if (size > 0) {
        crc_parts_extend_zeros(&file->hasher.parts, &chunk->piece, size);
    } else {
        const uint8_t *data;
        const uint64_t limit = MIN(chunk->piece.end, chunk->data_end) - chunk->offset;
        const ssize_t count = input_read(&file->input, buffer, chunk->offset, limit, &data);
        chunk->error = count < 0 ? errno : 0;
        chunk->is_short = count == 0;
        size = (uint64_t)MAX(count, 0);
        hasher_extend(&file->hasher, &chunk->piece, data, (size_t)size);
    }
    chunk->offset += size;
    return size;
}

uint64_t file_merge(struct file *file, const struct chunk *chunk)
{
    file->chunks_out--;
    hasher_merge(&file->hasher, &chunk->piece, file->input.size);
    if (chunk->offset < chunk->piece.end && !chunk->is_short)
        fail(file, NULL, chunk->error != 0 ? chunk->error : ECANCELED);
    file->is_short |= chunk->is_short;
    file->data_end = MAX(file->data_end, chunk->data_end);

    const uint64_t skipped = chunk->hole_end > file->offset ? chunk->hole_end - file->offset : 0;
    file->offset += skipped;
    return skipped;
}

static bool has_byte_at(struct file *file, uint64_t offset, struct buffer buffer)
{
    const uint8_t *data;
    const ssize_t count = input_read(&file->input, buffer, offset, 1, &data);
    return count > 0 || (count < 0 && fail(file, NULL, errno));
}

/* A file that proves shorter than its size is read again, in order, from its start. */
void file_end_chunks(struct file *file, struct buffer buffer)
{
    const struct input *input = &file->input;
    /* What was cut off the end of a sparse file looks like a hole, so its last byte is read. */
    if (is_pending(file) && !file->is_short && input->size > 0 && input_may_have_holes(input))
        file->is_short = !has_byte_at(file, input->size - 1, buffer);
    if (file->is_short) {
        file->offset = 0;
        if (!hasher_restart(&file->hasher))
            fail(file, NULL, errno);
    }
}

bool file_shows_storage(const struct file *file)
{
    return file->reading != READ_ONCE && file->input.size > INPUT_LARGE_BYTES;
}

bool file_is_ready(const struct file *file, int milliseconds)
{
    return file->input.has_size ||
           poll(&(struct pollfd){file->input.fd, POLLIN, 0}, 1, milliseconds) > 0;
}

static bool fail_to_copy(struct file *file)
{
    return job_end(file->job, STATUS_COPY_FAILED, (struct error){"write error", errno});
}

/* Some file systems report a failed write only on close, and that must come before the sum. */
static void settle_copy(struct file *file)
{
    const int duplicate = dup(STDOUT_FILENO);
    if (duplicate >= 0 && !io_close(duplicate))
        fail_to_copy(file);
}

/* A range's line states the file's size, so an untrue size would make --combine's sum untrue. */
static void confirm_size(struct file *file, struct buffer buffer)
{
    const uint64_t size = file->job->result.file_size;
    if (has_byte_at(file, size - MIN(file->job->request.range->start, size), buffer) ||
        file->offset != file->input.size)
        fail(file, SIZE_IS_UNTRUE, 0);
}

static void reach_end(struct file *file, struct buffer buffer)
{
    file->is_at_end = true;
    if (file->job->request.range)
        confirm_size(file, buffer);
    if (file->settings->tee)
        settle_copy(file);
}

static bool take_block(struct file *file, const uint8_t *data, size_t size)
{
    const bool copies = file->settings->tee;
    if (copies && !io_write_all(STDOUT_FILENO, data, size))
        return fail_to_copy(file);
    if (file->offset < BUSY_STREAM_BYTES && file->offset + size >= BUSY_STREAM_BYTES) {
        if (S_ISFIFO(file->input.status.st_mode))
            platform_enlarge_pipe(file->input.fd);
        if (copies)
            platform_enlarge_pipe(STDOUT_FILENO);
    }
    if (!hasher_update(&file->hasher, file->offset, data, size))
        return fail(file, NULL, errno);
    file->came_at_once = file->offset == 0 && size == file->input.size;
    file->offset += size;
    return true;
}

size_t file_read_next(struct file *file, struct buffer buffer)
{
    if (!is_pending(file))
        return 0;
    const uint64_t limit = file->job->request.range ? file->input.size - file->offset : UINT64_MAX;
    const uint8_t *data = NULL;
    const ssize_t count =
        limit == 0 ? 0 : input_read(&file->input, buffer, file->offset, limit, &data);
    if (count < 0)
        fail(file, NULL, errno);
    if (count == 0)
        reach_end(file, buffer);
    return count > 0 && take_block(file, data, (size_t)count) ? (size_t)count : 0;
}

static void keep_comparison(struct file *file)
{
    struct result *result = &file->job->result;
    result->comparison = malloc(sizeof *result->comparison);
    if (result->comparison)
        *result->comparison = file->hasher.comparison;
    else
        fail(file, NULL, errno);
}

bool file_end_pass(struct file *file)
{
    struct result *result = &file->job->result;
    struct hasher *hasher = &file->hasher;
    if (!file->is_at_end)
        fail(file, NULL, ECANCELED);
    if (!is_pending(file) || !has_listed_size(file, file->offset) ||
        !succeeds(file, hasher_finish(hasher, file->offset, &result->digest)))
        return false;
    if (file->reading != READ_ONCE && hasher_next_layout(hasher, &result->digest)) {
        go_to_start(file);
        file->input.is_positional = true;
        return hasher_restart(hasher) || fail(file, NULL, errno);
    }
    if (file->job->request.hash.goal == GOAL_COMPARE)
        keep_comparison(file);
    result->part_size = hasher->matched_size;
    result->has_untried_sizes = hasher->has_untried_sizes && hasher->matched_size == 0;
    result->has_changed = !file->came_at_once && input_has_changed(&file->input);
    file->is_hashed = true;
    return false;
}

void file_close(struct file *file)
{
    file->job->result.bytes = file->offset;
    if (!input_close(&file->input, file->offset))
        fail(file, NULL, errno);
    if (!file->is_hashed)
        fail(file, NULL, ECANCELED);
    job_end(file->job, STATUS_HASHED, NO_ERROR);
}
