/* Prints how many CPUs a run would count on. */
#include "base/platform.h"

#include <stdio.h>

int main(void)
{
    return printf("%zu\n", platform_cpu_count()) < 0;
}
