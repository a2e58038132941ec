/* Every reader, with files that the host lends from memory. */
#include "io/maps/support.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/panorama.h>
#include <tussock/world.h>

typedef struct Lent {
    char path[64];
    uint8_t *block;
    tuss_file file;
} Lent;

static Lent shelf[16];
static size_t lent_count;
static atomic_int open_count;
static tuss_host host;

static bool open_file(void *user, const char *path, tuss_file *file) {
    (void)user;
    for (size_t i = 0; i < lent_count; i++) {
        if (strcmp(shelf[i].path, path) != 0)
            continue;
        *file = shelf[i].file;
        open_count++;
        return true;
    }
    return false;
}

static void close_file(void *user, const tuss_file *file) {
    (void)user;
    for (size_t i = 0; i < lent_count; i++)
        open_count -= shelf[i].file.data == file->data && shelf[i].file.size == file->size;
}

/* Takes the file "new" off the disk, and lends it from an address that is `shift` past an aligned one. */
static const void *lend(const char *folder, const char *name, size_t shift) {
    size_t size;
    uint8_t *bytes = read_file("new", &size);
    Lent *lent = &shelf[lent_count++];
    (void)snprintf(lent->path, sizeof lent->path, "%s%s", folder, name);
    lent->block = malloc(size + shift);
    lent->file = (tuss_file){memcpy(lent->block + shift, bytes, size), size};
    free(bytes);
    assert_int_equal(remove("new"), 0);
    return lent->file.data;
}

static void clear_shelf(void) {
    assert_int_equal(open_count, 0);
    while (lent_count > 0)
        free(shelf[--lent_count].block);
    forget_log();
}

static int enter(void **state) {
    host = test_host;
    host.open_file = open_file;
    host.close_file = close_file;
    return scratch_enter(state);
}

static int leave(void **state) {
    clear_shelf();
    return scratch_leave(state);
}

static void lend_model(const char *folder, const char *uri, size_t shift) {
    char text[600];
    (void)snprintf(text, sizeof text,
                   "{`asset`: {`version`: `2.0`}, `scenes`: [{`nodes`: [0]}], `nodes`: [{`mesh`: 0}], `meshes`: "
                   "[{`primitives`: [{`attributes`: {`POSITION`: 0}}]}], `accessors`: [{`bufferView`: 0, "
                   "`componentType`: 5126, `count`: 3, `type`: `VEC3`}], `bufferViews`: [{`buffer`: 0, `byteLength`: "
                   "36}], `buffers`: [{`uri`: `%s`, `byteLength`: 36}]}",
                   uri);
    write_json("new", text);
    lend(folder, "models/spire.gltf", shift);
    write_file("new", (float[]){1, 0, 0, 0, 900, 0, 0, 0, 1}, 9 * sizeof(float));
    lend(folder, "the spire.bin", shift);
}

static void lend_world(const char *folder, size_t shift) {
    lend_model(folder, "../the%20spire.bin", shift);
    write_tiff("new", (TiffForm){.keys = UTM_KEYS, .scale = {30, 20}, .tie = {0, 0, 0, 1000, 9000}, .tile = 16});
    lend(folder, "hills.tif", shift);
    write_png("new", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "abcd");
    lend(folder, "grey.png", shift);
    write_json("new", "{`version`: 1, `terrain`: {`heightmap`: `./hills.tif`, `photograph`: `grey.png`}, "
                      "`models`: [{`file`: `models\\\\spire.gltf`, `placements`: [[0, 0, 0], [5, 0, 5]]}]}");
    lend(folder, "w.json", shift);
}

static tuss_result try_world(void) {
    tuss_world *world;
    TRY(tuss_world_open(&(tuss_world_desc){host, shelf[lent_count - 1].path}, &world));
    tuss_gltf_info info = tuss_world_get_info(world);
    assert_int_equal(info.instances, 2);
    assert_near(info.bounds_max[1], 900, 1e-3);
    assert_near(tuss_heightmap_get_info(tuss_world_get_heightmap(world)).spacing[0], 30, 0);
    tuss_world_close(world);
    return TUSS_OK;
}

static void test_a_world_and_all_that_it_names(void **state) {
    (void)state;
    const char *const folders[] = {"", "site/", "/", "/pack/site/", "../../site/"};
    for (size_t i = 0; i < 2 * COUNT_OF(folders); i++) {
        lend_world(folders[i / 2], i % 2);
        tuss_result result = try_world();
        assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
        assert_result(result, TUSS_OK);
        clear_shelf();
    }
}

static void test_running_out_of_memory_gives_every_file_back(void **state) {
    (void)state;
    for (size_t shift = 0; shift < 2; shift++) {
        lend_world("", shift);
        assert_survives_no_memory(try_world);
        clear_shelf();
    }
}

