/* Set 0 holds a command's bindings, and lasts a frame. Set 1 is the array of all material textures. */
#include "gpu/vulkan/context.h"

#include <string.h>

enum { SETS_PER_POOL = 128 };

VkDescriptorType vulkan_descriptor_type(GpuAccess access) {
    if (access == GPU_SAMPLE || access == GPU_COMPARE)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return access == GPU_IMAGE ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static VkResult allocate_set(Vulkan *vulkan, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                             VkDescriptorSet *set) {
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    return vulkan->api.vkAllocateDescriptorSets(vulkan->device, &info, set);
}

tuss_result vulkan_texture_set_create(Vulkan *vulkan) {
    const tuss_host *host = &vulkan->base.host;
    VkDescriptorSetLayoutBinding binding = {
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .descriptorCount = GPU_MAX_INDEXED_TEXTURES,
        .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
    };
    VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = 1,
        .pBindingFlags = &flags,
    };
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pNext = &binding_flags,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
        .bindingCount = 1,
        .pBindings = &binding,
    };
    TRY(VULKAN_CREATE(vulkan, vkCreateDescriptorSetLayout, &layout, &vulkan->texture_set_layout));
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, binding.descriptorCount},
    };
    TRY(VULKAN_CREATE(vulkan, vkCreateDescriptorPool, &pool, &vulkan->texture_pool));
    vulkan_name(vulkan, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, &vulkan->texture_set_layout, "material textures");
    vulkan_name(vulkan, VK_OBJECT_TYPE_DESCRIPTOR_POOL, &vulkan->texture_pool, "material textures");
    TRY_VULKAN(host, allocate_set(vulkan, vulkan->texture_pool, vulkan->texture_set_layout, &vulkan->texture_set));
    return TUSS_OK;
}

static void describe_image(const VulkanTexture *texture, VkDescriptorImageInfo *image) {
    image->sampler = texture->sampler;
    image->imageView = texture->handles.view;
    image->imageLayout = texture->layout;
}

tuss_result vulkan_texture_set_add(Vulkan *vulkan, VulkanTexture *texture) {
    const tuss_host *host = &vulkan->base.host;
    if (vulkan->texture_slots.alive == GPU_MAX_INDEXED_TEXTURES)
        return FAIL(host, TUSS_ERROR_LIMIT, "the device holds its limit of %d textures", GPU_MAX_INDEXED_TEXTURES);
    TRY(id_pool_reserve(host, &vulkan->texture_slots, 1));
    texture->base.slot = id_pool_take(&vulkan->texture_slots, 0);
    texture->handles.texture_slot = texture->base.slot + 1;
    VkDescriptorImageInfo image;
    describe_image(texture, &image);
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = vulkan->texture_set,
        .dstArrayElement = texture->base.slot,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = &image,
    };
    vulkan->api.vkUpdateDescriptorSets(vulkan->device, 1, &write, 0, NULL);
    return TUSS_OK;
}

static tuss_result add_pool(Vulkan *vulkan, Frame *frame) {
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SETS_PER_POOL * GPU_MAX_BINDINGS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SETS_PER_POOL * GPU_MAX_BINDINGS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_PER_POOL * GPU_MAX_BINDINGS},
    };
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = SETS_PER_POOL,
        .poolSizeCount = COUNT_OF(sizes),
        .pPoolSizes = sizes,
    };
    TRY(ARRAY_RESERVE(&vulkan->base.host, frame->descriptor_pools, frame->descriptor_pools.count + 1));
    VkDescriptorPool *pool = &frame->descriptor_pools.data[frame->descriptor_pools.count];
    TRY(VULKAN_CREATE(vulkan, vkCreateDescriptorPool, &info, pool));
    vulkan_name(vulkan, VK_OBJECT_TYPE_DESCRIPTOR_POOL, pool, "a frame's bindings");
    frame->descriptor_pools.count++;
    return TUSS_OK;
}

void vulkan_free_sets(Vulkan *vulkan, Frame *frame) {
    for (size_t i = 0; i < frame->descriptor_pools.count; i++)
        vulkan->api.vkResetDescriptorPool(vulkan->device, frame->descriptor_pools.data[i], 0);
    frame->taken_sets = 0;
    frame->script.count = 0;
}

