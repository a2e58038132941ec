/* Levels of detail over time: hysteresis, fades and the triangle budget. */
#include "support/stage.h"

enum { SIDE = 32, ID = 7, NO_LEVEL = 3 };

/* Level 0 is red, 1 is green and 2 is blue. */
static tuss_mesh_desc level_square(int level, double z) {
    tuss_material_desc material = {.color = {[3] = 1}, .unlit = true};
    material.color[level] = 1;
    return shape_describe(shape_moved(shape_quad(), vector(0, 0, z), vector(8, 8, 1)), make_material(material));
}

static tuss_model model_from(tuss_model_desc desc) {
    tuss_model model;
    assert_ok(tuss_model_create(stage.renderer, &desc, 1, &model));
    return model;
}

static tuss_model make_chain(bool is_by_distance) {
    const tuss_mesh_desc meshes[] = {level_square(0, 0), level_square(1, 0), level_square(2, 0)};
    const tuss_level_desc by_error[] = {{&meshes[1], 1, .error = 0.75f}, {&meshes[2], 1, .error = 1.5f}};
    const tuss_level_desc by_distance[] = {{&meshes[1], 1, .distance = 32}, {&meshes[2], 1, .distance = 53}};
    return model_from((tuss_model_desc){meshes, 1, is_by_distance ? by_distance : by_error, 2});
}

static int level_at(Picture picture, size_t pixel) {
    for (int level = 0; level < NO_LEVEL && picture.ids[pixel] == ID; level++)
        if (picture.colors[pixel][level] == 255)
            return level;
    return NO_LEVEL;
}

static int level_in_middle(const tuss_view *view) {
    Picture picture = take_picture(view);
    return level_at(picture, pixel_at(picture, picture.width / 2, picture.height / 2));
}

static void set_error(tuss_view *view, float lod_error) {
    tuss_view_desc desc = tuss_view_get(view);
    desc.lod_error = lod_error;
    assert_ok(tuss_view_set(view, &desc));
}

static void stand_at(tuss_view *view, double distance) {
    look_at(view, vector(0, 0, distance), vector(0, 0, 0));
}

/* The distance creeps over both thresholds and back, and trembles all the while. A view without history shows that
 * this would flicker, and which levels are right. */
static void creep(bool is_by_distance, bool moves_instance) {
    enum { FRAMES = 60 };
    tuss_instance instance = add(make_chain(is_by_distance), (tuss_transform){0}, ID);
    tuss_view *views[] = {make_view((tuss_view_desc){SIDE, SIDE, .fade_seconds = -1}),
                          make_view((tuss_view_desc){SIDE, SIDE, .no_history = true})};
    int levels[2] = {0};
    int switches[2] = {0};
    int lag = 0;
    for (int frame = 0; frame <= 2 * FRAMES; frame++) {
        double distance = 28 * pow(1.014, MIN(frame, 2 * FRAMES - frame)) * (frame % 2 ? 1.015 : 0.985);
        set_context("frame %d, at %g m", frame, distance);
        if (moves_instance)
            move(instance, placed(vector(0, 0, -distance), 1));
        for (int i = 0; i < 2 && !moves_instance; i++)
            stand_at(views[i], distance);
        draw_views(views, 2);
        for (int i = 0; i < 2; i++) {
            int level = level_in_middle(views[i]);
            assert_int_not_equal(level, NO_LEVEL);
            switches[i] += level != levels[i];
            levels[i] = level;
        }
        lag = levels[0] == levels[1] ? 0 : lag + 1;
        assert_in_range(lag, 0, 8);
    }
    assert_int_equal(switches[0], 4);
    assert_true(switches[1] > 4);
    take_away(instance);
}

static void a_creeping_camera_causes_no_flicker(void) {
    creep(false, false);
}

static void a_creeping_instance_causes_no_flicker(void) {
    creep(true, true);
}

