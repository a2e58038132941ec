/* World files, as far as they need no device. */
#include "io/maps/open_world.h"

#include <png.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TERRAIN "`terrain`: {`heightmap`: `maps\\\\hills.tif`, `position`: [100, -50, 200]}, "
#define TERRAIN_WITH(members) "`terrain`: {`heightmap`: `maps/hills.tif`, " members "}"
#define MODEL_WITH(members) "`models`: [{`file`: `pair.gltf`, " members "}]"

/* The terrain's first sample is at easting 1015 and northing 8990. The model is a triangle with the unit points of X,
 * Y and Z for corners, and the same again 1 m higher. */
static int enter(void **state) {
    int result = scratch_enter(state);
    mkdir("site", 0700);
    mkdir("site/maps", 0700);
    write_tiff("site/maps/hills.tif", (TiffForm){.keys = UTM_KEYS, .scale = {30, 20}, .tie = {0, 0, 0, 1000, 9000}});
    write_png("site/grey.png", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "abcd");
    write_file("site/pair.bin", (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9 * sizeof(float));
    write_json(
        "site/pair.gltf",
        "{`asset`: {`version`: `2.0`}, `scenes`: [{`nodes`: [0, 1]}], `nodes`: [{`mesh`: 0}, {`mesh`: 0, "
        "`translation`: [0, 1, 0]}], `meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}}]}], `accessors`: "
        "[{`bufferView`: 0, `componentType`: 5126, `count`: 3, `type`: `VEC3`}], `bufferViews`: [{`buffer`: 0, "
        "`byteLength`: 36}], `buffers`: [{`uri`: `pair.bin`, `byteLength`: 36}]}");
    return result;
}

static tuss_result open_world(const char *asset_root) {
    close_world();
    forget_log();
    keep_seed("world", "site/w.json");
    return tuss_world_open(&(tuss_world_desc){test_host, "site/w.json", asset_root}, &world);
}

static tuss_result try_world(const char *members) {
    char text[2000];
    (void)snprintf(text, sizeof text, "{`version`: 1, %s}", members);
    write_json("site/w.json", text);
    return open_world(NULL);
}

static tuss_gltf_info load_world(const char *members) {
    try_world(members);
    assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
    return tuss_world_get_info(world);
}

static tuss_camera camera_at(uint32_t index, double seconds) {
    tuss_named_camera camera;
    assert_result(tuss_world_get_camera(world, index, seconds, &camera), TUSS_OK);
    return camera.camera;
}

static void test_models_are_counted_bounded_and_named(void **state) {
    (void)state;
    tuss_gltf_info info = load_world(
        "`models`: [{`file`: `pair.gltf`, `placements`: []}, {`file`: `./pair.gltf`}, {`file`: `pair.gltf`, `name`: "
        "`tower`, `scale`: 2, `placements`: [[5, 6], {`position`: [-10, -3, 0], `yaw`: 90, `scale`: [4, 1, 1], `name`: "
        "`west`}]}]");
    assert_values(((double[]){(double)info.instances, (double)info.instance_triangles, info.cameras}), 0, 6, 6, 0);
    assert_values(info.bounds_min, 1e-5, -10, -3, -8);
    assert_values(info.bounds_max, 1e-5, 7, 4, 8);
    tuss_gltf_origin origin = tuss_world_find_origin(world, 6);
    assert_values(((uint32_t[]){origin.first_id, origin.count, origin.node}), 0, 5, 2, 1);
    assert_string_equal(origin.name, "west");
    assert_string_equal(origin.group, "tower");
    assert_string_equal(tuss_world_find_origin(world, 1).group, "./pair.gltf");
    assert_int_equal(tuss_world_find_origin(world, 7).count, 0);
    assert_null(tuss_world_get_heightmap(world));
}

static void test_map_coordinates_and_the_ground(void **state) {
    (void)state;
    tuss_gltf_info info = load_world(
        TERRAIN "`cameras`: [{`coordinates`: `map`, `position`: [1315, 8890, 700]},"
                "{`coordinates`: `map`, `on_ground`: true, `position`: [1315, 8890, 2]},"
                "{`on_ground`: true, `position`: [422.5, 0, 305]}, {`on_ground`: true, `position`: [2170, 0, 1080]}]");
    assert_values(info.bounds_min, 0, 100, tuss_heightmap_get_info(tuss_world_get_heightmap(world)).height_min - 50,
                  200);
    assert_values(camera_at(0, 0).position, 1e-9, 400, 650, 300);
    assert_values(camera_at(1, 0).position, 1e-9, 400, hills(10, 5) - 48, 300);
    assert_near(camera_at(2, 0).position[1], (hills(10, 5) + 2 * hills(11, 5) + hills(11, 6)) / 4 - 50, 1e-9);
    assert_near(camera_at(3, 0).position[1], hills(69, 44) - 50, 1e-9);
    assert_string_equal(tuss_world_find_origin(world, 1).name, "terrain");
}

static void test_flights(void **state) {
    (void)state;
    tuss_gltf_info info = load_world(
        TERRAIN
        "`cameras`: [{`name`: `dolly`, `fov`: 30, `flight`: ["
        "{`time`: 1, `eye`: [0, 0, 0], `target`: [0, 0, -1]}, {`time`: 2, `eye`: [10, 0, 0], `target`: [10, 0, -1]},"
        "{`time`: 4, `eye`: [30, 0, 0], `target`: [30, 0, -1]}, {`time`: 5, `eye`: [30, 0, 0], `target`: [30, 0, -1],"
        "`fov`: 90}]},"
        "{`flight`: [{`time`: 0, `position`: [0, 0, 0]}, {`time`: 2, `position`: [0, 0, 0], `rotation`: [0, -1, 0, "
        "-1]}]},"
        "{`on_ground`: true, `flight`: [{`time`: 0, `position`: [100, 50, 300]}, {`time`: 6, `position`: [1900, 50, "
        "300]}]}]");
    assert_values(((double[]){info.cameras, info.animations, info.duration}), 0, 3, 3, 6);
    const double path[][2] = {{-1, 0}, {1, 0}, {1.5, 5}, {2, 10}, {4, 30}, {4.5, 30}, {9, 30}};
    for (size_t i = 0; i < COUNT_OF(path); i++) {
        assert_values(camera_at(0, path[i][0]).position, 1e-9, path[i][1], 0, 0);
        assert_values(camera_at(0, path[i][0]).rotation, 1e-6, 0, 0, 0, 1);
    }
    /* It comes to rest with no jolt. */
    assert_near(camera_at(0, 3.99).position[0], 30, 0.01);
    assert_near(camera_at(0, 3).vertical_fov * 3, camera_at(0, 5).vertical_fov, 1e-6);
    /* Half of a quarter turn, the short way. */
    assert_near(camera_at(1, 1).rotation[1] / camera_at(1, 1).rotation[3], sqrt(2) - 1, 1e-6);
    for (uint32_t column = 0; column <= 60; column++)
        assert_near(camera_at(2, column / 10.0).position[1], hills(column, 5), 1e-6);
    assert_failure(tuss_world_get_camera(world, 3, 0, &(tuss_named_camera){0}), TUSS_ERROR_ARGUMENT, "no camera 3");
}

static void test_wrong_worlds(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"`terain`: {}", "site/w.json: line 1, column 16: terain is not a known key; did you mean \"terrain\"?"},
        {"`terrain`: {}", "terrain lacks \"heightmap\""},
        {TERRAIN_WITH("`heightRange`: [0, 1]"), "did you mean \"height_range\"?"},
        {TERRAIN_WITH("`height_range`: [5, 1]"), "terrain.height_range is 5 to 1"},
        {TERRAIN_WITH("`spacing`: 0"), "terrain.spacing is 0, but must be a number from 1e-06"},
        {TERRAIN_WITH("`patch_cells`: 48"), "32, 64, 128 or 256"},
        {TERRAIN_WITH("`position`: [15999999, 0, 0]"), "terrain.position takes the terrain past"},
        {TERRAIN_WITH("`splat`: `a`, `photograph`: `b`"), "together with \"splat\""},
        {TERRAIN_WITH("`layers`: [{}, {`channel`: `red`}]"), "terrain.layers[1].channel needs a \"splat\""},
        {TERRAIN_WITH("`layers`: [{`color`: [200, 0, 0]}]"), "terrain.layers[0].color[0] is 200"},
        {TERRAIN_WITH("`holes`: [{`center`: [0, 0]}]"), "terrain.holes[0] lacks a \"radius\""},
        {TERRAIN_WITH("`holes`: [{`center`: [-99, 0], `radius`: 9}]"), "wholly off the terrain"},
        {"`models`: [{`file`: `models\\tree.glb`}]", "models[0].file holds a control character"},
        {"`models`: [{`file`: `C:\\\\tree.glb`}]", "relative to this file"},
        {MODEL_WITH("`on_ground`: true"), "models[0].on_ground needs a \"terrain\""},
        {MODEL_WITH("`placements`: [[0, 0], 3]"),
         "models[0].placements[1] is 3, but must be an object, or a list of 2 to 3"},
        {MODEL_WITH("`scale`: [1, 0, 1]"), "models[0].scale makes a scale of 0"},
        {TERRAIN MODEL_WITH("`on_ground`: true, `placements`: [[99, 300]]"),
         "placements[0] is off the terrain or in a hole; x runs from 100 to 2170, and z from 200 to 1080"},
        {TERRAIN MODEL_WITH("`on_ground`: true, `coordinates`: `map`, `placements`: [{`position`: [8500, 2000]}]"),
         "the map runs from 1015 to 3085 eastward"},
        {"`terrain`: {`heightmap`: `grey.png`}, " MODEL_WITH("`coordinates`: `map`"), "have no map coordinates"},
        {"`cameras`: [{`flight`: [{`time`: 1, `position`: [0, 0, 0]}, {`time`: 1, `position`: [0, 0, 0]}]}]",
         "cameras[0].flight[1].time is 1, but must be after"},
        {"`cameras`: [{`position`: [0, 0, 0], `flight`: [{`time`: 0}]}]", "belongs in the keys"},
        {"`light`: {`toward_sun`: [0, 0, 0]}", "light.toward_sun is zero"},
        {"`light`: {`sun_azimuth`: 5}", "needs \"sun_elevation\""},
        {"`asset`: {}", "it is glTF"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_failure(try_world(cases[i][0]), TUSS_ERROR_FORMAT, cases[i][1]);
        assert_null(world);
    }
    write_json("site/w.json", "{}");
    assert_failure(open_world(NULL), TUSS_ERROR_FORMAT, "the file lacks \"version\"");
    write_json("site/w.json", "{`rivers`: [], `version`: 2}");
    assert_failure(open_world(NULL), TUSS_ERROR_UNSUPPORTED, "version is 2, and only version 1 is read");
}

