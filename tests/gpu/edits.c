/* Scenes that change: what is drawn, what is uploaded, and what it costs in memory. */
#include "gpu/gpu.h"
#include "support/annex.h"
#include "support/scenery.h"
#include "support/world.h"

static void start_frame(tuss_view *view) {
    assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
}

static void assert_like_afresh(const World *world, tuss_view *view) {
    verify(view);
    Picture edited = take_picture(view);
    tuss_view *fresh_view = annex_open(NULL, tuss_view_get(view));
    world_build_afresh(world);
    draw(fresh_view);
    Picture fresh = take_picture(fresh_view);
    annex_close();
    assert_between(count_id(fresh, 0), 1, 0.9 * (double)fresh.size);
    assert_same_picture(edited, fresh);
}

static void edit_at_random(uint64_t seed, int batches) {
    World world = world_create(seed, 3000);
    tuss_view_desc desc = clutter_view(vector(0, 0, 4), 64, 48);
    desc.layer_mask = 3;
    tuss_view *view = make_view(desc);
    for (int batch = 0; batch < batches; batch++) {
        set_context("seed %d, batch %d", (int)seed, batch);
        for (int frame = 0; frame < 3; frame++) {
            start_frame(view);
            for (int call = 0; call < 8; call++)
                world_edit(&world, batch % 2 ? 1500 : 30);
            if (roll_chance(&world.dice, 0.3))
                world_replace_look(&world);
            if (roll_chance(&world.dice, 0.1))
                assert_ok(tuss_scene_commit(stage.scene));
        }
        assert_like_afresh(&world, view);
    }
}

static void an_edited_scene_equals_one_built_afresh(void) {
    stage_restart((StageDesc){.plain = true});
    edit_at_random(1 + stage.variant->path + 3 * stage.variant->raster, 6);
}

static void an_edited_scene_equals_one_built_afresh_across_pages(void) {
    stage_restart((StageDesc){.plain = true, .has_small_bindings = true});
    edit_at_random(20, 4);
}

/* Tries the frame with ever more memory, so that it fails at one allocation after another. Returns how often. */
static int draw_starved(tuss_view *view, bool starves_host) {
    for (int failures = 0;; failures++) {
        uint64_t room = (uint64_t)failures * (uint64_t)failures * 1024 + 1;
        stage.device->limits.memory_bytes = starves_host ? 0 : tuss_device_get_memory(stage.device).total + room;
        watch.failing_allocation = starves_host ? watch.allocations + 1 + failures : 0;
        tuss_result result = tuss_renderer_draw(stage.renderer, &view, 1);
        stage.device->limits.memory_bytes = 0;
        watch.failing_allocation = 0;
        if (result == TUSS_OK)
            return failures;
        assert_refused(result, starves_host ? TUSS_ERROR_HOST_MEMORY : TUSS_ERROR_GPU_MEMORY, "memory");
    }
}

static void frames_that_run_out_of_memory_lose_no_edit(void) {
    for (int starves_host = 0; starves_host < 2; starves_host++) {
        stage_restart((StageDesc){.plain = true});
        World world = world_create(30, 3000);
        tuss_view *view = make_view(clutter_view(vector(0, 0, 4), 32, 24));
        int failures = 0;
        for (int frame = 0; frame < 6; frame++) {
            for (int call = 0; call < 8; call++)
                world_edit(&world, 1500);
            world_replace_look(&world);
            failures += draw_starved(view, starves_host);
        }
        assert_true(failures > 10);
        assert_like_afresh(&world, view);
    }
}

static void the_promise_and_the_budget_hold_through_edits_and_fades(void) {
    World world = world_create(40, 1000);
    tuss_view_desc desc = clutter_view(vector(0, 0, 0), 64, 48);
    desc.lod_error = 0.1f;
    desc.culling = TUSS_CULLING_FRUSTUM;
    desc.triangle_budget = (uint32_t)draw(make_view(desc)).triangles / 2;
    desc.culling = TUSS_CULLING_FULL;
    tuss_view *view = make_view(desc);
    for (int frame = 0; frame < 12; frame++) {
        set_context("frame %d", frame);
        world_edit(&world, 100);
        if (frame % 4 == 3)
            world_replace_look(&world);
        look_at(view, vector(0.2 * frame, 0, 18 - frame), vector(0, 0, 0));
        tuss_frame_stats stats = verify(view).stats;
        assert_between(stats.triangles, 1, desc.triangle_budget);
    }
}

