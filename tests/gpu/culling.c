/* Culling culls, and the flags and histories do what they say. */
#include "support/scenery.h"

#include <stdlib.h>

static const Vector origin = {0, 0, 0};

#define assert_drawn(view, early, in_all)                   \
    do {                                                    \
        tuss_frame_stats stats_ = verify(view).stats;       \
        assert_int_equal(stats_.early_instances, early);    \
        assert_int_equal(stats_.visible_instances, in_all); \
    } while (0)

static tuss_transform wall_over(double left, double width) {
    return over_pixels(left, -1, width, 66, 10);
}

static void each_change_of_visibility_takes_the_right_pass(void) {
    tuss_model quad = make_quad();
    tuss_instance wall = add(quad, wall_over(-1, 30), WALL_ID);
    add(quad, over_pixels(10, 10, 2, 2, 20), 1);
    add(quad, over_pixels(50, 10, 2, 2, 20), 2);
    add(quad, over_pixels(50, 40, 2, 2, 20), 3);
    tuss_view *view = make_view(pixel_view(64, 64));
    assert_int_equal(verify(view).stats.visible_instances, 3);
    assert_drawn(view, 3, 3); /* visible stays visible, and hidden stays hidden */
    move(wall, wall_over(35, 30));
    assert_drawn(view, 3, 4); /* one is newly visible, and two are drawn for the last time */
    assert_int_equal(count_id(take_depths_and_ids(view), 1), 4);
    assert_drawn(view, 2, 2);
    assert_drawn(view, 2, 2);
}

static void instances_in_a_hidden_cell_are_drawn_once_more_at_most(void) {
    enum { COUNT = 16 * 16 };
    Board board = board_create(16, 16, make_quad());
    board_fill(&board, COUNT);
    assert_ok(tuss_scene_commit(stage.scene)); /* so that the wall gets a cell of its own */
    tuss_instance wall = add_wall(board.model, wall_over(100, 20));
    tuss_view *view = make_view(pixel_view(16, 16));
    verify(view);
    assert_drawn(view, COUNT, COUNT);
    move(wall, wall_over(-1, 20));
    assert_drawn(view, COUNT + 1, COUNT + 1);
    tuss_frame_stats stats = verify(view).stats;
    assert_int_equal(stats.visible_instances, 1);
    assert_in_range(stats.tested_instances, 1, 64);
    move(wall, wall_over(100, 20));
    assert_drawn(view, 0, COUNT);
    board_check(&board, view);
}

static void cells_outside_the_frustum_are_not_opened(void) {
    Board board = board_create(128, 128, make_quad());
    board_fill(&board, 128 * 128);
    tuss_view *view = make_view(pixel_view(12, 12));
    tuss_frame_stats stats = draw(view);
    assert_in_range(stats.visible_instances, 12 * 12, 13 * 13);
    assert_in_range(stats.tested_instances, 12 * 12, 9 * 64);
    look_at(view, vector(64, -64, 0), vector(64, -64, 1));
    stats = draw(view);
    assert_int_equal(stats.visible_instances, 0);
    assert_int_equal(stats.tested_instances, 0);
}

static void add_city(int blocks) {
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    Dice dice = {90};
    for (int x = -blocks / 2; x < blocks / 2; x++)
        for (int z = -blocks / 2; z < blocks / 2; z++) {
            double height = roll(&dice, 6, 20);
            add(box, stretched(vector(40 * x + 20, height, 40 * z + 20), vector(14, height, 14)), 0);
            for (int i = 0; i < 3; i++)
                add(box, placed(vector(40 * x + 4, 0.8, 40 * z + 10 + 10 * i), 0.8), 0);
        }
    add(box, stretched(vector(0, -1, 0), vector(20 * blocks, 1, 20 * blocks)), 0);
}

static void a_street_hides_nine_tenths_of_a_city(void) {
    add_city(28);
    tuss_view *view = make_view((tuss_view_desc){.width = 320, .height = 180});
    for (int frame = 0; frame < 4; frame++) {
        set_context("frame %d", frame);
        look_at(view, vector(0, 1.7, 300 - 0.5 * frame), vector(3 * frame, 1.7, 200));
        double visible = (double)verify(view).stats.visible_instances;
        assert_between(visible / (double)count_in_frustum(view), 0.005, 0.1);
    }
}

