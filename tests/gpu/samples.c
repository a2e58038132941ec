/* Real models, from the folder $TUSSOCK_TEST_DATA. */
#include "support/stage.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/gltf.h>

enum { SIDE = 96 };

static void import(const tuss_gltf *gltf, const Variant *variant) {
    stage_restart((StageDesc){.variant = variant});
    assert_ok(tuss_gltf_import(gltf, stage.renderer));
}

static tuss_gltf *open_model(const char *path) {
    tuss_gltf *gltf;
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){.host = watched_host, .path = path}, &gltf));
    return gltf;
}

/* From the front and a little above, with the bounding sphere filling the given share of the view. */
static tuss_view_desc frame(tuss_gltf_info info, double share, float lod_error) {
    Vector center = times(plus(VECTOR_OF(info.bounds_min), VECTOR_OF(info.bounds_max)), 0.5);
    double radius = length(minus(VECTOR_OF(info.bounds_max), center));
    tuss_view_desc desc = {SIDE, SIDE, .camera.near_plane = (float)(0.01 * radius), .lod_error = lod_error};
    aim_camera(&desc.camera, plus(center, times(unit(vector(0.41, 0.33, 1)), 1.8 * radius / share)), center);
    return desc;
}

/* Coverage may differ in a thousandth of the picture. Colours may differ a little, since each path filters textures in
 * its own way. */
static bool look_alike(Picture a, Picture b) {
    size_t covered = 0;
    size_t differently_covered = 0;
    size_t differently_shaded = 0;
    double steps = 0;
    for (size_t i = 0; i < a.size; i++) {
        int step = 0;
        for (int channel = 0; a.ids[i] && b.ids[i] && channel < 3; channel++)
            step = MAX(step, abs(a.colors[i][channel] - b.colors[i][channel]));
        covered += a.ids[i] != 0;
        differently_covered += !a.ids[i] != !b.ids[i];
        differently_shaded += step > 24;
        steps += step;
    }
    bool is_alike =
        differently_covered <= a.size / 1000 && differently_shaded <= covered / 25 && steps <= 3.0 * (double)covered;
    if (!is_alike)
        print_error(
            "%zu pixels are covered; %zu differ in coverage and %zu in colour, whose mean error is %.2f of 255\n",
            covered, differently_covered, differently_shaded, steps / (double)covered);
    return is_alike;
}

/* The first variant draws every model, and the others take turns. */
static const Variant *next_rival(const Variant *last) {
    for (size_t i = 0; i + 1 < variant_count; i++) {
        last = last + 1 < variants + variant_count ? last + 1 : variants + 1;
        if (variant_runs(last))
            return last;
    }
    return variants;
}

static Picture portray(const tuss_gltf *gltf, const Variant *variant) {
    import(gltf, variant);
    tuss_view *view = make_view(frame(tuss_gltf_get_info(gltf), 1, TUSS_LOD_FULL_DETAIL));
    draw(view);
    Picture picture = take_picture(view);
    assert_between(picture.size - count_id(picture, 0), 50, INFINITY);
    return picture;
}

static bool renders_alike(const char *path, const Variant *rival) {
    set_context("%s, %s", path, rival->name);
    tuss_gltf *gltf = open_model(path);
    Picture reference = portray(gltf, variants);
    bool is_alike = rival == variants || look_alike(reference, portray(gltf, rival));
    tuss_gltf_close(gltf);
    if (!is_alike)
        report_context();
    return is_alike;
}

/* Unless the run is thorough, it takes every third, and none of the dense ones. */
static void models_render_alike_on_both_paths(void) {
    glob_t found;
    assert_int_equal(glob(data_path("*/*/*.glb"), 0, NULL, &found), 0);
    assert_int_equal(glob(data_path("*/*/*.gltf"), GLOB_APPEND, NULL, &found), 0);
    size_t faults = 0;
    const Variant *rival = variants;
    bool is_thorough = getenv("TUSSOCK_TEST_THOROUGH");
    for (size_t i = 0; i < found.gl_pathc; i += is_thorough ? 1 : 3) {
        rival = next_rival(rival);
        if (is_thorough || !strstr(found.gl_pathv[i], "/dense/"))
            faults += !renders_alike(found.gl_pathv[i], rival);
    }
    assert_between(found.gl_pathc, 50, INFINITY);
    globfree(&found);
    assert_int_equal(faults, 0);
}

