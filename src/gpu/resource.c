/* Buffers and textures: their growth, and the count of their bytes. */
#include "gpu/backend.h"

#include <inttypes.h>
#include <tussock/stats.h>

enum { TEXEL_BYTES = 16 };

static uint64_t with_headroom(uint64_t size, double headroom) {
    return ROUND_UP(MAX(size + (uint64_t)((double)size * headroom), 1), GPU_ALIGNMENT);
}

static tuss_result check_memory(const tuss_device *device, GpuAccount account, uint64_t bytes) {
    if (bytes > device->limits.object_bytes)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "a buffer or an image of %" PRIu64 " bytes is past the device's limit of %" PRIu64, bytes,
                    device->limits.object_bytes);
    uint64_t limit = device->limits.memory_bytes;
    if (limit == 0 || account == GPU_ACCOUNT_READBACK || tuss_device_get_memory(device).total + bytes <= limit)
        return TUSS_OK;
    return FAIL(&device->host, TUSS_ERROR_GPU_MEMORY,
                "out of GPU memory: %" PRIu64 " more bytes would pass the memory_limit of %" PRIu64, bytes, limit);
}

static tuss_result create_texture(const char *name, tuss_device *device, const GpuTextureDesc *desc, GpuAccount account,
                                  GpuTexture **texture) {
    if (MAX(desc->width, desc->height) > device->limits.texture_side)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "an image of %" PRIu32 " x %" PRIu32 " pixels is past the device's limit of %" PRIu32 " a side",
                    desc->width, desc->height, device->limits.texture_side);
    GpuTextureDesc complete = *desc;
    complete.levels = MAX(desc->levels, 1);
    TRY(check_memory(device, account, gpu_level_offset(&complete, complete.levels)));
    TRY(device->backend->texture_create(device, &complete, texture));
    (*texture)->desc.pixels = NULL;
    (*texture)->account = account;
    (*texture)->name = name;
    if (device->has_names)
        device->backend->name_object(device, NULL, *texture, name);
    device->bytes[account] += (*texture)->bytes;
    return TUSS_OK;
}

tuss_result gpu_buffer_reserve_as(const char *name, tuss_device *device, GpuBuffer **buffer, GpuAccount account,
                                  uint64_t size, double headroom, uint64_t keep) {
    if (*buffer && (*buffer)->size >= size)
        return TUSS_OK;
    GpuBuffer *grown;
    uint64_t largest = device->limits.object_bytes / GPU_ALIGNMENT * GPU_ALIGNMENT;
    size = MAX(MIN(with_headroom(size, headroom), largest), with_headroom(size, 0));
    TRY(check_memory(device, account, size));
    TRY(device->backend->buffer_create(device, account, size, &grown));
    device->bytes[account] += grown->size;
    if (device->has_names)
        device->backend->name_object(device, grown, NULL, name);
    if (*buffer)
        gpu_buffer_copy(device, *buffer, (GpuRange){0, MIN(keep, (*buffer)->size)}, grown, 0);
    gpu_buffer_destroy(device, buffer);
    *buffer = grown;
    return TUSS_OK;
}

tuss_result gpu_table_buffer_reserve_as(const char *name, tuss_device *device, GpuBuffer **buffer, GpuAccount account,
                                        uint64_t size, double headroom) {
    if (gpu_can(device, GPU_STORAGE_TABLES) || (*buffer && (*buffer)->size >= size))
        return gpu_buffer_reserve_as(name, device, buffer, account, size, headroom, 0);
    size = MIN(with_headroom(size, headroom), MAX(size, device->limits.binding_bytes));
    GpuTextureDesc desc = {GPU_USAGE_TABLE, GPU_FORMAT_RGBA32_UINT,
                           (uint32_t)MIN(size, GPU_TABLE_ROW_BYTES) / TEXEL_BYTES,
                           (uint32_t)DIVIDE_UP(size, GPU_TABLE_ROW_BYTES)};
    GpuBuffer *grown = host_allocate(&device->host, 1, sizeof *grown);
    if (!grown)
        return TUSS_ERROR_HOST_MEMORY;
    *grown = (GpuBuffer){.size = size, .account = account};
    tuss_result result = create_texture(name, device, &desc, account, &grown->texels);
    if (result != TUSS_OK) {
        host_free(&device->host, grown);
        return result;
    }
    gpu_buffer_destroy(device, buffer);
    *buffer = grown;
    return TUSS_OK;
}

void gpu_buffer_destroy(tuss_device *device, GpuBuffer **buffer) {
    if (*buffer && (*buffer)->texels) {
        gpu_texture_destroy(device, &(*buffer)->texels);
        host_free(&device->host, *buffer);
    } else if (*buffer) {
        device->bytes[(*buffer)->account] -= (*buffer)->size;
        device->backend->buffer_destroy(device, *buffer);
    }
    *buffer = NULL;
}

