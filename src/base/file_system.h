/* What tussock-io asks of the operating system, which platform.c supplies. Calls that return an int give 0, a value of
 * errno, or one of the errors below. Paths are UTF-8. */
#ifndef BASE_FILE_SYSTEM_H
#define BASE_FILE_SYSTEM_H

#include <string.h>
#include <tussock/base.h>

#define TEMPORARY_PREFIX ".tussock-unfinished-"

enum { PATH_CAPACITY = 4096, FILE_ERROR_NOT_REGULAR = -1, FILE_ERROR_SHORT = -2, FILE_ERROR_ALLOCATION = -3 };

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct File {
    int descriptor;
    uint64_t size;
} File;

typedef struct FolderEntry {
    const char *name;
    uint64_t size;
    int64_t age;  /* nanoseconds from its last change to the start of the listing */
    bool is_link; /* the size and the age are then the link's own */
} FolderEntry;

/* Returns false to end the listing. */
typedef bool FolderVisitor(void *context, const FolderEntry *entry);

/* The length of the path up to and with its last slash; 0 if it has none. */
static inline size_t path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Refuses anything but a regular file, and does not even open a device or a pipe. */
int file_open(const char *path, File *file);
int file_read(const File *file, void *memory, size_t size);
void file_close(const File *file);

/* All of the file, to be read only. It outlasts file_close. */
int file_map(const File *file, uint8_t **data);
void file_unmap(uint8_t *data, size_t size);

/* The file gets its name once it is whole, so a failure or a kill leaves the folder as it was. Where a file cannot be
 * without a name, such as on NFS, it has one with TEMPORARY_PREFIX meanwhile. */
int file_save(const char *path, const Bytes *pieces, size_t count);

/* Sets the time of the last change to now, to the nanosecond. */
void file_touch(const char *path);

/* Makes the missing parents too, all for their owner alone. */
int folder_make(const char *path);

/* Visits the regular files and the links. */
int folder_list(const char *path, FolderVisitor *visit, void *context);

/* The absolute path of something that exists, with no link, "." or ".." in it. */
int path_resolve(const char *path, char resolved[PATH_CAPACITY]);

#endif
