/* Antialiased pictures against the areas that pixels should show, and the promise over all samples. */
#include "support/scenery.h"

#include <string.h>

enum { SIDE = 48, AREA_STEPS = 16, SETTLING_FRAMES = 18 };

/* A white quad, turned about the view's centre, covers what lies to the right of an edge through it. */
#define EDGE_ANGLE 0.3

static void start_in_the_dark(StageDesc desc) {
    stage_restart(desc);
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){0}));
}

static void add_half_plane(bool by_mask) {
    const uint8_t halves[] = {255, 255, 255, 0, 255, 255, 255, 255};
    tuss_material_desc white = {.unlit = true, .alpha = by_mask ? TUSS_ALPHA_MASK : TUSS_ALPHA_OPAQUE};
    if (by_mask)
        white.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){halves, 2, 1, .wrap_u = TUSS_WRAP_CLAMP});
    Shape quad = shape_moved(shape_quad(), vector(by_mask ? 0 : 1, 0, 0), vector(1, 1, 1));
    tuss_transform transform = placed(vector(SIDE / 2.0, SIDE / -2.0, -20), SIDE);
    set_rotation(transform.rotation, vector(0, 0, 1), EDGE_ANGLE);
    add(make_model(quad, make_material(white)), transform, 1);
}

static double brightness(Picture picture, size_t at) {
    return linear_from_srgb(picture.colors[at][1]);
}

/* The mean error of the pixels that the edge crosses. All others must be right. */
static double edge_error(Picture picture) {
    double sum = 0;
    double crossed = 0;
    for (uint32_t row = 0; row < SIDE; row++)
        for (uint32_t column = 0; column < SIDE; column++) {
            double area = 0;
            for (int down = 0; down < AREA_STEPS; down++)
                for (int across = 0; across < AREA_STEPS; across++)
                    area += (column + (across + 0.5) / AREA_STEPS - SIDE / 2.0) * cos(EDGE_ANGLE) >
                            (row + (down + 0.5) / AREA_STEPS - SIDE / 2.0) * sin(EDGE_ANGLE);
            area /= AREA_STEPS * AREA_STEPS;
            double error = fabs(brightness(picture, pixel_at(picture, column, row)) - area);
            assert_true((area > 0 && area < 1) || error < 0.05);
            sum += error;
            crossed += area > 0 && area < 1;
        }
    return sum / crossed;
}

static void edges_show_the_area_that_they_cover(void) {
    for (int by_mask = 0; by_mask < 2; by_mask++) {
        set_context("by_mask %d", by_mask);
        start_in_the_dark((StageDesc){0});
        add_half_plane(by_mask);
        tuss_view *view = make_view(pixel_view(SIDE, SIDE));
        draw(view);
        assert_between(edge_error(take_picture(view)), 0.18, 0.3);

        start_in_the_dark((StageDesc){.antialiasing = true});
        add_half_plane(by_mask);
        view = make_view(pixel_view(SIDE, SIDE));
        draw(view);
        assert_between(edge_error(take_picture(view)), 0, 0.1);
        for (int frame = 0; frame < SETTLING_FRAMES; frame++)
            draw(view);
        assert_between(edge_error(take_picture(view)), 0, 0.1);
    }
}

static void a_still_is_the_same_whatever_came_before(void) {
    stage_restart((StageDesc){.antialiasing = true, .still_samples = 3});
    add_clutter(vector(0, 0, 0), 40);
    tuss_view_desc desc = clutter_view(vector(0, 0, 0), SIDE, SIDE);
    tuss_view *view = make_view(desc);
    draw(view);
    Picture first = take_picture(view);
    look_at(view, vector(1, 2, 14), vector(0, 0, 0));
    draw(view);
    assert_ok(tuss_view_set(view, &desc));
    tuss_view_reset_history(view);
    draw(view);
    assert_same_picture(take_picture(view), first);
}

