/* Derives barriers from what each command says that it reads and writes. */
#include "gpu/vulkan/context.h"

#include <string.h>

#define WRITES                                                                                          \
    (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | \
     VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

static void depend(Barrier *barrier, VkPipelineStageFlags after, const Hazards *hazards, VkPipelineStageFlags stages,
                   VkAccessFlags access) {
    if (!after)
        return;
    barrier->source_stages |= after;
    barrier->source_access |= hazards->write_access;
    barrier->target_stages |= stages;
    barrier->target_access |= access;
}

static void use(Barrier *barrier, Hazards *hazards, VkPipelineStageFlags stages, VkAccessFlags access) {
    if (access & WRITES) {
        depend(barrier, hazards->write_stages | hazards->read_stages, hazards, stages, access);
        *hazards = (Hazards){.write_stages = stages, .write_access = access & WRITES};
        return;
    }
    if ((stages & ~hazards->informed_stages) || (access & ~hazards->informed_access)) {
        /* Naming the earlier readers again makes every pairing of an informed stage and access hold. */
        hazards->informed_stages |= stages;
        hazards->informed_access |= access;
        depend(barrier, hazards->write_stages, hazards, hazards->informed_stages, hazards->informed_access);
    }
    hazards->read_stages |= stages;
}

void vulkan_use_buffer(Vulkan *vulkan, GpuBuffer *buffer, VkPipelineStageFlags stages, VkAccessFlags access) {
    use(&vulkan->barrier, &((VulkanBuffer *)buffer)->hazards, stages, access);
}

void vulkan_use_texture(Vulkan *vulkan, GpuTexture *texture, VkPipelineStageFlags stages, VkAccessFlags access,
                        VkImageLayout layout) {
    VulkanTexture *self = (VulkanTexture *)texture;
    Hazards *hazards = &self->hazards;
    Barrier *barrier = &vulkan->barrier;
    if (self->layout == layout) {
        use(barrier, hazards, stages, access);
        return;
    }
    if (barrier->image_count == COUNT_OF(barrier->images))
        vulkan_barrier(vulkan); /* a render pass may use any number */
    barrier->source_stages |= hazards->write_stages | hazards->read_stages | VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
    barrier->target_stages |= stages;
    VkImageMemoryBarrier *image = &barrier->images[barrier->image_count++]; /* its padding stays 0 */
    image->sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER;
    image->srcAccessMask = hazards->write_access;
    image->dstAccessMask = access;
    image->oldLayout = self->layout;
    image->newLayout = layout;
    image->srcQueueFamilyIndex = image->dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
    image->image = self->handles.image;
    image->subresourceRange = self->range;
    self->layout = layout;

    /* The change of layout is itself a write, which so far only `stages` have waited for. */
    *hazards = (Hazards){.write_stages = stages, .write_access = access & WRITES};
    if (!hazards->write_access) {
        hazards->informed_stages = stages;
        hazards->informed_access = access;
    }
}

static void use_binding(Vulkan *vulkan, const GpuBinding *binding, VkPipelineStageFlags stages) {
    const VkAccessFlags both = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    switch (binding->access) {
    case GPU_UNBOUND:
        break;
    case GPU_READ:
        vulkan_use_buffer(vulkan, binding->buffer, stages, VK_ACCESS_SHADER_READ_BIT);
        break;
    case GPU_WRITE:
        vulkan_use_buffer(vulkan, binding->buffer, stages, both);
        break;
    case GPU_SAMPLE:
    case GPU_COMPARE:
        vulkan_use_texture(vulkan, binding->texture, stages, VK_ACCESS_SHADER_READ_BIT,
                           VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        break;
    case GPU_IMAGE:
        vulkan_use_texture(vulkan, binding->texture, stages, both, VK_IMAGE_LAYOUT_GENERAL);
        break;
    case GPU_VERTICES:
        vulkan_use_buffer(vulkan, binding->buffer, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                          VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT);
        break;
    case GPU_COMMANDS:
        vulkan_use_buffer(vulkan, binding->buffer, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                          VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
        break;
    }
}

void vulkan_use_bindings(Vulkan *vulkan, const GpuBinding *bindings, size_t count, VkPipelineStageFlags shader_stages) {
    for (size_t i = 0; i < count; i++)
        use_binding(vulkan, &bindings[i], shader_stages);
}

static void replay_barrier(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Barrier *barrier = arguments;
    VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = barrier->source_access,
        .dstAccessMask = barrier->target_access,
    };
    vulkan->api.vkCmdPipelineBarrier(commands, barrier->source_stages, barrier->target_stages, 0, 1, &memory, 0, NULL,
                                     (uint32_t)barrier->image_count, barrier->images);
}

void vulkan_barrier(Vulkan *vulkan) {
    Barrier *barrier = &vulkan->barrier;
    size_t size = offsetof(Barrier, images) + barrier->image_count * sizeof *barrier->images;
    if (barrier->source_stages)
        vulkan_record(vulkan, replay_barrier, barrier, size);
    memset(barrier, 0, size);
}
