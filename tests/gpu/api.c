/* Every documented error by name. A failed call logs one sentence and changes nothing. */
#include "support/scenery.h"

#include <string.h>

/* All that a host can see of the stage. */
typedef struct Snapshot {
    tuss_view *view;
    tuss_scene_info info;
    tuss_lighting lighting;
    Picture picture;
} Snapshot;

static Snapshot snapshot_of(tuss_view *view) {
    draw(view);
    return (Snapshot){view, tuss_scene_get_info(stage.scene), tuss_renderer_get_lighting(stage.renderer),
                      take_picture(view)};
}

static Snapshot start(void) {
    add_clutter(vector(0, 0, 0), 20);
    return snapshot_of(make_view(clutter_view(vector(0, 0, 0), 32, 24)));
}

static void assert_unchanged(Snapshot before) {
    assert_same_picture(take_picture(before.view), before.picture);
    Snapshot after = snapshot_of(before.view);
    assert_int_equal(after.info.instances, before.info.instances);
    assert_int_equal(after.info.models, before.info.models);
    assert_memory_equal(after.info.bounds_min, before.info.bounds_min, sizeof before.info.bounds_min);
    assert_memory_equal(after.info.bounds_max, before.info.bounds_max, sizeof before.info.bounds_max);
    assert_memory_equal(&after.lighting, &before.lighting, sizeof before.lighting);
    assert_same_picture(after.picture, before.picture);
}

static void devices_are_listed_and_refused(void) {
    size_t count = 0;
    tuss_device_info info;
    assert_ok(tuss_device_list(&watched_host, &info, 1, &count));
    assert_true(count >= 1 && info.number == 1 && strlen(info.name) > 0);
    assert_refused(tuss_device_list(&watched_host, &info, 1, NULL), TUSS_ERROR_ARGUMENT, "count");
    assert_refused(tuss_device_list(&watched_host, NULL, 1, &count), TUSS_ERROR_ARGUMENT, "infos");

    tuss_device *device = NULL;
    tuss_device_desc desc = test_device_desc();
    assert_refused(tuss_device_create(&desc, NULL), TUSS_ERROR_ARGUMENT, "device");
    desc.binding_limit = SMALL_BINDING_LIMIT - 1;
    assert_refused(tuss_device_create(&desc, &device), TUSS_ERROR_ARGUMENT, "binding_limit");
    desc.binding_limit = 0;
    desc.number = (uint32_t)count + 1;
    assert_refused(tuss_device_create(&desc, &device), TUSS_ERROR_NO_DEVICE, "number");
    assert_null(device);
}

static void devices_do_not_disturb_each_other(void) {
    tuss_device *first;
    tuss_device *second;
    tuss_device_desc desc = test_device_desc();
    assert_ok(tuss_device_create(&desc, &first));
    desc.validate = false;
    assert_ok(tuss_device_create(&desc, &second));
    assert_ok(tuss_device_list(&watched_host, NULL, 0, &(size_t){0}));
    tuss_device_destroy(first);
    tuss_device_destroy(second);
    assert_unchanged(start());
}

