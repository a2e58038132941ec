/* Heightmaps and world files as scenes. */
#include "tool/support.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 81, ROWS = 41, SIDE = 40 };

#define RAMP "ramp.r16 --map-size 81x41 --byte-order big --spacing 20,25 --height-range 100:6653.5 "

/* With those settings, the ground is 100 + x / 20 metres high, and 1,600 m by 1,000 m. */
static void write_ramp(void) {
    FILE *file = fopen("ramp.r16", "wb");
    for (int i = 0; i < COLUMNS * ROWS; i++)
        assert_int_equal(fwrite((uint8_t[]){(uint8_t)(i % COLUMNS * 10 >> 8), (uint8_t)(i % COLUMNS * 10)}, 2, 1, file),
                         1);
    assert_int_equal(fclose(file), 0);
}

/* Backquotes stand for double quotes. */
static void write_world(const char *text) {
    FILE *file = fopen("world.json", "w");
    for (; *text; text++)
        assert_int_not_equal(fputc(*text == '`' ? '"' : *text, file), EOF);
    assert_int_equal(fclose(file), 0);
}

static double element(const json_t *array, size_t index) {
    assert_true(json_is_number(json_array_get(array, index)));
    return json_number_value(json_array_get(array, index));
}

static void test_info_needs_no_device(void **state) {
    (void)state;
    write_ramp();
    const Run *run = shell(NO_VULKAN NO_GLES "tussock info --json " RAMP);
    assert_status(run, 0);
    assert_string_equal(run->error, "");
    json_t *terrain = json_object_get(parse_report(run), "terrain");
    assert_near(number_at(terrain, "width"), COLUMNS, 0);
    assert_near(number_at(terrain, "height"), ROWS, 0);
    assert_near(element(json_object_get(terrain, "spacing"), 0), 20, 0);
    assert_near(element(json_object_get(terrain, "spacing"), 1), 25, 0);
    assert_near(number_at(terrain, "height_min"), 100, 1e-9);
    assert_near(number_at(terrain, "height_max"), 180, 1e-9);

    run = shell("tussock info ramp.r16 --map-size 81x41");
    assert_status(run, 0);
    assert_contains(run->error, "the default of 1 m applies");
    assert_contains(run->error, "0 to 10 m");

    run = shell("mkdir t && head -c 242 /dev/zero | tee t/N10E010.hgt > t/N10E011.hgt && tussock info --json t/*");
    assert_near(number_at(parse_report(run), "terrain.width"), 21, 0);
    assert_near(number_at(parse_report(shell("tussock info --json t")), "terrain.files"), 2, 0);
}

static void test_refusals(void **state) {
    (void)state;
    write_ramp();
    assert_refused(shell("tussock render ramp.r16 -o out.png"), 1, "--map-size");
    assert_refused(shell("tussock info scene.gltf --spacing 2"), 2, "--spacing needs a heightmap");
    assert_refused(shell("tussock info ramp.r16 scene.gltf"), 2, "one argument too many");
    assert_refused(shell("tussock info ramp.r16 --height-range 5:1"), 2, "LOW < HIGH");
    assert_refused(shell("tussock bench " RAMP "--patch-cells 48"), 2, "32|64|128|256");
    assert_refused(shell("tussock bench " RAMP "--camera summit"), 1, "0 'overview', 1 'flight'");
    write_world("{`version`: 1,\n `modles`: []}");
    assert_refused(shell("tussock render world.json -o out.png"), 1,
                   "world.json: line 2, column 2: modles is not a known key; did you mean \"models\"?");
    assert_false(exists("out.png"));
}

static void test_the_default_flight_is_50_m_up(void **state) {
    (void)state;
    write_ramp();
    assert_status(shell("tussock render " RAMP "--plain --size 40x40 --frames 119:120 --show camera -o %%d.json "
                        "--show depth -o %%d.npy"),
                  0);
    double eyes[2][3];
    for (int frame = 0; frame < 2; frame++) {
        json_t *camera = json_load_file(frame ? "120.json" : "119.json", 0, NULL);
        for (size_t i = 0; i < 3; i++)
            eyes[frame][i] = element(json_array_get(json_object_get(camera, "world_from_camera"), i), 3);
        json_decref(camera);
        assert_near(eyes[frame][1], 100 + eyes[frame][0] / 20 + 50, 0.01);
    }
    assert_near(hypot(eyes[1][0] - eyes[0][0], eyes[1][2] - eyes[0][2]), 100.0 / 60, 1e-6);
    float depths[SIDE][SIDE];
    read_array("120.npy", "<f4", "(40, 40)", depths, sizeof depths);
    for (int column = 0; column < SIDE; column++)
        assert_true(depths[0][column] == 0 && depths[SIDE - 1][column] > 0);
}