static void nothing_is_culled_for_being_smaller_than_a_pixel(void) {
    enum { SIDE = 16 };
    tuss_model ball = make_model(shape_ball(3, 0), DEFAULT_MATERIAL);
    add_wall(make_quad(), wall_over(-1, 66));
    Dice dice = {1};
    for (uint32_t row = 0; row < SIDE; row++)
        for (uint32_t column = 0; column < SIDE; column++) {
            double radius = roll_magnitude(&dice, 1e-6, 0.1);
            add(ball, placed(vector(column + 0.2, -0.8 - row, -4), radius), 1); /* in front, between pixels' centres */
            add(ball, placed(vector(column + 0.5, -0.5 - row, -5), 0.1), 2);
        }
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    tuss_view *view = make_view(desc);
    for (int frame = 0; frame < 3; frame++) {
        assert_int_equal(culled(verify(view)), 0);
        assert_int_equal(count_id(take_depths_and_ids(view), 2), SIDE * SIDE);
        blink(view, 1);
    }
    desc.lod_error = 1;
    assert_ok(tuss_view_set(view, &desc));
    assert_int_equal(culled(verify(view)), 0);
}

/* One instance of a crowd has the flag. The crowd is first behind a wall, and then also behind the camera. */
static void count_flagged(uint32_t flags, uint64_t behind_wall, uint64_t off_screen) {
    stage_restart((StageDesc){0});
    Board board = board_create(16, 16, make_quad());
    add_flagged(board.model, over_pixels(7, 7, 1, 1, 21), 9999, flags);
    board_fill(&board, 16 * 16 - 1);
    assert_ok(tuss_scene_commit(stage.scene));
    add(board.model, wall_over(-1, 20), WALL_ID);
    tuss_view *view = make_view(pixel_view(16, 16));
    verify(view);
    if (has_occlusion())
        assert_drawn(view, 1 + behind_wall, 1 + behind_wall);
    look_at(view, vector(8, -8, 0), vector(8, -8, 1));
    for (int frame = 0; frame < 2; frame++)
        assert_drawn(view, off_screen, off_screen);
}

static void flags_turn_tests_off_even_in_a_culled_cell(void) {
    count_flagged(0, 0, 0);
    count_flagged(TUSS_INSTANCE_NO_CAST_SHADOW | TUSS_INSTANCE_NO_RECEIVE_SHADOW, 0, 0);
    count_flagged(TUSS_INSTANCE_SKIP_OCCLUSION, 1, 0);
    count_flagged(TUSS_INSTANCE_ALWAYS_VISIBLE, 1, 1);
}

static void untested_instances_still_hide_others(void) {
    tuss_model quad = make_quad();
    add_flagged(quad, wall_over(-1, 33), WALL_ID, TUSS_INSTANCE_SKIP_OCCLUSION);
    add_flagged(quad, wall_over(32, 33), WALL_ID, TUSS_INSTANCE_ALWAYS_VISIBLE);
    add(quad, over_pixels(10, 10, 2, 2, 20), 1);
    add(quad, over_pixels(50, 10, 2, 2, 20), 2);
    tuss_view *view = make_view(pixel_view(64, 64));
    for (int frame = 0; frame < 2; frame++)
        assert_drawn(view, 2, 2);
}

static void a_view_of_casters_leaves_the_others_out(void) {
    tuss_model quad = make_quad();
    add_flagged(quad, wall_over(-1, 33), WALL_ID, TUSS_INSTANCE_NO_CAST_SHADOW);
    add_flagged(quad, wall_over(32, 33), WALL_ID, TUSS_INSTANCE_NO_CAST_SHADOW | TUSS_INSTANCE_ALWAYS_VISIBLE);
    add_flagged(quad, over_pixels(10, 10, 2, 2, 20), 1, TUSS_INSTANCE_NO_RECEIVE_SHADOW);
    tuss_view_desc desc = pixel_view(64, 64);
    tuss_view *views[2] = {make_view(desc)};
    desc.casters_only = true;
    views[1] = make_view(desc);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(verify_views(views, 2).stats.visible_instances, (has_occlusion() ? 2 : 3) + 1);
        assert_int_equal(count_id(take_depths_and_ids(views[0]), WALL_ID), 64 * 64);
        Picture casters = take_depths_and_ids(views[1]);
        assert_int_equal(count_id(casters, 1), 4);
        assert_int_equal(count_id(casters, 0), 64 * 64 - 4);
    }
}

