/* The progress display, on standard error. */
#ifndef REPORT_METER_H
#define REPORT_METER_H

#include "job.h"
#include "settings.h"

struct meter {
    enum { METER_OFF, METER_ON_TERMINAL, METER_AS_LINES } style;
    bool is_forced;
    uint64_t start_time;
    uint64_t next_time;
    struct progress latest;
    bool has_begun; /* to show */
};

void meter_start(struct meter *meter, const struct settings *settings);
void meter_update(struct meter *meter, struct progress progress);

/* Puts it back on the terminal after other output has erased it. */
void meter_redraw(const struct meter *meter);

void meter_finish(struct meter *meter, uint64_t bytes);

#endif