/* From straight above, a pixel is 10 m, and the image's corner is at x = 600 and z = 300. */
static void test_a_world_from_above(void **state) {
    (void)state;
    write_ramp();
    png_image halves = {.version = PNG_IMAGE_VERSION, .width = 4, .height = 1, .format = PNG_FORMAT_RGB};
    assert_true(png_image_write_to_file(&halves, "halves.png", 0, "\xff\0\0\xff\0\0\0\0\xff\0\0\xff", 0, NULL));
    write_world("{`version`: 1, `terrain`: {`heightmap`: `ramp.r16`, `map_size`: [81, 41], `byte_order`: `big`,"
                "`spacing`: [20, 25], `height_range`: [100, 6653.5], `photograph`: `halves.png`,"
                "`holes`: [{`center`: [900, 600], `radius`: 1}]},"
                "`models`: [{`file`: `scene.gltf`, `scene`: `bare`, `on_ground`: true, `scale`: 15, `placements`: ["
                "{`position`: [705, 30, 405], `rotation`: [-1, 0, 0, 1], `tint`: [0.1, 1, 1]},"
                "{`position`: [905, 10, 405], `rotation`: [-1, 0, 0, 1], `name`: `east`}]}],"
                "`cameras`: [{`eye`: [800, 1000, 500], `target`: [800, 0, 500], `up`: [0, 0, -1], `orthographic`: 400,"
                "`size`: [40, 40]}], `light`: {`background`: [1, 1, 0], `haze_distance`: 0}}");
    assert_status(shell("tussock render world.json --plain --show color -o color.png --show depth -o depth.npy "
                        "--show id -o id.npy --show names -o names.json"),
                  0);
    float depths[SIDE][SIDE];
    uint32_t ids[SIDE][SIDE];
    uint8_t colors[SIDE][SIDE][4];
    read_array("depth.npy", "<f4", "(40, 40)", depths, sizeof depths);
    read_array("id.npy", "<u4", "(40, 40)", ids, sizeof ids);
    read_picture("color.png", SIDE, SIDE, colors);
    for (int column = 0; column < SIDE; column++) {
        assert_int_equal(ids[20][column], 1);
        assert_near(depths[20][column], 900 - (605 + 10 * column) / 20.0, 0.02);
    }
    assert_true(colors[20][0][0] > 2 * colors[20][0][2] && colors[20][39][2] > 2 * colors[20][39][0]);
    assert_int_equal(ids[10][10], 2);
    assert_near(depths[10][10], 900 - 705 / 20.0 - 30, 0.02);
    assert_true(colors[10][10][0] > 20 && colors[10][10][0] < colors[10][30][0] / 2);
    assert_int_equal(ids[10][30], 3);
    assert_near(depths[10][30], 900 - 905 / 20.0 - 10, 0.02);
    assert_int_equal(ids[30][30], 0);
    assert_memory_equal(colors[30][30], "\xff\xff\0", 3);

    json_t *names = json_load_file("names.json", 0, NULL);
    assert_int_equal(json_array_size(names), 3);
    assert_text_at(json_array_get(names, 2), "name", "east");
    json_decref(names);
}

static void test_mountains(void **state) {
    (void)state;
    const Run *run = shell("tussock verify demo:mountains:256 --json --plain --size 96x54 --frames 100:102");
    assert_status(run, 0);
    json_t *report = parse_report(run);
    assert_true(number_at(report, "drawn_with_culling") > 0);
    assert_true(number_at(report, "drawn_with_culling") < number_at(report, "drawn_without_culling"));
    report = parse_report(shell("tussock info demo:mountains:1000 --json"));
    assert_near(number_at(report, "terrain.width"), 1025, 0);
    assert_near(element(json_object_get(report, "bounds_max"), 0), 8192, 0);
    assert_near(number_at(report, "terrain.height_max") - number_at(report, "terrain.height_min"), 1400, 300);
}

/* The picture has sky along its top and land along its bottom, out to many kilometres. */
static void test_a_real_tile_with_no_option(void **state) {
    (void)state;
    need_data("terrain");
    assert_status(shell("tussock render \"$TUSSOCK_TEST_DATA/terrain/srtm_N44W072/N44W072.hgt\" --size 64x36 "
                        "--show color -o hills.png --show depth -o depth.npy"),
                  0);
    float depths[36][64];
    uint8_t colors[36][64][4];
    read_array("depth.npy", "<f4", "(36, 64)", depths, sizeof depths);
    read_picture("hills.png", 64, 36, colors);
    float farthest = 0;
    for (int i = 0; i < 36 * 64; i++) {
        assert_true(i / 64 < 5 ? depths[i / 64][i % 64] == 0 : i / 64 < 16 || depths[i / 64][i % 64] > 500);
        farthest = fmaxf(farthest, depths[i / 64][i % 64]);
    }
    assert_true(farthest > 20000);
    assert_true(colors[0][32][2] > colors[0][32][0] && colors[35][32][1] > colors[35][32][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_info_needs_no_device), TOOL_TEST(test_refusals),  TOOL_TEST(test_the_default_flight_is_50_m_up),
        TOOL_TEST(test_a_world_from_above),   TOOL_TEST(test_mountains), TOOL_TEST(test_a_real_tile_with_no_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
