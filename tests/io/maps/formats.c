/* PNG, EXR, raw and .hgt heightmaps. */
#include "io/exr.h"
#include "io/maps/support.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 70, HEIGHT = 45, SAMPLES = WIDTH * HEIGHT };

#define SHARES ((tuss_heightmap_desc){.height_range = {10, 265}})

/* The hills as shares of 255, in every channel. */
static void write_hills_png(PngForm form, size_t channels) {
    static uint8_t rows[SAMPLES * 8];
    size_t pixel = channels * (size_t)form.bit_depth / 8;
    for (uint32_t i = 0; i < SAMPLES; i++)
        memset(rows + i * pixel, (int)hills(i % WIDTH, i / WIDTH), pixel);
    write_png("map.png", form, rows);
}

/* Every channel but the last holds 1. */
static void write_hills_exr(double scale, ExrForm form) {
    form.width = form.width ? form.width : WIDTH;
    form.height = form.height ? form.height : HEIGHT;
    form.channels = form.channels ? form.channels : "R";
    uint32_t channels = (uint32_t)strlen(form.channels);
    uint32_t width = (uint32_t)form.width;
    uint32_t count = width * (uint32_t)form.height * channels;
    float *values = calloc(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (i + 1) % channels ? 1 : (float)(scale * hills(i / channels % width, i / channels / width));
    write_exr("map.exr", form, values);
    free(values);
}

static void test_png_of_every_layout(void **state) {
    (void)state;
    static const int layouts[][2] = {
        {PNG_COLOR_TYPE_GRAY, 1}, {PNG_COLOR_TYPE_GRAY_ALPHA, 2}, {PNG_COLOR_TYPE_RGB, 3}, {PNG_COLOR_TYPE_RGBA, 4}};
    for (int i = 0; i < 16; i++) {
        write_hills_png((PngForm){WIDTH, HEIGHT, layouts[i % 4][0], i & 4 ? 16 : 8, i & 8}, (size_t)layouts[i % 4][1]);
        load_map("map.png", SHARES);
        assert_int_equal(map_info.width, WIDTH);
        assert_hills(1, 10, 1e-9);
    }
    write_png("map.png", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 16}, "\0\0\0\1\1\0\xff\xff");
    load_map("map.png", (tuss_heightmap_desc){.height_range = {0, 65535}});
    assert_values(((double[]){height_at(1, 0), height_at(0, 1), height_at(1, 1)}), 0, 1, 256, 65535);
}

/* Floats from 0 to 1 must not come out flat. */
static void test_one_terrain_as_png_and_exr(void **state) {
    (void)state;
    const double scale = (WIDTH - 1) / 8.0 / 255;
    write_hills_png((PngForm){WIDTH, HEIGHT, PNG_COLOR_TYPE_GRAY, 16}, 1);
    load_map("map.png", DEFAULTS);
    assert_hills(scale, 0, 1e-9);
    assert_values(map_info.spacing, 0, 1, 1);
    assert_noticed("the default of 1 m applies; --spacing");
    assert_noticed("0 to 8.625 m, an eighth of its length; --height-range");
    for (int i = 0; i < 2 * EXR_LOSSLESS_COMPRESSIONS; i++) {
        write_hills_exr(1.0 / 255, (ExrForm){.channels = i % 3 ? "R" : "AR", i / 2, .is_half = i % 2});
        load_map("map.exr", DEFAULTS);
        assert_hills(scale, 0, i % 2 ? 3e-3 : 1e-6);
        load_map("map.exr", SHARES);
        assert_hills(1, 10, i % 2 ? 0.07 : 1e-4);
    }
    write_hills_exr(10, (ExrForm){0});
    load_map("map.exr", (tuss_heightmap_desc){.spacing = {2, 3}});
    assert_hills(10, 0, 0);
    assert_values(map_info.spacing, 0, 2, 3);
    assert_noticed("read as metres");
}

static void test_exr_of_every_layout(void **state) {
    (void)state;
    for (int i = 0; i < 2 * EXR_COMPRESSIONS; i++) {
        write_hills_exr(1, (ExrForm){.compression = i / 2, true, i % 3 == 0, .tile = i % 2 ? 32 : 0, .corner = 5 - i});
        load_map("map.exr", DEFAULTS);
        assert_hills(1, 0, i / 2 < EXR_LOSSLESS_COMPRESSIONS ? 0 : 8);
    }
    write_hills_exr(1, (ExrForm){8200, EXR_BAND_ROWS + 1, .corner = -7}); /* two jobs */
    load_map("map.exr", DEFAULTS);
    assert_values(((double[]){height_at(8199, EXR_BAND_ROWS - 1), height_at(5, EXR_BAND_ROWS)}), 0,
                  hills(8199, EXR_BAND_ROWS - 1), hills(5, EXR_BAND_ROWS));
}

