/* Each limit of docs/input.md that a file can pass is refused by its name, within a cap on memory and on time. */
#include "io/maps/open_world.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MEMORY_CAP = 256 << 20, SECONDS_CAP = 20 };

#define MODEL(file) "`models`: [{`file`: `" file "`}]"
#define TERRAIN(file) "`terrain`: {`heightmap`: `" file "`}"
#define PLANTS(members) TERRAIN("2x2.r8") ", `vegetation`: {`species`: [{`name`: `a`, `file`: `a.gltf`}], " members "}"
#define ZEROS(count) "{`componentType`: 5126, `type`: `VEC3`, `count`: " #count "}"
#define MESH "{`primitives`: [{`attributes`: {`POSITION`: 0}}]}"
#define ONE_MESH "`nodes`: [{`mesh`: 0}], `meshes`: [" MESH "]"

/* It takes no room on the disk. */
static void write_hollow(const char *path, const char *start, off_t size) {
    write_text(path, start);
    assert_int_equal(truncate(path, size), 0);
}

/* `item` is a format that gets its index. */
static void write_list(const char *path, const char *before, const char *item, int count, const char *after) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    (void)fputs(before, stream);
    for (int i = 0; i < count; i++) {
        (void)fputs(i > 0 && *item != '[' ? "," : "", stream);
        (void)fprintf(stream, item, i);
    }
    (void)fputs(after, stream);
    assert_int_equal(fclose(stream), 0);
    write_json(path, text);
    free(text);
}

static void write_gltf(const char *members) {
    write_list("a.gltf", "{`asset`: {`version`: `2.0`}, ", members, 1, "}");
}

static void assert_cheap_refusal(const char *members, tuss_result expected, const char *fragment) {
    if (members)
        write_list("w.json", "{`version`: 1, ", members, 1, "}");
    forget_log();
    assert_failure(tuss_world_open(&(tuss_world_desc){test_host, "w.json"}, &world), expected, fragment);
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_in_range(usage.ru_maxrss, 0, MEMORY_CAP / 1024);
    assert_in_range(observed.largest_block, 0, MEMORY_CAP / 4);
}

static void assert_past_limit(const char *members, const char *fragment) {
    assert_cheap_refusal(members, TUSS_ERROR_LIMIT, fragment);
}

static int enter(void **state) {
    int result = scratch_enter(state);
    write_text("2x2.r8", "abcd");
    write_gltf(ONE_MESH ", `accessors`: [" ZEROS(3) "]");
    return result;
}

static void test_sizes_of_files(void **state) {
    (void)state;
    write_hollow("w.json", "{", (256 << 20) + 1);
    assert_past_limit(NULL, "past the limit of 256 MiB");
    write_hollow("trees.csv", "x,z\n", (1 << 30) + 1);
    assert_past_limit(PLANTS("`surveys`: [{`file`: `trees.csv`}]"), "past the limit of 1 GiB");
    write_hollow("big.gltf", "{", INT64_C(1) << 31);
    assert_past_limit(MODEL("big.gltf"), "past the limit of 2 GiB");
    write_hollow("big.glb", "glTF\2", INT64_C(1) << 32);
    assert_past_limit(MODEL("big.glb"), "limit of 4 GiB");
    write_hollow("65536x32769.r8", "", INT64_C(65536) * 32769);
    assert_past_limit(TERRAIN("65536x32769.r8"), "2^31 in all");
}

static void write_exr_of_size(int32_t width, int32_t height) {
    write_exr("huge.exr", (ExrForm){1, 1, "BGR"}, (const float[3]){0});
    size_t size;
    char *file = (char *)read_file("huge.exr", &size);
    char *at = file;
    while (strcmp(at, "dataWindow") != 0)
        at++;
    memcpy(at + sizeof "dataWindow" + sizeof "box2i" + 4, (const int32_t[]){0, 0, width - 1, height - 1}, 16);
    write_file("huge.exr", file, size);
    free(file);
}