static void data_is_never_antialiased(void) {
    Picture pictures[2][2];
    for (int antialiasing = 0; antialiasing < 2; antialiasing++) {
        stage_restart((StageDesc){.antialiasing = antialiasing, .still_samples = 3});
        add_clutter(vector(0, 0, 0), 40);
        tuss_view *view = make_view(clutter_view(vector(0, 0, 0), SIDE, SIDE));
        for (int frame = 0; frame < 2; frame++) {
            draw(view);
            pictures[antialiasing][frame] = take_picture(view);
        }
    }
    for (int frame = 0; frame < 2; frame++) {
        assert_memory_not_equal(pictures[0][frame].colors, pictures[1][frame].colors, 4 * SIDE * SIDE);
        pictures[1][frame].colors = pictures[0][frame].colors;
        assert_same_picture(pictures[0][frame], pictures[1][frame]);
    }
}

/* A slit a tenth of a pixel wide passes over each sample in turn, and over the centre, where draw lists have none. */
static void what_one_sample_sees_is_not_culled(void) {
    for (int color_only = 0; color_only < 2; color_only++) {
        start_in_the_dark((StageDesc){.antialiasing = true, .still_samples = 3, .color_only = color_only});
        tuss_model quad = make_quad();
        tuss_instance walls[] = {add_wall(quad, placed(vector(0, 0, 0), 1)),
                                 add_wall(quad, placed(vector(0, 0, 0), 1))};
        add(quad, over_pixels(8, 4, 3, 8, 50), 1);
        add(quad, over_pixels(1, 4, 3, 8, 50), 2);
        tuss_view *view = make_view(pixel_view(16, 16));
        int glimpses = 0;
        for (int step = 0; step < 8; step++) {
            set_context("step %d", step);
            double slit = 9 + step / 8.0 - 0.05;
            move(walls[0], over_pixels(slit - 32, -8, 32, 32, 20));
            move(walls[1], over_pixels(slit + 0.1, -8, 32, 32, 20));
            blink(view, 10);
            Drawn drawn = verify(view);
            assert_between(culled(drawn), 1, 2);
            glimpses += culled(drawn) == 1;
        }
        assert_between(glimpses, stage.variant->path == TUSS_PATH_LISTS ? 5 - color_only : 0, 5);
    }
}

/* False bounds get a strip culled that covers one column of a pixel's samples, and so one sample of each pixel. */
static void verifying_misses_no_sample(void) {
    enum { ROWS = 5 };
    stage_restart((StageDesc){.antialiasing = true, .color_only = true});
    tuss_model quad = make_quad();
    add(quad, over_pixels(0, 0, 8, 4, 30), 1);
    tuss_instance strip = add(quad, over_pixels(0, 0, 1, 1, 20), 2);
    assert_ok(tuss_instance_set_bounds(stage.scene, &strip, &(tuss_box){{1000, 0, 0}, {1001, 1, 1}}, 0, 1));
    tuss_view *view = make_view(pixel_view(8, 8));
    for (int quarter = 0; quarter < 4; quarter++) {
        set_context("quarter %d", quarter);
        move(strip, over_pixels(3 + quarter / 4.0, 1, 0.25, ROWS, 20));
        tuss_verification found;
        assert_ok(tuss_renderer_verify(stage.renderer, &view, 1, &found));
        assert_int_equal(found.different_depths, ROWS);
        assert_int_equal(found.samples, 8 * 8 * 4);
    }
}

static void the_promise_holds_with_jitter_samples_and_shadows(void) {
    stage_restart((StageDesc){.antialiasing = true, .shadows = true, .still_samples = 3});
    add_clutter(vector(0, 0, 0), 100);
    tuss_view_desc desc = clutter_view(vector(0, 0, 0), 61, 37);
    desc.shadows = (tuss_shadows){.cascades = 2, .size = 64, .distance = 30};
    tuss_view *views[2] = {make_view(desc)};
    desc.no_history = true;
    views[1] = make_view(desc);
    for (int frame = 0; frame < 4; frame++) {
        set_context("frame %d", frame);
        look_at(views[0], vector(frame, 1, 9 - frame), vector(0, 0, 0));
        assert_between(culled(verify_views(views, 2)), 10, INFINITY);
    }
}

