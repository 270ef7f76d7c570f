/* The implementations that run each job, and the check that they agree. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

enum { CHECKED_INPUTS = 16 };

static bool add_entry(struct lineup *lineup, const struct job *job, const char *name,
                      const char *backend, any_function function) {
    if (lineup->count == MAX_ENTRIES) {
        (void)fprintf(stderr, "bench: more than %d implementations\n", MAX_ENTRIES);
        return false;
    }
    struct entry *entry = &lineup->entries[lineup->count++];
    *entry = (struct entry){.job = job, .backend = backend, .function = function};
    (void)snprintf(entry->name, sizeof entry->name, "%s%s", backend ? "Rung " : "", name);
    return true;
}

bool add_backends(struct lineup *lineup) {
    for (size_t j = 0; j < job_count; j++) {
        for (size_t b = 0; rung_backend_name(b) != NULL; b++) {
            const char *backend = rung_backend_name(b);
            if (!add_entry(lineup, &jobs[j], backend, backend, jobs[j].rung)) {
                return false;
            }
        }
    }
    return true;
}

static const struct job *find_job(const char *name) {
    for (size_t j = 0; j < job_count; j++) {
        if (strcmp(jobs[j].name, name) == 0) {
            return &jobs[j];
        }
    }
    (void)fprintf(stderr, "bench: no job is called '%s'; the jobs are", name);
    for (size_t j = 0; j < job_count; j++) {
        (void)fprintf(stderr, " %s", jobs[j].name);
    }
    (void)fprintf(stderr, "\n");
    return NULL;
}

bool add_peer(struct lineup *lineup, const char *description, bool optional) {
    struct peer peer;
    const struct job *job = parse_peer(&peer, description) ? find_job(peer.job) : NULL;
    if (job == NULL) {
        return false;
    }
    const any_function function = load_peer(&peer, optional);
    if (function == NULL) {
        return optional;
    }
    for (const struct job *each = jobs; each < jobs + job_count; each++) {
        const bool shares = each->peers_of != NULL && strcmp(each->peers_of, job->name) == 0;
        if ((each == job || shares) && !add_entry(lineup, each, peer.name, NULL, function)) {
            return false;
        }
    }
    return true;
}

void prepare_entry(const struct entry *entry) {
    if (entry->backend != NULL) {
        (void)rung_backend_select(entry->backend); /* listed by Rung, so usable */
    }
}

static bool same_answers(const struct entry *reference, const struct entry *entry) {
    const struct job *job = entry->job;
    for (unsigned seed = 0; seed < CHECKED_INPUTS; seed++) {
        uint8_t expected[OUT_BYTES] = {0};
        uint8_t actual[OUT_BYTES] = {0};
        prepare_entry(reference);
        const struct input input = make_input(job, seed);
        job->call(reference->function, expected, &input);
        prepare_entry(entry);
        job->call(entry->function, actual, &input);
        prepare_entry(reference);
        if (job->is_right ? !job->is_right(actual, &input)
                          : memcmp(expected, actual, OUT_BYTES) != 0) {
            (void)fprintf(stderr, "bench: %s and %s give different answers for %s\n", entry->name,
                          reference->name, job->name);
            return false;
        }
    }
    return true;
}

/* Compares each entry with the first one of its job, which is Rung's. */
bool answers_agree(const struct lineup *lineup) {
    for (size_t i = 0; i < lineup->count; i++) {
        const struct entry *entry = &lineup->entries[i];
        const struct entry *reference = lineup->entries;
        while (reference->job != entry->job) {
            reference++;
        }
        if (!same_answers(reference, entry)) {
            return false;
        }
    }
    return true;
}
