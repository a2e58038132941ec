/* Dispatches and draws. */
#include "gpu/vulkan/context.h"

#include <string.h>

typedef struct Push {
    VkPipelineLayout layout;
    VkShaderStageFlags stages;
    uint32_t size;
    uint8_t bytes[GPU_MAX_PARAMETER_BYTES];
} Push;

typedef struct Dispatch {
    VkBuffer indirect;
    uint64_t indirect_offset;
    uint32_t groups[4];
} Dispatch;

typedef struct DrawState {
    VkViewport viewport;
    VkRect2D scissor;
    VkBuffer vertices;
    VkBuffer indices; /* null if the shader finds its own vertices */
} DrawState;

typedef enum DrawKind { DRAW_MESHES, DRAW_VERTICES, DRAW_COUNTED, DRAW_MANY, DRAW_EACH } DrawKind;

typedef struct Draw {
    VkBuffer commands, count;
    uint64_t command_offset, count_offset;
    uint32_t command_count;
    DrawKind kind;
    VkPipelineLayout layout; /* if set, the first word of the parameters counts the commands, ... */
    uint64_t first_word;     /* ... from this */
} Draw;

/* All that a device with multi-draw must allow. */
enum { MULTI_DRAW_LIMIT = 65535 };

static void replay_push(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Push *push = arguments;
    vulkan->api.vkCmdPushConstants(commands, push->layout, push->stages, 0, push->size, push->bytes);
}

static void push_parameters(Vulkan *vulkan, const Pipeline *pipeline, const GpuArguments *arguments) {
    if (arguments->parameter_bytes == 0)
        return;
    Push push = {pipeline->layout, pipeline->stages, arguments->parameter_bytes};
    memcpy(push.bytes, arguments->parameters, push.size);
    vulkan_record(vulkan, replay_push, &push, offsetof(Push, bytes) + push.size);
}

static void replay_dispatch(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Dispatch *dispatch = arguments;
    if (vulkan->is_skipping)
        return;
    if (dispatch->indirect)
        vulkan->api.vkCmdDispatchIndirect(commands, dispatch->indirect, dispatch->indirect_offset);
    else
        vulkan->api.vkCmdDispatch(commands, dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
}

tuss_result vulkan_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    Vulkan *vulkan = (Vulkan *)device;
    PipelineKey key = vulkan_pipeline_key(&dispatch->arguments);
    key.shaders[0] = dispatch->shader;
    const Pipeline *pipeline;
    TRY(vulkan_pipeline(vulkan, &key, &pipeline));

    /* The counts may lie in a buffer of which the shader writes another part. Their use comes first, and is noted again
     * after that write has reset the buffer's readers. */
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    if (dispatch->indirect)
        vulkan_use_bindings(vulkan, &(GpuBinding){GPU_COMMANDS, dispatch->indirect}, 1, stage);
    vulkan_use_bindings(vulkan, dispatch->arguments.bindings, GPU_MAX_BINDINGS, stage);
    vulkan_use_bindings(vulkan, dispatch->addressed, dispatch->addressed_count, stage);
    if (dispatch->indirect)
        ((VulkanBuffer *)dispatch->indirect)->hazards.read_stages |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    vulkan_barrier(vulkan);

    TRY(vulkan_bind(vulkan, pipeline, dispatch->arguments.bindings));
    push_parameters(vulkan, pipeline, &dispatch->arguments);
    const uint32_t *groups = dispatch->groups;
    Dispatch step = {vulkan_buffer_handle(dispatch->indirect),
                     dispatch->indirect_offset,
                     {groups[0], MAX(groups[1], 1), MAX(groups[2], 1)}};
    vulkan_record(vulkan, replay_dispatch, &step, sizeof step);
    return TUSS_OK;
}

static void replay_draw_state(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const DrawState *state = arguments;
    vulkan->api.vkCmdSetViewport(commands, 0, 1, &state->viewport);
    vulkan->api.vkCmdSetScissor(commands, 0, 1, &state->scissor);
    if (state->indices) {
        vulkan->api.vkCmdBindVertexBuffers(commands, 0, 1, &state->vertices, &(VkDeviceSize){0});
        vulkan->api.vkCmdBindIndexBuffer(commands, state->indices, 0, VK_INDEX_TYPE_UINT32);
    }
}

