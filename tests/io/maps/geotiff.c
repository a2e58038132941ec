/* GeoTIFF heightmaps and photographs. */
#include "io/maps/support.h"

#include <png.h>

#define AT_UTM .scale = {30, 20}, .tie = {0, 0, 0, 1000, 9000}
#define PLACED AT_UTM, .keys = UTM_KEYS
#define BYTES .format = SAMPLEFORMAT_UINT, .bits = 8
#define COLOUR BYTES, .channels = 3, .photometric = PHOTOMETRIC_RGB
#define ITEM(role, text) "<Item name=\"X\" sample=\"0\" role=\"" role "\">" text "</Item>"

static void load_tiff(TiffForm form) {
    write_tiff("map.tif", form);
    load_map("map.tif", DEFAULTS);
}

static tuss_result try_tiff(TiffForm form) {
    write_tiff("map.tif", form);
    return try_map("map.tif", DEFAULTS);
}

static void test_every_layout_gives_the_same_heights(void **state) {
    (void)state;
    const TiffForm forms[] = {
        {PLACED},
        {PLACED, BYTES, .strip_rows = 7, .compression = COMPRESSION_PACKBITS},
        {PLACED, .format = SAMPLEFORMAT_UINT, .tile = 16, .compression = COMPRESSION_LZW, .predictor = 2},
        {PLACED, .bits = 32, .mode = "wb", .strip_rows = 1},
        {PLACED, .bits = 32, .format = SAMPLEFORMAT_UINT, .mode = "w8", .tile = 32, .has_overview = true},
        {PLACED, .bits = 32, .format = SAMPLEFORMAT_IEEEFP, .tile = 16, .compression = COMPRESSION_ADOBE_DEFLATE,
         .predictor = 3},
        {PLACED, .bits = 64, .format = SAMPLEFORMAT_IEEEFP, .mode = "wb8", .strip_rows = 8,
         .compression = COMPRESSION_ZSTD},
        {PLACED, .channels = 2, .tile = 16},
        {PLACED, .channels = 2, .is_planar = true, .strip_rows = 4, .compression = COMPRESSION_LZW},
        {.keys = UTM_KEYS, .matrix = {30, 0, 0, 1000, 0, -20, 0, 9000, [15] = 1}},
        {.keys = UTM_KEYS, .matrix = {30, 0, 0, 1000, 0, 20, 0, 8100, [15] = 1}, .is_south_up = true, .tile = 16},
        {.keys = UTM_KEYS, .scale = {30, -20}, .tie = {0, 0, 0, 1000, 8100}, .is_south_up = true},
        {.keys = UTM_KEYS, .scale = {30, 20}, .tie = {10, 5, 0, 1300, 8900}},
        {.keys = {{1024, 1}, {1025, 2}, {3072, 32611}}, .scale = {30, 20}, .tie = {0, 0, 0, 1015, 8990}},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        load_tiff(forms[i]);
        assert_quiet();
        assert_values(((double[]){map_info.width, map_info.height, map_info.epsg}), 0, 70, 45, 32611);
        assert_hills(1, 0, 0);
        assert_values(map_info.spacing, 0, 30, 20);
        assert_values(map_info.map_min, 0, 1015, 8110);
        assert_values(map_info.map_max, 0, 3085, 8990);
    }
}

static double ramp(uint32_t column, uint32_t row) {
    return 7.0 * row - column;
}

static void test_large_files_are_cut_into_jobs(void **state) {
    (void)state;
    for (uint32_t tile = 0; tile <= 256; tile += 256) {
        load_tiff((TiffForm){PLACED, .width = 2100, .height = 1100, .value = ramp, .tile = tile, .strip_rows = 37});
        for (uint32_t row = 0; row < 1100; row++)
            assert_near(height_at(2099 - row, row), ramp(2099 - row, row), 0);
        assert_values(((double[]){map_info.height_min, map_info.height_max}), 0, -2099, 7693);
    }
}

