/* An array of records that the CPU edits and shaders read. Only the parts that changed are uploaded. */
#ifndef GPU_TABLE_H
#define GPU_TABLE_H

#include "base/array.h"
#include "gpu/gpu.h"

/* Changes are tracked in chunks of this many bytes. */
enum { GPU_TABLE_CHUNK = 128 };

typedef struct GpuTable {
    const char *name; /* plural, for messages */
    GpuAccount account;
    size_t record_size;
    void *records;
    size_t count, capacity;
    ARRAY(uint64_t) changed; /* a bit for each chunk */
    bool has_changed;
    GpuBuffer *buffer;
} GpuTable;

#define GPU_TABLE_OF(Type, table_name, table_account) \
    ((GpuTable){.name = (table_name), .account = (table_account), .record_size = sizeof(Type)})

/* Makes room for `total` records, within the binding limit. The GPU's copy grows when it is uploaded. */
tuss_result gpu_table_reserve(tuss_device *device, GpuTable *table, size_t total);

/* Marks records as changed, and returns the first. */
void *gpu_table_edit(GpuTable *table, size_t first, size_t count);

/* Adds zeroed records, for which there is room, and returns the first. */
void *gpu_table_append(GpuTable *table, size_t count);

/* After this the table can be bound, even if it is empty. */
tuss_result gpu_table_upload(tuss_device *device, GpuTable *table);
void gpu_table_free(tuss_device *device, GpuTable *table);

static inline GpuBinding gpu_table_binding(const GpuTable *table) {
    return gpu_read_table(table->buffer);
}

#endif
