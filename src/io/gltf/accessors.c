#include "io/gltf/accessors.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF's data is little-endian, and is read in place"
#endif

/* Accessors with no buffer view cost a file nothing, so together they have a limit of their own. */
#define ZERO_FILLED_BYTE_LIMIT GIBIBYTE

typedef enum Component {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
} Component;

/* Elements as the file holds them, with any alignment. */
typedef struct Elements {
    const uint8_t *data;
    size_t stride, count;
    Component component;
    uint32_t width;
} Elements;

typedef struct Converted {
    Floats floats;
    bool known_finite;
} Converted;

struct Accessor {
    Elements elements; /* no data until it is read */
    const char *type;
    bool normalized;
    Converted plain, colors;
    const uint32_t *indices;
};

tuss_result accessors_begin(Reader *reader) {
    size_t count = field_item_count(reader, "accessors");
    reader->accessors = reader_allocate_zeroed(reader, count, sizeof *reader->accessors);
    return reader_status(reader);
}

static size_t component_size(Component component) {
    return component <= COMPONENT_UINT8 ? 1 : component <= COMPONENT_UINT16 ? 2 : 4;
}

static size_t element_size(const Elements *elements) {
    return component_size(elements->component) * elements->width;
}

static bool is_unsigned(Component component) {
    return component == COMPONENT_UINT8 || component == COMPONENT_UINT16 || component == COMPONENT_UINT32;
}

static uint32_t load_unsigned(const uint8_t *at, Component component) {
    uint32_t value = at[0];
    if (component == COMPONENT_UINT16)
        value |= (uint32_t)at[1] << 8;
    else if (component == COMPONENT_UINT32)
        memcpy(&value, at, sizeof value);
    return value;
}

static float load_float(const uint8_t *at, Component component) {
    if (component == COMPONENT_INT8)
        return (float)(int8_t)at[0];
    if (component == COMPONENT_INT16)
        return (float)(int16_t)load_unsigned(at, COMPONENT_UINT16);
    if (component != COMPONENT_FLOAT)
        return (float)load_unsigned(at, component);
    float value;
    memcpy(&value, at, sizeof value);
    return value;
}

static Component read_component(const Field *parent) {
    field_require(parent, "componentType");
    uint64_t code = field_integer(parent, "componentType", COMPONENT_FLOAT);
    if (code >= COMPONENT_INT8 && code <= COMPONENT_FLOAT && code != COMPONENT_UINT32 - 1)
        return (Component)code;
    field_fail(parent, TUSS_ERROR_FORMAT, "has the unknown componentType %" PRIu64, code);
    return COMPONENT_FLOAT;
}

/* Points elements of a known count and type into the buffer view that `source` names. */
static tuss_result locate(const Field *source, Elements *elements) {
    field_require(source, "bufferView");
    uint32_t view = field_index(source, "bufferView", "bufferViews");
    uint64_t offset = field_integer(source, "byteOffset", 0);
    TRY(reader_status(source->reader));
    Bytes bytes;
    size_t stride;
    TRY(buffer_view_read(source->reader, view, &bytes, &stride));
    size_t size = element_size(elements);
    if (stride > 0 && stride < size)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT,
                          "has elements of %zu bytes, and bufferViews[%u] a byteStride of only %zu", size, view,
                          stride);
    elements->stride = stride ? stride : size;
    uint64_t end = offset + (elements->count ? (uint64_t)(elements->count - 1) * elements->stride + size : 0);
    if (end > bytes.size)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT,
                          "is out of range: it ends at byte %" PRIu64 ", and bufferViews[%u] has %zu", end, view,
                          bytes.size);
    elements->data = bytes.data + offset;
    return TUSS_OK;
}

