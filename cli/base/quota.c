/* The CPU quota of this process's control group, and of those above it, in either version. */
#include "base/quota.h"

#include "base/io.h"
#include "base/macros.h"
#include "base/path.h"
#include "base/size.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdio.h>

enum { TEXT_BYTES = 4096 };

/* Leaves the text empty if it can't be read. */
static void read_text(const char *path, char text[TEXT_BYTES])
{
    const int fd = path_open(AT_FDCWD, path, O_RDONLY);
    const ssize_t count = fd >= 0 ? io_read(fd, text, TEXT_BYTES - 1) : 0;
    text[MAX(count, 0)] = '\0';
    io_discard(fd);
}

static void read_setting(const char *root, const char *group, const char *name,
                         char text[TEXT_BYTES])
{
    char path[2 * TEXT_BYTES];
    text[0] = '\0';
    if (snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", root, group, name) > 0)
        read_text(path, text);
}

/* Version 2 has `QUOTA PERIOD` in one file. No limit is `max`, or -1. */
static size_t quota_of(const char *group, bool is_version_2)
{
    char text[TEXT_BYTES];
    uint64_t quota;
    uint64_t period;
    read_setting(is_version_2 ? "" : "/cpu", group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us",
                 text);
    const char *rest = size_scan(text, UNITS_NONE, &quota);
    if (rest && !is_version_2) {
        read_setting("/cpu", group, "cpu.cfs_period_us", text);
        rest = text;
    }
    if (!rest || !size_scan(rest + text_leading_blanks(rest), UNITS_NONE, &period) || period == 0)
        return SIZE_MAX;
    return (size_t)MIN(MAX((quota + period - 1) / period, 1), SIZE_MAX);
}

/* Each line is `ID:CONTROLLERS:GROUP`, with no controllers for version 2. */
size_t quota_cpus(void)
{
    char groups[TEXT_BYTES];
    size_t cpus = SIZE_MAX;
    read_text("/proc/self/cgroup", groups);
    char *state;
    for (char *line = strtok_r(groups, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        char *group = strchr(line, '/');
        const bool is_version_2 = text_starts_with(line, "0::");
        if (!group || !(is_version_2 || strstr(line, ":cpu:") || strstr(line, ":cpu,") ||
                        strstr(line, ",cpu:")))
            continue;
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            const size_t quota = quota_of(group, is_version_2);
            cpus = MIN(cpus, quota);
        }
    }
    return cpus;
}
