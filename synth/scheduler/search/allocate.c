/* Gives out the registers. When none is free, the value that can best wait gives up its own. */
#include "plan.h"

enum { NEVER = 1 << 20 };

struct state {
    const struct graph *graph;
    const struct plan *plan;
    int now; /* a position in the order */
    int last_buffer_read;
    int holder[REGISTERS];
    unsigned taken;
    int16_t register_of[MAX_NODES];
    int next_use[MAX_NODES];
    int born[MAX_NODES];
    bool in_memory[MAX_NODES];
    /* For each position, a list of the nodes that are stored just before it. */
    int16_t first_store[MAX_NODES + 1], next_store[MAX_NODES], stored_from[MAX_NODES];
    int length;
    struct step steps[MAX_STEPS];
    int position[MAX_STEPS];
};

static void hold(struct state *s, int node, int number) {
    s->holder[number] = node;
    s->register_of[node] = (int16_t)number;
    s->taken |= 1U << number;
}

static void release(struct state *s, int node) {
    if (s->register_of[node] != NONE) {
        s->taken &= ~(1U << s->register_of[node]);
        s->register_of[node] = NONE;
    }
}

static bool is_full(const struct state *s) {
    return s->taken == (1U << REGISTERS) - 1;
}

static void evict(struct state *s, int keep_a, int keep_b) {
    int victim = NONE;
    int64_t highest = -1;
    for (int r = 0; r < REGISTERS; r++) {
        const int node = s->holder[r];
        const int64_t wait = (int64_t)(s->next_use[node] - s->now) * (s->in_memory[node] ? 4 : 1);
        const int64_t score = wait << s->plan->choices[node].eagerness;
        if (node != keep_a && node != keep_b && score > highest) {
            highest = score;
            victim = node;
        }
    }
    if (!s->in_memory[victim]) {
        const int wanted = s->born[victim] + 1 + s->plan->choices[victim].store_lag;
        const int when = wanted < s->now ? wanted : s->now;
        s->next_store[victim] = s->first_store[when];
        s->first_store[when] = (int16_t)victim;
        s->stored_from[victim] = s->register_of[victim];
        s->in_memory[victim] = true;
    }
    release(s, victim);
}

static void add_step(struct state *s, struct step step, int keep_a, int keep_b) {
    const bool has_result = s->graph->nodes[step.node].kind != OUTPUT;
    if (has_result && is_full(s)) {
        evict(s, keep_a, keep_b);
    }
    step.kept = (uint16_t)s->taken;
    step.target = (int16_t)(has_result ? __builtin_ctz(~s->taken) : NONE);
    if (has_result) {
        hold(s, step.node, step.target);
    }
    s->position[s->length] = s->now;
    s->steps[s->length++] = step;
}

static void load(struct state *s, int node, int other) {
    if (s->register_of[node] == NONE) {
        const struct step step = {LOAD, (int16_t)node, NONE, NONE, NONE, NONE, NONE, 0};
        add_step(s, step, other, NONE);
    }
}

/* `after` is when each operand is next used. */
static bool compute(struct state *s, int16_t node, const int after[2]) {
    const struct node *what = &s->graph->nodes[node];
    const struct choice *choice = &s->plan->choices[node];
    const bool swapped =
        what->commutes && s->register_of[choice->a] == NONE && s->register_of[choice->b] != NONE;
    const int16_t a = (int16_t)(swapped ? choice->b : choice->a);
    const int16_t b = (int16_t)(swapped ? choice->a : choice->b);
    if (a != NONE) {
        load(s, a, b);
        s->next_use[a] = after[swapped];
    }
    s->next_use[b] = after[!swapped];
    const bool preload = s->plan->choices[b].preload && s->next_use[b] != NEVER && !is_full(s);
    if (!what->reads_memory || preload) {
        load(s, b, a);
    }
    const int16_t first = (int16_t)(a == NONE ? NONE : s->register_of[a]);
    const struct step step = {COMPUTE, node, a, b, NONE, first, s->register_of[b], 0};
    if (a != NONE && s->next_use[a] == NEVER) {
        release(s, a);
    }
    if (s->next_use[b] == NEVER) {
        release(s, b);
    }
    add_step(s, step, NONE, NONE);
    s->born[node] = s->now;
    if (what->kind == OUTPUT && what->in_buffer) {
        return s->now > s->last_buffer_read;
    }
    if (what->kind == OUTPUT) {
        s->in_memory[b] = true;
        return what->replaces == NONE || s->next_use[what->replaces] == NEVER;
    }
    return true;
}

