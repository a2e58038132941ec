#include "crowd/marionette.h"

#include "support/harness.h"
#include "support/shapes.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UINT16 = 5123, UINT32 = 5125, FLOAT = 5126, CAPACITY = 65536 };

/* Single quotes stand for double ones. The accessors are numbered in the order of add_ball and add_keys. */
static const char skeleton[] =
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 6, 7]}], 'skins': [{'joints': [0, 1, 2, 3, 4, 5]}],"
    " 'nodes': [{'children': [1], 'translation': [5, 0, 0], 'scale': [2, 2, 2]}, {'children': [2]},"
    "           {'children': [3], 'translation': [0, 0.5, 0]}, {'children': [4]}, {'children': [5]},"
    "           {'children': [8], 'rotation': [0.6, 0, 0, 0.8]},"
    "           {'mesh': 0, 'skin': 0, 'translation': [100, 0, 0], 'weights': [0.2, 0]}, {'mesh': 1, 'skin': 0},"
    "           {'mesh': 2, 'translation': [2, 0, 0], 'scale': [0.5, 0.8, 0.5], 'weights': [0, 0]}],"
    " 'meshes': ["
    "  {'primitives': [{'indices': 0, 'targets': [{'POSITION': 3}, {'POSITION': 3, 'NORMAL': 3}], 'attributes':"
    "    {'POSITION': 1, 'NORMAL': 2, 'JOINTS_0': 5, 'JOINTS_1': 6, 'WEIGHTS_0': 7, 'WEIGHTS_1': 8}}]},"
    "  {'primitives': [{'indices': 0, 'attributes': {'POSITION': 4, 'JOINTS_0': 5, 'WEIGHTS_0': 7}}]},"
    "  {'primitives': [{'indices': 0, 'targets': [{'POSITION': 3, 'NORMAL': 3}, {'NORMAL': 3}],"
    "    'attributes': {'POSITION': 1, 'NORMAL': 2}}]}],"
    " 'animations': [{'name': 'dance',"
    "  'samplers': [{'input': 9, 'output': 10, 'interpolation': 'STEP'}, {'input': 9, 'output': 11},"
    "               {'input': 9, 'output': 12, 'interpolation': 'CUBICSPLINE'},"
    "               {'input': 9, 'output': 13, 'interpolation': 'CUBICSPLINE'}, {'input': 9, 'output': 14}],"
    "  'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}},"
    "               {'sampler': 1, 'target': {'node': 2, 'path': 'rotation'}},"
    "               {'sampler': 2, 'target': {'node': 4, 'path': 'rotation'}},"
    "               {'sampler': 3, 'target': {'node': 6, 'path': 'weights'}},"
    "               {'sampler': 4, 'target': {'node': 8, 'path': 'weights'}}]}],"
    " 'accessors': [], 'bufferViews': []}";

typedef struct Writer {
    json_t *root;
    uint8_t *bytes;
    size_t size;
} Writer;

static void add_accessor(Writer *writer, int component, size_t width, const void *data, size_t count) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    json_t *views = json_object_get(writer->root, "bufferViews");
    size_t size = count * width * (component == UINT16 ? 2 : 4);
    assert_true(writer->size + size <= CAPACITY);
    json_array_append_new(json_object_get(writer->root, "accessors"),
                          json_pack("{si si si ss}", "bufferView", (int)json_array_size(views), "componentType",
                                    component, "count", (int)count, "type", types[width]));
    json_array_append_new(
        views, json_pack("{si si si}", "buffer", 0, "byteOffset", (int)writer->size, "byteLength", (int)size));
    memcpy(writer->bytes + writer->size, data, size);
    writer->size += size;
}

static void add_ball(Writer *writer) {
    Shape ball = shape_ball(3, 0.2);
    size_t count = ball.vertex_count;
    float(*offsets)[3] = scratch(count, sizeof *offsets);
    uint16_t(*joints)[4] = scratch(2 * count, sizeof *joints);
    float(*weights)[4] = scratch(2 * count, sizeof *weights);
    for (size_t i = 0; i < count; i++) {
        offsets[i][0] = 0.5f * ball.positions[i][1];
        for (size_t k = 0; k < 6; k++) {
            joints[i + k / 4 * count][k % 4] = (uint16_t)k;
            weights[i + k / 4 * count][k % 4] = 0.35f + 0.1f * ((float)k - 2.5f) * ball.positions[i][1];
        }
    }
    add_accessor(writer, UINT32, 1, ball.indices, ball.index_count);
    add_accessor(writer, FLOAT, 3, ball.positions, count);
    add_accessor(writer, FLOAT, 3, ball.normals, count);
    add_accessor(writer, FLOAT, 3, offsets, count);
    add_accessor(writer, FLOAT, 3, shape_moved(ball, vector(-2.5, 0, 0), vector(1, 1, 1)).positions, count);
    add_accessor(writer, UINT16, 4, joints, count);
    add_accessor(writer, UINT16, 4, joints + count, count);
    add_accessor(writer, FLOAT, 4, weights, count);
    add_accessor(writer, FLOAT, 4, weights + count, count);
}

static void add_keys(Writer *writer) {
    const float turns[] = {0, 0, 0, 1, 0, 0, -0.6f, -0.8f, 0, 0.28f, 0, 0.96f};
    const float spline[9][4] = {{0},       {0, 0, 0, 1}, {0, 0, 1, 0},      {0.5f}, {0, 0, 0.28f, 0.96f},
                                {0, 0.5f}, {0},          {0.6f, 0, 0, 0.8f}};
    add_accessor(writer, FLOAT, 1, (const float[]){0, 1, 2}, 3);
    add_accessor(writer, FLOAT, 3, (const float[]){0, 0, 0, 0, 1, 0, 1, 1, 0}, 3);
    add_accessor(writer, FLOAT, 4, turns, 3);
    add_accessor(writer, FLOAT, 4, spline, 9);
    add_accessor(writer, FLOAT, 1, (const float[18]){0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 0, -2, 0, 0, 0, 1}, 18);
    add_accessor(writer, FLOAT, 1, (const float[]){0, 1, 1, 0, -1, 0.5f}, 6);
}

void marionette_write(char *path) {
    char *source = memcpy(scratch(sizeof skeleton, 1), skeleton, sizeof skeleton);
    for (char *quote = source; (quote = strchr(quote, '\''));)
        *quote = '"';
    Writer writer = {json_loads(source, 0, NULL), scratch(CAPACITY, 1)};
    add_ball(&writer);
    add_keys(&writer);
    json_object_set_new(writer.root, "buffers", json_pack("[{si}]", "byteLength", (int)writer.size));
    char *text = memset(scratch(CAPACITY, 1), ' ', CAPACITY);
    uint32_t length = (uint32_t)ROUND_UP(json_dumpb(writer.root, text, CAPACITY, 0), 4);
    json_decref(writer.root);

    const uint32_t head[] = {0x46546c67, 2, 28 + length + (uint32_t)writer.size, length, 0x4e4f534a};
    const uint32_t binary_head[] = {(uint32_t)writer.size, 0x4e4942};
    FILE *file = fdopen(mkstemp(path), "wb");
    assert_non_null(file);
    assert_true(fwrite(head, sizeof head, 1, file) && fwrite(text, length, 1, file) &&
                fwrite(binary_head, sizeof binary_head, 1, file) && fwrite(writer.bytes, writer.size, 1, file));
    assert_int_equal(fclose(file), 0);
}