/* Without history, large things are drawn first and small ones are tested against them. */
static void history_can_be_reset_or_done_without(void) {
    enum { COUNT = 8 * 8 };
    Board board = board_create(8, 8, make_quad());
    board_fill(&board, COUNT);
    tuss_instance wall = add(board.model, wall_over(20, 40), WALL_ID);
    tuss_view_desc desc = pixel_view(64, 64);
    tuss_view *view = make_view(desc);
    desc.no_history = true;
    tuss_view *forgetful = make_view(desc);
    assert_drawn(view, 1, COUNT + 1);
    assert_drawn(view, COUNT + 1, COUNT + 1);
    uint64_t bytes = tuss_device_get_memory(stage.device).instances;
    for (int frame = 0; frame < 2; frame++)
        assert_drawn(forgetful, 1, COUNT + 1);
    assert_int_equal(tuss_device_get_memory(stage.device).instances, bytes);

    move(wall, wall_over(-1, 40));
    tuss_view_reset_history(view);
    assert_drawn(view, 1, 1);
    assert_drawn(view, 1, 1);
    assert_drawn(forgetful, 1, 1);
}

static void a_cut_does_not_draw_the_whole_frustum(void) {
    add_city(20);
    tuss_view *view = make_view((tuss_view_desc){.width = 160, .height = 90});
    look_at(view, vector(0, 500, 400), origin);
    draw(view);
    draw(view);
    look_at(view, vector(0, 1.7, 390), vector(0, 1.7, 0));
    double after_cut = (double)verify(view).stats.visible_instances;
    assert_between(after_cut / (double)count_in_frustum(view), 0.005, 0.2);
}

/* This does by hand what tuss_renderer_verify does, and so checks it. */
static void separate_runs_agree_with_and_without_culling(void) {
    enum { FRAMES = 6, COUNT = 300 };
    Picture unculled[FRAMES];
    for (int culling = TUSS_CULLING_NONE; culling >= TUSS_CULLING_FULL; culling--) {
        stage_restart((StageDesc){.plain = true});
        add_clutter(origin, COUNT);
        tuss_view_desc desc = clutter_view(origin, 83, 59);
        desc.culling = (tuss_culling)culling;
        tuss_view *view = make_view(desc);
        for (int frame = 0; frame < FRAMES; frame++) {
            set_context("culling %d, frame %d", culling, frame);
            look_at(view, vector(13 * sin(0.15 * frame), 1, 13 * cos(0.15 * frame)), origin);
            uint64_t drawn = draw(view).visible_instances;
            Picture picture = take_picture(view);
            assert_true(culling == TUSS_CULLING_NONE ? drawn == COUNT + 1 : drawn < COUNT);
            if (culling == TUSS_CULLING_NONE)
                unculled[frame] = picture;
            assert_same_picture(picture, unculled[frame]);
        }
    }
}

static void verifying_leaves_what_drawing_would(void) {
    enum { FRAMES = 4 };
    tuss_frame_stats drawn[FRAMES];
    Picture pictures[FRAMES];
    for (int verifies = 0; verifies < 2; verifies++) {
        stage_restart((StageDesc){0});
        add_clutter(origin, 200);
        tuss_view *view = make_view(clutter_view(origin, 64, 48));
        for (int frame = 0; frame < FRAMES; frame++) {
            look_at(view, vector(frame, 0, 18), origin);
            tuss_frame_stats stats = verifies ? verify(view).stats : (drawn[frame] = draw(view));
            Picture picture = verifies ? take_picture(view) : (pictures[frame] = take_picture(view));
            assert_int_equal(stats.frame, frame);
            assert_int_equal(stats.early_instances, drawn[frame].early_instances);
            assert_int_equal(stats.visible_instances, drawn[frame].visible_instances);
            assert_int_equal(stats.triangles, drawn[frame].triangles);
            assert_same_picture(picture, pictures[frame]);
        }
    }
}

