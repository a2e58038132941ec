#include "io/gltf/reader.h"

#include <string.h>

struct Block {
    Block *next;
    _Alignas(16) char memory[];
};

void reader_fail(Reader *reader, tuss_result result, const char *format, ...) {
    tuss_result before = TUSS_OK;
    if (!atomic_compare_exchange_strong(&reader->status, &before, result))
        return;
    va_list arguments;
    va_start(arguments, format);
    log_with_path(&reader->gltf->host, TUSS_LOG_ERROR, reader->gltf->path, format, arguments);
    va_end(arguments);
}

void reader_log(const Reader *reader, tuss_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_with_path(&reader->gltf->host, level, reader->gltf->path, format, arguments);
    va_end(arguments);
}

void *reader_allocate(Reader *reader, size_t count, size_t size) {
    uint64_t limit = MIN(DECODED_BYTE_LIMIT, (uint64_t)PTRDIFF_MAX);
    if (count > limit / size || atomic_fetch_add(&reader->decoded_bytes, count * size) + count * size > limit) {
        reader_fail(reader, TUSS_ERROR_LIMIT, "its decoded data is past the limit of %d GiB",
                    (int)(DECODED_BYTE_LIMIT / GIBIBYTE));
        return NULL;
    }
    Block *block = host_allocate(&reader->quiet, sizeof *block + count * size, 1);
    if (!block) {
        reader_fail(reader, TUSS_ERROR_HOST_MEMORY, "out of memory for %zu bytes", count * size);
        return NULL;
    }
    block->next = atomic_exchange(&reader->gltf->blocks, block);
    return block->memory;
}

void *reader_allocate_zeroed(Reader *reader, size_t count, size_t size) {
    void *memory = reader_allocate(reader, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

const char *reader_copy_text(Reader *reader, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = reader_allocate(reader, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void blocks_free(tuss_gltf *gltf) {
    for (Block *block = gltf->blocks; block;) {
        Block *next = block->next;
        host_free(&gltf->host, block);
        block = next;
    }
}

tuss_result reader_keep(Reader *reader, Contents contents) {
    tuss_result result = ARRAY_PUSH(&reader->quiet, reader->gltf->files, contents);
    if (result != TUSS_OK)
        contents_free(&reader->quiet, &contents);
    return result;
}
