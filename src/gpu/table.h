/* An array of records that the CPU edits and shaders read. Only the parts that changed are uploaded. */
#ifndef GPU_TABLE_H
#define GPU_TABLE_H

#include "base/array.h"
#include "gpu/gpu.h"

/* Changes are tracked in chunks of this many bytes. */
enum { GPU_TABLE_CHUNK = 64 };

typedef struct GpuTable {
    const char *name; /* plural, for messages */
    GpuAccount account;
    size_t record_size;
    void *records;
    size_t count, capacity;
    ARRAY(uint64_t) changed;       /* a bit for each chunk, ... */
    size_t first_chunk, end_chunk; /* ... all of which lie between these */
    GpuBuffer *buffer;
    GpuBuffer *scattered; /* many small changes on their way to their places */
} GpuTable;

#define GPU_TABLE_OF(Type, table_name, table_account) \
    ((GpuTable){.name = (table_name), .account = (table_account), .record_size = sizeof(Type)})

/* Makes room for `total` records, within the binding limit. The GPU's copy grows when it is uploaded. */
tuss_result gpu_table_reserve(tuss_device *device, GpuTable *table, size_t total);

/* Says that records may be about to change. Jobs may then edit or mark them, if no two share a run of 64 chunks: for
 * records that were expected already, this writes nothing. */
static inline void gpu_table_expect_changes(GpuTable *table, size_t first, size_t count) {
    size_t chunk = first * table->record_size / GPU_TABLE_CHUNK;
    size_t end = DIVIDE_UP((first + count) * table->record_size, GPU_TABLE_CHUNK);
    if (table->end_chunk == 0 || chunk < table->first_chunk)
        table->first_chunk = chunk;
    if (end > table->end_chunk)
        table->end_chunk = end;
}

/* For a change that was expected. */
static inline void gpu_table_mark_chunk(const GpuTable *table, size_t chunk) {
    table->changed.data[chunk / 64] |= UINT64_C(1) << chunk % 64;
}

/* Marks records as changed, and returns the first. */
static inline void *gpu_table_edit(GpuTable *table, size_t first, size_t count) {
    size_t end = DIVIDE_UP((first + count) * table->record_size, GPU_TABLE_CHUNK);
    if (count > 0)
        gpu_table_expect_changes(table, first, count);
    for (size_t chunk = first * table->record_size / GPU_TABLE_CHUNK; count > 0 && chunk < end;
         chunk = (chunk | 63) + 1)
        table->changed.data[chunk / 64] |= UINT64_MAX >> (64 - MIN(end - chunk, 64)) << chunk % 64;
    return table->records ? (char *)table->records + first * table->record_size : NULL;
}

/* Adds zeroed records, for which there is room, and returns the first. */
void *gpu_table_append(GpuTable *table, size_t count);

/* As gpu_table_edit, but first appends as many records as it takes. */
void *gpu_table_put(GpuTable *table, size_t first, size_t count);

/* After this the table can be bound, even if it is empty. */
tuss_result gpu_table_upload(tuss_device *device, GpuTable *table);

/* From record `first` on, which starts a chunk. */
void gpu_table_forget_changes(GpuTable *table, size_t first);
void gpu_table_free(tuss_device *device, GpuTable *table);

static inline GpuBinding gpu_table_binding(const GpuTable *table) {
    return gpu_read_table(table->buffer);
}

/* Copies the start of a plain buffer into a table's, with a compute shader. */
void gpu_copy_to_table(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *table);

#endif
