/* What a terrain shows: normals, layers, pictures, holes and shadows. */
#include "terrain/land.h"

typedef enum Hue { RED, GREEN, BLUE, MIXED } Hue;

static const tuss_terrain_layer red = {{0.5f, 0.01f, 0.01f}};
static const tuss_terrain_layer green = {{0.01f, 0.5f, 0.01f}};
static const tuss_terrain_layer blue = {{0.01f, 0.01f, 0.5f}};

static Hue hue_of(Vector color) {
    double least = 0.6 * (color.x + color.y + color.z);
    return color.x > least ? RED : color.y > least ? GREEN : color.z > least ? BLUE : MIXED;
}

/* The ground under a pixel has the hue, both in the picture and on the CPU. */
static void check_hue(const tuss_terrain *terrain, const tuss_view_desc *view, Picture picture, uint32_t column,
                      uint32_t row, Hue hue) {
    set_context("pixel %u, %u", column, row);
    assert_int_equal(hue_of(VECTOR_OF(picture.colors[pixel_at(picture, column, row)])), hue);
    Vector point = point_shown(view, picture, column, row);
    float color[3];
    assert_true(tuss_terrain_get_color(terrain, point.x, point.z, view->camera.height / (float)view->height, color));
    assert_int_equal(hue_of(VECTOR_OF(color)), hue);
}

static Picture picture_of(tuss_view_desc desc) {
    tuss_view *view = make_view(desc);
    draw(view);
    return take_picture(view);
}

/* So gentle that the patches are coarse, with ripples that only the normals can show. */
static void normals_come_from_the_finest_heights(void) {
    const double turn = 2 * PI / 24;
    Land land = land_flat(200, 150, 1, 1.5);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 0; column < land.width; column++)
            *land_sample(&land, column, row) = (float)(sin(turn * column) + 0.5 * cos(turn * 1.5 * row));
    tuss_terrain *terrain = land_create(&land);
    tuss_view_desc desc = view_of_map(96, 64, land_point(&land, 0.7, 0.6, 0), 0.8);
    desc.lod_error = 100;
    Picture picture = picture_of(desc);
    for (uint32_t row = 0; row < picture.height; row++)
        for (uint32_t column = 0; column < picture.width; column++) {
            Vector point = point_shown(&desc, picture, column, row);
            Vector shown = VECTOR_OF(picture.normals[pixel_at(picture, column, row)]);
            tuss_ground ground;
            assert_true(tuss_terrain_get_ground(terrain, point.x, point.z, &ground));
            assert_between(degrees_between(shown, VECTOR_OF(ground.smooth_normal)), 0, 0.05);
            assert_between(
                degrees_between(shown, vector(-turn * cos(turn * point.x), 1, 0.5 * turn * sin(turn * point.z))), 0,
                0.4);
        }
}

static double mean_difference(Picture a, Picture b) {
    double sum = 0;
    for (size_t at = 0; at < a.size; at++)
        sum += length(minus(VECTOR_OF(a.colors[at]), VECTOR_OF(b.colors[at])));
    return sum / (double)a.size;
}

/* A pixel covers 36 rough cells. Unfiltered, a quarter of a pixel would bring it other cells altogether. */
static void distant_ground_does_not_shimmer(void) {
    Land land = land_rough(513, 513, 10, 10, 0.8);
    land_create(&land);
    Vector center = land_point(&land, 0.5, 0.5, 0);
    Picture still = picture_of(view_of_map(64, 64, center, 60));
    double near = mean_difference(still, picture_of(view_of_map(64, 64, plus(center, vector(15, 0, 0)), 60)));
    double far = mean_difference(still, picture_of(view_of_map(64, 64, plus(center, vector(600, 0, 0)), 60)));
    assert_between(near, 0.1, far / 3);
}

static void the_look_is_the_same_far_from_the_origin(void) {
    Picture pictures[2];
    for (int i = 0; i < 2; i++) {
        Land land = land_rough(100, 3000, 30.87, 30.87, 0.2);
        store_doubles(times(vector(1e7, -3e6, -1.2e7), i), land.desc.origin);
        tuss_terrain *terrain = land_create(&land);
        Vector eye = land_point(&land, 0.5, 0.98, 2);
        pictures[i] = picture_of(view_from(96, 64, eye, plus(eye, vector(1, -1, 0))));
        tuss_terrain_destroy(terrain);
    }
    assert_between(mean_difference(pictures[0], pictures[1]), 0, 0.3);
    Picture shifted = pictures[0];
    shifted.colors += 5;
    shifted.size -= 5;
    assert_between(mean_difference(shifted, pictures[0]), 3, INFINITY); /* there is detail to compare */
}