/* Small quads, strewn over a square of 2 km that faces +Z. */
typedef struct Field {
    Dice dice;
    size_t count;
    tuss_instance *instances;
    tuss_instance_desc *descs;
} Field;

static void field_strew(Field *field, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        Vector point = roll_point(&field->dice, 1000);
        field->descs[i].transform = placed(vector(point.x, point.y, -10), 0.5);
    }
}

static void field_add(Field *field) {
    tuss_model quad = make_quad();
    for (size_t i = 0; i < field->count; i++)
        field->descs[i].model = quad;
    assert_ok(tuss_instance_add(stage.scene, field->descs, 0, field->count, field->instances));
}

static Field field_create(size_t count) {
    Field field = {{count}, count, SCRATCH(tuss_instance, count), SCRATCH(tuss_instance_desc, count)};
    field_strew(&field, 0, count);
    field_add(&field);
    return field;
}

static void field_move(const Field *field, size_t first, size_t count) {
    assert_ok(tuss_instance_move(stage.scene, field->instances + first, &field->descs[first].transform,
                                 sizeof *field->descs, count));
}

static bool uploads_instances(void) {
    return gpu_can(stage.device, TUSS_CAPABILITY_COMPUTE);
}

/* Also where it is a texture. */
static void a_table_that_grows_is_not_uploaded_again(void) {
    Field field = field_create(40000);
    add(field.descs->model, over_pixels(0, 0, 2, 2, 5), 1000000);
    tuss_view *view = make_view(pixel_view(4, 4));
    draw(view);
    field.count = 3000;
    field_add(&field);
    double new_bytes = uploads_instances() ? 32.0 * (double)field.count : 0;
    assert_between(draw(view).uploaded_bytes, new_bytes, 3 * new_bytes + 1024);
    assert_int_equal(count_id(take_depths_and_ids(view), 1000000), 4);
}

static void only_what_changed_is_uploaded(void) {
    if (!uploads_instances())
        skip_because("tier 3 keeps its instances on the CPU");
    Field field = field_create(1000000);
    tuss_view *view = make_view(pixel_view(16, 16));
    assert_true(draw(view).uploaded_bytes > 32 * field.count);
    assert_int_equal(draw(view).uploaded_bytes, 0);

    /* The first move and the first tint each start a table. */
    const tuss_traits red = {.tint = {1, 0, 0}};
    field_move(&field, 0, 1);
    assert_ok(tuss_instance_set_traits(stage.scene, field.instances, &red, 0, 1));
    draw(view);
    for (size_t count = 1; count <= 10000; count *= 100) {
        set_context("%zu instances", count);
        const double most = count == 1 ? 1023 : 400.0 * (double)count;
        for (int round = 0; round < 2; round++) {
            field_strew(&field, count, count);
            field_move(&field, count, count);
            assert_between(draw(view).uploaded_bytes, 32.0 * (double)count, most);
        }
        for (size_t i = 3 * count; i < 4 * count; i++)
            field.descs[i].traits = red;
        assert_ok(tuss_instance_set_traits(stage.scene, field.instances + 3 * count, &field.descs[3 * count].traits,
                                           sizeof *field.descs, count));
        assert_between(draw(view).uploaded_bytes, 16.0 * (double)count, most);
        assert_ok(tuss_instance_remove(stage.scene, field.instances + 5 * count, count));
        assert_between(draw(view).uploaded_bytes, 4.0 * (double)count, most);
        assert_ok(tuss_instance_add(stage.scene, field.descs + 5 * count, 0, count, NULL));
        assert_between(draw(view).uploaded_bytes, 32.0 * (double)count, MAX(most, 4096));
        assert_int_equal(draw(view).uploaded_bytes, 0);
    }
}

