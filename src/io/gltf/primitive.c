#include "io/gltf/primitive.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

/* Exporters leave counts from before the encoder has split and joined vertices, and attributes that nothing names. */
enum { DRACO_SLACK_FACTOR = 2, DRACO_SPARE_ELEMENTS = 1 << 16, DRACO_SPARE_ATTRIBUTES = 8 };

/* A flat grid of 1,023 cells a side has 2,200, and that grows with the side. */
enum { DRACO_TRIANGLES_A_BYTE = 1 << 14 };

static const char DRACO[] = "KHR_draco_mesh_compression";

const Field *primitive_field(Reader *reader, const Primitive *primitive, PrimitiveFields *fields) {
    fields->mesh = field_item(reader, "meshes", primitive->mesh);
    fields->list = field_array(&fields->mesh, "primitives");
    fields->primitive = field_object_at(&fields->list, primitive->index);
    return &fields->primitive;
}

static uint64_t read_mode(const Field *source) {
    uint64_t mode = field_integer(source, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN)
        field_fail(source, TUSS_ERROR_FORMAT, "has the unknown mode %" PRIu64, mode);
    return mode;
}

static size_t count_triangles(size_t corners, uint64_t mode) {
    return mode == MODE_TRIANGLES ? corners / 3 : MAX(corners, 2) - 2;
}

static tuss_result check_triangle_count(const Field *source, size_t count) {
    if (count > TUSS_MODEL_TRIANGLE_LIMIT)
        return FIELD_FAIL(source, TUSS_ERROR_LIMIT, "has %zu triangles, past the limit of %d", count,
                          TUSS_MODEL_TRIANGLE_LIMIT);
    return TUSS_OK;
}

static void fail_draco(const Field *source, tuss_result result) {
    field_fail(source, result, "has Draco data that %s",
               result == TUSS_ERROR_FORMAT        ? "is damaged"
               : result == TUSS_ERROR_UNSUPPORTED ? "is not a mesh of version 2.0 to 2.2"
                                                  : "does not fit in memory");
}

/* Without indices, the accessors may be those of a closed mesh, which has two triangles a vertex. */
static tuss_result check_draco_agrees(const Field *source, uint32_t positions, DracoCounts counts) {
    size_t vertices = 0;
    size_t corners = 0;
    uint32_t indices = field_index(source, "indices", "accessors");
    TRY(accessor_read_count(source->reader, positions, &vertices));
    if (indices != NONE)
        TRY(accessor_read_count(source->reader, indices, &corners));
    uint64_t triangles = indices != NONE ? count_triangles(corners, read_mode(source)) : 2 * (uint64_t)vertices;
    if (counts.triangles > DRACO_SLACK_FACTOR * triangles + DRACO_SPARE_ELEMENTS ||
        counts.vertices > DRACO_SLACK_FACTOR * MAX((uint64_t)vertices, 3 * triangles) + DRACO_SPARE_ELEMENTS)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT,
                          "has Draco data that claims %" PRIu32 " triangles and %" PRIu32
                          " vertices, but its accessors have %zu indices and %zu vertices",
                          counts.triangles, counts.vertices, corners, vertices);
    return TUSS_OK;
}

static tuss_result check_draco(const Field *source, Primitive *primitive, uint32_t positions) {
    DracoCounts counts;
    tuss_result result = draco_read_counts(primitive->compressed.data, primitive->compressed.size, &counts);
    if (result == TUSS_OK && counts.seamed_attributes > primitive->most_attributes)
        result = TUSS_ERROR_FORMAT;
    if (result != TUSS_OK) {
        fail_draco(source, result);
        return result;
    }
    TRY(check_draco_agrees(source, positions, counts));
    primitive->triangle_count = counts.triangles;
    TRY(check_triangle_count(source, counts.triangles));
    if (MAX(counts.triangles, counts.vertices / 3) / DRACO_TRIANGLES_A_BYTE >= primitive->compressed.size)
        return FIELD_FAIL(source, TUSS_ERROR_LIMIT,
                          "has %zu bytes of Draco data for %" PRIu32 " triangles and %" PRIu32
                          " vertices, past the limit of %d triangles a byte",
                          primitive->compressed.size, counts.triangles, counts.vertices, DRACO_TRIANGLES_A_BYTE);
    source->reader->draco_bytes += counts.triangles * sizeof(uint32_t[3]) + counts.vertices * sizeof(float[3]);
    if (source->reader->draco_bytes > DECODED_BYTE_LIMIT)
        return FIELD_FAIL(source, TUSS_ERROR_LIMIT, "takes the decoded data past the limit of %d GiB",
                          (int)(DECODED_BYTE_LIMIT / GIBIBYTE));
    return TUSS_OK;
}

