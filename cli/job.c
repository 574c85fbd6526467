#include "job.h"

#include <stdlib.h>
#include <string.h>

void job_start(struct job *job, enum job_kind kind, const char *name)
{
    job->kind = kind;
    job->name_storage = strdup(name);
    job->name = job->name_storage ? job->name_storage : name;
    if (!job->name_storage)
        job->is_barrier = true;
}

void job_start_error(struct job *job, const char *name, struct trouble trouble)
{
    job_start(job, JOB_ERROR, name);
    job->trouble = trouble;
}

void job_clear(struct job *job)
{
    free(job->name_storage);
    free(job->comparison);
    *job = (struct job){0};
}
