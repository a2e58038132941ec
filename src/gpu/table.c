#include "gpu/table.h"

#include "base/bits.h"
#include "base/platform.h"
#include "shared/scatter.h"

#include <inttypes.h>
#include <string.h>

extern const GpuShader shader_copy_table, shader_scatter;

enum {
    MOST_RANGES = 32, /* each is a copy of its own; past this many, short ones are scattered by a shader */
    LONG_RUN = 256,   /* chunks */
    LOOK_AHEAD = 32,  /* chunks */
    SCATTER_GROUPS = 4096,
    LEAST_COPIED_BYTES = 1 << 20, /* a smaller texture that grows is uploaded again */
};

_Static_assert(GPU_TABLE_CHUNK == CHUNK_VECTORS * sizeof(Vector), "the shader copies whole chunks");

/* Records start on a chunk's boundary, so that a chunk is one line of a processor's cache and not parts of two. The
 * byte before them says how far into their block that is. */
static uint8_t *block_of(const GpuTable *table) {
    uint8_t *records = table->records;
    return records ? records - records[-1] : NULL;
}

static tuss_result grow_records(const tuss_host *host, GpuTable *table, size_t total) {
    uint8_t *block = block_of(table);
    size_t old_offset = block ? (size_t)((uint8_t *)table->records - block) : 0;
    size_t old_bytes = table->capacity * table->record_size;
    size_t spare = DIVIDE_UP(GPU_TABLE_CHUNK, table->record_size);
    size_t capacity = table->capacity;
    TRY(array_reserve(host, &block, &capacity, total + spare, table->record_size));
    size_t offset = GPU_TABLE_CHUNK - (uintptr_t)block % GPU_TABLE_CHUNK;
    if (offset != old_offset)
        memmove(block + offset, block + old_offset, old_bytes);
    block[offset - 1] = (uint8_t)offset;
    table->records = block + offset;
    table->capacity = capacity - spare;
    return TUSS_OK;
}

tuss_result gpu_table_reserve(tuss_device *device, GpuTable *table, size_t total) {
    const tuss_host *host = &device->host;
    uint64_t bytes = (uint64_t)total * table->record_size;
    if (bytes > device->limits.binding_bytes)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu %s are past the device's limit of %" PRIu64, total, table->name,
                    device->limits.binding_bytes / table->record_size);
    if (total > table->capacity)
        TRY(grow_records(host, table, total));

    size_t words = DIVIDE_UP((size_t)bytes, GPU_TABLE_CHUNK * WORD_BITS);
    TRY(ARRAY_RESERVE(host, table->changed, words));
    while (table->changed.count < words)
        table->changed.data[table->changed.count++] = 0;
    return TUSS_OK;
}

void *gpu_table_append(GpuTable *table, size_t count) {
    void *first = gpu_table_edit(table, table->count, count);
    table->count += count;
    return count > 0 ? memset(first, 0, count * table->record_size) : first;
}

void *gpu_table_put(GpuTable *table, size_t first, size_t count) {
    if (first + count > table->count)
        gpu_table_append(table, first + count - table->count);
    return gpu_table_edit(table, first, count);
}

static void dispatch(tuss_device *device, const GpuShader *shader, GpuBinding first, GpuBinding second,
                     ScatterParameters parameters) {
    GpuArguments arguments = {{first, second}, &parameters, sizeof parameters};
    uint32_t groups = MIN(DIVIDE_UP(parameters.vector_count, SCATTER_GROUP_SIZE), SCATTER_GROUPS);
    gpu_dispatch(device, &(GpuDispatch){shader, arguments, {groups}});
}

static void dispatch_scatter(tuss_device *device, GpuBuffer *source, ScatterParameters parameters, GpuBuffer *table) {
    dispatch(device, &shader_scatter, (GpuBinding){GPU_READ, source}, gpu_write_table(table), parameters);
}

void gpu_copy_to_table(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *table) {
    dispatch_scatter(device, source, (ScatterParameters){(uint32_t)(size / sizeof(Vector))}, table);
}

static tuss_result scatter(tuss_device *device, GpuTable *table, const uint32_t *chunks, size_t count) {
    size_t bytes = table->count * table->record_size;
    size_t size = count * GPU_TABLE_CHUNK;
    size_t total = ROUND_UP(size + count * sizeof *chunks, sizeof(Vector));
    TRY(gpu_buffer_reserve(device, &table->scattered, GPU_ACCOUNT_LISTS, total, 0.5, 0));
    char *packed = host_allocate(&device->host, total, 1);
    if (!packed)
        return TUSS_ERROR_HOST_MEMORY;
    const char *records = table->records;
    for (size_t i = 0; i + 1 < count; i++) {
        PREFETCH(records + (size_t)chunks[MIN(i + LOOK_AHEAD, count - 2)] * GPU_TABLE_CHUNK);
        memcpy(packed + i * GPU_TABLE_CHUNK, records + (size_t)chunks[i] * GPU_TABLE_CHUNK, GPU_TABLE_CHUNK);
    }
    size_t last = (size_t)chunks[count - 1] * GPU_TABLE_CHUNK; /* it may pass the end of the table */
    memset(packed + size - GPU_TABLE_CHUNK, 0, total - size + GPU_TABLE_CHUNK);
    memcpy(packed + size - GPU_TABLE_CHUNK, records + last, MIN(GPU_TABLE_CHUNK, bytes - last));
    memcpy(packed + size, chunks, count * sizeof *chunks);
    tuss_result result = gpu_buffer_write(device, table->scattered, 0, packed, total);
    host_free(&device->host, packed);
    TRY(result);
    dispatch_scatter(device, table->scattered, (ScatterParameters){(uint32_t)(size / sizeof(Vector)), true},
                     table->buffer);
    return gpu_take_failure(device);
}