/* Of the header, the table of blocks and the first block. */
static void test_exr_with_any_byte_damaged(void **state) {
    (void)state;
    for (uint32_t tile = 0; tile <= 4; tile += 4) {
        write_hills_exr(1, (ExrForm){5, 3, .compression = 1, .tile = tile});
        size_t size;
        uint8_t *file = read_file("map.exr", &size);
        for (size_t at = 0; at < size; at++) {
            file[at] ^= 0x81;
            write_file("damaged.exr", file, size);
            file[at] ^= 0x81;
            bool has_failed = try_map("damaged.exr", DEFAULTS) != TUSS_OK;
            assert_int_equal(observed.counts[TUSS_LOG_ERROR], has_failed);
        }
        free(file);
    }
}

/* Sixteen bits hold the hills times 201, whose two bytes differ. */
static void write_raw(const char *path, uint32_t width, uint32_t height, size_t size, bool is_big) {
    uint8_t *bytes = malloc(size * width * height);
    for (uint32_t i = 0; i < width * height; i++) {
        float value = (float)hills(i % width, i / width);
        uint32_t code = (uint32_t)value * (size == 2 ? 201 : 1);
        if (size == 4)
            memcpy(&code, &value, sizeof code);
        for (size_t byte = 0; byte < size; byte++)
            bytes[i * size + (is_big ? size - 1 - byte : byte)] = (uint8_t)(code >> 8 * byte);
    }
    write_file(path, bytes, size * width * height);
    free(bytes);
}

static void test_raw_of_any_shape_depth_and_order(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        size_t size = (size_t)1 << i % 3;
        bool is_big = i / 3 % 2;
        write_raw("map.RAW", WIDTH, HEIGHT, size, is_big);
        tuss_heightmap_desc desc = {.size = {WIDTH, HEIGHT},
                                    .byte_order = i < 6    ? TUSS_BYTE_ORDER_AUTO
                                                  : is_big ? TUSS_BYTE_ORDER_BIG
                                                           : TUSS_BYTE_ORDER_LITTLE,
                                    .height_range[1] = size == 1   ? 255
                                                       : size == 2 ? 65535
                                                                   : 0};
        load_map("map.RAW", desc);
        assert_hills(size == 2 ? 201 : 1, 0, 1e-9);
    }
    /* An order that is given holds, however rough it makes the ground. */
    write_file("map.r16", "\1\0\1\0\1\0\1\0", 8);
    load_map("map.r16", (tuss_heightmap_desc){.byte_order = TUSS_BYTE_ORDER_BIG, .height_range = {0, 65535}});
    assert_near(map_info.height_min, 256, 0);
}

static void test_raw_shapes(void **state) {
    (void)state;
    write_raw("square.r16", 64, 64, 2, false);
    load_map("square.r16", DEFAULTS);
    assert_noticed("read as 64x64, a square");
    write_raw("v2_70x45.raw", WIDTH, HEIGHT, 2, false);
    load_map("v2_70x45.raw", DEFAULTS);
    assert_int_equal(map_info.height, HEIGHT);
    write_raw("map.r16", WIDTH, HEIGHT, 2, false);
    assert_failure(try_map("map.r16", DEFAULTS), TUSS_ERROR_FORMAT, "ambiguous");
    assert_logged(TUSS_LOG_ERROR, "--map-size");
    assert_failure(try_map("map.r16", (tuss_heightmap_desc){.size = {70, 90}}), TUSS_ERROR_FORMAT,
                   "it has 6300 bytes, but 70x90 samples of 16 bits are 12600");
    write_raw("wide.r16", 128, 32, 2, false);
    assert_failure(try_map("wide.r16", DEFAULTS), TUSS_ERROR_FORMAT, "could be 64x64, but looks like 128x32");
}

/* The expected spacings are the lengths of three seconds of arc on WGS 84. */
static void test_hgt_is_placed_by_its_name(void **state) {
    (void)state;
    write_hgt("s34e018.SRTMGL3.HGT", 121, 0, 0);
    load_map("s34e018.SRTMGL3.HGT", DEFAULTS);
    assert_quiet();
    assert_hills(1, 0, 0);
    assert_values(map_info.map_min, 1e-12, 18, -34);
    assert_values(map_info.map_max, 1e-12, 19, -33);
    assert_values(map_info.spacing, 0.05, 92922.0 / 120, 110913.0 / 120);
    write_hgt("tile.hgt", 121, 0, 0);
    load_map("tile.hgt", DEFAULTS);
    assert_false(map_info.has_coordinates);
    assert_noticed("spaced as at the equator");
    write_file("N00E000.hgt", "abcdefghij", 10);
    assert_failure(try_map("N00E000.hgt", DEFAULTS), TUSS_ERROR_FORMAT, "truncated or no SRTM tile");
}

