#include "crowd/reference.h"

#include <stdio.h>
#include <string.h>

typedef struct Map {
    Vector axes[3], origin;
} Map;

typedef struct Moment {
    const Reference *file;
    const json_t *animation;
    double seconds;
} Moment;

static const uint8_t *read_whole(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    uint8_t *bytes = scratch(*size, 1);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    assert_int_equal(fclose(file), 0);
    return bytes;
}

static size_t whole_of(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

static bool is_text(const json_t *object, const char *key, const char *text) {
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

/* The element of a top-level array that a member names, or NULL. */
static const json_t *follow(const Reference *file, const json_t *object, const char *key, const char *array) {
    return json_object_get(object, key) ? json_array_get(json_object_get(file->root, array), whole_of(object, key))
                                        : NULL;
}

Reference reference_open(const char *path) {
    size_t size;
    const uint8_t *bytes = read_whole(path, &size);
    if (memcmp(bytes, "glTF", 4) == 0) {
        uint32_t length;
        memcpy(&length, bytes + 12, sizeof length);
        return (Reference){json_loadb((const char *)bytes + 20, length, 0, NULL), {bytes + 28 + length}};
    }
    Reference file = {json_loadb((const char *)bytes, size, 0, NULL)};
    const json_t *buffers = json_object_get(file.root, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        char beside[4096];
        (void)snprintf(beside, sizeof beside, "%.*s/%s", (int)(strrchr(path, '/') - path), path,
                       json_string_value(json_object_get(json_array_get(buffers, i), "uri")));
        file.buffers[i] = read_whole(beside, &size);
    }
    return file;
}

/* Number `part` of an element that has `width` of them. */
static double number_at(const Reference *file, const json_t *accessor, size_t width, size_t element, size_t part) {
    const json_t *view = follow(file, accessor, "bufferView", "bufferViews");
    size_t type = whole_of(accessor, "componentType");
    size_t size = type == 5121 ? 1 : type == 5123 ? 2 : 4;
    size_t stride = whole_of(view, "byteStride") ? whole_of(view, "byteStride") : size * width;
    union {
        uint32_t whole;
        float real;
    } value = {0};
    memcpy(&value,
           file->buffers[whole_of(view, "buffer")] + whole_of(view, "byteOffset") + whole_of(accessor, "byteOffset") +
               element * stride + part * size,
           size);
    return type == 5126 ? (double)value.real : (double)value.whole;
}

static Vector vector_at(const Reference *file, const json_t *accessor, size_t width, size_t element, size_t first) {
    if (!accessor)
        return vector(0, 0, 0);
    return vector(number_at(file, accessor, width, element, first),
                  number_at(file, accessor, width, element, first + 1),
                  number_at(file, accessor, width, element, first + 2));
}

static void interpolate(const Moment *moment, const json_t *sampler, bool is_rotation, size_t width, double *values) {
    const Reference *file = moment->file;
    const json_t *input = follow(file, sampler, "input", "accessors");
    const json_t *output = follow(file, sampler, "output", "accessors");
    size_t key = 0;
    while (key + 1 < whole_of(input, "count") && number_at(file, input, 1, key + 1, 0) <= moment->seconds)
        key++;
    size_t next = MIN(key + 1, whole_of(input, "count") - 1);
    double span = number_at(file, input, 1, next, 0) - number_at(file, input, 1, key, 0);
    double t = span > 0 && !is_text(sampler, "interpolation", "STEP")
                   ? fmax(moment->seconds - number_at(file, input, 1, key, 0), 0) / span
                   : 0;
    bool is_cubic = is_text(sampler, "interpolation", "CUBICSPLINE");
    double shares[2] = {1 - t, t};
    double cosine = 0;
    for (size_t i = 0; is_rotation && !is_cubic && i < 4; i++)
        cosine += number_at(file, output, 4, key, i) * number_at(file, output, 4, next, i);
    if (is_rotation && !is_cubic) {
        double angle = acos(fmin(fabs(cosine), 1 - 1e-14));
        shares[0] = sin((1 - t) * angle) / sin(angle);
        shares[1] = copysign(sin(t * angle) / sin(angle), cosine);
    }
    for (size_t i = 0; i < width; i++)
        values[i] = is_cubic ? (2 * t * t * t - 3 * t * t + 1) * number_at(file, output, width, 3 * key + 1, i) +
                                   span * (t * t * t - 2 * t * t + t) * number_at(file, output, width, 3 * key + 2, i) +
                                   (3 * t * t - 2 * t * t * t) * number_at(file, output, width, 3 * next + 1, i) +
                                   span * (t * t * t - t * t) * number_at(file, output, width, 3 * next, i)
                             : shares[0] * number_at(file, output, width, key, i) +
                                   shares[1] * number_at(file, output, width, next, i);
}

/* `values` comes with the default. */
static void read_property(const Moment *moment, size_t node, const char *path, size_t width, double *values) {
    const json_t *own = json_object_get(json_array_get(json_object_get(moment->file->root, "nodes"), node), path);
    for (size_t i = 0; i < json_array_size(own); i++)
        values[i] = json_number_value(json_array_get(own, i));
    const json_t *channels = json_object_get(moment->animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *target = json_object_get(channel, "target");
        if (whole_of(target, "node") == node && is_text(target, "path", path))
            interpolate(moment,
                        json_array_get(json_object_get(moment->animation, "samplers"), whole_of(channel, "sampler")),
                        strcmp(path, "rotation") == 0, width, values);
    }
}

static Vector map_direction(Map map, Vector v) {
    return plus(plus(times(map.axes[0], v.x), times(map.axes[1], v.y)), times(map.axes[2], v.z));
}

static Map compose(Map outer, Map inner) {
    return (Map){
        {map_direction(outer, inner.axes[0]), map_direction(outer, inner.axes[1]), map_direction(outer, inner.axes[2])},
        plus(map_direction(outer, inner.origin), outer.origin)};
}

static Map local_map(const Moment *moment, size_t node) {
    double m[16] = {1, [5] = 1, [10] = 1, [15] = 1};
    double translation[3] = {0};
    double q[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    read_property(moment, node, "matrix", 16, m);
    read_property(moment, node, "translation", 3, translation);
    read_property(moment, node, "rotation", 4, q);
    read_property(moment, node, "scale", 3, scale);
    Map map = {.origin = VECTOR_OF(translation)};
    for (int i = 0; i < 3; i++) {
        Vector axis = times(vector(i == 0, i == 1, i == 2), scale[i]);
        Vector turn = cross(VECTOR_OF(q), plus(cross(VECTOR_OF(q), axis), times(axis, q[3])));
        map.axes[i] = plus(axis, times(turn, 2 / (dot(VECTOR_OF(q), VECTOR_OF(q)) + q[3] * q[3])));
    }
    return compose((Map){{VECTOR_OF(m), VECTOR_OF(m + 4), VECTOR_OF(m + 8)}, VECTOR_OF(m + 12)}, map);
}

static void walk(const Moment *moment, const json_t *nodes, const Map *parent, Map *worlds) {
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        size_t node = (size_t)json_integer_value(json_array_get(nodes, i));
        worlds[node] = parent ? compose(*parent, local_map(moment, node)) : local_map(moment, node);
        walk(moment, json_object_get(json_array_get(json_object_get(moment->file->root, "nodes"), node), "children"),
             &worlds[node], worlds);
    }
}

static Map joint_map(const Reference *file, const json_t *skin, size_t joint, const Map *worlds) {
    const json_t *binds = follow(file, skin, "inverseBindMatrices", "accessors");
    Map world = worlds[json_integer_value(json_array_get(json_object_get(skin, "joints"), joint))];
    return binds ? compose(world, (Map){{vector_at(file, binds, 16, joint, 0), vector_at(file, binds, 16, joint, 4),
                                         vector_at(file, binds, 16, joint, 8)},
                                        vector_at(file, binds, 16, joint, 12)})
                 : world;
}

static Map skin_map(const Reference *file, const json_t *attributes, size_t vertex, const Map *joints) {
    static const char *const names[2][2] = {{"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}};
    Map sum = {0};
    double total = 0;
    for (size_t i = 0; i < 8 && json_object_get(attributes, names[i / 4][0]); i++) {
        double weight = number_at(file, follow(file, attributes, names[i / 4][1], "accessors"), 4, vertex, i % 4);
        if (weight == 0)
            continue;
        Map joint =
            joints[(size_t)number_at(file, follow(file, attributes, names[i / 4][0], "accessors"), 4, vertex, i % 4)];
        for (int axis = 0; axis < 3; axis++)
            sum.axes[axis] = plus(sum.axes[axis], times(joint.axes[axis], weight));
        sum.origin = plus(sum.origin, times(joint.origin, weight));
        total += weight;
    }
    return compose((Map){{{1 / total, 0, 0}, {0, 1 / total, 0}, {0, 0, 1 / total}}}, sum);
}

static Vector morphed(const Reference *file, const json_t *primitive, const char *name, size_t vertex,
                      const double *weights) {
    const json_t *targets = json_object_get(primitive, "targets");
    Vector sum =
        vector_at(file, follow(file, json_object_get(primitive, "attributes"), name, "accessors"), 3, vertex, 0);
    for (size_t i = 0; i < json_array_size(targets); i++)
        sum =
            plus(sum, times(vector_at(file, follow(file, json_array_get(targets, i), name, "accessors"), 3, vertex, 0),
                            weights[i]));
    return sum;
}

/* `joints` is NULL without a skin. */
static Shape pose_primitive(const Moment *moment, size_t node, const json_t *primitive, Map world, const Map *joints) {
    const Reference *file = moment->file;
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *indices = follow(file, primitive, "indices", "accessors");
    double weights[8] = {0};
    read_property(moment, node, "weights", json_array_size(json_object_get(primitive, "targets")), weights);
    Shape shape = {.vertex_count = whole_of(follow(file, attributes, "POSITION", "accessors"), "count")};
    shape.index_count = indices ? whole_of(indices, "count") : shape.vertex_count;
    shape.indices = SCRATCH(uint32_t, shape.index_count);
    shape.positions = scratch(shape.vertex_count, sizeof *shape.positions);
    shape.normals = json_object_get(attributes, "NORMAL") ? scratch(shape.vertex_count, sizeof *shape.normals) : NULL;
    for (size_t i = 0; i < shape.index_count; i++)
        shape.indices[i] = (uint32_t)(indices ? number_at(file, indices, 1, i, 0) : (double)i);
    for (size_t i = 0; i < shape.vertex_count; i++) {
        Map map = joints ? skin_map(file, attributes, i, joints) : world;
        Map cofactors = {
            {cross(map.axes[1], map.axes[2]), cross(map.axes[2], map.axes[0]), cross(map.axes[0], map.axes[1])}};
        store_floats(plus(map_direction(map, morphed(file, primitive, "POSITION", i, weights)), map.origin),
                     shape.positions[i]);
        if (shape.normals)
            store_floats(unit(map_direction(cofactors, morphed(file, primitive, "NORMAL", i, weights))),
                         shape.normals[i]);
    }
    return shape;
}

void reference_pose(const Reference *file, size_t animation, double seconds, Oracle *oracle) {
    const Moment moment = {file, json_array_get(json_object_get(file->root, "animations"), animation), seconds};
    const json_t *nodes = json_object_get(file->root, "nodes");
    Map *worlds = SCRATCH(Map, json_array_size(nodes));
    Map *joints = SCRATCH(Map, json_array_size(nodes));
    walk(&moment, json_object_get(json_array_get(json_object_get(file->root, "scenes"), 0), "nodes"), NULL, worlds);
    oracle->piece_count = 0;
    for (size_t node = 0; node < json_array_size(nodes); node++) {
        const json_t *skin = follow(file, json_array_get(nodes, node), "skin", "skins");
        const json_t *primitives =
            json_object_get(follow(file, json_array_get(nodes, node), "mesh", "meshes"), "primitives");
        for (size_t joint = 0; joint < json_array_size(json_object_get(skin, "joints")); joint++)
            joints[joint] = joint_map(file, skin, joint, worlds);
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            const json_t *primitive = json_array_get(primitives, i);
            oracle->pieces[oracle->piece_count++] =
                (Piece){pose_primitive(&moment, node, primitive, worlds[node], skin ? joints : NULL),
                        placed(vector(0, 0, 0), 1), 1,
                        json_is_true(json_object_get(follow(file, primitive, "material", "materials"), "doubleSided"))};
        }
    }
}
