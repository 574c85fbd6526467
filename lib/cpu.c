/* Asks the CPU, or the operating system, for the features in cpu.h. */
#include "cpu.h"

#if defined(CPU_IS_X86)

#include <cpuid.h>
#include <stdbool.h>

/* The register files that the operating system must save, as bits of XCR0. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

static uint32_t read_xcr0(void)
{
    uint32_t low;
    uint32_t high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static uint32_t extended_features(uint32_t xcr0)
{
    uint32_t eax;
    uint32_t ebx;
    uint32_t ecx;
    uint32_t edx;
    __cpuid_count(7, 0, eax, ebx, ecx, edx);

    uint32_t features = ebx & bit_SHA ? CPU_SHA256 : 0;
    if ((xcr0 & SAVES_YMM) == SAVES_YMM && (ebx & bit_AVX2))
        features |= CPU_AVX2;
    const uint32_t avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW;
    if ((xcr0 & SAVES_ZMM) == SAVES_ZMM && (ebx & avx512) == avx512)
        features |= CPU_AVX512;
    if ((xcr0 & SAVES_YMM) == SAVES_YMM && (ecx & bit_VPCLMULQDQ))
        features |= CPU_VPCLMUL;
    /* Not used, but it came with the faster multiplier. Older compilers have no name for it. */
    enum { AVX512_FP16 = 1 << 23 };
    if (edx & AVX512_FP16)
        features |= CPU_FAST_VPCLMUL;
    return features;
}

/* No feature bit tells. Only AMD has a family this high: Zen 5 is 0x1a. */
static bool has_wide_crc32(uint32_t signature)
{
    enum { EXTENDED = 0xf, ZEN_5 = 0x1a };
    return (signature >> 8 & 0xf) == EXTENDED && EXTENDED + (signature >> 20 & 0xff) >= ZEN_5;
}

uint32_t castagnoli_cpu_features(void)
{
    uint32_t eax;
    uint32_t ebx;
    uint32_t ecx;
    uint32_t edx;
    __cpuid(1, eax, ebx, ecx, edx);

    uint32_t features = has_wide_crc32(eax) ? CPU_WIDE_CRC32 : 0;
    if (ecx & bit_SSE4_2)
        features |= CPU_CRC32;
    if (ecx & bit_PCLMUL)
        features |= CPU_CLMUL;
    if ((ecx & bit_SSE4_2) && __get_cpuid_max(0, 0) >= 7)
        features |= extended_features((ecx & bit_OSXSAVE) && (ecx & bit_AVX) ? read_xcr0() : 0);
    return features;
}

#elif defined(CPU_IS_ARM) && (defined(__linux__) || defined(__FreeBSD__))

#include <sys/auxv.h>

static unsigned long hardware_capabilities(void)
{
#ifdef __linux__
    return getauxval(AT_HWCAP);
#else
    unsigned long capabilities;
    return elf_aux_info(AT_HWCAP, &capabilities, sizeof capabilities) == 0 ? capabilities : 0;
#endif
}

uint32_t castagnoli_cpu_features(void)
{
    const unsigned long capabilities = hardware_capabilities();
    uint32_t features = 0;
    if (capabilities & HWCAP_CRC32)
        features |= CPU_CRC32;
    if (capabilities & HWCAP_PMULL)
        features |= CPU_CLMUL;
    if (capabilities & HWCAP_SHA3)
        features |= CPU_EOR3;
    if (capabilities & HWCAP_SHA2)
        features |= CPU_SHA256;
    return features;
}

#elif defined(CPU_IS_ARM) && defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__)

/* Every Mac with an Arm CPU has them all. */
uint32_t castagnoli_cpu_features(void)
{
    return CPU_CRC32 | CPU_CLMUL | CPU_EOR3 | CPU_SHA256;
}

#else

/* With no way to ask, trust only what the compiler was told that every target CPU has. */
uint32_t castagnoli_cpu_features(void)
{
    uint32_t features = 0;
#ifdef __ARM_FEATURE_CRC32
    features |= CPU_CRC32;
#endif
#ifdef __ARM_FEATURE_AES
    features |= CPU_CLMUL;
#endif
#ifdef __ARM_FEATURE_SHA2
    features |= CPU_SHA256;
#endif
    return features;
}

#endif
