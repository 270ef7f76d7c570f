/* What the parts of the benchmark of the curves share. docs/speed.md describes the method. */
#ifndef BENCH_H
#define BENCH_H

#include "common.h"
#include "rung.h"

enum { SCALAR_BYTES = 32, MAX_POINT_BYTES = 48, MESSAGE_BYTES = 59, BATCH_ITEMS = 16 };
enum { BATCH_BYTES = BATCH_ITEMS * SCALAR_BYTES, OUT_BYTES = BATCH_BYTES };
enum { MAX_ENTRIES = 128 };

/* A peer reads the bytes: the seed and then the public key. Rung finds its own form behind them. */
struct signing_key {
    uint8_t bytes[64];
    rung_ed25519_key expanded;
};

struct input {
    uint8_t scalar[SCALAR_BYTES]; /* or a seed */
    uint8_t point[MAX_POINT_BYTES];
    uint8_t message[MESSAGE_BYTES];
    uint8_t signature[64];
    struct signing_key key;
    bool is_forged;
    uint8_t scalars[BATCH_BYTES];
    uint8_t points[BATCH_BYTES];
};

/* An operation that is timed. */
struct job {
    const char *name;
    const char *peers_of; /* another job, whose peers are timed beside this one too */
    any_function rung;
    /* Passes the job's arguments to an implementation. */
    void (*call)(any_function function, uint8_t *out, const struct input *input);
    /* Judges an answer. If this is NULL, the answer must be the same as Rung's. */
    bool (*is_right)(const uint8_t *out, const struct input *input);
    int (*make_point)(uint8_t *out, const uint8_t *secret); /* NULL if the job takes none */
    /* Vector multiplications in the avx2 ladder, or 0 if the job has no multiplier bound. */
    unsigned vector_products;
    bool is_batch; /* a call does BATCH_ITEMS operations, and the time given is that of each */
};

/* One implementation of one job. */
struct entry {
    const struct job *job;
    char name[NAME_BYTES];
    const char *backend; /* Rung's back end, or NULL for a peer */
    any_function function;
    double best[2]; /* lowest median, in ns, in each half of the run */
};

struct lineup {
    struct entry entries[MAX_ENTRIES];
    size_t count;
};

/* jobs.c */
extern const struct job jobs[];
extern const size_t job_count;
struct input make_input(const struct job *job, unsigned seed);

/* lineup.c */
bool add_backends(struct lineup *lineup);
bool add_peer(struct lineup *lineup, const char *description, bool optional);
bool answers_agree(const struct lineup *lineup);
void prepare_entry(const struct entry *entry);

/* measure.c. Returns the ns per vpmuludq, or 0 where there is no such instruction. */
double measure(struct lineup *lineup, double seconds);

/* report.c */
void report(const struct lineup *lineup, double product_ns);

#endif
