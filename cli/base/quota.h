/* A container's share of the CPUs. */
#ifndef BASE_QUOTA_H
#define BASE_QUOTA_H

#include <stddef.h>

/* Rounded up; or SIZE_MAX if there is no limit, or it can't be read. */
size_t quota_cpus(void);

#endif
