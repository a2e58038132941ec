/* `render` with many cameras and over many frames, the labels beside its images, and the sun. */
#include "tool/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RENDER "tussock render scene.gltf --size 64x32 "

enum { WIDTH = 64, HEIGHT = 32 };

static double element(const json_t *object, const char *key, size_t row, size_t column) {
    const json_t *value = json_array_get(json_array_get(json_object_get(object, key), row), column);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

/* As a user of NeRF would. */
static void unproject(const json_t *label, int column, int row, double depth, double point[3]) {
    double x = (column + 0.5 - number_at(label, "intrinsics.cx")) / number_at(label, "intrinsics.fx");
    double y = (row + 0.5 - number_at(label, "intrinsics.cy")) / number_at(label, "intrinsics.fy");
    const double seen[4] = {x * depth, -y * depth, -depth, 1};
    for (size_t i = 0; i < 3; i++) {
        point[i] = 0;
        for (size_t k = 0; k < 4; k++)
            point[i] += element(label, "world_from_camera", i, k) * seen[k];
    }
}

/* As a user of OpenCV would. */
static void assert_projects_to(const json_t *label, const double point[3], int column, int row, double depth) {
    const json_t *opencv = json_object_get(label, "opencv");
    double seen[3];
    for (size_t i = 0; i < 3; i++) {
        seen[i] = element(opencv, "camera_from_world", i, 3);
        for (size_t k = 0; k < 3; k++)
            seen[i] += element(opencv, "camera_from_world", i, k) * point[k];
    }
    assert_near(seen[2], depth, 1e-5);
    for (size_t i = 0; i < 2; i++)
        assert_near(element(opencv, "camera_matrix", i, i) * seen[i] / seen[2] + element(opencv, "camera_matrix", i, 2),
                    i == 0 ? column : row, 1e-4);
}

/* Every covered pixel must land on the square that its id names. */
static void assert_unprojects(const char *stem, int width, int height) {
    static const double squares[][4] = {{0, 0, 0, 1}, {0, 0, -3, 0.25}, {5, 2.5, -1, 0.5}};
    static float depths[WIDTH * HEIGHT];
    static uint32_t ids[WIDTH * HEIGHT];
    char path[64];
    char shape[32];
    snprintf(shape, sizeof shape, "(%d, %d)", height, width);
    snprintf(path, sizeof path, "%s-depth.npy", stem);
    read_array(path, "'<f4'", shape, depths, sizeof(float) * (size_t)(width * height));
    snprintf(path, sizeof path, "%s-id.npy", stem);
    read_array(path, "'<u4'", shape, ids, sizeof(uint32_t) * (size_t)(width * height));
    snprintf(path, sizeof path, "%s.json", stem);
    json_t *label = json_load_file(path, 0, NULL);
    int covered = 0;
    for (int i = 0; i < width * height; i++) {
        if (ids[i] == 0)
            continue;
        const double *square = squares[ids[i] - 1];
        double point[3];
        unproject(label, i % width, i / width, depths[i], point);
        for (int axis = 0; axis < 3; axis++)
            assert_near(point[axis], square[axis], (axis < 2 ? square[3] : 0) + 2e-3);
        assert_projects_to(label, point, i % width, i / width, depths[i]);
        covered++;
    }
    assert_true(covered > 30);
    json_decref(label);
}

#define LABELLED(stem) \
    " --show depth -o " stem "-depth.npy --show id -o " stem "-id.npy --show camera -o " stem ".json "

static void test_depths_unproject_with_their_labels(void **state) {
    (void)state;
    write_text("c.json", "\xef\xbb\xbf{'cameras': ["
                         "{'name': 'aimed', 'eye': [3, 2, 4], 'target': [1, 1, 0], 'up': [0.3, 1, 0], 'fov': 70},"
                         "{'position': [-2, 0.5, 3], 'rotation': [0, -0.3, 0.1, 1], 'size': [40, 30]},"
                         "{'name': 'cv', 'axes': 'opencv', 'size': [48, 36],"
                         " 'camera_from_world': [[0.8, 0, -0.6, 0], [0, -1, 0, 0], [-0.6, 0, -0.8, 5], [0, 0, 0, 1]],"
                         " 'intrinsics': {'fx': 50, 'fy': 35, 'cx': 17.25, 'cy': 21}},"
                         "{'name': 'flat', 'position': [0, 0, 6], 'orthographic': 8}]}");
    assert_status(shell(RENDER "--cameras c.json" LABELLED("%%s")), 0);
    assert_unprojects("aimed", WIDTH, HEIGHT);
    assert_unprojects("1", 40, 30);
    assert_unprojects("cv", 48, 36);

    json_t *label = parse_report(shell("cat cv.json"));
    assert_near(number_at(label, "intrinsics.fy"), 35, 1e-4);
    assert_near(number_at(label, "intrinsics.cx"), 17.25, 1e-4);
    assert_near(element(json_object_get(label, "opencv"), "camera_from_world", 2, 0), -0.6, 1e-6);
    label = parse_report(shell("cat flat.json"));
    assert_null(json_object_get(label, "intrinsics"));
    assert_near(element(label, "clip_from_view", 1, 1), 0.25, 0);

    assert_status(shell(RENDER "--frames 0:1" LABELLED("f%%d")), 0);
    assert_unprojects("f0", WIDTH, HEIGHT);
    assert_unprojects("f1", WIDTH, HEIGHT);
    label = parse_report(shell("cat f1.json"));
    assert_text_at(label, "name", "eye");
    assert_near(number_at(label, "time"), 1 / 60.0, 1e-9);
}

static void test_more_cameras_than_a_batch(void **state) {
    (void)state;
    assert_status(shell("(echo '['; seq -f '{\"fov\": 0.1, \"position\": [0.1, 0, %%g]},' 1100; echo '{\"position\": "
                        "[0, 0, 0.5]}]')"
                        " >c.json && tussock render scene.gltf --cameras c.json --size 1x1 --plain --lod-error 0"
                        " --show depth -o %%04d.npy"),
                  0);
    for (int i = 0; i <= 1100; i++) {
        char path[16];
        float depth;
        snprintf(path, sizeof path, "%04d.npy", i);
        read_array(path, "'<f4'", "(1, 1)", &depth, sizeof depth);
        assert_near(depth, i < 1100 ? i + 1 : 0.5, 1e-2);
    }
}

static void test_camera_files_that_cannot_work_are_refused(void **state) {
    (void)state;
    const struct {
        const char *first, *options, *message;
        int status;
    } cases[] = {
        {"'fov': 200", "-o %s.png", "[0].fov", 1},
        {"'name': '../a'", "-o %s.png", "cameras[0].name is '../a', which cannot name a file", 1},
        {"'name': 'a\\n\\u009b'", "-o %s.png", "cameras[0].name is 'a?\?', which cannot name a file", 1},
        {"'name': '1'", "-o %s.png", "which is what cameras[1] goes by", 1},
        {"'name': 'a'", "-o a.png", "2 cameras need %s, %d or %04d", 1},
        {"'name': 'a'", "-o %d.png --frames 3", "2 cameras need %s in", 1},
        {"'name': 'a'", "-o %s/a.png", "cannot write a/a.png", 1},
        {"'name': 'a'", "-o %s.png --fov 30", "--fov cannot be given with --cameras", 2},
        {"'name': 'a'", "-o %s.json", "needs --show camera or --show names", 2},
        {"'name': 'a'", "-o %s.png --show camera", "ends in .json", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "[{'position': [0, 0, 4], %s}, {'position': [0, 0, 5]}]", cases[i].first);
        write_text("c.json", text);
        assert_refused(shell(RENDER "--cameras c.json %s", cases[i].options), cases[i].status, cases[i].message);
    }
    assert_refused(shell(RENDER "--cameras absent.json -o %%d.png"), 1, "absent.json");
}

/* Changes scene.gltf: `key` of the root, or of one node, gets the JSON in `text`. */
static void set_in_scene(int node, const char *key, const char *text) {
    write_text("part.json", text);
    json_t *root = json_load_file("scene.gltf", 0, NULL);
    json_t *object = node < 0 ? root : json_array_get(json_object_get(root, "nodes"), (size_t)node);
    assert_int_equal(json_object_set_new(object, key, json_load_file("part.json", JSON_DECODE_ANY, NULL)), 0);
    assert_int_equal(json_dump_file(root, "scene.gltf", 0), 0);
    json_decref(root);
}

static void test_table_of_ids(void **state) {
    (void)state;
    set_in_scene(1, "name", "'a \\\\ b \\u00e9'");
    set_in_scene(1, "extensions", "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 2}}}");
    assert_status(shell(RENDER "--plain --frames 0:1 --show names -o ids.json"), 0);
    assert_string_equal(shell("cat ids.json")->out,
                        "[\n{\"id\": 1, \"count\": 1, \"node\": 0, \"name\": \"\", \"group\": \"\"},\n"
                        "{\"id\": 2, \"count\": 2, \"node\": 1, \"name\": \"a \\\\ b \xc3\xa9\", \"group\": \"\"},\n"
                        "{\"id\": 4, \"count\": 1, \"node\": 2, \"name\": \"\", \"group\": \"\"}\n]\n");
}

static void assert_part_matches_whole(const char *scene, const char *options) {
    const char *files = "-o %d.png --show depth -o %d.npy";
    assert_status(shell("rm -rf a b; mkdir a b; (cd a && tussock render %s --size 64x32 %s --frames 0:5 %s) && "
                        "(cd b && tussock render %s --size 64x32 %s --frames 4:5 %s)",
                        scene, options, files, scene, options, files),
                  0);
    assert_status(shell("for f in 4.png 4.npy 5.png 5.npy; do cmp a/$f b/$f || exit 1; done"), 0);
    assert_status(shell("cmp -s a/4.png a/5.png"), 1);
}

/* The third square flies past the first, and so moves the scene's bounds and its shadows. */
static void test_part_of_a_film_matches_the_whole(void **state) {
    (void)state;
    set_in_scene(-1, "animations",
                 "[{'samplers': [{'input': 1, 'output': 2}],"
                 "  'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'translation'}}]}]");
    assert_part_matches_whole("../scene.gltf", "--camera 6,3,14:0,0,4 --fov 40 --sun 0.1,0.1,1");
    assert_part_matches_whole("../scene.gltf", "--camera 6,3,14:0,0,4 --fov 40 --sun 0.1,0.1,1 --temporal");
}

static void test_history_reaches_back_to_the_first_frame(void **state) {
    (void)state;
    assert_part_matches_whole("demo:crags:12", "--path lists --temporal");
    assert_status(shell("tussock render demo:crags:12 --size 64x32 --path lists --frames 5 --show depth -o 5.npy"), 0);
    assert_status(shell("cmp -s 5.npy b/5.npy"), 1);
}

/* A folder is in the way of a file that the checks before the film do not reach. */
static void test_a_failed_file_stops_the_film_and_leaves_no_part(void **state) {
    (void)state;
    write_text("c.json", "[{'position': [0, 0, 4]}, {'position': [0, 0, 5]}]");
    const Run *run =
        shell("mkdir -p out/1-2.png; " RENDER "--plain --cameras c.json --frames 0:9999 -o out/%%s-%%d.png");
    assert_status(run, 1);
    assert_contains(run->error, "out/1-2.png: cannot be written");
    assert_true(exists("out/0-0.png") && !exists("out/0-9999.png"));
    assert_string_equal(shell("find out -name '.*'")->out, "");
}

static int red_in_the_middle(const char *options) {
    static uint8_t colors[HEIGHT][WIDTH][4];
    assert_status(shell(RENDER "--plain -o a.png %s", options), 0);
    read_picture("a.png", WIDTH, HEIGHT, colors);
    return colors[HEIGHT / 2][WIDTH / 2][0];
}

/* The squares face +Z, which is south. */
static void test_the_sun_comes_from_the_file_or_the_options(void **state) {
    (void)state;
    set_in_scene(-1, "extensions", "{'KHR_lights_punctual': {'lights': [{'type': 'directional', 'intensity': 683}]}}");
    set_in_scene(4, "extensions", "{'KHR_lights_punctual': {'light': 0}}");
    int facing = red_in_the_middle("");
    int behind = red_in_the_middle("--sun 0,0");
    assert_true(facing > behind + 60);
    assert_int_equal(red_in_the_middle("--sun 180,0 --sun-color 0.86"), facing);
    assert_int_equal(red_in_the_middle("--sun 0,0,5 --sun-color 0,0,0"), behind);
    assert_refused(shell(RENDER "-o a.png --sun 0,91"), 2, "--sun '0,91'");
    assert_refused(shell(RENDER "-o a.png --sun 0,0,0"), 2, "--sun '0,0,0'");
    assert_refused(shell(RENDER "-o a.png --sun-color 1,1"), 2, "--sun-color '1,1'");
}

/* The small square hangs before the large one. Counts the pixels in its shadow, and those mixed with the sky. */
static int count_shaded(double scale, const char *options, int *mixed) {
    static uint8_t colors[2 * WIDTH][2 * WIDTH][4];
    char place[64];
    write_scene(scale, false);
    snprintf(place, sizeof place, "[%g, 0, %g]", 0.3 * scale, 0.8 * scale);
    set_in_scene(1, "translation", place);
    set_in_scene(-1, "scenes", "[{'nodes': [0, 1]}]");
    assert_status(shell("tussock render scene.gltf --size 128x128 --sun 0.7,-0.7,1 --path lists -o a.png %s", options),
                  0);
    read_picture("a.png", 2 * WIDTH, 2 * WIDTH, colors);
    int shaded = 0;
    *mixed = 0;
    for (int y = 0; y < 2 * WIDTH; y++)
        for (int x = 0; x < 2 * WIDTH; x++) {
            shaded += colors[y][x][2] < 40 && colors[y][x][0] < 175;
            *mixed += colors[y][x][2] > 60 && colors[y][x][2] < colors[0][0][2] - 10;
        }
    return shaded;
}

static void test_shadows_suit_a_scene_of_any_size(void **state) {
    (void)state;
    int mixed;
    int shaded = count_shaded(0.05, "", &mixed);
    assert_in_range(shaded, 250, 700);
    assert_true(mixed > 50);
    assert_near(count_shaded(2500, "--no-antialiasing", &mixed), shaded, 0.1 * shaded);
    assert_int_equal(mixed, 0);
    assert_int_equal(count_shaded(2500, "--shadow-distance 500", &mixed), 0);
    assert_int_equal(count_shaded(1, "--no-shadows", &mixed), 0);
    assert_true(count_shaded(1, "--shadow-cascades 1 --shadow-size 64", &mixed) < 0.9 * shaded);
}

static void test_bench_and_verify_take_many_views(void **state) {
    (void)state;
    const char *options = "scene.gltf --views 20 --size 16x16 --plain --frames 0:1 --json";
    json_t *report = parse_report(shell("tussock bench %s --show color --show depth", options));
    assert_near(number_at(report, "views"), 20, 0);
    assert_true(number_at(report, "views_per_second") > 0 && number_at(report, "visible_instances") > 3);
    report = parse_report(shell("tussock verify %s", options));
    assert_near(number_at(report, "pixels"), 2 * 20 * 16 * 16, 0);
    assert_refused(shell("tussock bench %s --show camera", options), 2, "--show camera");
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_depths_unproject_with_their_labels),
        TOOL_TEST(test_more_cameras_than_a_batch),
        TOOL_TEST(test_camera_files_that_cannot_work_are_refused),
        TOOL_TEST(test_table_of_ids),
        TOOL_TEST(test_part_of_a_film_matches_the_whole),
        TOOL_TEST(test_history_reaches_back_to_the_first_frame),
        TOOL_TEST(test_a_failed_file_stops_the_film_and_leaves_no_part),
        TOOL_TEST(test_the_sun_comes_from_the_file_or_the_options),
        TOOL_TEST(test_shadows_suit_a_scene_of_any_size),
        TOOL_TEST(test_bench_and_verify_take_many_views),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
