/* Runs out of host and GPU memory in the scene and the renderer. The fixture finds leaks. */
#include "faults/life.h"

#include "test_look.h"

#include <stdlib.h>

enum { COLUMNS = 20, INSTANCES = COLUMNS * COLUMNS, MOVED = INSTANCES / 5 };

static void add_models(tuss_model models[3]) {
    tuss_material mask = life_material((tuss_material_desc){.alpha = TUSS_ALPHA_MASK, .maps[0] = {life_texture()}});
    const tuss_mesh_desc meshes[] = {shape_describe(shape_box(1), DEFAULT_MATERIAL),
                                     shape_describe(shape_moved(shape_quad(), vector(0, 0, 2), vector(1, 1, 1)), mask)};
    const tuss_level_desc level = {meshes + 1, 1, .distance = 11};
    const tuss_model_desc descs[] = {{meshes, 2}, {meshes, 1, &level, 1}, {meshes, 2, .parts_apart = true}};
    INSIST(tuss_model_create(life.renderer, descs, COUNT_OF(descs), models));
}

static tuss_transform on_grid(size_t index, double height) {
    size_t row = index / COLUMNS;
    return placed(vector((double)(index % COLUMNS) * 0.7 - 7, height, (double)row * 0.9 - 12), 0.25);
}

/* So many moves, so far apart in the tables, are scattered by a shader. */
static void edit(const tuss_instance *instances, const tuss_model *models) {
    tuss_instance moved[MOVED];
    tuss_transform transforms[MOVED];
    for (size_t i = 0; i < MOVED; i++) {
        moved[i] = instances[5 * i];
        transforms[i] = on_grid(5 * i, 0.3);
    }
    INSIST(tuss_instance_move(life.scene, moved, transforms, 0, MOVED));
    INSIST(tuss_scene_commit(life.scene));
    const tuss_transform sheared = {{0, 2, 0}, .scale = {1, 1, 1}, .shear = {0.5f}};
    INSIST(tuss_instance_move(life.scene, instances + 1, &sheared, 0, 1));
    INSIST(tuss_instance_set_traits(life.scene, instances + 1, &(tuss_traits){{1, 0, 0}}, 0, 1));
    INSIST(tuss_instance_set_bounds(life.scene, instances + 1, &(tuss_box){{-3, -3, -3}, {3, 3, 3}}, 0, 1));
    INSIST(tuss_instance_set_model(life.scene, instances + 1, models, 0, 1));
    INSIST(tuss_instance_set_flags(life.scene, instances + 290, &(uint32_t){TUSS_INSTANCE_HIDDEN}, 0, 1));
    INSIST(tuss_instance_remove(life.scene, instances + 300, 30));
    life_add(life_model(shape_quad(), DEFAULT_MATERIAL), placed(vector(-3, 2, 1), -1));
    if (!has_occlusion())
        return;
    INSIST(tuss_scene_reserve_transforms(life.scene, 2, &(tuss_buffer *){0}));
    INSIST(tuss_instance_drive(life.scene, instances + 270, 2, 0, NULL));
}

static void tell_of_scenes(void) {
    life_begin((tuss_renderer_desc){.plain = true});
    tuss_model models[3];
    add_models(models);
    tuss_instance_desc descs[INSTANCES];
    tuss_instance instances[INSTANCES];
    for (size_t i = 0; i < INSTANCES; i++)
        descs[i] = (tuss_instance_desc){on_grid(i, 0), models[i % 3]};
    INSIST(tuss_instance_add(life.scene, descs, 0, INSTANCES, instances));
    assert_true(life_draw() > 30);
    edit(instances, models);
    life_draw();
}

static void scenes_may_run_out(void) {
    live(tell_of_scenes, 50);
}

static void step_to(double z) {
    tuss_camera camera = tuss_view_get(life.views[0]).camera;
    camera.position[2] = z;
    INSIST(tuss_view_set_camera(life.views[0], &camera));
}