static tuss_result apply_sparse(const Field *sparse, const Elements *elements, uint8_t *packed) {
    field_require(sparse, "count");
    uint64_t count = field_integer(sparse, "count", 0);
    if (count > elements->count)
        return FIELD_FAIL(sparse, TUSS_ERROR_FORMAT, "replaces %" PRIu64 " elements of %zu", count, elements->count);
    Field index_source = field_object(sparse, "indices");
    Field value_source = field_object(sparse, "values");
    Elements indices = {.count = (size_t)count, .component = read_component(&index_source), .width = 1};
    Elements values = {.count = (size_t)count, .component = elements->component, .width = elements->width};
    if (!is_unsigned(indices.component))
        return FIELD_FAIL(&index_source, TUSS_ERROR_FORMAT, "are not unsigned integers");
    TRY(locate(&index_source, &indices));
    TRY(locate(&value_source, &values));
    size_t size = element_size(elements);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = load_unsigned(indices.data + i * indices.stride, indices.component);
        if (index >= elements->count)
            return FIELD_FAIL(sparse, TUSS_ERROR_FORMAT, "has the index %u, out of range for %zu elements", index,
                              elements->count);
        memcpy(packed + index * size, values.data + i * values.stride, size);
    }
    return TUSS_OK;
}

static tuss_result read_elements(const Field *source, Elements *elements) {
    Reader *reader = source->reader;
    Field sparse = field_object(source, "sparse");
    if (field_member(source, "bufferView").json) {
        TRY(locate(source, elements));
        if (!sparse.json)
            return TUSS_OK;
    } else {
        reader->zero_filled_bytes += (uint64_t)elements->count * elements->width * sizeof(float);
        if (reader->zero_filled_bytes > ZERO_FILLED_BYTE_LIMIT)
            return FIELD_FAIL(source, TUSS_ERROR_LIMIT,
                              "has %zu elements and no bufferView, which takes such accessors past the limit of 1 GiB",
                              elements->count);
    }
    size_t size = element_size(elements);
    uint8_t *packed = reader_allocate_zeroed(reader, elements->count, size);
    TRY(reader_status(reader));
    for (size_t i = 0; elements->data && i < elements->count; i++)
        memcpy(packed + i * size, elements->data + i * elements->stride, size);
    elements->data = packed;
    elements->stride = size;
    return sparse.json ? apply_sparse(&sparse, elements, packed) : TUSS_OK;
}

tuss_result accessor_read_count(Reader *reader, uint32_t index, size_t *count) {
    Field source = field_item(reader, "accessors", index);
    field_require(&source, "count");
    uint64_t value = field_integer(&source, "count", 0);
    if (value > UINT32_MAX)
        return FIELD_FAIL(&source, TUSS_ERROR_LIMIT, "has %" PRIu64 " elements, past the limit of %u", value,
                          UINT32_MAX);
    *count = (size_t)value;
    return reader_status(reader);
}

