/* --compare's table of times. */
#include "report/timings.h"

#include "base/clock.h"
#include "base/message.h"

#include <inttypes.h>

/* Below either, the clock's own cost and one stray interrupt would decide the ranking. */
#define LEAST_BYTES MIB
#define LEAST_BYTES_A_FILE (4 * KIB)

void timings_add(struct timings *timings, const struct result *result)
{
    timings->bytes += result->bytes;
    timings->files++;
    for (size_t i = 0; i < COMPARED_COUNT; i++)
        timings->nanoseconds[i] += result->hash.extras[i].nanoseconds;
}

static void write_table(struct output *output, const struct timings *timings)
{
    output_format(output, "%-9s %12s %10s %16s\n", "algorithm", "time (ms)", "GB/s",
                  "speed vs CRC32C");
    for (size_t i = 0; i < COMPARED_COUNT; i++) {
        const double time = (double)MAX(timings->nanoseconds[i], 1);
        output_format(output, "%-9s %12.3f %10.2f %15.2fx\n", algorithms[i]->tag,
                      time / MILLISECOND, (double)timings->bytes / time,
                      (double)timings->nanoseconds[0] / time);
    }
    output_format(output, "%" PRIu64 " bytes on one thread, reading excluded", timings->bytes);
}

void timings_print(const struct timings *timings)
{
    struct output *output = message_begin_bare();
    if (timings->bytes < LEAST_BYTES || timings->bytes / timings->files < LEAST_BYTES_A_FILE)
        output_text(output, "The input is too small to time: that takes 1 MiB, in files of 4 KiB "
                            "on average. Try --benchmark.");
    else
        write_table(output, timings);
    message_end();
}
