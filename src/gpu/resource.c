/* Buffers and textures: their growth, and the count of their bytes. */
#include "gpu/backend.h"

#include <inttypes.h>

tuss_result gpu_buffer_reserve(tuss_device *device, GpuBuffer **buffer, GpuAccount account, uint64_t size,
                               double headroom, uint64_t keep) {
    if (*buffer && (*buffer)->size >= size)
        return TUSS_OK;
    size = ROUND_UP(MAX(size + (uint64_t)((double)size * headroom), 1), GPU_ALIGNMENT);
    GpuBuffer *grown;
    TRY(device->backend->buffer_create(device, account, size, &grown));
    device->bytes[account] += size;
    if (*buffer)
        gpu_buffer_copy(device, *buffer, (GpuRange){0, MIN(keep, (*buffer)->size)}, grown, 0);
    gpu_buffer_destroy(device, buffer);
    *buffer = grown;
    return TUSS_OK;
}

void gpu_buffer_destroy(tuss_device *device, GpuBuffer **buffer) {
    if (!*buffer)
        return;
    device->bytes[(*buffer)->account] -= (*buffer)->size;
    device->backend->buffer_destroy(device, *buffer);
    *buffer = NULL;
}

tuss_result gpu_buffer_write_ranges(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                    const GpuRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++)
        device->counters.uploaded_bytes += ranges[i].size;
    return count > 0 ? device->backend->buffer_write(device, buffer, offset, data, ranges, count) : TUSS_OK;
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

const void *gpu_buffer_view(tuss_device *device, GpuBuffer *buffer) {
    return device->backend->buffer_view(device, buffer);
}

uint32_t gpu_format_size(GpuFormat format) {
    switch (format) {
    case GPU_FORMAT_RG32_UINT:
        return 8;
    case GPU_FORMAT_RGB32_FLOAT:
        return 12;
    case GPU_FORMAT_RGBA32_UINT:
    case GPU_FORMAT_RGBA32_FLOAT:
        return 16;
    default:
        return 4;
    }
}

static GpuAccount account_of(const GpuTexture *texture) {
    return texture->desc.usage == GPU_USAGE_MATERIAL ? GPU_ACCOUNT_MATERIALS : GPU_ACCOUNT_IMAGES;
}

tuss_result gpu_texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture) {
    if (MAX(desc->width, desc->height) > device->caps.texture_limit)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "an image of %" PRIu32 " x %" PRIu32 " pixels is past the device's limit of %" PRIu32 " a side",
                    desc->width, desc->height, device->caps.texture_limit);
    GpuTextureDesc complete = *desc;
    complete.levels = MAX(desc->levels, 1);
    TRY(device->backend->texture_create(device, &complete, texture));
    (*texture)->desc.pixels = NULL;
    device->bytes[account_of(*texture)] += (*texture)->bytes;
    return TUSS_OK;
}

tuss_result gpu_texture_resize(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture) {
    if (*texture && (*texture)->desc.width == desc->width && (*texture)->desc.height == desc->height)
        return TUSS_OK;
    GpuTexture *resized;
    TRY(gpu_texture_create(device, desc, &resized));
    gpu_texture_destroy(device, texture);
    *texture = resized;
    return TUSS_OK;
}

void gpu_texture_destroy(tuss_device *device, GpuTexture **texture) {
    if (!*texture)
        return;
    device->bytes[account_of(*texture)] -= (*texture)->bytes;
    device->backend->texture_destroy(device, *texture);
    *texture = NULL;
}

void gpu_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target) {
    device->backend->texture_copy(device, texture, rect, target);
}
