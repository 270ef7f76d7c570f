/* Runs the library's CPU detection with a CPUID that claims every feature, so that only XGETBV
 * can say no. Prints the answers for avx2 and avx. */
#include <stdio.h>

#ifdef __x86_64__

#include <cpuid.h>

static int claim_all(unsigned *eax, unsigned *ebx, unsigned *ecx, unsigned *edx) {
    *eax = *ebx = *ecx = *edx = ~0U;
    return 1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-suspicious-include) */
#define __get_cpuid(leaf, ...) claim_all(__VA_ARGS__)
#define __get_cpuid_count(leaf, subleaf, ...) claim_all(__VA_ARGS__)
#include "cpu.c"
/* NOLINTEND(bugprone-reserved-identifier, bugprone-suspicious-include) */

int main(void) {
    puts(rung_cpu_runs_avx2() ? "yes" : "no");
    puts(rung_cpu_runs_avx() ? "yes" : "no");
    return 0;
}

#endif
