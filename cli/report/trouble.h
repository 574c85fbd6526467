/* The message for a job that has trouble. */
#ifndef REPORT_TROUBLE_H
#define REPORT_TROUBLE_H

#include "job.h"

/* "crc32c: NAME: [LINE: ][REASON][: ERROR]" */
void trouble_print(const struct job *job);

#endif