static void check_alike(Picture a, Picture b) {
    size_t changed = 0;
    for (size_t i = 0; i < a.size; i++)
        changed += a.ids[i] != b.ids[i] || fabsf(a.depths[i] - b.depths[i]) > 1e-3f * a.depths[i] ||
                   abs(a.colors[i][1] - b.colors[i][1]) > 1;
    assert_in_range(changed, 0, a.size / 1000);
}

/* On draw lists the device's viewport transform rounds by a view's place in the shared image. */
static void views_in_one_call_look_like_each_drawn_alone(void) {
    enum { VIEWS = 5 };
    const uint32_t sizes[VIEWS][2] = {{70, 41}, {33, 65}, {0, 9}, {1, 1}, {96, 20}};
    add_clutter(origin, 200);
    tuss_view *together[VIEWS];
    tuss_view *alone[VIEWS];
    for (int i = 0; i < VIEWS; i++) {
        tuss_view_desc desc = clutter_view(origin, sizes[i][0], sizes[i][1]);
        desc.camera.projection = i == 1 ? TUSS_PROJECTION_ORTHOGRAPHIC : TUSS_PROJECTION_PERSPECTIVE;
        desc.camera.height = 20;
        desc.no_history = i == 4;
        together[i] = make_view(desc);
        alone[i] = make_view(desc);
    }
    for (int frame = 0; frame < 3; frame++) {
        Picture pictures[VIEWS];
        for (int i = 0; i < VIEWS; i++) {
            Vector eye = vector(18 * sin(i + 0.05 * frame), i, 18 * cos(i + 0.05 * frame));
            look_at(together[i], eye, origin);
            look_at(alone[i], eye, origin);
            draw(alone[i]);
            pictures[i] = take_picture(alone[i]);
        }
        assert_true(culled(verify_views(together, VIEWS)) > 0);
        for (int i = 0; i < VIEWS; i++) {
            set_context("frame %d, view %d", frame, i);
            Picture picture = take_picture(together[i]);
            check_alike(picture, pictures[i]);
            if (stage.variant->path == TUSS_PATH_CLUSTERS)
                assert_same_picture(picture, pictures[i]);
        }
    }
}

/* The first view has a wall right before it, which must not count against the second one's wall. */
static void views_in_separate_calls_do_not_disturb_each_other(void) {
    tuss_model quad = make_quad();
    add(quad, over_pixels(30, 30, 2, 2, 100), 1);
    add(quad, over_pixels(-1, -1, 66, 66, 60), WALL_ID);
    add(quad, over_pixels(199, -1, 66, 66, 1), WALL_ID);
    tuss_view *first = make_view(pixel_view(64, 64));
    tuss_view *second = make_view(pixel_view(64, 64));
    look_at(first, vector(232, -32, 0), vector(232, -32, -1));
    for (int frame = 0; frame < 3; frame++) {
        set_context("frame %d", frame);
        assert_int_equal(draw(first).visible_instances, 1);
        assert_int_equal(draw(second).visible_instances, 1);
    }
}

static void commands_do_not_grow_with_instances(void) {
    tuss_frame_stats few = {0};
    for (size_t count = 10; count <= 10000; count *= 1000) {
        stage_restart((StageDesc){0});
        Board board = board_create(100, 100, make_quad());
        board_fill(&board, count);
        tuss_view *view = make_view(pixel_view(100, 100));
        draw(view);
        tuss_frame_stats stats = draw(view);
        few = count == 10 ? stats : few;
        assert_int_equal(stats.visible_instances, count);
        assert_in_range(stats.draw_calls, 0, 9);
        assert_int_equal(stats.draw_calls, few.draw_calls);
        assert_int_equal(stats.dispatches, few.dispatches);
        assert_in_range(stats.uploaded_bytes, 0, few.uploaded_bytes + 256);
    }
}

