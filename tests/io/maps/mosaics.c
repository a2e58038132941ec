/* Tiles that join, and samples that have no data. */
#include "io/maps/support.h"

#include <float.h>
#include <stdio.h>
#include <sys/stat.h>

static double mark;

static TiffForm tile_at(uint32_t column, uint32_t row, uint32_t side) {
    return (TiffForm){side,
                      side,
                      column,
                      row,
                      .keys = UTM_KEYS,
                      .scale = {10, 10},
                      .tie = {0, 0, 0, 5000 + 10.0 * column, 9000 - 10.0 * row}};
}

static void test_tiles_join_by_their_coordinates(void **state) {
    (void)state;
    for (uint32_t overlap = 0; overlap < 3; overlap++) {
        write_tiff("a.tif", tile_at(20, 20, 20 + overlap));
        write_tiff("b.tif", tile_at(0, 0, 20 + overlap));
        write_tiff("c.tif", tile_at(20, 0, 20 + overlap));
        TiffForm odd = tile_at(0, 20, 20 + overlap);
        odd.format = overlap == 2 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT;
        odd.bits = overlap == 2 ? 32 : 16;
        write_tiff("d.tif", odd);
        load_map("a.tif|b.tif|c.tif|d.tif", DEFAULTS);
        assert_quiet();
        assert_values(((double[]){map_info.width, map_info.height, map_info.files}), 0, 40 + overlap, 40 + overlap, 4);
        assert_near(map_info.map_min[0], 5005, 0);
        assert_near(map_info.map_max[1], 8995, 0);
        assert_hills(1, 0, 0);
    }
}

static void test_hgt_tiles_join_across_the_date_line(void **state) {
    (void)state;
    write_hgt("S01W180.hgt", 31, 30, 30);
    write_hgt("S01E179.hgt", 31, 0, 30);
    write_hgt("N00E179.hgt", 31, 0, 0);
    write_tiff("N00W180.tif", (TiffForm){31, 31, 30, 0, .keys = {{1024, 2}, {1025, 2}, {2048, 4326}},
                                         .scale = {1.0 / 30, 1.0 / 30}, .tie = {0, 0, 0, -180, 1}});
    write_text("._N00E179.hgt", "a resource fork");
    write_text("notes.txt", "not a tile");
    load_map(".", DEFAULTS);
    assert_values(((double[]){map_info.width, map_info.height}), 0, 61, 61);
    assert_hills(1, 0, 0);
    double metres[2];
    assert_true(tuss_heightmap_locate(map, (double[]){-179.5, -1}, metres));
    assert_values(metres, 1e-6, 45 * map_info.spacing[0], 60 * map_info.spacing[1]);
}

static void write_ring_of_tiles(void) {
    for (uint32_t i = 0; i < 9; i++) {
        char path[16];
        (void)snprintf(path, sizeof path, "%u.tif", i);
        if (i != 4)
            write_tiff(path, tile_at(i % 3 * 16, i / 3 * 16, 16));
    }
}

static void test_a_missing_tile_is_a_hole(void **state) {
    (void)state;
    write_ring_of_tiles();
    load_map("./", DEFAULTS);
    assert_int_equal(map_info.hole_samples, 16 * 16);
    assert_true(isnan(height_at(16, 31)));
    assert_near(height_at(15, 31), hills(15, 31), 0);
    load_map("0.tif|8.tif", (tuss_heightmap_desc){.voids = TUSS_VOIDS_FILL});
    assert_int_equal(map_info.filled_samples, 7 * 16 * 16);
    for (uint32_t i = 0; i < 48 * 48; i++)
        assert_near(height_at(i % 48, i / 48), 163.5, 63.5);
}

