/* search SECONDS SEED: climbs from the plan on standard input, and prints the fastest listing.
 *
 * Two loops are always timed in turn, so that a change of the clock's speed affects both. */
#define _DEFAULT_SOURCE /* NOLINT: MAP_ANONYMOUS */
#include "plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { INSTRUCTIONS_PER_TIMING = 60000, TRIES_PER_REVIEW = 500 };
enum { FIRST_PAIRS = 8, LAST_PAIRS = 40, REVIEW_PAIRS = 200 };

/* The clock's speed wanders by up to a tenth, and by NOISE from one timing to the next. */
static const double QUIET = 1.15, NOISE = 0.004, OUTLIER = 0.025;

struct candidate {
    struct plan plan;
    struct listing listing;
    uint8_t *code;
};

static struct graph graph;
static uint8_t memory[MEMORY_BYTES] __attribute__((aligned(4096)));
static uint64_t rounds;

static void fail(const char *reason) {
    (void)fprintf(stderr, "search: %s\n", reason);
    exit(1);
}

static int read_number(void) {
    char word[16];
    if (scanf("%15s", word) != 1) {
        fail("the input ends early");
    }
    return (int)strtol(word, NULL, 10);
}

static void read_problem(struct plan *plan) {
    graph.count = read_number();
    graph.bits = read_number();
    if (graph.count > MAX_NODES) {
        fail("the function is too long");
    }
    for (int i = 0; i < graph.count; i++) {
        const int node = read_number();
        struct node *n = &graph.nodes[node];
        struct choice *choice = &plan->choices[node];
        int *const fields[] = {&n->opcode,   &n->extension,    &n->immediate, &n->vex_w,
                               &n->commutes, &n->reads_memory, &n->is_sum,    &n->used_once,
                               &n->returned, &n->in_buffer,    &n->replaces};
        n->kind = read_number();
        choice->a = (int16_t)read_number();
        choice->b = (int16_t)read_number();
        for (size_t k = 0; k < sizeof fields / sizeof fields[0]; k++) {
            *fields[k] = read_number();
        }
        choice->eagerness = read_number() ? EAGERNESSES - 1 : USUAL_EAGERNESS;
        choice->preload = read_number();
        if (choice->b != NONE) {
            plan->order[plan->length++] = (int16_t)node;
        }
    }
}

static void copy_plan(struct plan *to, const struct plan *from) {
    to->length = from->length;
    memcpy(to->order, from->order, (size_t)from->length * sizeof from->order[0]);
    memcpy(to->choices, from->choices, (size_t)graph.count * sizeof from->choices[0]);
}

static void become(struct candidate *to, const struct candidate *from) {
    copy_plan(&to->plan, &from->plan);
    to->listing = from->listing;
    encode(&graph, &to->listing, to->code);
}

static bool has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static double duration(const struct candidate *c) {
    loop *run = NULL;
    memcpy((void *)&run, (const void *)&c->code, sizeof run);
    run(memory, 3);
    const int64_t start = nanoseconds();
    run(memory, rounds);
    return (double)(nanoseconds() - start);
}

/* By what share `c` takes longer than `rival`, in one pair of timings that nothing disturbed. If
 * another thread never leaves this core, what counts as quiet slowly rises. */
static double excess(const struct candidate *c, const struct candidate *rival) {
    static double quietest = 1e9;
    for (int tries = 0;; tries++) {
        const double theirs = duration(rival);
        const double share = duration(c) / theirs - 1;
        quietest = theirs < quietest ? theirs : quietest * 1.000002;
        if (theirs < QUIET * quietest && (tries > 1 || (-OUTLIER < share && share < OUTLIER))) {
            const double capped = share < OUTLIER ? share : OUTLIER;
            return share < -OUTLIER ? 0 : capped;
        }
    }
}

/* Stops early once the sum of the excesses is far from 0, on either side. */
static bool is_faster(const struct candidate *c, const struct candidate *rival, double handicap,
                      int pairs) {
    const double far = NOISE * (1 + pairs / 16.0);
    double sum = 0;
    for (int i = 0; i < pairs && -3 * far < sum && sum < far; i++) {
        sum += excess(c, rival) + handicap;
    }
    return sum < 0;
}

static double mean_excess(const struct candidate *c, const struct candidate *rival) {
    double sum = 0;
    for (int i = 0; i < REVIEW_PAIRS; i++) {
        sum += excess(c, rival);
    }
    return sum / (double)REVIEW_PAIRS;
}

