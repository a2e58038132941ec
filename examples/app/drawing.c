/* Pipelines and passes. */
#include "app/app.h"

void app_begin_drawing(const App *app, const Framebuffer *framebuffer, bool clears) {
    VkMemoryBarrier earlier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    const VkPipelineStageFlags attachments = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    vkCmdPipelineBarrier(app->commands, attachments, attachments, 0, 1, &earlier, 0, NULL, 0, NULL);

    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = framebuffer->color.view, .imageLayout = framebuffer->color.layout,
                                       .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                       .clearValue.color = {{0.42f, 0.56f, 0.76f, 1}}};
    VkRenderingAttachmentInfo depth = color;
    depth.imageView = framebuffer->depth.view;
    depth.imageLayout = framebuffer->depth.layout;
    depth.clearValue.depthStencil.depth = framebuffer->reversed_depth ? 0 : 1;
    VkRect2D area = {.extent = {framebuffer->width, framebuffer->height}};
    vkCmdBeginRendering(app->commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area,
                                                          .layerCount = 1, .colorAttachmentCount = 1,
                                                          .pColorAttachments = &color, .pDepthAttachment = &depth});

    float height = (float)framebuffer->height;
    bool flips = framebuffer->flips_viewport;
    vkCmdSetViewport(app->commands, 0, 1,
                     &(VkViewport){0, flips ? height : 0, (float)framebuffer->width, flips ? -height : height, 0, 1});
    vkCmdSetScissor(app->commands, 0, 1, &area);
}

static VkPipelineShaderStageCreateInfo create_stage(const App *app, VkShaderStageFlagBits stage, Spirv code) {
    VkPipelineShaderStageCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                                            .pName = "main"};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.bytes,
                                       .pCode = code.words};
    MUST(vkCreateShaderModule(app->device, &module, NULL, &info.module));
    return info;
}

VkPipeline app_create_pipeline(const App *app, const Framebuffer *framebuffer, VkPipelineLayout layout, Spirv vertex,
                               Spirv fragment) {
    const VkPipelineShaderStageCreateInfo stages[] = {create_stage(app, VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                      create_stage(app, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                                            {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 3 * sizeof(float)}};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_FRONT_FACE};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &framebuffer->color_format,
                                                  .depthAttachmentFormat = framebuffer->depth_format},
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0,
                                                    1, &(VkVertexInputBindingDescription){0, 6 * sizeof(float)}, 2,
                                                    attributes},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                               .viewportCount = 1, .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                      .cullMode = VK_CULL_MODE_BACK_BIT, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = framebuffer->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE,
                .depthCompareOp = framebuffer->reversed_depth ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL,
                                                             0, 3, dynamic},
        .layout = layout,
    };
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(app->device, stages[0].module, NULL);
    vkDestroyShaderModule(app->device, stages[1].module, NULL);
    return pipeline;
}