static void a_trembling_camera_changes_no_generated_level(void) {
    add(make_model(shape_ball(12, 0.2), DEFAULT_MATERIAL), (tuss_transform){0}, ID);
    tuss_view *view = make_view((tuss_view_desc){SIDE, SIDE, .culling = TUSS_CULLING_NONE, .lod_error = 0.2f});
    tuss_view *forgetful = make_view(tuss_view_get(view));
    int thresholds = 0;
    for (int step = 0; step < 40; step++) {
        double distance = 1 + 2 * pow(1.06, step);
        uint64_t triangles[2];
        for (int i = 0; i < 2; i++) {
            tuss_view_reset_history(forgetful);
            stand_at(forgetful, 1 + (distance - 1) * (i ? 1.06 : 1));
            triangles[i] = draw(forgetful).triangles;
        }
        if (triangles[0] == triangles[1] || thresholds++ >= 4)
            continue;
        tuss_view_reset_history(view);
        for (int frame = 0; frame < 4; frame++) {
            stand_at(view, 1 + (distance - 1) * (frame % 2 ? 1.06 : 1));
            assert_int_equal(draw(view).triangles, triangles[0]);
        }
    }
    assert_true(thresholds >= 1);
}

static void levels_by_distance_switch_at_their_distance(void) {
    tuss_instance instance = add(make_chain(true), (tuss_transform){0}, ID);
    const double distances[] = {31.9, 32.1, 52.9, 53.1};
    for (uint32_t size = 1; size <= 2; size++) {
        move(instance, placed(vector(0, 0, 0), size));
        tuss_view *view = make_view((tuss_view_desc){SIDE / size, SIDE / size, .lod_error = (float)size});
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            tuss_view_reset_history(view);
            stand_at(view, distances[i]);
            verify(view);
            assert_int_equal(level_in_middle(view), (i + 1) / 2);
        }
    }
}

/* On clusters, the groups of any model do. */
static void parts_apart_choose_their_levels_apart(void) {
    const Vector far = vector(3, 0, -300);
    const tuss_mesh_desc meshes[] = {
        shape_describe(shape_ball(12, 0.2), DEFAULT_MATERIAL),
        shape_describe(shape_moved(shape_ball(12, 0.2), far, vector(1, 1, 1)), DEFAULT_MATERIAL)};
    const double whole = (double)meshes[0].index_count / 3;
    add(model_from((tuss_model_desc){meshes, 2, .parts_apart = true}), (tuss_transform){0}, ID);
    const Vector eyes[] = {vector(0, 0, 1.5), plus(far, vector(0, 0, 1.5)), times(far, 0.5)};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        tuss_view_desc desc = {SIDE, SIDE, .lod_error = 0.05f};
        store_doubles(eyes[i], desc.camera.position);
        assert_between(count_triangles(desc), i < 2 ? whole : 1, (i < 2 ? 1.25 : 0.5) * whole);
        verify(make_view(desc));
    }
}

static void the_far_part_of_a_large_model_costs_little(void) {
    const Vector far = vector(3, 0, -300);
    const tuss_mesh_desc meshes[] = {
        shape_describe(shape_ball(48, 0.2), DEFAULT_MATERIAL),
        shape_describe(shape_moved(shape_ball(48, 0.2), far, vector(1, 1, 1)), DEFAULT_MATERIAL)};
    add(model_from((tuss_model_desc){meshes, 2, .parts_apart = true}), (tuss_transform){0}, ID);
    tuss_view_desc desc = {SIDE, SIDE, .camera.position = {0, 0, 1.5}, .lod_error = 0.01f};
    uint64_t triangles = count_triangles(desc);
    verify(make_view(desc));
    desc.lod_error = TUSS_LOD_FULL_DETAIL;
    double whole = (double)count_triangles(desc);
    assert_between(triangles, 0.25 * whole, 0.7 * whole);
}