/* A range of a table's texture is the end of one row, whole rows, and the start of another. */
static tuss_result write_texels(tuss_device *device, GpuTexture *texels, uint64_t offset, const char *data,
                                uint64_t size) {
    while (size > 0) {
        uint64_t start = offset % GPU_TABLE_ROW_BYTES;
        uint64_t width = MIN(size, GPU_TABLE_ROW_BYTES - start);
        uint64_t rows = width == GPU_TABLE_ROW_BYTES ? size / width : 1;
        GpuRect rect = {(uint32_t)start / TEXEL_BYTES, (uint32_t)(offset / GPU_TABLE_ROW_BYTES),
                        (uint32_t)width / TEXEL_BYTES, (uint32_t)rows};
        TRY(device->backend->texture_write(device, texels, rect, data));
        offset += rows * width;
        data += rows * width;
        size -= rows * width;
    }
    return TUSS_OK;
}

tuss_result gpu_buffer_write_ranges(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                    const GpuRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        device->counters.uploaded_bytes += ranges[i].size;
        if (buffer->texels)
            TRY(write_texels(device, buffer->texels, offset + ranges[i].offset, (const char *)data + ranges[i].offset,
                             ranges[i].size));
    }
    return count > 0 && !buffer->texels ? device->backend->buffer_write(device, buffer, offset, data, ranges, count)
                                        : TUSS_OK;
}

tuss_result gpu_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data, uint64_t size) {
    return gpu_buffer_write_ranges(device, buffer, offset, data, &(GpuRange){0, size}, size > 0);
}

void gpu_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range) {
    if (range.size > 0)
        device->backend->buffer_clear(device, buffer, range);
}

void gpu_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset) {
    if (range.size > 0)
        device->backend->buffer_copy(device, source, range, target, offset);
}

tuss_result gpu_buffer_download(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *target) {
    if (device->backend->buffer_download)
        return device->backend->buffer_download(device, source, size, target);
    gpu_buffer_copy(device, source, (GpuRange){0, size}, target, 0);
    return TUSS_OK;
}

void gpu_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer) {
    device->backend->buffer_expect_writes(device, buffer);
}

const void *gpu_buffer_view(tuss_device *device, GpuBuffer *buffer) {
    return device->backend->buffer_view(device, buffer);
}

uint32_t gpu_format_size(GpuFormat format) {
    switch (format) {
    case GPU_FORMAT_RGBA16_FLOAT:
    case GPU_FORMAT_RG32_UINT:
        return 8;
    case GPU_FORMAT_RGBA32_UINT:
    case GPU_FORMAT_RGBA32_FLOAT:
        return 16;
    default:
        return 4;
    }
}

GpuRect gpu_level_rect(const GpuTextureDesc *desc, uint32_t level) {
    return (GpuRect){0, 0, MAX(desc->width >> level, 1), MAX(desc->height >> level, 1)};
}

uint64_t gpu_level_offset(const GpuTextureDesc *desc, uint32_t level) {
    uint64_t pixels = 0;
    while (level-- > 0)
        pixels += (uint64_t)gpu_level_rect(desc, level).width * gpu_level_rect(desc, level).height;
    return pixels * gpu_format_size(desc->format) * (desc->is_multisampled ? GPU_SAMPLES : 1);
}

tuss_result gpu_texture_create_as(const char *name, tuss_device *device, const GpuTextureDesc *desc,
                                  GpuTexture **texture) {
    return create_texture(name, device, desc,
                          desc->usage == GPU_USAGE_MATERIAL ? GPU_ACCOUNT_MATERIALS : GPU_ACCOUNT_IMAGES, texture);
}

tuss_result gpu_texture_resize_as(const char *name, tuss_device *device, const GpuTextureDesc *desc,
                                  GpuTexture **texture) {
    if (*texture && (*texture)->desc.width == desc->width && (*texture)->desc.height == desc->height)
        return TUSS_OK;
    GpuTexture *resized;
    TRY(gpu_texture_create_as(name, device, desc, &resized));
    gpu_texture_destroy(device, texture);
    *texture = resized;
    return TUSS_OK;
}

void gpu_texture_destroy(tuss_device *device, GpuTexture **texture) {
    if (!*texture)
        return;
    device->bytes[(*texture)->account] -= (*texture)->bytes;
    device->backend->texture_destroy(device, *texture);
    *texture = NULL;
}

tuss_result gpu_texture_write(tuss_device *device, GpuTexture *texture, const void *pixels) {
    return device->backend->texture_write(device, texture, gpu_level_rect(&texture->desc, 0), pixels);
}

void gpu_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target) {
    device->backend->texture_copy(device, texture, rect, target);
}
