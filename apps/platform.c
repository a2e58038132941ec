#include "platform.h"

#include <errno.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct Thread {
    pthread_t handle;
};

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

size_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (size_t)count : 1;
}

/* The sanitizers do not see threads that ISO C's thrd_create starts. */
Thread *thread_start(void *(*work)(void *argument), void *argument) {
    Thread *thread = malloc(sizeof *thread);
    int error = thread ? pthread_create(&thread->handle, NULL, work, argument) : ENOMEM;
    if (!error)
        return thread;
    free(thread);
    errno = error;
    return NULL;
}

void thread_join(Thread *thread) {
    pthread_join(thread->handle, NULL);
    free(thread);
}

bool stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

FILE *text_stream_open(char **text, size_t *size) {
    return open_memstream(text, size);
}

void survive_file_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

int path_foresee_error(const char path[PATH_CAPACITY]) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return EISDIR;
    if (!exists && errno != ENOENT)
        return errno;
    char folder[PATH_CAPACITY];
    memcpy(folder, path, strlen(path) + 1);
    return access(dirname(folder), W_OK | X_OK) == 0 ? 0 : errno;
}

void become_program(const char *name, char *const *arguments, char path[PATH_CAPACITY]) {
    char own[PATH_CAPACITY] = "";
    snprintf(path, PATH_CAPACITY, "%s", name);
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return;
    if (snprintf(path, PATH_CAPACITY, "%s/%s", dirname(own), name) < PATH_CAPACITY)
        execv(path, arguments);
    else
        errno = ENAMETOOLONG;
}