/* Starts a fade of one second away from level 0, over the middle 16 x 16 pixels. */
static tuss_view *start_fade(tuss_level_desc next) {
    const tuss_mesh_desc first = level_square(0, 0);
    next.error = 1;
    add(model_from((tuss_model_desc){&first, 1, &next, 1}), placed(vector(SIDE / 2.0, SIDE / -2.0, -10), 1), ID);
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.lod_error = 0.5f;
    desc.fade_seconds = 1;
    tuss_view *view = make_view(desc);
    set_time(0);
    draw(view);
    set_error(view, 1.5f);
    return view;
}

/* Were a pixel covered twice, it would matter which level is in front. */
static void a_fade_covers_each_pixel_once_and_ends(void) {
    enum { STEPS = 6 };
    Picture pictures[2][STEPS];
    for (int run = 0; run < 2; run++) {
        stage_restart((StageDesc){0});
        const tuss_mesh_desc next = level_square(1, run ? 1 : -1);
        tuss_view *view = start_fade((tuss_level_desc){&next, 1});
        for (int step = 0; step < STEPS; step++)
            pictures[run][step] = picture_at_time(view, 0.2 * (step + 1));
        assert_int_equal(draw(view).triangles, 2);
    }
    for (int step = 0; step < STEPS; step++) {
        size_t counts[NO_LEVEL + 1] = {0};
        for (size_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
            int level = level_at(pictures[0][step], pixel);
            counts[level]++;
            assert_int_equal(level, level_at(pictures[1][step], pixel));
            assert_true(step == 0 || level >= level_at(pictures[0][step - 1], pixel));
        }
        assert_int_equal(counts[0] + counts[1], 256);
        assert_near(counts[1], 256 * fmin(0.2 * (step + 1), 1), step < STEPS - 1 ? 8 : 0);
    }
}

static void a_fade_runs_by_frames_without_a_clock(void) {
    add(make_chain(false), placed(vector(SIDE / 2.0, SIDE / -2.0, -10), 1), ID);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    set_error(view, 0.5f);
    draw(view);
    set_error(view, 1);
    int frames = 0;
    while (frames < 100 && draw(view).triangles == 4)
        frames++;
    assert_in_range(frames, 14, 15);
    assert_int_equal(level_in_middle(view), 1);
}

/* As many instances as the view has entries, so that some are forgotten and switch at once. The second run draws every
 * other one in an earlier pass. */
static void what_a_full_memory_forgets_does_not_depend_on_the_order(void) {
    Picture pictures[2];
    for (uint32_t run = 0; run < 2; run++) {
        stage_restart((StageDesc){0});
        tuss_model chain = make_chain(false);
        for (uint32_t row = 1; row < SIDE; row += 2)
            for (uint32_t column = 1; column < SIDE; column += 2)
                add_flagged(chain, placed(vector(column, -(double)row, -10), 1 / 8.0), ID,
                            run == 1 && column % 4 == 1 ? TUSS_INSTANCE_SKIP_OCCLUSION : 0);
        tuss_view *view = make_view(pixel_view(SIDE, SIDE));
        set_error(view, 0.5f / 8);
        draw(view);
        set_error(view, 1.0f / 8);
        assert_in_range(draw(view).triangles, 2 * 256 + 1, 4 * 256 - 1);
        pictures[run] = take_picture(view);
    }
    assert_same_picture(pictures[0], pictures[1]);
}

static void what_shows_through_a_fade_is_drawn(void) {
    tuss_model quad = make_quad();
    for (int row = 12; row < 20; row++)
        for (int column = 12; column < 20; column++)
            add(quad, over_pixels(column, row, 1, 1, 30), 1);
    tuss_view *view = start_fade((tuss_level_desc){0});
    for (int step = 1; step <= 4; step++) {
        Picture picture = picture_at_time(view, 0.25 * step);
        assert_near(count_id(picture, 1), 16 * step, 4);
        assert_near(count_id(picture, ID), 256 - 64 * step, 8);
    }
}

