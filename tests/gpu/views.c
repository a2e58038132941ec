/* Many views at once, and the batches that bring their images to the host. */
#include "gpu/gpu.h"
#include "support/scenery.h"

#include <string.h>

#define ALL_OUTPUTS 15u

static tuss_batch *make_batch(void) {
    tuss_batch *batch;
    assert_ok(tuss_batch_create(stage.renderer, &batch));
    return batch;
}

/* It lasts as long as the batch's images. */
static Picture picture_in(const tuss_batch *batch, tuss_view *const *views, size_t index) {
    tuss_view_desc desc = tuss_view_get(views[index]);
    return (Picture){desc.width,
                     desc.height,
                     (size_t)desc.width * desc.height,
                     (void *)tuss_batch_get(batch, index, TUSS_OUTPUT_COLOR),
                     (void *)tuss_batch_get(batch, index, TUSS_OUTPUT_DEPTH),
                     (void *)tuss_batch_get(batch, index, TUSS_OUTPUT_NORMAL),
                     (void *)tuss_batch_get(batch, index, TUSS_OUTPUT_ID)};
}

/* The normals of the first view alone are more than a small binding holds. */
static void a_batch_equals_single_reads(void) {
    const uint32_t sizes[][2] = {{97, 61}, {0, 9}, {1, 1}, {33, 70}, {64, 16}, {5, 0}};
    for (int is_small = 0; is_small < 2; is_small++) {
        stage_restart((StageDesc){.has_small_bindings = is_small, .plain = true});
        add_clutter(vector(0, 0, 0), 60);
        tuss_view *views[COUNT_OF(sizes)];
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            tuss_view_desc desc = clutter_view(vector(0.3 * (double)i, 0, 0), sizes[i][0], sizes[i][1]);
            if (i == 3)
                set_window(&desc.camera, (Window){false, 9, -7, -8, 8, 1, 40});
            views[i] = make_view(desc);
        }
        tuss_batch *batch = make_batch();
        assert_ok(tuss_batch_draw(batch, views, COUNT_OF(views), ALL_OUTPUTS));
        assert_ok(tuss_batch_wait(batch));
        assert_true(tuss_batch_is_ready(batch));
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            Picture picture = picture_in(batch, views, i);
            assert_true(picture.colors && picture.depths && picture.normals && picture.ids);
            assert_true(picture.size == 0 || count_id(picture, WALL_ID) > 0);
            assert_same_picture(picture, take_picture(views[i]));
            if (i + 1 < COUNT_OF(views))
                assert_ptr_equal(picture.normals + picture.size, picture_in(batch, views, i + 1).normals);
        }
        tuss_batch_destroy(batch);
    }
}

static void every_shade_comes_back_as_it_went_in(void) {
    enum { SIDE = 16 };
    uint8_t(*shades)[4] = scratch((size_t)SIDE * SIDE, 4);
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(shades[i], (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(7 * i), 255}, 4);
    tuss_material_desc material = {.unlit = true};
    material.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){shades[0], SIDE, SIDE, .nearest = true});
    stage.quad = make_model(shape_quad(), make_material(material));
    add(stage.quad, over_pixels(0, 0, 4 * SIDE, 4 * SIDE, 20), 1);
    tuss_view *view = make_view(pixel_view(4 * SIDE, 4 * SIDE));
    draw(view);
    Picture picture = take_picture(view);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        assert_memory_equal(picture.colors[pixel_at(picture, i % SIDE * 4 + 2, i / SIDE * 4 + 2)], shades[i], 4);
}

/* View `i` shows the two columns of a board that start at `i`. */
static tuss_view **make_board_views(const Board *board, size_t count) {
    tuss_view **views = SCRATCH(tuss_view *, count);
    for (size_t i = 0; i < count; i++) {
        tuss_view_desc desc = pixel_view(2, board->height);
        desc.camera.position[0] += (double)(i % (board->width - 1));
        desc.no_history = true;
        views[i] = make_view(desc);
    }
    return views;
}