static void test_paths_stay_inside_the_asset_root(void **state) {
    (void)state;
    assert_failure(try_world("`terrain`: {`heightmap`: [`maps`, `b.tif`]}"), TUSS_ERROR_FILE,
                   "terrain.heightmap[1] \"b.tif\" cannot be read");
    write_tiff("outside.tif", (TiffForm){0});
    assert_int_equal(symlink("../outside.tif", "site/link.tif"), 0);
    assert_failure(try_world("`terrain`: {`heightmap`: `link.tif`}"), TUSS_ERROR_FILE, "leaves the asset root");
    assert_failure(try_world("`terrain`: {`heightmap`: `../outside.tif`}"), TUSS_ERROR_FILE, "--asset-root");
    assert_result(open_world("."), TUSS_OK);
}

static void test_files_that_nothing_names_stay_inside_it_too(void **state) {
    (void)state;
    write_text("outside.pgw", "7 0 0 -7 1100 8900");
    assert_int_equal(symlink("../outside.pgw", "site/grey.pgw"), 0);
    assert_failure(try_map("site/grey.png", DEFAULTS), TUSS_ERROR_FILE, "\"grey.pgw\" leaves the asset root");
    assert_failure(try_world(TERRAIN_WITH("`photograph`: `grey.png`")), TUSS_ERROR_FILE, "--asset-root");
    assert_result(open_world("."), TUSS_OK);
    load_map("site/grey.png", (tuss_heightmap_desc){.asset_root = "."});
    assert_near(map_info.spacing[0], 7, 0);

    write_tiff("outside.tif", (TiffForm){.keys = UTM_KEYS, .scale = {30, 20}, .tie = {0, 0, 0, 3100, 9000}});
    assert_int_equal(symlink("../../outside.tif", "site/maps/east.tif"), 0);
    assert_failure(try_world("`terrain`: {`heightmap`: `maps`}"), TUSS_ERROR_FILE,
                   "\"east.tif\" leaves the asset root");
    assert_result(open_world("."), TUSS_OK);
    assert_int_equal(tuss_heightmap_get_info(tuss_world_get_heightmap(world)).width, 140);
}