static void layers_follow_height_and_slope(void) {
    Land land = land_flat(97, 33, 1, 1);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 0; column < land.width; column++)
            *land_sample(&land, column, row) = (float)fmin(fmax(column - 32.0, 0), 32);
    land.desc.origin[1] = 500;
    tuss_terrain_layer layers[] = {red, green, blue};
    layers[1].heights = (tuss_band){520, INFINITY, 2};
    layers[2].slopes = (tuss_band){(float)(40 * DEGREE), (float)(50 * DEGREE), 0.05f};
    land.desc.layers = layers;
    land.desc.layer_count = COUNT_OF(layers);
    tuss_terrain *terrain = land_create(&land);
    tuss_view_desc desc = view_of_map(96, 32, land_point(&land, 0.5, 0.5, 0), 1);
    Picture picture = picture_of(desc);
    for (uint32_t column = 0; column < 96; column++)
        if (column % 32 > 1 && column % 32 < 30)
            check_hue(terrain, &desc, picture, column, 9, column < 32 ? RED : column < 64 ? BLUE : GREEN);
}

static void a_splat_map_shares_out_textured_layers(void) {
    static const uint8_t splat[3][4] = {{0, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}};
    static const uint8_t stripes[4][4] = {{0, 0, 255, 255}, {0, 0, 255, 255}, {0, 0, 255, 255}, {255, 0, 0, 255}};
    Land land = land_flat(97, 33, 1, 1);
    tuss_terrain_layer layers[] = {red, green, {.texture_size = 12, .channel = TUSS_CHANNEL_GREEN}};
    layers[1].channel = TUSS_CHANNEL_RED;
    layers[2].texture = make_texture((tuss_texture_desc){*stripes, 1, 4, .nearest = true});
    land.desc.layers = layers;
    land.desc.layer_count = COUNT_OF(layers);
    land.desc.splat = (tuss_terrain_image){*splat, 3, 1};
    tuss_terrain *terrain = land_create(&land);
    tuss_view_desc desc = view_of_map(96, 32, land_point(&land, 0.5, 0.5, 0), 1);
    Picture picture = picture_of(desc);
    check_hue(terrain, &desc, picture, 5, 9, RED);
    check_hue(terrain, &desc, picture, 48, 9, GREEN);
    check_hue(terrain, &desc, picture, 90, 4, BLUE);
    for (uint32_t row = 0; row < 32; row++)
        assert_int_equal(hue_of(VECTOR_OF(picture.colors[pixel_at(picture, 90, row)])), row % 12 < 9 ? BLUE : RED);
}

/* Stripes of 20 m from x = 1100 to 1700, and from z = 10 to 50. */
static void check_photograph(uint32_t width, bool is_shrunk) {
    uint8_t(*pixels)[4] = scratch(2 * (size_t)width, sizeof *pixels);
    for (uint32_t at = 0; at < 2 * width; at++) {
        pixels[at][at % width * 30 / width % 2 ? GREEN : BLUE] = 200;
        pixels[at][3] = 255;
    }
    Land land = land_flat(is_shrunk ? 33 : 1601, 33, is_shrunk ? 25 : 0.5, 2);
    land.desc.origin[0] = 1000;
    land.desc.layers = &red;
    land.desc.layer_count = 1;
    land.desc.photograph = (tuss_terrain_image){*pixels, width, 2, {1100, 10}, {1700, 50}};
    tuss_terrain *terrain = land_create(&land);
    if (is_shrunk)
        assert_complaint("shrunk");
    tuss_view_desc desc = view_of_map(400, 32, land_point(&land, 0.5, 0.5, 0), 2);
    Picture picture = picture_of(desc);
    for (uint32_t column = 0; column < 400; column++) {
        Hue stripe = column < 50 || column >= 350 ? RED : column / 10 % 2 ? BLUE : GREEN;
        if (column % 10 > 0 && column % 10 < 9)
            check_hue(terrain, &desc, picture, column, 15, stripe);
        check_hue(terrain, &desc, picture, column, 3, RED);
        check_hue(terrain, &desc, picture, column, 26, RED);
    }
    tuss_terrain_destroy(terrain);
}

static void a_photograph_keeps_its_extent_at_any_size(void) {
    check_photograph(600, false);
    check_photograph(39000, false);
    check_photograph(39000, true);
}

