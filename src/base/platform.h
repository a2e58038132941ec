/* All that the core asks of the operating system and the compiler. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <tussock/base.h>

/* VECTORISED marks a function whose loops are to be vectorised, with all that it calls inlined. Where the loader can
 * choose between versions, some are built for wider vectors too. With "avx512f" alone, GCC would copy scalars in whole
 * registers and not clear their upper halves, which slows all SSE code after it, the host's too. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v4", "avx2", "default")))
#elif defined(__GNUC__)
#define VECTORISED __attribute__((flatten))
#else
#define VECTORISED
#endif

/* PREFETCHER marks a function that only prefetches. GCC drops a call of one that it has not inlined early. */
#ifdef __GNUC__
#define PREFETCH __builtin_prefetch
#define PREFETCHER static inline __attribute__((always_inline))
#else
#define PREFETCH(address) ((void)(address))
#define PREFETCHER static inline
#endif

enum { CACHE_LINE = 64 }; /* bytes, on most processors; no vector is wider */

/* Fetches what lies so many bytes on, even past the end of the array. Prefetches cost little where they are spread
 * among other work, and stall a loop that does nothing else. */
PREFETCHER void prefetch_past(const void *address, size_t bytes) {
    PREFETCH((const void *)((uintptr_t)address + bytes)); // NOLINT(performance-no-int-to-ptr): it is never read
}

/* After the name in a typedef, makes that a short vector of the type, on any processor. Operators work on each lane. */
#define VECTOR_OF_BYTES(size) __attribute__((vector_size(size)))

/* On a clock that never goes back. */
double platform_seconds(void);

/* Runs the jobs on the calling thread and one more for each further processor. */
void platform_run_jobs(tuss_job *job, void *context, size_t count);

typedef void PlatformFunction(void);

/* A function of a shared library, which stays loaded; or NULL. "EGL" and 1 name libEGL.so.1. */
PlatformFunction *platform_find_function(const char *library, int version, const char *name);

#endif
