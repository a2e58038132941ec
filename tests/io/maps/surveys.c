/* A world file's vegetation, and surveys as spreadsheets export them. */
#include "io/maps/open_world.h"
#include "io/world/csv.h"
#include "io/world/rules.h"

#include <stdio.h>
#include <string.h>

#define SPECIES "`species`: [{`name`: `Birch`, `file`: `tree.gltf`}, {`name`: `F\u00f6hre`, `file`: `tree.gltf`}]"
#define SURVEY "`vegetation`: {" SPECIES ", `surveys`: [{`file`: `trees.csv`}]}"
#define TERRAIN "`terrain`: {`heightmap`: `hills.tif`}, "

/* The terrain's first sample is at easting 1015 and northing 8990. The tree is 1 m tall. */
static int enter(void **state) {
    int result = scratch_enter(state);
    write_tiff("hills.tif", (TiffForm){.keys = UTM_KEYS, .scale = {30, 20}, .tie = {0, 0, 0, 1000, 9000}});
    write_file("tree.bin", (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9 * sizeof(float));
    write_json("tree.gltf",
               "{`asset`: {`version`: `2.0`}, `scenes`: [{`nodes`: [0]}], `nodes`: [{`mesh`: 0}], `meshes`: "
               "[{`primitives`: [{`attributes`: {`POSITION`: 0}}]}], `accessors`: [{`bufferView`: 0, `componentType`: "
               "5126, `count`: 3, `type`: `VEC3`}], `bufferViews`: [{`buffer`: 0, `byteLength`: 36}], `buffers`: "
               "[{`uri`: `tree.bin`, `byteLength`: 36}]}");
    return result;
}

static tuss_result try_world(const char *members) {
    char text[1000];
    (void)snprintf(text, sizeof text, "{`version`: 1, %s}", members);
    write_json("w.json", text);
    close_world();
    forget_log();
    keep_seed("world", "w.json");
    return tuss_world_open(&(tuss_world_desc){test_host, "w.json"}, &world);
}

static tuss_gltf_info load_world(const char *members) {
    try_world(members);
    assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
    return tuss_world_get_info(world);
}

static void assert_plant(uint32_t id, uint32_t line, const char *name, const char *species) {
    tuss_gltf_origin origin = tuss_world_find_origin(world, id);
    assert_values(((uint32_t[]){origin.first_id, origin.count, origin.node}), 0, id, 1, line);
    assert_string_equal(origin.name, name);
    assert_string_equal(origin.group, species);
}

/* Without a terrain, the bounds reach half the tallest plant's height past the plants. */
static void assert_two_trees(uint32_t first_line, uint32_t second_line) {
    tuss_gltf_info info = load_world(SURVEY);
    assert_int_equal(info.instances, 2);
    assert_values(info.bounds_min, 1e-6, -2.5 - 6, 0, -4 - 6);
    assert_values(info.bounds_max, 1e-6, 1200.25 + 6, 12, 3 + 6);
    assert_plant(70, first_line, "70", "Birch");
    assert_plant(9, second_line, "9", "F\u00f6hre");
}

static void test_dialects(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t lines[2];
    } files[] = {
        {"id,x,z,species,height\n70,-2.5,3,Birch,12\n9,1200.25,-4,F\u00f6hre,\n", {2, 3}},
        {"\ufeffID;X;Z;Species;Height (m);;\r\n70;-2,5;3;birch;12,0;;\r\n;;;;;;\r\n9;1.200,25;-4;F\u00f6hre;2", {2, 4}},
        {"sep=|\nNo|x|z|Kind|Height (cm)\n70|-2.5|3|BIRCH|1200\n9|1,200.25|-4|F\xf6hre|80\n", {3, 4}},
        {"note\tspecies\tz\tx\theight_m\tid\r\"two\rlines\"\tBirch\t3\t-2.5\t1.2E1\t70\r\tF\u00f6hre\t-4\t1200.25\t\t9",
         {2, 4}},
        {"\"id\",\"x\",\"z\",\"species\",\"height\",\"a;b;c;d;e;f;g\"\n 70 , \"-2,5\" ,3,\"Birch\",12,\"5\"\" thick\"\n"
         "9,\"1 200,25\",\u22124,F\u00f6hre\n\n",
         {2, 3}},
        {"Trees, north wood, 2020\nDate:;1 May\n\nid;x;z;species;height\n70;-2,5;3;Birch;12\n9;1200,25;-4;F\u00f6hre;\n"
         "Total:;1197,75;-1;;12\n",
         {5, 6}},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_text("trees.csv", files[i].text);
        assert_two_trees(files[i].lines[0], files[i].lines[1]);
    }
    const char text[] = "id\tx\tz\tspecies\theight\r\n70\t-2.5\t3\tBirch\t12\r\n9\t1200.25\t-4\tF\xf6hre\t1\r\n";
    for (size_t low = 0; low < 2; low++) {
        uint8_t bytes[2 * sizeof text] = {low ? 0xfe : 0xff, low ? 0xff : 0xfe};
        for (size_t i = 0; text[i]; i++)
            bytes[2 + 2 * i + low] = (uint8_t)text[i];
        write_file("trees.csv", bytes, sizeof bytes);
        assert_two_trees(2, 3);
    }
}

