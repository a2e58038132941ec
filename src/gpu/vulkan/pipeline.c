/* Makes a pipeline when a command first needs it, and keeps it. A driver can take a second over each, so those that a
 * frame adds are compiled together, in jobs, before its commands are played. */
#include "gpu/vulkan/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

PipelineKey vulkan_pipeline_key(const GpuArguments *arguments) {
    PipelineKey key = {.variant = arguments->variant, .indexes_textures = arguments->indexes_textures};
    for (size_t i = 0; i < GPU_MAX_BINDINGS; i++)
        key.accesses[i] = (uint8_t)arguments->bindings[i].access;
    return key;
}

static tuss_spirv code_of(const Vulkan *vulkan, const GpuShader *shader) {
    return gpu_can(&vulkan->base, GPU_STORAGE_TABLES) ? shader->spirv : shader->portable_spirv;
}

/* A binding counts against the limits of every stage that may see it, and a stage may have as few as 16 samplers. So
 * each gets only those that it declares. */
static tuss_result find_fragment_bindings(const Vulkan *vulkan, const PipelineKey *key, uint32_t *bindings) {
    *bindings = key->shaders[1] ? spirv_find_bindings(code_of(vulkan, key->shaders[1])) : 0;
    uint32_t samplers = 0;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++)
        samplers += (*bindings & 1u << i) && (key->accesses[i] == GPU_SAMPLE || key->accesses[i] == GPU_COMPARE);
    if (samplers > vulkan->adapter.stage_samplers)
        return FAIL(&vulkan->base.host, TUSS_ERROR_UNSUPPORTED,
                    "the shader %s has %" PRIu32 " samplers, past the device's limit of %" PRIu32,
                    key->shaders[1]->name, samplers, vulkan->adapter.stage_samplers);
    return TUSS_OK;
}

static tuss_result create_layout(Vulkan *vulkan, Pipeline *pipeline) {
    uint32_t for_fragments;
    TRY(find_fragment_bindings(vulkan, &pipeline->key, &for_fragments));
    uint32_t for_first = spirv_find_bindings(code_of(vulkan, pipeline->key.shaders[0]));
    VkShaderStageFlags first_stage = pipeline->stages & ~(VkShaderStageFlags)VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDescriptorSetLayoutBinding bindings[GPU_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++) {
        VkShaderStageFlags stages =
            (for_first & 1u << i ? first_stage : 0) | (for_fragments & 1u << i ? VK_SHADER_STAGE_FRAGMENT_BIT : 0u);
        if (pipeline->key.accesses[i] != GPU_UNBOUND)
            bindings[count++] = (VkDescriptorSetLayoutBinding){
                .binding = i,
                .descriptorType = vulkan_descriptor_type(pipeline->key.accesses[i]),
                .descriptorCount = 1,
                .stageFlags = stages ? stages : VK_SHADER_STAGE_COMPUTE_BIT, /* where it is in no draw's way */
            };
    }
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    TRY(VULKAN_CREATE(vulkan, vkCreateDescriptorSetLayout, &set, &pipeline->set_layout));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = pipeline->key.indexes_textures ? 2 : 1,
        .pSetLayouts = (VkDescriptorSetLayout[]){pipeline->set_layout, vulkan->texture_set_layout},
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){pipeline->stages, 0, GPU_MAX_PARAMETER_BYTES},
    };
    return VULKAN_CREATE(vulkan, vkCreatePipelineLayout, &layout, &pipeline->layout);
}

typedef struct VertexInput {
    VkVertexInputBindingDescription stream;
    VkVertexInputAttributeDescription attributes[GPU_MAX_ATTRIBUTES];
    VkPipelineVertexInputStateCreateInfo state;
} VertexInput;

static void describe_vertices(const GpuVertexLayout *layout, VertexInput *input) {
    input->state = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pVertexBindingDescriptions = &input->stream,
        .vertexBindingDescriptionCount = layout && layout->stride > 0,
        .pVertexAttributeDescriptions = input->attributes,
    };
    input->stream = (VkVertexInputBindingDescription){0, layout ? layout->stride : 0, VK_VERTEX_INPUT_RATE_VERTEX};
    for (uint32_t i = 0; layout && i < GPU_MAX_ATTRIBUTES && layout->attributes[i].format; i++)
        input->attributes[input->state.vertexAttributeDescriptionCount++] = (VkVertexInputAttributeDescription){
            i, 0, vulkan_format(layout->attributes[i].format), layout->attributes[i].offset};
}