static double lowest_ratio(const struct candidate *c, const struct candidate *rival) {
    double lowest[2] = {1e9, 1e9};
    for (int i = 0; i < 10 * REVIEW_PAIRS; i++) {
        const double found = duration(i % 2 ? rival : c);
        lowest[i % 2] = found < lowest[i % 2] ? found : lowest[i % 2];
    }
    return lowest[0] / lowest[1];
}

static double seconds_used(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool same_listing(const struct listing *x, const struct listing *y) {
    return x->length == y->length &&
           memcmp(x->steps, y->steps, (size_t)x->length * sizeof x->steps[0]) == 0;
}

static bool improves(struct candidate *trial, const struct candidate *current, int pairs) {
    if (!allocate(&graph, &trial->plan, &trial->listing)) {
        return false;
    }
    if (same_listing(&trial->listing, &current->listing)) {
        encode(&graph, &trial->listing, trial->code);
        return true;
    }
    /* Noise hides what one spill costs, so it is charged. */
    const int added = trial->listing.length - current->listing.length;
    if (added > 2) {
        return false;
    }
    encode(&graph, &trial->listing, trial->code);
    return is_faster(trial, current, 0.5 * added / trial->listing.length, pairs);
}

/* Noise lets some bad changes in, as heat does in annealing, so the comparisons grow longer as the
 * time runs out. The best is replaced only after a much longer one. */
static void climb(struct candidate all[4], double seconds, uint64_t seed) {
    struct candidate *const best = &all[0];
    struct candidate *const first = &all[1];
    struct candidate *current = &all[2];
    struct candidate *trial = &all[3];
    long tries = 0;
    double next_report = 0;
    become(first, best);
    become(current, best);
    encode(&graph, &best->listing, best->code);
    for (double used = 0; used < 1;) {
        const int pairs = FIRST_PAIRS + (int)(used * (LAST_PAIRS - FIRST_PAIRS));
        for (int i = 0; i < TRIES_PER_REVIEW; i++, tries++) {
            copy_plan(&trial->plan, &current->plan);
            mutate(&graph, &trial->plan, &seed);
            if (improves(trial, current, pairs)) {
                struct candidate *const old = current;
                current = trial;
                trial = old;
            }
        }
        const double change = mean_excess(current, best);
        if (change < 0) {
            become(best, current);
        } else if (change > 2 * NOISE) {
            become(current, best);
        }
        used = seconds_used() / seconds;
        if (used > next_report || used >= 1) {
            next_report += 0.125;
            (void)fprintf(stderr, "%9ld tries: %d instructions, %.3f of the first time\n", tries,
                          best->listing.length, lowest_ratio(best, first));
        }
    }
}

static void print_step(const struct step *step) {
    if (step->action != COMPUTE) {
        printf("%s %d\n", step->action == STORE ? "store" : "load", step->node);
        return;
    }
    printf("%d ", step->node);
    if (step->a != NONE) {
        printf("%d ", step->a);
    }
    printf(step->second == NONE ? "[%d]\n" : "%d\n", step->b);
}

int main(int argc, char **argv) {
    static struct candidate all[4];
    if (argc != 3) {
        fail("usage: search SECONDS SEED");
    }
    const double seconds = strtod(argv[1], NULL);
    uint64_t seed = 2 * strtoull(argv[2], NULL, 10) * 0x9e3779b97f4a7c15 + 1;
    read_problem(&all[0].plan);
    for (int tries = 0; !allocate(&graph, &all[0].plan, &all[0].listing); tries++) {
        if (tries == TRIES_PER_REVIEW) {
            fail("the results cannot take the places of the arguments");
        }
        mutate(&graph, &all[0].plan, &seed);
    }
    if (seconds > 0) {
        if (!has_avx2()) {
            fail("this CPU has no AVX2");
        }
        for (int i = 0; i < 4; i++) {
            const int access = PROT_READ | PROT_WRITE | PROT_EXEC;
            all[i].code = mmap(NULL, LOOP_BYTES, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (all[i].code == MAP_FAILED) {
                fail("the system gives no executable memory");
            }
        }
        rounds = (uint64_t)(INSTRUCTIONS_PER_TIMING / all[0].listing.length);
        climb(all, seconds, seed);
    }
    for (int i = 0; i < all[0].listing.length; i++) {
        print_step(&all[0].listing.steps[i]);
    }
    return fflush(stdout) != 0;
}