static void test_numbers(void **state) {
    (void)state;
    const struct {
        const char *cell;
        double value;
    } good[] = {{"0", 0},
                {"+.5", 0.5},
                {"5,", 5},
                {"1,234,567", 1234567},
                {"1'234.5", 1234.5},
                {"1,5e-3", 1.5e-3},
                {"90\u00b0", 90},
                {"5412345.678", 5412345.678}};
    double value;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(csv_number(good[i].cell, false, &value));
        assert_near(value, good[i].value, 1e-9);
    }
    const char *const bad[] = {"", "-", ".", "1.2.3", "1 2", "12 m", "nan", "1e", "1e999", "#N/A", "0x10"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(csv_number(bad[i], false, &value));
}

static void test_a_mark_is_decimal_or_between_thousands(void **state) {
    (void)state;
    const struct {
        const char *text, *members;
        double x; /* the greatest; 0 if the file leaves it open */
    } files[] = {
        {"x,z\n\"14,500\",0\n1.5,0", "", 14500},
        {"x;z\n14.500;0\n1.250,5;0", "", 14500},
        {"x;z\n14.500;0\n-1.000.000;0", "", 14500},
        {"x,z\n14.500,0", "", 14.5},
        {"x;z\n14,500;0", "", 14.5},
        {"x;z\n14.500;0.5", "", 14.5},
        {"x,z\n\"14,500\",0\n\"0,125\",0", "", 14.5},
        {"x,z\n\"14,500\",0", "", 0},
        {"x;z\n14.500;0,5", "", 0},
        {"x;z\n14.500;0\n1,5;0\n1.5;0", "", 0},
        {"x,z\n\"14,500\",0", ", `decimal_mark`: `.`", 14500},
        {"x,z\n\"14,500\",0", ", `decimal_mark`: `,`", 14.5},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char members[300];
        (void)snprintf(members, sizeof members,
                       "`vegetation`: {" SPECIES ", `surveys`: [{`file`: `trees.csv`, `species`: `birch`%s}]}",
                       files[i].members);
        write_text("trees.csv", files[i].text);
        if (files[i].x == 0)
            assert_failure(try_world(members), TUSS_ERROR_FORMAT, "500\", which may have decimals or thousands");
        else
            assert_near(load_world(members).bounds_max[0], files[i].x + 0.5, 1e-9);
    }
    write_text("trees.csv", "id,x,z,species\n\"14,000\",0,0,birch");
    load_world(SURVEY);
    assert_plant(14000, 2, "14,000", "Birch");
}

/* A surrogate has the shape of UTF-8, and JSON could not hold it. */
static void test_names_are_always_utf8(void **state) {
    (void)state;
    write_text("trees.csv", "id,x,z,species\n\xed\xa0\xa9,0,0,birch");
    load_world(SURVEY);
    assert_plant(1, 2, "\u00ed\u00a0\u00a9", "Birch");
    write_text("trees.csv", "x,z,species\n0,0,Fo\u0308hre");
    assert_failure(try_world(SURVEY), TUSS_ERROR_FORMAT, "an accent that is stored apart from its letter");
    write_text("trees.csv", "x,z,species\n0,0,%n\x1b\xc2\x9b\u2028\u00f6");
    assert_failure(try_world(SURVEY), TUSS_ERROR_FORMAT, "the species is \"%n???\u00f6\"");
}

static void test_all_weights_are_read(void **state) {
    (void)state;
    json_t *layer = json_loads("{\"weights\": [1, 2, 3, 4, 5, 6, 7, 8]}", JSON_DECODE_INT_AS_REAL, NULL);
    float weights[TUSS_LAYER_SPECIES_LIMIT] = {0};
    assert_int_equal(floats_of(layer, "weights", COUNT_OF(weights), weights), 8);
    assert_values(weights, 0, 1, 2, 3, 4, 5, 6, 7, 8);
    json_decref(layer);
}

static void test_ids_of_a_whole_world(void **state) {
    (void)state;
    write_text("trees.csv", "Tag,Easting,Northing,Tree\n5,1315,8890,birch\nT-17,1015,8990,\n");
    load_world(TERRAIN "`models`: [{`file`: `tree.gltf`, `name`: `hut`}], `vegetation`: {" SPECIES
                       ", `surveys`: [{`file`: `trees.csv`, `columns`: {`species`: `tree`}, `species`: `f\u00f6hre`}],"
                       "`layers`: [{`name`: `wood`, `species`: [`birch`], `density`: 0.01}], `wind`: {`speed`: 3}}");
    assert_plant(5, 2, "5", "Birch");
    assert_plant(6, 3, "T-17", "F\u00f6hre");
    assert_string_equal(tuss_world_find_origin(world, 4).group, "");
    assert_string_equal(tuss_world_find_origin(world, 7).name, "terrain");
    assert_string_equal(tuss_world_find_origin(world, 8).name, "wood");
    assert_string_equal(tuss_world_find_origin(world, 9).group, "hut");
}