static VkPipelineColorBlendAttachmentState describe_color(GpuColorMode mode) {
    const VkColorComponentFlags masks[] = {
        [GPU_COLOR_WRITE] = 0xf, [GPU_COLOR_COVER] = 0x7, [GPU_COLOR_BLEND] = 0x7, [GPU_COLOR_DROP] = 0};
    return (VkPipelineColorBlendAttachmentState){.blendEnable = mode == GPU_COLOR_BLEND,
                                                 .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                 .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                 .colorWriteMask = masks[mode]};
}

static tuss_result create_graphics(Vulkan *vulkan, const VkPipelineShaderStageCreateInfo *stages, Pipeline *pipeline) {
    const PipelineKey *key = &pipeline->key;
    VertexInput input;
    describe_vertices(key->vertex_layout, &input);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = key->two_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace = key->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = (VkSampleCountFlagBits)key->samples,
                                                    .alphaToCoverageEnable = key->color_mode == GPU_COLOR_COVER};
    const VkCompareOp tests[] = {[GPU_DEPTH_WRITE] = VK_COMPARE_OP_GREATER,
                                 [GPU_DEPTH_TEST] = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                 [GPU_DEPTH_REPLACE] = VK_COMPARE_OP_ALWAYS,
                                 [GPU_DEPTH_IGNORE] = VK_COMPARE_OP_ALWAYS};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = key->depth_mode == GPU_DEPTH_WRITE || key->depth_mode == GPU_DEPTH_REPLACE,
        .depthCompareOp = tests[key->depth_mode],
    };
    VkPipelineColorBlendAttachmentState colors[GPU_MAX_COLORS] = {
        describe_color(key->color_mode),
        describe_color(key->color_mode == GPU_COLOR_BLEND ? GPU_COLOR_BLEND : GPU_COLOR_WRITE)};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = key->color_count,
                                                 .pAttachments = colors};
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input.state,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipeline->layout,
        .renderPass = key->render_pass,
    };
    TRY_VULKAN(&vulkan->base.host, vulkan->api.vkCreateGraphicsPipelines(vulkan->device, VK_NULL_HANDLE, 1, &info, NULL,
                                                                         &pipeline->handle));
    return TUSS_OK;
}

static tuss_result create_compute(Vulkan *vulkan, const VkPipelineShaderStageCreateInfo *stage, Pipeline *pipeline) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = pipeline->layout};
    TRY_VULKAN(&vulkan->base.host,
               vulkan->api.vkCreateComputePipelines(vulkan->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle));
    return TUSS_OK;
}

static VkShaderStageFlagBits stage_of(const PipelineKey *key, size_t shader) {
    if (!key->shaders[1])
        return VK_SHADER_STAGE_COMPUTE_BIT;
    if (shader == 1)
        return VK_SHADER_STAGE_FRAGMENT_BIT;
    return key->vertex_layout ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_MESH_BIT_EXT;
}

static tuss_result prepare(Vulkan *vulkan, Pipeline *pipeline) {
    const PipelineKey *key = &pipeline->key;
    for (size_t i = 0; i < (key->shaders[1] ? 2u : 1u); i++) {
        TRY(vulkan_module_create(vulkan, code_of(vulkan, key->shaders[i]), &pipeline->modules[i]));
        vulkan_name(vulkan, VK_OBJECT_TYPE_SHADER_MODULE, &pipeline->modules[i], key->shaders[i]->name);
        pipeline->stages |= stage_of(key, i);
    }
    return create_layout(vulkan, pipeline);
}

static void compile(void *context, size_t job) {
    Vulkan *vulkan = context;
    Pipeline *pipeline = &vulkan->pipelines.data[vulkan->pipelines.count - 1 - job];
    if (!pipeline->is_due)
        return;
    const PipelineKey *key = &pipeline->key;
    VkSpecializationMapEntry constant = {0, 0, sizeof key->variant};
    VkSpecializationInfo variant = {1, &constant, sizeof key->variant, &key->variant};
    VkPipelineShaderStageCreateInfo stages[2];
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        stages[i] = (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                      .stage = stage_of(key, i),
                                                      .module = pipeline->modules[i],
                                                      .pName = "main",
                                                      .pSpecializationInfo = &variant};
    pipeline->result = (key->shaders[1] ? create_graphics : create_compute)(vulkan, stages, pipeline);
}

