/* Lends the host the device's own objects. */
#include "gpu/vulkan/context.h"

tuss_result vulkan_check_device(const tuss_device *device, bool has_arguments) {
    if (!device || !has_arguments)
        return FAIL(device ? &device->host : NULL, TUSS_ERROR_ARGUMENT, "an argument of a call for Vulkan is NULL");
    if (device->backend->first_tier != vulkan_backend.first_tier)
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED, "the device runs on %s, not on Vulkan", device->info.api);
    return TUSS_OK;
}

tuss_result tuss_vulkan_get_handles(const tuss_device *device, tuss_vulkan_handles *handles) {
    TRY(vulkan_check_device(device, handles != NULL));
    const Vulkan *vulkan = (const Vulkan *)device;
    *handles = (tuss_vulkan_handles){vulkan->api.vkGetInstanceProcAddr,
                                     vulkan->instance.handle,
                                     vulkan->adapter.handle,
                                     vulkan->device,
                                     vulkan->queue,
                                     vulkan->adapter.queue_family};
    return TUSS_OK;
}

tuss_result tuss_vulkan_get_buffer(const tuss_device *device, const tuss_buffer *buffer, VkBuffer *handle) {
    TRY(vulkan_check_device(device, buffer && handle));
    *handle = vulkan_buffer_handle((const GpuBuffer *)buffer);
    return TUSS_OK;
}

void vulkan_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer) {
    (void)device;
    Hazards *hazards = &((VulkanBuffer *)buffer)->hazards;
    *hazards = (Hazards){.write_stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         .write_access = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
}
