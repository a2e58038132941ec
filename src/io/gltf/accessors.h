/* Accessors as floats or as indices. Data that already has that form is used in place; the rest is converted once,
 * however many things use it. */
#ifndef IO_GLTF_ACCESSORS_H
#define IO_GLTF_ACCESSORS_H

#include "io/gltf/field.h"

/* What becomes of NaN and infinity. */
typedef enum Finiteness { FINITE_UNCHECKED, FINITE_REQUIRED, FINITE_MENDED /* they become 0 */ } Finiteness;

/* What a user of an accessor can take. */
typedef struct Shape {
    uint32_t least_width, most_width; /* 16 is a 4 x 4 matrix */
    Finiteness finiteness;
    bool is_color; /* it is widened to four floats, and integers are always normalised */
} Shape;

#define SHAPE(width) ((Shape){.least_width = (width), .most_width = (width)})
#define FINITE_SHAPE(width) ((Shape){.least_width = (width), .most_width = (width), .finiteness = FINITE_REQUIRED})
#define MENDED_SHAPE(width) ((Shape){.least_width = (width), .most_width = (width), .finiteness = FINITE_MENDED})

typedef struct Indices {
    const uint32_t *data;
    size_t count;
} Indices;

/* `use` says in messages what the accessor serves as. An index of NONE gives no data. */
tuss_result accessor_read_floats(Reader *reader, uint32_t index, const char *use, Shape shape, Floats *floats);
tuss_result accessor_read_indices(Reader *reader, uint32_t index, Indices *indices);
tuss_result accessor_read_count(Reader *reader, uint32_t index, size_t *count);

/* Reads the accessor that a member names. */
tuss_result field_floats(const Field *parent, const char *key, Shape shape, Floats *floats);

/* The first element that holds a NaN or an infinity, or else the count. */
size_t floats_find_not_finite(const Floats *floats);

/* Deals with NaN and infinity as `finiteness` says. A message names `source` and `use`. */
tuss_result floats_check(const Field *source, const char *use, Finiteness finiteness, Floats *floats);

#endif