static void test_tiles_that_do_not_fit(void **state) {
    (void)state;
    write_tiff("a.tif", tile_at(0, 0, 20));
    static const struct {
        uint16_t system;
        float step;
        double east, north;
        tuss_result result;
        const char *message;
    } cases[] = {
        {32612, 10, 5200, 9000, TUSS_ERROR_UNSUPPORTED, "(EPSG:32612) is not that of a.tif (EPSG:32611); reproject"},
        {32611, 5, 5200, 9000, TUSS_ERROR_UNSUPPORTED, "its samples are 5 apart"},
        {32611, 10, 5203, 9000, TUSS_ERROR_UNSUPPORTED, "0.30 of a sample off"},
        {32611, 10, 405000, 409000, TUSS_ERROR_LIMIT, "far apart"},
        {32611, 10, 1e15, 9000, TUSS_ERROR_LIMIT, "past the limit"},
        {32611, 10, 0, 0, TUSS_ERROR_FORMAT, "b.tif: it has no map coordinates"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_tiff("b.tif", (TiffForm){.keys = {{1024, 1}, {3072, cases[i].system}},
                                       .scale = {cases[i].step, cases[i].step},
                                       .tie = {0, 0, 0, cases[i].east, cases[i].north}});
        assert_failure(try_map("a.tif|b.tif", DEFAULTS), cases[i].result, cases[i].message);
    }
    write_hgt("N34W118.hgt", 11, 0, 0);
    assert_failure(try_map("a.tif|N34W118.hgt", DEFAULTS), TUSS_ERROR_UNSUPPORTED, "reproject");
    mkdir("empty", 0700);
    assert_failure(try_map("empty", DEFAULTS), TUSS_ERROR_FILE, "holds no .tif");
}

static double plane(uint32_t column, uint32_t row) {
    return 500 + 2.0 * column + 3.0 * row;
}

/* A disc that spans two jobs of the fill, one sample, and a corner of 78 samples. */
static double pitted_plane(uint32_t column, uint32_t row) {
    bool is_void = hypot(column - 256.0, row - 20.0) < 12 || (column == 50 && row == 30) || column + row < 12;
    return is_void ? mark : plane(column, row);
}

static void test_voids_never_become_spikes(void **state) {
    (void)state;
    static const struct {
        uint16_t format, bits;
        double mark;
        const char *declared;
    } cases[] = {
        {SAMPLEFORMAT_INT, 16, 1234, "1234"},
        {SAMPLEFORMAT_INT, 16, -32768},
        {SAMPLEFORMAT_INT, 16, -32768, "0"},
        {SAMPLEFORMAT_INT, 16, -9999},
        {SAMPLEFORMAT_UINT, 16, 0, "0"},
        {SAMPLEFORMAT_UINT, 16, 65535},
        {SAMPLEFORMAT_INT, 32, INT32_MIN, "-2147483648"},
        {SAMPLEFORMAT_IEEEFP, 32, NAN, "nan"},
        {SAMPLEFORMAT_IEEEFP, 32, INFINITY},
        {SAMPLEFORMAT_IEEEFP, 32, -FLT_MAX, "-3.40282e+38"},
        {SAMPLEFORMAT_IEEEFP, 32, -8888.8, "-8888.8"},
        {SAMPLEFORMAT_IEEEFP, 64, -DBL_MAX, "-1.7976931348623157e+308"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mark = cases[i].mark;
        write_tiff("map.tif",
                   (TiffForm){280, 45, .value = pitted_plane, .format = cases[i].format, .bits = cases[i].bits,
                              .no_data = cases[i].declared, .keys = UTM_KEYS, .scale = {1, 1}});
        load_map("map.tif", DEFAULTS);
        assert_values(((double[]){(double)map_info.hole_samples, map_info.height_min, map_info.height_max}), 0, 78,
                      plane(12, 0), plane(279, 44));
        for (uint32_t at = 0; at < 280 * 45; at++)
            if (at % 280 + at / 280 >= 12)
                assert_near(height_at(at % 280, at / 280), plane(at % 280, at / 280), 1e-2);
    }
    uint64_t voids = map_info.hole_samples + map_info.filled_samples;
    load_map("map.tif", (tuss_heightmap_desc){.voids = TUSS_VOIDS_HOLE});
    assert_int_equal(map_info.hole_samples, voids);
    assert_true(isnan(height_at(50, 30)));
}

static void test_an_overlap_fills_the_voids_of_a_later_tile(void **state) {
    (void)state;
    TiffForm form = tile_at(0, 0, 40);
    write_tiff("a.tif", form);
    form.has_mask = true;
    form.value = plane;
    write_tiff("b.tif", form);
    load_map("a.tif|b.tif", DEFAULTS);
    assert_values(((double[]){height_at(4, 9), height_at(5, 9)}), 0, hills(4, 9), plane(5, 9));
}

static void test_real_voids(void **state) {
    (void)state;
    load_map(data_path("terrain/bigtujunga/bigtujunga_voids.tif"), DEFAULTS);
    assert_values(((double[]){map_info.height_min, map_info.height_max}), 0, 315, 2295);
    assert_int_equal(map_info.hole_samples, 120 * 121 / 2);
    assert_near((double)map_info.filled_samples, 3.1416 * 30 * 30, 30);
    assert_near(height_at(900, 200), (height_at(899, 200) + height_at(901, 200)) / 2, 10);
    /* Nowhere in or around the disc is the ground steeper than 60 degrees. */
    for (uint32_t row = 285; row < 355; row++)
        for (uint32_t column = 565; column < 635; column++)
            assert_values(((double[]){height_at(column + 1, row), height_at(column, row + 1)}), 52,
                          height_at(column, row), height_at(column, row));
}

static tuss_result open_ring(void) {
    tuss_result result = try_map(".", DEFAULTS);
    tuss_drape *drape = NULL;
    if (result == TUSS_OK)
        result = tuss_drape_open(map, "photo", &drape);
    tuss_drape_close(drape);
    tuss_heightmap_close(map);
    map = NULL;
    return result;
}

static void test_no_memory(void **state) {
    (void)state;
    write_ring_of_tiles();
    write_tiff("photo", (TiffForm){.format = SAMPLEFORMAT_UINT, .bits = 8, .has_mask = true});
    assert_survives_no_memory(open_ring);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(test_tiles_join_by_their_coordinates),
        MAP_TEST(test_hgt_tiles_join_across_the_date_line),
        MAP_TEST(test_a_missing_tile_is_a_hole),
        MAP_TEST(test_tiles_that_do_not_fit),
        MAP_TEST(test_voids_never_become_spikes),
        MAP_TEST(test_an_overlap_fills_the_voids_of_a_later_tile),
        MAP_TEST(test_real_voids),
        MAP_TEST(test_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
