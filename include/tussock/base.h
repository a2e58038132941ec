/* Results, and the services that a host may lend to the library.
 *
 * Throughout the API, units are metres, radians and seconds. +Y is up and cameras look down -Z, as in glTF. Matrices
 * are column-major and quaternions are x, y, z, w. The zero value of every descriptor is the default.
 *
 * A device and all that is made from it may be used by one thread at a time. */
#ifndef TUSSOCK_BASE_H
#define TUSSOCK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TUSS_API extern "C"
#else
#define TUSS_API extern
#endif

/* A call that fails logs one sentence that names the cause, and changes nothing. */
typedef enum tuss_result {
    TUSS_OK,
    TUSS_ERROR_ARGUMENT,    /* a value is missing, out of range or not finite */
    TUSS_ERROR_STALE_ID,    /* an id names something that was removed, or never made */
    TUSS_ERROR_LIMIT,       /* the input is past a stated limit of the library or the device */
    TUSS_ERROR_HOST_MEMORY, /* the allocator returned NULL */
    TUSS_ERROR_GPU_MEMORY,
    TUSS_ERROR_NO_DEVICE,   /* no usable driver, or none with that number */
    TUSS_ERROR_UNSUPPORTED, /* the device or the library lacks a feature that was asked for */
    TUSS_ERROR_DEVICE_LOST, /* the driver failed; everything can still be destroyed */
    TUSS_ERROR_FILE,        /* a file cannot be read or written */
    TUSS_ERROR_FORMAT,      /* a file's content is damaged or breaks its specification */
    TUSS_ERROR_IN_USE       /* something else still refers to what was to be removed */
} tuss_result;

/* The enumerator's name, such as "TUSS_ERROR_LIMIT". */
TUSS_API const char *tuss_result_name(tuss_result result);

/* The library's version, such as "1.2.3". */
TUSS_API const char *tuss_version_string(void);

typedef enum tuss_log_level { TUSS_LOG_ERROR, TUSS_LOG_WARNING, TUSS_LOG_NOTICE } tuss_log_level;

typedef void tuss_job(void *context, size_t index);

/* Every member is optional. Callbacks other than `run_jobs` may be called from jobs, several at a time. */
typedef struct tuss_host {
    void *user; /* the first argument of every callback */

    /* As realloc, with a size of 0 freeing. Memory is aligned to 16 bytes. Default: the C library's. */
    void *(*reallocate)(void *user, void *memory, size_t size);

    /* Takes one sentence with no line break. Default: silence. */
    void (*log)(void *user, tuss_log_level level, const char *message);

    /* Reports on slow work. The last call for a task has `done` equal to `total`. */
    void (*progress)(void *user, const char *task, uint64_t done, uint64_t total);

    /* Calls `job` for every index below `count`, in any order and on any threads, and returns when all have returned.
     * Jobs never start jobs. Default: one thread a processor, which lives only as long as the call. */
    void (*run_jobs)(void *user, tuss_job *job, void *context, size_t count);
} tuss_host;

#endif
