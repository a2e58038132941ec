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

/* With Knuth's multiplier. */
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

/* `tier` is a digit, or NULL for the best. Prints what it got. */
static inline tuss_device *open_device(const char *tier) {
    const tuss_device_desc desc = {
        .host = {.user = stderr, .log = print}, .forces_tier = tier != NULL, .tier = tier ? tier[0] - '0' : 0};
    tuss_device *device;
    need(tuss_device_create(&desc, &device));
    (void)printf("%s, tier %d\n", tuss_device_get_info(device)->name, tuss_device_get_info(device)->tier);
    return device;
}

#endif