tuss_result primitive_begin(Reader *reader, Primitive *primitive) {
    PrimitiveFields fields;
    const Field *source = primitive_field(reader, primitive, &fields);
    Field draco = field_extension(source, DRACO);
    if (!draco.json || read_mode(source) < MODE_TRIANGLES)
        return reader_status(reader);
    field_require(&draco, "bufferView");
    uint32_t view = field_index(&draco, "bufferView", "bufferViews");
    Field attributes = field_object(source, "attributes");
    uint32_t positions = field_index(&attributes, "POSITION", "accessors");
    primitive->most_attributes = json_object_size(field_object(&draco, "attributes").json) + DRACO_SPARE_ATTRIBUTES;
    if (positions == NONE || reader_status(reader) != TUSS_OK)
        return reader_status(reader);
    TRY(buffer_view_read(reader, view, &primitive->compressed, NULL));
    return check_draco(source, primitive, positions);
}

/* The decoder's memory is not the host's. So the indices come first, and a host that refuses them is spared the rest.
 */
void primitive_decompress(Reader *reader, Primitive *primitive) {
    if (!primitive->compressed.data || reader_status(reader) != TUSS_OK)
        return;
    uint32_t *indices = reader_allocate(reader, primitive->triangle_count, 3 * sizeof *indices);
    if (!indices)
        return;
    tuss_result result = draco_decode(primitive->compressed.data, primitive->compressed.size,
                                      primitive->most_attributes, &primitive->draco);
    if (result == TUSS_OK && draco_triangle_count(primitive->draco) != primitive->triangle_count)
        result = TUSS_ERROR_FORMAT;
    if (result != TUSS_OK) {
        PrimitiveFields fields;
        fail_draco(primitive_field(reader, primitive, &fields), result);
        return;
    }
    /* It gives a list of triangles whatever the mode, and its counts overrule the accessors'. */
    draco_copy_indices(primitive->draco, indices);
    primitive->indices = indices;
    primitive->vertex_count = draco_vertex_count(primitive->draco);
}

static tuss_result read_draco_attribute(const Field *attributes, const Field *ids, const Primitive *primitive,
                                        const char *name, Shape shape, Floats *floats) {
    Reader *reader = attributes->reader;
    Field accessor = field_item(reader, "accessors", field_index(attributes, name, "accessors"));
    bool normalized = field_bool(&accessor, "normalized") || shape.is_color;
    Field member = field_member(ids, name);
    uint64_t id = field_integer(ids, name, 0);
    uint32_t width = id < NONE ? draco_attribute_width(primitive->draco, (uint32_t)id) : 0;
    if (width < shape.least_width || width > shape.most_width)
        return FIELD_FAIL(&member, TUSS_ERROR_FORMAT, "names no Draco attribute of the right type");
    width = shape.is_color ? 4 : width;
    float *data = reader_allocate(reader, primitive->vertex_count, width * sizeof *data);
    TRY(reader_status(reader));
    *floats = (Floats){data, width, primitive->vertex_count, width};
    if (!draco_copy_attribute(primitive->draco, (uint32_t)id, normalized, width, data))
        return FIELD_FAIL(&member, TUSS_ERROR_FORMAT, "is damaged");
    return floats_check(&member, name, shape.finiteness, floats);
}

tuss_result primitive_check_count(const Field *parent, const char *name, const Primitive *primitive,
                                  const Floats *floats) {
    if (!floats->data || floats->count == primitive->vertex_count)
        return TUSS_OK;
    Field member = field_member(parent, name);
    return FIELD_FAIL(&member, TUSS_ERROR_FORMAT, "has %zu elements for %zu vertices", floats->count,
                      primitive->vertex_count);
}

tuss_result primitive_read_attribute(const Field *source, const Primitive *primitive, const char *name, Shape shape,
                                     Floats *floats) {
    Field attributes = field_object(source, "attributes");
    Field draco = field_extension(source, DRACO);
    Field ids = field_object(&draco, "attributes");
    if (primitive->draco && field_member(&ids, name).json)
        return read_draco_attribute(&attributes, &ids, primitive, name, shape, floats);
    TRY(field_floats(&attributes, name, shape, floats));
    return primitive_check_count(&attributes, name, primitive, floats);
}

void primitive_name_slot(const Reader *reader, const Primitive *primitive, Slot slot,
                         char name[ATTRIBUTE_NAME_CAPACITY]) {
    static const char *const names[SLOT_COUNT] = {"POSITION", "NORMAL", "TANGENT", [SLOT_COLOR] = "COLOR_0"};
    if (names[slot])
        (void)snprintf(name, ATTRIBUTE_NAME_CAPACITY, "%s", names[slot]);
    else
        (void)snprintf(name, ATTRIBUTE_NAME_CAPACITY, "TEXCOORD_%u",
                       reader->gltf->materials.data[primitive->material].uv_sources[slot - SLOT_UV_0]);
}

Shape primitive_slot_shape(Slot slot) {
    if (slot == SLOT_COLOR)
        return (Shape){.least_width = 3, .most_width = 4, .finiteness = FINITE_MENDED, .is_color = true};
    /* Exporters write NaN for the normals and tangents of triangles with no area. */
    return slot == SLOT_POSITION ? FINITE_SHAPE(3)
                                 : MENDED_SHAPE(slot == SLOT_NORMAL    ? 3
                                                : slot == SLOT_TANGENT ? 4
                                                                       : 2);
}