/* Balls from 4 to 20 m ahead, all of them in the frustum. */
static tuss_view_desc add_balls(void) {
    tuss_model ball = make_model(shape_ball(10, 0.2), DEFAULT_MATERIAL);
    Dice dice = {1};
    for (uint32_t i = 0; i < 24; i++) {
        double depth = roll(&dice, 4, 20);
        add(ball, placed(plus(roll_point(&dice, depth / 4), vector(0, 0, -depth)), 1), 0);
    }
    return (tuss_view_desc){48, 48, .culling = TUSS_CULLING_NONE, .lod_error = 0.05f};
}

static void a_budget_holds_at_once_and_raises_the_error_just_enough(void) {
    tuss_view_desc desc = add_balls();
    const uint64_t unlimited = count_triangles(desc);
    desc.triangle_budget = (uint32_t)(2 * unlimited);
    tuss_frame_stats roomy = draw(make_view(desc));
    assert_int_equal(roomy.triangles, unlimited);
    assert_near(roomy.lod_error, desc.lod_error, 1e-6);

    tuss_view *view = make_view(desc);
    for (uint32_t share = 2; share <= 6; share += 2) {
        desc.triangle_budget = (uint32_t)unlimited / share;
        set_context("a budget of %u", desc.triangle_budget);
        assert_ok(tuss_view_set(view, &desc));
        tuss_frame_stats stats = draw(view);
        assert_false(stats.is_over_budget);
        assert_between(stats.triangles, 1, desc.triangle_budget);
        tuss_view_desc fixed = {desc.width, desc.height, .lod_error = stats.lod_error};
        assert_int_equal(count_triangles(fixed), stats.triangles);

        /* Two steps finer is too much. A distant model's clusters are counted whole, which errs on the safe side. */
        fixed.lod_error /= stage.variant->path == TUSS_PATH_LISTS ? 1.2f : 1.6f;
        assert_between(count_triangles(fixed), desc.triangle_budget, INFINITY);

        /* Occlusion has no say in it. */
        tuss_view_desc culled = desc;
        culled.culling = TUSS_CULLING_FULL;
        assert_near(verify(make_view(culled)).stats.lod_error, stats.lod_error, 0);
    }
}

/* From just above a large mesh, nearly all of it is far away and coarse. */
static void a_budget_sees_how_coarse_the_far_side_of_a_near_model_is(void) {
    add(make_model(shape_ball(96, 0.05), DEFAULT_MATERIAL), placed(vector(0, 0, -106), 100), 1);
    tuss_view_desc desc = {128, 128, .camera.vertical_fov = 2.8f, .lod_error = 0.5f};
    desc.triangle_budget = (uint32_t)(1.1 * (double)count_triangles(desc));
    assert_near(verify(make_view(desc)).stats.lod_error, desc.lod_error, 1e-6);
    desc.triangle_budget /= 3;
    tuss_frame_stats stats = verify(make_view(desc)).stats;
    assert_false(stats.is_over_budget);
    assert_between(stats.triangles, 1, desc.triangle_budget);
    tuss_view_desc finer = {128, 128, desc.camera, TUSS_CULLING_FRUSTUM, stats.lod_error / 1.2f};
    assert_between(draw(make_view(finer)).triangles, desc.triangle_budget, INFINITY);
}

static void a_budget_is_steady_and_gives_back_what_it_can(void) {
    tuss_view_desc desc = add_balls();
    desc.triangle_budget = (uint32_t)count_triangles(desc) / 3;
    desc.culling = TUSS_CULLING_FULL;
    tuss_view *view = make_view(desc);
    float last_error = 0;
    int falls = 0;
    for (int frame = 0; frame < 12; frame++) {
        look_at(view, vector(0, 0, frame % 2 ? 0.15 : 0), vector(0, 0, -20));
        tuss_frame_stats stats = verify(view).stats;
        assert_between(stats.triangles, 1, desc.triangle_budget);
        falls += stats.lod_error < last_error;
        last_error = stats.lod_error;
    }
    assert_int_equal(falls, 0);
    assert_true(last_error > desc.lod_error);
    look_at(view, vector(0, 0, 0), vector(0, 0, 20));
    assert_near(draw(view).lod_error, desc.lod_error, 1e-6);
}

