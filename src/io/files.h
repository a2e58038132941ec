/* Whole files, from the disk or from the host's memory. Calls that return an int give 0 or an error for
 * file_error_text. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include "base/file_system.h"
#include "base/host.h"

#include <stdarg.h>

typedef enum ContentsOwner { CONTENTS_ALLOCATED, CONTENTS_MAPPED, CONTENTS_LENT } ContentsOwner;

/* The zero value holds nothing. Only allocated bytes may be written. */
typedef struct Contents {
    uint8_t *data;
    size_t size;
    ContentsOwner owner;
} Contents;

const char *file_error_text(int error);

static inline bool host_lends_files(const tuss_host *host) {
    return host && host->open_file;
}

/* Borrows the host's file if it lends any. Otherwise it reads a small file and maps a large one. */
int file_load(const tuss_host *host, const char *path, Contents *contents);

/* The same, and it logs a failure with the path. */
tuss_result file_load_or_fail(const tuss_host *host, const char *path, Contents *contents);
void contents_free(const tuss_host *host, Contents *contents);

bool file_is_temporary(const char *name);

bool bytes_start_with(Bytes bytes, const char *start);

/* These compare in ASCII alone, so that the locale plays no part. */
bool starts_with_any_case(const char *text, const char *lower_case);
bool ends_with_any_case(const char *text, const char *lower_case);

/* Puts the path in front. */
void log_with_path(const tuss_host *host, tuss_log_level level, const char *path, const char *format,
                   va_list arguments);

#endif
