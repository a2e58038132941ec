#include "gpu/table.h"

#include <inttypes.h>
#include <string.h>

enum { WORD_BITS = 64, RANGES_PER_WRITE = 256 };

tuss_result gpu_table_reserve(tuss_device *device, GpuTable *table, size_t total) {
    const tuss_host *host = &device->host;
    uint64_t bytes = (uint64_t)total * table->record_size;
    if (bytes > device->limits.binding_bytes)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu %s are past the device's limit of %" PRIu64, total, table->name,
                    device->limits.binding_bytes / table->record_size);
    TRY(array_reserve(host, &table->records, &table->capacity, total, table->record_size));

    size_t words = DIVIDE_UP((size_t)bytes, GPU_TABLE_CHUNK * WORD_BITS);
    TRY(ARRAY_RESERVE(host, table->changed, words));
    while (table->changed.count < words)
        table->changed.data[table->changed.count++] = 0;
    return TUSS_OK;
}

void *gpu_table_edit(GpuTable *table, size_t first, size_t count) {
    size_t end = DIVIDE_UP((first + count) * table->record_size, GPU_TABLE_CHUNK);
    for (size_t chunk = first * table->record_size / GPU_TABLE_CHUNK; chunk < end; chunk++)
        table->changed.data[chunk / WORD_BITS] |= UINT64_C(1) << chunk % WORD_BITS;
    table->has_changed = true;
    return table->records ? (char *)table->records + first * table->record_size : NULL;
}

void *gpu_table_append(GpuTable *table, size_t count) {
    void *first = gpu_table_edit(table, table->count, count);
    table->count += count;
    return count > 0 ? memset(first, 0, count * table->record_size) : first;
}

/* The first chunk from `chunk` on whose bit is `wanted`, or `end`. */
static size_t find_chunk(const uint64_t *bits, size_t chunk, size_t end, bool wanted) {
    while (chunk < end) {
        uint64_t rest = (wanted ? bits[chunk / WORD_BITS] : ~bits[chunk / WORD_BITS]) >> chunk % WORD_BITS;
        if (rest & 1)
            return chunk;
        chunk += rest ? 1 : WORD_BITS - chunk % WORD_BITS;
    }
    return end;
}

tuss_result gpu_table_upload(tuss_device *device, GpuTable *table) {
    if (table->buffer && !table->has_changed)
        return TUSS_OK;
    /* Large tables are most of a scene's memory, and copying on the GPU is cheap, so they grow in small steps. */
    size_t bytes = table->count * table->record_size;
    double headroom = bytes < 65536 ? 0.5 : 1.0 / 32;
    if (gpu_can(device, GPU_STORAGE_TABLES)) {
        TRY(gpu_buffer_reserve(device, &table->buffer, table->account, bytes, headroom, bytes));
    } else if (!table->buffer || table->buffer->size < bytes) {
        TRY(gpu_table_buffer_reserve(device, &table->buffer, table->account, bytes, headroom));
        gpu_table_edit(table, 0, table->count);
    }

    size_t end = DIVIDE_UP(bytes, GPU_TABLE_CHUNK);
    size_t chunk = find_chunk(table->changed.data, 0, end, true);
    while (chunk < end) {
        GpuRange ranges[RANGES_PER_WRITE];
        size_t count = 0;
        for (; count < RANGES_PER_WRITE && chunk < end; count++) {
            size_t after = find_chunk(table->changed.data, chunk, end, false);
            ranges[count].offset = chunk * GPU_TABLE_CHUNK;
            ranges[count].size = MIN(after * GPU_TABLE_CHUNK, bytes) - ranges[count].offset;
            chunk = find_chunk(table->changed.data, after, end, true);
        }
        TRY(gpu_buffer_write_ranges(device, table->buffer, 0, table->records, ranges, count));
    }
    for (size_t word = 0; word < table->changed.count; word++)
        table->changed.data[word] = 0;
    table->has_changed = false;
    return TUSS_OK;
}

void gpu_table_free(tuss_device *device, GpuTable *table) {
    gpu_buffer_destroy(device, &table->buffer);
    host_free(&device->host, table->records);
    ARRAY_FREE(&device->host, table->changed);
    *table = (GpuTable){.name = table->name, .account = table->account, .record_size = table->record_size};
}
