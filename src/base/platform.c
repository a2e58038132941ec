/* The library's only use of POSIX. */
#include "base/platform.h"

#include "base/file_system.h"
#include "base/host.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_THREADS = 64, LARGEST_TRANSFER = 1 << 30 };

_Static_assert(PATH_CAPACITY >= PATH_MAX, "realpath needs PATH_MAX bytes");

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
    while (started + 1 < MIN(wanted, MAX_THREADS) && queue.next < count &&
           pthread_create(&threads[started], NULL, drain, &queue) == 0)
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

int file_open(const char *path, File *file) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FILE_ERROR_NOT_REGULAR;
    *file = (File){.descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
    if (file->descriptor < 0)
        return errno;
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) { /* it may have been replaced */
        file_close(file);
        return FILE_ERROR_NOT_REGULAR;
    }
    file->size = (uint64_t)status.st_size;
    return 0;
}

int file_read(const File *file, void *memory, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = read(file->descriptor, (char *)memory + done, MIN(size - done, LARGEST_TRANSFER));
        if (got == 0)
            return FILE_ERROR_SHORT;
        if (got < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(got, 0);
    }
    return 0;
}

void file_close(const File *file) {
    close(file->descriptor);
}

int file_map(const File *file, uint8_t **data) {
    *data = mmap(NULL, (size_t)file->size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
    return *data == MAP_FAILED ? errno : 0; // NOLINT(performance-no-int-to-ptr): POSIX defines it so
}

void file_unmap(uint8_t *data, size_t size) {
    munmap(data, size);
}

static int64_t nanoseconds(struct timespec time) {
    /* Clamped to the year 2242, so that a wild date cannot overflow. */
    return MAX(MIN((int64_t)time.tv_sec, INT64_C(1) << 33), 0) * 1000000000 + time.tv_nsec;
}

static struct timespec time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

static int write_all(int descriptor, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = write(descriptor, bytes.data + done, MIN(bytes.size - done, LARGEST_TRANSFER));
        if (put < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(put, 0);
    }
    return 0;
}

static int write_pieces(int descriptor, const Bytes *pieces, size_t count) {
    int error = 0;
    for (size_t i = 0; i < count && !error; i++)
        error = write_all(descriptor, pieces[i]);
    return error;
}

/* Each call gives another. */
static int name_beside(const char *path, char temporary[PATH_CAPACITY]) {
    return snprintf(temporary, PATH_CAPACITY, "%.*s" TEMPORARY_PREFIX "%ld-%" PRId64, (int)path_folder_length(path),
                    path, (long)getpid(), nanoseconds(time_now())) < PATH_CAPACITY
               ? 0
               : ENAMETOOLONG;
}

static int move_or_remove(const char *temporary, const char *path, int error) {
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

/* Unlike mkstemp, this leaves the permissions to the umask. */
static int save_named(const char *path, const Bytes *pieces, size_t count) {
    char temporary[PATH_CAPACITY];
    int descriptor = -1;
    int error = EEXIST;
    while (error == EEXIST && (error = name_beside(path, temporary)) == 0) {
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        error = descriptor < 0 ? errno : 0;
    }
    if (error)
        return error;
    error = write_pieces(descriptor, pieces, count);
    if (close(descriptor) != 0 && !error)
        error = errno;
    return move_or_remove(temporary, path, error);
}

/* A link cannot replace a file, but a rename can. */
static int give_name(int descriptor, const char *path) {
    char unnamed[32];
    (void)snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", descriptor);
    if (linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
        return 0;
    char temporary[PATH_CAPACITY];
    int error = errno;
    while (error == EEXIST && (error = name_beside(path, temporary)) == 0)
        error = linkat(AT_FDCWD, unnamed, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
    return error ? error : move_or_remove(temporary, path, 0);
}

int file_save(const char *path, const Bytes *pieces, size_t count) {
    int descriptor = -1;
#ifdef O_TMPFILE
    char folder[PATH_CAPACITY];
    if (snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path) < PATH_CAPACITY)
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    if (descriptor < 0)
        return save_named(path, pieces, count);
    int error = write_pieces(descriptor, pieces, count);
    bool is_refused = !error && give_name(descriptor, path) != 0; /* without /proc, or where links are forbidden */
    close(descriptor);
    return is_refused ? save_named(path, pieces, count) : error;
}

void file_touch(const char *path) {
    struct timespec now = time_now();
    utimensat(AT_FDCWD, path, (const struct timespec[]){now, now}, AT_SYMLINK_NOFOLLOW);
}

int folder_make(const char *path) {
    char start[PATH_CAPACITY];
    size_t length = strlen(path);
    if (length >= sizeof start)
        return ENAMETOOLONG;
    int error = 0;
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(start, path, end);
        start[end] = '\0';
        if (mkdir(start, 0700) == 0 || errno == EEXIST)
            error = 0;
        else if (!error)
            error = errno;
    }
    return error;
}

int folder_list(const char *path, FolderVisitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    int64_t now = nanoseconds(time_now());
    for (const struct dirent *found = readdir(folder); found; found = readdir(folder)) {
        struct stat status;
        if (fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
            continue;
        FolderEntry entry = {found->d_name, (uint64_t)status.st_size, now - nanoseconds(status.st_mtim),
                             S_ISLNK(status.st_mode)};
        if (!visit(context, &entry))
            break;
    }
    closedir(folder);
    return 0;
}

int path_resolve(const char *path, char resolved[PATH_CAPACITY]) {
    return realpath(path, resolved) ? 0 : errno;
}
