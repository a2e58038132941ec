/* The promise under animation, levels in motion, limits and bad input. */
#include "crowd/figures.h"

enum { SIDE = 48 };

/* At rest the arm is all behind the wall. Its clusters are small enough to be culled one by one. */
static void a_limb_reaches_out_from_behind_a_wall(void) {
    add_wall(make_quad(), over_pixels(0, 0, 24, SIDE, 5));
    tuss_crowd *crowd = make_crowd(make_arm(16, TUSS_ANIMATE_JOINTS), 2);
    put(crowd, 0, 14, 40, 20);
    put(crowd, 1, 3, 40, 30);
    play(crowd, 0, (tuss_play){.holds = true});
    play(crowd, 1, (tuss_play){.is_paused = true});
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    for (int frame = 0; frame <= 8; frame++) {
        set_context("frame %d", frame);
        set_time(frame / 8.0);
        blink(view, 2);
        Drawn drawn = verify(view);
        double reach = 14 + ARM * sin(frame * PI / 16);
        assert_between(culled(drawn), frame == 0 ? 2 : 1, 2);
        assert_between(count_id(take_depths_and_ids(view), tuss_crowd_get(crowd).first_id), reach > 25,
                       reach > 22 ? 40 : 0);
    }
}

static void clusters_follow_their_joints(void) {
    if (stage.variant->path != TUSS_PATH_CLUSTERS)
        skip_because("only clusters are culled apart");
    tuss_crowd *crowd = make_crowd(make_arm(24, TUSS_ANIMATE_JOINTS), 1);
    put(crowd, 0, -ARM + 3, ARM + 2, 20);
    play(crowd, 0, (tuss_play){.phase = 1, .is_paused = true});
    tuss_view *view = make_view(pixel_view(4, 4));
    tuss_frame_stats stats = verify(view).stats;
    assert_int_equal(count_id(take_depths_and_ids(view), 1), 3 * 2);
    assert_between(stats.triangles, 1, 12 * 24 * 24 * 0.7);
}

static bool has_neighbour(Picture picture, uint32_t column, uint32_t row) {
    bool found = false;
    for (uint32_t y = MAX(row, 2) - 2; y < MIN(row + 3, picture.height); y++)
        for (uint32_t x = MAX(column, 2) - 2; x < MIN(column + 3, picture.width); x++)
            found |= picture.ids[pixel_at(picture, x, y)] != 0;
    return found;
}

/* Judged at rest, the bar would be twelve triangles with no elbow. */
static void levels_keep_the_elbow(void) {
    for (tuss_animation_method method = TUSS_ANIMATE_JOINTS; method <= TUSS_ANIMATE_VERTICES; method++) {
        stage_restart((StageDesc){.plain = true});
        tuss_crowd *crowd = make_crowd(make_arm(8, method), 1);
        put(crowd, 0, 14, 40, 20);
        play(crowd, 0, (tuss_play){.phase = 1, .is_paused = true});
        tuss_view_desc desc = pixel_view(SIDE, SIDE);
        tuss_view *fine_view = make_view(desc);
        desc.lod_error = 1;
        tuss_view *coarse_view = make_view(desc);
        assert_int_equal(draw(fine_view).triangles, 12 * 8 * 8);
        Picture fine = take_depths_and_ids(fine_view);
        assert_between(draw(coarse_view).triangles, 12, 120);
        Picture coarse = take_depths_and_ids(coarse_view);
        for (uint32_t row = 0; row < SIDE; row++)
            for (uint32_t column = 0; column < SIDE; column++) {
                set_context("method %d, pixel %u, %u", (int)method, column, row);
                assert_true(!fine.ids[pixel_at(fine, column, row)] || has_neighbour(coarse, column, row));
                assert_true(!coarse.ids[pixel_at(fine, column, row)] || has_neighbour(fine, column, row));
            }
    }
}

static void stand_still(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    (void)clip;
    (void)seconds;
    (void)pose;
}

enum { FIELD = 128, FIELD_UNITS = FIELD * FIELD };

/* Seen from above, each unit has a pixel of its own. A large stride makes their order as good as random. */
static void spread_on_ground(tuss_crowd *crowd, size_t stride) {
    for (size_t i = 0; i < FIELD_UNITS; i++) {
        size_t row = i * stride % FIELD_UNITS / FIELD;
        put(crowd, i, (double)(i * stride % FIELD) + 0.5, 10, -0.5 - (double)row);
    }
}

