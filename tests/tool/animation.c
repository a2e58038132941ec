/* The tool plays a file's first animation. */
#include "tool/support.h"

enum { WIDTH = 64, HEIGHT = 32 };

/* The camera's track moves the first square instead, to z = 4 + the frame's number. */
static void write_moving_square(void) {
    json_t *root = json_load_file("scene.gltf", 0, NULL);
    json_t *channels = json_object_get(json_array_get(json_object_get(root, "animations"), 0), "channels");
    json_t *target = json_object_get(json_array_get(channels, 0), "target");
    assert_int_equal(json_object_set_new(target, "node", json_integer(0)), 0);
    assert_int_equal(json_dump_file(root, "scene.gltf", 0), 0);
    json_decref(root);
}

/* From z = 12 the view is 2 d high at a distance d, so the square of 2 m is 32 / d pixels wide. */
static void test_render_poses_each_frame(void **state) {
    (void)state;
    write_moving_square();
    assert_status(shell("tussock render scene.gltf --size 64x32 --camera 0,0,12:0,0,0 --fov 90 --frames 0:6 "
                        "--show id -o %%d.npy"),
                  0);
    const char *const paths[] = {"0.npy", "4.npy", "6.npy"};
    for (int i = 0; i < 3; i++) {
        static uint32_t ids[WIDTH * HEIGHT];
        read_array(paths[i], "'<u4'", "(32, 64)", ids, sizeof ids);
        int covered = 0;
        for (size_t k = 0; k < COUNT_OF(ids); k++)
            covered += ids[k] == 1;
        assert_int_equal(covered, (4 << i) * (4 << i));
    }
}

/* At rest the square is in view, but from frame 3 on it is behind the camera, which leaves the other two. */
static void test_bench_and_verify_play_too(void **state) {
    (void)state;
    write_moving_square();
    const char *options = "scene.gltf --size 64x32 --camera 5,2.5,6.5:5,2.5,0 --fov 90 --json --frames";
    json_t *report = parse_report(shell("tussock bench %s 5:6 --quality", options));
    assert_near(number_at(report, "visible_instances"), 2, 0);
    report = parse_report(shell("tussock verify %s 5:6", options));
    assert_near(number_at(report, "drawn_with_culling"), 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_render_poses_each_frame),
        TOOL_TEST(test_bench_and_verify_play_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
