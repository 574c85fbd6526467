#include "report/report.h"

#include "base/message.h"
#include "base/status_line.h"
#include "report/sums.h"
#include "report/trouble.h"

#include <unistd.h>

static bool is_verifying(const struct settings *settings)
{
    return settings->mode == MODE_CHECK || settings->mode == MODE_EXPECT;
}

static void take_job(void *context, const struct job *job)
{
    struct report *report = context;
    const struct settings *settings = report->settings;
    if (job->kind == JOB_SKIPPED || report->must_stop)
        return;
    if (report->is_terminal)
        status_line_erase();
    report->jobs++;
    report->bytes += job->bytes;
    report->must_stop = job->ends_the_run;
    if (job->has_changed && settings->verbosity != VERBOSITY_STATUS)
        message(job->name, "warning: the file changed while it was read");

    const bool has_trouble = trouble_is_set(job->trouble);
    report->results += !has_trouble;
    report->has_failure |= job->kind == JOB_ERROR || (has_trouble && settings->mode != MODE_CHECK);
    if (is_verifying(settings) && job->kind != JOB_ERROR && !job->ends_the_run) {
        verdicts_take(&report->verdicts, job);
    } else if (has_trouble) {
        trouble_print(job);
    } else {
        sums_write(report->output, settings, job);
        if (job->comparison)
            timings_add(&report->timings, job);
    }
}

static bool flush(void *context)
{
    struct report *report = context;
    if (!output_flush(report->output) || report->must_stop)
        return false;
    if (report->is_terminal)
        meter_redraw(&report->meter);
    return true;
}

static void show_progress(void *context, struct progress progress)
{
    struct report *report = context;
    meter_update(&report->meter, progress);
}

struct reporter report_start(struct report *report, const struct settings *settings,
                             struct output *output)
{
    const bool is_terminal = isatty(output->fd);
    *report = (struct report){
        .settings = settings,
        .output = output,
        .is_terminal = is_terminal,
        .verdicts = {.settings = settings, .output = output, .is_terminal = is_terminal},
    };
    meter_start(&report->meter, settings);
    return (struct reporter){take_job, flush,
                             report->meter.style == METER_OFF ? NULL : show_progress, report};
}

bool report_finish(struct report *report)
{
    meter_finish(&report->meter, report->bytes);
    if (report->timings.files > 0 && !timings_print(&report->timings))
        return false;
    if (!is_verifying(report->settings))
        return !report->has_failure;
    if (report->jobs == 0) {
        message(NULL, "no input, so nothing was verified");
        return false;
    }
    return verdicts_finish(&report->verdicts) && !report->has_failure;
}
