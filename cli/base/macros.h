/* What C11 lacks. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(size, unit) (((size) + (unit)-1) / (unit) * (unit))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b))) /* as qsort() wants it */

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

#define PRINTF_LIKE(index) __attribute__((format(printf, (index), (index) + 1)))

#endif
