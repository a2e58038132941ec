/* Works on a host's device, in the host's frames. */
#include "gpu/vulkan/context.h"

#include <inttypes.h>
#include <string.h>

/* What needs no feature to be switched on. */
#define FREE_CAPABILITIES \
    (TUSS_CAPABILITY_COMPUTE | GPU_STORAGE_TABLES | TUSS_CAPABILITY_CLIP_CONTROL | TUSS_CAPABILITY_TIMESTAMPS)

/* Structs of features are runs of VkBool32. */
static void merge(VkBool32 *to, const VkBool32 *first, const VkBool32 *last) {
    for (const VkBool32 *wanted = first; wanted <= last; wanted++, to++)
        *to |= *wanted;
}

/* Leaves a device that has its tier, and has not been started. */
static tuss_result examine(const tuss_vulkan_desc *desc, uint32_t capabilities, Vulkan *vulkan) {
    const tuss_vulkan_handles *handles = &desc->handles;
    tuss_device_desc wanted = desc->device;
    wanted.disabled |= ~capabilities & TUSS_CAPABILITY_ALL;
    vulkan->base.is_borrowed = true;
    vulkan->api.vkGetInstanceProcAddr = handles->get_instance_proc_addr;
    vulkan->instance = (Instance){handles->instance, MAX(desc->api_version, VK_API_VERSION_1_1)};
    vulkan_load_instance(vulkan);
    vulkan_examine(vulkan, handles->physical_device, handles->queue_family, &vulkan->adapters[0], &vulkan->base.info);
    vulkan->adapter = vulkan->adapters[0];
    return gpu_settle_tier(&wanted, &vulkan->base);
}

static tuss_result open_lent(const tuss_vulkan_desc *desc, uint32_t capabilities, Vulkan **vulkan) {
    if (!desc || !desc->handles.get_instance_proc_addr || !desc->handles.instance || !desc->handles.physical_device)
        return FAIL(desc ? &desc->device.host : NULL, TUSS_ERROR_ARGUMENT,
                    "handles needs get_instance_proc_addr, instance and physical_device");
    if (!(*vulkan = vulkan_allocate(&desc->device.host)))
        return TUSS_ERROR_HOST_MEMORY;
    tuss_result result = examine(desc, capabilities, *vulkan);
    if (result != TUSS_OK)
        tuss_device_destroy(&(*vulkan)->base);
    return result;
}

tuss_result tuss_vulkan_ask_features(tuss_vulkan_desc *desc, VkPhysicalDeviceFeatures *core,
                                     VkPhysicalDeviceVulkan12Features *core_1_2,
                                     VkPhysicalDeviceMeshShaderFeaturesEXT *mesh) {
    if (!core)
        return FAIL(desc ? &desc->device.host : NULL, TUSS_ERROR_ARGUMENT, "tuss_vulkan_ask_features: core is NULL");
    uint32_t forgone = (core_1_2 ? 0u : TUSS_CAPABILITY_INDIRECT_COUNT) | (mesh ? 0u : TUSS_CAPABILITY_MESH_SHADERS);
    Vulkan *vulkan;
    TRY(open_lent(desc, TUSS_CAPABILITY_ALL & ~forgone, &vulkan));
    Features features;
    vulkan_choose_features(vulkan, &features);
    merge(&core->robustBufferAccess, &features.core.features.robustBufferAccess,
          &features.core.features.inheritedQueries);
    if (core_1_2 && gpu_can(&vulkan->base, TUSS_CAPABILITY_INDIRECT_COUNT))
        merge(&core_1_2->samplerMirrorClampToEdge, &features.core_1_2.samplerMirrorClampToEdge,
              &features.core_1_2.subgroupBroadcastDynamicId);
    if (mesh && gpu_can(&vulkan->base, TUSS_CAPABILITY_MESH_SHADERS))
        mesh->meshShader = VK_TRUE;
    desc->capabilities = vulkan->base.info.capabilities;
    tuss_device_destroy(&vulkan->base);
    return TUSS_OK;
}

tuss_result tuss_vulkan_borrow(const tuss_vulkan_desc *desc, tuss_device **device) {
    if (!desc || !device || !desc->handles.device)
        return FAIL(desc ? &desc->device.host : NULL, TUSS_ERROR_ARGUMENT, "device or handles.device is null");
    Vulkan *vulkan;
    TRY(open_lent(desc, desc->capabilities | FREE_CAPABILITIES, &vulkan));
    if (vulkan->adapter.queue_family != desc->handles.queue_family) {
        tuss_device_destroy(&vulkan->base);
        return FAIL(&desc->device.host, TUSS_ERROR_ARGUMENT,
                    "handles.queue_family is %" PRIu32 ", which lacks graphics or compute", desc->handles.queue_family);
    }
    vulkan->adapters[0].download_family = desc->handles.queue_family;
    vulkan->adapters[0].reconverges &= desc->has_maximal_reconvergence;
    vulkan->device = desc->handles.device;
    vulkan->queue = desc->handles.queue;
    vulkan->base.cannot_wait = !vulkan->queue;
    return gpu_start(&desc->device, &vulkan->base, 0, device);
}

