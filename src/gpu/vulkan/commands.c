/* Dispatches and draws. */
#include "gpu/vulkan/context.h"

#include <string.h>

static void push_parameters(Vulkan *vulkan, const Pipeline *pipeline, const GpuArguments *arguments) {
    if (arguments->parameter_bytes > 0)
        vulkan->api.vkCmdPushConstants(vulkan_commands(vulkan), pipeline->layout, pipeline->stages, 0,
                                       arguments->parameter_bytes, arguments->parameters);
}

tuss_result vulkan_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    Vulkan *vulkan = (Vulkan *)device;
    PipelineKey key = vulkan_pipeline_key(&dispatch->arguments);
    key.shaders[0] = dispatch->shader;
    const Pipeline *pipeline;
    TRY(vulkan_pipeline(vulkan, &key, &pipeline));

    /* The counts come first: they may lie in a buffer of which the shader writes another part. */
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    if (dispatch->indirect)
        vulkan_use_bindings(vulkan, &(GpuBinding){.access = GPU_COMMANDS, .buffer = dispatch->indirect}, 1, stage);
    vulkan_use_bindings(vulkan, dispatch->arguments.bindings, GPU_MAX_BINDINGS, stage);
    vulkan_use_bindings(vulkan, dispatch->addressed, dispatch->addressed_count, stage);
    VkCommandBuffer commands = vulkan_barrier(vulkan);
    if (!commands)
        return device->failure;

    vulkan->api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    TRY(vulkan_bind(vulkan, pipeline, dispatch->arguments.bindings));
    push_parameters(vulkan, pipeline, &dispatch->arguments);
    const uint32_t *groups = dispatch->groups;
    if (dispatch->indirect) {
        vulkan->api.vkCmdDispatchIndirect(commands, vulkan_buffer_handle(dispatch->indirect),
                                          dispatch->indirect_offset);
        ((VulkanBuffer *)dispatch->indirect)->hazards.read_stages |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    } else {
        vulkan->api.vkCmdDispatch(commands, groups[0], MAX(groups[1], 1), MAX(groups[2], 1));
    }
    return TUSS_OK;
}

static bool binds_the_same(const GpuBinding *a, const GpuBinding *b) {
    for (size_t i = 0; i < GPU_MAX_BINDINGS; i++)
        if (a[i].buffer != b[i].buffer || a[i].texture != b[i].texture || a[i].range.offset != b[i].range.offset ||
            a[i].range.size != b[i].range.size)
            return false;
    return true;
}

static tuss_result bind_for_draw(Vulkan *vulkan, const GpuDraw *draw) {
    OpenPass *pass = &vulkan->pass;
    PipelineKey key = vulkan_pipeline_key(&draw->arguments);
    key.shaders[0] = draw->vertex;
    key.shaders[1] = draw->fragment;
    key.vertex_layout = draw->layout;
    key.render_pass = pass->compatible;
    key.color_count = pass->color_count;
    key.two_sided = draw->two_sided;
    key.clockwise = draw->clockwise;
    const Pipeline *pipeline;
    TRY(vulkan_pipeline(vulkan, &key, &pipeline));

    bool is_new = pass->pipeline != pipeline->handle;
    if (is_new)
        vulkan->api.vkCmdBindPipeline(vulkan_commands(vulkan), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    if (is_new || !binds_the_same(pass->bindings, draw->arguments.bindings))
        TRY(vulkan_bind(vulkan, pipeline, draw->arguments.bindings));
    pass->pipeline = pipeline->handle;
    memcpy(pass->bindings, draw->arguments.bindings, sizeof pass->bindings);
    push_parameters(vulkan, pipeline, &draw->arguments);
    return TUSS_OK;
}

tuss_result vulkan_draw(tuss_device *device, const GpuDraw *draw) {
    Vulkan *vulkan = (Vulkan *)device;
    TRY(bind_for_draw(vulkan, draw));
    VkCommandBuffer commands = vulkan_commands(vulkan);
    GpuRect rect = draw->viewport;
    float margin = (float)draw->viewport_margin;
    VkViewport viewport = {(float)rect.x - margin, (float)rect.y - margin, (float)rect.width, (float)rect.height, 0, 1};
    if (draw->scissor.width > 0)
        rect = draw->scissor;
    VkRect2D scissor = {{(int32_t)rect.x, (int32_t)rect.y}, {rect.width, rect.height}};
    vulkan->api.vkCmdSetViewport(commands, 0, 1, &viewport);
    vulkan->api.vkCmdSetScissor(commands, 0, 1, &scissor);
    if (!draw->layout) {
        vulkan->api.vkCmdDrawMeshTasksIndirectEXT(commands, vulkan_buffer_handle(draw->commands), draw->command_offset,
                                                  1, 0);
        return TUSS_OK;
    }

    VkBuffer streams[] = {vulkan_buffer_handle(draw->streams[0]), vulkan_buffer_handle(draw->streams[1])};
    vulkan->api.vkCmdBindVertexBuffers(commands, 0, 2, streams, (VkDeviceSize[]){0, 0});
    vulkan->api.vkCmdBindIndexBuffer(commands, vulkan_buffer_handle(draw->indices), 0, VK_INDEX_TYPE_UINT32);
    vulkan->api.vkCmdDrawIndexedIndirectCount(commands, vulkan_buffer_handle(draw->commands), draw->command_offset,
                                              vulkan_buffer_handle(draw->count), draw->count_offset,
                                              draw->command_capacity, sizeof(GpuDrawCommand));
    return TUSS_OK;
}
