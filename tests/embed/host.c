#include "embed/host.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t vertex_shader[] =
#include "host.vert.inc"
    ;
static const uint32_t fragment_shader[] =
#include "host.frag.inc"
    ;

#define NEAR 0.5f
#define FAR 200.0f

Host host;

int host_start(void **state) {
    App *app = &host.app;
    setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", false);
    app_start(app, !getenv("TUSSOCK_TEST_NO_VALIDATION"));
    host.lent = (tuss_vulkan_desc){
        .device.host = watched_host,
        .handles = {vkGetInstanceProcAddr, app->instance, app->physical_device, .queue_family = app->queue_family},
        .api_version = VK_API_VERSION_1_3};
    assert_ok(tuss_vulkan_ask_features(&host.lent, &app->features, &app->features_1_2, NULL));
    app_open(app);
    host.lent.handles.device = app->device;

    Shape box = shape_box(1);
    float(*vertices)[6] = scratch(FIRST_BOX_VERTEX + box.vertex_count, sizeof *vertices);
    for (size_t i = 0; i < box.vertex_count; i++)
        memcpy(vertices[FIRST_BOX_VERTEX + i], box.positions[i], sizeof box.positions[i]);
    host.vertices = app_filled_buffer(app, vertices, (FIRST_BOX_VERTEX + box.vertex_count) * sizeof *vertices);
    host.indices = app_filled_buffer(app, box.indices, BOX_INDICES * sizeof *box.indices);
    return end_test(state);
}

int host_stop(void **state) {
    (void)state;
    app_destroy_buffer(&host.app, host.vertices);
    app_destroy_buffer(&host.app, host.indices);
    app_close(&host.app);
    return 0;
}

void host_lend(bool with_queue, uint32_t disabled) {
    tuss_vulkan_desc lent = host.lent;
    lent.handles.queue = with_queue ? host.app.queue : VK_NULL_HANDLE;
    lent.device.disabled = disabled;
    assert_ok(tuss_vulkan_borrow(&lent, &host.device));
    assert_ok(tuss_scene_create(host.device, &host.scene));
}

static void drop_images(void) {
    app_wait(&host.app);
    tuss_target_destroy(host.target);
    vkDestroyPipeline(host.app.device, host.pipeline, NULL);
    vkDestroyPipelineLayout(host.app.device, host.layout, NULL);
    app_destroy_framebuffer(&host.app, &host.framebuffer);
    host.target = NULL;
    host.pipeline = VK_NULL_HANDLE;
    host.layout = VK_NULL_HANDLE;
    host.framebuffer = (Framebuffer){0};
}

void host_give_back(void) {
    drop_images();
    tuss_scene_destroy(host.scene);
    tuss_device_destroy(host.device);
    host.scene = NULL;
    host.device = NULL;
}

int host_take_back(void **state) {
    report_context();
    host_give_back();
    return end_test(state) || watch.live_blocks != 0;
}

tuss_vulkan_target_desc host_describe_target(void) {
    const Framebuffer *images = &host.framebuffer;
    return (tuss_vulkan_target_desc){{images->color.handle, images->color_format, 0, images->color.layout},
                                     {images->depth.handle, images->depth_format, 0, images->depth.layout},
                                     WIDTH,
                                     HEIGHT,
                                     images->samples,
                                     images->reversed_depth};
}

bool host_use(Framebuffer framebuffer) {
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    VkFormatProperties offer;
    vkGetPhysicalDeviceFormatProperties(host.app.physical_device, framebuffer.depth_format, &offer);
    if ((offer.optimalTilingFeatures & needed) != needed)
        return false;
    drop_images();
    framebuffer.width = WIDTH;
    framebuffer.height = HEIGHT;
    framebuffer.samples = MAX(framebuffer.samples, VK_SAMPLE_COUNT_1_BIT);
    framebuffer.color_format = framebuffer.color_format ? framebuffer.color_format : VK_FORMAT_R8G8B8A8_UNORM;
    app_create_framebuffer(&host.app, &framebuffer);
    host.framebuffer = framebuffer;

    const tuss_vulkan_target_desc desc = host_describe_target();
    assert_ok(tuss_vulkan_create_target(host.device, &desc, &host.target));
    VkDescriptorSetLayout set_layout;
    assert_ok(tuss_vulkan_get_set_layout(host.device, &set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         NULL,
                                         0,
                                         1,
                                         &set_layout,
                                         1,
                                         &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, 32 * sizeof(float)}};
    MUST(vkCreatePipelineLayout(host.app.device, &layout, NULL, &host.layout));
    host.pipeline =
        app_create_pipeline(&host.app, &framebuffer, host.layout, (Spirv){vertex_shader, sizeof vertex_shader},
                            (Spirv){fragment_shader, sizeof fragment_shader});
    return true;
}

void host_begin_frame(void) {
    app_begin_frame(&host.app);
    assert_ok(tuss_vulkan_begin_frame(host.device, host.app.commands, host.app.frame, host.app.finished_frame));
}

void host_end_frame(void) {
    assert_ok(tuss_vulkan_end_frame(host.device));
    app_submit_frame(&host.app);
}

Lens host_lens(Vector eye, bool is_left_handed) {
    const Framebuffer *framebuffer = &host.framebuffer;
    float ahead = is_left_handed ? 1 : -1;
    float scale = framebuffer->reversed_depth ? -NEAR / (FAR - NEAR) : FAR / (FAR - NEAR);
    float offset = framebuffer->reversed_depth ? NEAR - scale * NEAR : -scale * NEAR;
    Lens lens = {
        .view_from_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -ahead, 0, (float)-eye.x, (float)-eye.y, ahead * (float)eye.z,
                            1},
        .clip_from_view = {1.5f * HEIGHT / WIDTH, 0, 0, 0, 0, framebuffer->flips_viewport ? 1.5f : -1.5f, 0, 0, 0, 0,
                           ahead * scale, ahead, 0, 0, offset, 0},
    };
    lens.camera = tuss_camera_from_matrices(lens.view_from_world, lens.clip_from_view,
                                            (framebuffer->flips_viewport ? TUSS_CLIP_Y_UP : 0) |
                                                (framebuffer->reversed_depth ? TUSS_CLIP_REVERSED_DEPTH : 0));
    return lens;
}

void host_begin_drawing(const Lens *lens, bool clears) {
    VkCommandBuffer commands = host.app.commands;
    app_begin_drawing(&host.app, &host.framebuffer, clears);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, host.pipeline);
    vkCmdPushConstants(commands, host.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, 32 * sizeof(float), lens);
    vkCmdBindVertexBuffers(commands, 0, 1, &host.vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, host.indices.handle, 0, VK_INDEX_TYPE_UINT32);
}
