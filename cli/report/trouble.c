#include "report/trouble.h"

#include "base/message.h"

#include <string.h>

void trouble_print(const struct job *job)
{
    /* A failed copy is no fault of the input's. */
    struct output *output = message_begin(job->ends_the_run ? NULL : job->name);
    if (job->line > 0)
        output_format(output, "%zu: ", job->line);
    if (job->trouble.reason)
        output_text(output, job->trouble.reason);
    if (job->trouble.error != 0)
        output_format(output, "%s%s", job->trouble.reason ? ": " : "",
                      strerror(job->trouble.error));
    message_end();
}
