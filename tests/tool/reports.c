/* What `bench`, `verify` and `info` print. */
#include "tool/support.h"

#include <math.h>

static json_t *report_of(const char *arguments) {
    const Run *run = shell("tussock %s --json", arguments);
    assert_status(run, 0);
    return parse_report(run);
}

static void test_bench(void **state) {
    (void)state;
    json_t *report = report_of("bench scene.gltf --size 64x32 --path lists --cull none");
    static const char *const positive[] = {
        "gpu_ms.mean",    "gpu_ms.p95",       "gpu_ms.max",    "cpu_ms.mean",   "visibility_ms",
        "stages_ms.cull", "stages_ms.draw",   "draw_calls",    "dispatches",    "gpu_bytes",
        "load_s",         "tested_instances", "memory.models", "memory.images",
    };
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        assert_true(number_at(report, positive[i]) > 0);
    static const struct {
        const char *key;
        double value;
    } known[] = {{"tier", 0},      {"width", 64},    {"height", 32},  {"frames", 7},           {"instances", 3},
                 {"lod_error", 1}, {"triangles", 6}, {"clusters", 0}, {"visible_instances", 3}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_near(number_at(report, known[i].key), known[i].value, 0);
    assert_true(json_string_length(json_object_get(report, "device")) > 0);
    assert_true(json_string_length(json_object_get(report, "driver")) > 0);
    assert_true(json_string_length(json_object_get(report, "raster")) > 0);
    assert_text_at(report, "path", "lists");
    assert_in_range(number_at(report, "early_instances"), 0, 3);
    assert_near(number_at(report, "gpu_bytes"), number_at(report, "memory.total"), 0);
    assert_near(3 * number_at(report, "bytes_per_instance"), number_at(report, "memory.instances"), 0.01);
    assert_null(json_object_get(report, "quality"));
}

static void test_bench_table_of_a_still_scene(void **state) {
    (void)state;
    write_scene(1, false);
    assert_status(shell("tussock bench scene.gltf --size 1024x2 --no-shadows >table"), 0);
    assert_status(shell("grep -Ex 'frames +240' table && grep -Ex 'width +1,024' table"), 0);
    assert_status(shell("grep -A 1 -x gpu_ms table | grep -Ex '  mean +[0-9.]+'"), 0);
}

enum { PIXELS = 96 * 64 };

typedef struct Surface {
    float depths[PIXELS], normals[PIXELS][3];
} Surface;

#define ROCKS "demo:crags:4 --size 96x64 --camera 4,9,22:4,2,4"

static void render_surface(double lod_error, Surface *surface) {
    assert_status(
        shell("tussock render " ROCKS " --lod-error %g --show depth -o d.npy --show normal -o n.npy", lod_error), 0);
    read_array("d.npy", "'<f4'", "(64, 96)", surface->depths, sizeof surface->depths);
    read_array("n.npy", "'<f4'", "(64, 96, 3)", surface->normals, sizeof surface->normals);
}

static void test_quality_matches_the_images(void **state) {
    (void)state;
    static Surface coarse;
    static Surface fine;
    render_surface(4, &coarse);
    render_surface(0.5, &fine);
    double covered = 0;
    double moved = 0;
    double radians = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (coarse.depths[i] == 0 && fine.depths[i] == 0)
            continue;
        covered++;
        const float *a = coarse.normals[i];
        const float *b = fine.normals[i];
        if (fine.depths[i] == 0 || fabs(coarse.depths[i] / fine.depths[i] - 1.0) > 0.01)
            moved++;
        else
            radians += acos(fmin(a[0] * b[0] + a[1] * b[1] + a[2] * b[2], 1));
    }
    assert_true(moved > 0 && radians > 0);

    json_t *quality = json_object_get(report_of("bench " ROCKS " --lod-error 4 --frames 2:5 --quality"), "quality");
    assert_int_equal(json_array_size(quality), 3);
    for (size_t i = 0; i < 3; i++) {
        json_t *entry = json_array_get(quality, i);
        assert_near(number_at(entry, "frame"), (const double[]){2, 4, 5}[i], 0);
        assert_near(number_at(entry, "moved_percent"), 100 * moved / covered, 0.05);
        assert_near(number_at(entry, "normal_degrees"), radians / (covered - moved) * 180 / M_PI, 0.05);
    }
}

static void test_full_detail(void **state) {
    (void)state;
    double triangles = number_at(report_of("info demo:crags:4"), "instance_triangles");
    json_t *report = report_of("bench demo:crags:4 --size 16x16 --frames 0 --cull none --lod-error 0 --path lists");
    assert_near(number_at(report, "triangles"), triangles, 0);
}

static void test_verify(void **state) {
    (void)state;
    json_t *report = report_of("verify scene.gltf --size 256x128 --far inf");
    assert_true(json_is_true(json_object_get(report, "identical")));
    assert_near(number_at(report, "frames"), 7, 0);
    assert_near(number_at(report, "pixels"), 7 * 256 * 128, 0);
    assert_near(number_at(report, "different_depths"), 0, 0);
    assert_near(number_at(report, "different_ids"), 0, 0);
    assert_near(number_at(report, "drawn_without_culling"), 3, 0);
    assert_near(number_at(report, "drawn_with_culling"), 2.25, 0.25); /* the second square is hidden */

    write_scene(1, false);
    report = report_of("verify scene.gltf --size 256x128 --cull frustum");
    assert_near(number_at(report, "frames"), 3, 0);
    assert_near(number_at(report, "drawn_with_culling"), 3, 0);
}

static void test_verify_with_a_seed(void **state) {
    (void)state;
    json_t *report = report_of("verify scene.gltf --size 48x32 --plain --seed 1 --frames 0:95");
    double pixels = number_at(report, "pixels");
    double drawn = number_at(report, "drawn_with_culling");
    assert_true(json_is_true(json_object_get(report, "identical")));
    assert_true(json_is_false(json_object_get(report, "stopped_early")));
    assert_in_range(pixels, 96, 96 * 48 * 32 - 1);
    assert_true(drawn > 0 && drawn < number_at(report, "drawn_without_culling"));

    report = report_of("verify scene.gltf --size 48x32 --plain --seed 1 --frames 0:95");
    assert_near(number_at(report, "pixels"), pixels, 0);
    assert_near(number_at(report, "drawn_with_culling"), drawn, 0);

    report = report_of("verify scene.gltf --size 48x32 --plain --seed 2 --frames 0:999999 --time-limit 0.001");
    assert_true(json_is_true(json_object_get(report, "stopped_early")));
    assert_near(number_at(report, "frames"), 1, 0);
}

static void test_devices(void **state) {
    (void)state;
    json_t *devices = json_object_get(report_of("info"), "devices");
    bool has_tier_0 = false;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i);
        assert_near(number_at(device, "number"), (double)i + 1, 0);
        assert_true(json_string_length(json_object_get(device, "name")) > 0);
        assert_true(json_is_boolean(json_object_get(device, "software")));
        has_tier_0 |= json_is_integer(json_object_get(device, "tier")) && number_at(device, "tier") == 0;
        assert_true(json_is_string(json_object_get(device, "missing")));
    }
    assert_true(has_tier_0);
    assert_status(shell("tussock info >table && grep -Ex '  tier +0' table && grep -Ex '  software +(yes|no)' table"),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_bench),
        TOOL_TEST(test_bench_table_of_a_still_scene),
        TOOL_TEST(test_quality_matches_the_images),
        TOOL_TEST(test_full_detail),
        TOOL_TEST(test_verify),
        TOOL_TEST(test_verify_with_a_seed),
        TOOL_TEST(test_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