static void test_sizes_of_images(void **state) {
    (void)state;
    write_png("huge.png", (PngForm){300000, 300000, PNG_COLOR_TYPE_GRAY, 8}, NULL);
    assert_past_limit(TERRAIN("huge.png"), "262145 a side");
    assert_past_limit("`terrain`: {`heightmap`: `2x2.r8`, `photograph`: `huge.png`}", "limit of 2^30");
    assert_past_limit(PLANTS("`layers`: [{`species`: `a`, `density`: 1, `map`: `huge.png`}]"), "limit of 2^30");
    assert_past_limit("`terrain`: {`heightmap`: `2x2.r8`, `layers`: [{`texture`: `huge.png`}]}", "limit of 2^30");
    write_png("texture.png", (PngForm){16385, 16384, PNG_COLOR_TYPE_GRAY, 8}, NULL);
    write_gltf("`nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}, `material`: 0}]}],"
               "`materials`: [{`normalTexture`: {`index`: 0}}], `textures`: [{`source`: 0}],"
               "`images`: [{`uri`: `texture.png`}], `accessors`: [" ZEROS(3) "]");
    assert_past_limit(MODEL("a.gltf"), "16384 a side");
    write_exr_of_size(100000, 1000000000);
    assert_past_limit(TERRAIN("huge.exr"), "262145 a side");
    assert_past_limit("`sky`: {`panorama`: `huge.exr`}", "limit of 16384x8192");
    write_exr_of_size(200000, 2);
    assert_past_limit(TERRAIN("huge.exr"), "2^27 values");
}

/* The integer claims 17 bytes, and OpenEXR reads 4. What it then finds is a text of 2 GB. */
static void test_an_exr_attribute_within_another(void **state) {
    (void)state;
    static const char file[] = "v/1\1\2\0\0\0a\0int\0\21\0\0\0....b\0string\0\0\0\0\x7f";
    write_file("nested.exr", file, sizeof file);
    assert_cheap_refusal(TERRAIN("nested.exr"), TUSS_ERROR_FORMAT, "damaged");
}

static void test_nesting(void **state) {
    (void)state;
    write_list("a.gltf", "{`nodes`: [{`extras`: ", "[", 100000, "");
    assert_past_limit(MODEL("a.gltf"), "nested past the limit of 2048 levels");
    write_list("w.json", "{`models`: ", "[", 100000, "");
    assert_past_limit(NULL, "nested past the limit of 2048 levels");
}

static void test_counts(void **state) {
    (void)state;
    write_list("w.json", "{`version`: 1, `crowds`: [", "{`model`: `a.gltf`, `count`: 1e7}", 215, "]}");
    assert_past_limit(NULL, "crowds[214] takes the world past the limit of 2^31 instances");
    write_gltf(ONE_MESH ", `accessors`: [" ZEROS(1e8) "]");
    assert_past_limit(MODEL("a.gltf"), "limit of 1 GiB");
    write_gltf(ONE_MESH ", `accessors`: [" ZEROS(1e9) "]");
    assert_past_limit(MODEL("a.gltf"), "triangles, past the limit of 200000000");
    write_list("a.gltf",
               "{`asset`: {`version`: `2.0`}, `meshes`: [" MESH "], `accessors`: [" ZEROS(1e6) "], `nodes`: [",
               "{`mesh`: 0, `weights`: [%d]}", 13000, "]}");
    assert_past_limit(MODEL("a.gltf"), "past the limit of 2^32 triangles");
    write_list("a.gltf",
               "{`asset`: {`version`: `2.0`}, `meshes`: [" MESH "], `accessors`: [" ZEROS(999999) "], `nodes`: [",
               "{`mesh`: 0, `extensions`: {`EXT_mesh_gpu_instancing`: {`attributes`: {`SCALE`: 0}}}}", 2200, "]}");
    assert_past_limit(MODEL("a.gltf"), "past the limit of 2147483648 instances");
}

#define LIMIT_TEST(function) cmocka_unit_test_setup_teardown(function, enter, world_leave)

/* The address sanitizer reserves terabytes, so under it only the peak is held to the cap. */
int main(void) {
    const struct CMUnitTest tests[] = {LIMIT_TEST(test_sizes_of_files), LIMIT_TEST(test_sizes_of_images),
                                       LIMIT_TEST(test_an_exr_attribute_within_another), LIMIT_TEST(test_nesting),
                                       LIMIT_TEST(test_counts)};
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS_CAP, SECONDS_CAP}) != 0 ||
        (!IS_SANITIZED && setrlimit(RLIMIT_DATA, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) != 0))
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
