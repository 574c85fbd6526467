/* Making and freeing jobs. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

void job_init(struct job *job, enum job_kind kind, const char *name)
{
    job->kind = kind;
    job->name_storage = strdup(name);
    job->name = job->name_storage ? job->name_storage : name;
    if (!job->name_storage)
        job->is_barrier = true;
}

void job_init_notice(struct job *job, const char *name, struct notice notice)
{
    job_init(job, JOB_NOTICE, name);
    job->notice = notice;
}

void job_init_error(struct job *job, const char *name, struct error error)
{
    job_init_notice(job, name, (struct notice){NOTICE_ERROR, .error = error});
}

void job_clear(struct job *job)
{
    free(job->name_storage);
    free(job->result.comparison);
    *job = (struct job){0};
}