/* What is still to be sent. */
typedef struct Changes {
    GpuRange ranges[MOST_RANGES];
    size_t range_count;
    bool scatters;
    ARRAY(uint32_t) chunks;
} Changes;

static tuss_result send(tuss_device *device, GpuTable *table, Changes *changes) {
    TRY(gpu_buffer_write_ranges(device, table->buffer, 0, table->records, changes->ranges, changes->range_count));
    if (changes->chunks.count > 0)
        TRY(scatter(device, table, changes->chunks.data, changes->chunks.count));
    changes->range_count = changes->chunks.count = 0;
    return TUSS_OK;
}

static tuss_result send_changes(tuss_device *device, GpuTable *table, Changes *changes) {
    size_t bytes = table->count * table->record_size;
    size_t end = MIN(DIVIDE_UP(bytes, GPU_TABLE_CHUNK), table->end_chunk);
    size_t most_chunks = device->limits.binding_bytes / (2 * GPU_TABLE_CHUNK) - LONG_RUN;
    for (size_t chunk = table->first_chunk; (chunk = bits_find(table->changed.data, chunk, end, true)) < end;) {
        size_t after = bits_find(table->changed.data, chunk, end, false);
        if (changes->scatters && after - chunk < LONG_RUN) {
            after = MIN(ROUND_UP(after, WORD_BITS), end); /* runs that start in the same word come along */
            TRY(ARRAY_RESERVE(&device->host, changes->chunks, changes->chunks.count + after - chunk));
            changes->chunks.count +=
                bits_list(table->changed.data, chunk, after, changes->chunks.data + changes->chunks.count);
        } else {
            uint64_t offset = chunk * GPU_TABLE_CHUNK;
            changes->ranges[changes->range_count++] = (GpuRange){offset, MIN(after * GPU_TABLE_CHUNK, bytes) - offset};
        }
        chunk = after;
        if (changes->range_count == MOST_RANGES || changes->chunks.count > most_chunks) {
            TRY(send(device, table, changes));
            changes->scatters = gpu_can(device, TUSS_CAPABILITY_COMPUTE);
        }
    }
    return send(device, table, changes);
}

static tuss_result grow_texture(tuss_device *device, GpuTable *table, size_t bytes) {
    GpuBuffer *grown = NULL;
    TRY(gpu_table_buffer_reserve_as(table->name, device, &grown, table->account, bytes, 0.25));
    bool copies = table->buffer->size >= LEAST_COPIED_BYTES && gpu_can(device, TUSS_CAPABILITY_COMPUTE);
    if (copies)
        dispatch(device, &shader_copy_table, gpu_write_table(grown), gpu_read_table(table->buffer),
                 (ScatterParameters){(uint32_t)(table->buffer->size / sizeof(Vector))});
    if (!copies || gpu_failure(device) != TUSS_OK)
        gpu_table_edit(table, 0, table->count);
    gpu_buffer_destroy(device, &table->buffer);
    table->buffer = grown;
    return TUSS_OK;
}

tuss_result gpu_table_upload(tuss_device *device, GpuTable *table) {
    if (table->buffer && table->end_chunk == 0)
        return TUSS_OK;
    /* Large tables are most of a scene's memory, and copying on the GPU is cheap, so they grow in small steps. */
    size_t bytes = table->count * table->record_size;
    double headroom = bytes < 65536 ? 0.5 : 1.0 / 32;
    if (gpu_can(device, GPU_STORAGE_TABLES)) {
        TRY(gpu_buffer_reserve_as(table->name, device, &table->buffer, table->account, bytes, headroom, bytes));
    } else if (!table->buffer) {
        TRY(gpu_table_buffer_reserve_as(table->name, device, &table->buffer, table->account, bytes, headroom));
    } else if (table->buffer->size < bytes) {
        TRY(grow_texture(device, table, bytes));
    }

    Changes changes = {0};
    tuss_result result = send_changes(device, table, &changes);
    ARRAY_FREE(&device->host, changes.chunks);
    TRY(result);
    gpu_table_forget_changes(table, 0);
    return TUSS_OK;
}

void gpu_table_forget_changes(GpuTable *table, size_t first) {
    size_t chunk = MAX(first * table->record_size / GPU_TABLE_CHUNK, table->first_chunk);
    for (size_t word = chunk / WORD_BITS; word * WORD_BITS < table->end_chunk; word++)
        table->changed.data[word] &= word == chunk / WORD_BITS ? (UINT64_C(1) << chunk % WORD_BITS) - 1 : 0;
    table->end_chunk = chunk > table->first_chunk ? MIN(table->end_chunk, chunk) : 0;
}

void gpu_table_free(tuss_device *device, GpuTable *table) {
    gpu_buffer_destroy(device, &table->buffer);
    gpu_buffer_destroy(device, &table->scattered);
    host_free(&device->host, block_of(table));
    ARRAY_FREE(&device->host, table->changed);
    *table = (GpuTable){.name = table->name, .account = table->account, .record_size = table->record_size};
}
