#include "fuzz/bundle.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_BLOCK = 1 << 18 };

static size_t find_mark(Bytes bytes) {
    const uint8_t *end = bytes.data + bytes.size;
    for (const uint8_t *at = bytes.data; (at = memchr(at, '@', (size_t)(end - at))); at++)
        if (at > bytes.data && (size_t)(end - at) >= strlen(FILE_MARK) && !memcmp(at - 1, FILE_MARK, strlen(FILE_MARK)))
            return (size_t)(at - 1 - bytes.data);
    return bytes.size;
}

Bundle bundle_split(const uint8_t *data, size_t size) {
    Bundle bundle = {.files[0].name = FIRST_FILE};
    for (const uint8_t *end = data + size;;) {
        size_t length = find_mark((Bytes){data, (size_t)(end - data)});
        bundle.files[bundle.count++].bytes = (Bytes){data, length};
        if (data + length == end || bundle.count == BUNDLE_FILE_LIMIT)
            return bundle;
        const uint8_t *name = data + length + strlen(FILE_MARK);
        data = memchr(name, '\n', (size_t)(end - name));
        if (!data)
            return bundle;
        memcpy(bundle.files[bundle.count].name, name, MIN((size_t)(data - name), sizeof bundle.files->name - 1));
        data++;
    }
}

static void *reallocate(void *user, void *memory, size_t size) {
    (void)user;
    if (size > 0)
        return size <= LARGEST_BLOCK ? realloc(memory, size) : NULL;
    free(memory);
    return NULL;
}

static void note(void *user, tuss_log_level level, const char *message) {
    require(*message && !strpbrk(message, "\n\r\x1b"), "a message is one line of text");
    ((Bundle *)user)->errors += level == TUSS_LOG_ERROR;
}

static void run_jobs(void *user, tuss_job *job, void *context, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++)
        job(context, i);
}

/* A copy, so that the sanitizer guards its ends. */
static bool open_file(void *user, const char *path, tuss_file *file) {
    const Bundle *bundle = user;
    for (const BundledFile *at = bundle->files; at < bundle->files + bundle->count; at++)
        if (strcmp(at->name, path) == 0) {
            *file = (tuss_file){memcpy(malloc(at->bytes.size), at->bytes.data, at->bytes.size), at->bytes.size};
            return true;
        }
    return false;
}

static void close_file(void *user, const tuss_file *file) {
    (void)user;
    free((void *)file->data);
}

tuss_host bundle_host(Bundle *bundle) {
    return (tuss_host){bundle, reallocate, note, NULL, run_jobs, open_file, close_file};
}

bool bundle_check(Bundle *bundle, tuss_result result) {
    require((result == TUSS_OK) == (bundle->errors == 0), "a failure, and nothing else, logs an error");
    bundle->errors = 0;
    return result == TUSS_OK;
}

void require(bool holds, const char *what) {
    if (holds)
        return;
    (void)fprintf(stderr, "it does not hold that %s\n", what);
    abort();
}

void touch(const void *memory, size_t size) {
    if (size > 0)
        (void)*(const volatile char *)memory, (void)((const volatile char *)memory)[size - 1];
}
