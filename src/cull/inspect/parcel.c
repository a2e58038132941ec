#include "cull/inspect/inspect.h"

#include <string.h>

tuss_result parcel_from_memory(tuss_device *device, const void *memory, size_t size, Parcel *parcel) {
    if (!(parcel->memory = host_allocate(&device->host, size, 1)))
        return TUSS_ERROR_HOST_MEMORY;
    if (size > 0)
        memcpy(parcel->memory, memory, size);
    return TUSS_OK;
}

tuss_result parcel_from_texture(tuss_device *device, GpuTexture *texture, GpuRect rect, Parcel *parcel) {
    uint64_t size = (uint64_t)rect.width * rect.height * gpu_format_size(texture->desc.format);
    TRY(gpu_buffer_reserve(device, &parcel->readback, GPU_ACCOUNT_READBACK, size, 0, 0));
    if (size > 0)
        gpu_texture_copy(device, texture, rect, parcel->readback);
    return TUSS_OK;
}

tuss_result parcel_from_buffer(tuss_device *device, GpuBuffer *buffer, GpuRange range, Parcel *parcel) {
    if (buffer->texels) {
        GpuRect rows = {0, 0, buffer->texels->desc.width, (uint32_t)DIVIDE_UP(range.size, GPU_TABLE_ROW_BYTES)};
        return parcel_from_texture(device, buffer->texels, rows, parcel);
    }
    TRY(gpu_buffer_reserve(device, &parcel->readback, GPU_ACCOUNT_READBACK, range.size, 0, 0));
    gpu_buffer_copy(device, buffer, range, parcel->readback, 0);
    return TUSS_OK;
}

const void *parcel_open(tuss_device *device, const Parcel *parcel) {
    return parcel->readback ? gpu_buffer_view(device, parcel->readback) : parcel->memory;
}

void parcel_free(tuss_device *device, Parcel *parcel) {
    gpu_buffer_destroy(device, &parcel->readback);
    host_free(&device->host, parcel->memory);
    parcel->memory = NULL;
}
