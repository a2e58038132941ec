#include "io/png_writer.h"

#include "base/platform.h"

#include <libdeflate.h>
#include <string.h>

enum { FILTER_UP = 2, FASTEST_LEVEL = 1, HEADER_SIZE = 13, CHUNK_PREFIX = 8, CHUNK_OVERHEAD = 12, CHUNK_COUNT = 4 };

static const uint8_t SIGNATURE[8] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};

static void put_word(uint8_t *at, size_t word) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(word >> (24 - 8 * i));
}

/* The chunk's data is in place already. Returns its end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_word(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_word(chunk + CHUNK_PREFIX + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    return chunk + CHUNK_OVERHEAD + size;
}

VECTORISED static void subtract(uint8_t *restrict row, const uint8_t *restrict above, size_t size) {
    for (size_t i = 0; i < size; i++)
        row[i] = (uint8_t)(row[i] - above[i]);
}

/* Rows move apart to make room for their filter's number, so the last goes first. */
static void filter_rows(PngRows rows) {
    size_t size = (size_t)rows.width * rows.channels;
    for (size_t y = rows.height; y-- > 0;) {
        uint8_t *row = rows.bytes + y * size;
        if (y > 0)
            subtract(row, row - size, size);
        memmove(row + y + 1, row, size);
        row[y] = FILTER_UP;
    }
}

static uint8_t *put_start(uint8_t *file, PngRows rows) {
    static const uint8_t color_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint8_t header[HEADER_SIZE] = {[8] = 8, color_types[rows.channels]};
    put_word(header, rows.width);
    put_word(header + 4, rows.height);
    memcpy(file, SIGNATURE, sizeof SIGNATURE);
    uint8_t *chunk = file + sizeof SIGNATURE;
    memcpy(chunk + CHUNK_PREFIX, header, sizeof header);
    chunk = close_chunk(chunk, "IHDR", sizeof header);
    chunk[CHUNK_PREFIX] = 0; /* the perceptual intent */
    return close_chunk(chunk, "sRGB", 1);
}

tuss_result png_encode(const tuss_host *host, PngRows rows, Contents *file) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
    if (!compressor)
        return FAIL(host, TUSS_ERROR_HOST_MEMORY, "out of memory for a PNG's compressor");
    size_t size = ((size_t)rows.width * rows.channels + 1) * rows.height;
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    size_t frame = sizeof SIGNATURE + HEADER_SIZE + 1 + (size_t)CHUNK_COUNT * CHUNK_OVERHEAD;
    *file = (Contents){.data = host_allocate(host, frame + room, 1)};
    if (file->data) {
        filter_rows(rows);
        uint8_t *chunk = put_start(file->data, rows);
        size_t compressed = libdeflate_zlib_compress(compressor, rows.bytes, size, chunk + CHUNK_PREFIX, room);
        file->size = (size_t)(close_chunk(close_chunk(chunk, "IDAT", compressed), "IEND", 0) - file->data);
    }
    libdeflate_free_compressor(compressor);
    return file->data ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
}
