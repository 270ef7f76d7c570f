/* Interleaved timing. Each round gives every entry a short burst of calls and takes the median; an
 * entry's time is its lowest median. The median discards interrupts, and the minimum discards the
 * rounds in which the machine was busy or slow. */
#include "bench.h"

#include <math.h>

enum { PRODUCT_LOOPS = 8192, PRODUCTS_PER_LOOP = 12 };

typedef void (*workload)(const struct entry *entry, const struct input *input);

static void run_entry(const struct entry *entry, const struct input *input) {
    uint8_t out[OUT_BYTES];
    entry->job->call(entry->function, out, input);
}

static double median_ns(workload run, const struct entry *entry, const struct input *input) {
    int64_t times[BURST];
    run(entry, input); /* refills the caches after the previous entry */
    for (size_t i = 0; i < BURST; i++) {
        const int64_t start = now_ns();
        run(entry, input);
        times[i] = now_ns() - start;
    }
    return burst_median(times);
}

#if defined(__x86_64__) && defined(__GNUC__)
/* Independent multiplications, so that their throughput is timed and not their latency. */
static void run_products(const struct entry *entry, const struct input *input) {
    (void)entry, (void)input;
    unsigned loops = PRODUCT_LOOPS;
    __asm__ volatile(".p2align 6\n"
                     "1:\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
                     "vpmuludq %%ymm14, %%ymm15, %%ymm\\n\n"
                     ".endr\n"
                     "dec %0\n"
                     "jnz 1b\n"
                     "vzeroupper"
                     : "+r"(loops)
                     :
                     : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11");
}

static double product_ns(void) {
    if (rung_backend_select("avx2") != RUNG_OK) {
        return 0;
    }
    return median_ns(run_products, NULL, NULL) / (PRODUCT_LOOPS * PRODUCTS_PER_LOOP);
}
#else
static double product_ns(void) {
    return 0;
}
#endif

double measure(struct lineup *lineup, double seconds) {
    static struct input inputs[MAX_ENTRIES];
    for (size_t i = 0; i < lineup->count; i++) {
        inputs[i] = make_input(lineup->entries[i].job, 0);
        lineup->entries[i].best[0] = lineup->entries[i].best[1] = INFINITY;
    }

    double best_product = INFINITY;
    for (size_t half = 0; half < 2; half++) {
        const int64_t end = now_ns() + (int64_t)(seconds / 2 * 1e9);
        do {
            for (size_t i = 0; i < lineup->count; i++) {
                struct entry *entry = &lineup->entries[i];
                prepare_entry(entry);
                entry->best[half] =
                    fmin(entry->best[half], median_ns(run_entry, entry, &inputs[i]));
            }
            best_product = fmin(best_product, product_ns());
        } while (now_ns() < end);
    }
    return best_product;
}
