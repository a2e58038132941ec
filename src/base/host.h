/* The host's services with their defaults filled in: memory, the log, progress and jobs. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include <tussock/base.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(value, divisor) (((value) + (divisor)-1) / (divisor))
#define ROUND_UP(value, multiple) (DIVIDE_UP(value, multiple) * (multiple))

/* The first of `least`, twice that, and so on, that is no less than `value`. */
static inline uint64_t next_power_of_two(uint64_t least, uint64_t value) {
    while (least < value)
        least *= 2;
    return least;
}

/* Returns from the calling function if `call` fails. */
#define TRY(call)                   \
    do {                            \
        tuss_result tried = (call); \
        if (tried != TUSS_OK)       \
            return tried;           \
    } while (0)

/* Logs an error and evaluates to `result`. */
#define FAIL(host, result, ...) (host_log(host, TUSS_LOG_ERROR, __VA_ARGS__), (result))

/* In all of these, `host` and any of its callbacks may be NULL. */

/* Control characters in the message become '?', so that text from a file cannot break the line. */
void host_log(const tuss_host *host, tuss_log_level level, const char *format, ...) PRINTF_LIKE(3);
void host_progress(const tuss_host *host, const char *task, uint64_t done, uint64_t total);
void host_run_jobs(const tuss_host *host, tuss_job *job, void *context, size_t count);

/* On failure these log the error and return NULL, for the caller to return TUSS_ERROR_HOST_MEMORY. A count of 0 is
 * no failure. */
void *host_allocate(const tuss_host *host, size_t count, size_t size);
void *host_allocate_zeroed(const tuss_host *host, size_t count, size_t size);
void *host_reallocate(const tuss_host *host, void *memory, size_t count, size_t size);
void host_free(const tuss_host *host, void *memory);

#endif
