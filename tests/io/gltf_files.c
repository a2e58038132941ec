/* Containers, text encodings and URIs. */
#include "io/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static tuss_result try_path(const char *path) {
    return record_file((tuss_gltf_desc){.path = path});
}

static void assert_triangle(tuss_result result) {
    assert_quiet();
    assert_result(result, TUSS_OK);
    assert_values(world_corner(0, 0), 0, 1, 0, 0);
    assert_values(world_corner(0, 2), 0, 0, 0, 1);
}

static void save_binary(const char *path) {
    size_t size;
    const uint8_t *data = built_binary(&size);
    write_file(path, data, size);
}

static tuss_result try_uri(const char *uri, const char *asset_root) {
    edit("buffers.0.uri='%s'", uri);
    (void)mkdir("assets", 0700);
    save_gltf("assets/model.gltf");
    return record_file((tuss_gltf_desc){.path = "assets/model.gltf", .asset_root = asset_root});
}

static tuss_result try_text(const char *text) {
    write_file("model.gltf", text, strlen(text));
    return try_path("model.gltf");
}

static void glb_is_known_by_its_magic_however_it_is_padded(void **state) {
    (void)state;
    for (Padding padding = PADDING_SPACES; padding <= PADDING_NONE; padding++) {
        save_glb("named-wrongly.gltf", padding);
        assert_triangle(try_path("named-wrongly.gltf"));
    }
    save_binary("data.bin");
    edit("buffers.0.uri='data.bin'");
    save_gltf("named-wrongly.glb");
    assert_triangle(try_path("named-wrongly.glb"));
}

static void text_may_have_a_mark_windows_line_ends_and_real_integers(void **state) {
    (void)state;
    save_binary("data.bin");
    edit("buffers.0={'uri': 'data.bin', 'byteLength': 3.6e1}; nodes.0.mesh=0.0; accessors.0.count=3.0; "
         "accessors.0.componentType=5126.0; nodes.0.camera=null; nodes.0.name='a\\u0000b'");
    char *json = built_json();
    FILE *file = fopen("model.gltf", "wb");
    (void)fputs("\xef\xbb\xbf{\"extras\": 123456789012345678901234567890,", file);
    for (const char *at = json + 1; *at; at++)
        (void)(*at == '\n' ? fputs("\r\n", file) : fputc(*at, file));
    assert_int_equal(fclose(file), 0);
    free(json);
    assert_triangle(try_path("model.gltf"));
}

static void only_the_top_level_nodes_are_nodes(void **state) {
    (void)state;
    const char *const texts[] = {
        "{\"a\":\"nodes\",\"b\":[1],\"c\":{\"nodes\":[7]},\"asset\":{\"version\":\"2.0\"},\"nodes\" :\n[{},{}]}",
        "{\"nodes\":[{\"name\":\"],\\\"{\\\\\"},{\"extras\":[[],{},\",\"]}],\"asset\":{\"version\":\"2.0\"}}",
        "{\"n\\u006fdes\":[{\"children\":[1]},{}],\"asset\":{\"version\":\"2.0\"}}",
        "{\"nodes\":[{},{},{}],\"nodes\":[{},{}],\"asset\":{\"version\":\"2.0\"}}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_result(try_text(texts[i]), TUSS_OK);
        assert_int_equal(recorded.info.nodes, 2);
    }
    assert_result(try_text("{\"nodes\":[ ],\"asset\":{\"version\":\"2.0\"}}"), TUSS_OK);
    assert_int_equal(recorded.info.nodes, 0);
    assert_values(recorded.info.bounds_max, 0, 0, 0, 0);
}

static void bad_text_is_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {" \n", "it is empty"},
        {"solid cube", "neither glTF nor GLB"},
        {"\xff\xfe{", "UTF-16"},
        {"{\"asset\":\n{,}}", "the JSON is bad at line 2"},
        {"{\"a\":\"caf\xe9\"}", "the JSON is bad at line 1"},
        {"{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{},\n\n{\"scale\":[NaN,1,1]}]}",
         "line 3, column 13: invalid token near 'NaN'"},
        {"{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"scale\":[1e999,1,1]}]}", "overflow"},
        {"{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{},]}", "the JSON is bad"},
        {"{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}}}", "the JSON is bad"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(try_text(cases[i][0]), TUSS_ERROR_FORMAT, cases[i][1]);
}

