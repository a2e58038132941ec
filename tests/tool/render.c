/* `render`, on a scene whose images are known. */
#include "tool/support.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RENDER "tussock render scene.gltf --size 64x32 "

enum { WIDTH = 64, HEIGHT = 32 };

static float depths[HEIGHT][WIDTH];

/* Reads `depths`, and returns how many pixels are covered. */
static int read_depths(const char *path) {
    read_array(path, "'<f4'", "(32, 64)", depths, sizeof depths);
    int covered = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            covered += depths[y][x] != 0;
    return covered;
}

static int render_depths(const char *options) {
    assert_status(shell(RENDER "--show depth -o depth.npy %s", options), 0);
    return read_depths("depth.npy");
}

static void test_outputs(void **state) {
    (void)state;
    const Run *run = shell(RENDER "--plain --show depth -o d.npy -o n.npy --show normal --show=id --output=i.NPY "
                                  "-o c.png --show color --show depth -o d.png");
    assert_status(run, 0);
    assert_string_equal(run->out, "");
    assert_null(strchr(run->error, '\r'));

    static float normals[HEIGHT][WIDTH][3];
    static uint32_t ids[HEIGHT][WIDTH];
    static uint8_t colors[HEIGHT][WIDTH][4];
    read_depths("d.npy");
    read_array("n.npy", "'<f4'", "(32, 64, 3)", normals, sizeof normals);
    read_array("i.NPY", "'<u4'", "(32, 64)", ids, sizeof ids);
    read_picture("c.png", WIDTH, HEIGHT, colors);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            bool is_front = x >= 28 && x < 36 && y >= 12 && y < 20;
            bool is_side = x >= 46 && x < 50 && y >= 6 && y < 10;
            assert_int_equal(ids[y][x], is_front + 3 * is_side);
            assert_near(depths[y][x], 4 * is_front + 5 * is_side, 1e-4);
            assert_near(normals[y][x][2], is_front || is_side, 1e-3);
            assert_int_equal(colors[y][x][0] > 2 * colors[y][x][2], is_front || is_side);
        }
    read_picture("d.png", WIDTH, HEIGHT, colors);
    assert_int_equal(colors[16][32][0], colors[16][32][2]);
    assert_int_not_equal(colors[16][32][0], colors[0][0][0]);
}

static void test_cache(void **state) {
    (void)state;
    assert_status(shell("XDG_CACHE_HOME=$PWD/cache tussock info demo:crags:20 --no-cache"), 0);
    assert_false(exists("cache/tussock"));
    assert_status(shell("XDG_CACHE_HOME=$PWD/cache tussock info demo:crags:20"), 0);
    assert_string_not_equal(shell("find cache/tussock -type f")->out, "");
}

static void test_default_size(void **state) {
    (void)state;
    assert_status(shell("tussock render scene.gltf -o a.png"), 0);
    static uint8_t colors[1080][1920][4];
    read_picture("a.png", 1920, 1080, colors);
    assert_true(colors[540][960][0] > 2 * colors[540][960][2]);
}

static void test_sequences(void **state) {
    (void)state;
    assert_status(
        shell("mkdir out && " RENDER "--frames 4:6 -o 'out/%%%%%%s%%n-%%d.png' --show depth -o out/%%04d.npy"), 0);
    assert_string_equal(shell("LC_ALL=C ls -A out")->out,
                        "%%s%n-4.png\n%%s%n-5.png\n%%s%n-6.png\n0004.npy\n0005.npy\n0006.npy\n");
    read_depths("out/0005.npy");
    assert_near(depths[16][32], 9, 1e-3);
    assert_int_equal(read_depths("out/0006.npy"), 0); /* past the camera's far plane */

    assert_status(shell(RENDER "--frames=4:6 --temporal --far inf --show depth -o %%d.npy"), 0);
    read_depths("6.npy");
    assert_near(depths[16][32], 10, 1e-3);
}

static void test_cameras(void **state) {
    (void)state;
    assert_int_equal(render_depths("--far 4.5"), 8 * 8);
    assert_int_equal(render_depths("--fov 28.07"), 32 * 32); /* the front square fills the height */
    assert_int_equal(render_depths("--camera flat"), 8 * 8 + 4 * 4);
    assert_near(depths[16][32], 6, 1e-3);
    render_depths("--camera 5,2.5,6:5,2.5,0");
    assert_near(depths[16][32], 7, 1e-3);

    /* Frame 210 of a turn to the left looks 45 degrees to the right. */
    render_depths("--camera 0 --turn --frames 210");
    assert_near(depths[10][32], 5 * sqrt(2), 0.3);
}

static void test_framing_at_any_scale(void **state) {
    (void)state;
    const double half_widths[] = {0.0005, 5e6};
    for (size_t i = 0; i < COUNT_OF(half_widths); i++) {
        write_scene(half_widths[i], false);
        assert_in_range(render_depths("--scene bare"), HEIGHT * HEIGHT / 2, HEIGHT * HEIGHT);
        for (int x = 0; x < WIDTH; x++)
            assert_true(depths[0][x] == 0 && depths[HEIGHT - 1][x] == 0);
        assert_true(depths[16][40] < depths[16][24]); /* seen from the right */
        assert_true(depths[8][32] < depths[22][32]);  /* and from above */

        char camera[64];
        snprintf(camera, sizeof camera, "--scene bare --camera 0,0,%g:0,0,0", half_widths[i] / 10);
        assert_int_equal(render_depths(camera), WIDTH * HEIGHT);
        assert_near(depths[0][0] / half_widths[i], 0.1, 1e-4);
    }
}

static void test_settings_keep_the_picture(void **state) {
    (void)state;
    assert_int_equal(render_depths("--cull none --lod-error 0 --path lists --raster auto --plain --tier 0 --device 1 "
                                   "--binding-limit 65536"),
                     8 * 8 + 4 * 4);
    assert_refused(shell(RENDER "-o a.png --device 99"), 1, "99");
}

static void test_validation(void **state) {
    (void)state;
    const Run *run = shell("VK_LAYER_PATH=absent " RENDER "-o a.png --validate");
    assert_refused(run, 1, "validation");
    if (!getenv("VK_LAYER_PATH") && !getenv("CI")) {
        print_message("VK_LAYER_PATH names no validation layers\n");
        skip();
    }
    assert_int_equal(render_depths("--validate"), 8 * 8 + 4 * 4);
}

static void test_progress_on_a_terminal(void **state) {
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_status(shell(RENDER "--frames 0:3 -o %%d.png 2>%s", ptsname(terminal)), 0);
    char screen[4096] = "";
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += got > 0 ? (size_t)got : 0)
        got = read(terminal, screen + length, sizeof screen - 1 - length);
    close(terminal);
    assert_contains(screen, "rendering [############.............] 50%");
    assert_string_equal(strrchr(screen, '%'), "%\r\033[K");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_outputs),
        TOOL_TEST(test_cache),
        TOOL_TEST(test_default_size),
        TOOL_TEST(test_sequences),
        TOOL_TEST(test_cameras),
        TOOL_TEST(test_framing_at_any_scale),
        TOOL_TEST(test_settings_keep_the_picture),
        TOOL_TEST(test_validation),
        TOOL_TEST(test_progress_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