static void null_owners_are_refused_or_ignored(void) {
    const tuss_result results[] = {
        tuss_device_wait(NULL),
        tuss_scene_create(NULL, &(tuss_scene *){0}),
        tuss_scene_commit(NULL),
        tuss_instance_add(NULL, NULL, 0, 0, NULL),
        tuss_instance_move(NULL, NULL, NULL, 0, 0),
        tuss_instance_remove(NULL, NULL, 0),
        tuss_view_create(NULL, &(tuss_view_desc){0}, &(tuss_view *){0}),
        tuss_view_set(NULL, &(tuss_view_desc){0}),
        tuss_view_set_camera(NULL, &(tuss_camera){0}),
        tuss_renderer_create(NULL, NULL, &(tuss_renderer *){0}),
        tuss_renderer_set_lighting(NULL, &(tuss_lighting){0}),
        tuss_renderer_draw(NULL, NULL, 0),
        tuss_renderer_read(NULL, NULL, TUSS_OUTPUT_COLOR, NULL, 0),
        tuss_renderer_verify(NULL, NULL, 0, &(tuss_verification){0}),
        tuss_texture_create(NULL, NULL, 0, NULL),
        tuss_material_create(NULL, NULL, &(tuss_material){0}),
        tuss_model_create(NULL, NULL, 0, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_result(results[i], TUSS_ERROR_ARGUMENT);
    tuss_view_destroy(NULL);
    tuss_renderer_destroy(NULL);
    tuss_scene_destroy(NULL);
    tuss_device_destroy(NULL);
}

static void one_bad_instance_refuses_the_whole_call(void) {
    const struct {
        tuss_transform transform;
        const char *field;
    } bad[] = {
        {{.position = {0, NAN, 0}}, "position"},    {{.position = {0, 0, -TUSS_WORLD_LIMIT - 1}}, "position"},
        {{.rotation = {0, 0, 0, NAN}}, "rotation"}, {{.scale = {1, INFINITY, 1}}, "scale"},
        {{.shear = {0, 0, NAN}}, "shear"},
    };
    tuss_model quad = make_quad();
    const tuss_transform in_view = placed(vector(0, 0, 12), 1);
    const tuss_instance pair[] = {add(quad, placed(vector(3, 0, 12), 1), 0),
                                  add(quad, placed(vector(-3, 0, 12), 1), 0)};
    Snapshot before = start();
    tuss_instance_desc descs[] = {{in_view, quad}, {in_view, quad}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        descs[1].transform = bad[i].transform;
        assert_refused(tuss_instance_add(stage.scene, descs, 0, 2, NULL), TUSS_ERROR_ARGUMENT, bad[i].field);
        assert_refused(tuss_instance_move(stage.scene, pair, &descs->transform, sizeof *descs, 2), TUSS_ERROR_ARGUMENT,
                       bad[i].field);
    }
    descs[1] = (tuss_instance_desc){in_view, quad, .flags = 2 * TUSS_INSTANCE_HIDDEN};
    assert_refused(tuss_instance_add(stage.scene, descs, 0, 2, NULL), TUSS_ERROR_ARGUMENT, "flags");
    descs[1] = (tuss_instance_desc){in_view};
    assert_refused(tuss_instance_add(stage.scene, descs, 0, 2, NULL), TUSS_ERROR_STALE_ID, "model");
    assert_refused(tuss_instance_add(stage.scene, descs, 0, (size_t)1 << 31, NULL), TUSS_ERROR_LIMIT, "limit");
    assert_refused(tuss_instance_add(stage.scene, NULL, 0, 1, NULL), TUSS_ERROR_ARGUMENT, "descs");
    assert_refused(tuss_instance_move(stage.scene, pair, NULL, 0, 1), TUSS_ERROR_ARGUMENT, "transforms");
    assert_refused(tuss_instance_remove(stage.scene, NULL, 1), TUSS_ERROR_ARGUMENT, "instances");
    assert_refused(tuss_instance_remove(stage.scene, (tuss_instance[]){pair[0], pair[1], pair[0]}, 3),
                   TUSS_ERROR_STALE_ID, "instances[2]");
    assert_unchanged(before);

    add(quad, in_view, 0);
    assert_true(count_id(snapshot_of(before.view).picture, (uint32_t)before.info.instances + 1) > 0);
    assert_ok(tuss_instance_remove(stage.scene, pair, 2));
}

static void stale_instances_are_refused(void) {
    tuss_model quad = make_quad();
    const tuss_transform transforms[2] = {0};
    tuss_instance gone = add(quad, transforms[0], 0);
    take_away(gone);
    tuss_instance heir = add(quad, placed(vector(0, 0, 12), 1), 0);
    Snapshot before = start();
    const tuss_instance stale[] = {
        gone, {0}, {heir.index, heir.generation + 1}, {heir.index, heir.generation + 2}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        const tuss_instance both[] = {heir, stale[i]};
        assert_refused(tuss_instance_move(stage.scene, both, transforms, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
        assert_refused(tuss_instance_remove(stage.scene, both, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    }
    assert_unchanged(before);
}

static void a_renderer_takes_its_ids_with_it(void) {
    tuss_model old_model = make_quad();
    tuss_instance old_instance = add(old_model, over_pixels(0, 0, 2, 2, 20), 0);
    tuss_view *view = make_view(pixel_view(4, 4));
    draw(view);
    tuss_renderer_desc desc = tuss_renderer_get(stage.renderer);
    tuss_renderer_destroy(stage.renderer);
    stage.renderer = NULL;
    tuss_scene_info info = tuss_scene_get_info(stage.scene);
    assert_true(info.instances == 0 && info.models == 0);

    assert_ok(tuss_renderer_create(stage.scene, &desc, &stage.renderer));
    add(make_quad(), over_pixels(1, 1, 3, 3, 20), 0);
    assert_refused(tuss_instance_add(stage.scene, &(tuss_instance_desc){.model = old_model}, 0, 1, NULL),
                   TUSS_ERROR_STALE_ID, "model");
    assert_refused(tuss_instance_remove(stage.scene, &old_instance, 1), TUSS_ERROR_STALE_ID, "instances[0]");
    verify(view);
    assert_int_equal(count_id(take_depths_and_ids(view), 1), 9);
}

static void bad_views_are_refused(void) {
    const struct {
        tuss_view_desc desc;
        const char *field;
    } bad[] = {
        {{.culling = (tuss_culling)3}, "culling"},
        {{.lod_error = -0.5f}, "lod_error"},
        {{.lod_error = NAN}, "lod_error"},
        {{.camera.projection = (tuss_projection)3}, "projection"},
        {{.camera.position = {0, TUSS_WORLD_LIMIT + 1, 0}}, "position"},
        {{.camera.rotation = {NAN}}, "rotation"},
        {{.camera.vertical_fov = 3.2f}, "vertical_fov"},
        {{.camera.near_plane = -1}, "near_plane"},
        {{.camera = {.near_plane = 2, .far_plane = 2}}, "far_plane"},
        {{.camera.far_plane = NAN}, "far_plane"},
        {{.camera = {.projection = TUSS_PROJECTION_ORTHOGRAPHIC, .height = -1}}, "height"},
        {{.camera = {.projection = TUSS_PROJECTION_ORTHOGRAPHIC, .near_plane = 3, .far_plane = 1}}, "far_plane"},
        {{.camera.projection = TUSS_PROJECTION_MATRIX}, "projection"},
        {{.camera = {.projection = TUSS_PROJECTION_MATRIX, .clip_from_view = {1, [5] = 1, [10] = NAN, [15] = 1}}},
         "projection"},
    };
    Snapshot before = start();
    tuss_view *view = NULL;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        set_context("case %zu", i);
        assert_refused(tuss_view_create(stage.scene, &bad[i].desc, &view), TUSS_ERROR_ARGUMENT, bad[i].field);
        assert_refused(tuss_view_set(before.view, &bad[i].desc), TUSS_ERROR_ARGUMENT, bad[i].field);
    }
    assert_refused(tuss_view_set(before.view, &(tuss_view_desc){1, TUSS_VIEW_SIZE_LIMIT + 1}), TUSS_ERROR_LIMIT,
                   "16385");
    assert_refused(tuss_view_set_camera(before.view, &(tuss_camera){.position = {NAN}}), TUSS_ERROR_ARGUMENT,
                   "position");
    assert_refused(tuss_view_set_camera(before.view, NULL), TUSS_ERROR_ARGUMENT, "camera");
    assert_refused(tuss_view_set(before.view, NULL), TUSS_ERROR_ARGUMENT, "desc");
    assert_null(view);
    assert_unchanged(before);
}

static void bad_renderers_and_lights_are_refused(void) {
    Snapshot before = start();
    tuss_renderer *renderer = NULL;
    assert_refused(tuss_renderer_create(stage.scene, NULL, &renderer), TUSS_ERROR_ARGUMENT, "renderer already");
    tuss_scene *scene;
    assert_ok(tuss_scene_create(stage.device, &scene));
    assert_refused(tuss_renderer_create(scene, &(tuss_renderer_desc){.path = (tuss_path)3}, &renderer),
                   TUSS_ERROR_ARGUMENT, "path");
    assert_refused(tuss_renderer_create(scene, &(tuss_renderer_desc){.raster = (tuss_raster)3}, &renderer),
                   TUSS_ERROR_ARGUMENT, "raster");
    if (!tuss_device_get_info(stage.device)->has_clusters)
        assert_refused(tuss_renderer_create(scene, &(tuss_renderer_desc){TUSS_PATH_CLUSTERS}, &renderer),
                       TUSS_ERROR_UNSUPPORTED, "");
    assert_null(renderer);
    assert_ok(tuss_renderer_create(scene, &(tuss_renderer_desc){.raster = TUSS_RASTER_COMPUTE}, &renderer));
    assert_int_not_equal(tuss_renderer_get(renderer).path, TUSS_PATH_AUTO);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);

    assert_refused(tuss_renderer_set_lighting(stage.renderer, NULL), TUSS_ERROR_ARGUMENT, "lighting");
    assert_refused(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){.sky = {0, -1}}), TUSS_ERROR_ARGUMENT,
                   "sky");
    assert_refused(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){.toward_sun = {NAN}}),
                   TUSS_ERROR_ARGUMENT, "toward_sun");
    assert_unchanged(before);
}

