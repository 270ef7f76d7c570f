/* Calls FUNCTION on each case of the standard input: inputs of INPUT_SIZES bytes, and a flag.
 * Writes the SIZE bytes of output and the status of each; with -DWRITE_STATE, what the call
 * left instead. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef UNDER_VALGRIND
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(address, size)
#define VALGRIND_MAKE_MEM_DEFINED(address, size)
#endif

#ifndef SIZE
#define SIZE 32
#define INPUT_SIZES 32, 32
#endif

/* Six callee-saved registers, nine others, sixteen vectors, and the stack under the call. */
enum { STATE_BYTES = (15 * 8) + (16 * 32) + 8192 };

static const size_t sizes[] = {INPUT_SIZES};
enum { INPUTS = sizeof sizes / sizeof sizes[0] };

/* Every subject fits this type in the x86-64 convention; a kernel's status means nothing. */
int FUNCTION(uint8_t *out, uintptr_t first, uintptr_t second, uintptr_t third, uintptr_t fourth);

/* In probe_x86_64.S */
extern uint8_t probe_state[STATE_BYTES];
void probe_call(uint8_t *out, uintptr_t first, uintptr_t second, uintptr_t third, uintptr_t fourth);

static int run_case(uint8_t *out, uint8_t *const *inputs, uint8_t flag) {
    uintptr_t arguments[4] = {flag, flag, flag, flag};
    for (size_t i = 0; i < INPUTS; i++) {
        arguments[i] = (uintptr_t)inputs[i];
    }
#ifdef WRITE_STATE
    probe_call(out, arguments[0], arguments[1], arguments[2], arguments[3]);
    return fwrite(probe_state, STATE_BYTES, 1, stdout) == 1;
#else
    for (size_t i = 0; i < INPUTS; i++) {
        VALGRIND_MAKE_MEM_UNDEFINED(inputs[i], sizes[i]);
    }
    uint8_t status = (uint8_t)FUNCTION(out, arguments[0], arguments[1], arguments[2], arguments[3]);
    VALGRIND_MAKE_MEM_DEFINED(out, SIZE);
    VALGRIND_MAKE_MEM_DEFINED(&status, 1);
    return fwrite(out, SIZE, 1, stdout) == 1 && putchar(status) != EOF;
#endif
}

static int read_case(uint8_t *const *inputs, uint8_t *flag) {
    for (size_t i = 0; i < INPUTS; i++) {
        if (fread(inputs[i], sizes[i], 1, stdin) != 1) {
            return 0;
        }
    }
    return fread(flag, 1, 1, stdin) == 1;
}

int main(void) {
    /* On the heap, Valgrind knows where each buffer ends. */
    uint8_t *out = calloc(SIZE, 1);
    uint8_t *inputs[INPUTS];
    uint8_t flag = 0;
    int fine = out != NULL;
    for (size_t i = 0; i < INPUTS; i++) {
        inputs[i] = malloc(sizes[i]);
        fine = fine && inputs[i] != NULL;
    }
    while (fine && read_case(inputs, &flag)) {
        fine = run_case(out, inputs, flag);
    }
    free(out);
    for (size_t i = 0; i < INPUTS; i++) {
        free(inputs[i]);
    }
    return !fine;
}