static tuss_result try_model(const char *path, const char *asset_root) {
    tuss_gltf *gltf;
    forget_log();
    TRY(tuss_gltf_open(&(tuss_gltf_desc){host, path, asset_root}, &gltf));
    tuss_gltf_close(gltf);
    return TUSS_OK;
}

static void test_the_asset_root_holds(void **state) {
    (void)state;
    lend_model("", "../the spire.bin", 0);
    assert_failure(try_model("models/spire.gltf", NULL), TUSS_ERROR_FILE, "leaves the asset root");
    assert_result(try_model("models/spire.gltf", "."), TUSS_OK);
    clear_shelf();
    lend_model("", "../../the spire.bin", 0);
    assert_failure(try_model("models/spire.gltf", "."), TUSS_ERROR_FILE, "leaves the asset root");
}

static void test_the_disk_is_never_read(void **state) {
    (void)state;
    lend_model("", "../on disk.bin", 0);
    write_file("on disk.bin", shelf[1].file.data, shelf[1].file.size);
    assert_failure(try_model("models/spire.gltf", "."), TUSS_ERROR_FILE, "on disk.bin");
    write_tiff("on disk.tif", (TiffForm){0});
    forget_log();
    tuss_heightmap *heightmap;
    assert_failure(tuss_heightmap_open(&(tuss_heightmap_desc){host, (const char *[]){"."}, 1}, &heightmap),
                   TUSS_ERROR_FILE, ".: cannot be read");
}

static void test_raw_heights_are_used_in_place(void **state) {
    (void)state;
    write_file("new", (uint16_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9}, 9 * sizeof(uint16_t));
    const void *bytes = lend("", "h.r16", 0);
    tuss_heightmap_desc desc = {host, (const char *[]){"h.r16"}, 1, .byte_order = TUSS_BYTE_ORDER_LITTLE};
    tuss_heightmap *heightmap;
    assert_result(tuss_heightmap_open(&desc, &heightmap), TUSS_OK);
    assert_ptr_equal(tuss_heightmap_describe(heightmap).heights.values, bytes);
    assert_int_equal(open_count, 1);
    tuss_heightmap_close(heightmap);
}

static void test_a_sidecar_places_a_picture(void **state) {
    (void)state;
    write_png("new", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "abcd");
    lend("", "h.png", 0);
    write_text("new", "7\n0\n0\n-7\n1000\n9000\n");
    lend("", "h.pgw", 0);
    tuss_heightmap *heightmap;
    assert_result(tuss_heightmap_open(&(tuss_heightmap_desc){host, (const char *[]){"h.png"}, 1}, &heightmap), TUSS_OK);
    assert_near(tuss_heightmap_get_info(heightmap).spacing[0], 7, 0);
    tuss_heightmap_close(heightmap);
}

static void test_panoramas_and_cameras(void **state) {
    (void)state;
    write_text("new", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x20\x40\x80\x82");
    lend("", "sky.hdr", 0);
    tuss_panorama panorama;
    assert_result(tuss_panorama_load(&host, "sky.hdr", &panorama), TUSS_OK);
    assert_values(panorama.pixels, 0, 1, 0.5, 0.25, 0.5, 1, 2);
    tuss_panorama_free(&host, &panorama);

    write_json("new", "[{`name`: `gate`, `eye`: [0, 0, 1], `target`: [0, 0, 0]}]");
    lend("", "cameras.json", 1);
    tuss_cameras *cameras;
    size_t count;
    assert_result(tuss_cameras_open(&host, "cameras.json", &cameras), TUSS_OK);
    assert_string_equal(tuss_cameras_get(cameras, &count)->name, "gate");
    tuss_cameras_close(cameras);
}

static void test_an_empty_file_needs_no_bytes(void **state) {
    (void)state;
    shelf[lent_count++] = (Lent){"empty.glb"};
    assert_failure(try_model("empty.glb", NULL), TUSS_ERROR_FORMAT, "empty.glb");
}

#define MEMORY_TEST(function) cmocka_unit_test_setup_teardown(function, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        MEMORY_TEST(test_a_world_and_all_that_it_names), MEMORY_TEST(test_running_out_of_memory_gives_every_file_back),
        MEMORY_TEST(test_the_asset_root_holds),          MEMORY_TEST(test_the_disk_is_never_read),
        MEMORY_TEST(test_raw_heights_are_used_in_place), MEMORY_TEST(test_a_sidecar_places_a_picture),
        MEMORY_TEST(test_panoramas_and_cameras),         MEMORY_TEST(test_an_empty_file_needs_no_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