static tuss_result check_borrowed(const tuss_device *device) {
    TRY(vulkan_check_device(device, true));
    if (!device->is_borrowed)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "the device is not borrowed, so its frames are its own");
    return TUSS_OK;
}

tuss_result tuss_vulkan_begin_frame(tuss_device *device, VkCommandBuffer commands, uint64_t frame, uint64_t finished) {
    TRY(check_borrowed(device));
    Vulkan *vulkan = (Vulkan *)device;
    if (!commands)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "tuss_vulkan_begin_frame: commands is null");
    if (finished >= frame || frame < vulkan->host_frame)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT,
                    "frame is %" PRIu64 ", but must be after finished, which is %" PRIu64 ", and not before %" PRIu64,
                    frame, finished, vulkan->host_frame);
    /* What has begun in another command buffer ends there. */
    if (vulkan->is_recording && (vulkan->host_commands || (vulkan->current && vulkan->current->is_open)))
        TRY(gpu_submit(device));

    for (size_t i = 0; i < vulkan->frames.count; i++) {
        const Frame *known = vulkan->frames.data[i];
        if (known->host_frame > 0 && known->host_frame <= finished)
            device->finished_frame = MAX(device->finished_frame, known->number);
    }
    TRY(vulkan_retire(device, device->frame, false));
    if (vulkan->is_recording)
        TRY(vulkan_begin(vulkan));
    vulkan->host_commands = commands;
    vulkan->host_frame = frame;
    device->cannot_wait = true;
    return gpu_submit(device);
}

tuss_result tuss_vulkan_end_frame(tuss_device *device) {
    TRY(check_borrowed(device));
    Vulkan *vulkan = (Vulkan *)device;
    if (!vulkan->host_commands)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "no frame has been begun");
    tuss_result result = gpu_submit(device);
    vulkan->host_commands = VK_NULL_HANDLE;
    device->cannot_wait = !vulkan->queue;
    return result;
}

/* Drawing for the host */

tuss_result tuss_vulkan_get_set_layout(tuss_device *device, VkDescriptorSetLayout *layout) {
    TRY(vulkan_check_device(device, layout != NULL));
    Vulkan *vulkan = (Vulkan *)device;
    VkDescriptorSetLayoutBinding bindings[HOST_BINDINGS];
    for (uint32_t i = 0; i < HOST_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = HOST_BINDINGS,
                                            .pBindings = bindings};
    if (!vulkan->host_set_layout)
        TRY(VULKAN_CREATE(vulkan, vkCreateDescriptorSetLayout, &info, &vulkan->host_set_layout));
    *layout = vulkan->host_set_layout;
    return TUSS_OK;
}

/* All draws of a pass most often share one. */
static tuss_result find_host_set(Vulkan *vulkan, const tuss_draws *draws) {
    HostSet *known = &vulkan->host_set;
    if (known->frame == vulkan->base.frame && memcmp(known->buffers, draws->bindings, sizeof known->buffers) == 0)
        return TUSS_OK;
    VkDescriptorSetLayout layout;
    TRY(tuss_vulkan_get_set_layout(&vulkan->base, &layout));
    TRY(vulkan_reserve_set(vulkan));
    known->frame = 0;
    TRY(vulkan_take_set(vulkan, layout, &known->set));
    VkDescriptorBufferInfo buffers[HOST_BINDINGS];
    for (size_t i = 0; i < HOST_BINDINGS; i++) {
        GpuBinding binding = {GPU_READ, (GpuBuffer *)draws->bindings[i]};
        buffers[i] = (VkDescriptorBufferInfo){vulkan_buffer_handle(binding.buffer), 0,
                                              gpu_binding_size(&vulkan->base, &binding)};
    }
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = known->set,
                                  .descriptorCount = HOST_BINDINGS,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = buffers};
    vulkan->api.vkUpdateDescriptorSets(vulkan->device, 1, &write, 0, NULL);
    memcpy(known->buffers, draws->bindings, sizeof known->buffers);
    known->frame = vulkan->base.frame;
    return TUSS_OK;
}

tuss_result tuss_vulkan_draw(tuss_device *device, VkPipelineLayout layout, uint32_t set, const tuss_draws *draws) {
    TRY(check_borrowed(device));
    Vulkan *vulkan = (Vulkan *)device;
    if (!vulkan->host_commands || !draws || !draws->commands)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "no frame has been begun, or draws has not been filled");
    TRY(find_host_set(vulkan, draws));
    vulkan->api.vkCmdBindDescriptorSets(vulkan->host_commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, set, 1,
                                        &vulkan->host_set.set, 0, NULL);
    vulkan_draw_now(vulkan, vulkan->host_commands,
                    &(GpuDraw){.command_count = draws->command_count,
                               .commands = (GpuBuffer *)draws->commands,
                               .command_offset = draws->command_offset,
                               .count = (GpuBuffer *)draws->count,
                               .count_offset = draws->count_offset});
    return TUSS_OK;
}
