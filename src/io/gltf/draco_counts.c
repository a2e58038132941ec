/* Reads the start of a Draco stream, as its bitstream specification lays it out. Nothing is allocated. */
#include "io/gltf/draco.h"

#include "base/file_system.h"
#include "base/host.h"

enum { TYPE_MESH = 1, METHOD_SEQUENTIAL = 0, METHOD_EDGEBREAKER = 1, HAS_METADATA = 0x8000 };

/* Past the end, all reads as 0. */
typedef struct Cursor {
    Bytes rest;
    bool is_damaged;
} Cursor;

static const uint8_t *skip(Cursor *cursor, size_t size) {
    cursor->is_damaged |= size > cursor->rest.size;
    if (cursor->is_damaged)
        return NULL;
    cursor->rest = (Bytes){cursor->rest.data + size, cursor->rest.size - size};
    return cursor->rest.data - size;
}

static uint32_t read_fixed(Cursor *cursor, size_t size) {
    const uint8_t *bytes = skip(cursor, size);
    uint32_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

/* LEB128, of at most five bytes. */
static uint32_t read_varying(Cursor *cursor) {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        uint32_t byte = read_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->is_damaged = true;
    return 0;
}

static void skip_name(Cursor *cursor) {
    skip(cursor, read_fixed(cursor, 1));
}

/* Entries, and then any number of named elements like this one. */
static void skip_element(Cursor *cursor) {
    for (uint64_t pending = 1; pending > 0 && !cursor->is_damaged;) {
        for (uint32_t entries = read_varying(cursor); entries > 0 && !cursor->is_damaged; entries--) {
            skip_name(cursor);
            skip(cursor, read_varying(cursor));
        }
        pending = pending - 1 + read_varying(cursor);
        if (pending > 0)
            skip_name(cursor);
    }
}

/* The decoder makes room for all elements that are announced, so they must be there. */
static void skip_metadata(Cursor *cursor) {
    for (uint32_t attributes = read_varying(cursor); attributes > 0 && !cursor->is_damaged; attributes--) {
        read_varying(cursor);
        skip_element(cursor);
    }
    skip_element(cursor);
}

tuss_result draco_read_counts(const uint8_t *data, size_t size, DracoCounts *counts) {
    Cursor cursor = {{data, size}};
    const uint8_t *magic = skip(&cursor, strlen("DRACO"));
    uint32_t major = read_fixed(&cursor, 1);
    uint32_t minor = read_fixed(&cursor, 1);
    uint32_t type = read_fixed(&cursor, 1);
    uint32_t method = read_fixed(&cursor, 1);
    uint32_t flags = read_fixed(&cursor, 2);
    if (cursor.is_damaged || memcmp(magic, "DRACO", strlen("DRACO")) != 0 || method > METHOD_EDGEBREAKER)
        return TUSS_ERROR_FORMAT;
    if (major != 2 || minor > 2 || type != TYPE_MESH)
        return TUSS_ERROR_UNSUPPORTED;
    if (flags & HAS_METADATA)
        skip_metadata(&cursor);
    *counts = (DracoCounts){0};
    if (method == METHOD_SEQUENTIAL) {
        counts->triangles = minor < 2 ? read_fixed(&cursor, 4) : read_varying(&cursor);
        counts->vertices = minor < 2 ? read_fixed(&cursor, 4) : read_varying(&cursor);
    } else {
        skip(&cursor, 1); /* the kind of traversal */
        if (minor < 2)
            read_varying(&cursor); /* a count that is never used */
        counts->vertices = read_varying(&cursor);
        counts->triangles = read_varying(&cursor);
        counts->seamed_attributes = read_fixed(&cursor, 1);
    }
    return cursor.is_damaged ? TUSS_ERROR_FORMAT : TUSS_OK;
}
