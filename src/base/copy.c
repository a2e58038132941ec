#include "base/copy.h"

#include <string.h>

/* A job's share is at least this, which takes several times as long as starting a thread. */
enum { JOB_BYTES = 1 << 20 };

typedef struct Copy {
    char *target;
    const char *source; /* NULL for zeros */
    size_t size, share;
} Copy;

static void copy_share(void *context, size_t job) {
    const Copy *copy = context;
    size_t first = job * copy->share;
    size_t size = MIN(copy->share, copy->size - first);
    if (copy->source)
        memcpy(copy->target + first, copy->source + first, size);
    else
        memset(copy->target + first, 0, size);
}

void copy_in_jobs(const tuss_host *host, void *target, const void *source, size_t size) {
    size_t jobs = MAX(size / JOB_BYTES, 1);
    if (size > 0)
        host_run_jobs(host, copy_share, &(Copy){target, source, size, DIVIDE_UP(size, jobs)}, jobs);
}

void clear_in_jobs(const tuss_host *host, void *target, size_t size) {
    copy_in_jobs(host, target, NULL, size);
}
