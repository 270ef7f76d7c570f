/* Usage: newer_instruction FEATURE
 * Runs one instruction of avx, avx2, bmi2 or adx, to show whether an emulated CPU refuses it. */
#include "harness.h"

#ifdef __x86_64__

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "avx2") == 0) {
        __asm__ volatile("vpaddq %%ymm0, %%ymm0, %%ymm0" : : : "xmm0");
    } else if (strcmp(argv[1], "bmi2") == 0) {
        __asm__ volatile("mulx %%rax, %%rax, %%rcx" : : : "rax", "rcx");
    } else if (strcmp(argv[1], "adx") == 0) {
        __asm__ volatile("adcx %%rax, %%rax" : : : "rax", "cc");
    } else {
        REQUIRE(strcmp(argv[1], "avx") == 0);
        __asm__ volatile("vpaddq %%xmm0, %%xmm0, %%xmm0" : : : "xmm0");
    }
    return 0;
}

#endif