static void holes_keep_their_outline_on_coarse_patches(void) {
    Land land = land_flat(129, 97, 1, 1);
    land_as_integers(&land, TUSS_HEIGHT_UINT16, 1, -100);
    tuss_terrain *terrain = land_create(&land);
    tuss_view *view = make_view(view_of_map(128, 96, vector(64, 0, 48), 1));
    const float none[3 * 2] = {NAN, NAN, NAN, NAN, NAN, INFINITY};
    assert_ok(tuss_terrain_edit(terrain, 63, 31, &(tuss_heights){none, TUSS_HEIGHT_FLOAT, 3, 2}));
    assert_int_equal(verify(view).stats.visible_instances, 1);
    Picture picture = take_depths_and_ids(view);
    for (uint32_t row = 0; row < picture.height; row++)
        for (uint32_t column = 0; column < picture.width; column++)
            assert_int_equal(picture.ids[pixel_at(picture, column, row)],
                             column >= 62 && column < 66 && row >= 30 && row < 33 ? 0 : LAND_ID);

    assert_ok(tuss_terrain_edit(terrain, 63, 31, &(tuss_heights){land.heights, TUSS_HEIGHT_FLOAT, 3, 2}));
    draw(view);
    assert_int_equal(count_id(take_depths_and_ids(view), 0), 0);
}

static void flags_and_layer_masks_leave_it_out(void) {
    Land land = land_flat(9, 9, 1, 1);
    land.desc.layer_mask = 4;
    land.desc.flags = TUSS_INSTANCE_NO_CAST_SHADOW;
    land_create(&land);
    tuss_view_desc desc = view_of_map(8, 8, vector(4, 0, 4), 1);
    desc.layer_mask = 6;
    assert_int_equal(draw(make_view(desc)).visible_instances, 1);
    desc.casters_only = true;
    assert_int_equal(draw(make_view(desc)).visible_instances, 0);
    desc.casters_only = false;
    desc.layer_mask = 3;
    assert_int_equal(draw(make_view(desc)).visible_instances, 0);
}

static Picture picture_in_low_sun(const Land *land, tuss_view_desc desc, bool has_shadows) {
    stage_restart((StageDesc){.shadows = has_shadows});
    assert_ok(
        tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){{-1, 1, 0}, {1, 1, 1}, {0.05f, 0.05f, 0.05f}}));
    land_create(land);
    add(make_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(230, 24, 140), 4), 1);
    tuss_view *view = make_view(desc);
    verify(view);
    return take_picture(view);
}

/* A wall of the ground and a box each shade the rolling ground beyond them, and nothing else does. */
static void shadows_are_cast_and_received(void) {
    Land land = land_rough(385, 257, 1, 1, 0.08);
    for (uint32_t row = 0; row < land.height; row++)
        *land_sample(&land, 160, row) = 30;
    land.desc.layers = &green;
    land.desc.layer_count = 1;
    tuss_view_desc desc = view_from(128, 96, vector(200, 120, 200), vector(200, 0, 128));
    desc.shadows = (tuss_shadows){.cascades = 2, .size = 512};
    Picture open = picture_in_low_sun(&land, desc, false);
    Picture shaded = picture_in_low_sun(&land, desc, true);
    size_t behind_wall = 0;
    size_t behind_box = 0;
    for (uint32_t row = 0; row < open.height; row++)
        for (uint32_t column = 0; column < open.width; column++) {
            size_t at = pixel_at(open, column, row);
            Vector point = point_shown(&desc, open, column, row);
            double share = (double)shaded.colors[at][1] / open.colors[at][1];
            double from_box = fmax(fabs(point.x + point.y - 254) - 8, fabs(point.z - 140) - 4);
            if (open.ids[at] != LAND_ID || fabs(point.x - 160) < 5 || point.z < 10)
                continue;
            set_context("at %g, %g", point.x, point.z);
            bool is_walled = point.x > 160 && point.x + point.y < 182;
            if (is_walled || from_box < -3)
                assert_between(share, 0, 0.6);
            else if ((point.x < 160 || point.x + point.y > 196) && from_box > 6)
                assert_between(share, 0.98, 1.02);
            behind_wall += is_walled;
            behind_box += from_box < -3;
        }
    assert_true(behind_wall > 200 && behind_box > 0);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(normals_come_from_the_finest_heights),
        ONCE(distant_ground_does_not_shimmer),
        ONCE(the_look_is_the_same_far_from_the_origin),
        EACH_VARIANT(layers_follow_height_and_slope),
        EACH_VARIANT(a_splat_map_shares_out_textured_layers),
        EACH_VARIANT(a_photograph_keeps_its_extent_at_any_size),
        EACH_VARIANT(holes_keep_their_outline_on_coarse_patches),
        ONCE(flags_and_layer_masks_leave_it_out),
        EACH_VARIANT(shadows_are_cast_and_received),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