static void an_instance_takes_40_bytes_and_an_edit_uploads_little(void) {
    enum { COUNT = 1000 * 1000 }; /* so many that the padding of tables in textures does not count */
    if (!has_occlusion())
        skip_because("tier 3 keeps its instances on the CPU");
    Board board = board_create(1000, 1000, make_quad());
    board_fill(&board, COUNT);
    tuss_view *view = make_view(pixel_view(8, 8));
    assert_between(draw(view).uploaded_bytes, 32.0 * COUNT, 41.0 * COUNT);
    assert_between(tuss_device_get_memory(stage.device).instances, 32.0 * COUNT, 40.0 * COUNT);
    uint64_t idle = draw(view).uploaded_bytes;
    move(board.instances[COUNT / 2], over_pixels(0, 100, 1, 1, 21));
    assert_between(draw(view).uploaded_bytes - idle, 32, 512);
}

/* Nothing waits between the frames, whose counts come back later and in order. */
static void edits_between_frames_in_flight_reach_the_right_frame(void) {
    enum { FRAMES = 12 };
    Board board = board_create(48, 48, make_quad());
    tuss_view *view = make_view(pixel_view(48, 48));
    uint64_t counts[FRAMES];
    Dice dice = {3};
    for (size_t frame = 0; frame < FRAMES; frame++) {
        board.model = frame % 4 == 3 ? make_quad() : board.model;
        board_shuffle(&board, &dice, 40 * frame);
        counts[frame] = tuss_scene_get_info(stage.scene).instances;
        assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
    }
    board_check(&board, view);
    tuss_frame_stats stats;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        assert_true(tuss_renderer_take_stats(stage.renderer, &stats));
        assert_int_equal(stats.frame, frame);
        assert_int_equal(stats.visible_instances, counts[frame]);
    }
    assert_false(tuss_renderer_take_stats(stage.renderer, &stats));
}

static void check_blank(tuss_view *view) {
    assert_int_equal(verify(view).stats.triangles, 0);
    Picture picture = take_picture(view);
    for (size_t i = 0; i < picture.size; i++) {
        assert_true(picture.depths[i] == 0 && picture.ids[i] == 0 && length(VECTOR_OF(picture.normals[i])) == 0);
        assert_memory_equal(picture.colors[i], ((uint8_t[]){255, 0, 255, 255}), 4);
    }
}

static void an_empty_scene_shows_the_background(void) {
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){.background = {1, 0, 1}}));
    tuss_view *view = make_view(pixel_view(19, 7));
    check_blank(view);
    assert_int_equal(draw_views(NULL, 0).visible_instances, 0);
    add(make_model_of(NULL, 0), over_pixels(0, 0, 4, 4, 20), 1);
    check_blank(view);
    tuss_model quad = make_quad();
    check_blank(view);
    tuss_instance instance = add(quad, over_pixels(0, 0, 4, 4, 20), 1);
    assert_int_equal(verify(view).stats.triangles, 2);
    take_away(instance);
    check_blank(view);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        WITH_OCCLUSION(each_change_of_visibility_takes_the_right_pass),
        WITH_OCCLUSION(instances_in_a_hidden_cell_are_drawn_once_more_at_most),
        EACH_VARIANT(cells_outside_the_frustum_are_not_opened),
        WITH_OCCLUSION(a_street_hides_nine_tenths_of_a_city),
        EACH_VARIANT(nothing_is_culled_for_being_smaller_than_a_pixel),
        EACH_VARIANT(flags_turn_tests_off_even_in_a_culled_cell),
        WITH_OCCLUSION(untested_instances_still_hide_others),
        EACH_VARIANT(a_view_of_casters_leaves_the_others_out),
        WITH_OCCLUSION(history_can_be_reset_or_done_without),
        WITH_OCCLUSION(a_cut_does_not_draw_the_whole_frustum),
        EACH_VARIANT(separate_runs_agree_with_and_without_culling),
        EACH_VARIANT(verifying_leaves_what_drawing_would),
        EACH_VARIANT(views_in_one_call_look_like_each_drawn_alone),
        WITH_OCCLUSION(views_in_separate_calls_do_not_disturb_each_other),
        EACH_VARIANT(commands_do_not_grow_with_instances),
        ONCE(an_instance_takes_40_bytes_and_an_edit_uploads_little),
        EACH_VARIANT(edits_between_frames_in_flight_reach_the_right_frame),
        EACH_VARIANT(an_empty_scene_shows_the_background),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
