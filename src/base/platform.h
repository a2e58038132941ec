/* All that the core asks of the operating system. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <tussock/base.h>

/* On a clock that never goes back. */
double platform_seconds(void);

/* Runs the jobs on the calling thread and one more for each further processor. */
void platform_run_jobs(tuss_job *job, void *context, size_t count);

#endif
