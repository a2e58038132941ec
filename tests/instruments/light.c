/* The colourings that take the ambient light apart. */
#include "support/stage.h"

#include <stdlib.h>
#include <tussock/instruments.h>
#include <tussock/probes.h>

enum { SIDE = 33 };

static const Vector up = {0, 1, 0};
static const Vector east = {1, 0, 0};

/* The sRGB colour that a point gets, seen from a little way off along `normal`. */
static const uint8_t *shown_at(tuss_coloring coloring, Vector point, Vector normal) {
    tuss_view *view = make_view((tuss_view_desc){SIDE, SIDE, .camera.near_plane = 0.01f});
    look_at(view, plus(point, plus(times(normal, 0.5), vector(0, 0, 0.01))), point);
    tuss_inspector *inspector;
    assert_ok(tuss_inspector_create(stage.renderer, view, &inspector));
    assert_ok(tuss_inspector_set(inspector, &(tuss_instruments){coloring}));
    draw(view);
    Picture picture = take_picture(view);
    tuss_inspector_destroy(inspector);
    return picture.colors[pixel_at(picture, SIDE / 2, SIDE / 2)];
}

static double light_at(tuss_coloring coloring, Vector point, Vector normal) {
    double shown = shown_at(coloring, point, normal)[1];
    bool is_signed = coloring == TUSS_COLORING_BAND_1 || coloring == TUSS_COLORING_BAND_2;
    return is_signed ? (shown / 255 - 0.5) / 2 : linear_from_srgb(shown);
}

static bool is_too_sparse(tuss_coloring coloring, Vector point) {
    tuss_swatch swatch;
    assert_true(tuss_coloring_swatch(coloring, 0, &swatch));
    const uint8_t *color = shown_at(coloring, point, up);
    return abs(color[0] - swatch.color[0]) <= 2 && abs(color[1] - swatch.color[1]) <= 2;
}

/* Level ground at y = 0, and a thin wall along x = 1 with a wide roof to its east. */
static void add_shelter(void) {
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    add(box, stretched(vector(0, -0.01, 0), vector(100, 0.01, 100)), 1);
    add(box, stretched(vector(1, 1.5, 0), vector(0.05, 1.5, 20)), 2);
    add(box, stretched(vector(11, 3, 0), vector(10, 0.05, 20)), 3);
    assert_ok(tuss_renderer_set_lighting(
        stage.renderer, &(tuss_lighting){{0, 1, 0}, .sky = {0.5f, 0.5f, 0.5f}, .ground = {0.25f, 0.25f, 0.25f}}));
}

static tuss_probes *make_probes(tuss_probes_desc desc) {
    tuss_probes *probes;
    desc.directions = 32;
    assert_ok(tuss_probes_create(stage.renderer, &desc, &probes));
    return probes;
}

static const tuss_probes_desc grid = {{{-8, 0, -8}, {8, 0, 8}}, .layers = 1, .is_level = true};

static void the_bands_of_an_even_light_are_known(void) {
    add_shelter();
    const Vector floor = {-5, 0, 0};
    assert_near(light_at(TUSS_COLORING_BAND_0, floor, up), 0.375, 0.01);
    assert_near(light_at(TUSS_COLORING_BAND_1, floor, up), 0.125, 0.01);
    assert_near(light_at(TUSS_COLORING_BAND_1, vector(5, 2.95, 0), times(up, -1)), -0.125, 0.01);
    assert_near(light_at(TUSS_COLORING_BAND_2, floor, up), 0, 0.01);
    assert_near(light_at(TUSS_COLORING_BANDS_0_1, floor, up), 0.5, 0.01);
    assert_true(is_too_sparse(TUSS_COLORING_LEAST_WEIGHT, floor));
}

static void under_probes_the_bands_add_up_and_blind_ones_leak(void) {
    add_shelter();
    make_probes(grid);
    const Vector outside = {-2, 0, 2};
    double first_two = light_at(TUSS_COLORING_BANDS_0_1, outside, up);
    assert_between(light_at(TUSS_COLORING_BAND_1, outside, up), 0.02, 0.25);
    assert_near(light_at(TUSS_COLORING_BAND_0, outside, up) + light_at(TUSS_COLORING_BAND_1, outside, up), first_two,
                0.01);
    assert_near(first_two + light_at(TUSS_COLORING_BAND_2, outside, up), light_at(TUSS_COLORING_PROBES, outside, up),
                0.01);

    const Vector inside = {1.05, 1.2, 2};
    assert_between(light_at(TUSS_COLORING_PROBES, inside, east), 0, 0.05);
    assert_true(light_at(TUSS_COLORING_BLIND_PROBES, inside, east) > 2 * light_at(TUSS_COLORING_PROBES, inside, east));
}

static void weights_and_balls_show_where_probes_are(void) {
    add_shelter();
    tuss_probes *probes = make_probes(grid);
    const Vector among = {-3, 0, 1};
    assert_near(light_at(TUSS_COLORING_WEIGHT_SUM, among, up), 1, 0.02);
    assert_false(is_too_sparse(TUSS_COLORING_LEAST_WEIGHT, among));
    assert_true(is_too_sparse(TUSS_COLORING_WEIGHT_SUM, vector(-40, 0, 0)));

    tuss_probes_destroy(probes);
    const tuss_placed_probe lone = {{-3, 1.2, 1}};
    make_probes((tuss_probes_desc){.no_grid = true, .placed = &lone, .placed_count = 1});
    assert_near(light_at(TUSS_COLORING_WEIGHT_SUM, among, up), 1, 0.02);
    assert_true(is_too_sparse(TUSS_COLORING_LEAST_WEIGHT, among));

    /* From below, it is seen against the black background. */
    const Vector slant = {-0.6, -0.8, 0};
    assert_near(light_at(TUSS_COLORING_BANDS_0_1, VECTOR_OF(lone.position), slant), 0, 0.001);
    assert_between(light_at(TUSS_COLORING_PROBES, VECTOR_OF(lone.position), slant), 0.05, 0.5);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(the_bands_of_an_even_light_are_known),
        EACH_VARIANT(under_probes_the_bands_add_up_and_blind_ones_leak),
        ONCE(weights_and_balls_show_where_probes_are),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
