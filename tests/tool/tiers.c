/* Choosing a tier, and running with one of the two graphics APIs gone. */
#include "tool/support.h"

#include <string.h>

static json_t *report_of(const char *environment, const char *arguments) {
    const Run *run = shell("%s tussock %s --json", environment, arguments);
    assert_status(run, 0);
    return parse_report(run);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    assert_non_null(text);
    return text;
}

static bool can(const json_t *device, const char *capability) {
    const json_t *list = json_object_get(device, "capabilities");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_string_value(json_array_get(list, i)), capability) == 0)
            return true;
    return false;
}

/* Returns the tiers that the listed devices get, a bit each. */
static unsigned check_devices(const char *environment) {
    const json_t *devices = json_object_get(report_of(environment, "info"), "devices");
    unsigned tiers = 0;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (json_is_null(json_object_get(device, "tier")))
            continue;
        unsigned tier = (unsigned)number_at(device, "tier");
        assert_in_range(tier, 0, 3);
        tiers |= 1u << tier;
        assert_contains(text_at(device, "api"), tier < 2 ? "Vulkan 1." : "OpenGL ES 3.");
        assert_int_equal(can(device, "compute"), tier < 3);
        assert_int_equal(can(device, "indirect-count"), tier == 0);
        if (tier == 1)
            assert_contains(text_at(device, "missing"), "indirect-count");
        else
            assert_text_at(device, "missing", tier == 0 ? "" : tier == 2 ? "Vulkan" : "compute");
    }
    return tiers;
}

static void test_info_gives_tiers_and_what_is_missing(void **state) {
    (void)state;
    assert_int_equal(check_devices("") & 5, 5);
    assert_status(shell("tussock info >table && grep -Ex '  tier +2' table && grep -Ex '  missing +Vulkan' table"), 0);
}

static void test_a_driver_that_stops_at_gles_3_0(void **state) {
    (void)state;
    const char *const held = NO_VULKAN "MESA_GLES_VERSION_OVERRIDE=3.0";
    if (shell("%s tussock info | grep -E '^  driver' | grep -v Mesa", held)->status == 0) {
        print_message("Skipped, since only Mesa can be held to a version\n");
        skip();
    }
    assert_int_equal(check_devices(held), 1 << 3);
    assert_near(number_at(report_of(held, "verify scene.gltf --size 64x32"), "tier"), 3, 0);
    assert_refused(shell("%s tussock verify scene.gltf --tier 2", held), 1, "cannot run tier 2: it lacks compute");
}

/* From 4 m, the first square is 8 pixels wide and the third 3.2. Returns the tier that drew them. */
static double draw_squares(const char *environment, const char *options) {
    uint32_t ids[32 * 64];
    assert_status(
        shell("%s tussock render scene.gltf --size 64x32 --path lists --show id -o id.npy %s", environment, options),
        0);
    read_array("id.npy", "'<u4'", "(32, 64)", ids, sizeof ids);
    size_t counts[4] = {0};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        counts[ids[i] % 4]++;
    assert_true(counts[1] == 64 && counts[2] == 0 && counts[3] >= 9 && counts[3] <= 16);
    const Run *run = shell("%s tussock verify scene.gltf --size 64x32 --path lists --json %s", environment, options);
    assert_status(run, 0);
    return number_at(parse_report(run), "tier");
}

static void test_tier_and_without(void **state) {
    (void)state;
    assert_near(draw_squares("", "--tier 1"), 1, 0);
    assert_near(draw_squares("", "--tier 2 --without clip-control --pyramid-limit 4"), 2, 0);
    assert_near(draw_squares("", "--without first-instance,anisotropy --without vertex-storage"), 1, 0);
    assert_near(draw_squares("", "--without compute"), 3, 0);
}

static void test_what_a_tier_lacks_is_named(void **state) {
    (void)state;
    assert_refused(shell("tussock verify scene.gltf --tier 0 --without multi-draw"), 1,
                   "cannot run tier 0: it lacks multi-draw");
    assert_refused(shell("tussock verify scene.gltf --tier 1 --path clusters"), 1, "the cluster path needs tier 0");
    assert_refused(shell("tussock verify scene.gltf --tier 3 --late-counts"), 1, "is for tier 2");
    assert_refused(shell("tussock verify scene.gltf --without compute,wings"), 2,
                   "--without 'compute,wings': expected");
    assert_refused(shell("tussock verify scene.gltf --pyramid-limit 0"), 2, "--pyramid-limit '0': expected");
}

static void test_late_counts(void **state) {
    (void)state;
    json_t *report = report_of("", "bench scene.gltf --size 64x32 --tier 2 --late-counts --cull none");
    assert_near(number_at(report, "tier"), 2, 0);
    assert_near(number_at(report, "visible_instances"), 3, 0);
    assert_near(number_at(report, "missed_parts"), 0, 0);
}

static void test_either_api_will_do(void **state) {
    (void)state;
    assert_int_equal(check_devices(NO_VULKAN) & 3, 0);
    assert_near(draw_squares(NO_VULKAN, ""), 2, 0);
    assert_refused(shell(NO_VULKAN "tussock verify scene.gltf --tier 1"), 1, "tier 1 needs a driver for Vulkan");

    if (shell("tussock info | grep -E '^  driver' | grep -q NVIDIA")->status == 0) {
        print_message("Skipped, since NVIDIA's Vulkan driver can itself need EGL\n");
        skip();
    }
    assert_int_equal(check_devices(NO_GLES) >> 2, 0);
    assert_near(draw_squares(NO_GLES, ""), 0, 0);
    assert_refused(shell(NO_GLES "tussock verify scene.gltf --tier 2"), 1, "tier 2 needs a driver for OpenGL ES");

    assert_int_equal(check_devices(NO_VULKAN NO_GLES), 0);
    assert_refused(shell(NO_VULKAN NO_GLES "tussock verify scene.gltf"), 1, "no graphics driver");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_info_gives_tiers_and_what_is_missing),
        TOOL_TEST(test_a_driver_that_stops_at_gles_3_0),
        TOOL_TEST(test_tier_and_without),
        TOOL_TEST(test_what_a_tier_lacks_is_named),
        TOOL_TEST(test_late_counts),
        TOOL_TEST(test_either_api_will_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
