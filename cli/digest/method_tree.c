/*
 * BLAKE3 in pieces. Each piece but the last is a full subtree, and is joined to its sibling as soon
 * as both are hashed. So only a few values are kept, however far one piece falls behind.
 */
#include "base/macros.h"
#include "base/memory.h"
#include "digest/blake3.h"
#include "digest/method.h"

#include <stdlib.h>

/* A piece has 2^11 chunks. Smaller ones cut more reads short, which slowed a disk by 13%. */
enum { PIECE_LEVEL = 11 };
#define PIECE_BYTES ((uint64_t)BLAKE3_CHUNK_BYTES << PIECE_LEVEL)

struct subtree {
    size_t level;
    uint64_t index; /* among the nodes of its level */
    struct chaining_value value;
};

struct tree {
    struct blake3 *state; /* of the whole message; or of its last piece, until all are joined */
    uint64_t joined_bytes;
    struct subtree *subtrees; /* that lack a sibling */
    size_t count;
    size_t capacity;
};

static struct blake3 *new_state(void)
{
    struct blake3 *state = require_memory(blake3_ops.create());
    blake3_ops.reset(state);
    return state;
}

static void *create(const struct algorithm *algorithm, const char *kernel)
{
    struct tree *tree = xcalloc(1, sizeof *tree);
    (void)algorithm, (void)kernel;
    tree->state = new_state();
    return tree;
}

static void destroy(struct trial *trial)
{
    struct tree *tree = trial->state;
    blake3_ops.destroy(tree->state);
    free(tree->subtrees);
    free(tree);
}

static void reset(struct trial *trial)
{
    struct tree *tree = trial->state;
    blake3_ops.reset(tree->state);
    tree->joined_bytes = tree->count = 0;
}

static void update(struct trial *trial, uint64_t offset, struct block block)
{
    const struct tree *tree = trial->state;
    (void)offset;
    method_feed(trial->candidate.algorithm, tree->state, block);
}

static struct digest finish(struct trial *trial, uint64_t file_size, const struct digest *expected,
                            bool wants_count)
{
    const struct tree *tree = trial->state;
    struct digest digest = {.algorithm = trial->candidate.algorithm};
    (void)file_size, (void)expected, (void)wants_count;
    blake3_ops.finish(tree->state, digest.bytes);
    return digest;
}

static void split(struct trial *trial, struct piece *piece, uint64_t file_size)
{
    (void)trial;
    piece->end = piece->start + MIN(PIECE_BYTES, file_size - piece->start);
    piece->state = new_state();
    if (file_size > PIECE_BYTES)
        blake3_begin_subtree(piece->state, piece->start / BLAKE3_CHUNK_BYTES);
}

static void extend(const struct trial *trial, struct piece *piece, struct block block)
{
    method_feed(trial->candidate.algorithm, piece->state, block);
}

static struct subtree *find_sibling(const struct tree *tree, struct subtree subtree)
{
    for (size_t i = 0; i < tree->count; i++) {
        if (tree->subtrees[i].level == subtree.level &&
            tree->subtrees[i].index == (subtree.index ^ 1))
            return &tree->subtrees[i];
    }
    return NULL;
}

static void add_subtree(struct tree *tree, struct subtree subtree)
{
    for (struct subtree *sibling; (sibling = find_sibling(tree, subtree));) {
        subtree.value = subtree.index % 2 == 0 ? blake3_parent(subtree.value, sibling->value)
                                               : blake3_parent(sibling->value, subtree.value);
        subtree.level++;
        subtree.index /= 2;
        *sibling = tree->subtrees[--tree->count];
    }
    tree->subtrees =
        array_reserve(tree->subtrees, &tree->capacity, tree->count + 1, sizeof *tree->subtrees);
    tree->subtrees[tree->count++] = subtree;
}

/* The last piece's state takes all that precedes it, and so becomes that of the whole message. */
static void graft(const struct tree *tree)
{
    struct blake3 *state = tree->state;
    for (size_t i = 0; i < tree->count; i++)
        state->subtrees[tree->subtrees[i].level] = tree->subtrees[i].value;
    state->count += state->first_chunk;
    state->first_chunk = 0;
    state->is_subtree = false;
}

static void join(struct trial *trial, const struct piece *piece, uint64_t file_size)
{
    struct tree *tree = trial->state;
    if (piece->end == file_size) {
        blake3_ops.destroy(tree->state);
        tree->state = piece->state;
    } else {
        struct subtree subtree = {PIECE_LEVEL, .index = piece->start / PIECE_BYTES};
        blake3_ops.finish(piece->state, subtree.value.bytes);
        blake3_ops.destroy(piece->state);
        add_subtree(tree, subtree);
    }
    tree->joined_bytes += piece->end - piece->start;
    if (tree->joined_bytes == file_size)
        graft(tree);
}

const struct method method_tree = {
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .update = update,
    .finish = finish,
    .split = split,
    .extend = extend,
    .join = join,
};
