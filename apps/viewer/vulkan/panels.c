/* Draws the panels over the picture. */
#include "viewer/vulkan/vulkan.h"

#include <string.h>

#define BOTH_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

static const uint32_t vertex_code[] = {
#include <panels.vert.inc>
};

static const uint32_t fragment_code[] = {
#include <panels.frag.inc>
};

static bool create_layouts(VulkanScreen *self) {
    VkDevice device = self->handles.device;
    VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = self->format.format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                                   .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = 1,
                                              .pColorAttachments = &(
                                                  VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}},
    };
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, BOTH_STAGES}};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                         .pSetLayouts = &self->set_layout, .pushConstantRangeCount = 1,
                                         .pPushConstantRanges =
                                             &(VkPushConstantRange){BOTH_STAGES, 0, 4 * sizeof(uint32_t)}};
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = FRAMES_IN_FLIGHT, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, FRAMES_IN_FLIGHT}};
    bool is_made = CALL(self, vkCreateRenderPass, device, &pass, NULL, &self->render_pass) &&
                   CALL(self, vkCreateDescriptorSetLayout, device, &set, NULL, &self->set_layout) &&
                   CALL(self, vkCreatePipelineLayout, device, &layout, NULL, &self->layout) &&
                   CALL(self, vkCreateDescriptorPool, device, &pool, NULL, &self->descriptor_pool);
    VkDescriptorSetAllocateInfo sets = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, self->descriptor_pool, 1,
                                        &self->set_layout};
    for (size_t i = 0; i < FRAMES_IN_FLIGHT && is_made; i++)
        is_made = CALL(self, vkAllocateDescriptorSets, device, &sets, &self->frames[i].panels.set);
    return is_made;
}

static bool create_pipeline(VulkanScreen *self, const VkPipelineShaderStageCreateInfo stages[2]) {
    const VkPipelineColorBlendAttachmentState over = {
        VK_TRUE, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                               .viewportCount = 1, .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                      .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                   .attachmentCount = 1, .pAttachments = &over},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                             .dynamicStateCount = 2, .pDynamicStates = dynamic},
        .layout = self->layout,
        .renderPass = self->render_pass,
    };
    return CALL(self, vkCreateGraphicsPipelines, self->handles.device, VK_NULL_HANDLE, 1, &info, NULL, &self->pipeline);
}

bool panel_pass_create(VulkanScreen *self) {
    const VkShaderModuleCreateInfo modules[] = {
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof vertex_code, .pCode = vertex_code},
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof fragment_code, .pCode = fragment_code}};
    VkPipelineShaderStageCreateInfo stages[] = {
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"},
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_FRAGMENT_BIT, .pName = "main"}};
    bool is_made = create_layouts(self);
    for (size_t i = 0; i < 2 && is_made; i++)
        is_made = CALL(self, vkCreateShaderModule, self->handles.device, &modules[i], NULL, &stages[i].module);
    is_made = is_made && create_pipeline(self, stages);
    for (size_t i = 0; i < 2; i++)
        self->vkDestroyShaderModule(self->handles.device, stages[i].module, NULL);
    return is_made;
}

static void free_memory(const VulkanScreen *self, PanelMemory *memory) {
    self->vkDestroyBuffer(self->handles.device, memory->buffer, NULL);
    self->vkFreeMemory(self->handles.device, memory->memory, NULL);
    *memory = (PanelMemory){.set = memory->set};
}

void panel_pass_destroy(VulkanScreen *self) {
    VkDevice device = self->handles.device;
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        free_memory(self, &self->frames[i].panels);
    self->vkDestroyPipeline(device, self->pipeline, NULL);
    self->vkDestroyPipelineLayout(device, self->layout, NULL);
    self->vkDestroyDescriptorPool(device, self->descriptor_pool, NULL);
    self->vkDestroyDescriptorSetLayout(device, self->set_layout, NULL);
    self->vkDestroyRenderPass(device, self->render_pass, NULL);
}

/* Vulkan promises such a type for every buffer. */
static uint32_t mapped_type(const VulkanScreen *self, uint32_t allowed) {
    const VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties properties;
    self->vkGetPhysicalDeviceMemoryProperties(self->handles.physical_device, &properties);
    uint32_t type = 0;
    while (!(allowed & 1u << type) || (properties.memoryTypes[type].propertyFlags & needed) != needed)
        type++;
    return type;
}

static bool grow(VulkanScreen *self, PanelMemory *memory, size_t size) {
    VkDevice device = self->handles.device;
    free_memory(self, memory);
    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                 .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    if (!CALL(self, vkCreateBuffer, device, &buffer, NULL, &memory->buffer))
        return false;
    VkMemoryRequirements needs;
    self->vkGetBufferMemoryRequirements(device, memory->buffer, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       mapped_type(self, needs.memoryTypeBits)};
    if (!CALL(self, vkAllocateMemory, device, &allocation, NULL, &memory->memory) ||
        !CALL(self, vkBindBufferMemory, device, memory->buffer, memory->memory, 0) ||
        !CALL(self, vkMapMemory, device, memory->memory, 0, size, 0, (void **)&memory->mapped))
        return false;
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = memory->set, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){memory->buffer, 0, size}};
    self->vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    memory->size = size;
    return true;
}

static bool fill(VulkanScreen *self, PanelMemory *memory, const UiPicture *panels) {
    size_t atlas_bytes = 4 * (size_t)panels->atlas_width * panels->atlas_height;
    size_t vertex_bytes = panels->vertex_count * sizeof(UiVertex);
    if (memory->size < atlas_bytes + vertex_bytes && !grow(self, memory, atlas_bytes + 2 * vertex_bytes))
        return false;
    if (memory->atlas_version != panels->atlas_version)
        memcpy(memory->mapped, panels->atlas, atlas_bytes);
    if (vertex_bytes > 0)
        memcpy(memory->mapped + atlas_bytes, panels->vertices, vertex_bytes);
    memory->atlas_version = panels->atlas_version;
    return true;
}

bool panel_pass_record(VulkanScreen *self, Frame *frame, const Image *image, const ScreenFrame *shown) {
    const UiPicture *panels = &shown->panels;
    if (!fill(self, &frame->panels, panels))
        return false;
    VkCommandBuffer commands = frame->commands;
    const VkRect2D whole = {.extent = self->extent};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, self->render_pass,
                                   image->framebuffer, whole};
    self->vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (!shown->renderer)
        self->vkCmdClearAttachments(commands, 1,
                                    &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{SCREEN_BACKGROUND}}}}, 1,
                                    &(VkClearRect){whole, 0, 1});

    const uint32_t sizes[] = {shown->width, shown->height, panels->atlas_width, panels->atlas_height};
    self->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipeline);
    self->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->layout, 0, 1, &frame->panels.set, 0,
                                  NULL);
    self->vkCmdPushConstants(commands, self->layout, BOTH_STAGES, 0, sizeof sizes, sizes);
    self->vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)shown->width, (float)shown->height, 0, 1});
    for (const UiDraw *draw = panels->draws; draw < panels->draws + panels->draw_count; draw++) {
        self->vkCmdSetScissor(commands, 0, 1,
                              &(VkRect2D){{(int32_t)draw->x, (int32_t)draw->y}, {draw->width, draw->height}});
        self->vkCmdDraw(commands, draw->count, 1, draw->first, 0);
    }
    self->vkCmdEndRenderPass(commands);
    return true;
}