static void check_board_views(const Board *board, const uint32_t *expected, const tuss_batch *batch, size_t count) {
    const uint32_t *ids = tuss_batch_get(batch, 0, TUSS_OUTPUT_ID);
    assert_non_null(ids);
    for (size_t i = 0; i < count; i++)
        for (uint32_t row = 0; row < board->height; row++)
            for (uint32_t column = 0; column < 2; column++)
                assert_int_equal(*ids++, expected[(size_t)row * board->width + i % (board->width - 1) + column]);
}

static void views_past_a_frame_get_several(void) {
    enum { COUNT = 450 };
    stage_restart((StageDesc){.has_small_bindings = true, .plain = true});
    Board board = board_create(12, 3, make_quad());
    board_fill(&board, 30);
    tuss_batch *batch = make_batch();
    assert_ok(tuss_batch_draw(batch, make_board_views(&board, COUNT), COUNT, TUSS_OUTPUT_BIT(TUSS_OUTPUT_ID)));
    assert_ok(tuss_batch_wait(batch));
    check_board_views(&board, board.ids, batch, COUNT);
    tuss_batch_destroy(batch);
    int frames = 0;
    while (tuss_renderer_take_stats(stage.renderer, &(tuss_frame_stats){0}))
        frames++;
    assert_in_range(frames, 2, 4);
}

/* One frame's lists would pass the largest buffer. */
static void many_views_of_a_large_scene_get_several_frames(void) {
    enum { COUNT = 64, HIDDEN = 3000 };
    stage_restart((StageDesc){.plain = true});
    tuss_model quad = make_quad();
    Board board = board_create(12, 3, quad);
    board_fill(&board, 30);
    for (int i = 0; i < HIDDEN; i++)
        add_flagged(quad, over_pixels(0, 0, 12, 3, 5), 0, TUSS_INSTANCE_HIDDEN);
    uint64_t largest = stage.device->limits.object_bytes;
    stage.device->limits.object_bytes = 16 << 20;
    tuss_batch *batch = make_batch();
    tuss_result result =
        tuss_batch_draw(batch, make_board_views(&board, COUNT), COUNT, TUSS_OUTPUT_BIT(TUSS_OUTPUT_ID));
    stage.device->limits.object_bytes = largest;
    assert_ok(result);
    assert_ok(tuss_batch_wait(batch));
    check_board_views(&board, board.ids, batch, COUNT);
    tuss_batch_destroy(batch);
}

static void batches_in_flight_keep_their_own_images(void) {
    enum { BATCHES = 4, COUNT = 5, WIDTH = 6, HEIGHT = 4 };
    stage_restart((StageDesc){.plain = true});
    Board board = board_create(WIDTH, HEIGHT, make_quad());
    board_fill(&board, 12);
    tuss_view **views = make_board_views(&board, COUNT);
    Dice dice = {3};
    tuss_batch *batches[BATCHES];
    uint32_t expected[BATCHES][WIDTH * HEIGHT];
    for (int turn = 0; turn < 3 * BATCHES; turn++) {
        int slot = turn % BATCHES;
        if (turn < BATCHES) {
            batches[slot] = make_batch();
        } else {
            assert_ok(tuss_batch_wait(batches[slot]));
            check_board_views(&board, expected[slot], batches[slot], COUNT);
        }
        board_shuffle(&board, &dice, 10);
        memcpy(expected[slot], board.ids, sizeof expected[slot]);
        assert_ok(tuss_batch_draw(batches[slot], views, COUNT, TUSS_OUTPUT_BIT(TUSS_OUTPUT_ID)));
    }
    for (int slot = 0; slot < BATCHES; slot++)
        tuss_batch_destroy(batches[slot]);
}

