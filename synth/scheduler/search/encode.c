/* A listing as x86-64 machine code: a loop over the memory at rdi, which counts down rsi. */
#include "plan.h"

#include <string.h>

enum { RDI = 7, VEX_66 = 1, VEX_F3 = 2, LOAD_OPCODE = 0x16f, STORE_OPCODE = 0x17f };

struct writer {
    uint8_t *at;
    int bits, cells;
    int cell_of[MAX_NODES];
};

static void put(struct writer *w, const void *bytes, size_t count) {
    memcpy(w->at, bytes, count);
    w->at += count;
}

/* Without a register `rm`, the operand is that cell of memory. */
static void put_vex(struct writer *w, int opcode, int flags, int reg, int vvvv, int rm, int cell) {
    const int fields[] = {
        0xc4,
        (reg < 8 ? 0x80 : 0) | 0x40 | (rm < 8 ? 0x20 : 0) | opcode >> 8,
        flags | (15 - vvvv) << 3 | (w->bits == 256 ? 4 : 0),
        opcode & 0xff,
        (reg & 7) << 3 | (rm == NONE ? 0x80 | RDI : 0xc0 | (rm & 7)),
    };
    for (int i = 0; i < 5; i++) {
        *w->at++ = (uint8_t)fields[i];
    }
    if (rm == NONE) {
        const int32_t offset = cell * w->bits / 8;
        put(w, &offset, sizeof offset);
    }
}

static void put_instruction(struct writer *w, const struct node *what, const struct step *step) {
    const int flags = what->vex_w << 7 | VEX_66;
    if (what->extension != NONE) {
        put_vex(w, what->opcode, flags, what->extension, step->target, step->second, 0);
    } else {
        const int first = step->first == NONE ? 0 : step->first;
        put_vex(w, what->opcode, flags, step->target, first, step->second, w->cell_of[step->b]);
    }
    if (what->immediate != NONE) {
        *w->at++ = (uint8_t)what->immediate;
    }
}

static void put_step(struct writer *w, const struct node *what, const struct step *step) {
    if (step->action == LOAD) {
        put_vex(w, LOAD_OPCODE, VEX_F3, step->target, 0, NONE, w->cell_of[step->node]);
    } else if (step->action == STORE || what->kind == OUTPUT) {
        const bool in_place = what->kind == OUTPUT && what->replaces != NONE;
        const int cell = in_place ? w->cell_of[what->replaces] : w->cells++;
        put_vex(w, STORE_OPCODE, VEX_F3, step->second, 0, NONE, cell);
        if (!what->in_buffer) {
            w->cell_of[step->b] = cell;
        }
    } else {
        put_instruction(w, what, step);
    }
}

/* Arguments that no result replaces are loaded afresh for each round. */
static void put_arguments(struct writer *w, const struct graph *graph) {
    bool replaced[REGISTERS] = {false};
    int number_of[MAX_NODES];
    int arguments = 0;
    w->cells = 0;
    for (int node = 0; node < graph->count; node++) {
        const struct node *what = &graph->nodes[node];
        if (what->kind == MEMORY) {
            w->cell_of[node] = w->cells++;
        } else if (what->kind == ARGUMENT) {
            number_of[node] = arguments++;
        } else if (what->returned && what->replaces != NONE) {
            replaced[number_of[what->replaces]] = true;
        }
    }
    for (int r = 0; r < arguments; r++) {
        if (!replaced[r]) {
            put_vex(w, LOAD_OPCODE, VEX_F3, r, 0, NONE, w->cells++);
        }
    }
}

void encode(const struct graph *graph, const struct listing *listing, uint8_t *code) {
    static const uint8_t dec_rsi_jnz[] = {0x48, 0xff, 0xce, 0x0f, 0x85};
    static const uint8_t vzeroupper_ret[] = {0xc5, 0xf8, 0x77, 0xc3};
    static struct writer w;
    w.at = code;
    w.bits = graph->bits;
    put_arguments(&w, graph);
    for (int i = 0; i < listing->length; i++) {
        put_step(&w, &graph->nodes[listing->steps[i].node], &listing->steps[i]);
    }
    put(&w, dec_rsi_jnz, sizeof dec_rsi_jnz);
    const int32_t back = (int32_t)(code - w.at - 4);
    put(&w, &back, sizeof back);
    put(&w, vzeroupper_ret, sizeof vzeroupper_ret);
}
