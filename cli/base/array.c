/* Growing heap arrays. */
#include "base/array.h"

#include "base/macros.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    const size_t wanted = MAX(count, *capacity + *capacity / 2 + 16);
    void *moved = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    if (moved)
        *capacity = wanted;
    else
        errno = ENOMEM;
    return moved;
}