static void bad_frames_and_reads_are_refused(void) {
    Snapshot before = start();
    tuss_renderer *renderer = stage.renderer;
    tuss_scene *other_scene;
    tuss_view *stranger;
    assert_ok(tuss_scene_create(stage.device, &other_scene));
    assert_ok(tuss_view_create(other_scene, &(tuss_view_desc){8, 8}, &stranger));
    tuss_view *const seconds[] = {NULL, before.view, stranger};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        tuss_view *const views[] = {before.view, seconds[i]};
        assert_refused(tuss_renderer_draw(renderer, views, 2), TUSS_ERROR_ARGUMENT, "views[1]");
        assert_refused(tuss_renderer_verify(renderer, views, 2, &(tuss_verification){0}), TUSS_ERROR_ARGUMENT,
                       "views[1]");
    }
    tuss_view_destroy(stranger);
    tuss_scene_destroy(other_scene);
    assert_refused(tuss_renderer_draw(renderer, NULL, 1), TUSS_ERROR_ARGUMENT, "views");
    assert_refused(tuss_renderer_verify(renderer, &before.view, 1, NULL), TUSS_ERROR_ARGUMENT, "verification");

    size_t size = 4 * before.picture.size;
    void *pixels = scratch(size, 3);
    assert_refused(tuss_renderer_read(renderer, before.view, (tuss_output)4, pixels, size), TUSS_ERROR_ARGUMENT,
                   "output");
    assert_refused(tuss_renderer_read(renderer, before.view, TUSS_OUTPUT_NORMAL, pixels, 3 * size - 1),
                   TUSS_ERROR_ARGUMENT, "bytes");
    assert_refused(tuss_renderer_read(renderer, before.view, TUSS_OUTPUT_ID, NULL, size), TUSS_ERROR_ARGUMENT,
                   "pixels");
    assert_refused(tuss_renderer_read(renderer, make_view(pixel_view(2, 2)), TUSS_OUTPUT_ID, pixels, size),
                   TUSS_ERROR_ARGUMENT, "last frame");
    assert_unchanged(before);

    stage_restart((StageDesc){.color_only = true});
    assert_refused(
        tuss_renderer_read(stage.renderer, start().view, TUSS_OUTPUT_ID, (uint32_t[32 * 24]){0}, 32 * 24 * 4),
        TUSS_ERROR_ARGUMENT, "data_outputs");
}

