#include "support/shapes.h"

#include "support/harness.h"

static Shape allocate(size_t vertices, size_t indices) {
    return (Shape){.positions = scratch(vertices, sizeof(float[3])),
                   .normals = scratch(vertices, sizeof(float[3])),
                   .uvs = scratch(vertices, sizeof(float[2])),
                   .indices = SCRATCH(uint32_t, indices + 1)}; /* Embree reads 16 bytes at a time */
}

static void add_face(Shape *shape, Vector center, Vector right, Vector up, uint32_t cuts) {
    for (uint32_t row = 0; row <= cuts; row++)
        for (uint32_t column = 0; column <= cuts; column++) {
            uint32_t at = (uint32_t)shape->vertex_count++;
            Vector offset = plus(times(right, (2.0 * column - cuts) / cuts), times(up, (cuts - 2.0 * row) / cuts));
            store_floats(plus(center, offset), shape->positions[at]);
            store_floats(cross(right, up), shape->normals[at]);
            shape->uvs[at][0] = (float)column / (float)cuts;
            shape->uvs[at][1] = (float)row / (float)cuts;
            uint32_t below = at + cuts + 1;
            const uint32_t corners[] = {at, below, at + 1, at + 1, below, below + 1};
            for (size_t i = 0; row < cuts && column < cuts && i < COUNT_OF(corners); i++)
                shape->indices[shape->index_count++] = corners[i];
        }
}

Shape shape_quad(void) {
    Shape shape = allocate(4, 6);
    add_face(&shape, vector(0, 0, 0), vector(1, 0, 0), vector(0, 1, 0), 1);
    return shape;
}

Shape shape_box(uint32_t cuts) {
    static const Vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Shape shape = allocate(6 * (cuts + 1) * (cuts + 1), 36 * cuts * cuts);
    for (int face = 0; face < 6; face++) {
        Vector right = times(axes[face % 3], face < 3 ? 1 : -1);
        Vector up = axes[(face + 1) % 3];
        add_face(&shape, cross(right, up), right, up, cuts);
    }
    return shape;
}

static Vector on_ball(Vector toward, double bumps) {
    Vector at = unit(toward);
    return times(at, 1 + bumps * sin(5 * at.x + 1) * sin(4 * at.y + 2) * sin(6 * at.z + 3));
}

Shape shape_ball(uint32_t cuts, double bumps) {
    Shape shape = shape_box(cuts);
    for (size_t i = 0; i < shape.vertex_count; i++) {
        Vector toward = unit(VECTOR_OF(shape.positions[i]));
        Vector across = times(unit(cross(toward, vector(0.31, 0.47, 0.83))), 1e-5);
        Vector point = on_ball(toward, bumps);
        Vector first = minus(on_ball(plus(toward, across), bumps), point);
        Vector second = minus(on_ball(plus(toward, cross(toward, across)), bumps), point);
        store_floats(point, shape.positions[i]);
        store_floats(unit(cross(first, second)), shape.normals[i]);
    }
    return shape;
}

Shape shape_triangles(size_t count) {
    Shape shape = allocate(3 * count, 3 * count);
    shape.normals = NULL;
    shape.vertex_count = shape.index_count = 3 * count;
    for (uint32_t i = 0; i < shape.index_count; i++)
        shape.indices[i] = i;
    return shape;
}

Shape shape_moved(Shape shape, Vector offset, Vector scale) {
    for (size_t i = 0; i < shape.vertex_count; i++) {
        Vector point = VECTOR_OF(shape.positions[i]);
        store_floats(plus(offset, vector(point.x * scale.x, point.y * scale.y, point.z * scale.z)), shape.positions[i]);
        if (shape.normals) {
            Vector normal = VECTOR_OF(shape.normals[i]);
            store_floats(unit(vector(normal.x / scale.x, normal.y / scale.y, normal.z / scale.z)), shape.normals[i]);
        }
    }
    return shape;
}

Shape shape_inside_out(Shape shape) {
    for (size_t i = 0; i < shape.index_count; i += 3) {
        uint32_t first = shape.indices[i];
        shape.indices[i] = shape.indices[i + 1];
        shape.indices[i + 1] = first;
    }
    for (size_t i = 0; shape.normals && i < shape.vertex_count; i++)
        store_floats(times(VECTOR_OF(shape.normals[i]), -1), shape.normals[i]);
    return shape;
}

tuss_mesh_desc shape_describe(Shape shape, tuss_material material) {
    return (tuss_mesh_desc){
        .vertex_count = shape.vertex_count,
        .positions = {(const float *)shape.positions},
        .normals = {(const float *)shape.normals},
        .uvs = {{(const float *)shape.uvs}},
        .indices = shape.indices,
        .index_count = shape.index_count,
        .material = material,
    };
}
