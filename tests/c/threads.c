/* Usage: threads default|switching
 * Many threads make the process's first calls at once. If "switching", half of them keep changing
 * the back end. */
#define _DEFAULT_SOURCE

#include "harness.h"

#include <pthread.h>

enum { THREADS = 24, BATCH_ITEMS = 5 };

struct worker {
    pthread_t thread;
    size_t index;
    bool switches;
    const char *backend;
    uint8_t results[COUNT(functions)][MAX_POINT_BYTES];
    uint8_t batch[BATCH_ITEMS * SCALAR_BYTES];
};

static pthread_barrier_t start;

static void compute(struct worker *worker) {
    uint8_t scalar[SCALAR_BYTES];
    uint8_t point[MAX_POINT_BYTES];
    fill(scalar, sizeof scalar, (uint32_t)worker->index);
    uint8_t *batch = worker->batch;
    fill(batch, sizeof worker->batch, (uint32_t)worker->index);
    REQUIRE(rung_x25519_batch(batch, NULL, batch, batch, BATCH_ITEMS) == RUNG_OK);
    for (size_t step = 0; step < COUNT(functions); step++) {
        const size_t i = (worker->index + step) % COUNT(functions);
        if (worker->switches) {
            const char *name = rung_backend_name(i % 3);
            select_backend(name != NULL ? name : "portable32");
        }
        make_point(&functions[i], point);
        REQUIRE(call(&functions[i], worker->results[i], scalar, point) == RUNG_OK);
    }
    worker->backend = rung_backend();
}

static void *work(void *worker) {
    pthread_barrier_wait(&start);
    compute(worker);
    return NULL;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    const bool switching = strcmp(argv[1], "switching") == 0;
    static struct worker workers[THREADS];
    REQUIRE(pthread_barrier_init(&start, NULL, THREADS) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i].index = i;
        workers[i].switches = switching && i % 2 == 0;
        REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        REQUIRE(pthread_join(workers[i].thread, NULL) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        struct worker alone = {.index = i};
        compute(&alone);
        REQUIRE(memcmp(alone.results, workers[i].results, sizeof alone.results) == 0);
        REQUIRE(memcmp(alone.batch, workers[i].batch, sizeof alone.batch) == 0);
        REQUIRE(switching || strcmp(workers[i].backend, rung_backend_name(0)) == 0);
    }
    return 0;
}