tuss_result vulkan_reserve_set(Vulkan *vulkan) {
    TRY(vulkan_begin(vulkan));
    Frame *frame = vulkan->current;
    if (frame->reserved_sets == frame->descriptor_pools.count * SETS_PER_POOL)
        TRY(add_pool(vulkan, frame));
    frame->reserved_sets++;
    return TUSS_OK;
}

tuss_result vulkan_take_set(Vulkan *vulkan, VkDescriptorSetLayout layout, VkDescriptorSet *set) {
    Frame *frame = vulkan->current;
    VkDescriptorPool pool = frame->descriptor_pools.data[frame->taken_sets++ / SETS_PER_POOL];
    return vulkan_check(&vulkan->base.host, allocate_set(vulkan, pool, layout, set), "vkAllocateDescriptorSets");
}

/* By now the callers take the frame's commands as done, so none can be left out. */
static void replay_bind(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Bound *bound = arguments;
    const Pipeline *pipeline = &vulkan->pipelines.data[bound->pipeline - 1];
    if (bound->failed_compiles < pipeline->good_from)
        vulkan->skipped_until = (uint32_t)bound->failed_compiles + 1;
    vulkan->is_skipping = bound->failed_compiles < vulkan->skipped_until;
    if (vulkan->is_skipping)
        return;
    VkDescriptorSet sets[2] = {VK_NULL_HANDLE, vulkan->texture_set};
    vulkan->is_lost |= vulkan_take_set(vulkan, pipeline->set_layout, sets) != TUSS_OK;
    if (vulkan->is_lost)
        return;
    VkWriteDescriptorSet writes[GPU_MAX_BINDINGS];
    for (uint32_t i = 0, binding = 0; i < bound->count; i++, binding++) {
        while (pipeline->key.accesses[binding] == GPU_UNBOUND)
            binding++;
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets[0],
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = vulkan_descriptor_type(pipeline->key.accesses[binding]),
            .pImageInfo = &bound->descriptors[i].image,
            .pBufferInfo = &bound->descriptors[i].buffer,
        };
    }
    vulkan->api.vkUpdateDescriptorSets(vulkan->device, bound->count, writes, 0, NULL);
    VkPipelineBindPoint point =
        pipeline->key.shaders[1] ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    vulkan->api.vkCmdBindPipeline(commands, point, pipeline->handle);
    vulkan->api.vkCmdBindDescriptorSets(commands, point, pipeline->layout, 0, pipeline->key.indexes_textures ? 2 : 1,
                                        sets, 0, NULL);
}

tuss_result vulkan_bind(Vulkan *vulkan, const Pipeline *pipeline, const GpuBinding *bindings) {
    Bound bound;
    memset(&bound, 0, sizeof bound);
    bound.pipeline = (uint32_t)(pipeline - vulkan->pipelines.data) + 1;
    bound.failed_compiles = vulkan->failed_compiles;
    for (const GpuBinding *binding = bindings; binding < bindings + GPU_MAX_BINDINGS; binding++) {
        if (binding->texture) {
            VkDescriptorImageInfo *image = &bound.descriptors[bound.count++].image;
            describe_image((const VulkanTexture *)binding->texture, image);
            image->sampler = binding->access == GPU_COMPARE ? vulkan->samplers[SAMPLER_COMPARES] : image->sampler;
        } else if (binding->buffer) {
            bound.descriptors[bound.count++].buffer = (VkDescriptorBufferInfo){
                vulkan_buffer_handle(binding->buffer), binding->range.offset, gpu_binding_size(&vulkan->base, binding)};
        }
    }
    size_t size = offsetof(Bound, descriptors) + bound.count * sizeof *bound.descriptors;
    if (vulkan->current && memcmp(&bound, &vulkan->bound, size) == 0)
        return TUSS_OK;
    TRY(vulkan_reserve_set(vulkan));
    memcpy(&vulkan->bound, &bound, size);
    vulkan_record(vulkan, replay_bind, &bound, size);
    return TUSS_OK;
}
