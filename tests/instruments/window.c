/* The viewer in a real window. Its scene is that of write_scene, seen from 4 m with a field of 90 degrees, so the
 * nearest square covers a quarter of the picture's height. */
#include "instruments/desktop.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 800, HEIGHT = 240, MIDDLE_X = WIDTH / 2, MIDDLE_Y = HEIGHT / 2 };
enum { FINEST = 0xf52424, OUTSIDE = 0x5078d2, ACCENT = 0x8cc76b, SELECTED = 0xffdc5a, LARGE_CELL = 0x194a23 };

static const Area whole = {0, 0, WIDTH, HEIGHT};
static const Area middle = {MIDDLE_X - 2, MIDDLE_Y - 2, 4, 4};

static void open_scene(int tier, const char *more) {
    char arguments[256];
    snprintf(arguments, sizeof arguments, "scene.gltf --tier %d --size %dx%d --plain --no-cache %s %s", tier, WIDTH,
             HEIGHT, getenv("TUSSOCK_TEST_NO_VALIDATION") ? "" : "--validate", more);
    open_viewer(arguments, "scene.gltf");
}

static void quit(void) {
    press_key(XK_Escape);
    int status = await_exit();
    if (status != 0)
        fail_msg("it ended with %d:\n%s", status, viewer_errors());
}

/* The square is the only thing there, and is seen face on. */
static void await_square(Area area, int side) {
    AWAIT(abs(count_color(area, FINEST) - side * side) <= 4 * side);
}

static void use_the_window(int tier) {
    open_scene(tier, "");
    AWAIT(count_color(whole, ACCENT) > 20);
    press_key(XK_Tab);
    AWAIT(count_color(whole, ACCENT) == 0);
    press_key(XK_h);
    AWAIT(count_color(whole, ACCENT) > 100);
    press_key(XK_Escape);
    press_key(XK_1);
    await_square((Area){MIDDLE_X - 60, MIDDLE_Y - 50, 120, 100}, HEIGHT / 4);

    resize(301, 403);
    await_square((Area){70, 120, 160, 160}, 101);
    resize(1, 1);
    ask_pose();
    set_minimised(true);
    resize(WIDTH, HEIGHT);
    set_minimised(false);
    await_square((Area){MIDDLE_X - 60, MIDDLE_Y - 50, 120, 100}, HEIGHT / 4);

    press_key(XK_p);
    AWAIT(exists("tussock-0001.png"));
    static uint8_t pixels[HEIGHT][WIDTH][4];
    read_picture("tussock-0001.png", WIDTH, HEIGHT, pixels);
    assert_true(pixels[MIDDLE_Y][MIDDLE_X][0] > 235 && pixels[MIDDLE_Y][MIDDLE_X][1] < 45);

    /* The third square is up and to the right, which shows that the picture is the right way up. */
    click(MIDDLE_X + 120, MIDDLE_Y - 60, Button1);
    AWAIT(count_color((Area){MIDDLE_X + 100, MIDDLE_Y - 80, 40, 40}, SELECTED) > 20);
    press_key(XK_Escape);
    AWAIT(count_color(whole, SELECTED) == 0);
    quit();
}

static void the_window_works_on_vulkan(void **state) {
    (void)state;
    use_the_window(0);
}

static void the_window_works_on_gles(void **state) {
    (void)state;
    use_the_window(2);
}

static double distance_from(const double point[3], double x, double y, double z) {
    return hypot(hypot(point[0] - x, point[1] - y), point[2] - z);
}

static void the_mouse_and_the_keys_move_the_camera(void **state) {
    (void)state;
    open_scene(3, "");
    press_key(XK_Tab);
    assert_near(distance_from(await_rest().eye, 0, 0, 4), 0, 1e-6);

    /* A metre of the square spans 30 pixels. */
    drag(MIDDLE_X, MIDDLE_Y, 15, 0, Button2);
    assert_near(distance_from(await_rest().eye, -0.5, 0, 4), 0, 0.01);
    drag(MIDDLE_X, MIDDLE_Y, -15, 0, Button2);
    await_rest();
    click(MIDDLE_X, MIDDLE_Y, Button4);
    assert_near(distance_from(await_rest().eye, 0, 0, 3.2), 0, 0.02);
    drag(MIDDLE_X, MIDDLE_Y, -HEIGHT / 4, 0, Button1);
    Pose orbited = await_rest();
    assert_near(distance_from(orbited.eye, 3.2 * M_SQRT1_2, 0, 3.2 * M_SQRT1_2), 0, 0.05);

    drag(MIDDLE_X, MIDDLE_Y, 0, -20, Button3);
    Pose raised = await_rest();
    assert_near(distance_from(raised.eye, orbited.eye[0], orbited.eye[1], orbited.eye[2]), 0, 1e-9);
    assert_true(raised.target[1] > orbited.target[1] + 0.3);
    press_key(XK_w);
    Pose flown = await_rest();
    assert_true(flown.eye[0] < raised.eye[0] && flown.eye[1] > raised.eye[1] && flown.eye[2] < raised.eye[2]);

    press_key(XK_Home);
    assert_near(distance_from(await_rest().target, 2.25, 1, -1.5), 0, 0.01);
    press_key(XK_n);
    assert_near(distance_from(await_rest().eye, 0, 0, 4), 0, 1e-6);
    quit();
}

