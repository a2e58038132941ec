#include "io/builder.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *root;
static ARRAY(uint8_t) binary;

int builder_enter(void **state) {
    build_triangle();
    return scratch_enter(state);
}

int builder_leave(void **state) {
    record_clear();
    json_decref(root);
    root = NULL;
    ARRAY_FREE(NULL, binary);
    return scratch_leave(state);
}

void build_triangle(void) {
    json_decref(root);
    root = json_object();
    binary.count = 0;
    edit("asset.version='2.0'; scenes.0.nodes=[0]; nodes.0.mesh=0");
    edit(PRIMITIVE "attributes.POSITION=%d", ADD_FLOATS("VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1));
}

static json_t *get_child(json_t *parent, const char *key) {
    return json_is_array(parent) ? json_array_get(parent, strtoul(key, NULL, 10)) : json_object_get(parent, key);
}

static json_t *set_child(json_t *parent, const char *key, json_t *value) {
    if (!json_is_array(parent))
        assert_int_equal(value ? json_object_set_new(parent, key, value) : json_object_del(parent, key), 0);
    else if (get_child(parent, key))
        assert_int_equal(json_array_set_new(parent, strtoul(key, NULL, 10), value), 0);
    else
        assert_int_equal(json_array_append_new(parent, value), 0);
    return value;
}

static void apply_edit(char *path) {
    char *text = path + strcspn(path, "=");
    *text++ = '\0';
    json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (*text && !value)
        fail_msg("the edit of %s is not JSON: %s", path, text);
    json_t *parent = root;
    for (char *dot = strchr(path, '.'); dot; path = dot + 1, dot = strchr(path, '.')) {
        *dot = '\0';
        json_t *child = get_child(parent, path);
        parent = child ? child : set_child(parent, path, isdigit(dot[1]) ? json_array() : json_object());
    }
    set_child(parent, path, value);
}

void edit(const char *format, ...) {
    char edits[8192];
    va_list arguments;
    va_start(arguments, format);
    assert_true(vsnprintf(edits, sizeof edits, format, arguments) < (int)sizeof edits);
    va_end(arguments);
    for (char *quote = strchr(edits, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    char *start = edits;
    for (char *end = strstr(start, "; "); end; start = end + 2, end = strstr(start, "; ")) {
        *end = '\0';
        apply_edit(start);
    }
    apply_edit(start);
}

static int item_count(const char *array) {
    return (int)json_array_size(json_object_get(root, array));
}

int add_view(const void *data, size_t size) {
    int index = item_count("bufferViews");
    edit("bufferViews.%d={'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}; buffers.0.byteLength=%zu", index,
         binary.count, size, binary.count + size);
    assert_result(ARRAY_RESERVE(NULL, binary, binary.count + size), TUSS_OK);
    memcpy(binary.data + binary.count, data, size);
    binary.count += size;
    return index;
}

int add_accessor(int component, const char *type, const void *data, size_t size) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t count = size / width / (component >= UINT32 ? 4 : component >= INT16 ? 2 : 1);
    int index = item_count("accessors");
    edit("accessors.%d={'bufferView': %d, 'componentType': %d, 'type': '%s', 'count': %zu}", index,
         add_view(data, size), component, type, count);
    return index;
}

char *built_json(void) {
    return json_dumps(root, JSON_INDENT(1));
}

const uint8_t *built_binary(size_t *size) {
    *size = binary.count;
    return binary.data;
}

void save_glb(const char *path, Padding padding) {
    char *json = built_json();
    size_t length = strlen(json);
    size_t counted = length + (length % 4 == 0); /* so that there is always something to pad */
    size_t stored = padding == PADDING_NONE ? counted : ROUND_UP(counted, 4);
    size_t total = 28 + stored + binary.count;
    uint8_t *bytes = malloc(total);
    const uint32_t head[] = {0x46546c67, 2, (uint32_t)total,
                             (uint32_t)(padding == PADDING_UNCOUNTED ? counted : stored), 0x4e4f534a};
    memcpy(bytes, head, sizeof head);
    memset(bytes + 20, padding == PADDING_ZEROS ? 0 : ' ', stored);
    memcpy(bytes + 20, json, length); // NOLINT(bugprone-not-null-terminated-result): a chunk has no terminator
    memcpy(bytes + 20 + stored, (const uint32_t[]){(uint32_t)binary.count, 0x004e4942}, 8);
    memcpy(bytes + 28 + stored, binary.data, binary.count);
    write_file(path, bytes, total);
    free(bytes);
    free(json);
}

void save_gltf(const char *path) {
    assert_int_equal(json_dump_file(root, path, JSON_INDENT(1)), 0);
}

tuss_result try_built(void) {
    save_glb("model.glb", PADDING_SPACES);
    return record_file((tuss_gltf_desc){.path = "model.glb"});
}

void load_built(void) {
    tuss_result result = try_built();
    assert_quiet();
    assert_result(result, TUSS_OK);
}

void assert_refused(tuss_result actual, tuss_result expected, const char *fragment) {
    assert_logged(TUSS_LOG_ERROR, fragment);
    assert_logged(TUSS_LOG_ERROR, "model.gl");
    assert_result(actual, expected);
    assert_int_equal(observed.counts[TUSS_LOG_WARNING] + observed.counts[TUSS_LOG_NOTICE], 0);
    assert_null(recorded.gltf);
}
