/* All that the engine needs to cull on the GPU. */
#include "engine/tussock.h"

void tussock_start(Tussock *t, Engine *engine) {
    const Framebuffer *images = &engine->framebuffer;
    t->lent.handles.device = engine->app.device;
    MUST(tuss_vulkan_borrow(&t->lent, &t->device));
    MUST(tuss_scene_create(t->device, &t->scene));
    MUST(tuss_culler_create(t->scene, NULL, &t->culler));
    tuss_vulkan_target_desc target = {.depth = {images->depth.handle, images->depth_format, 0, images->depth.layout},
                                      images->width,
                                      images->height,
                                      images->samples,
                                      images->reversed_depth};
    MUST(tuss_vulkan_create_target(t->device, &target, &t->camera.target));
    tuss_view_desc view = {images->width, images->height, .lod_error = engine->lod_error};
    MUST(tuss_view_create(t->scene, &view, &t->camera.view));
    MUST(tuss_vulkan_get_set_layout(t->device, &engine->culling_set_layout));
    tuss_model models[MAX_MESHES];
    for (uint32_t i = 0; i < engine->level.mesh_count; i++) {
        const Mesh *mesh = &engine->level.meshes[i];
        tuss_range lods[MAX_LODS];
        for (uint32_t lod = 0; lod < mesh->lod_count; lod++)
            lods[lod] = (tuss_range){mesh->lods[lod].index_count, mesh->lods[lod].first_index, mesh->first_vertex,
                                     mesh->lods[lod].error};
        tuss_range_model model = {
            {{XYZ(mesh->bounds[0])}, {XYZ(mesh->bounds[1])}}, 0, &(tuss_range_part){lods, mesh->lod_count}, 1};
        MUST(tuss_culler_add_models(t->culler, &model, 1, &models[i]));
    }
    for (uint32_t i = 0; i < engine->level.object_count; i++) {
        const Object *o = &engine->level.objects[i];
        tuss_transform transform = {{XYZ(o->position)}, {XYZ(o->rotation), o->rotation[3]}, {XYZ(o->scale)}};
        MUST(tuss_instance_add(t->scene, &(tuss_instance_desc){transform, models[o->mesh], .id = i + 1}, 0, 1, NULL));
    }
}

void tussock_draw(Tussock *t, Engine *engine) {
    App *app = &engine->app;
    tuss_camera camera = tuss_camera_from_matrices((float *)engine->view_from_world, (float *)engine->clip_from_view,
                                                   TUSS_CLIP_REVERSED_DEPTH);
    MUST(tuss_view_set_camera(t->camera.view, &camera));
    MUST(tuss_vulkan_begin_frame(t->device, app->commands, app->frame, app->finished_frame));
    for (tuss_pass pass = TUSS_PASS_EARLY; pass <= TUSS_PASS_LATE; pass++) {
        MUST(pass == TUSS_PASS_EARLY ? tuss_culler_early(t->culler, &t->camera, 1) : tuss_culler_late(t->culler));
        engine_begin_drawing(engine, pass == TUSS_PASS_EARLY);
        for (tuss_draws draws = {0}; tuss_culler_next_draws(t->culler, t->camera.view, pass, 0, &draws);)
            MUST(tuss_vulkan_draw(t->device, engine->layout, 1, &draws));
        vkCmdEndRendering(app->commands);
    }
    MUST(tuss_vulkan_end_frame(t->device));
}

void tussock_stop(Tussock *t) {
    tuss_target_destroy(t->camera.target);
    tuss_view_destroy(t->camera.view);
    tuss_culler_destroy(t->culler);
    tuss_scene_destroy(t->scene);
    tuss_device_destroy(t->device);
}