static void test_units(void **state) {
    (void)state;
    load_tiff((TiffForm){PLACED, .metadata = ITEM("offset", "-5") ITEM("scale", "0.100000000000000006")});
    assert_hills(0.1, -5, 1e-9);
    load_tiff((TiffForm){PLACED, .metadata = ITEM("scale", "-2")});
    assert_hills(-2, 0, 0);
    load_tiff((TiffForm){PLACED, .metadata = ITEM("unittype", "ft")});
    assert_hills(0.3048, 0, 1e-9);
    assert_values(map_info.spacing, 0, 30, 20);
    load_tiff((TiffForm){AT_UTM, .keys = {{1024, 1}, {3072, 2229}, {3076, 9003}}});
    assert_hills(0.3048006096, 0, 1e-6);
    assert_near(map_info.spacing[0], 9.144018288, 1e-8);
    assert_noticed("read as feet");
    load_tiff((TiffForm){AT_UTM, .keys = {{1024, 1}, {3072, 2222}, {4099, 9001}}, .names = "Arizona East (ft)|"});
    assert_hills(1, 0, 0);
    assert_near(map_info.spacing[0], 9.144, 1e-9);
    load_tiff((TiffForm){AT_UTM, .keys = {{1024, 1}, {3072, 26911}, {4096, 6360}}, .names = "UTM + NAVD88 (ftUS)|"});
    assert_hills(0.3048006096, 0, 1e-6);
    assert_near(map_info.spacing[0], 30, 0);
    assert_noticed("coordinates are read as metres");

    /* At 60 degrees north, a degree is 55,800 m by 111,412 m, and Web Mercator doubles every length. */
    load_tiff((TiffForm){.keys = DEGREE_KEYS, .scale = {0.002, 0.001}, .tie = {0, 22.5, 0, 10, 60}});
    assert_values(map_info.spacing, 0.001, 111.600, 111.412);
    load_tiff((TiffForm){.keys = {{1024, 1}, {3072, 3857}}, .scale = {30, 30}, .tie = {0, 22.5, 0, 10, 8399737.89}});
    assert_values(map_info.spacing, 1e-6, 15, 15);

    /* With no place, unsigned integers are an image, and other numbers are metres. */
    load_tiff((TiffForm){BYTES});
    assert_hills(69.0 / 8 / 255, 0, 1e-9);
    load_tiff((TiffForm){0});
    assert_hills(1, 0, 0);
    load_map("map.tif", (tuss_heightmap_desc){.height_range = {-1, 7}, .spacing = {4}});
    assert_values(((double[]){map_info.height_min, map_info.height_max, map_info.spacing[1]}), 1e-9, -1, 7, 4);
}

static void test_masks_and_sparse_files(void **state) {
    (void)state;
    const TiffForm forms[] = {
        {PLACED, .has_mask = true, .strip_rows = 8},
        {PLACED, .has_mask = true, .has_overview = true, .tile = 16, .compression = COMPRESSION_LZW},
        {PLACED, .channels = 2, .extra = 1 + EXTRASAMPLE_UNASSALPHA},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        load_tiff(forms[i]);
        assert_int_equal(map_info.hole_samples, 5 * 45);
        assert_true(isnan(height_at(4, 44)));
        assert_near(height_at(5, 44), hills(5, 44), 0);
    }
    load_tiff((TiffForm){PLACED, .tile = 16, .is_sparse = true});
    assert_int_equal(map_info.hole_samples, 16 * 16);
}

static void test_refusals(void **state) {
    (void)state;
    assert_failure(try_tiff((TiffForm){.matrix = {30, 5, 0, 0, 5, -30, [15] = 1}}), TUSS_ERROR_UNSUPPORTED, "rotated");
    assert_failure(try_tiff((TiffForm){.tie = {0, 0, 0, 5, 5}}), TUSS_ERROR_UNSUPPORTED, "control points");
    assert_failure(try_tiff((TiffForm){.scale = {1, NAN}}), TUSS_ERROR_FORMAT, "not finite");
    assert_failure(try_tiff((TiffForm){AT_UTM, .keys = DEGREE_KEYS}), TUSS_ERROR_FORMAT, "its latitude is 8550");
    assert_failure(try_tiff((TiffForm){.scale = {1e9, 1e9}}), TUSS_ERROR_LIMIT, "m across");
    assert_failure(try_tiff((TiffForm){PLACED, COLOUR}), TUSS_ERROR_FORMAT, "--photograph");
    assert_failure(try_tiff((TiffForm){.bits = 64}), TUSS_ERROR_UNSUPPORTED, "64 bits");
    assert_failure(try_tiff((TiffForm){PLACED, .metadata = ITEM("scale", "1e9")}), TUSS_ERROR_LIMIT, "--no-data");
}

static void test_real_file(void **state) {
    (void)state;
    load_map(data_path("terrain/bigtujunga/bigtujunga.tif"), DEFAULTS);
    assert_quiet();
    assert_values(((double[]){map_info.width, map_info.height, map_info.height_min, map_info.height_max}), 0, 1197, 643,
                  315, 2295);
    assert_values(map_info.spacing, 0, 30, 30);
    assert_near(map_info.map_min[0], 376328.655, 0.001);
    assert_int_equal(tuss_heightmap_describe(map).heights.format, TUSS_HEIGHT_INT16);
}

static tuss_result try_drape(TiffForm form, tuss_drape **drape) {
    write_tiff("photo.tif", form);
    forget_log();
    keep_seed_of_maps("photo.tif");
    return tuss_drape_open(map, "photo.tif", drape);
}

#define PHOTO_PLACE .keys = UTM_KEYS, .scale = {2, 4}, .tie = {0, 0, 0, 1115, 8790}