static void a_frame_past_a_limit_leaves_the_last_one_readable(void) {
    enum { VIEWS = 65536 };
    Snapshot before = start();
    tuss_view **views = SCRATCH(tuss_view *, VIEWS);
    for (size_t i = 0; i < VIEWS; i++)
        views[i] = make_view((tuss_view_desc){1, 1});
    assert_refused(tuss_renderer_draw(stage.renderer, views, VIEWS), TUSS_ERROR_LIMIT, "views");
    assert_unchanged(before);
}

static void the_latest_16_frames_keep_their_figures(void) {
    tuss_view *view = start().view;
    for (int frame = 0; frame < 20; frame++)
        assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
    assert_refused(tuss_renderer_draw(stage.renderer, NULL, 1), TUSS_ERROR_ARGUMENT, "views");
    assert_ok(tuss_device_wait(stage.device));
    tuss_frame_stats stats;
    for (uint64_t frame = 5; frame <= 20; frame++) {
        assert_true(tuss_renderer_take_stats(stage.renderer, &stats));
        assert_int_equal(stats.frame, frame);
        assert_true(stats.triangles > 0 && stats.gpu_ms >= stats.visibility_ms && stats.visibility_ms > 0);
    }
    assert_false(tuss_renderer_take_stats(stage.renderer, &stats));
}

