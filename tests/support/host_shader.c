#include "support/host_shader.h"

#include "base/platform.h"

#include <EGL/egl.h>
#include <GLES3/gl31.h>
#include <tussock/gles.h>
#include <tussock/vulkan.h>

#define VK(name) ((PFN_##name)vulkan.handles.get_instance_proc_addr(vulkan.handles.instance, #name))
#define GL(Type, name) ((Type)gles.find(#name))
#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)

static struct {
    tuss_vulkan_handles handles;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorPool set_pool;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} vulkan;

static struct {
    PFNEGLGETPROCADDRESSPROC find;
    const tuss_buffer *buffer;
    GLuint program, groups;
} gles;

static bool is_on_vulkan(void) {
    return tuss_device_get_info(stage.device)->tier < 2;
}

static void make_pipeline(tuss_spirv code) {
    VkDevice device = vulkan.handles.device;
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set_layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                        .bindingCount = 1, .pBindings = &binding};
    assert_vulkan(VK(vkCreateDescriptorSetLayout)(device, &set_layout, NULL, &vulkan.set_layout));
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                               .pSetLayouts = &vulkan.set_layout};
    assert_vulkan(VK(vkCreatePipelineLayout)(device, &layout, NULL, &vulkan.layout));

    VkComputePipelineCreateInfo pipeline = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = vulkan.layout,
    };
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.bytes,
                                             .pCode = code.words};
    assert_vulkan(VK(vkCreateShaderModule)(device, &module, NULL, &pipeline.stage.module));
    assert_vulkan(VK(vkCreateComputePipelines)(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &vulkan.pipeline));
    VK(vkDestroyShaderModule)(device, pipeline.stage.module, NULL);
}

static VkDescriptorSet make_set(const tuss_buffer *buffer) {
    VkDevice device = vulkan.handles.device;
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    assert_vulkan(VK(vkCreateDescriptorPool)(device, &pool, NULL, &vulkan.set_pool));
    const VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                                    vulkan.set_pool, 1, &vulkan.set_layout};
    VkDescriptorBufferInfo whole = {.range = VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &whole};
    assert_ok(tuss_vulkan_get_buffer(stage.device, buffer, &whole.buffer));
    assert_vulkan(VK(vkAllocateDescriptorSets)(device, &allocation, &write.dstSet));
    VK(vkUpdateDescriptorSets)(device, 1, &write, 0, NULL);
    return write.dstSet;
}

static void record_commands(VkDescriptorSet set, uint32_t groups) {
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = vulkan.handles.queue_family};
    assert_vulkan(VK(vkCreateCommandPool)(vulkan.handles.device, &pool, NULL, &vulkan.command_pool));
    const VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = vulkan.command_pool, .commandBufferCount = 1};
    assert_vulkan(VK(vkAllocateCommandBuffers)(vulkan.handles.device, &allocation, &vulkan.commands));
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    assert_vulkan(VK(vkBeginCommandBuffer)(vulkan.commands, &begin));

    /* The barrier that vulkan.h asks for. It also orders one run after the last. */
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    VK(vkCmdPipelineBarrier)(vulkan.commands, compute, compute, 0, 1, &barrier, 0, NULL, 0, NULL);
    VK(vkCmdBindPipeline)(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vulkan.pipeline);
    VK(vkCmdBindDescriptorSets)(vulkan.commands, VK_PIPELINE_BIND_POINT_COMPUTE, vulkan.layout, 0, 1, &set, 0, NULL);
    VK(vkCmdDispatch)(vulkan.commands, groups, 1, 1);
    assert_vulkan(VK(vkEndCommandBuffer)(vulkan.commands));
}

static GLuint enter_gles(void) {
    GLuint name;
    assert_ok(tuss_gles_get_buffer(stage.device, gles.buffer, &name));
    return name;
}

void host_shader_open(const GpuShader *shader, const tuss_buffer *buffer, uint32_t groups) {
    if (is_on_vulkan()) {
        assert_ok(tuss_vulkan_get_handles(stage.device, &vulkan.handles));
        make_pipeline(shader->portable_spirv);
        record_commands(make_set(buffer), groups);
        return;
    }
    gles.find = (PFNEGLGETPROCADDRESSPROC)platform_find_function("EGL", 1, "eglGetProcAddress");
    gles.buffer = buffer;
    gles.groups = groups;
    enter_gles();
    gles.program = GL(PFNGLCREATESHADERPROGRAMVPROC, glCreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &shader->essl);
}

void host_shader_run(void) {
    if (is_on_vulkan()) {
        const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                     .pCommandBuffers = &vulkan.commands};
        assert_vulkan(VK(vkQueueSubmit)(vulkan.handles.queue, 1, &submit, VK_NULL_HANDLE));
        return;
    }
    GLuint name = enter_gles();
    GL(PFNGLUSEPROGRAMPROC, glUseProgram)(gles.program);
    GL(PFNGLBINDBUFFERBASEPROC, glBindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, name);
    GL(PFNGLMEMORYBARRIERPROC, glMemoryBarrier)(GL_SHADER_STORAGE_BARRIER_BIT);
    GL(PFNGLDISPATCHCOMPUTEPROC, glDispatchCompute)(gles.groups, 1, 1);
}

void host_shader_close(void) {
    if (!is_on_vulkan()) {
        enter_gles();
        GL(PFNGLDELETEPROGRAMPROC, glDeleteProgram)(gles.program);
        return;
    }
    VkDevice device = vulkan.handles.device;
    assert_vulkan(VK(vkQueueWaitIdle)(vulkan.handles.queue));
    VK(vkDestroyCommandPool)(device, vulkan.command_pool, NULL);
    VK(vkDestroyDescriptorPool)(device, vulkan.set_pool, NULL);
    VK(vkDestroyPipeline)(device, vulkan.pipeline, NULL);
    VK(vkDestroyPipelineLayout)(device, vulkan.layout, NULL);
    VK(vkDestroyDescriptorSetLayout)(device, vulkan.set_layout, NULL);
}
