/* What the CPU and the operating system support. Not part of the public interface. */
#ifndef RUNG_CPU_H
#define RUNG_CPU_H

#include "kernels.h"

#include <stdbool.h>

/* Whether the kernels of that back end can run. */
#ifdef RUNG_HAVE_AVX2
bool rung_cpu_runs_avx(void);
bool rung_cpu_runs_avx2(void);
#endif
#ifdef RUNG_HAVE_NEON
bool rung_cpu_runs_neon(void);
#endif

#if defined(__aarch64__) && (defined(__linux__) || defined(__APPLE__)) && defined(__GNUC__) &&     \
    !defined(RUNG_NO_ASM) && !defined(RUNG_NO_OS)
#define RUNG_HAVE_DIT 1

/* Whether there is a PSTATE.DIT. */
bool rung_cpu_has_dit(void);
#endif

#endif