static void dispatches_do_not_grow_with_views(void) {
    enum { MANY = 48 };
    stage_restart((StageDesc){.plain = true});
    add_clutter(vector(0, 0, 0), 40);
    tuss_view *views[1 + MANY];
    for (size_t i = 0; i < COUNT_OF(views); i++)
        views[i] = make_view(clutter_view(vector(0.1 * (double)i, 0, 0), 16, 16));
    draw(make_view(clutter_view(vector(0, 0, 0), 16, 16)));
    for (int frame = 0; frame < 2; frame++) {
        tuss_frame_stats one = draw(views[0]);
        tuss_frame_stats many = draw_views(views + 1, MANY);
        assert_int_equal(many.dispatches, one.dispatches);
        assert_true(many.visible_instances > MANY / 2 * one.visible_instances);
    }
}

enum { FLIGHT_FRAMES = 8 };

#define SHADOWS ((tuss_shadows){.cascades = 2, .size = 64, .distance = 30})

/* The first view closes in on a ball, so that levels change and fade. Its neighbour jumps, changes its size and its
 * projection, and is left out now and then. */
static void fly_beside(bool has_neighbour, bool no_history, Picture pictures[FLIGHT_FRAMES]) {
    stage_restart((StageDesc){.shadows = true, .antialiasing = true, .still_samples = 3});
    add(make_model(shape_ball(12, 0.2), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 3), 1);
    tuss_view_desc desc = {48, 40, .lod_error = 2, .no_history = no_history, .shadows = SHADOWS};
    tuss_view *views[] = {make_view(desc), make_view(desc)};
    Dice dice = {11};
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++) {
        set_time(frame / 30.0);
        look_at(views[0], vector(0.3, 0.2, 20 - 2 * frame), vector(0, 0, 0));
        tuss_view_desc other = {8 + roll_below(&dice, 40), 30, .lod_error = (float)roll(&dice, 0.1, 8),
                                .shadows = SHADOWS};
        if (frame % 2)
            set_window(&other.camera, (Window){true, 0.7, -0.2, -0.4, 0.5, 0.5, 90});
        assert_ok(tuss_view_set(views[1], &other));
        look_at(views[1], plus(roll_point(&dice, 3), vector(9, 0, 0)), vector(0, 0, 0));
        draw_views(views, has_neighbour && frame != 4 ? 2 : 1);
        pictures[frame] = take_picture(views[0]);
    }
}

static void a_neighbour_changes_no_pixel_of_a_view_with_history(void) {
    Picture alone[FLIGHT_FRAMES];
    Picture beside[FLIGHT_FRAMES];
    fly_beside(false, false, alone);
    fly_beside(true, false, beside);
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++) {
        set_context("frame %d", frame);
        assert_true(count_id(alone[frame], 1) > 50);
        assert_same_picture(alone[frame], beside[frame]);
    }
    /* The history is at work: without it the pictures are others. */
    fly_beside(false, true, beside);
    int changed = 0;
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++)
        changed += memcmp(alone[frame].colors, beside[frame].colors, 4 * alone[frame].size) != 0;
    assert_true(changed > 0);
}

static double mean_column(Picture picture, uint32_t id) {
    double sum = 0;
    for (size_t i = 0; i < picture.size; i++)
        sum += picture.ids[i] == id ? (double)(i % picture.width) + 0.5 : 0;
    return sum / (double)count_id(picture, id);
}

/* The eyes are 2 m apart and share a screen 8 m away, on which a pixel is 1/8 m. */
static void a_stereo_pair_has_the_disparity_of_its_depths(void) {
    const double depths[] = {4, 8, 16};
    tuss_model quad = make_quad();
    for (uint32_t i = 0; i < COUNT_OF(depths); i++)
        add(quad, placed(vector(0, depths[i] / 8 * (i - 1.0), -depths[i]), depths[i] / 32), 1 + i);
    tuss_view *eyes[2];
    for (int i = 0; i < 2; i++) {
        double x = 2 * i - 1;
        tuss_view_desc desc = {64, 32, .camera.position = {x, 0, 0}};
        set_window(&desc.camera, (Window){true, (-4 - x) / 8, (4 - x) / 8, -0.25, 0.25, 1, 50});
        eyes[i] = make_view(desc);
    }
    verify_views(eyes, 2);
    Picture left = take_picture(eyes[0]);
    Picture right = take_picture(eyes[1]);
    for (uint32_t i = 0; i < COUNT_OF(depths); i++)
        assert_near(mean_column(left, 1 + i) - mean_column(right, 1 + i), 16 * (8 / depths[i] - 1), 1e-6);
}