/* Leaves next_use at each node's first use. */
static void find_uses(struct state *s, int after[][2]) {
    for (int node = 0; node < s->graph->count; node++) {
        s->next_use[node] = s->graph->nodes[node].returned ? s->plan->length : NEVER;
    }
    for (int at = s->plan->length - 1; at >= 0; at--) {
        const struct choice *choice = &s->plan->choices[s->plan->order[at]];
        after[at][0] = choice->a == NONE ? NEVER : s->next_use[choice->a];
        after[at][1] = s->next_use[choice->b];
        s->next_use[choice->b] = at;
        const bool reads_buffer = s->graph->nodes[choice->b].in_buffer ||
                                  (choice->a != NONE && s->graph->nodes[choice->a].in_buffer);
        if (reads_buffer && at > s->last_buffer_read) {
            s->last_buffer_read = at;
        }
        if (choice->a != NONE) {
            s->next_use[choice->a] = at;
        }
    }
}

static void merge_stores(const struct state *s, struct listing *listing) {
    listing->length = 0;
    for (int i = 0; i < s->length; i++) {
        const bool starts = i == 0 || s->position[i] != s->position[i - 1];
        int16_t node = (int16_t)(starts ? s->first_store[s->position[i]] : NONE);
        for (; node != NONE; node = s->next_store[node]) {
            listing->steps[listing->length++] = (struct step){
                STORE, node, NONE, node, NONE, NONE, s->stored_from[node], UINT16_MAX};
        }
        listing->steps[listing->length++] = s->steps[i];
    }
}

static int16_t exchanged(int16_t number, int x, int y) {
    return (int16_t)(number == x || number == y ? x + y - number : number);
}

/* Exchanges two registers from the last step across which neither holds anything. */
static bool exchange_registers(struct state *s, struct listing *listing, int x, int y) {
    const unsigned both = (1U << x) | (1U << y);
    for (int node = 0; node < s->graph->count; node++) {
        s->register_of[node] = exchanged(s->register_of[node], x, y);
    }
    for (int i = listing->length - 1; i >= 0; i--) {
        struct step *step = &listing->steps[i];
        const unsigned kept = step->kept & both;
        step->target = exchanged(step->target, x, y);
        if (kept == 0) {
            return true;
        }
        step->kept = (uint16_t)(step->kept ^ (kept == both ? 0 : both));
        step->first = exchanged(step->first, x, y);
        step->second = exchanged(step->second, x, y);
    }
    return false;
}

static bool close_loop(struct state *s, struct listing *listing, const int *start_of) {
    for (int node = 0; node < s->graph->count; node++) {
        const struct node *what = &s->graph->nodes[node];
        if (what->returned && s->register_of[node] == NONE) {
            return false;
        }
        if (what->returned && what->replaces != NONE &&
            s->register_of[node] != start_of[what->replaces] &&
            !exchange_registers(s, listing, s->register_of[node], start_of[what->replaces])) {
            return false;
        }
    }
    return true;
}

bool allocate(const struct graph *graph, const struct plan *plan, struct listing *listing) {
    static struct state state;
    static int after[MAX_NODES][2];
    static int start_of[MAX_NODES];
    struct state *s = &state;
    s->graph = graph;
    s->plan = plan;
    s->taken = 0;
    s->length = 0;
    s->last_buffer_read = NONE;
    find_uses(s, after);
    for (int node = 0, arguments = 0; node < graph->count; node++) {
        s->register_of[node] = s->first_store[node] = NONE;
        s->born[node] = -1;
        s->in_memory[node] = graph->nodes[node].kind == MEMORY;
        if (graph->nodes[node].kind == ARGUMENT) {
            start_of[node] = arguments;
            hold(s, node, arguments++);
        }
    }
    for (s->now = 0; s->now < plan->length; s->now++) {
        if (!compute(s, plan->order[s->now], after[s->now])) {
            return false;
        }
    }
    for (int node = 0; node < graph->count; node++) {
        if (graph->nodes[node].returned) {
            load(s, node, NONE);
        }
    }
    merge_stores(s, listing);
    return close_loop(s, listing, start_of);
}
