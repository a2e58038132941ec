/* engine [--tussock] [--full-detail] [--validate] [--small] [LEVEL.glb]
 *
 * Flies through a level, says how long a frame took, and writes the last one to engine.ppm. */
#include "engine/tussock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SPIRV(words) ((Spirv){words, sizeof(words)})
#define NEAR_PLANE 0.1f

static const uint32_t own_vertex_shader[] =
#include "own.vert.inc"
    ;
static const uint32_t tussock_vertex_shader[] =
#include "tussock.vert.inc"
    ;
static const uint32_t fragment_shader[] =
#include "object.frag.inc"
    ;

static bool has_option(char **arguments, const char *name) {
    while (*++arguments)
        if (strcmp(*arguments, name) == 0)
            return true;
    return false;
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

VkDescriptorSet engine_create_set(const Engine *engine, Buffer buffer) {
    VkDescriptorSet set;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, engine->pool, 1,
                                        &engine->set_layout};
    MUST(vkAllocateDescriptorSets(engine->app.device, &info, &set));
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(engine->app.device, 1, &write, 0, NULL);
    return set;
}

static void create_resources(Engine *engine) {
    enum { SETS = 1 + APP_FRAMES_IN_FLIGHT };
    App *app = &engine->app;
    const Level *level = &engine->level;
    app_create_framebuffer(app, &engine->framebuffer);
    engine->vertices = app_filled_buffer(app, level->vertices, level->vertex_count * sizeof(Vertex));
    engine->indices = app_filled_buffer(app, level->indices, level->index_count * sizeof(uint32_t));
    engine->objects = app_filled_buffer(app, level->objects, level->object_count * sizeof(Object));

    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                              &binding};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,        NULL, 0, SETS, 1,
                                       &(VkDescriptorPoolSize){binding.descriptorType, SETS}};
    MUST(vkCreateDescriptorSetLayout(app->device, &layout, NULL, &engine->set_layout));
    MUST(vkCreateDescriptorPool(app->device, &pool, NULL, &engine->pool));
    engine->set = engine_create_set(engine, engine->objects);
}

static void create_pipeline(Engine *engine, Spirv vertex_shader) {
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         NULL,
                                         0,
                                         2,
                                         (VkDescriptorSetLayout[]){engine->set_layout, engine->culling_set_layout},
                                         1,
                                         &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(mat4)}};
    MUST(vkCreatePipelineLayout(engine->app.device, &layout, NULL, &engine->layout));
    engine->pipeline =
        app_create_pipeline(&engine->app, &engine->framebuffer, engine->layout, vertex_shader, SPIRV(fragment_shader));
}

static void destroy_resources(Engine *engine) {
    App *app = &engine->app;
    vkDestroyPipeline(app->device, engine->pipeline, NULL);
    vkDestroyPipelineLayout(app->device, engine->layout, NULL);
    vkDestroyDescriptorPool(app->device, engine->pool, NULL);
    vkDestroyDescriptorSetLayout(app->device, engine->set_layout, NULL);
    app_destroy_buffer(app, engine->vertices);
    app_destroy_buffer(app, engine->indices);
    app_destroy_buffer(app, engine->objects);
    app_destroy_framebuffer(app, &engine->framebuffer);
}

void engine_begin_drawing(Engine *engine, bool clears) {
    VkCommandBuffer commands = engine->app.commands;
    mat4 clip_from_world;
    glm_mat4_mul(engine->clip_from_view, engine->view_from_world, clip_from_world);
    app_begin_drawing(&engine->app, &engine->framebuffer, clears);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, engine->pipeline);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, engine->layout, 0, 1, &engine->set, 0, NULL);
    vkCmdPushConstants(commands, engine->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof clip_from_world,
                       clip_from_world);
    vkCmdBindVertexBuffers(commands, 0, 1, &engine->vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, engine->indices.handle, 0, VK_INDEX_TYPE_UINT32);
}