static void test_photographs_keep_their_extent(void **state) {
    (void)state;
    load_tiff((TiffForm){PLACED});
    const TiffForm forms[] = {
        {PHOTO_PLACE, COLOUR},
        {PHOTO_PLACE, COLOUR, .is_planar = true, .tile = 32, .compression = COMPRESSION_LZW, .has_overview = true},
        {PHOTO_PLACE, BYTES, .channels = 3, .photometric = PHOTOMETRIC_YCBCR, .compression = COMPRESSION_JPEG,
         .tile = 32, .has_mask = true},
        {PHOTO_PLACE, BYTES, .channels = 4, .photometric = PHOTOMETRIC_RGB, .extra = 1 + EXTRASAMPLE_UNASSALPHA},
        {PHOTO_PLACE, BYTES, .channels = 4, .photometric = PHOTOMETRIC_RGB, .extra = 1 + EXTRASAMPLE_UNSPECIFIED},
        {COLOUR, .keys = UTM_KEYS, .matrix = {2, 0, 0, 1115, 0, 4, 0, 8610, [15] = 1}, .is_south_up = true},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        tuss_drape *drape;
        assert_result(try_drape(forms[i], &drape), TUSS_OK);
        tuss_terrain_image image = tuss_drape_get(drape);
        assert_values(image.min, 1e-9, 100, 200);
        assert_values(image.max, 1e-9, 240, 380);
        for (uint32_t at = 0; at < 70 * 45; at++) {
            bool is_hidden = at % 70 < 5 && (forms[i].has_mask || forms[i].extra > 1);
            double red = hills(at % 70, at / 70);
            assert_int_equal(image.pixels[4 * at + 3], is_hidden ? 0 : 255);
            if (!is_hidden)
                assert_values(image.pixels + 4 * at, forms[i].has_mask ? 5 : 0, red, red - 30, red - 60);
        }
        tuss_drape_close(drape);
    }
}

static double stripes(uint32_t column, uint32_t row) {
    return 60 + (column + row) % 190;
}

static void test_other_drapes(void **state) {
    (void)state;
    load_tiff((TiffForm){PLACED});
    tuss_drape *drape;
    assert_result(
        try_drape((TiffForm){PHOTO_PLACE, BYTES, .width = 17000, .height = 140, .value = stripes, .tile = 64}, &drape),
        TUSS_OK);
    for (uint32_t row = 0; row < 140; row++)
        assert_near(tuss_drape_get(drape).pixels[4 * (17000 * row + 16999)], stripes(16999, row), 0);
    tuss_drape_close(drape);
    write_png("photo.png", (PngForm){2, 1, PNG_COLOR_TYPE_RGB, 8}, "abcdef");
    assert_result(tuss_drape_open(map, "photo.png", &drape), TUSS_OK);
    assert_memory_equal(tuss_drape_get(drape).pixels, "abc\377def\377", 8);
    assert_values(tuss_drape_get(drape).max, 0, 0, 0);
    tuss_drape_close(drape);
    assert_failure(try_drape((TiffForm){COLOUR, .keys = DEGREE_KEYS, .scale = {1e-4, 1e-4}, .tie = {[3] = 9}}, &drape),
                   TUSS_ERROR_UNSUPPORTED, "reproject");
    assert_failure(try_drape((TiffForm){COLOUR, .keys = UTM_KEYS, .scale = {1, 1}, .tie = {[3] = 9}}, &drape),
                   TUSS_ERROR_FORMAT, "wholly outside map.tif");
    assert_null(drape);
}

static void test_files_of_six_numbers(void **state) {
    (void)state;
    write_text("map.tfw", "30,0\r\n0\r\n0.0\r\n  -20\r\n1015\r\n+8.99e3\r\n");
    load_tiff((TiffForm){.format = SAMPLEFORMAT_UINT});
    assert_hills(1, 0, 0);
    assert_values(map_info.spacing, 0, 30, 20);
    assert_values(map_info.map_min, 0, 1015, 8110);
    write_png("PHOTO.PNG", (PngForm){2, 1, PNG_COLOR_TYPE_RGB, 8}, "abcdef");
    write_text("PHOTO.PGW", "10 0 0 -10 1120 8785");
    tuss_drape *drape;
    assert_result(tuss_drape_open(map, "PHOTO.PNG", &drape), TUSS_OK);
    assert_values(tuss_drape_get(drape).min, 1e-9, 100, 200);
    assert_values(tuss_drape_get(drape).max, 1e-9, 120, 210);
    tuss_drape_close(drape);
    write_text("map.tfw", "30 0 0");
    assert_failure(try_map("map.tif", DEFAULTS), TUSS_ERROR_FORMAT, "map.tfw, which places it, does not hold six");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(test_every_layout_gives_the_same_heights),
        MAP_TEST(test_large_files_are_cut_into_jobs),
        MAP_TEST(test_units),
        MAP_TEST(test_masks_and_sparse_files),
        MAP_TEST(test_refusals),
        MAP_TEST(test_real_file),
        MAP_TEST(test_photographs_keep_their_extent),
        MAP_TEST(test_other_drapes),
        MAP_TEST(test_files_of_six_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