/* A pixel whose neighbours were all covered at full detail is no part of an outline, so only a tear uncovers it. */
static size_t count_holes(Picture full, Picture reduced) {
    size_t holes = 0;
    for (uint32_t row = 2; row < SIDE - 2; row++)
        for (uint32_t column = 2; column < SIDE - 2; column++) {
            bool is_hole = reduced.ids[pixel_at(reduced, column, row)] == 0;
            for (uint32_t i = 0; i < 25 && is_hole; i++)
                is_hole = full.ids[pixel_at(full, column + i % 5 - 2, row + i / 5 - 2)] != 0;
            holes += is_hole;
        }
    return holes;
}

static void real_flat_shaded_models_simplify_and_do_not_tear(void) {
    const char *names[] = {"khronos/Fox/Fox.glb", "nature/quaternius/BirchTree_2.glb",
                           "nature/quaternius/PineTree_1.glb", "buildings/quaternius/2Story_Columns_Mat.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        set_context("%s", names[i]);
        tuss_gltf *gltf = open_model(data_path(names[i]));
        tuss_gltf_info info = tuss_gltf_get_info(gltf);
        import(gltf, stage.variant);
        tuss_gltf_close(gltf);
        tuss_view *views[] = {make_view(frame(info, 0.8, TUSS_LOD_FULL_DETAIL)), make_view(frame(info, 0.8, 1))};
        verify_views(views, 2);
        assert_int_equal(count_holes(take_depths_and_ids(views[0]), take_depths_and_ids(views[1])), 0);
        assert_between(verify(make_view(frame(info, 0.06, 1))).stats.triangles, 1, (double)info.instance_triangles / 5);
    }
}

static Picture portray_before(tuss_view *view, float background) {
    tuss_lighting lighting = tuss_renderer_get_lighting(stage.renderer);
    for (int i = 0; i < 3; i++)
        lighting.background[i] = background;
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
    verify(view);
    return take_picture(view);
}

/* The model has five panels, 1.5 m apart, whose one map fades out toward the top. Its screenshot shows them opaque,
 * blended, and cut off at 0.25, 0.5 and 0.75, where arrows point, 0.4 m apart around y = 1.068. The far plane leaves
 * out the wall behind them. */
static void the_alpha_blend_mode_test_has_the_panels_of_its_screenshot(void) {
    enum { PANEL_PIXELS = 128, ROWS = PANEL_PIXELS };
    tuss_gltf *gltf = open_model(data_path("khronos/AlphaBlendModeTest/AlphaBlendModeTest.glb"));
    import(gltf, stage.variant);
    tuss_gltf_close(gltf);
    tuss_view *view = make_view((tuss_view_desc){
        5 * PANEL_PIXELS,
        ROWS,
        {{0, 1.068, 1}, .projection = TUSS_PROJECTION_ORTHOGRAPHIC, .height = 1.5f, .far_plane = 1.05f}});
    Picture dark = portray_before(view, 0);
    Picture bright = portray_before(view, 1);
    for (uint32_t row = 0; row < ROWS; row++) {
        set_context("row %u", row);
        double alphas[5];
        for (uint32_t panel = 0; panel < 5; panel++) {
            size_t pixel = pixel_at(dark, panel * PANEL_PIXELS + PANEL_PIXELS / 2, row);
            alphas[panel] = 1 - (linear_from_srgb(bright.colors[pixel][0]) - linear_from_srgb(dark.colors[pixel][0]));
        }
        assert_near(alphas[0], 1, 0);
        assert_near(alphas[1], 0.5 + (row + 0.5 - ROWS / 2.0) * 1.5 / ROWS / 1.6, 0.03);
        for (int i = 1; i <= 3; i++)
            if (fabs(alphas[1] - i / 4.0) > 0.02)
                assert_near(alphas[1 + i], alphas[1] > i / 4.0, 0);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(models_render_alike_on_both_paths),
        EACH_VARIANT(the_alpha_blend_mode_test_has_the_panels_of_its_screenshot),
        EACH_VARIANT(real_flat_shaded_models_simplify_and_do_not_tear),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
