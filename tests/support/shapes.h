/* Small meshes, in scratch memory. */
#ifndef TESTS_SUPPORT_SHAPES_H
#define TESTS_SUPPORT_SHAPES_H

#include "support/maths.h"

#include <tussock/model.h>

typedef struct Shape {
    size_t vertex_count, index_count;
    float (*positions)[3];
    float (*normals)[3]; /* NULL for flat shading */
    float (*uvs)[2];
    uint32_t *indices;
} Shape;

/* From -1 to 1 in x and y, facing +Z. Its UVs are 0, 0 at the top left and 1, 1 at the bottom right. */
Shape shape_quad(void);

/* From -1 to 1, with hard edges. Each face has `cuts` squares a side. */
Shape shape_box(uint32_t cuts);

/* That box blown up into a smooth, closed surface whose radius is within `bumps` of 1. */
Shape shape_ball(uint32_t cuts, double bumps);

/* Separate triangles, shaded flat. The caller fills in the positions. */
Shape shape_triangles(size_t count);

/* These change the shape's arrays, and return it. */
Shape shape_moved(Shape shape, Vector offset, Vector scale);
Shape shape_inside_out(Shape shape);

tuss_mesh_desc shape_describe(Shape shape, tuss_material material);

#endif
