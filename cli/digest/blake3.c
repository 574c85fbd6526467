/* BLAKE3's tree: which nodes there are, and the order in which the kernels get them. */
#include "digest/blake3.h"

#include "base/macros.h"
#include "digest/algorithm.h"

#include <stdlib.h>
#include <string.h>

/* How many chunks are hashed before their parents are. More would fill the lanes little better. */
enum { MOST_CHUNKS = 1024 };

/* ---- Nodes */

static struct node chunk_node(const struct blake3 *state, const uint8_t *data, size_t size,
                              struct chaining_value *value)
{
    return (struct node){data,           value,       state->first_chunk + state->count,
                         (uint32_t)size, CHUNK_START, CHUNK_END};
}

static struct node last_node(struct blake3 *state)
{
    struct node node = chunk_node(state, state->last, state->last_size, &state->edge[1]);
    const size_t padded = MAX(ROUND_UP(state->last_size, BLAKE3_BLOCK_BYTES), BLAKE3_BLOCK_BYTES);
    memset(state->last + state->last_size, 0, padded - state->last_size);
    state->passed = 0;
    if (state->count == 0 && !state->is_subtree)
        node.last_flags |= ROOT;
    return node;
}

static struct node parent_node(const struct chaining_value children[2],
                               struct chaining_value *value)
{
    return (struct node){children->bytes, value, 0, BLAKE3_BLOCK_BYTES, PARENT, PARENT};
}

/* The next parent on the right edge. There is one until `passed` reaches `count`. */
static struct node edge_node(struct blake3 *state)
{
    const int level = __builtin_ctzll(state->count - state->passed);
    struct node node = parent_node(state->edge, &state->edge[1]);
    state->edge[0] = state->subtrees[level];
    state->passed += (uint64_t)1 << level;
    if (state->passed == state->count && !state->is_subtree)
        node.last_flags |= ROOT;
    return node;
}

static void hash_node(struct node node)
{
    multibuffer_choose(&blake3_blocks, NULL, 1)->compress(&node, 1);
}

/* Nodes that wait until there are enough to fill a kernel's lanes. All are chunks, or parents. */
struct node_queue {
    const char *kernel_name;
    size_t count;
    struct node nodes[MOST_LANES];
};

static void flush(struct node_queue *queue)
{
    for (size_t done = 0; done < queue->count;) {
        const size_t left = queue->count - done;
        const struct kernel *kernel = multibuffer_choose(&blake3_blocks, queue->kernel_name, left);
        kernel->compress(queue->nodes + done, MIN(left, kernel->lanes));
        done += kernel->lanes;
    }
    queue->count = 0;
}

static inline void enqueue(struct node_queue *queue, struct node node)
{
    queue->nodes[queue->count++] = node;
    if (queue->count == MOST_LANES)
        flush(queue);
}

/* ---- Growing the trees of several messages, level by level */

/* The new nodes of one message, on one level. */
struct row {
    struct blake3 *state;
    struct chaining_value *values; /* there is room for one more before them */
    size_t count;
    uint64_t index; /* of the first, among the level's nodes */
};

struct forest {
    struct node_queue queue;
    size_t row_count;
    struct row rows[MULTIBUFFER_MOST_TASKS];
    size_t value_count;
    struct chaining_value values[MOST_CHUNKS + MULTIBUFFER_MOST_TASKS];
};

/*
 * Replaces a row by its parents. A first node that is a right child finds its sibling among the
 * state's subtrees, and a last one that is a left child waits there.
 */
static void climb(struct node_queue *queue, struct row *row, size_t level)
{
    struct chaining_value *first = row->values;
    if (row->index % 2 == 1) {
        *--first = row->state->subtrees[level];
        row->count++;
    }
    if (row->count % 2 == 1)
        row->state->subtrees[level] = first[row->count - 1];
    row->count /= 2;
    row->index /= 2;
    for (size_t i = 0; i < row->count; i++)
        enqueue(queue, parent_node(first + 2 * i, row->values + i));
}

static void hash_forest(struct forest *forest)
{
    for (size_t level = 0; forest->row_count > 0; level++) {
        size_t kept = 0;
        flush(&forest->queue);
        for (size_t i = 0; i < forest->row_count; i++) {
            struct row row = forest->rows[i];
            if (row.count == 0)
                continue;
            climb(&forest->queue, &row, level);
            forest->rows[kept++] = row;
        }
        forest->row_count = kept;
    }
    forest->value_count = 0;
}