static void every_truncation_is_named(void **state) {
    (void)state;
    edit("nodes.0.translation=[-1.5, 2e-7, 0]; nodes.0.extras=true");
    save_glb("model.glb", PADDING_SPACES);
    save_gltf("model.gltf");
    const char *const paths[] = {"model.glb", "model.gltf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        free(read_file(paths[i], &size));
        while (--size >= 4) {
            assert_int_equal(truncate(paths[i], (off_t)size), 0);
            assert_refused(try_path(paths[i]), TUSS_ERROR_FORMAT, "truncated");
        }
    }
}

static void a_bad_glb_header_is_named(void **state) {
    (void)state;
    const struct {
        size_t offset;
        uint8_t value;
        tuss_result result;
        const char *message;
    } cases[] = {
        {4, 1, TUSS_ERROR_UNSUPPORTED, "GLB of version 1"},
        {15, 255, TUSS_ERROR_FORMAT, "its JSON chunk has"},
        {16, 'X', TUSS_ERROR_FORMAT, "first chunk is not JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_glb("model.glb", PADDING_SPACES);
        size_t size;
        uint8_t *bytes = read_file("model.glb", &size);
        bytes[cases[i].offset] = cases[i].value;
        write_file("model.glb", bytes, size);
        free(bytes);
        assert_refused(try_path("model.glb"), cases[i].result, cases[i].message);
    }
}

/* The file is a hole, and takes no room. */
static void a_glb_may_fill_four_gibibytes(void **state) {
    (void)state;
    const uint32_t length = UINT32_MAX - 4095;
    edit("buffers.0.byteLength=%u; bufferViews.0.byteOffset=%u", length, length - 36);
    save_glb("model.glb", PADDING_SPACES);
    size_t size;
    uint8_t *bytes = read_file("model.glb", &size);
    memcpy(bytes + 8, &(uint32_t){(uint32_t)size - 36 + length}, 4);
    memcpy(bytes + size - 44, &length, 4);
    FILE *file = fopen("model.glb", "wb");
    assert_int_equal(fwrite(bytes, size - 36, 1, file), 1);
    assert_int_equal(fseeko(file, length - 36, SEEK_CUR), 0);
    assert_int_equal(fwrite(bytes + size - 36, 36, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    free(bytes);
    assert_triangle(try_path("model.glb"));
    assert_true(observed.largest_block < 1 << 20);
}

static void data_uris_are_decoded(void **state) {
    (void)state;
    const char *const uris[] = {
        "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/",
        "DATA:;BASE64,AACAPwAAAAAAAAAAAAAA\\r\\nAAAAgD8AAAAAAAAAAAAAAAAAAIA%2FAA==",
        "data:application/gltf-buffer;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA_AA",
        "data:,%00%00%80?%00%00%00%00%00%00%00%00%00%00%00%00%00%00%80?%00%00%00%00%00%00%00%00%00%00%00%00%00%00%80?",
    };
    for (size_t i = 0; i < COUNT_OF(uris); i++)
        assert_triangle(try_uri(uris[i], NULL));
    assert_refused(try_uri("data:;base64,AA*A", NULL), TUSS_ERROR_FORMAT,
                   "buffers[0].uri is a data URI with bad base64");
    assert_refused(try_uri("data:AAAA", NULL), TUSS_ERROR_FORMAT, "no comma");
    assert_refused(try_uri("data:;base64,AAAA", NULL), TUSS_ERROR_FORMAT, "buffers[0] is truncated: it has 3 of 36");
}

static void file_names_are_found_as_people_write_them(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"a b.bin", "assets/a b.bin"},
        {"c%20d.bin", "assets/c d.bin"},
        {"\xe2\x9d\xa4.bin", "assets/\xe2\x9d\xa4.bin"},
        {"%E2%99%bb.bin", "assets/\xe2\x99\xbb.bin"},
        {"100%.bin", "assets/100%.bin"},
        {"literal%41.bin", "assets/literal%41.bin"},
        {"take #2+.bin", "assets/take #2+.bin"},
        {".\\\\inner\\\\e.bin", "assets/inner/e.bin"},
        {"inner%2Ff.bin", "assets/inner/f.bin"},
        {"absent/..//../assets/..g.bin", "assets/..g.bin"},
    };
    assert_int_equal(mkdir("assets", 0700) | mkdir("assets/inner", 0700), 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_binary(cases[i][1]);
        assert_triangle(try_uri(cases[i][0], NULL));
    }
    assert_refused(try_uri("absent.bin", NULL), TUSS_ERROR_FILE, "buffers[0].uri \"absent.bin\" cannot be read");
    assert_refused(try_uri("a b.bin%00.png", NULL), TUSS_ERROR_FORMAT, "zero byte");
    assert_refused(try_uri("a b.bin\\u0000", NULL), TUSS_ERROR_FORMAT, "zero byte");
    char long_name[5000] = "";
    memset(long_name, 'a', 4090);
    assert_refused(try_uri(long_name, NULL), TUSS_ERROR_FORMAT, "too long");
    memset(long_name, 'a', sizeof long_name - 1);
    assert_refused(try_uri(long_name, NULL), TUSS_ERROR_FORMAT, "too long");
}

static void uris_stay_inside_the_asset_root(void **state) {
    (void)state;
    assert_int_equal(mkdir("assets", 0700) | mkdir("assets-beside", 0700), 0);
    save_binary("outside.bin");
    save_binary("assets-beside/data.bin");
    assert_int_equal(symlink("../outside.bin", "assets/link.bin"), 0);
    char here[2048];
    char absolute[4096];
    (void)snprintf(absolute, sizeof absolute, "%s/outside.bin", getcwd(here, sizeof here));
    const char *const uris[] = {"../outside.bin",    "%2e%2e%2foutside.bin",
                                "..\\\\outside.bin", "../assets-beside/data.bin",
                                "link.bin",          absolute};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_refused(try_uri(uris[i], NULL), TUSS_ERROR_FILE, "--asset-root");
        assert_triangle(try_uri(uris[i], "."));
    }
    assert_refused(try_uri("../absent.bin", NULL), TUSS_ERROR_FILE, "--asset-root");
    assert_refused(try_uri("link.bin", "absent"), TUSS_ERROR_FILE, "the asset root \"absent\" cannot be found");
}

