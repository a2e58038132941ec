#include "host_compute.h"

#include <tussock/vulkan.h>

#include <stdio.h>
#include <stdlib.h>

#define VK(name) ((PFN_##name)vulkan.handles.get_instance_proc_addr(vulkan.handles.instance, #name))

static struct {
    tuss_vulkan_handles handles;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorPool set_pool;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} vulkan;

static void need_vulkan(VkResult result) {
    if (result == VK_SUCCESS)
        return;
    (void)fprintf(stderr, "Vulkan failed with %d\n", (int)result);
    exit(EXIT_FAILURE);
}

static void make_pipeline(tuss_spirv code) {
    VkDevice device = vulkan.handles.device;
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set_layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                        .bindingCount = 1, .pBindings = &binding};
    need_vulkan(VK(vkCreateDescriptorSetLayout)(device, &set_layout, NULL, &vulkan.set_layout));
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                               .pSetLayouts = &vulkan.set_layout};
    need_vulkan(VK(vkCreatePipelineLayout)(device, &layout, NULL, &vulkan.layout));

    VkComputePipelineCreateInfo pipeline = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = vulkan.layout,
    };
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.bytes,
                                             .pCode = code.words};
    need_vulkan(VK(vkCreateShaderModule)(device, &module, NULL, &pipeline.stage.module));
    need_vulkan(VK(vkCreateComputePipelines)(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &vulkan.pipeline));
    VK(vkDestroyShaderModule)(device, pipeline.stage.module, NULL);
}

static VkDescriptorSet make_set(VkBuffer buffer) {
    VkDevice device = vulkan.handles.device;
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    need_vulkan(VK(vkCreateDescriptorPool)(device, &pool, NULL, &vulkan.set_pool));
    const VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                                    vulkan.set_pool, 1, &vulkan.set_layout};
    VkDescriptorBufferInfo whole = {buffer, .range = VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &whole};
    need_vulkan(VK(vkAllocateDescriptorSets)(device, &allocation, &write.dstSet));
    VK(vkUpdateDescriptorSets)(device, 1, &write, 0, NULL);
    return write.dstSet;
}

static void record_commands(VkDescriptorSet set, uint32_t groups) {
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = vulkan.handles.queue_family};
    need_vulkan(VK(vkCreateCommandPool)(vulkan.handles.device, &pool, NULL, &vulkan.command_pool));
    const VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = vulkan.command_pool, .commandBufferCount = 1};
    need_vulkan(VK(vkAllocateCommandBuffers)(vulkan.handles.device, &allocation, &vulkan.commands));
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    need_vulkan(VK(vkBeginCommandBuffer)(vulkan.commands, &begin));

    /* The barrier that vulkan.h asks for. It also orders one run after the last. */
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    VK(vkCmdPipelineBarrier)(vulkan.commands, compute, compute, 0, 1, &barrier, 0, NULL, 0, NULL);
    VK(vkCmdBindPipeline)(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vulkan.pipeline);
    VK(vkCmdBindDescriptorSets)(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vulkan.layout, 0, 1, &set, 0, NULL);
    VK(vkCmdDispatch)(vulkan.commands, groups, 1, 1);
    need_vulkan(VK(vkEndCommandBuffer)(vulkan.commands));
}

void host_compute_open(const tuss_device *device, tuss_spirv code, const tuss_buffer *buffer, uint32_t groups) {
    VkBuffer handle;
    if (tuss_vulkan_get_handles(device, &vulkan.handles) != TUSS_OK ||
        tuss_vulkan_get_buffer(device, buffer, &handle) != TUSS_OK)
        exit(EXIT_FAILURE);
    make_pipeline(code);
    record_commands(make_set(handle), groups);
}

void host_compute_run(void) {
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &vulkan.commands};
    need_vulkan(VK(vkQueueSubmit)(vulkan.handles.queue, 1, &submit, VK_NULL_HANDLE));
}

void host_compute_close(void) {
    VkDevice device = vulkan.handles.device;
    need_vulkan(VK(vkQueueWaitIdle)(vulkan.handles.queue));
    VK(vkDestroyCommandPool)(device, vulkan.command_pool, NULL);
    VK(vkDestroyDescriptorPool)(device, vulkan.set_pool, NULL);
    VK(vkDestroyPipeline)(device, vulkan.pipeline, NULL);
    VK(vkDestroyPipelineLayout)(device, vulkan.layout, NULL);
    VK(vkDestroyDescriptorSetLayout)(device, vulkan.set_layout, NULL);
}
