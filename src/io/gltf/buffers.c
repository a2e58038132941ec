/* Buffers and their views, with EXT_meshopt_compression and KHR_meshopt_compression. Each is loaded on first use, so a
 * fallback buffer never is. */
#include "io/gltf/field.h"

#include <inttypes.h>
#include <meshoptimizer.h>

enum { STRIDE_LIMIT = 256 };

struct BufferView {
    Bytes bytes; /* no data until it is read */
    size_t stride;
};

typedef enum Mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } Mode;
typedef enum Filter { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOR } Filter;

tuss_result buffers_begin(Reader *reader) {
    reader->buffers = reader_allocate_zeroed(reader, field_item_count(reader, "buffers"), sizeof *reader->buffers);
    reader->views = reader_allocate_zeroed(reader, field_item_count(reader, "bufferViews"), sizeof *reader->views);
    return reader_status(reader);
}

static tuss_result load_buffer(Reader *reader, uint32_t index) {
    Field buffer = field_item(reader, "buffers", index);
    field_require(&buffer, "byteLength");
    uint64_t length = field_integer(&buffer, "byteLength", 0);
    TRY(reader_status(reader));
    Field uri = field_member(&buffer, "uri");
    Bytes bytes = reader->binary_chunk;
    if (uri.json) {
        Contents contents;
        Problem problem;
        tuss_result result = uri_load(reader, uri.json, &contents, &problem);
        if (result != TUSS_OK && result != TUSS_ERROR_HOST_MEMORY)
            field_fail(&uri, result, "%s", problem.text);
        TRY(result);
        TRY(reader_keep(reader, contents));
        bytes = (Bytes){contents.data, contents.size};
    } else if (index > 0 || !bytes.data) {
        return FIELD_FAIL(&buffer, TUSS_ERROR_FORMAT, "has no uri, and is not a GLB's binary chunk");
    }
    if (bytes.size < length)
        return FIELD_FAIL(&buffer, TUSS_ERROR_FORMAT, "is truncated: it has %zu of %" PRIu64 " bytes", bytes.size,
                          length);
    reader->buffers[index] = (Bytes){bytes.data, (size_t)length};
    return TUSS_OK;
}

/* A view and its compression name their bytes in the same way. */
static tuss_result read_range(const Field *range, Bytes *bytes) {
    Reader *reader = range->reader;
    field_require(range, "buffer");
    field_require(range, "byteLength");
    uint32_t index = field_index(range, "buffer", "buffers");
    uint64_t offset = field_integer(range, "byteOffset", 0);
    uint64_t length = field_integer(range, "byteLength", 0);
    TRY(reader_status(reader));
    if (!reader->buffers[index].data)
        TRY(load_buffer(reader, index));
    Bytes buffer = reader->buffers[index];
    if (offset + length > buffer.size)
        return FIELD_FAIL(range, TUSS_ERROR_FORMAT,
                          "is out of range: it ends at byte %" PRIu64 ", and buffers[%u] has %zu", offset + length,
                          index, buffer.size);
    *bytes = (Bytes){buffer.data + offset, (size_t)length};
    return TUSS_OK;
}

/* meshoptimizer only asserts these. */
static bool is_valid_layout(Mode mode, Filter filter, uint64_t count, uint64_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) && (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_COLOR)
        return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= STRIDE_LIMIT && stride % 4 == 0;
}

static tuss_result decompress(const Field *compression, Bytes *bytes) {
    static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                              meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    field_require(compression, "mode");
    field_require(compression, "count");
    Mode mode = field_choice(compression, "mode", mode_names, COUNT_OF(mode_names));
    Filter filter = field_choice(compression, "filter", filter_names, COUNT_OF(filter_names));
    uint64_t count = field_integer(compression, "count", 0);
    uint64_t stride = field_integer(compression, "byteStride", 0);
    Bytes source;
    TRY(read_range(compression, &source));
    if (!is_valid_layout(mode, filter, count, stride))
        return FIELD_FAIL(compression, TUSS_ERROR_FORMAT,
                          "has a count of %" PRIu64 " and a byteStride of %" PRIu64
                          ", which do not suit mode %s with filter %s",
                          count, stride, mode_names[mode], filter_names[filter]);
    if (count * stride > UINT32_MAX)
        return FIELD_FAIL(compression, TUSS_ERROR_LIMIT, "expands to %" PRIu64 " bytes, past the limit of 4 GiB",
                          count * stride);
    uint8_t *plain = reader_allocate(compression->reader, (size_t)count, (size_t)stride);
    TRY(reader_status(compression->reader));
    if (decoders[mode](plain, (size_t)count, (size_t)stride, source.data, source.size) != 0)
        return FIELD_FAIL(compression, TUSS_ERROR_FORMAT, "has damaged data");
    if (filters[filter])
        filters[filter](plain, (size_t)count, (size_t)stride);
    *bytes = (Bytes){plain, (size_t)(count * stride)};
    return TUSS_OK;
}

static tuss_result load_view(Reader *reader, uint32_t index) {
    Field view = field_item(reader, "bufferViews", index);
    uint64_t stride = field_integer(&view, "byteStride", 0);
    if (stride > STRIDE_LIMIT)
        return FIELD_FAIL(&view, TUSS_ERROR_FORMAT, "has a byteStride of %" PRIu64 ", which is over %d", stride,
                          STRIDE_LIMIT);
    reader->views[index].stride = (size_t)stride;
    Field compression = field_extension(&view, "KHR_meshopt_compression");
    if (!compression.json)
        compression = field_extension(&view, "EXT_meshopt_compression");
    Bytes *bytes = &reader->views[index].bytes;
    return compression.json ? decompress(&compression, bytes) : read_range(&view, bytes);
}

tuss_result buffer_view_read(Reader *reader, uint32_t index, Bytes *bytes, size_t *stride) {
    if (!reader->views[index].bytes.data)
        TRY(load_view(reader, index));
    *bytes = reader->views[index].bytes;
    if (stride)
        *stride = reader->views[index].stride;
    return TUSS_OK;
}
