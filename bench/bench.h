/* What the benchmark programs share. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <tussock/tussock.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* An idle GPU lowers its clock, so it first works for this long. */
enum { WAKE_MS = 1500 };

static inline void print(void *stream, tuss_log_level level, const char *message) {
    (void)level;
    (void)fprintf(stream, "%s\n", message);
}

/* The library has logged the cause. */
static inline void need(tuss_result result) {
    if (result != TUSS_OK)
        exit(EXIT_FAILURE);
}

static inline void *allocate(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    need(block ? TUSS_OK : TUSS_ERROR_HOST_MEMORY);
    return block;
}

static inline double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

#endif