/* Squares of three pixels, so that every neighbourhood has both colours, and only true motion finds the right one. */
static tuss_instance add_chessboard(void) {
    const uint8_t squares[] = {255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 255};
    tuss_material_desc desc = {.unlit = true};
    desc.maps[TUSS_MAP_COLOR] =
        (tuss_map){make_texture((tuss_texture_desc){squares, 2, 2, .nearest = true}), .scale = {40, 40}};
    return add(make_model(shape_quad(), make_material(desc)), over_pixels(-96, -96, 240, 240, 20), 1);
}

/* Away from the sides, where new ground comes in. */
static double difference_from_a_still(tuss_view *view) {
    Picture moving = take_picture(view);
    tuss_view *fresh = make_view(tuss_view_get(view));
    draw(fresh);
    Picture still = take_picture(fresh);
    double sum = 0;
    for (uint32_t row = SIDE / 4; row < 3 * SIDE / 4; row++)
        for (uint32_t column = SIDE / 4; column < 3 * SIDE / 4; column++)
            sum += fabs(brightness(moving, pixel_at(still, column, row)) -
                        brightness(still, pixel_at(still, column, row)));
    return sum / (SIDE * SIDE / 4.0);
}

static void history_follows_what_moves(void) {
    for (int movers = 1; movers <= 3; movers++) {
        set_context("the instance moves: %d; the camera moves: %d", movers & 1, movers >> 1);
        start_in_the_dark((StageDesc){.antialiasing = true});
        tuss_instance board = add_chessboard();
        tuss_view_desc desc = pixel_view(SIDE, SIDE);
        tuss_view *view = make_view(desc);
        for (int frame = 0; frame < 6; frame++) {
            if (movers & 1)
                move(board, over_pixels(-96 + frame, -96 - 2 * frame, 240, 240, 20));
            desc.camera.position[0] += movers & 2 ? 2 : 0;
            assert_ok(tuss_view_set(view, &desc));
            draw(view);
        }
        assert_between(difference_from_a_still(view), 0, 0.02);
    }
}

/* Each view is drawn in a call of its own, and must follow the move once and no more. Calls with many moves take
 * another way than those with few. */
static void history_follows_a_first_move(void) {
    for (size_t count = 3; count <= 300; count *= 100) {
        start_in_the_dark((StageDesc){.antialiasing = true});
        tuss_model quad = make_quad();
        tuss_instance *instances = SCRATCH(tuss_instance, count);
        tuss_transform *transforms = SCRATCH(tuss_transform, count);
        for (size_t i = 0; i < count; i++) {
            transforms[i] = i == 1 ? over_pixels(-95, -98, 240, 240, 20) : over_pixels(500, (double)i, 1, 1, 20);
            instances[i] = i == 1 ? add_chessboard() : add(quad, over_pixels(400, (double)i, 1, 1, 20), 2);
        }
        tuss_view *views[] = {make_view(pixel_view(SIDE, SIDE)), make_view(pixel_view(SIDE, SIDE))};
        draw_views(views, 2);
        assert_ok(tuss_instance_move(stage.scene, instances, transforms, 0, count));
        for (int turn = 0; turn < 3; turn++) {
            set_context("%zu moves, turn %d", count, turn);
            draw(views[turn % 2]);
            assert_between(difference_from_a_still(views[turn % 2]), 0, 0.02);
        }
    }
}

static void what_is_gone_leaves_no_ghost(void) {
    start_in_the_dark((StageDesc){.antialiasing = true});
    tuss_instance board = add_chessboard();
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    draw(view);
    take_away(board);
    draw(view);
    Picture picture = take_picture(view);
    for (size_t at = 0; at < picture.size; at++)
        assert_int_equal(picture.colors[at][1], 0);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(edges_show_the_area_that_they_cover),
        EACH_VARIANT(a_still_is_the_same_whatever_came_before),
        EACH_VARIANT(data_is_never_antialiased),
        WITH_OCCLUSION(what_one_sample_sees_is_not_culled),
        ONCE(verifying_misses_no_sample),
        EACH_VARIANT(the_promise_holds_with_jitter_samples_and_shadows),
        EACH_VARIANT(history_follows_what_moves),
        EACH_VARIANT(history_follows_a_first_move),
        EACH_VARIANT(what_is_gone_leaves_no_ghost),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