static void add_chunk(struct forest *forest, struct row *row, const uint8_t *data)
{
    enqueue(&forest->queue,
            chunk_node(row->state, data, BLAKE3_CHUNK_BYTES, row->values + row->count++));
    row->state->count++;
}

/* Queues the chunks that these bytes complete, except the last. The forest must have room. */
static void add_row(struct forest *forest, struct blake3 *state, const uint8_t *data, size_t size)
{
    struct row row = {state, forest->values + forest->value_count + 1, .index = state->count};
    const uint8_t *const end = data + size;
    if (state->last_size > 0 && state->last_size + size > BLAKE3_CHUNK_BYTES) {
        memcpy(state->last + state->last_size, data, BLAKE3_CHUNK_BYTES - state->last_size);
        data += BLAKE3_CHUNK_BYTES - state->last_size;
        add_chunk(forest, &row, state->last);
        state->last = state->chunks[state->last == state->chunks[0]];
        state->last_size = 0;
    }
    for (; end - data > BLAKE3_CHUNK_BYTES; data += BLAKE3_CHUNK_BYTES)
        add_chunk(forest, &row, data);
    memcpy(state->last + state->last_size, data, (size_t)(end - data));
    state->last_size += (size_t)(end - data);
    forest->rows[forest->row_count++] = row;
    forest->value_count += 1 + row.count;
}

/* A small file comes in one read, so the last chunk of a first read is worth a lane at once. */
static void add_task(struct forest *forest, struct blake3_task task)
{
    struct blake3 *state = task.state;
    const size_t most_bytes = (size_t)MOST_CHUNKS * BLAKE3_CHUNK_BYTES;
    state->is_on_edge = state->last_size == 0 && task.size <= most_bytes;
    for (size_t done = 0; done < task.size; done += most_bytes) {
        const size_t size = MIN(task.size - done, most_bytes);
        const size_t values = 1 + (size + BLAKE3_CHUNK_BYTES - 1) / BLAKE3_CHUNK_BYTES;
        if (done > 0 || forest->value_count + values > COUNT_OF(forest->values))
            hash_forest(forest);
        add_row(forest, state, task.data + done, size);
    }
    if (state->is_on_edge)
        enqueue(&forest->queue, last_node(state));
}

/* Takes the messages that may have ended up their right edges, side by side. */
static void hash_edges(struct node_queue *queue, const struct blake3_task *tasks, size_t count)
{
    for (bool has_more = true; has_more; flush(queue)) {
        has_more = false;
        for (const struct blake3_task *task = tasks; task < tasks + count; task++) {
            if (task->state->is_on_edge && task->state->passed < task->state->count) {
                enqueue(queue, edge_node(task->state));
                has_more = true;
            }
        }
    }
}

void blake3_run(const struct blake3_task *tasks, size_t count, const char *kernel_name)
{
    struct forest forest; /* it is large, so only its counts are set */
    forest.queue.kernel_name = kernel_name;
    forest.queue.count = forest.row_count = forest.value_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (tasks[i].size > 0)
            add_task(&forest, tasks[i]);
    }
    hash_forest(&forest);
    hash_edges(&forest.queue, tasks, count);
}

/* ---- One message */

static void *create(void)
{
    return calloc(1, sizeof(struct blake3));
}

static void reset(void *opaque)
{
    struct blake3 *state = opaque;
    state->first_chunk = state->count = state->last_size = 0;
    state->last = state->chunks[0];
    state->is_subtree = state->is_on_edge = false;
}

void blake3_begin_subtree(struct blake3 *state, uint64_t first_chunk)
{
    state->first_chunk = first_chunk;
    state->is_subtree = true;
}

static void update(void *state, const void *data, size_t size)
{
    blake3_run(&(struct blake3_task){state, data, size}, 1, NULL);
}

struct chaining_value blake3_parent(struct chaining_value left, struct chaining_value right)
{
    struct chaining_value children[] = {left, right};
    hash_node(parent_node(children, children));
    return children[0];
}

static void finish(void *opaque, uint8_t *digest)
{
    struct blake3 *state = opaque;
    if (!state->is_on_edge)
        hash_node(last_node(state));
    while (state->passed < state->count)
        hash_node(edge_node(state));
    memcpy(digest, state->edge[1].bytes, BLAKE3_VALUE_BYTES);
}

const struct hash_ops blake3_ops = {NULL, create, free, reset, update, finish, NULL};