static void assert_culled_like_afresh(const Field *field, tuss_view *view) {
    for (int frame = 0; frame < 10; frame++)
        start_frame(view);
    tuss_frame_stats wandered = verify(view).stats;
    tuss_view *fresh_view = annex_open(NULL, tuss_view_get(view));
    field_add(&(Field){.count = field->count, .descs = field->descs});
    tuss_frame_stats fresh = draw(fresh_view);
    annex_close();
    assert_int_equal(wandered.visible_instances, fresh.visible_instances);
    assert_between(fresh.tested_instances, 64, (double)field->count / 10);
    assert_between(wandered.tested_instances, 64, 1.5 * (double)fresh.tested_instances);
}

static void culling_is_as_good_after_everything_has_wandered(void) {
    Field field = field_create(20000);
    tuss_view_desc desc = pixel_view(16, 16);
    desc.camera.height = 400;
    desc.culling = TUSS_CULLING_FRUSTUM;
    tuss_view *view = make_view(desc);
    draw(view);
    const size_t portions[] = {field.count / 20, field.count, 200};
    for (size_t i = 0; i < COUNT_OF(portions); i++) {
        set_context("%zu in each frame", portions[i]);
        field_strew(&field, 0, field.count);
        for (size_t first = 0; first < field.count; first += portions[i]) {
            field_move(&field, first, portions[i]);
            assert_ok(tuss_renderer_draw(stage.renderer, NULL, 0));
        }
        assert_culled_like_afresh(&field, view);
    }
}

static atomic_size_t host_bytes;

/* Each block starts with its size. */
static void *count_bytes(void *user, void *memory, size_t size) {
    max_align_t *block = memory ? (max_align_t *)memory - 1 : NULL;
    host_bytes += size - (block ? *(size_t *)block : 0);
    block = watched_host.reallocate(user, block, size > 0 ? sizeof *block + size : 0);
    if (!block)
        return NULL;
    *(size_t *)block = size;
    return block + 1;
}

static void churn_leaves_memory_flat(void) {
    enum { FRAMES = 10000 };
    tuss_device_desc device = test_device_desc();
    device.host.reallocate = count_bytes;
    device.validate = false;
    tuss_view *view = annex_open(&device, clutter_view(vector(0, 0, 0), 8, 8));
    World world = world_create(1, 200);
    double host_peaks[2] = {0};
    double gpu_peaks[2] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int call = 0; call < 4; call++)
            world_edit(&world, 50);
        if (frame % 20 == 0)
            world_replace_look(&world);
        assert_ok(tuss_renderer_draw(stage.renderer, &view, frame % 10 == 0));
        bool is_late = frame >= FRAMES / 2;
        host_peaks[is_late] = fmax(host_peaks[is_late], (double)host_bytes);
        gpu_peaks[is_late] = fmax(gpu_peaks[is_late], (double)tuss_device_get_memory(stage.device).total);
    }
    annex_close();
    assert_int_equal(host_bytes, 0);
    assert_between(host_peaks[1], 1, 1.1 * host_peaks[0]);

    /* A late frame may be the fullest yet, and a table then grows by a step. */
    assert_between(gpu_peaks[1], 1, 1.25 * gpu_peaks[0]);
}

