#include "faults/life.h"

#include "faults/saboteur.h"

Life life;

static tuss_device *device_in_use(void) {
    return life.device ? life.device : stage.device;
}

/* This also shows that a failure has left no error behind for a later call. */
static void settle(void) {
    assert_ok(tuss_device_wait(device_in_use()));
}

static void end(void) {
    tuss_world_close(life.world);
    tuss_panorama_free(&swept_host, &life.panorama);
    tuss_drape_close(life.drape);
    tuss_heightmap_close(life.heightmap);
    tuss_gltf_player_destroy(life.player);
    tuss_gltf_close(life.gltf);
    tuss_sorter_destroy(life.sorter);
    tuss_inspector_destroy(life.inspector);
    tuss_batch_destroy(life.batch);
    for (size_t i = 0; i < COUNT_OF(life.views); i++)
        tuss_view_destroy(life.views[i]);
    tuss_renderer_destroy(life.renderer);
    tuss_scene_destroy(life.scene);
    tuss_device_destroy(life.device);
    life = (Life){0};
    settle();
}

static void run(Story story, long least_failures) {
    end(); /* these two after a test that has failed */
    saboteur_leave(stage.device);
    saboteur_enter(stage.device);
    assert_between(sweep(story), (double)least_failures, INFINITY);
    saboteur_leave(stage.device);
}

void live(void (*tell)(void), long least_failures) {
    run((Story){tell, end, settle}, least_failures);
}

void live_slowly(void (*tell)(void), long least_failures) {
    run((Story){tell, end, settle, .is_slow = true}, least_failures);
}

void life_begin(tuss_renderer_desc desc) {
    desc.path = stage.variant->path;
    desc.raster = stage.variant->raster;
    desc.data_outputs = true;
    desc.still_samples = 1;
    tuss_view_desc view = {LIFE_SIDE, LIFE_SIDE, .shadows = {.cascades = 1, .size = 64, .distance = 30}};
    tuss_camera_look_at(&view.camera, (double[]){0, 4, 9}, (double[]){0, 0, 0});
    INSIST(tuss_scene_create(device_in_use(), &life.scene));
    INSIST(tuss_renderer_create(life.scene, &desc, &life.renderer));
    INSIST(tuss_view_create(life.scene, &view, &life.views[0]));
}

tuss_texture life_texture(void) {
    static const uint8_t pixels[2 * 2 * 4] = {250, 9, 9, 255, 9, 250, 9, 255, 9, 9, 250, 200, 0, 0, 0, 0};
    tuss_texture texture;
    INSIST(tuss_texture_create(life.renderer, &(tuss_texture_desc){pixels, 2, 2}, 1, &texture));
    return texture;
}

tuss_material life_material(tuss_material_desc desc) {
    tuss_material material;
    INSIST(tuss_material_create(life.renderer, &desc, &material));
    return material;
}

tuss_model life_model(Shape shape, tuss_material material) {
    const tuss_mesh_desc mesh = shape_describe(shape, material);
    tuss_model model;
    INSIST(tuss_model_create(life.renderer, &(tuss_model_desc){&mesh, 1}, 1, &model));
    return model;
}

tuss_instance life_add(tuss_model model, tuss_transform transform) {
    tuss_instance instance;
    INSIST(tuss_instance_add(life.scene, &(tuss_instance_desc){transform, model}, 0, 1, &instance));
    return instance;
}

size_t life_draw(void) {
    uint32_t pixels[LIFE_SIDE * LIFE_SIDE];
    INSIST(tuss_renderer_draw(life.renderer, life.views, 1));
    for (tuss_output output = TUSS_OUTPUT_COLOR; output <= TUSS_OUTPUT_DEPTH; output++) {
        INSIST(tuss_renderer_read(life.renderer, life.views[0], output, pixels, sizeof pixels));
        witness(pixels, sizeof pixels);
    }
    tuss_scene_info info = tuss_scene_get_info(life.scene);
    witness((const uint64_t[]){info.instances, info.models}, 2 * sizeof(uint64_t));
    size_t covered = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        covered += pixels[i] != 0;
    return covered;
}

void life_verify(void) {
    tuss_verification found;
    INSIST(tuss_renderer_verify(life.renderer, life.views, 1, &found));
    assert_int_equal(found.different_depths, 0);
    witness(&found.instances_unculled, sizeof found.instances_unculled);
}
