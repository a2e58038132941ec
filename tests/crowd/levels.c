/* Real figures in motion keep their coverage and their colours, down to a few pixels. */
#include "support/demos.h"
#include "support/lineup.h"

#include <tussock/gltf.h>

enum { POSES = 6, UNITS = 32 * POSES };

static void line_up(tuss_crowd *crowd, double size) {
    assert_non_null(crowd);
    for (uint32_t i = 0; i < UNITS; i++) {
        float turn = (float)(i % POSES);
        assert_ok(tuss_crowd_move(crowd, i, &(tuss_place){{(float)lineup_x(size, i)}, 0.2f + 1.05f * turn}, 0, 1));
        assert_ok(tuss_crowd_play(crowd, i, &(tuss_play){.phase = fmodf(0.38f * turn, 1), .is_paused = true}, 0, 1));
        assert_ok(tuss_crowd_dress(crowd, i, &(tuss_outfit){{0.7f, 0.03f, 0.02f}}, 0, 1));
    }
}

/* `size` holds a unit with all that it carries, and `height` is its own. */
static void assert_levels_look_alike(double size, double height) {
    tuss_view *view = make_view((tuss_view_desc){0});
    Lineup lineup = {size, 20 * DEGREE, POSES, TUSS_LOD_FULL_DETAIL};
    Look full = look_at_lineup(view, lineup);
    lineup.lod_error = 1;
    for (lineup.copies *= 2; lineup.copies <= UNITS; lineup.copies *= 2) {
        Look look = look_at_lineup(view, lineup);
        double pixels = height / size * LINEUP_WIDTH / lineup.copies;
        double area = look.area / full.area - 1;
        double color = color_miss(look.color, full.color);
        print_message("%4.1f pixels tall, %4.0f triangles: coverage %+.1f%%, colour %.1f%%\n", pixels, look.triangles,
                      100 * area, 100 * color);
        assert_near(area, 0, pixels > 4 ? 0.05 : 0.15);
        assert_near(color, 0, pixels > 8 ? 0.05 : pixels > 4 ? 0.1 : 0.2);
    }
}

static void soldiers_keep_their_coverage_and_team_colour(void) {
    stage_restart((StageDesc){.plain = true});
    line_up(borrow_soldiers(&watched_host, stage.renderer, UNITS, false), 3.3);
    assert_levels_look_alike(3.3, 1.85);
}

/* Of each pose, from 2.2 to 3 m up, where there is only the pole. */
static void count_pole_pixels(tuss_view *view, double size, float lod_error, double counts[POSES]) {
    look_at_lineup(view, (Lineup){size, 0, POSES, lod_error});
    Picture picture = take_depths_and_ids(view);
    double pixel = size * POSES / LINEUP_WIDTH;
    for (uint32_t row = 0; row < picture.height; row++) {
        double y = LINEUP_MIDDLE * size + (picture.height / 2.0 - row) * pixel;
        for (uint32_t column = 0; column < picture.width && y > 2.2 && y < 3; column++) {
            uint32_t id = picture.ids[pixel_at(picture, column, row)];
            counts[(id + POSES - 1) % POSES] += id != 0;
        }
    }
}

/* The levels of bearers who are 24, 12 and 6 pixels tall are drawn large. At the last size a pole is a quarter of a
 * pixel wide, and may be one triangle, which shows only from some sides. */
static void banners_keep_their_poles(void) {
    stage_restart((StageDesc){.plain = true});
    line_up(borrow_soldiers(&watched_host, stage.renderer, UNITS, true), 5);
    tuss_view *view = make_view((tuss_view_desc){0});
    double full[POSES] = {0};
    count_pole_pixels(view, 5, TUSS_LOD_FULL_DETAIL, full);
    for (int error = 2; error <= 8; error *= 2) {
        double counts[POSES] = {0};
        count_pole_pixels(view, 5, (float)error, counts);
        double mean = 0;
        for (int pose = 0; pose < POSES; pose++) {
            set_context("an error of %d, pose %d", error, pose);
            assert_between(counts[pose] / full[pose], error < 8 ? 0.5 : 0, 3);
            mean += counts[pose] / full[pose] / POSES;
        }
        assert_between(mean, 0.5, 1.5);
    }
}

static void knights_keep_their_coverage_and_team_colour(void) {
    const char *path = data_path("characters/kaykit_knight/Knight.glb");
    stage_restart((StageDesc){.plain = true});
    tuss_gltf *gltf;
    tuss_figure *figure;
    tuss_crowd *crowd;
    tuss_gltf_figure_desc desc = {.clips = {(const char *const[]){"Walking_A"}, 1},
                                  .team_parts = {(const char *const[]){"Knight_Cape"}, 1}};
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){watched_host, path}, &gltf));
    assert_ok(tuss_gltf_create_figure(gltf, stage.renderer, &desc, &figure));
    tuss_gltf_close(gltf);
    assert_ok(tuss_crowd_create(&(tuss_crowd_desc){figure, UNITS}, &crowd));
    line_up(crowd, 3.6);
    assert_levels_look_alike(3.6, 2.4);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(soldiers_keep_their_coverage_and_team_colour),
        EACH_VARIANT(banners_keep_their_poles),
        EACH_VARIANT(knights_keep_their_coverage_and_team_colour),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