static void regions_are_culled_before_units(void) {
    tuss_figure_mesh mesh = {
        shape_describe(shape_moved(shape_box(1), vector(0, 0, 0), vector(0.4, 0.4, 0.4)), DEFAULT_MATERIAL)};
    tuss_figure_desc figure = describe_slider(&mesh);
    figure.pose = stand_still;
    tuss_crowd *crowd = make_crowd(make_figure(figure), FIELD_UNITS);
    spread_on_ground(crowd, 7919);
    tuss_view_desc desc = pixel_view(8, 8);
    tuss_camera_look_at(&desc.camera, (double[]){4, 0, 4}, (double[]){4, -1, 4 - 1e-4});
    tuss_view *view = make_view(desc);
    tuss_frame_stats stats = draw(view);
    assert_between(stats.visible_instances, 64, 100);
    assert_between(stats.tested_instances, 64, FIELD_UNITS / 16.0);

    /* One unit crosses the field, and then all change places. */
    put(crowd, FIELD_UNITS / 2, 3.5, 5, -3.5);
    draw(view);
    assert_int_equal(take_depths_and_ids(view).ids[3 * 8 + 3], FIELD_UNITS / 2 + 1);
    spread_on_ground(crowd, 1);
    draw(view);
    Picture moved = take_depths_and_ids(view);
    for (uint32_t pixel = 0; pixel < 8 * 8; pixel++)
        assert_int_equal(moved.ids[pixel], pixel / 8 * FIELD + pixel % 8 + 1);
    assert_between(draw(view).tested_instances, 64, FIELD_UNITS / 16.0);
    assert_int_equal(take_depths_and_ids(view).ids[3 * 8 + 3], 3 * FIELD + 4);
}

/* Around a cell, a slice's 9 cells, and the most that one binding holds. */
static void no_unit_is_dropped_at_a_capacity(void) {
    const size_t counts[] = {63, 64, 65, 575, 576, 577, SMALL_BINDING_LIMIT / 48};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        set_context("%zu units", counts[i]);
        stage_restart((StageDesc){.has_small_bindings = true});
        tuss_crowd *crowd = make_crowd(make_slider(0.5, TUSS_ANIMATE_AUTO), counts[i]);
        for (size_t unit = 0; unit < counts[i]; unit++)
            put(crowd, unit, (double)(unit % SIDE) + 0.5, floor((double)unit / SIDE) + 0.5, 10);
        tuss_view *view = make_view(pixel_view(SIDE, SIDE));
        assert_int_equal(draw(view).visible_instances, counts[i]);
        Picture picture = take_depths_and_ids(view);
        for (size_t pixel = 0; pixel < picture.size; pixel++)
            assert_int_equal(picture.ids[pixel], pixel < counts[i] ? pixel + 1 : 0);
    }
    tuss_crowd_desc desc = {make_slider(1, TUSS_ANIMATE_AUTO), SMALL_BINDING_LIMIT / 48 + 1};
    assert_refused(tuss_crowd_create(&desc, &(tuss_crowd *){0}), TUSS_ERROR_LIMIT, "1366 units");
    assert_ok(tuss_figure_destroy(desc.figure));
}

static void a_thousand_units_take_a_handful_of_draws(void) {
    stage_restart((StageDesc){.plain = true});
    tuss_figure_mesh mesh = {shape_describe(shape_ball(8, 0.3), DEFAULT_MATERIAL)};
    tuss_crowd *crowd = make_crowd(make_figure(describe_slider(&mesh)), 1000);
    for (size_t i = 0; i < 1000; i++)
        put(crowd, i, 0.3 * (double)(i % 10) - 1, 0, 2 * pow(1.008, (double)i));
    tuss_view *view = make_view((tuss_view_desc){SIDE, SIDE});
    draw(view);
    tuss_frame_stats stats = draw(view);
    assert_between(stats.visible_instances, 1, 1000);
    assert_int_equal(count_in_frustum(view), 1000);
    assert_between(stats.draw_calls, 0, 9);
}

static void the_method_follows_the_memory(void) {
    tuss_figure_info by_joints = tuss_figure_get_info(make_arm(4, TUSS_ANIMATE_AUTO));
    tuss_figure_info by_vertices = tuss_figure_get_info(make_arm(4, TUSS_ANIMATE_VERTICES));
    assert_true(by_joints.method == TUSS_ANIMATE_JOINTS && by_vertices.method == TUSS_ANIMATE_VERTICES);
    assert_true(by_joints.gpu_bytes < by_vertices.gpu_bytes);
    assert_between(by_joints.bounds.max[0], ARM, ARM + 2);

    tuss_figure_mesh mesh = square_mesh(1, DEFAULT_MATERIAL);
    tuss_morph_target targets[64];
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        targets[i] = (tuss_morph_target){mesh.mesh.positions};
    mesh.targets = targets;
    tuss_figure_desc desc = describe_slider(&mesh);
    desc.target_count = mesh.target_count = COUNT_OF(targets);
    assert_true(tuss_figure_get_info(make_figure(desc)).method == TUSS_ANIMATE_VERTICES);
}