static void issue_draw(Vulkan *vulkan, VkCommandBuffer commands, const Draw *draw) {
    const uint32_t stride = sizeof(GpuDrawCommand);
    if (draw->kind == DRAW_MESHES)
        vulkan->api.vkCmdDrawMeshTasksIndirectEXT(commands, draw->commands, draw->command_offset, 1, 0);
    if (draw->kind == DRAW_VERTICES && draw->count)
        vulkan->api.vkCmdDrawIndirectCount(commands, draw->commands, draw->command_offset, draw->count,
                                           draw->count_offset, 1, stride);
    if (draw->kind == DRAW_VERTICES && !draw->count)
        vulkan->api.vkCmdDrawIndirect(commands, draw->commands, draw->command_offset, 1, 0);
    if (draw->kind == DRAW_COUNTED)
        vulkan->api.vkCmdDrawIndexedIndirectCount(commands, draw->commands, draw->command_offset, draw->count,
                                                  draw->count_offset, draw->command_count, stride);
    uint32_t step = draw->kind == DRAW_MANY ? MULTI_DRAW_LIMIT : 1;
    for (uint32_t i = 0; draw->kind >= DRAW_MANY && i < draw->command_count; i += step) {
        uint32_t word = (uint32_t)draw->first_word + i;
        if (draw->layout)
            vulkan->api.vkCmdPushConstants(commands, draw->layout,
                                           VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof word,
                                           &word);
        vulkan->api.vkCmdDrawIndexedIndirect(commands, draw->commands, draw->command_offset + (uint64_t)i * stride,
                                             MIN(draw->command_count - i, step), stride);
    }
}

static void replay_draw(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    if (!vulkan->is_skipping)
        issue_draw(vulkan, commands, arguments);
}

static void replay_direct_draw(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const GpuDrawCommand *command = arguments;
    if (!vulkan->is_skipping)
        vulkan->api.vkCmdDraw(commands, command->index_count, command->instance_count, 0, 0);
}

static Draw describe_indexed(const tuss_device *device, const GpuDraw *draw) {
    bool has_many = gpu_can(device, TUSS_CAPABILITY_MULTI_DRAW | TUSS_CAPABILITY_FIRST_INSTANCE);
    DrawKind uncounted = has_many ? DRAW_MANY : DRAW_EACH;
    return (Draw){vulkan_buffer_handle(draw->commands),
                  vulkan_buffer_handle(draw->count),
                  draw->command_offset,
                  draw->count_offset,
                  draw->command_count,
                  draw->count ? DRAW_COUNTED : uncounted};
}

void vulkan_draw_now(Vulkan *vulkan, VkCommandBuffer commands, const GpuDraw *draw) {
    Draw step = describe_indexed(&vulkan->base, draw);
    issue_draw(vulkan, commands, &step);
}

static void set_draw_state(Vulkan *vulkan, const GpuDraw *draw) {
    GpuRect viewport = draw->viewport;
    GpuRect scissor = draw->scissor.width > 0 ? draw->scissor : viewport;
    float margin = (float)draw->viewport_margin;
    DrawState state = {
        .viewport = {(float)viewport.x - margin, (float)viewport.y - margin, (float)viewport.width,
                     (float)viewport.height, 0, 1},
        .scissor = {{(int32_t)scissor.x, (int32_t)scissor.y}, {scissor.width, scissor.height}},
        .vertices = vulkan_buffer_handle(draw->vertices),
        .indices = vulkan_buffer_handle(draw->indices),
    };
    vulkan_record(vulkan, replay_draw_state, &state, sizeof state);
}

tuss_result vulkan_draw(tuss_device *device, const GpuDraw *draw) {
    Vulkan *vulkan = (Vulkan *)device;
    PipelineKey key = vulkan_pipeline_key(&draw->arguments);
    key.shaders[0] = draw->vertex;
    key.shaders[1] = draw->fragment;
    key.vertex_layout = draw->layout;
    key.render_pass = vulkan->pass.compatible;
    key.color_count = vulkan->pass.color_count;
    key.samples = vulkan->pass.samples;
    key.depth_mode = (uint8_t)draw->depth;
    key.color_mode = (uint8_t)draw->color;
    key.two_sided = draw->two_sided;
    key.clockwise = draw->clockwise;
    const Pipeline *pipeline;
    TRY(vulkan_pipeline(vulkan, &key, &pipeline));

    TRY(vulkan_bind(vulkan, pipeline, draw->arguments.bindings));
    push_parameters(vulkan, pipeline, &draw->arguments);
    set_draw_state(vulkan, draw);
    Draw step = describe_indexed(device, draw);
    if (!draw->indices)
        step.kind = draw->layout ? DRAW_VERTICES : DRAW_MESHES;
    if (draw->indices && !gpu_can(device, TUSS_CAPABILITY_FIRST_INSTANCE)) {
        step.layout = pipeline->layout;
        step.first_word = *(const uint32_t *)draw->arguments.parameters;
    }
    device->counters.draw_calls += step.kind == DRAW_EACH ? draw->command_count : 1;
    if (draw->cpu_commands)
        vulkan_record(vulkan, replay_direct_draw, draw->cpu_commands, sizeof *draw->cpu_commands);
    else
        vulkan_record(vulkan, replay_draw, &step, sizeof step);
    return TUSS_OK;
}
