/* PNG, EXR, raw and .hgt heightmaps. */
#include "io/maps/support.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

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

static void write_exr(double scale, int type, int compression, bool has_alpha) {
    static float planes[2][SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        planes[0][i] = 1;
        planes[1][i] = (float)(scale * hills(i % WIDTH, i / WIDTH));
    }
    EXRChannelInfo channels[] = {{.name = "A"}, {.name = "R"}};
    EXRHeader header = {.num_channels = 1 + has_alpha,
                        .channels = channels + !has_alpha,
                        .pixel_types = (int[]){TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT},
                        .requested_pixel_types = (int[]){type, type},
                        .compression_type = compression};
    unsigned char *images[] = {(unsigned char *)planes[0], (unsigned char *)planes[1]};
    EXRImage image = {.images = images + !has_alpha, .width = WIDTH, .height = HEIGHT, .num_channels = 1 + has_alpha};
    assert_int_equal(SaveEXRImageToFile(&image, &header, "map.exr", NULL), TINYEXR_SUCCESS);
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
    for (int i = 0; i < 10; i++) {
        write_exr(1.0 / 255, i % 2 ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT, i / 2, i % 3 == 0);
        load_map("map.exr", DEFAULTS);
        assert_hills(scale, 0, i % 2 ? 3e-3 : 1e-6);
        load_map("map.exr", SHARES);
        assert_hills(1, 10, i % 2 ? 0.07 : 1e-4);
    }
    write_exr(10, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_COMPRESSIONTYPE_ZIP, false);
    load_map("map.exr", (tuss_heightmap_desc){.spacing = {2, 3}});
    assert_hills(10, 0, 0);
    assert_values(map_info.spacing, 0, 2, 3);
    assert_noticed("read as metres");
}

/* Sets the byte that lies `offset` past the start of an attribute's name. */
static void patch_exr(const char *attribute, size_t offset, uint8_t value) {
    size_t size;
    uint8_t *file = read_file("map.exr", &size);
    uint8_t *at = file;
    while (strcmp((const char *)at, attribute) != 0)
        at++;
    at[offset] = value;
    write_file("map.exr", file, size);
    free(file);
}

static void test_exr_stored_from_the_bottom_up(void **state) {
    (void)state;
    write_exr(1, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_COMPRESSIONTYPE_NONE, false);
    patch_exr("lineOrder", 2 * sizeof "lineOrder" + sizeof(uint32_t), 1);
    load_map("map.exr", DEFAULTS);
    assert_hills(1, 0, 0);
}

static void test_exr_in_tiles(void **state) {
    (void)state;
    enum { SIDE = 32, ACROSS = 3, TILES = 6 };
    static float values[TILES][SIDE * SIDE];
    unsigned char *planes[TILES];
    EXRTile tiles[TILES];
    for (int tile = 0; tile < TILES; tile++) {
        int left = tile % ACROSS * SIDE;
        int top = tile / ACROSS * SIDE;
        for (int i = 0; i < SIDE * SIDE; i++)
            values[tile][i] = (float)hills((uint32_t)(left + i % SIDE), (uint32_t)(top + i / SIDE));
        planes[tile] = (unsigned char *)values[tile];
        tiles[tile] =
            (EXRTile){left / SIDE, top / SIDE, 0, 0, MIN(WIDTH - left, SIDE), MIN(HEIGHT - top, SIDE), planes + tile};
    }
    int type = TINYEXR_PIXELTYPE_FLOAT;
    EXRHeader header = {.data_window = {0, 0, WIDTH - 1, HEIGHT - 1},
                        .tiled = 1,
                        .tile_size_x = SIDE,
                        .tile_size_y = SIDE,
                        .num_channels = 1,
                        .channels = &(EXRChannelInfo){.name = "Y"},
                        .pixel_types = &type,
                        .requested_pixel_types = &type};
    EXRImage image = {.tiles = tiles, .num_tiles = TILES, .width = WIDTH, .height = HEIGHT, .num_channels = 1};
    assert_int_equal(SaveEXRImageToFile(&image, &header, "map.exr", NULL), TINYEXR_SUCCESS);
    load_map("map.exr", DEFAULTS);
    assert_hills(1, 0, 0);
    patch_exr("tiles", sizeof "tiles" + sizeof "tiledesc", 8);
    assert_failure(try_map("map.exr", DEFAULTS), TUSS_ERROR_FORMAT, "damaged");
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
    write_exr(1, TINYEXR_PIXELTYPE_HALF, TINYEXR_COMPRESSIONTYPE_ZIP, false);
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
        MAP_TEST(test_exr_stored_from_the_bottom_up),
        MAP_TEST(test_exr_in_tiles),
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
