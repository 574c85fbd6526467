/*
 * Usage: time-commands [-p PREPARE] ROUNDS PEER COMMAND...
 *
 * Runs whole commands in turn, and prints each one's median time with its least and most, and the median over the rounds of
 * its speed as a multiple of PEER's. PREPARE runs before each, untimed. Only a command with a | or
 * an & goes through a shell.
 */
#include "base/clock.h"
#include "samples.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_COMMANDS = 32, MOST_WORDS = 16 };

static bool succeeds(char **words, const posix_spawn_file_actions_t *actions)
{
    pid_t child;
    int status;
    return words[0] && posix_spawnp(&child, words[0], actions, NULL, words, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static double milliseconds_for(const char *command)
{
    char *text = strdup(command);
    posix_spawn_file_actions_t actions;
    if (!text || posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) != 0)
        errx(EXIT_FAILURE, "out of memory");

    char *words[MOST_WORDS + 1] = {(char[]){"bash"}, (char[]){"-o"}, (char[]){"pipefail"},
                                   (char[]){"-c"}, text};
    if (!strpbrk(text, "|&")) {
        for (size_t i = 0; i < MOST_WORDS; i++)
            words[i] = strtok(i == 0 ? text : NULL, " ");
    }
    const uint64_t start = clock_now();
    if (!succeeds(words, &actions))
        errx(EXIT_FAILURE, "failed: %s", command);
    const uint64_t end = clock_now();
    posix_spawn_file_actions_destroy(&actions);
    free(text);
    return (double)(end - start) / MILLISECOND;
}

int main(int argc, char **argv)
{
    static struct samples times[MOST_COMMANDS];
    static struct samples ratios[MOST_COMMANDS];
    const char *prepare = getopt(argc, argv, "+p:") == 'p' ? optarg : NULL;
    const int count = argc - optind - 1;
    if (count < 1 || count > MOST_COMMANDS)
        errx(EXIT_FAILURE, "usage: time-commands [-p PREPARE] ROUNDS PEER COMMAND...");
    char **commands = argv + optind + 1;

    /* Round 0 only warms up. */
    const size_t rounds = strtoul(argv[optind], NULL, 10);
    for (size_t round = 0; round <= rounds; round++) {
        double peer = 0;
        for (int i = 0; i < count; i++) {
            if (prepare)
                milliseconds_for(prepare);
            const double time = milliseconds_for(commands[i]);
            peer = i == 0 ? time : peer;
            if (round > 0) {
                samples_add(&times[i], time);
                samples_add(&ratios[i], peer / time);
            }
        }
    }
    for (int i = 0; i < count; i++)
        printf("%9.2f ms (%7.1f to %7.1f) %6.2fx  %s\n", samples_percentile(&times[i], 50),
               samples_percentile(&times[i], 0), samples_percentile(&times[i], 100),
               samples_percentile(&ratios[i], 50), commands[i]);
    return EXIT_SUCCESS;
}
