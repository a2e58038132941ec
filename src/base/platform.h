/* All that the core asks of the operating system. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <tussock/base.h>

/* On a clock that never goes back. */
double platform_seconds(void);

/* Runs the jobs on the calling thread and one more for each further processor. */
void platform_run_jobs(tuss_job *job, void *context, size_t count);

typedef void PlatformFunction(void);

/* A function of a shared library, which stays loaded; or NULL. "EGL" and 1 name libEGL.so.1. */
PlatformFunction *platform_find_function(const char *library, int version, const char *name);

#endif
