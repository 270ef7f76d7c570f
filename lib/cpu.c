#include "cpu.h"

#include "kernels.h"
#include "relaxed.h"
#include "system.h"

#include <stddef.h>

#ifdef RUNG_HAVE_AVX2

#include <cpuid.h>

enum { XCR0_XMM = 1 << 1, XCR0_YMM = 1 << 2 };

static bool has_all(uint32_t present, uint32_t needed) {
    return (present & needed) == needed;
}

/* Which registers the operating system saves when it switches tasks. Faults without OSXSAVE,
 * so `volatile` keeps it behind that test. */
static uint32_t read_xcr0(void) {
    uint32_t low = 0;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}

bool rung_cpu_runs_avx(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_AVX)) {
        return false;
    }
    return has_all(read_xcr0(), XCR0_XMM | XCR0_YMM);
}

bool rung_cpu_runs_avx2(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    return rung_cpu_runs_avx() && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           has_all(ebx, bit_AVX2 | bit_BMI2 | bit_ADX);
}

#endif

#if (defined(RUNG_HAVE_NEON) || defined(RUNG_HAVE_DIT)) && defined(__linux__)
/* AT_HWCAP, and bits of it. Neither older C libraries nor freestanding builds name them all. */
enum { HARDWARE_FEATURES = 16, ARMV7_NEON = 1 << 12, AARCH64_DIT = 1 << 24 };
#endif

#ifdef RUNG_HAVE_NEON

bool rung_cpu_runs_neon(void) {
#ifdef __ARM_NEON
    return true;
#else
    return (getauxval(HARDWARE_FEATURES) & ARMV7_NEON) != 0;
#endif
}

#endif

#ifdef RUNG_HAVE_DIT

#ifdef __APPLE__
static bool system_reports_dit(void) {
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname("hw.optional.arm.FEAT_DIT", &present, &size, NULL, 0) == 0 && present != 0;
}
#else
static bool system_reports_dit(void) {
    return (getauxval(HARDWARE_FEATURES) & AARCH64_DIT) != 0;
}
#endif

/* Threads that race through the first use all store the same answer. */
bool rung_cpu_has_dit(void) {
    enum { UNKNOWN, ABSENT, PRESENT };
    static volatile int known = UNKNOWN;
    int answer = LOAD(known);
    if (answer == UNKNOWN) {
        answer = system_reports_dit() ? PRESENT : ABSENT;
        STORE(known, answer);
    }
    return answer == PRESENT;
}

#endif
