/* `render --show` with instruments, and `info --explain`. */
#include "tool/support.h"

#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 32 };

#define SMALL " --size 64x32 --plain --no-cache --path lists"

static json_t *first_instance(const Run *run) {
    assert_status(run, 0);
    return json_array_get(json_object_get(parse_report(run), "instances"), 0);
}

/* The second square lies 3 m behind the first, which is 4 m from the eye. */
static void explain_says_why(void **state) {
    (void)state;
    json_t *hidden = first_instance(shell("tussock info scene.gltf --explain 2 --json" SMALL));
    assert_text_at(hidden, "verdict", "hidden");
    assert_near(number_at(hidden, "occlusion.nearest_m"), 7, 0.01);
    assert_near(number_at(hidden, "occlusion.farthest_under_m"), 4, 0.01);
    assert_near(number_at(hidden, "lod.triangles"), 2, 0);
    assert_true(json_is_null(json_object_get(hidden, "pass")));

    const Run *run = shell("tussock info scene.gltf --explain 1 --camera 0,0,4:0,0,8 --tier 3" SMALL);
    assert_status(run, 0);
    assert_contains(run->out, "its bounds lie outside the frustum");
    run = shell("tussock info scene.gltf --explain 4 --tier 3" SMALL);
    assert_status(run, 1);
    assert_contains(run->error, "nothing in scene.gltf has that id");
}

static int count_color(const char *path, uint32_t width, uint32_t height, int red, int green, int blue) {
    static uint8_t pixels[256 * 256][4];
    read_picture(path, width, height, pixels);
    int count = 0;
    for (size_t i = 0; i < (size_t)width * height; i++)
        count += abs(pixels[i][0] - red) + abs(pixels[i][1] - green) + abs(pixels[i][2] - blue) < 12;
    return count;
}

static void instruments_are_written_beside_the_other_outputs(void **state) {
    (void)state;
    assert_status(shell("tussock render scene.gltf -o alone.png" SMALL), 0);
    assert_status(
        shell("tussock render scene.gltf --show lod -o lod.png --show color -o color.png --show map -o map.png "
              "--show culling -o culling.png --show lists -o lists.json" SMALL " && cmp alone.png color.png"),
        0);
    assert_in_range(count_color("lod.png", WIDTH, HEIGHT, 245, 36, 36), 56, 72);
    assert_true(count_color("map.png", 256, 256, 25, 74, 35) > 1000);
    assert_true(count_color("culling.png", WIDTH, HEIGHT, 255, 255, 255) > 10);

    json_t *frames = json_object_get(parse_report(shell("cat lists.json")), "frames");
    assert_int_equal(json_array_size(frames), 2);
    json_t *second = json_array_get(frames, 1);
    assert_near(number_at(second, "frame"), 1, 0);
    assert_near(number_at(second, "passes"), 2, 0);
    assert_near(number_at(json_array_get(json_object_get(second, "commands"), 0), "index_count"), 6, 0);
    assert_int_equal(json_array_size(json_object_get(second, "items")),
                     json_array_size(json_object_get(second, "visible")));

    assert_status(shell("tussock render scene.gltf --freeze 0,0,4:0,0,8 --show culling -o away.png --show survivors -o "
                        "none.png" SMALL),
                  0);
    assert_in_range(count_color("away.png", WIDTH, HEIGHT, 80, 120, 210), 40, 72);
    assert_int_equal(count_color("none.png", WIDTH, HEIGHT, 80, 120, 210), 0);
}

static void wrong_usage_is_refused(void **state) {
    (void)state;
    assert_refused(shell("tussock render scene.gltf --show lod -o a.npy"), 2, "ends in .png");
    assert_refused(shell("tussock render scene.gltf --show lists -o a.png"), 2, "ends in .json");
    assert_refused(shell("tussock render scene.gltf --freeze eye -o a.png"), 2, "--freeze needs --show");
    assert_refused(shell("tussock info --explain 1"), 2, "needs a scene");
    assert_refused(shell("tussock info scene.gltf --camera eye"), 2, "not an option of info");
    const Run *run = shell("tussock render scene.gltf --show pyramid -o a.png --tier 3" SMALL);
    assert_status(run, 1);
    assert_contains(run->error, "tier 3 has no depth pyramid");
    assert_false(exists("a.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(explain_says_why),
        TOOL_TEST(instruments_are_written_beside_the_other_outputs),
        TOOL_TEST(wrong_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
