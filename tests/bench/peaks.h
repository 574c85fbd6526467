/* The rates of the crc32 unit and of the multiplier, each alone and with no memory to read. */
#ifndef BENCH_PEAKS_H
#define BENCH_PEAKS_H

void peaks_print(const char *default_kernel);

#endif
