/* Prints how many CPUs a run would count on. */
#include "engine/limits.h"

#include <stdio.h>

int main(void)
{
    return printf("%zu\n", limits_find(&(struct settings){.buffer_size = MIB}).cpus) < 0;
}
