/* The selected back end, for the rest of the library. Not part of the public interface. */
#ifndef RUNG_BACKEND_H
#define RUNG_BACKEND_H

/* Those that are written in C come first. */
enum backend_id {
    BACKEND_PORTABLE32,
    BACKEND_PORTABLE64,
    BACKEND_AVX2,
    BACKEND_NEON,
    BACKEND_AVX,
    BACKEND_IDS
};

enum backend_id rung_backend_id(void);

#endif
