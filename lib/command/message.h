/* Reads a message of any length in pieces, once or twice. The path "-" is standard input. */
#ifndef RUNG_COMMAND_MESSAGE_H
#define RUNG_COMMAND_MESSAGE_H

#include "error.h"
#include "span.h"

/* Takes the next piece of a message. */
typedef void consumer(void *state, struct span piece);

/* Gives the whole message to `first`. Unless `second` is NULL, it then calls `between`, and gives
 * the message to `second`. A file is read again for that, and so may have changed. A long message
 * from a pipe is kept meanwhile in a temporary file that has no name. */
struct passes {
    void *state;
    consumer *first;
    void (*between)(void *state);
    consumer *second;
    const char *if_long; /* unless NULL, the error for a message that is not one piece */
};

bool message_read(const char *path, const struct passes *passes, struct error *error);

#endif