static void the_instruments_answer_to_their_keys_and_panels(void **state) {
    (void)state;
    open_scene(1, "--show lod --freeze 0,0,4:0,0,8");
    AWAIT(count_color(middle, OUTSIDE) == 16);
    press_key(XK_v);
    AWAIT(count_color(middle, OUTSIDE) == 0);
    press_key(XK_x);
    AWAIT(count_color(middle, FINEST) == 16);

    /* The third row of the right panel has the box for bounds, whose lines cover the square's rim. */
    const Area square = {MIDDLE_X - 40, MIDDLE_Y - 40, 80, 80};
    AWAIT(count_color(square, FINEST) == 60 * 60);
    click(WIDTH - 275, 102, Button1);
    AWAIT(count_color(square, FINEST) == 58 * 58);
    assert_near(distance_from(await_rest().eye, 0, 0, 4), 0, 1e-6);

    press_key(XK_m);
    AWAIT(count_color((Area){WIDTH - 290, 40, 280, 190}, LARGE_CELL) > 1000);
    press_key(XK_l);
    AWAIT(exists("tussock-0001.json"));
    json_t *dump = json_load_file("tussock-0001.json", 0, NULL);
    json_t *frames = json_object_get(dump, "frames");
    assert_near(number_at(json_array_get(frames, 1), "frame") - number_at(json_array_get(frames, 0), "frame"), 1, 0);
    json_decref(dump);
    quit();
}

static void a_dropped_file_is_opened_and_a_bad_one_loses_nothing(void **state) {
    (void)state;
    open_scene(3, "--show lod");
    AWAIT(count_color(middle, FINEST) == 16);
    assert_status(shell("echo '{' >broken.gltf && cp scene.gltf 'the other.gltf'"), 0);
    drop_file("broken.gltf");
    AWAIT(strstr(viewer_errors(), "broken.gltf"));
    press_key(XK_s);
    assert_true(await_rest().eye[2] > 4);
    assert_int_equal(count_color(middle, FINEST), 16);

    drop_file("the%20other.gltf");
    await_title("the other.gltf");
    assert_near(await_rest().eye[2], 4, 1e-6);
    quit();
}

/* At twice the dots, the left panel reaches past the middle of the window. */
static void the_panels_follow_the_displays_density(void **state) {
    (void)state;
    set_dots_an_inch(192);
    open_scene(3, "--show lod");
    AWAIT(count_color(whole, ACCENT) > 200);
    assert_int_equal(count_color(middle, FINEST), 0);
    press_key(XK_Tab);
    AWAIT(count_color(middle, FINEST) == 16);
    quit();
}

static void it_ends_after_its_frames_and_says_why_it_cannot_start(void **state) {
    (void)state;
    assert_status(shell("tussock view scene.gltf --frames 0:3 --size 64x48 --plain --tier 3 --no-cache"), 0);
    assert_refused(shell("env -u DISPLAY tussock view scene.gltf"), 1, "no display");
    assert_refused(shell("DISPLAY= tussock view scene.gltf"), 1, "'tussock render'");
    assert_refused(shell("tussock view scene.gltf --show depth"), 2, "--show depth");
    const Run *run = shell("tussock view absent.gltf --tier 3");
    assert_status(run, 1);
    assert_contains(run->error, "absent.gltf");
}

/* It could not start on a server that lacks them. */
static void the_tool_itself_needs_no_window_system(void **state) {
    (void)state;
    assert_status(shell("readelf -d \"$BUILD/tussock-view\" | grep -q glfw"), 0);
    assert_status(shell("readelf -d \"$BUILD/tussock\" | grep NEEDED | grep -E 'glfw|libX|libxcb|libE?GL|vulkan'"), 1);
    assert_refused(
        shell("cp \"$BUILD/tussock\" . && LD_LIBRARY_PATH=\"$BUILD/lib:$LD_LIBRARY_PATH\" ./tussock view scene.gltf"),
        1, "TUSSOCK_VIEWER");
}

int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(the_window_works_on_vulkan),
        VIEWER_TEST(the_window_works_on_gles),
        VIEWER_TEST(the_mouse_and_the_keys_move_the_camera),
        VIEWER_TEST(the_instruments_answer_to_their_keys_and_panels),
        VIEWER_TEST(a_dropped_file_is_opened_and_a_bad_one_loses_nothing),
        VIEWER_TEST(the_panels_follow_the_displays_density),
        VIEWER_TEST(it_ends_after_its_frames_and_says_why_it_cannot_start),
        VIEWER_TEST(the_tool_itself_needs_no_window_system),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
