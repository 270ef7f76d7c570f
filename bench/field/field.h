/* What the parts of the benchmark of the fields share. docs/speed.md describes the method. */
#ifndef BENCH_FIELD_H
#define BENCH_FIELD_H

#include "../common.h"
#include "rung.h"

enum { STREAMS = 64, MAX_BYTES = 66, MAX_WORDS = 9, MAX_ENTRIES = 144 };

/* A product modulo one number. */
struct job {
    const char *name;
    const char *field;   /* Rung's name for it, or NULL if the modulus is given at run time */
    const char *modulus; /* in hexadecimal */
    size_t bits;
};

typedef void (*peer_product)(uint64_t *out, const uint64_t *a, const uint64_t *b);

/* One implementation of one job, with STREAMS operands in its own layout. */
struct entry {
    const struct job *job;
    char name[NAME_BYTES];
    const char *backend; /* Rung's back end, or NULL for a peer */
    rung_field field;
    peer_product product;
    size_t words; /* of a peer's element */
    void *out, *a, *b;
    double best[2]; /* lowest median, in ns a product, in each half of the run */
};

struct lineup {
    struct entry entries[MAX_ENTRIES];
    size_t count;
};

/* lineup.c */
extern const struct job jobs[];
extern const size_t job_count;
void make_field(rung_field *field, const struct job *job);
bool add_backends(struct lineup *lineup);
bool add_peer(struct lineup *lineup, const char *description, bool optional);
void multiply(const struct entry *entry);

/* operands.c */
void *allocate(size_t size);
void fill(uint8_t *bytes, size_t size, unsigned seed);
bool answers_agree(struct lineup *lineup);

/* compare.c */
void compare(struct lineup *lineup, double seconds);

/* scaling.c */
void scaling(const char *backend, size_t max_streams, double seconds);

#endif