static void bad_textures_and_materials_are_refused(void) {
    static const uint8_t pixel[4];
    Snapshot before = start();
    uint64_t bytes = tuss_device_get_memory(stage.device).materials;
    const struct {
        tuss_texture_desc desc;
        tuss_result result;
    } textures[] = {{{NULL, 1, 1}, TUSS_ERROR_ARGUMENT},
                    {{pixel, 0, 1}, TUSS_ERROR_ARGUMENT},
                    {{pixel, 1, 1, .wrap_v = (tuss_wrap)3}, TUSS_ERROR_ARGUMENT},
                    {{pixel, 1 << 20, 1}, TUSS_ERROR_LIMIT}};
    tuss_texture ids[2];
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        const tuss_texture_desc both[] = {{pixel, 1, 1}, textures[i].desc};
        assert_refused(tuss_texture_create(stage.renderer, both, 2, ids), textures[i].result, "texture 1");
    }
    assert_refused(tuss_texture_create(stage.renderer, &textures->desc, 16385, ids), TUSS_ERROR_LIMIT, "16384");
    assert_refused(tuss_texture_create(stage.renderer, NULL, 1, ids), TUSS_ERROR_ARGUMENT, "descs");
    assert_int_equal(tuss_device_get_memory(stage.device).materials, bytes);

    tuss_texture texture = make_texture((tuss_texture_desc){pixel, 1, 1});
    const struct {
        tuss_material_desc desc;
        const char *field;
    } materials[] = {
        {{.color = {1, -1}}, "color"},
        {{.emissive = {INFINITY}}, "emissive"},
        {{.metallic = 1.5f}, "metallic"},
        {{.smoothness = NAN}, "smoothness"},
        {{.normal_fade = NAN}, "normal_fade"},
        {{.occlusion_fade = 2}, "occlusion_fade"},
        {{.alpha = (tuss_alpha)9}, "alpha"},
        {{.alpha_cutoff = -1}, "alpha_cutoff"},
        {{.maps[2] = {texture, .uv_set = 2}}, "uv_set"},
        {{.maps[4] = {texture, .rotation = NAN}}, "rotation"},
    };
    tuss_material material;
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        assert_refused(tuss_material_create(stage.renderer, &materials[i].desc, &material), TUSS_ERROR_ARGUMENT,
                       materials[i].field);
    const tuss_material_desc stale = {.maps[1].texture = {texture.index + 1, 1}};
    assert_refused(tuss_material_create(stage.renderer, &stale, &material), TUSS_ERROR_STALE_ID, "maps[1]");
    assert_unchanged(before);
}

static void refuse_mesh(tuss_mesh_desc mesh, tuss_result result, const char *fragment) {
    const tuss_mesh_desc good = shape_describe(shape_quad(), DEFAULT_MATERIAL);
    const tuss_model_desc descs[] = {{&good, 1}, {&mesh, 1}};
    assert_refused(tuss_model_create(stage.renderer, descs, 2, (tuss_model[2]){0}), result, fragment);
}

static void one_bad_mesh_refuses_the_whole_call(void) {
    Snapshot before = start();
    const tuss_attribute three = {(const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}};
    const tuss_attribute not_finite = {(const float[]){0, 0, 0, 1, NAN, 0, 0, 1, 0}};
    refuse_mesh((tuss_mesh_desc){3}, TUSS_ERROR_ARGUMENT, "positions");
    refuse_mesh((tuss_mesh_desc){2, three}, TUSS_ERROR_ARGUMENT, "vertex_count");
    refuse_mesh((tuss_mesh_desc){3, not_finite}, TUSS_ERROR_ARGUMENT, "positions");
    refuse_mesh((tuss_mesh_desc){3, three, not_finite}, TUSS_ERROR_ARGUMENT, "normals");
    refuse_mesh((tuss_mesh_desc){3, {three.data, 4}}, TUSS_ERROR_ARGUMENT, "stride");
    refuse_mesh((tuss_mesh_desc){3, three, .indices = (const uint32_t[]){0, 1, 3}, .index_count = 3},
                TUSS_ERROR_ARGUMENT, "indices[2]");
    refuse_mesh((tuss_mesh_desc){3, three, .material = {77, 1}}, TUSS_ERROR_STALE_ID, "material");
    refuse_mesh((tuss_mesh_desc){3 * (TUSS_MODEL_TRIANGLE_LIMIT + (size_t)1), three}, TUSS_ERROR_LIMIT, "limit");
    assert_refused(tuss_model_create(stage.renderer, &(tuss_model_desc){NULL, 1}, 1, &(tuss_model){0}),
                   TUSS_ERROR_ARGUMENT, "meshes");
    assert_refused(tuss_model_create(stage.renderer, NULL, 1, &(tuss_model){0}), TUSS_ERROR_ARGUMENT, "descs");
    assert_unchanged(before);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(devices_are_listed_and_refused),
        ONCE(devices_do_not_disturb_each_other),
        ONCE(null_owners_are_refused_or_ignored),
        ONCE(one_bad_instance_refuses_the_whole_call),
        ONCE(stale_instances_are_refused),
        ONCE(bad_views_are_refused),
        ONCE(bad_renderers_and_lights_are_refused),
        ONCE(bad_frames_and_reads_are_refused),
        ONCE(a_frame_past_a_limit_leaves_the_last_one_readable),
        ONCE(the_latest_16_frames_keep_their_figures),
        ONCE(bad_textures_and_materials_are_refused),
        EACH_VARIANT(a_renderer_takes_its_ids_with_it),
        EACH_VARIANT(one_bad_mesh_refuses_the_whole_call),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
