// Takes a model's vertex into the world. Both back halves call this, for rasterising and for shading.
#ifndef RENDER_VERTEX_GLSL
#define RENDER_VERTEX_GLSL

#include "shared/cull.h"
#include "shared/packing.h"

// In a model's space or in a view's world. A lean part has only the first two.
struct MeshVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent; // zero if the mesh has none
    vec4 uvs;
    vec4 color;
    uint anchor, note; // of a model that moves, as in VertexExtra
};

MeshVertex lean_vertex(vec3 position, uint normal) {
    return MeshVertex(position, unpack_direction(normal), vec4(0.0), vec4(0.0), vec4(1.0), 0u, 0u);
}

// The arguments are those of VertexExtra.
void enrich(inout MeshVertex vertex, vec4 uvs, uint tangent, uint color) {
    vertex.uvs = uvs;
    vertex.tangent = unpack_tangent(tangent);
    vertex.color = unpack_color(color);
}

bool is_mirrored(Visible visible) {
    return (visible.model_and_flags & INSTANCE_MIRRORED) != 0u;
}

vec3 safe_normalize(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-30));
}

vec3 place_position(Visible visible, vec3 position) {
    return affine_point(visible.world_from_model, position);
}

// The rows of the matrix, scaled so that its products stay in range whatever the instance's size.
mat3 direction_rows(Visible visible) {
    Affine rows = visible.world_from_model;
    return mat3(rows.x.xyz, rows.y.xyz, rows.z.xyz) * (1.0 / visible.stretch);
}

vec3 place_normal(Visible visible, vec3 normal) {
    mat3 rows = direction_rows(visible);
    if ((visible.model_and_flags & INSTANCE_AFFINE) == 0u)
        return normal * rows;
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return safe_normalize((is_mirrored(visible) ? -normal : normal) * cofactors);
}

vec4 place_tangent(Visible visible, vec4 tangent) {
    return vec4(safe_normalize(tangent.xyz * direction_rows(visible)), is_mirrored(visible) ? -tangent.w : tangent.w);
}

MeshVertex place_vertex(Visible visible, MeshVertex vertex) {
    vertex.position = place_position(visible, vertex.position);
    vertex.normal = place_normal(visible, vertex.normal);
    vertex.tangent = place_tangent(visible, vertex.tangent);
    return vertex;
}

vec4 project(Projective clip_from_world, vec3 position) {
    return vec4(row_times_point(clip_from_world.x, position), row_times_point(clip_from_world.y, position),
                row_times_point(clip_from_world.z, position), row_times_point(clip_from_world.w, position));
}

#endif