static void one_bad_element_refuses_the_whole_edit(void) {
    tuss_model quad = make_quad();
    tuss_model gone = make_quad();
    const tuss_transform aside = over_pixels(8, 0, 4, 4, 5);
    tuss_instance stale = add(quad, aside, 3);
    take_away(stale);
    const tuss_instance pair[] = {add(quad, over_pixels(0, 0, 4, 4, 5), 1), add(quad, over_pixels(4, 4, 4, 4, 5), 2)};
    const tuss_model ball = make_model(shape_ball(2, 0), DEFAULT_MATERIAL);
    assert_ok(tuss_model_remove(stage.renderer, &gone, 1));
    tuss_view *view = make_view(pixel_view(16, 8));
    draw(view);
    Picture before = take_picture(view);

    tuss_scene *scene = stage.scene;
    const tuss_instance mixed[] = {pair[0], stale};
    tuss_transform transforms[] = {aside, aside};
    tuss_model models[] = {ball, ball};
    uint32_t flags[] = {TUSS_INSTANCE_HIDDEN, 0};
    tuss_traits traits[2] = {{.tint = {1, 0, 0}}};
    tuss_box boxes[2] = {{{90, 0, 0}, {91, 1, 1}}};
    assert_refused(tuss_instance_move(scene, mixed, transforms, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_set_model(scene, mixed, models, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_set_flags(scene, mixed, flags, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_set_traits(scene, mixed, traits, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_set_bounds(scene, mixed, boxes, 0, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_remove(scene, mixed, 2), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_remove(scene, (tuss_instance[]){pair[0], pair[0]}, 2), TUSS_ERROR_STALE_ID, "[1]");
    assert_refused(tuss_instance_get(scene, stale, &(tuss_instance_desc){0}), TUSS_ERROR_STALE_ID, "instances[0]");

    transforms[1].scale[2] = traits[1].tint[1] = boxes[1].max[0] = NAN;
    models[1] = gone;
    flags[1] = 2 * TUSS_INSTANCE_HIDDEN;
    assert_refused(tuss_instance_move(scene, pair, transforms, 0, 2), TUSS_ERROR_ARGUMENT, "scale of instance 1");
    assert_refused(tuss_instance_set_model(scene, pair, models, 0, 2), TUSS_ERROR_STALE_ID, "model of instance 1");
    assert_refused(tuss_instance_set_flags(scene, pair, flags, 0, 2), TUSS_ERROR_ARGUMENT, "flags of instance 1");
    assert_refused(tuss_instance_set_traits(scene, pair, traits, 0, 2), TUSS_ERROR_ARGUMENT, "tint of instance 1");
    assert_refused(tuss_instance_set_bounds(scene, pair, boxes, 0, 2), TUSS_ERROR_ARGUMENT, "max of instance 1");
    traits[1] = (tuss_traits){.draw_distance = NAN};
    assert_refused(tuss_instance_set_traits(scene, pair, traits, 0, 2), TUSS_ERROR_ARGUMENT, "draw_distance");
    assert_refused(tuss_scene_set_time(scene, NAN), TUSS_ERROR_ARGUMENT, "time");

    assert_int_equal(draw(view).uploaded_bytes, 0);
    assert_same_picture(take_picture(view), before);
}

static void what_is_in_use_cannot_be_removed(void) {
    const tuss_texture_desc white = {(const uint8_t[]){255, 255, 255, 255}, 1, 1};
    const tuss_texture textures[] = {make_texture(white), make_texture(white)};
    const tuss_material materials[] = {make_material((tuss_material_desc){0}),
                                       make_material((tuss_material_desc){.maps = {{textures[1]}}})};
    const tuss_model models[] = {make_quad(), make_model(shape_quad(), materials[1])};
    tuss_instance instance = add(models[1], over_pixels(0, 0, 4, 4, 5), 1);
    tuss_renderer *renderer = stage.renderer;
    assert_refused(tuss_model_remove(renderer, models, 2), TUSS_ERROR_IN_USE, "models[1]");
    assert_refused(tuss_material_remove(renderer, materials, 2), TUSS_ERROR_IN_USE, "materials[1]");
    assert_refused(tuss_texture_remove(renderer, textures, 2), TUSS_ERROR_IN_USE, "textures[1]");

    tuss_view *view = make_view(pixel_view(8, 8));
    start_frame(view);
    take_away(instance);
    assert_ok(tuss_model_remove(renderer, models, 2));
    assert_ok(tuss_material_remove(renderer, materials, 2));
    assert_ok(tuss_texture_remove(renderer, textures, 2));
    assert_int_equal(count_id(take_picture(view), 1), 16);
    assert_refused(tuss_model_remove(renderer, models, 1), TUSS_ERROR_STALE_ID, "models[0]");
    assert_refused(tuss_material_remove(renderer, materials, 1), TUSS_ERROR_STALE_ID, "materials[0]");
    assert_refused(tuss_texture_remove(renderer, textures, 1), TUSS_ERROR_STALE_ID, "textures[0]");
    assert_int_equal(verify(view).unculled, 0);
}

static void running_out_of_gpu_memory_leaves_the_scene_usable(void) {
    stage_restart((StageDesc){.plain = true});
    const tuss_view_desc desc = clutter_view(vector(0, 0, 0), 32, 24);
    add_clutter(vector(0, 0, 0), 20);
    draw(make_view(desc));
    tuss_device_desc device = test_device_desc();
    device.memory_limit = tuss_device_get_memory(stage.device).total + (1 << 20);
    tuss_view *view = annex_open(&device, desc);
    add_clutter(vector(0, 0, 0), 20);
    draw(view);
    Picture before = take_picture(view);

    tuss_texture texture;
    const tuss_texture_desc large = {SCRATCH(uint8_t, 4 << 18), 512, 512};
    assert_refused(tuss_texture_create(stage.renderer, &large, 1, &texture), TUSS_ERROR_GPU_MEMORY, "memory_limit");

    tuss_view_desc wide = desc;
    wide.width = wide.height = 2048;
    assert_ok(tuss_view_set(view, &wide));
    assert_refused(tuss_renderer_draw(stage.renderer, &view, 1), TUSS_ERROR_GPU_MEMORY, "memory_limit");
    assert_ok(tuss_view_set(view, &desc));
    verify(view);
    assert_same_picture(take_picture(view), before);

    Field field = field_create(100000);
    if (uploads_instances())
        assert_refused(tuss_renderer_draw(stage.renderer, &view, 1), TUSS_ERROR_GPU_MEMORY, "memory_limit");
    assert_ok(tuss_instance_remove(stage.scene, field.instances, field.count));
    verify(view);
    assert_same_picture(take_picture(view), before);
    annex_close();
}

/* There are enough for the table of batches to be edited in place. Each covers one pixel, in its own colour. */
static void models_come_and_go_among_many(void) {
    enum { SIDE = 34, COUNT = SIDE * SIDE, COLORS = 5 };
    stage_restart((StageDesc){.plain = true});
    tuss_material materials[COLORS];
    for (int i = 0; i < COLORS; i++) {
        tuss_texture texture = make_texture((tuss_texture_desc){(const uint8_t[]){(uint8_t)(50 * i), 0, 0, 255}, 1, 1});
        materials[i] = make_material((tuss_material_desc){.unlit = true, .two_sided = i % 2, .maps = {{texture}}});
    }
    tuss_model *models = SCRATCH(tuss_model, COUNT);
    tuss_instance *instances = SCRATCH(tuss_instance, COUNT);
    size_t *colors = SCRATCH(size_t, COUNT);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    for (size_t turn = 0; turn < COLORS; turn++) {
        for (uint32_t i = 0; i < COUNT; i += turn == 0 ? 1 : 90 + (uint32_t)turn % 2) {
            if (turn > 0) {
                take_away(instances[i]);
                assert_ok(tuss_model_remove(stage.renderer, &models[i], 1));
            }
            colors[i] = i % 2 ? 0 : turn;
            models[i] = make_model(shape_quad(), materials[colors[i]]);
            uint32_t row = i / SIDE;
            instances[i] = add(models[i], over_pixels(i % SIDE, row, 1, 1, 5), 1 + i);
        }
        uint64_t uploaded = draw(view).uploaded_bytes;
        assert_true(turn == 0 || uploaded < 16 * COUNT || !gpu_can(stage.device, GPU_STORAGE_TABLES));
        Picture picture = take_picture(view);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(picture.ids[i], 1 + i);
            assert_near(picture.colors[i][0], 50.0 * (double)colors[i], 1.5);
        }
    }

    /* Batches that nothing near the view uses cost no call, even where each needs its own. */
    tuss_view *corner = make_view(pixel_view(2, 2));
    assert_true(verify(corner).stats.draw_calls < COUNT || tuss_device_get_info(stage.device)->tier == 1);
    assert_int_equal(take_depths_and_ids(corner).ids[3], SIDE + 2);
}

static void set_traits(tuss_instance instance, tuss_traits traits) {
    assert_ok(tuss_instance_set_traits(stage.scene, &instance, &traits, 0, 1));
}

static size_t shown_pixels(tuss_view *view, uint32_t id) {
    verify(view);
    return count_id(take_depths_and_ids(view), id);
}

static void draw_distance_layers_and_hiding_leave_instances_out(void) {
    tuss_instance instance = add(make_quad(), over_pixels(2, 2, 4, 4, 20), 1);
    tuss_view_desc desc = pixel_view(8, 8);
    tuss_view *view = make_view(desc);
    set_traits(instance, (tuss_traits){.draw_distance = 19.9f});
    assert_int_equal(shown_pixels(view, 1), 0);
    set_traits(instance, (tuss_traits){.draw_distance = 20.1f});
    assert_int_equal(shown_pixels(view, 1), 16);

    const struct {
        uint32_t layers, mask;
        size_t pixels;
    } cases[] = {{0, 2, 0}, {0, 1, 16}, {6, 1, 0}, {6, 12, 16}, {1u << 31, 0, 16}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_traits(instance, (tuss_traits){.layers = cases[i].layers});
        desc.layer_mask = cases[i].mask;
        assert_ok(tuss_view_set(view, &desc));
        assert_int_equal(shown_pixels(view, 1), cases[i].pixels);
    }
    assert_ok(tuss_instance_set_flags(stage.scene, &instance, &(uint32_t){TUSS_INSTANCE_HIDDEN}, 0, 1));
    assert_int_equal(shown_pixels(view, 1), 0);
    assert_ok(tuss_instance_set_flags(stage.scene, &instance, &(uint32_t){0}, 0, 1));
    assert_int_equal(shown_pixels(view, 1), 16);
}

static void a_tint_multiplies_the_colour(void) {
    tuss_material grey = make_material((tuss_material_desc){.color = {0.25f, 0.25f, 0.25f, 1}, .unlit = true});
    tuss_model quad = make_model(shape_quad(), grey);
    tuss_instance tinted = add(quad, over_pixels(0, 0, 1, 1, 5), 1);
    add(quad, over_pixels(1, 0, 1, 1, 5), 2);
    const tuss_traits traits = {{3, 0.5f, 0}, .user_value = 77};
    set_traits(tinted, traits);
    move(tinted, over_pixels(0, 0, 1, 1, 6));
    tuss_view *view = make_view(pixel_view(2, 1));
    draw(view);
    Picture picture = take_picture(view);
    tuss_instance_desc kept;
    assert_ok(tuss_instance_get(stage.scene, tinted, &kept));
    assert_int_equal(kept.traits.user_value, traits.user_value);
    for (int i = 0; i < 3; i++) {
        assert_near(kept.traits.tint[i], traits.tint[i], 0.005);
        assert_near(picture.colors[0][i], srgb_from_linear(0.25 * traits.tint[i]), 1.5);
        assert_near(picture.colors[1][i], srgb_from_linear(0.25), 1.5);
    }
}

static void an_instance_is_culled_by_its_own_bounds(void) {
    tuss_instance instance = add(make_quad(), over_pixels(2, 2, 4, 4, 20), 1);
    tuss_view *view = make_view(pixel_view(8, 8));
    assert_ok(tuss_instance_set_bounds(stage.scene, &instance, &(tuss_box){{-51, -1, -1}, {-49, 1, 1}}, 0, 1));
    assert_int_equal(draw(view).visible_instances, 0);
    move(instance, over_pixels(102, 2, 4, 4, 20));
    assert_int_equal(draw(view).visible_instances, 1);
    assert_ok(tuss_instance_set_bounds(stage.scene, &instance, &(tuss_box){0}, 0, 1));
    assert_int_equal(draw(view).visible_instances, 0);
    move(instance, over_pixels(2, 2, 4, 4, 20));
    assert_int_equal(shown_pixels(view, 1), 16);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(an_edited_scene_equals_one_built_afresh),
        ONCE(an_edited_scene_equals_one_built_afresh_across_pages),
        EACH_VARIANT(frames_that_run_out_of_memory_lose_no_edit),
        EACH_VARIANT(the_promise_and_the_budget_hold_through_edits_and_fades),
        ONCE(a_table_that_grows_is_not_uploaded_again),
        ONCE(only_what_changed_is_uploaded),
        ONCE(culling_is_as_good_after_everything_has_wandered),
        ONCE(models_come_and_go_among_many),
        ONCE(churn_leaves_memory_flat),
        ONCE(one_bad_element_refuses_the_whole_edit),
        EACH_VARIANT(what_is_in_use_cannot_be_removed),
        EACH_VARIANT(running_out_of_gpu_memory_leaves_the_scene_usable),
        EACH_VARIANT(draw_distance_layers_and_hiding_leave_instances_out),
        EACH_VARIANT(a_tint_multiplies_the_colour),
        EACH_VARIANT(an_instance_is_culled_by_its_own_bounds),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
