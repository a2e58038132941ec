/* All that tussock-io asks of the operating system. Calls that return an int give 0 or an error for file_error_text. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include "base/host.h"

enum { PATH_CAPACITY = 4096, FILE_ERROR_NOT_REGULAR = -1, FILE_ERROR_SHORT = -2, FILE_ERROR_ALLOCATION = -3 };

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Bytes that are either mapped or from the host's allocator. The zero value holds nothing. */
typedef struct Contents {
    uint8_t *data;
    size_t size;
    bool mapped;
} Contents;

typedef struct File {
    int descriptor;
    uint64_t size;
} File;

typedef struct FolderEntry {
    const char *name;
    uint64_t size;
    int64_t age; /* nanoseconds from its last change to the start of the listing */
} FolderEntry;

/* Returns false to end the listing. */
typedef bool FolderVisitor(void *context, const FolderEntry *entry);

const char *file_error_text(int error);

/* Refuses anything but a regular file, without waiting on a pipe. */
int file_open(const char *path, File *file);
int file_read(const File *file, void *memory, size_t size);
void file_close(const File *file);

/* Reads a small file and maps a large one. */
int file_load(const tuss_host *host, const char *path, Contents *contents);
void contents_free(const tuss_host *host, Contents *contents);

/* Writes under a temporary name in the same folder, then renames. A failure leaves the folder as it was. */
int file_save(const char *path, const Bytes *pieces, size_t count);
bool file_is_temporary(const char *name);

/* Sets the time of the last change to now, to the nanosecond. */
void file_touch(const char *path);

/* Makes the missing parents too, all for their owner alone. */
int folder_make(const char *path);

/* Visits the regular files, and no links. */
int folder_list(const char *path, FolderVisitor *visit, void *context);

/* The absolute path of something that exists, with no link, "." or ".." in it. */
int path_resolve(const char *path, char resolved[PATH_CAPACITY]);

/* The length of the path up to and with its last slash; 0 if it has none. */
size_t path_folder_length(const char *path);

/* Compares the start of `text` with `lower_case`, in ASCII alone, so that the locale plays no part. */
bool starts_with_any_case(const char *text, const char *lower_case);

#endif
