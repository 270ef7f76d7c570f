/* The random changes that the search tries. */
#include "plan.h"

#include <string.h>

/* xorshift64 */
static int below(uint64_t *seed, int bound) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return (int)((*seed >> 16) % (uint64_t)bound);
}

/* Takes `count` instructions from `start` to `end`, which may lie on either side. Those on the way
 * that cannot be passed are taken along. */
static void slide(struct plan *plan, int start, int count, int end) {
    static bool marks[MAX_NODES + 1];
    bool *const moves = &marks[-NONE];
    int16_t moved[MAX_NODES];
    int moving = 0;
    const int way = end < start ? -1 : 1;
    int to = start;
    memset(marks, 0, sizeof marks);
    for (int at = start; at != end + way; at += way) {
        const int16_t node = plan->order[at];
        const struct choice *choice = &plan->choices[node];
        const bool tied = way > 0 ? moves[choice->a] || moves[choice->b] : moves[node];
        if (!tied && moving >= count) {
            plan->order[to] = node;
            to += way;
            continue;
        }
        moved[moving++] = node;
        if (way > 0) {
            moves[node] = true;
        } else {
            moves[choice->a] = moves[choice->b] = true;
        }
    }
    for (int i = 0; i < moving; i++, to += way) {
        plan->order[to] = moved[i];
    }
}

static void swap(int16_t *x, int16_t *y) {
    const int16_t old = *x;
    *x = *y;
    *y = old;
}

/* Turns (x + y) + z into (x + z) + y. */
static bool regroup(const struct graph *graph, struct plan *plan, int at, uint64_t *seed) {
    struct choice *outer = &plan->choices[plan->order[at]];
    const bool left = below(seed, 2);
    const int16_t part = (int16_t)(left ? outer->a : outer->b);
    int16_t *const term = left ? &outer->b : &outer->a;
    if (!graph->nodes[plan->order[at]].is_sum || !graph->nodes[part].is_sum ||
        !graph->nodes[part].used_once) {
        return false;
    }
    const int16_t z = *term;
    swap(term, below(seed, 2) ? &plan->choices[part].a : &plan->choices[part].b);
    int z_at = NONE;
    for (; plan->order[at] != part; at--) {
        z_at = plan->order[at] == z ? at : z_at;
    }
    if (z_at != NONE && below(seed, 2)) {
        slide(plan, at, 1, z_at);
    } else if (z_at != NONE) {
        slide(plan, z_at, 1, at);
    }
    return true;
}

static void change_choice(const struct graph *graph, struct plan *plan, int at, uint64_t *seed) {
    struct choice *user = &plan->choices[plan->order[at]];
    struct choice *operand = &plan->choices[user->a != NONE && below(seed, 2) ? user->a : user->b];
    const int which = below(seed, 5);
    if (which == 0 && graph->nodes[plan->order[at]].commutes) {
        swap(&user->a, &user->b);
    } else if (which == 1) {
        operand->preload = !operand->preload;
    } else if (which == 2) {
        operand->store_lag = (uint8_t)below(seed, 24);
    } else {
        operand->eagerness = (uint8_t)below(seed, EAGERNESSES);
    }
}

void mutate(const struct graph *graph, struct plan *plan, uint64_t *seed) {
    const int at = below(seed, plan->length);
    const int which = below(seed, 10);
    if (which < 2) {
        change_choice(graph, plan, at, seed);
    } else if (which > 5 || !regroup(graph, plan, at, seed)) {
        const int count = below(seed, 3) ? 1 : 2 + below(seed, 8);
        const int distance = count + below(seed, 2 << below(seed, 7));
        const int end = below(seed, 2) ? at + distance : at - distance;
        const int last = end < plan->length ? end : plan->length - 1;
        slide(plan, at, count, last < 0 ? 0 : last);
    }
}