static void name_pipeline(Vulkan *vulkan, const Pipeline *pipeline) {
    const PipelineKey *key = &pipeline->key;
    GpuName name;
    (void)snprintf(name.text, sizeof name.text, "%s%s%s, variant 0x%x", key->shaders[0]->name,
                   key->shaders[1] ? " + " : "", key->shaders[1] ? key->shaders[1]->name : "", (unsigned)key->variant);
    vulkan_name(vulkan, VK_OBJECT_TYPE_PIPELINE, &pipeline->handle, name.text);
    vulkan_name(vulkan, VK_OBJECT_TYPE_PIPELINE_LAYOUT, &pipeline->layout, name.text);
    vulkan_name(vulkan, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, &pipeline->set_layout, name.text);
}

static void destroy_modules(Vulkan *vulkan, Pipeline *pipeline) {
    for (size_t i = 0; i < COUNT_OF(pipeline->modules); i++) {
        vulkan->api.vkDestroyShaderModule(vulkan->device, pipeline->modules[i], NULL);
        pipeline->modules[i] = VK_NULL_HANDLE;
    }
}

static void destroy(Vulkan *vulkan, Pipeline *pipeline) {
    destroy_modules(vulkan, pipeline);
    vulkan->api.vkDestroyPipeline(vulkan->device, pipeline->handle, NULL);
    vulkan->api.vkDestroyPipelineLayout(vulkan->device, pipeline->layout, NULL);
    vulkan->api.vkDestroyDescriptorSetLayout(vulkan->device, pipeline->set_layout, NULL);
}

static tuss_result add_pipeline(Vulkan *vulkan, const PipelineKey *key) {
    TRY(ARRAY_RESERVE(&vulkan->base.host, vulkan->pipelines, vulkan->pipelines.count + 1));
    Pipeline made = {.key = *key};
    tuss_result result = prepare(vulkan, &made);
    if (result != TUSS_OK) {
        destroy(vulkan, &made);
        return result;
    }
    vulkan->pipelines.data[vulkan->pipelines.count++] = made;
    vulkan->due_pipelines++;
    return TUSS_OK;
}

tuss_result vulkan_pipeline(Vulkan *vulkan, const PipelineKey *key, const Pipeline **pipeline) {
    size_t index = 0;
    while (index < vulkan->pipelines.count && memcmp(&vulkan->pipelines.data[index].key, key, sizeof *key) != 0)
        index++;
    if (index == vulkan->pipelines.count)
        TRY(add_pipeline(vulkan, key));
    Pipeline *found = &vulkan->pipelines.data[index];
    if (!found->handle) {
        found->is_due = true;
        vulkan->due_pipelines = MAX(vulkan->due_pipelines, vulkan->pipelines.count - index);
    }
    *pipeline = found;
    return TUSS_OK;
}

tuss_result vulkan_compile_pipelines(tuss_device *device) {
    Vulkan *vulkan = (Vulkan *)device;
    host_run_jobs(&device->host, compile, vulkan, vulkan->due_pipelines);
    tuss_result result = TUSS_OK;
    for (; vulkan->due_pipelines > 0; vulkan->due_pipelines--) {
        Pipeline *pipeline = &vulkan->pipelines.data[vulkan->pipelines.count - vulkan->due_pipelines];
        if (pipeline->is_due && pipeline->result == TUSS_OK) {
            destroy_modules(vulkan, pipeline);
            name_pipeline(vulkan, pipeline);
        } else if (pipeline->is_due) {
            result = pipeline->result;
            pipeline->handle = VK_NULL_HANDLE;
            pipeline->good_from = vulkan->failed_compiles + 1;
        }
        pipeline->is_due = false;
    }
    vulkan->failed_compiles += result != TUSS_OK;
    return result;
}

void vulkan_pipelines_destroy(Vulkan *vulkan) {
    for (size_t i = 0; i < vulkan->pipelines.count; i++)
        destroy(vulkan, &vulkan->pipelines.data[i]);
    ARRAY_FREE(&vulkan->base.host, vulkan->pipelines);
}
