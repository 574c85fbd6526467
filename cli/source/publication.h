/* --expect-from: whatever a publisher gave, held in memory, and what it says of each input. */
#ifndef SOURCE_PUBLICATION_H
#define SOURCE_PUBLICATION_H

#include "base/table.h"
#include "manifest/reader.h"
#include "manifest/search.h"
#include "source/job.h"

struct publication {
    const struct settings *settings;
    struct verdict refusal;

    /* As a list */
    struct reader reader;
    bool is_list;
    const char *first_name;
    bool has_several_names;
    struct table by_name;
    struct table by_base_name;
    struct arena arena;

    /* As any text */
    struct search search;
    struct expectation whole; /* if all of it is something that --expect takes */
};

/* Returns why it can't be used, if it can't. Free it either way. */
struct verdict publication_load(struct publication *publication, const struct settings *settings,
                                struct waiter waiter);

/* Fills a zeroed job for the input at `path`, which goes by `name`. */
void publication_init_job(const struct publication *publication, struct job *job, const char *path,
                          const char *name);

void publication_free(struct publication *publication);

#endif
