/* A JSON value that knows its place in the file, such as meshes[0].primitives[1].indices.
 *
 * A member that is absent or null gives the default. One of the wrong type or range fails the reader and gives the
 * default too. Nothing here changes the JSON, so jobs may call all of it. */
#ifndef IO_GLTF_FIELD_H
#define IO_GLTF_FIELD_H

#include "io/gltf/reader.h"

typedef struct Field {
    Reader *reader;
    json_t *json;               /* NULL if absent */
    const struct Field *parent; /* must outlive this one */
    const char *key;            /* NULL for an element of `parent` */
    size_t index;               /* SIZE_MAX unless it is an element */
    bool is_extension;          /* the key is one of the parent's "extensions" */
} Field;

/* The message is the place, a space and the formatted text. */
void field_fail(const Field *field, tuss_result result, const char *format, ...) PRINTF_LIKE(3);

#define FIELD_FAIL(field, result, ...) (field_fail(field, result, __VA_ARGS__), (result))

Field field_root(Reader *reader);

/* The size and the objects of a top-level array, such as "accessors". Past its end, NONE included, an item is absent.
 */
size_t field_item_count(Reader *reader, const char *array);
Field field_item(Reader *reader, const char *array, size_t index);

/* For a node, which is not in the root. */
Field field_item_from(Reader *reader, const char *array, size_t index, json_t *json);

Field field_member(const Field *parent, const char *key);
Field field_object(const Field *parent, const char *key);
Field field_array(const Field *parent, const char *key);
Field field_extension(const Field *parent, const char *name);
Field field_object_at(const Field *array, size_t index);

void field_require(const Field *parent, const char *key);

bool field_bool(const Field *parent, const char *key);
const char *field_string(const Field *parent, const char *key, const char *fallback);

/* Within the range of a float. */
double field_number(const Field *parent, const char *key, double fallback);

/* Returns whether the member is there; if not, `values` keeps what it held. */
bool field_numbers(const Field *parent, const char *key, size_t count, double *values);

/* An array of any length, copied into the document. */
const double *field_number_list(const Field *parent, const char *key, size_t *count);

/* From 0 to 2^53. */
uint64_t field_integer(const Field *parent, const char *key, uint64_t fallback);

/* An index into the top-level array `target`, or NONE. */
uint32_t field_index(const Field *parent, const char *key, const char *target);
uint32_t field_index_at(const Field *array, size_t index, const char *target);

/* Which of `names` the string is; the first is the default. */
uint32_t field_choice(const Field *parent, const char *key, const char *const *names, uint32_t count);

/* lights.c: the number of a node's light, which is checked later, or NONE. */
uint32_t light_read_index(const Field *node);

#endif
