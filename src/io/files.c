#include "io/files.h"

#include <errno.h>
#include <stdio.h>

/* glTF's accessors and raw heightmaps are read in place, as words of 4 bytes at most. */
enum { SMALLEST_MAPPED_FILE = 1 << 20, FILE_ALIGNMENT = 4 };

const char *file_error_text(int error) {
    switch (error) {
    case FILE_ERROR_NOT_REGULAR:
        return "it is not a regular file";
    case FILE_ERROR_SHORT:
        return "it ended early";
    case FILE_ERROR_ALLOCATION:
        return "out of memory";
    default:
        return strerror(error);
    }
}

static int load_open_file(const tuss_host *host, const File *file, Contents *contents) {
    size_t size = (size_t)file->size;
    if (size != file->size)
        return EFBIG;
    if (size < SMALLEST_MAPPED_FILE) {
        *contents = (Contents){.data = host_allocate(host, size, 1), .size = size};
        return contents->data ? file_read(file, contents->data, size) : FILE_ERROR_ALLOCATION;
    }
    uint8_t *mapping;
    int error = file_map(file, &mapping);
    if (!error)
        *contents = (Contents){mapping, size, CONTENTS_MAPPED};
    return error;
}

static int borrow(const tuss_host *host, const char *path, Contents *contents) {
    tuss_file file = {0};
    if (!host->open_file(host->user, path, &file))
        return ENOENT;
    Contents lent = {(uint8_t *)file.data, file.size, CONTENTS_LENT};
    if (file.data && (uintptr_t)file.data % FILE_ALIGNMENT == 0) {
        *contents = lent;
        return 0;
    }
    int error = !file.data && file.size > 0 ? FILE_ERROR_SHORT : 0;
    uint8_t *copy = error ? NULL : host_allocate(host, file.size, 1);
    if (copy && file.data)
        memcpy(copy, file.data, file.size);
    if (copy)
        *contents = (Contents){copy, file.size, CONTENTS_ALLOCATED};
    contents_free(host, &lent);
    return error || copy ? error : FILE_ERROR_ALLOCATION;
}

int file_load(const tuss_host *host, const char *path, Contents *contents) {
    *contents = (Contents){0};
    if (host_lends_files(host))
        return borrow(host, path, contents);
    File file;
    int error = file_open(path, &file);
    if (error)
        return error;
    error = load_open_file(host, &file, contents);
    file_close(&file);
    if (error)
        contents_free(host, contents);
    return error;
}

tuss_result file_load_or_fail(const tuss_host *host, const char *path, Contents *contents) {
    int error = file_load(host, path, contents);
    if (error == FILE_ERROR_ALLOCATION)
        return TUSS_ERROR_HOST_MEMORY;
    return error ? FAIL(host, TUSS_ERROR_FILE, "%s: cannot be read: %s", path, file_error_text(error)) : TUSS_OK;
}

void contents_free(const tuss_host *host, Contents *contents) {
    if (contents->owner == CONTENTS_ALLOCATED)
        host_free(host, contents->data);
    else if (contents->owner == CONTENTS_MAPPED)
        file_unmap(contents->data, contents->size);
    else if (host->close_file)
        host->close_file(host->user, &(tuss_file){contents->data, contents->size});
    *contents = (Contents){0};
}

bool file_is_temporary(const char *name) {
    return strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0;
}

bool bytes_start_with(Bytes bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

bool starts_with_any_case(const char *text, const char *lower_case) {
    for (; *lower_case; text++, lower_case++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *lower_case)
            return false;
    return true;
}

bool ends_with_any_case(const char *text, const char *lower_case) {
    size_t length = strlen(text);
    return length >= strlen(lower_case) && starts_with_any_case(text + length - strlen(lower_case), lower_case);
}

void log_with_path(const tuss_host *host, tuss_log_level level, const char *path, const char *format,
                   va_list arguments) {
    char text[1024];
    (void)vsnprintf(text, sizeof text, format, arguments);
    host_log(host, level, "%s: %s", path, text);
}