/* A level is fading and colours have a history, so each picture depends on all before it. */
static void tell_of_history(void) {
    life_begin((tuss_renderer_desc){0});
    tuss_material red = life_material((tuss_material_desc){{1, 0, 0, 1}});
    const tuss_mesh_desc meshes[] = {shape_describe(shape_box(1), DEFAULT_MATERIAL), shape_describe(shape_quad(), red)};
    const tuss_level_desc level = {meshes + 1, 1, .distance = 11};
    tuss_model model;
    INSIST(tuss_model_create(life.renderer, &(tuss_model_desc){meshes, 1, &level, 1}, 1, &model));
    tuss_instance box = life_add(model, placed(vector(0, 0, 0), 3));
    tuss_view_desc view = tuss_view_get(life.views[0]);
    view.fade_seconds = 0.1f;
    view.triangle_budget = 20;
    INSIST(tuss_view_set(life.views[0], &view));
    life_draw();
    step_to(12);
    const tuss_transform aside = placed(vector(0.4, 0, 0), 3);
    INSIST(tuss_instance_move(life.scene, &box, &aside, 0, 1));
    life_draw();
    life_verify();
    assert_true(life_draw() > 20);
}

static void a_failed_frame_is_forgotten(void) {
    live(tell_of_history, 50);
}

static void tell_of_batches(void) {
    life_begin((tuss_renderer_desc){.no_shadows = true});
    life_add(life_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 2));
    tuss_view_desc small = tuss_view_get(life.views[0]);
    small.width = 5;
    INSIST(tuss_view_create(life.scene, &small, &life.views[1]));
    INSIST(tuss_batch_create(life.renderer, &life.batch));
    tuss_pick pick;
    INSIST(tuss_pick_request(life.renderer, life.views[0], (tuss_rect){7, 7, 2, 2}, &pick));
    for (int frame = 0; frame < 2; frame++) {
        INSIST(tuss_batch_draw(life.batch, life.views, 2, TUSS_OUTPUT_BIT(TUSS_OUTPUT_ID + 1) - 1));
        INSIST(tuss_batch_wait(life.batch));
        for (tuss_output output = TUSS_OUTPUT_COLOR; output <= TUSS_OUTPUT_ID; output++)
            witness(tuss_batch_get(life.batch, 0, output),
                    tuss_output_pixel_size(output) * LIFE_SIDE * (LIFE_SIDE + small.width));
    }
    tuss_hit hit = {0};
    INSIST(tuss_pick_take(life.renderer, pick, &hit, 1, &(size_t){0}, &(bool){0}));
    assert_true(hit.id == 1 && hit.pixels == 4);
}

static void batches_and_picks_may_run_out(void) {
    live(tell_of_batches, 40);
}

static void tell_of_blending(void) {
    life_begin((tuss_renderer_desc){.no_shadows = true});
    for (int i = 0; i < 2; i++) {
        tuss_material_desc film = {{1, 1, 1, 0.6f}, .alpha = TUSS_ALPHA_BLEND, .maps[0] = {life_texture()}};
        life_add(life_model(shape_quad(), life_material(film)), placed(vector(i, 0, i), 3));
        life_draw();
    }
}

static void blending_may_run_out(void) {
    live(tell_of_blending, 40);
}

static void tell_of_looks(void) {
    life_begin((tuss_renderer_desc){.plain = true, .look = &test_look, .look_reach = 1});
    tuss_instance box = life_add(life_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(4, -4, 0), 3));
    INSIST(tuss_instance_set_traits(life.scene, &box, &(tuss_traits){.user_value = 1}, 0, 1));
    tuss_texture texture = life_texture();
    INSIST(tuss_look_set_texture(life.renderer, 1, texture));
    INSIST(tuss_look_set_parameters(life.renderer, 0, (const float[1][4]){{-0.5f, 0.5f}}, 1));
    assert_true(life_draw() > 20);
}

static void looks_may_run_out(void) {
    live(tell_of_looks, 20);
}