/* A mirror's camera tilts its near plane, so that the stored depth of a wall varies across the picture. */
static void depths_are_metres_under_an_oblique_projection(void) {
    add(make_quad(), placed(vector(0, 0, -7), 20), 1);
    tuss_view_desc desc = {.width = 40, .height = 24};
    set_window(&desc.camera, (Window){true, -0.6, 0.9, -0.5, 0.4, 2, 60});
    desc.camera.clip_from_view[2] = 0.04f;
    desc.camera.clip_from_view[6] = -0.03f;
    tuss_view *views[] = {make_view(pixel_view(30, 30)), make_view(desc)};
    verify_views(views, 2);
    Picture picture = take_picture(views[1]);
    for (size_t i = 0; i < picture.size; i++)
        assert_near(picture.depths[i], 7, 1e-3);
    tuss_view_matrices matrices = tuss_view_get_matrices(views[1]);
    for (int i = 0; i < 16; i++) {
        assert_near(matrices.clip_from_view[i], desc.camera.clip_from_view[i], 0);
        assert_near(matrices.world_from_view[i], i % 5 == 0, 0);
    }
}

static void bad_batches_are_refused_and_lose_nothing(void) {
    stage_restart((StageDesc){.color_only = true, .plain = true});
    tuss_view *view = make_view(pixel_view(4, 4));
    const uint32_t color = TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR);
    assert_refused(tuss_batch_create(stage.renderer, NULL), TUSS_ERROR_ARGUMENT, "batch is NULL");
    tuss_batch *batch = make_batch();
    assert_ok(tuss_batch_wait(batch));
    assert_null(tuss_batch_get(batch, 0, TUSS_OUTPUT_COLOR));
    assert_ok(tuss_batch_draw(batch, NULL, 0, color));
    assert_ok(tuss_batch_wait(batch));
    assert_null(tuss_batch_get(batch, 0, TUSS_OUTPUT_COLOR));
    assert_ok(tuss_batch_draw(batch, &view, 1, color));
    assert_null(tuss_batch_get(batch, 0, TUSS_OUTPUT_COLOR));
    assert_ok(tuss_batch_wait(batch));

    assert_refused(tuss_batch_draw(batch, &view, 1, 16), TUSS_ERROR_ARGUMENT, "outputs is 0x10");
    assert_refused(tuss_batch_draw(batch, &view, 1, ALL_OUTPUTS), TUSS_ERROR_ARGUMENT, "data_outputs");
    assert_refused(tuss_batch_draw(batch, (tuss_view *[]){view, view}, 2, color), TUSS_ERROR_ARGUMENT, "views[1]");
    assert_non_null(tuss_batch_get(batch, 0, TUSS_OUTPUT_COLOR));
    assert_null(tuss_batch_get(batch, 1, TUSS_OUTPUT_COLOR));
    assert_null(tuss_batch_get(batch, 0, TUSS_OUTPUT_ID));
    tuss_batch_destroy(batch);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_batch_equals_single_reads),
        EACH_VARIANT(every_shade_comes_back_as_it_went_in),
        ONCE(views_past_a_frame_get_several),
        ONCE(many_views_of_a_large_scene_get_several_frames),
        ONCE(batches_in_flight_keep_their_own_images),
        EACH_VARIANT(dispatches_do_not_grow_with_views),
        EACH_VARIANT(a_neighbour_changes_no_pixel_of_a_view_with_history),
        EACH_VARIANT(a_stereo_pair_has_the_disparity_of_its_depths),
        EACH_VARIANT(depths_are_metres_under_an_oblique_projection),
        ONCE(bad_batches_are_refused_and_lose_nothing),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