static tuss_result read_accessor(Reader *reader, uint32_t index, const char *use, Shape shape) {
    /* Nothing that is read uses the small matrices, whose columns are padded. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const uint32_t widths[] = {1, 2, 3, 4, 0, 0, 16};
    Accessor *accessor = &reader->accessors[index];
    Elements *elements = &accessor->elements;
    Field source = field_item(reader, "accessors", index);
    if (!elements->data) {
        field_require(&source, "type");
        uint32_t type = field_choice(&source, "type", types, COUNT_OF(types));
        accessor->type = types[type];
        accessor->normalized = field_bool(&source, "normalized");
        *elements = (Elements){.component = read_component(&source), .width = widths[type]};
        TRY(accessor_read_count(reader, index, &elements->count));
    }
    if (elements->width < shape.least_width || elements->width > shape.most_width)
        return FIELD_FAIL(&source, TUSS_ERROR_FORMAT, "has the type %s, which does not suit %s", accessor->type, use);
    return elements->data ? TUSS_OK : read_elements(&source, elements);
}

/* Floats past the elements' own width are 1. */
static tuss_result convert(Reader *reader, const Elements *elements, bool normalized, uint32_t width, Floats *floats) {
    Component component = elements->component;
    bool aligned = ((uintptr_t)elements->data | elements->stride) % sizeof(float) == 0;
    if (component == COMPONENT_FLOAT && aligned && width == elements->width) {
        *floats = (Floats){(const float *)elements->data, elements->stride / sizeof(float), elements->count, width};
        return TUSS_OK;
    }
    float *data = reader_allocate(reader, elements->count, width * sizeof *data);
    TRY(reader_status(reader));
    size_t size = component_size(component);
    bool scaled = normalized && component != COMPONENT_FLOAT;
    float largest = ldexpf(1, (int)size * 8 - !is_unsigned(component)) - 1;
    for (size_t i = 0; i < elements->count; i++) {
        const uint8_t *element = elements->data + i * elements->stride;
        for (size_t j = 0; j < width; j++) {
            float value = j < elements->width ? load_float(element + j * size, component) : scaled ? largest : 1;
            data[i * width + j] = scaled ? MAX(value / largest, -1) : value;
        }
    }
    *floats = (Floats){data, width, elements->count, width};
    return TUSS_OK;
}

static bool all_finite(const float *values, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= values[i] - values[i] == 0; // NOLINT(misc-redundant-expression): unlike isfinite, it is vectorised
    return finite;
}

size_t floats_find_not_finite(const Floats *floats) {
    if (floats->stride == floats->width && all_finite(floats->data, floats->count * floats->width))
        return floats->count;
    size_t index = 0;
    while (index < floats->count && all_finite(floats_at(floats, index), floats->width))
        index++;
    return index;
}

tuss_result floats_check(const Field *source, const char *use, Finiteness finiteness, Floats *floats) {
    size_t bad = finiteness == FINITE_UNCHECKED ? floats->count : floats_find_not_finite(floats);
    if (bad == floats->count)
        return TUSS_OK;
    if (finiteness == FINITE_REQUIRED)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "(%s) is NaN or infinite at element %zu", use, bad);
    float *data = reader_allocate(source->reader, floats->count, floats->width * sizeof *data);
    TRY(reader_status(source->reader));
    for (size_t i = 0; i < floats->count; i++)
        for (size_t j = 0; j < floats->width; j++)
            data[i * floats->width + j] = isfinite(floats_at(floats, i)[j]) ? floats_at(floats, i)[j] : 0;
    *floats = (Floats){data, floats->width, floats->count, floats->width};
    source->reader->mended_attributes++;
    return TUSS_OK;
}

tuss_result accessor_read_floats(Reader *reader, uint32_t index, const char *use, Shape shape, Floats *floats) {
    *floats = (Floats){0};
    if (index == NONE)
        return reader_status(reader);
    TRY(read_accessor(reader, index, use, shape));
    Accessor *accessor = &reader->accessors[index];
    Converted *kept = shape.is_color ? &accessor->colors : &accessor->plain;
    if (!kept->floats.data)
        TRY(convert(reader, &accessor->elements, accessor->normalized || shape.is_color,
                    shape.is_color ? 4 : accessor->elements.width, &kept->floats));
    if (!kept->known_finite) {
        Field source = field_item(reader, "accessors", index);
        TRY(floats_check(&source, use, shape.finiteness, &kept->floats));
        kept->known_finite = shape.finiteness != FINITE_UNCHECKED;
    }
    *floats = kept->floats;
    return TUSS_OK;
}

tuss_result field_floats(const Field *parent, const char *key, Shape shape, Floats *floats) {
    return accessor_read_floats(parent->reader, field_index(parent, key, "accessors"), key, shape, floats);
}

tuss_result accessor_read_indices(Reader *reader, uint32_t index, Indices *indices) {
    *indices = (Indices){0};
    if (index == NONE)
        return reader_status(reader);
    TRY(read_accessor(reader, index, "indices", SHAPE(1)));
    Accessor *accessor = &reader->accessors[index];
    const Elements *elements = &accessor->elements;
    if (!is_unsigned(elements->component))
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "accessors[%u] holds indices that are not unsigned integers",
                           index);
    if (elements->component == COMPONENT_UINT32 && elements->stride == 4 && (uintptr_t)elements->data % 4 == 0)
        accessor->indices = (const uint32_t *)elements->data;
    if (!accessor->indices) {
        uint32_t *data = reader_allocate(reader, elements->count, sizeof *data);
        TRY(reader_status(reader));
        for (size_t i = 0; i < elements->count; i++)
            data[i] = load_unsigned(elements->data + i * elements->stride, elements->component);
        accessor->indices = data;
    }
    *indices = (Indices){accessor->indices, elements->count};
    return TUSS_OK;
}