static void tell_of_instruments(void) {
    life_begin(SPARING);
    life_add(life_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 2));
    tuss_instruments instruments = {TUSS_COLORING_OVERDRAW, .shows_bounds = true, .is_frozen = true};
    instruments.frozen_camera.position[2] = 6;
    INSIST(tuss_renderer_set_self_check(life.renderer, 1));
    INSIST(tuss_inspector_create(life.renderer, life.views[0], &life.inspector));
    INSIST(tuss_inspector_set(life.inspector, &instruments));
    for (tuss_topic topic = 0; topic <= TUSS_TOPIC_LISTS; topic++)
        INSIST(tuss_inspector_ask(life.inspector, &(tuss_question){topic, 1}));
    life_draw();
    for (tuss_topic topic = 0; topic <= TUSS_TOPIC_LISTS; topic++) {
        const tuss_answer *answer = NULL;
        INSIST(tuss_inspector_take(life.inspector, &answer));
        if (!answer || answer->question.topic != topic)
            fail_here("question %d has no answer", topic);
        witness(&answer->matches, sizeof answer->matches);
        witness(answer->census, sizeof answer->census);
        witness(&answer->lists.listed_count, sizeof answer->lists.listed_count);
        if (answer->map)
            witness(answer->map, (size_t)TUSS_MAP_SIDE * TUSS_MAP_SIDE * 4);
    }
}

static void instruments_may_run_out(void) {
    live(tell_of_instruments, 30);
}

static void tell_of_sorting(void) {
    tuss_pair pairs[] = {{7, 0}, {3, 1}, {5, 2}};
    INSIST(tuss_sorter_create(stage.device, COUNT_OF(pairs), &life.sorter));
    INSIST(tuss_sorter_write(life.sorter, pairs, COUNT_OF(pairs)));
    INSIST(tuss_sorter_sort(life.sorter));
    INSIST(tuss_sorter_read(life.sorter, pairs, &(size_t){0}));
    assert_memory_equal(pairs, ((const tuss_pair[]){{3, 1}, {5, 2}, {7, 0}}), sizeof pairs);
}

static void sorters_may_run_out(void) {
    live(tell_of_sorting, 2);
}

/* It also allocates for its frames, pipelines, passes and pools. */
static void tell_of_devices(void) {
    tuss_device_desc desc = test_device_desc();
    desc.host = swept_host;
    INSIST(tuss_device_create(&desc, &life.device));
    life_begin((tuss_renderer_desc){.plain = true});
    life_add(life_model(shape_quad(), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 2));
    assert_true(life_draw() > 20);
}

static void new_devices_may_run_out(void) {
    live_slowly(tell_of_devices, 20);
}

/* The stories that take longest are sampled only in a thorough run. */
int main(int count, char **arguments) {
    const GpuTest tests[] = {
        EACH_VARIANT(scenes_may_run_out),
        EACH_VARIANT(a_failed_frame_is_forgotten),
        EACH_VARIANT(batches_and_picks_may_run_out),
        ONCE(sorters_may_run_out),
        ONCE(new_devices_may_run_out),
        ONCE(a_late_refusal_takes_an_import_back),
        ONCE(a_late_refusal_takes_a_world_back),
        EACH_VARIANT(blending_may_run_out),
        EACH_VARIANT(looks_may_run_out),
        EACH_VARIANT(instruments_may_run_out),
        EACH_VARIANT(terrain_may_run_out),
        EACH_VARIANT(vegetation_may_run_out),
        EACH_VARIANT(crowds_may_run_out),
        EACH_VARIANT(skies_may_run_out),
        EACH_VARIANT(probes_may_run_out),
        ONCE(models_from_files_may_run_out),
        ONCE(maps_from_files_may_run_out),
        ONCE(worlds_may_run_out),
    };
    return run_gpu_tests(tests, sweep_is_thorough() || count > 1 ? COUNT_OF(tests) : 7, arguments);
}
