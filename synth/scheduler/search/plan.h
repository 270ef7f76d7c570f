/* What the search varies, and the instructions that follow from it. */
#ifndef PLAN_H
#define PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_NODES = 4096, MAX_STEPS = 4 * MAX_NODES, REGISTERS = 16, NONE = -1 };

enum kind { ARGUMENT, MEMORY, OUTPUT, INSTRUCTION };

/* The encoding is that of instructions.py. */
struct node {
    int kind, opcode, extension, immediate, vex_w;
    int commutes, reads_memory, is_sum, used_once;
    int returned;  /* in a register */
    int in_buffer; /* which may overlap another, so that all reads precede all writes */
    int replaces;  /* the input whose place it takes in the next call, or NONE */
};

struct graph {
    int count, bits;
    struct node nodes[MAX_NODES];
};

struct choice {
    int16_t a, b;      /* the operands, as regrouping sums changes them; with only one, it is b */
    uint8_t eagerness; /* to give up its register: each step doubles it */
    uint8_t store_lag; /* instructions between it and its spill */
    bool preload;      /* into a free register, though it could be read from memory */
};

enum { USUAL_EAGERNESS = 4, EAGERNESSES = 12 };

struct plan {
    int length;
    int16_t order[MAX_NODES];
    struct choice choices[MAX_NODES];
};

enum action { COMPUTE, STORE, LOAD };

struct step {
    int16_t action, node, a, b;
    int16_t target, first, second; /* the registers of node, a and b; NONE for one in memory */
    uint16_t kept;                 /* the other registers that are needed afterwards */
};

struct listing {
    int length;
    struct step steps[MAX_STEPS];
};

/* Fails if an output overwrites an input that is still needed, or if a result cannot be left in
 * the register of the argument that it replaces. Argument k starts in register k. */
bool allocate(const struct graph *graph, const struct plan *plan, struct listing *listing);

/* Makes one small random change, which keeps each instruction after its operands. */
void mutate(const struct graph *graph, struct plan *plan, uint64_t *seed);

/* Machine code that runs a listing over and over, each round on the results of the last. */
typedef void loop(uint8_t *memory, uint64_t rounds);
enum { LOOP_BYTES = 16 * MAX_STEPS, MEMORY_BYTES = 64 * MAX_NODES };
void encode(const struct graph *graph, const struct listing *listing, uint8_t *code);

#endif
