#include "peaks.h"

#include "base/clock.h"
#include "samples.h"

#include <stdio.h>
#include <string.h>

#ifdef __x86_64__

enum { TURNS = 100000, INSTRUCTIONS_A_TURN = 10, ROUNDS = 201 };

/* Ten independent instructions a turn, one for each register named. */
#define DEFINE_LOOP(name, registers, instruction, ...)                                             \
    static void name(void)                                                                         \
    {                                                                                              \
        for (int turn = 0; turn < TURNS; turn++)                                                   \
            __asm__ volatile(".irp r," registers "\n" instruction "\n.endr" : : : __VA_ARGS__);    \
    }

#define DEFINE_MULTIPLY_LOOP(name, instruction)                                                    \
    DEFINE_LOOP(name, "0,1,2,3,4,5,6,7,8,9", instruction, "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",  \
                "xmm5", "xmm6", "xmm7", "xmm8", "xmm9")

DEFINE_LOOP(run_crc32, "rcx,rdx,rsi,rdi,r8,r9,r10,r11,r12,r13", "crc32q %%rax, %%\\r", "rcx", "rdx",
            "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13")
DEFINE_MULTIPLY_LOOP(run_128, "vpclmulqdq $0, %%xmm10, %%xmm10, %%xmm\\r")
DEFINE_MULTIPLY_LOOP(run_256, "vpclmulqdq $0, %%ymm10, %%ymm10, %%ymm\\r")
DEFINE_MULTIPLY_LOOP(run_512, "vpclmulqdq $0, %%zmm10, %%zmm10, %%zmm\\r")

static double best_rate(void (*run)(void), double bytes_an_instruction)
{
    struct samples rates = {0};
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t start = clock_now();
        run();
        samples_add(&rates, bytes_an_instruction * INSTRUCTIONS_A_TURN * TURNS /
                                (double)(clock_now() - start));
    }
    return samples_percentile(&rates, 90);
}

void peaks_print(const char *default_kernel)
{
    /* Folding a vector takes two multiplies. */
    static const struct {
        const char *kernel;
        void (*run)(void);
        double bytes_an_instruction;
    } widths[] = {
        {"pclmul-128", run_128, 8}, {"vpclmul-256", run_256, 16}, {"vpclmul-512", run_512, 32}};

    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        if (strncmp(default_kernel, widths[i].kernel, strlen(widths[i].kernel)) != 0)
            continue;
        const double crc32 = best_rate(run_crc32, 8);
        const double multiplier = best_rate(widths[i].run, widths[i].bytes_an_instruction);
        printf("Peak rates, fast decile: crc32 %.1f + multiplier %.1f = a ceiling of %.1f GB/s\n",
               crc32, multiplier, crc32 + multiplier);
        return;
    }
    printf("Peak rates: not measured, as this CPU runs no fused kernel\n");
}

#else

void peaks_print(const char *default_kernel)
{
    printf("Peak rates: not measured for %s, only on x86-64\n", default_kernel);
}

#endif
