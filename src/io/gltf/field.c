#include "io/gltf/field.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PLACE_CAPACITY = 256 };

static void append_place(const Field *field, char place[PLACE_CAPACITY]) {
    if (field->parent)
        append_place(field->parent, place);
    size_t length = strlen(place);
    if (field->key)
        (void)snprintf(place + length, PLACE_CAPACITY - length, "%s%s%s", length ? "." : "",
                       field->is_extension ? "extensions." : "", field->key);
    length = strlen(place);
    if (field->index != SIZE_MAX)
        (void)snprintf(place + length, PLACE_CAPACITY - length, "[%zu]", field->index);
}

void field_fail(const Field *field, tuss_result result, const char *format, ...) {
    char place[PLACE_CAPACITY] = "";
    append_place(field, place);
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    reader_fail(field->reader, result, "%s %s", *place ? place : "the JSON", text);
}

static Field of_type(Field field, json_type type, const char *name) {
    if (field.json && json_typeof(field.json) != type) {
        field_fail(&field, TUSS_ERROR_FORMAT, "is not %s", name);
        field.json = NULL;
    }
    return field;
}

Field field_root(Reader *reader) {
    return (Field){.reader = reader, .json = reader->root, .index = SIZE_MAX};
}

size_t field_item_count(Reader *reader, const char *array) {
    Field root = field_root(reader);
    size_t count = json_array_size(field_array(&root, array).json);
    return strcmp(array, "nodes") == 0 ? reader->node_count : count;
}

Field field_item(Reader *reader, const char *array, size_t index) {
    return field_item_from(reader, array, index, json_array_get(json_object_get(reader->root, array), index));
}

Field field_item_from(Reader *reader, const char *array, size_t index, json_t *json) {
    return of_type((Field){.reader = reader, .json = json, .key = array, .index = index}, JSON_OBJECT, "an object");
}

Field field_member(const Field *parent, const char *key) {
    json_t *json = json_object_get(parent->json, key);
    return (Field){parent->reader, json_is_null(json) ? NULL : json, parent, key, SIZE_MAX, false};
}

static Field element(const Field *array, size_t index) {
    return (Field){array->reader, json_array_get(array->json, index), array, NULL, index, false};
}

Field field_object(const Field *parent, const char *key) {
    return of_type(field_member(parent, key), JSON_OBJECT, "an object");
}

Field field_array(const Field *parent, const char *key) {
    return of_type(field_member(parent, key), JSON_ARRAY, "an array");
}

Field field_extension(const Field *parent, const char *name) {
    Field extensions = field_member(parent, "extensions");
    Field extension = field_object(&extensions, name);
    extension.parent = parent;
    extension.is_extension = true;
    return extension;
}

Field field_object_at(const Field *array, size_t index) {
    return of_type(element(array, index), JSON_OBJECT, "an object");
}

void field_require(const Field *parent, const char *key) {
    Field member = field_member(parent, key);
    if (!member.json)
        field_fail(&member, TUSS_ERROR_FORMAT, "is missing");
}

bool field_bool(const Field *parent, const char *key) {
    Field member = field_member(parent, key);
    if (member.json && !json_is_boolean(member.json))
        field_fail(&member, TUSS_ERROR_FORMAT, "is neither true nor false");
    return json_is_true(member.json);
}

const char *field_string(const Field *parent, const char *key, const char *fallback) {
    Field member = of_type(field_member(parent, key), JSON_STRING, "a string");
    return member.json ? json_string_value(member.json) : fallback;
}

/* The parser is told to make every number a real. */
static double as_number(Field field, double fallback) {
    if (!of_type(field, JSON_REAL, "a number").json)
        return fallback;
    double value = json_real_value(field.json);
    /* FLT_MAX printed with few digits is a little more than itself, and still rounds to itself. */
    if (isfinite((float)value))
        return value;
    field_fail(&field, TUSS_ERROR_FORMAT, "is %g, which is infinite as a float", value);
    return fallback;
}

double field_number(const Field *parent, const char *key, double fallback) {
    return as_number(field_member(parent, key), fallback);
}

bool field_numbers(const Field *parent, const char *key, size_t count, double *values) {
    Field array = field_array(parent, key);
    if (!array.json)
        return false;
    if (json_array_size(array.json) != count) {
        field_fail(&array, TUSS_ERROR_FORMAT, "has %zu numbers and needs %zu", json_array_size(array.json), count);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = as_number(element(&array, i), 0);
    return true;
}

const double *field_number_list(const Field *parent, const char *key, size_t *count) {
    size_t size = json_array_size(field_array(parent, key).json);
    double *values = size ? reader_allocate(parent->reader, size, sizeof *values) : NULL;
    *count = values && field_numbers(parent, key, size, values) ? size : 0;
    return values;
}

static uint64_t as_integer(Field field, uint64_t fallback) {
    if (!of_type(field, JSON_REAL, "a number").json)
        return fallback;
    double value = json_real_value(field.json);
    if (value >= 0 && value <= 0x1p53 && value == floor(value))
        return (uint64_t)value;
    field_fail(&field, TUSS_ERROR_FORMAT, "is %.15g, not a whole number from 0 to 2^53", value);
    return fallback;
}

uint64_t field_integer(const Field *parent, const char *key, uint64_t fallback) {
    return as_integer(field_member(parent, key), fallback);
}

static uint32_t as_index(Field field, const char *target) {
    uint64_t index = as_integer(field, UINT64_MAX);
    if (index == UINT64_MAX)
        return NONE;
    size_t count = field_item_count(field.reader, target);
    if (index < count)
        return (uint32_t)index;
    field_fail(&field, TUSS_ERROR_FORMAT, "is out of range: it names %s[%" PRIu64 "], and the file has %zu", target,
               index, count);
    return NONE;
}

uint32_t field_index(const Field *parent, const char *key, const char *target) {
    return as_index(field_member(parent, key), target);
}

uint32_t field_index_at(const Field *array, size_t index, const char *target) {
    return as_index(element(array, index), target);
}

uint32_t field_choice(const Field *parent, const char *key, const char *const *names, uint32_t count) {
    const char *text = field_string(parent, key, names[0]);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    Field member = field_member(parent, key);
    field_fail(&member, TUSS_ERROR_FORMAT, "has the unknown value \"%s\"", text);
    return 0;
}
