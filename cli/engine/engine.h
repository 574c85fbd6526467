/* Takes jobs from a source, hashes their files on as many threads as help, and reports in order. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "job.h"
#include "settings.h"

/* Call it once. It fails, with errno, only if it cannot start: all else reaches the reporter. */
bool engine_run(const struct settings *settings, const struct surroundings *surroundings,
                struct source source, struct reporter reporter);

#endif
