/* Reads the settings, lets the seed choose a machine, and logs what the run did. */
#include "simulator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct machine machine;
struct tally tally;
static uint64_t random_state;

/* SplitMix64, which gives unrelated sequences even for consecutive seeds. */
uint64_t random_below(uint64_t limit)
{
    random_state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random_state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ (bits >> 31)) % limit;
}

bool happens(uint64_t odds)
{
    return odds > 0 && random_below(odds) == 0;
}

#define ONE_OF(...) ((uint64_t[]){__VA_ARGS__})[random_below(COUNT_OF(((uint64_t[]){__VA_ARGS__})))]

_Noreturn void misuse(const char *what)
{
    dprintf(STDERR_FILENO, "simulator: %s\n", what);
    _exit(STATUS_MISUSE);
}

static uint64_t number_in(const char *text)
{
    char *end;
    const uint64_t number = strtoull(text, &end, 10);
    if (end == text || *end != '\0' || number == 0)
        misuse("SIM_SEED and SIM_CPUS take a number above 0");
    return number;
}

static enum fault fault_named(const char *name)
{
    if (!name || !*name)
        return FAULT_NONE;
    if (strcmp(name, "write") == 0)
        return FAULT_WRITE;
    if (strcmp(name, "read") == 0)
        return FAULT_READ;
    misuse("SIM_FAULT is write or read");
}

/*
 * Each kind of trouble is absent from many machines, because one kind can hide another. A spurious
 * wake-up makes up for a lost one, and on slow storage a program may never use its fast paths.
 */
static void choose_machine(void)
{
    machine.cpus = ONE_OF(1, 2, 2, 2, 3, 4, 4, 8, 16, 64);
    machine.most_threads = happens(16) ? 1 + random_below(5) : UINT64_MAX;
    machine.late_wake_odds = ONE_OF(0, 4, 30);
    machine.spurious_wake_odds = ONE_OF(0, 0, 0, 5);
    machine.stall_odds[CALL_LIST] = ONE_OF(0, 2, 10);
    machine.stall_odds[CALL_STAT] = ONE_OF(0, 0, 0, 200);
    machine.stall_odds[CALL_READ] = ONE_OF(0, 0, 0, 30, 300);
    machine.stall_odds[CALL_READ_PIPE] = ONE_OF(0, 3, 20);
    machine.stall_odds[CALL_WRITE] = ONE_OF(0, 0, 10);
    machine.spares_main = happens(2);
    machine.starts_cached = happens(2);
    machine.speed_change_odds = ONE_OF(0, 0, 100, 500);
    machine.write_fault_odds = ONE_OF(0, 0, 3, 20);
}

/* The run reaches full speed on a quiet machine, and only then meets stalls of one kind. */
static void choose_ambush(void)
{
    machine = (struct machine){.cpus = machine.cpus,
                               .most_threads = UINT64_MAX,
                               .calm_until = random_below(2 * MILLISECOND),
                               .spares_main = !happens(4),
                               .starts_cached = true};
    machine.stall_odds[ONE_OF(CALL_LIST, CALL_LIST, CALL_LIST, CALL_STAT, CALL_READ)] = 2;
}

__attribute__((constructor)) static void begin(void)
{
    const char *seed = getenv("SIM_SEED");
    const char *cpus = getenv("SIM_CPUS");
    if (seed && !cpus) {
        random_state = number_in(seed);
        choose_machine();
        if (happens(3))
            choose_ambush();
    } else if (cpus && !seed) {
        machine = (struct machine){
            .is_measuring = true, .cpus = number_in(cpus), .most_threads = UINT64_MAX};
    } else {
        misuse("set either SIM_SEED or SIM_CPUS");
    }
    machine.fault = fault_named(getenv("SIM_FAULT"));
    threads_begin();
}

__attribute__((destructor)) static void log_tally(void)
{
    const char *path = getenv("SIM_LOG");
    if (!path)
        return;
    thread_catch_up();
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {
        {"faults", tally.faults},
        {"cpus", machine.cpus},
        {"threads", tally.threads},
        {"readers", tally.readers},
        {"lanes", tally.lanes},
        {"devices", tally.devices},
        {"pipe_reads", tally.pipe_reads},
        {"ticks", tally.ticks},
        {"time", now},
        {"cpu_time", tally.cpu_time},
        {"main_time", tally.main_time},
        {"locked_time", tally.locked_time},
    };
    FILE *log = fopen(path, "a");
    bool is_written = log != NULL;
    for (size_t i = 0; i < COUNT_OF(fields) && is_written; i++)
        is_written = fprintf(log, "%s=%" PRIu64 "%c", fields[i].name, fields[i].value,
                             i + 1 < COUNT_OF(fields) ? ' ' : '\n') > 0;
    if (!log || fclose(log) != 0 || !is_written)
        misuse("cannot write to SIM_LOG");
}
