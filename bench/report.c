/* Prints a table for each job: a row for each implementation, a column for each back end. */
#include "bench.h"

#include <math.h>
#include <stdio.h>

static double time_ns(const struct entry *entry) {
    return fmin(entry->best[0], entry->best[1]) / (entry->job->is_batch ? BATCH_ITEMS : 1);
}

static bool is_column(const struct entry *entry, const struct job *job) {
    return entry->job == job && entry->backend != NULL;
}

static void print_header(const struct lineup *lineup, const struct job *job) {
    printf("\n%-24s %9s", job->name, "us");
    for (size_t i = 0; i < lineup->count; i++) {
        if (is_column(&lineup->entries[i], job)) {
            printf(" %11s", lineup->entries[i].backend);
        }
    }
    printf("\n");
}

static void print_row(const struct lineup *lineup, const struct job *job, const char *name,
                      double row_ns, const char *remark) {
    printf("  %-22s %9.2f", name, row_ns / 1000);
    for (size_t i = 0; i < lineup->count; i++) {
        if (is_column(&lineup->entries[i], job)) {
            printf(" %11.3f", time_ns(&lineup->entries[i]) / row_ns);
        }
    }
    printf("%s\n", remark);
}

void report(const struct lineup *lineup, double product_ns) {
    bool all_steady = true;
    printf("\nEach ratio is the time of the column's back end over the time of the row.\n");
    for (const struct job *job = jobs; job < jobs + job_count; job++) {
        print_header(lineup, job);
        for (size_t i = 0; i < lineup->count; i++) {
            const struct entry *entry = &lineup->entries[i];
            if (entry->job == job) {
                const bool steady = is_steady(entry->best);
                print_row(lineup, job, entry->name, time_ns(entry), steady ? "" : "  unsteady");
                all_steady = all_steady && steady;
            }
        }
        if (product_ns > 0 && job->vector_products > 0) {
            print_row(lineup, job, "multiplier bound", job->vector_products * product_ns, "");
        }
    }

    if (product_ns > 0) {
        printf("\nThe multiplier bound is the avx2 ladder's vector multiplications alone, at "
               "%.4f ns each.\n",
               product_ns);
    } else {
        printf("\nSKIPPED the multiplier bound: it is for the avx2 back end.\n");
    }
    if (!all_steady) {
        printf("Unsteady rows moved by over %d%% between the halves of the run. Run for longer, "
               "or on a quieter machine.\n",
               STEADY_PERCENT);
    }
}
