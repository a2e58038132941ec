/* The logical device, and the table that makes it a back end. */
#include "gpu/vulkan/context.h"

static tuss_result create_logical_device(Vulkan *vulkan) {
    const Adapter *adapter = &vulkan->adapter;
    Features features;
    vulkan_choose_features(vulkan, &features);
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = adapter->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceQueueCreateInfo queues[] = {queue, queue};
    queues[1].queueFamilyIndex = adapter->download_family;
    bool can_download = adapter->download_family != adapter->queue_family;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = can_download ? 2 : 1,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = features.extension_count,
        .ppEnabledExtensionNames = features.extensions,
    };
    VkDevice device;
    TRY_VULKAN(&vulkan->base.host, vulkan->api.vkCreateDevice(adapter->handle, &info, NULL, &device));
    vulkan->device = device;
    return TUSS_OK;
}

static void load_device(Vulkan *vulkan) {
    const Adapter *adapter = &vulkan->adapter;
#define LOAD(name) vulkan->api.name = (PFN_##name)vulkan->api.vkGetDeviceProcAddr(vulkan->device, #name);
    FOR_EACH_DEVICE_FUNCTION(LOAD)
#undef LOAD
    if (!vulkan->base.is_borrowed)
        vulkan->api.vkGetDeviceQueue(vulkan->device, adapter->queue_family, 0, &vulkan->queue);
    if (adapter->download_family != adapter->queue_family)
        vulkan->api.vkGetDeviceQueue(vulkan->device, adapter->download_family, 0, &vulkan->download_queue);
}

static tuss_result create_allocator(Vulkan *vulkan) {
    VmaVulkanFunctions functions = {.vkGetInstanceProcAddr = vulkan->api.vkGetInstanceProcAddr,
                                    .vkGetDeviceProcAddr = vulkan->api.vkGetDeviceProcAddr};
    VmaAllocatorCreateInfo info = {
        .flags = VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT |
                 (gpu_can(&vulkan->base, TUSS_CAPABILITY_WIDE_ATOMICS) ? VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT
                                                                       : 0u),
        .physicalDevice = vulkan->adapter.handle,
        .device = vulkan->device,
        .preferredLargeHeapBlockSize = 64 << 20,
        .pVulkanFunctions = &functions,
        .instance = vulkan->instance.handle,
        .vulkanApiVersion = vulkan->base.info.tier == 0 ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1,
    };
    TRY_VULKAN(&vulkan->base.host, vmaCreateAllocator(&info, &vulkan->allocator));
    return TUSS_OK;
}

static tuss_result start(tuss_device *device, size_t index) {
    Vulkan *vulkan = (Vulkan *)device;
    vulkan->adapter = vulkan->adapters[index];
    device->has_names &= vulkan->api.vkSetDebugUtilsObjectNameEXT != NULL;
    device->limits = vulkan->adapter.limits;
    if (!device->is_borrowed)
        TRY(create_logical_device(vulkan));
    load_device(vulkan);
    TRY(create_allocator(vulkan));
    TRY(vulkan_frames_create(vulkan));
    return gpu_can(&vulkan->base, TUSS_CAPABILITY_INDEXED_TEXTURES) ? vulkan_texture_set_create(vulkan) : TUSS_OK;
}

static void destroy(tuss_device *device) {
    Vulkan *vulkan = (Vulkan *)device;
    const tuss_host host = device->host;
    if (vulkan->device) {
        if (!device->is_borrowed)
            vulkan->api.vkDeviceWaitIdle(vulkan->device);
        vulkan_forget_framebuffers(vulkan, VK_NULL_HANDLE);
        vulkan_frames_destroy(vulkan);
        vulkan_pipelines_destroy(vulkan);
        for (size_t i = 0; i < vulkan->render_passes.count; i++)
            vulkan->api.vkDestroyRenderPass(vulkan->device, vulkan->render_passes.data[i].handle, NULL);
        for (size_t i = 0; i < SAMPLER_KINDS; i++)
            vulkan->api.vkDestroySampler(vulkan->device, vulkan->samplers[i], NULL);
        vulkan->api.vkDestroyDescriptorPool(vulkan->device, vulkan->texture_pool, NULL);
        vulkan->api.vkDestroyDescriptorSetLayout(vulkan->device, vulkan->texture_set_layout, NULL);
        vulkan->api.vkDestroyDescriptorSetLayout(vulkan->device, vulkan->host_set_layout, NULL);
        vmaDestroyAllocator(vulkan->allocator);
        if (!device->is_borrowed)
            vulkan->api.vkDestroyDevice(vulkan->device, NULL);
    }
    vulkan_instance_destroy(vulkan);
    ARRAY_FREE(&host, vulkan->backlog);
    ARRAY_FREE(&host, vulkan->render_passes);
    id_pool_free(&host, &vulkan->texture_slots);
    host_free(&host, vulkan);
}

Vulkan *vulkan_allocate(const tuss_host *host) {
    Vulkan *vulkan = host_allocate_zeroed(host, 1, sizeof *vulkan);
    if (vulkan)
        vulkan->base = (tuss_device){.backend = &vulkan_backend, .host = *host, .frame = 1};
    return vulkan;
}

static tuss_result open_api(const tuss_device_desc *desc, tuss_device **device, GpuSurvey *survey) {
    Vulkan *vulkan = vulkan_allocate(&desc->host);
    if (!vulkan)
        return TUSS_ERROR_HOST_MEMORY;
    /* Asking for 1.1 holds a newer driver, and its validation, to that. */
    bool needs_1_2 = !desc->forces_tier || desc->tier != 1;
    tuss_result result = vulkan_instance_create(vulkan, desc, needs_1_2 ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1);
    vulkan_survey(vulkan, survey);
    if (result == TUSS_OK)
        *device = &vulkan->base;
    else
        destroy(&vulkan->base);
    return result;
}

const GpuBackend vulkan_backend = {
    .first_tier = 0,
    .inherent = TUSS_CAPABILITY_CLIP_CONTROL,
    .open = open_api,
    .start = start,
    .destroy = destroy,
    .buffer_create = vulkan_buffer_create,
    .buffer_destroy = vulkan_buffer_destroy,
    .buffer_write = vulkan_buffer_write,
    .buffer_clear = vulkan_buffer_clear,
    .buffer_copy = vulkan_buffer_copy,
    .buffer_download = vulkan_buffer_download,
    .buffer_expect_writes = vulkan_buffer_expect_writes,
    .buffer_view = vulkan_buffer_view,
    .texture_create = vulkan_texture_create,
    .texture_destroy = vulkan_texture_destroy,
    .texture_write = vulkan_texture_write,
    .texture_copy = vulkan_texture_copy,
    .texture_exchange = vulkan_texture_exchange,
    .hand_to_host = vulkan_use_in_drawing,
    .dispatch = vulkan_dispatch,
    .pass_begin = vulkan_pass_begin,
    .draw = vulkan_draw,
    .pass_end = vulkan_pass_end,
    .stopwatch_create = vulkan_stopwatch_create,
    .stopwatch_destroy = vulkan_stopwatch_destroy,
    .stopwatch_stamp = vulkan_stopwatch_stamp,
    .stopwatch_read = vulkan_stopwatch_read,
    .name_object = vulkan_name_object,
    .group_begin = vulkan_group_begin,
    .group_end = vulkan_group_end,
    .compile = vulkan_compile_pipelines,
    .submit = vulkan_submit,
    .retire = vulkan_retire,
};
