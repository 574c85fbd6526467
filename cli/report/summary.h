/* A run's totals in one line. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "base/output.h"
#include "report/totals.h"
#include "settings.h"

/* --summary's `key=number`, on standard error. */
void summary_print(const struct settings *settings, const struct totals *totals,
                   uint64_t start_time);

/* The counts that are not 0, in words. */
void summary_write_words(struct output *output, const struct settings *settings,
                         const struct totals *totals);

#endif
