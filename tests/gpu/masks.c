/* Cut-out leaves keep their coverage and their colour at every size. */
#include "support/stage.h"

#include <png.h>
#include <stdio.h>
#include <string.h>

enum { REFERENCE_SIDE = 384, VIEW_WIDTH = 480, VIEW_HEIGHT = 260 };

typedef struct Look {
    double coverage;
    Vector color; /* linear, of what is covered */
} Look;

/* Copies of the leaf, side by side and each at another place within a pixel. Their UVs span `share` of the texture. */
typedef struct Patch {
    uint32_t left, top, side, across, down;
    double share;
} Patch;

static const Patch patches[] = {{0, 0, 256, 1, 1, 1},
                                {260, 0, 64, 2, 2, 1},
                                {260, 136, 16, 7, 6, 1},
                                {394, 0, 80, 1, 1, 1.0 / 32},
                                {394, 90, 23, 3, 6, 1}};

static double linear[256];

static Vector color_of(const uint8_t texel[4]) {
    return vector(linear[texel[0]], linear[texel[1]], linear[texel[2]]);
}

/* Where a magnified patch begins: on the first edge that the middle row crosses. */
static void find_corner(const tuss_texture_desc *leaf, double share, double corner[2]) {
    const uint8_t *row = leaf->pixels + 4 * (size_t)leaf->width * (leaf->height / 2);
    size_t x = leaf->width / 8;
    while (x + 1 < leaf->width && (row[4 * x + 3] < 128) == (row[4 * x + 7] < 128))
        x++;
    corner[0] = share < 1 ? (double)x / leaf->width - share / 2 : 0;
    corner[1] = share < 1 ? 0.5 - share / 2 : 0;
}

/* Many bilinear samples of the full texture, in which a texel's colour counts by its alpha. */
static Look supersample(const tuss_texture_desc *leaf, double cutoff, double share) {
    double corner[2];
    find_corner(leaf, share, corner);
    Look look = {0};
    for (int i = 0; i < REFERENCE_SIDE * REFERENCE_SIDE; i++) {
        int row = i / REFERENCE_SIDE;
        double x = (corner[0] + share * (i % REFERENCE_SIDE + 0.5) / REFERENCE_SIDE) * leaf->width - 0.5;
        double y = (corner[1] + share * (row + 0.5) / REFERENCE_SIDE) * leaf->height - 0.5;
        double alpha = 0;
        Vector color = {0};
        for (int tap = 0; tap < 4; tap++) {
            double u = floor(x) + (tap & 1);
            double v = floor(y) + (tap >> 1);
            const uint8_t *texel = leaf->pixels + 4 * ((size_t)MIN(MAX(v, 0), leaf->height - 1) * leaf->width +
                                                       (size_t)MIN(MAX(u, 0), leaf->width - 1));
            double weight = (1 - fabs(x - u)) * (1 - fabs(y - v)) * texel[3] / 255;
            alpha += weight;
            color = plus(color, times(color_of(texel), weight));
        }
        if (alpha >= cutoff)
            look = (Look){look.coverage + 1, plus(look.color, times(color, 1 / alpha))};
    }
    return (Look){look.coverage / REFERENCE_SIDE / REFERENCE_SIDE, times(look.color, 1 / look.coverage)};
}

static void add_patch(const tuss_texture_desc *leaf, tuss_texture texture, double cutoff, Patch patch) {
    double corner[2];
    find_corner(leaf, patch.share, corner);
    tuss_material_desc material = {.alpha = TUSS_ALPHA_MASK, .alpha_cutoff = (float)cutoff, .unlit = true};
    material.maps[TUSS_MAP_COLOR] = (tuss_map){texture, .offset = {(float)corner[0], (float)corner[1]},
                                               .scale = {(float)patch.share, (float)patch.share}};
    tuss_model model = make_model(shape_quad(), make_material(material));
    for (uint32_t y = 0; y < patch.down; y++)
        for (uint32_t x = 0; x < patch.across; x++)
            add(model,
                over_pixels(patch.left + 1 + x * (patch.side + 2) + (x + 0.3) / patch.across,
                            patch.top + 1 + y * (patch.side + 2) + (y + 0.3) / patch.down, patch.side, patch.side, 20),
                1);
}

static Picture draw_against(tuss_view *view, float shade) {
    tuss_lighting lighting = {.background = {shade, shade, shade}};
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
    tuss_view_reset_history(view);
    draw(view);
    return take_picture(view);
}

/* What the background changes is not covered. That holds for antialiased pixels too. */
static Look measure(Picture black, Picture white, Patch patch) {
    Look look = {0};
    for (uint32_t y = patch.top; y <= patch.top + patch.down * (patch.side + 2); y++)
        for (uint32_t x = patch.left; x <= patch.left + patch.across * (patch.side + 2); x++) {
            Vector dark = color_of(black.colors[pixel_at(black, x, y)]);
            look.coverage += 1 - (color_of(white.colors[pixel_at(white, x, y)]).z - dark.z);
            look.color = plus(look.color, dark);
        }
    return (Look){look.coverage / (patch.across * patch.down * patch.side * patch.side),
                  times(look.color, 1 / look.coverage)};
}

