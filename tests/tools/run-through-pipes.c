/*
 * Usage: run-through-pipes FROM TO COMMAND...
 *
 * Runs a command with its input and output passing through a pipe, a nonblocking pipe, a socket, a
 * terminal (output only), or a pipe that is fed a drip at a time. Exits as the command does.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { READ_END, WRITE_END, OWN_FAILURE = 99 };

static void require(bool is_done, const char *what)
{
    if (!is_done)
        err(OWN_FAILURE, "%s", what);
}

static bool open_terminal(int ends[2])
{
    struct termios raw = {0};
    cfmakeraw(&raw);
    ends[READ_END] = posix_openpt(O_RDWR | O_NOCTTY);
    const bool is_ready =
        ends[READ_END] >= 0 && grantpt(ends[READ_END]) == 0 && unlockpt(ends[READ_END]) == 0;
    const char *name = is_ready ? ptsname(ends[READ_END]) : NULL;
    ends[WRITE_END] = name ? open(name, O_RDWR | O_NOCTTY) : -1;
    return ends[WRITE_END] >= 0 && tcsetattr(ends[WRITE_END], TCSANOW, &raw) == 0;
}

static void connect_ends(const char *kind, int ends[2], int command_end)
{
    if (strcmp(kind, "socket") == 0)
        require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, kind);
    else if (strcmp(kind, "terminal") == 0)
        require(open_terminal(ends), kind);
    else
        require(pipe(ends) == 0, kind);
    if (strcmp(kind, "nonblocking") == 0)
        require(fcntl(ends[command_end], F_SETFL, O_NONBLOCK) == 0, kind);
}

/* The pauses let the command find its input empty, or its output full. */
static void copy(int from, int to, size_t piece, size_t pieces_between_pauses)
{
    char buffer[8191];
    ssize_t count;
    for (size_t i = 0; (count = read(from, buffer, piece)) > 0; i++) {
        require(write(to, buffer, (size_t)count) == count, "write");
        if (i % pieces_between_pauses == 0)
            usleep(2000);
    }
}

/* Returns 0 in a child that has `input` and `output` as its only descriptors besides stderr. */
static pid_t fork_between(int input, int output)
{
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        require(dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0, "dup2");
        for (int fd = STDERR_FILENO + 1; fd < 64; fd++)
            close(fd);
    }
    return child;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(OWN_FAILURE, "usage: run-through-pipes FROM TO COMMAND...");
    int in[2];
    int out[2];
    connect_ends(argv[1], in, READ_END);
    connect_ends(argv[2], out, WRITE_END);

    if (fork_between(STDIN_FILENO, in[WRITE_END]) == 0) {
        const bool drips = strcmp(argv[1], "drip") == 0;
        copy(STDIN_FILENO, STDOUT_FILENO, drips ? 1 : 8191, drips ? 1 : 50);
        _exit(EXIT_SUCCESS);
    }
    const pid_t command = fork_between(in[READ_END], out[WRITE_END]);
    if (command == 0)
        require(execvp(argv[3], argv + 3) == 0, argv[3]);
    close(in[READ_END]);
    close(in[WRITE_END]);
    close(out[WRITE_END]);
    copy(out[READ_END], STDOUT_FILENO, 4000, 20);

    int status;
    require(waitpid(command, &status, 0) == command, "wait");
    return WIFEXITED(status) ? WEXITSTATUS(status) : OWN_FAILURE;
}