/* Opening a pipe would wait for a writer, or else wake one. */
static void test_nothing_is_read_from_a_pipe(void **state) {
    (void)state;
    assert_int_equal(mkfifo("site/pipe", 0600) | mkfifo("site/grey.pgw", 0600), 0);
    assert_int_equal(symlink("../pipe", "site/maps/link.tif"), 0);
    static const char *const worlds[] = {
        "`terrain`: {`heightmap`: `pipe`}",
        "`terrain`: {`heightmap`: `maps`}",
        "`terrain`: {`heightmap`: `grey.png`}",
        TERRAIN_WITH("`photograph`: `pipe`"),
        "`models`: [{`file`: `pipe`}]",
        "`crowds`: [{`model`: `pipe`, `count`: 1}]",
        "`sky`: {`panorama`: `pipe`}",
        "`vegetation`: {`species`: [{`name`: `a`, `file`: `pair.gltf`}], `surveys`: [{`file`: `pipe`}]}",
        TERRAIN "`vegetation`: {`species`: [{`name`: `a`, `file`: `pair.gltf`}], `layers`: [{`species`: `a`, "
                "`density`: 1, `map`: `pipe`}]}",
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_failure(try_world(worlds[i]), TUSS_ERROR_FILE, "not a regular file");
}

static tuss_result open_and_close(void) {
    tuss_result result = open_world(NULL);
    close_world();
    return result;
}

static void test_no_memory(void **state) {
    (void)state;
    load_world(
        TERRAIN_WITH("`splat`: `grey.png`, `layers`: [{`texture`: `grey.png`, `channel`: `red`}], `holes`: "
                     "[{`center`: [0, 0], `size`: [5, 5]}]") ", `light`: {}, `cameras`: [{`name`: `a`, `position`: [0, "
                                                             "0, 0]}], " MODEL_WITH("`placements`: [{`position`: [0, "
                                                                                    "0], `name`: `a`}]"));
    close_world();
    assert_survives_no_memory(open_and_close);
}

#define WORLD_TEST(function) cmocka_unit_test_setup_teardown(function, enter, world_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_models_are_counted_bounded_and_named),
        WORLD_TEST(test_map_coordinates_and_the_ground),
        WORLD_TEST(test_flights),
        WORLD_TEST(test_wrong_worlds),
        WORLD_TEST(test_paths_stay_inside_the_asset_root),
        WORLD_TEST(test_files_that_nothing_names_stay_inside_it_too),
        WORLD_TEST(test_nothing_is_read_from_a_pipe),
        WORLD_TEST(test_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