static void test_bad_rows_are_named_by_their_line(void **state) {
    (void)state;
#define GOOD "id,x,z,species,height\n1,0,0,birch,9\n\n"
    const char *const files[][2] = {
        {GOOD "2,east,0,birch,9", "trees.csv: line 4: x is \"east\", but must be a number"},
        {GOOD "2,0,,birch,9", "line 4: z is \"\""},
        {GOOD "2,0,0,oak,9", "line 4: the species is \"oak\""},
        {GOOD "2,0,0,birch,-9", "line 4: the height is -9 m"},
        {GOOD "2,0,0,birch,9,5", "line 4: it has 6 cells, but there are 5 titles"},
        {GOOD "2,0,0,\"birch,9\n3,0,0,birch,9", "line 4: cell 4 opens a quote"},
        {GOOD "1,5,5,birch,9", "line 4: the id 1 is also that of line 2"},
        {GOOD "2,-50,0,birch,9", "line 4: there is no ground at x -50, z 0"},
        {"id,species\n1,birch", "line 1: the titles lack a position"},
        {"x,z\n1,1", "line 1: the titles lack \"species\""},
        {"x,z,species,height (yd)\n", "line 1: the unit of the column \"height (yd)\""},
        {"PK\3\4", "it is a workbook"},
        {"", "trees.csv: it is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_text("trees.csv", files[i][0]);
        assert_failure(try_world(TERRAIN SURVEY), TUSS_ERROR_FORMAT, files[i][1]);
    }
    write_text("trees.csv", "easting,northing,species\n");
    assert_failure(try_world(SURVEY), TUSS_ERROR_FORMAT, "no terrain with map coordinates");
}

static void test_wrong_layers(void **state) {
    (void)state;
#define LAYER(members) TERRAIN "`vegetation`: {" SPECIES ", `layers`: [{`density`: 1, " members "}]}"
    const char *const worlds[][2] = {
        {LAYER("`species`: `oak`"), "layers[0].species"},
        {LAYER("`species`: [`birch`], `weights`: [1, 2]"), "layers[0].weights"},
        {LAYER("`species`: `birch`, `scale`: [2, 1]"), "must be the least, and then the greatest"},
        {LAYER("`species`: `birch`, `area`: [-9, 0, 5, 5]"), "reaches past the vegetation's"},
        {"`vegetation`: {" SPECIES "}", "needs an \"area\""},
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_failure(try_world(worlds[i][0]), TUSS_ERROR_FORMAT, worlds[i][1]);
}

static void test_a_row_of_flat_plants_has_an_area(void **state) {
    (void)state;
    write_text("trees.csv", "x,z,species\n0,0,Birch\n5,0,Birch\n");
    write_file("tree.bin", (float[]){1, 0, 0, 0, 0, 0, 0, 0, 1}, 9 * sizeof(float));
    tuss_gltf_info info = load_world(SURVEY);
    assert_true(info.bounds_min[2] < info.bounds_max[2]);
}

static void test_a_large_survey(void **state) {
    (void)state;
    enum { ROWS = 300000 };
    FILE *file = fopen("trees.csv", "w");
    assert_non_null(file);
    (void)fputs("Tree ID;Easting;Northing;Species;Height;Azimuth\r\n", file);
    for (int i = 0; i < ROWS; i++)
        (void)fprintf(file, "%d;%d,25;%d,5;Birch;%d;%d\r\n", 3 * (ROWS - i), 1020 + i % 600, 8200 + i / 600, 5 + i % 20,
                      i % 360);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(load_world(TERRAIN SURVEY).instances, ROWS);
    assert_plant(3, ROWS + 1, "3", "Birch");
    assert_plant(3 * ROWS, 2, "900000", "Birch");
    assert_plant(3000, ROWS - 998, "3000", "Birch");
}

static tuss_result open_and_close(void) {
    tuss_result result = tuss_world_open(&(tuss_world_desc){test_host, "w.json"}, &world);
    close_world();
    return result;
}

static void test_no_memory(void **state) {
    (void)state;
    write_text("trees.csv", "x,z,species\n1,1,F\xf6hre\n");
    load_world(SURVEY);
    close_world();
    assert_survives_no_memory(open_and_close);
}

#define SURVEY_TEST(function) cmocka_unit_test_setup_teardown(function, enter, world_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        SURVEY_TEST(test_dialects),
        SURVEY_TEST(test_numbers),
        SURVEY_TEST(test_a_mark_is_decimal_or_between_thousands),
        SURVEY_TEST(test_names_are_always_utf8),
        SURVEY_TEST(test_all_weights_are_read),
        SURVEY_TEST(test_ids_of_a_whole_world),
        SURVEY_TEST(test_bad_rows_are_named_by_their_line),
        SURVEY_TEST(test_wrong_layers),
        SURVEY_TEST(test_a_row_of_flat_plants_has_an_area),
        SURVEY_TEST(test_a_large_survey),
        SURVEY_TEST(test_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