/* Depth is reversed, and there is no far plane. */
static void aim(Engine *engine, Pose pose) {
    float focal = 1 / tanf(engine->level.vertical_fov / 2);
    float aspect = (float)engine->framebuffer.width / (float)engine->framebuffer.height;
    glm_quat_look(pose.position, (versor){XYZ(pose.rotation), pose.rotation[3]}, engine->view_from_world);
    glm_mat4_copy((mat4){{focal / aspect}, {0, -focal}, {0, 0, 0, -1}, {0, 0, NEAR_PLANE}}, engine->clip_from_view);
}

/* The first frame, which makes pipelines and uploads the scene, is not timed. */
static void fly(Engine *engine, Tussock *tussock, Culling *culling, int frames) {
    double start = 0;
    double busy = 0;
    for (int frame = -1; frame < frames; frame++) {
        app_begin_frame(&engine->app);
        double before = seconds();
        aim(engine, engine->level.flight[frame < 0 ? 0 : frame]);
        if (culling)
            culling_draw(culling, engine);
        else
            tussock_draw(tussock, engine);
        app_submit_frame(&engine->app);
        busy += frame < 0 ? 0 : seconds() - before;
        if (frame < 0) {
            app_wait(&engine->app);
            start = seconds();
        }
    }
    app_wait(&engine->app);
    printf("%.3f ms a frame, %.3f ms of CPU\n", 1e3 * (seconds() - start) / frames, 1e3 * busy / frames);
}

static void save_picture(Engine *engine) {
    const Framebuffer *framebuffer = &engine->framebuffer;
    size_t count = (size_t)framebuffer->width * framebuffer->height;
    uint8_t(*pixels)[4] = calloc(count, sizeof *pixels);
    FILE *file = fopen("engine.ppm", "wb");
    MUST(!pixels || !file);
    app_read_colors(&engine->app, framebuffer, pixels);
    fprintf(file, "P6 %u %u 255\n", framebuffer->width, framebuffer->height);
    for (size_t i = 0; i < count; i++)
        fwrite(pixels[i], 3, 1, file);
    MUST(fclose(file));
    free(pixels);
}

int main(int count, char **arguments) {
    static Engine engine;
    App *app = &engine.app;
    Tussock tussock = {.lent.api_version = VK_API_VERSION_1_3};
    bool uses_tussock = has_option(arguments, "--tussock");
    bool is_small = has_option(arguments, "--small");
    engine.lod_error = has_option(arguments, "--full-detail") ? -1 : 1;
    engine.framebuffer = (Framebuffer){is_small ? 160 : 1920,   is_small ? 90 : 1080, VK_SAMPLE_COUNT_1_BIT,
                                       VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_D32_SFLOAT, .reversed_depth = true};
    if (count > 1 && arguments[count - 1][0] != '-')
        level_load(&engine.level, arguments[count - 1]);
    else
        level_generate(&engine.level);

    app_start(app, has_option(arguments, "--validate"));
    tussock.lent.handles = (tuss_vulkan_handles){vkGetInstanceProcAddr, app->instance, app->physical_device,
                                                 .queue_family = app->queue_family};
    if (uses_tussock)
        MUST(tuss_vulkan_ask_features(&tussock.lent, &app->features, &app->features_1_2, NULL));
    app_open(app);
    create_resources(&engine);
    Culling *culling = uses_tussock ? NULL : culling_start(&engine);
    if (uses_tussock)
        tussock_start(&tussock, &engine);
    create_pipeline(&engine, uses_tussock ? SPIRV(tussock_vertex_shader) : SPIRV(own_vertex_shader));

    fly(&engine, &tussock, culling, is_small ? 4 : FLIGHT_FRAMES);
    save_picture(&engine);

    if (culling)
        culling_stop(culling, &engine);
    tussock_stop(&tussock);
    destroy_resources(&engine);
    app_close(app);
    level_free(&engine.level);
    return 0;
}