static void pose_badly(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    pose.joints[0].columns[1][1] = clip == CLIP_DOWN && seconds > 1 ? NAN : 1;
}

static void a_bad_figure_is_refused(void) {
    tuss_figure *figure;
    tuss_figure_mesh mesh = square_mesh(1, DEFAULT_MATERIAL);
    tuss_figure_desc desc = describe_slider(&mesh);
    mesh.joints = (const uint16_t[]){0, 9, 7, 0};
    mesh.weights = (const float[]){1, 0, 1, 1};
    mesh.influences = 1;
    assert_refused(tuss_figure_create(stage.renderer, &desc, &figure), TUSS_ERROR_ARGUMENT, "the joint 7 at vertex 2");
    mesh.influences = TUSS_FIGURE_INFLUENCE_LIMIT + 1;
    assert_refused(tuss_figure_create(stage.renderer, &desc, &figure), TUSS_ERROR_LIMIT, "influences");
    mesh.influences = 0;
    mesh.mesh.material = (tuss_material){5, 1};
    assert_refused(tuss_figure_create(stage.renderer, &desc, &figure), TUSS_ERROR_STALE_ID, "material");
    mesh.mesh.material = DEFAULT_MATERIAL;
    desc.pose = pose_badly;
    assert_refused(tuss_figure_create(stage.renderer, &desc, &figure), TUSS_ERROR_ARGUMENT, "clip 1 (down)");
    desc.clips = &(tuss_clip_desc){"", 1, (const double[]){0.5, 0.25}, 2};
    desc.clip_count = 1;
    assert_refused(tuss_figure_create(stage.renderer, &desc, &figure), TUSS_ERROR_ARGUMENT, "keys[1]");
    assert_int_equal(tuss_scene_get_info(stage.scene).models, 0);
}

static void a_bad_command_changes_nothing(void) {
    tuss_figure *figure = make_slider(2, TUSS_ANIMATE_AUTO);
    uint32_t clip;
    assert_ok(tuss_figure_find_clip(figure, "down", &clip));
    assert_int_equal(clip, CLIP_DOWN);
    assert_refused(tuss_figure_find_clip(figure, "up", &clip), TUSS_ERROR_ARGUMENT, "its clips are right, down");
    tuss_crowd *crowd = make_crowd(figure, 2);
    put(crowd, 0, 4, 4, 10);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    Picture before = take_picture(view);

    const tuss_place places[] = {{{9, -9, -9}}, {.heading = NAN}};
    const tuss_play plays[] = {{.phase = 0.5f}, {.clip = 2}};
    const tuss_outfit outfits[] = {{.scale = 2}, {.scale = -1}};
    assert_refused(tuss_crowd_move(crowd, 0, places, 0, 2), TUSS_ERROR_ARGUMENT, "places[1]");
    assert_refused(tuss_crowd_move(crowd, 2, places, 0, 1), TUSS_ERROR_ARGUMENT, "has 2 units");
    assert_refused(tuss_crowd_play(crowd, 0, plays, 0, 2), TUSS_ERROR_ARGUMENT, "plays[1].clip");
    assert_refused(tuss_crowd_dress(crowd, 0, outfits, 0, 2), TUSS_ERROR_ARGUMENT, "outfits[1].scale");
    assert_refused(tuss_figure_destroy(figure), TUSS_ERROR_IN_USE, "crowds");
    draw(view);
    assert_same_picture(take_picture(view), before);

    tuss_crowd_destroy(crowd);
    assert_refused(tuss_model_remove(stage.renderer, (tuss_model[]){tuss_figure_get_info(figure).model}, 1),
                   TUSS_ERROR_IN_USE, "models[0]");
    assert_ok(tuss_figure_destroy(figure));
    assert_int_equal(draw(view).visible_instances, 0);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        WITH_OCCLUSION(a_limb_reaches_out_from_behind_a_wall),
        EACH_VARIANT(clusters_follow_their_joints),
        EACH_VARIANT(levels_keep_the_elbow),
        EACH_VARIANT(regions_are_culled_before_units),
        EACH_VARIANT(no_unit_is_dropped_at_a_capacity),
        EACH_VARIANT(a_thousand_units_take_a_handful_of_draws),
        ONCE(the_method_follows_the_memory),
        ONCE(a_bad_figure_is_refused),
        ONCE(a_bad_command_changes_nothing),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
