/* Moves an open input's bytes through its method, and to standard output for --tee. */
#ifndef ENGINE_PUMP_H
#define ENGINE_PUMP_H

#include "engine/method.h"

/* Gives the job its result, or its trouble. Other threads help only if it `may_share`. */
bool pump(struct task *task, bool may_share);

#endif