/* The tolerance is a share of the coverage. Colour gets a third of it. */
static void check_leaf(const char *name, tuss_texture_desc leaf, double cutoff, bool antialiasing, double tolerance) {
    stage_restart((StageDesc){.color_only = true, .antialiasing = antialiasing, .still_samples = 3});
    leaf.wrap_u = leaf.wrap_v = TUSS_WRAP_CLAMP;
    tuss_texture texture = make_texture(leaf);
    for (size_t i = 0; i < COUNT_OF(patches); i++)
        add_patch(&leaf, texture, cutoff, patches[i]);
    tuss_view *view = make_view(pixel_view(VIEW_WIDTH, VIEW_HEIGHT));
    Picture black = draw_against(view, 0);
    Picture white = draw_against(view, 1);
    Look whole = supersample(&leaf, cutoff, 1);
    for (const Patch *patch = patches; patch < patches + COUNT_OF(patches); patch++) {
        set_context("%s at %u pixels, cut at %g", name, patch->side, cutoff);
        Look expected = patch->share < 1 ? supersample(&leaf, cutoff, patch->share) : whole;
        Look found = measure(black, white, *patch);
        double color_error = length(minus(found.color, expected.color)) / length(expected.color);
        assert_near(found.coverage / expected.coverage, 1, tolerance);
        assert_between(color_error, 0, tolerance / 3);
    }
}

/* Thin needles and round blades, with nothing but black between them. */
static tuss_texture_desc make_twig(void) {
    enum { SIDE = 512 };
    uint8_t(*texels)[4] = scratch((size_t)SIDE * SIDE, 4);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        double x = i % SIDE - SIDE * 0.47;
        double y = row - SIDE * 0.52;
        bool is_needle = hypot(x, y) < 0.45 * SIDE && fabs(remainder(atan2(y, x), PI / 20)) * hypot(x, y) < 1.7;
        bool is_blade = hypot(remainder(x + 0.3 * y, 97), remainder(y, 83)) < 14;
        if (is_needle || is_blade)
            memcpy(texels[i], (uint8_t[]){is_blade ? 150 : 110, 200, 60, 255}, 4);
    }
    return (tuss_texture_desc){texels[0], SIDE, SIDE};
}

static void a_twig_keeps_its_coverage_and_colour(void) {
    tuss_texture_desc twig = make_twig();
    check_leaf("the twig", twig, 0.5, false, 0.08);
    check_leaf("the twig", twig, 0.2, true, 0.08);
}

static tuss_texture_desc load_leaf(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.png", data_path("nature/quaternius_megakit"), name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGBA;
    uint8_t *texels = scratch((size_t)image.width * image.height, 4);
    assert_true(png_image_finish_read(&image, NULL, texels, 0, NULL));
    return (tuss_texture_desc){texels, image.width, image.height};
}

static void real_leaves_keep_their_coverage_and_colour(void) {
    const char *const names[] = {"Leaves_NormalTree_C", "Leaves_TwistedTree_C", "Leaf_Pine_C"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        check_leaf(names[i], load_leaf(names[i]), 0.2, i == 1, 0.03);
    }
}

/* One texture serves both: the mask shows no black at its edge, and the opaque material shows it all. */
static void hidden_colours_show_only_where_alpha_is_ignored(void) {
    enum { SIDE = 32 };
    const uint8_t texels[4][4] = {{40, 200, 90, 255}};
    tuss_material_desc material = {.alpha_cutoff = 0.1f, .unlit = true};
    material.maps[TUSS_MAP_COLOR].texture =
        make_texture((tuss_texture_desc){texels[0], 2, 2, .wrap_u = TUSS_WRAP_CLAMP, .wrap_v = TUSS_WRAP_CLAMP});
    for (uint32_t i = 0; i < 2; i++) {
        material.alpha = i ? TUSS_ALPHA_MASK : TUSS_ALPHA_OPAQUE;
        add(make_model(shape_quad(), make_material(material)), over_pixels(i * SIDE, 0, SIDE, SIDE, 20), 1 + i);
    }
    Picture picture = draw_against(make_view(pixel_view(2 * SIDE, SIDE)), 1);
    assert_in_range(count_id(picture, 2), SIDE * SIDE / 4, SIDE * SIDE / 2);
    for (size_t i = 0; i < picture.size; i++)
        for (int channel = 0; channel < 3 && picture.ids[i] == 2; channel++)
            assert_near(picture.colors[i][channel], texels[0][channel], 1);
    assert_int_equal(picture.colors[pixel_at(picture, SIDE - 2, SIDE - 2)][1], 0);
}

int main(int count, char **arguments) {
    (void)count;
    for (int i = 0; i < 256; i++)
        linear[i] = linear_from_srgb(i);
    const GpuTest tests[] = {
        EACH_VARIANT(a_twig_keeps_its_coverage_and_colour),
        ONCE(real_leaves_keep_their_coverage_and_colour),
        EACH_VARIANT(hidden_colours_show_only_where_alpha_is_ignored),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