static void a_budget_counts_both_levels_of_a_fade(void) {
    tuss_view_desc desc = add_balls();
    desc.triangle_budget = (uint32_t)count_triangles(desc) / 2;
    tuss_view *view = make_view(desc);
    for (int frame = 0; frame < 20; frame++) {
        look_at(view, vector(0, 0, 0.5 * frame), vector(0, 0, -20));
        assert_between(verify(view).stats.triangles, 1, desc.triangle_budget);
    }
}

/* Every instance is judged again, but few change their level. */
static void a_budget_counts_a_fade_within_one_level_once(void) {
    tuss_view_desc desc = add_balls();
    desc.lod_error = 0.25f;
    const uint64_t unlimited = count_triangles(desc);
    desc.triangle_budget = (uint32_t)(3 * unlimited / 2);
    tuss_view *view = make_view(desc);
    draw(view);
    set_error(view, 1.1f * desc.lod_error);
    tuss_frame_stats stats = draw(view);
    assert_between(stats.triangles, (double)unlimited + 1, desc.triangle_budget);
    assert_near(stats.lod_error, 1.1 * desc.lod_error, 1e-6);

    for (uint32_t tenths = 11; tenths >= 3; tenths--) {
        desc.triangle_budget = (uint32_t)(tenths * unlimited / 10);
        desc.lod_error *= 1.1f;
        assert_ok(tuss_view_set(view, &desc));
        assert_between(draw(view).triangles, 1, desc.triangle_budget);
    }
}

static void a_budget_below_the_coarsest_levels_drops_nothing(void) {
    tuss_view_desc desc = add_balls();
    tuss_view_desc coarsest = desc;
    coarsest.lod_error = 1e6f;
    desc.triangle_budget = 10;
    tuss_view *view = make_view(desc);
    tuss_frame_stats stats = verify(view).stats;
    assert_true(stats.is_over_budget);
    assert_complaint("pass the triangle budget");
    assert_int_equal(stats.visible_instances, 24);
    assert_between(stats.triangles, 24, INFINITY);
    assert_int_equal(stats.triangles, count_triangles(coarsest));
    assert_between(stats.lod_error, desc.lod_error, 1e4);

    desc.triangle_budget = (uint32_t)stats.triangles;
    assert_ok(tuss_view_set(view, &desc));
    assert_false(draw(view).is_over_budget);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_creeping_camera_causes_no_flicker),
        ONCE(a_creeping_instance_causes_no_flicker),
        EACH_VARIANT(a_trembling_camera_changes_no_generated_level),
        EACH_VARIANT(levels_by_distance_switch_at_their_distance),
        ONCE(parts_apart_choose_their_levels_apart),
        EACH_VARIANT(the_far_part_of_a_large_model_costs_little),
        EACH_VARIANT(a_fade_covers_each_pixel_once_and_ends),
        EACH_VARIANT(a_fade_runs_by_frames_without_a_clock),
        EACH_VARIANT(what_a_full_memory_forgets_does_not_depend_on_the_order),
        EACH_VARIANT(what_shows_through_a_fade_is_drawn),
        EACH_VARIANT(a_budget_holds_at_once_and_raises_the_error_just_enough),
        EACH_VARIANT(a_budget_sees_how_coarse_the_far_side_of_a_near_model_is),
        EACH_VARIANT(a_budget_is_steady_and_gives_back_what_it_can),
        EACH_VARIANT(a_budget_counts_both_levels_of_a_fade),
        ONCE(a_budget_counts_a_fade_within_one_level_once),
        EACH_VARIANT(a_budget_below_the_coarsest_levels_drops_nothing),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
