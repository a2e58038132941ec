/* Results, and the services that a host may lend to the library.
 *
 * Throughout the API, units are metres, radians and seconds. +Y is up and cameras look down -Z, as in glTF. Matrices
 * are column-major and quaternions are x, y, z, w. The zero value of every descriptor is the default.
 *
 * The library has no global state, and keeps no thread between calls. The rules for threads are:
 *
 * - A device and all that is made from it may be used by one thread at a time, which may change between calls. On
 *   OpenGL ES it is the thread whose context is current, which for a device of the library's own is its creator.
 * - Separate devices may be used at once, and so may separate files, which need no device.
 * - An open file that calls take as const, such as a tuss_gltf, may be shared by threads. So may a disk cache.
 * - A callback must not call the library about the object that it is called for. */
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

typedef struct tuss_file {
    const void *data;
    size_t size;
} tuss_file;

/* Every member is optional. `run_jobs` is called on the thread that called the library. The others may be called from
 * jobs too, several at a time, and with validation `log` also from a driver's threads. */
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

    /* Lends the bytes of a file, or returns false if there is none. With it, every reader of tussock-io reads from
     * memory and never from the disk. `path` is the one that the reader was given, or that of a file which it refers
     * to, with slashes and with "." and ".." resolved. A file may be opened several times, also at once. Bytes that are
     * aligned to 4 are used in place, and must last until `close_file` gets them or, without it, until the reader is
     * closed. */
    bool (*open_file)(void *user, const char *path, tuss_file *file);
    void (*close_file)(void *user, const tuss_file *file);
} tuss_host;

#endif
