/*
 * Usage: decide-moves GONE... -- NEW...
 * Each is NAME:SIZE:TIME:CRC, where an entry with no stamp has a SIZE of -1. It prints what becomes
 * of each new file, with a `~` before those that had to wait for the end.
 */
#include "update/moves.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILES = 16 };

static struct new_file parse(char *text, struct digest *value)
{
    char *end = strchr(text, ':');
    if (!end)
        errx(EXIT_FAILURE, "not NAME:SIZE:TIME:CRC: %s", text);
    *end = '\0';
    const long size = strtol(end + 1, &end, 10);
    const double time = strtod(end + 1, &end);
    const struct stamp stamp = {(uint64_t)size, (int64_t)time,
                                (uint32_t)((time - (double)(int64_t)time) * 1e9), true};
    *value = digest_of_crc(&algorithm_crc32c, strtoul(end + 1, NULL, 16));
    return (struct new_file){text, false, size < 0 ? (struct stamp){0} : stamp, value, 1};
}

/* Returns whether the file is decided. */
static bool decide(struct moves *moves, const struct new_file *file, enum move_time time)
{
    static const char *const words[] = {
        [MOVE_NONE] = "new", [MOVE_INTACT] = "was ", [MOVE_ROTTEN] = "rotten "};
    const struct move move = moves_decide(moves, file, time);
    if (move.kind == MOVE_UNDECIDED)
        return false;
    printf("%s%s %s%s\n", time > DURING_THE_RUN ? "~" : "", file->name, words[move.kind],
           move.entry ? move.entry->key.name : "");
    if (move.entry)
        move.entry->is_taken = true;
    return true;
}

int main(int argc, char **argv)
{
    static struct catalog catalog;
    static struct moves moves;
    struct digest values[MOST_FILES];
    struct new_file files[MOST_FILES];
    bool is_decided[MOST_FILES] = {false};
    int next = 1;
    for (; next < argc && !text_equals(argv[next], "--"); next++) {
        const struct new_file gone = parse(argv[next], values);
        struct entry *entry = catalog_new_entry(&catalog, values, LINE_TAGGED, gone.stamp);
        entry->key.name = gone.name;
        moves_add(&moves, entry);
    }
    moves_sort(&moves);
    size_t count = 0;
    for (; ++next < argc && count < MOST_FILES; count++) {
        files[count] = parse(argv[next], &values[count]);
        moves_announce(&moves, &files[count]);
    }
    for (enum move_time time = DURING_THE_RUN; time <= LAST_OF_ALL; time++) {
        for (size_t i = 0; i < count; i++)
            is_decided[i] = is_decided[i] || decide(&moves, &files[i], time);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
