#include "base/platform.h"

#include "base/host.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { MAX_THREADS = 64 };

typedef struct JobQueue {
    tuss_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
} JobQueue;

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *drain(void *argument) {
    JobQueue *queue = argument;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++)
        queue->job(queue->context, index);
    return NULL;
}

void platform_run_jobs(tuss_job *job, void *context, size_t count) {
    JobQueue queue = {.job = job, .context = context, .count = count};
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    size_t wanted = MIN(count, (size_t)MAX(processors, 1));
    pthread_t threads[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < MIN(wanted, MAX_THREADS) && pthread_create(&threads[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

PlatformFunction *platform_find_function(const char *library, int version, const char *name) {
    char file[64];
#ifdef __ANDROID__
    (void)version;
    (void)snprintf(file, sizeof file, "lib%s.so", library);
#else
    (void)snprintf(file, sizeof file, "lib%s.so.%d", library, version);
#endif
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    return handle ? (PlatformFunction *)dlsym(handle, name) : NULL;
}
