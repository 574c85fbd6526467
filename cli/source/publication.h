/* --expect-from: whatever a publisher gave, held in memory, and what it says of each input. */
#ifndef SOURCE_PUBLICATION_H
#define SOURCE_PUBLICATION_H

#include "base/lines.h"
#include "job/job.h"

struct publication;

/* Returns why it can't be used, if it can't. Free it either way, once its jobs are reported. */
struct verdict publication_load(struct publication **loaded, const struct settings *settings,
                                struct waiter waiter);

/* Fills a zeroed job for the input at `path`, which goes by `name`. */
void publication_init_job(struct publication *publication, struct job *job, const char *path,
                          const char *name);

/* It may be null. */
void publication_free(struct publication *publication);

#endif
