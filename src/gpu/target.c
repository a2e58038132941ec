/* What the back ends' targets have in common, and flattening depth for them. */
#include "gpu/backend.h"

extern const GpuShader shader_flatten_depth;

enum { FLATTEN_SIDE = 8 };

tuss_result gpu_target_create(tuss_target filled, tuss_target **target) {
    const tuss_device *device = filled.device;
    if (MIN(filled.width, filled.height) == 0 || MAX(filled.width, filled.height) > device->limits.texture_side)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "a target is %.0f x %.0f, but each side must be from 1 to %.0f",
                    (double)filled.width, (double)filled.height, (double)device->limits.texture_side);
    if (!(*target = host_allocate(&device->host, 1, sizeof **target)))
        return TUSS_ERROR_HOST_MEMORY;
    **target = filled;
    return TUSS_OK;
}

void tuss_target_destroy(tuss_target *target) {
    if (!target)
        return;
    gpu_texture_destroy(target->device, &target->color);
    gpu_texture_destroy(target->device, &target->depth);
    host_free(&target->device->host, target);
}

tuss_result gpu_target_check(const tuss_device *device, const tuss_target *target, GpuRect rect) {
    if (!target || target->device != device)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "the target is NULL, or of another device");
    if ((uint64_t)rect.x + rect.width > target->width || (uint64_t)rect.y + rect.height > target->height)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT,
                    "a view of %.0f x %.0f at %.0f, %.0f does not fit in its target", (double)rect.width,
                    (double)rect.height, (double)rect.x, (double)rect.y);
    return TUSS_OK;
}

void gpu_texture_take(tuss_device *device, GpuTexture *texture) {
    if (texture && device->backend->texture_exchange)
        device->backend->texture_exchange(device, texture, true);
}

void gpu_texture_give_back(tuss_device *device, GpuTexture *texture) {
    if (texture && device->backend->texture_exchange)
        device->backend->texture_exchange(device, texture, false);
}

tuss_result gpu_depth_flatten(tuss_device *device, GpuTexture *samples, GpuTexture **flat) {
    bool computes = gpu_can(device, TUSS_CAPABILITY_COMPUTE);
    GpuTextureDesc desc = {computes ? GPU_USAGE_STORAGE : GPU_USAGE_TARGET,
                           computes ? GPU_FORMAT_R32_FLOAT : GPU_FORMAT_DEPTH32, samples->desc.width,
                           samples->desc.height};
    TRY(gpu_texture_resize(device, &desc, flat));
    if (!computes)
        return device->backend->depth_flatten(device, samples, *flat);
    gpu_dispatch(device, &(GpuDispatch){&shader_flatten_depth,
                                        {{{GPU_IMAGE, .texture = *flat}, {GPU_SAMPLE, .texture = samples}}},
                                        {DIVIDE_UP(desc.width, FLATTEN_SIDE), DIVIDE_UP(desc.height, FLATTEN_SIDE)}});
    return TUSS_OK;
}