static bool is_wanted(const Primitive *primitive, const Material *material, Slot slot) {
    /* Without normals, glTF says to ignore the tangents. */
    if (slot == SLOT_TANGENT)
        return primitive->attributes[SLOT_NORMAL].data && material->textures[TUSS_MAP_NORMAL] != NONE;
    if (slot == SLOT_UV_0 || slot == SLOT_UV_1)
        return material->uv_sources[slot - SLOT_UV_0] != NONE;
    return true;
}

static tuss_result read_attributes(const Field *source, Primitive *primitive) {
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!is_wanted(primitive, &source->reader->gltf->materials.data[primitive->material], slot))
            continue;
        char name[ATTRIBUTE_NAME_CAPACITY];
        primitive_name_slot(source->reader, primitive, slot, name);
        TRY(primitive_read_attribute(source, primitive, name, primitive_slot_shape(slot),
                                     &primitive->attributes[slot]));
    }
    return TUSS_OK;
}

static tuss_result read_triangles(const Field *source, Primitive *primitive, uint32_t positions, uint64_t mode) {
    Reader *reader = source->reader;
    TRY(accessor_read_count(reader, positions, &primitive->vertex_count));
    Indices indices;
    TRY(accessor_read_indices(reader, field_index(source, "indices", "accessors"), &indices));
    size_t corners = indices.data ? indices.count : primitive->vertex_count;
    primitive->indices = indices.data;
    primitive->triangle_count = count_triangles(corners, mode);
    TRY(check_triangle_count(source, primitive->triangle_count));
    if (mode == MODE_TRIANGLES)
        return TUSS_OK;

    /* The positions are read first, so that a count with no data behind it is refused before it costs memory. */
    Floats unused;
    TRY(accessor_read_floats(reader, positions, "POSITION", FINITE_SHAPE(3), &unused));
    uint32_t *list = reader_allocate(reader, primitive->triangle_count, 3 * sizeof *list);
    TRY(reader_status(reader));
    primitive->indices = list;
    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        const uint32_t strip[3] = {i, i + 1 + i % 2, i + 2 - i % 2};
        const uint32_t fan[3] = {i + 1, i + 2, 0};
        for (int j = 0; j < 3; j++) {
            uint32_t corner = mode == MODE_STRIP ? strip[j] : fan[j];
            *list++ = indices.data ? indices.data[corner] : corner;
        }
    }
    return TUSS_OK;
}

/* A primitive with nothing to draw is left with no triangles. */
tuss_result primitive_read(Reader *reader, Primitive *primitive, const Rig *rig) {
    PrimitiveFields fields;
    const Field *source = primitive_field(reader, primitive, &fields);
    field_require(source, "attributes");
    Field attributes = field_object(source, "attributes");
    uint32_t positions = field_index(&attributes, "POSITION", "accessors");
    uint32_t material = field_index(source, "material", "materials");
    uint64_t mode = read_mode(source);
    TRY(reader_status(reader));
    reader->skipped_primitives += mode < MODE_TRIANGLES;
    if (mode < MODE_TRIANGLES || positions == NONE)
        return TUSS_OK;
    if (!primitive->draco)
        TRY(read_triangles(source, primitive, positions, mode));
    if (primitive->triangle_count == 0)
        return TUSS_OK;
    TRY(material_use(reader, material, &primitive->material));
    TRY(read_attributes(source, primitive));
    return rest_pose_read(source, primitive, rig);
}

static tuss_result check_indices(const Field *source, const Primitive *primitive) {
    const uint32_t *indices = primitive->indices;
    uint32_t largest = 0;
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++)
        largest = MAX(largest, indices[i]);
    if (largest >= primitive->vertex_count)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "has the index %u, out of range for %zu vertices", largest,
                          primitive->vertex_count);
    return TUSS_OK;
}

/* It follows the indices, because many primitives may share one large accessor. */
static Box measure(const Primitive *primitive) {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++) {
        const float *position =
            floats_at(&primitive->attributes[SLOT_POSITION], primitive->indices ? primitive->indices[i] : i);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], position[axis]);
            high[axis] = MAX(high[axis], position[axis]);
        }
    }
    return (Box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

void primitive_finish(Reader *reader, Primitive *primitive) {
    if (primitive->triangle_count == 0 || reader_status(reader) != TUSS_OK)
        return;
    PrimitiveFields fields;
    const Field *source = primitive_field(reader, primitive, &fields);
    if (primitive->indices && check_indices(source, primitive) != TUSS_OK)
        return;
    if (primitive->pose && rest_pose_apply(source, primitive) != TUSS_OK)
        return;
    primitive->box = measure(primitive);
    for (int axis = 0; axis < 3; axis++) {
        double reach = MAX(-primitive->box.min[axis], primitive->box.max[axis]);
        if (reach > POSITION_LIMIT)
            field_fail(source, TUSS_ERROR_LIMIT, "has a vertex %g from its origin, past the limit of %g", reach,
                       POSITION_LIMIT);
    }
}