/* None of these names a host. */
static void schemes_are_refused(void **state) {
    (void)state;
    const char *const uris[] = {"http:data.bin", "file:data.bin", "C:\\\\data.bin", "//"};
    for (size_t i = 0; i < COUNT_OF(uris); i++)
        assert_refused(try_uri(uris[i], NULL), TUSS_ERROR_UNSUPPORTED, "never fetched");
}

static void only_regular_files_are_read(void **state) {
    (void)state;
    assert_refused(try_path("model.glb"), TUSS_ERROR_FILE, "cannot be read: No such file");
    assert_int_equal(mkfifo("model.glb", 0600) | mkdir("model.gltf", 0700), 0);
    assert_refused(try_path("model.glb"), TUSS_ERROR_FILE, "not a regular file");
    assert_refused(try_path("model.gltf"), TUSS_ERROR_FILE, "not a regular file");
    assert_refused(try_uri("../model.glb", "."), TUSS_ERROR_FILE, "not a regular file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GLTF_TEST(glb_is_known_by_its_magic_however_it_is_padded),
        GLTF_TEST(text_may_have_a_mark_windows_line_ends_and_real_integers),
        GLTF_TEST(only_the_top_level_nodes_are_nodes),
        GLTF_TEST(bad_text_is_named),
        GLTF_TEST(every_truncation_is_named),
        GLTF_TEST(a_bad_glb_header_is_named),
        GLTF_TEST(a_glb_may_fill_four_gibibytes),
        GLTF_TEST(data_uris_are_decoded),
        GLTF_TEST(file_names_are_found_as_people_write_them),
        GLTF_TEST(uris_stay_inside_the_asset_root),
        GLTF_TEST(schemes_are_refused),
        GLTF_TEST(only_regular_files_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