static void test_real_raw_and_hgt(void **state) {
    (void)state;
    load_map(data_path("terrain/srtm_N44W072/N44W072.hgt"), DEFAULTS);
    assert_values(((double[]){map_info.width, map_info.height_min, map_info.height_max}), 0, 1201, 115, 1908);
    /* Mount Washington. */
    double metres[2];
    assert_true(tuss_heightmap_locate(map, (double[]){-71.3033, 44.2706}, metres));
    assert_near(
        height_at((uint32_t)lround(metres[0] / map_info.spacing[0]), (uint32_t)lround(metres[1] / map_info.spacing[1])),
        1908, 10);

    load_map(data_path("terrain/bigtujunga/bigtujunga.tif"), DEFAULTS);
    double column[643];
    for (uint32_t row = 0; row < COUNT_OF(column); row++)
        column[row] = height_at(1100, row);
    load_map(data_path("terrain/bigtujunga/bigtujunga_1197x643.r16"),
             (tuss_heightmap_desc){.height_range = {315, 2295}});
    for (uint32_t row = 0; row < COUNT_OF(column); row++)
        assert_near(height_at(1100, row), column[row], 0.031);
}

static void test_refusals(void **state) {
    (void)state;
    assert_failure(try_map("absent.png", DEFAULTS), TUSS_ERROR_FILE, "absent.png: cannot be read");
    assert_failure(try_map("", DEFAULTS), TUSS_ERROR_ARGUMENT, "at least one path");
    write_text("map.png", "");
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_FORMAT, "it is empty");
    assert_failure(try_map("map.png", (tuss_heightmap_desc){.spacing = {NAN}}), TUSS_ERROR_ARGUMENT, "spacing");
    assert_failure(try_map("map.png", (tuss_heightmap_desc){.height_range = {5, 5}}), TUSS_ERROR_ARGUMENT, "rise");
    write_text("map.png", "<html>");
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_FORMAT, "not PNG, TIFF or EXR");
    write_text("N44W072.hgt.zip", "PK");
    assert_failure(try_map("N44W072.hgt.zip", DEFAULTS), TUSS_ERROR_UNSUPPORTED, "unpack it");
    write_png("map.png", (PngForm){2, 2, PNG_COLOR_TYPE_RGB, 8}, "aaabbbcccaaz");
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_FORMAT, "it is in colour");
    write_png("map.png", (PngForm){4, 1, PNG_COLOR_TYPE_GRAY, 8}, "abcd");
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_FORMAT, "at least 2x2");
    write_png("map.png", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "aaaa");
    assert_failure(try_map("map.png", (tuss_heightmap_desc){.has_no_data = true, .no_data = 'a'}), TUSS_ERROR_FORMAT,
                   "every sample");
    write_png("map.png", (PngForm){300000, 2, PNG_COLOR_TYPE_GRAY, 8}, NULL);
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_LIMIT, "300000x2 samples are past the limit");
    write_png("map.png", (PngForm){40000, 40000, PNG_COLOR_TYPE_GRAY, 16}, NULL);
    assert_failure(try_map("map.png", DEFAULTS), TUSS_ERROR_FORMAT, "truncated");
    assert_true(observed.largest_block < 1 << 20);
}

static void test_files_cut_short(void **state) {
    (void)state;
    write_hills_png((PngForm){WIDTH, HEIGHT, PNG_COLOR_TYPE_GRAY, 16}, 1);
    write_hills_exr(1, (ExrForm){.compression = 3, .is_half = true});
    write_tiff("map.tif", (TiffForm){.tile = 16, .compression = COMPRESSION_LZW});
    const char *const paths[] = {"map.png", "map.exr", "map.tif"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        uint8_t *file = read_file(paths[i], &size);
        for (size_t kept = 5; kept + 40 < size; kept += size / 37) {
            write_file(paths[i], file, kept);
            assert_failure(try_map(paths[i], DEFAULTS), TUSS_ERROR_FORMAT, paths[i]);
        }
        free(file);
    }
}

static tuss_result open_png(void) {
    tuss_result result = try_map("map.png", DEFAULTS);
    tuss_heightmap_close(map);
    map = NULL;
    return result;
}

static void test_no_memory(void **state) {
    (void)state;
    write_hills_png((PngForm){WIDTH, HEIGHT, PNG_COLOR_TYPE_GRAY, 16, true}, 1);
    assert_survives_no_memory(open_png);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(test_png_of_every_layout),
        MAP_TEST(test_one_terrain_as_png_and_exr),
        MAP_TEST(test_exr_of_every_layout),
        MAP_TEST(test_exr_with_any_byte_damaged),
        MAP_TEST(test_raw_of_any_shape_depth_and_order),
        MAP_TEST(test_raw_shapes),
        MAP_TEST(test_hgt_is_placed_by_its_name),
        MAP_TEST(test_real_raw_and_hgt),
        MAP_TEST(test_refusals),
        MAP_TEST(test_files_cut_short),
        MAP_TEST(test_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
