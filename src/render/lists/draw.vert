#version 450

#define VARYING out
#include "render/lists/varyings.glsl"
#include "render/vertex.glsl"

TABLE(1, Visible, visible_at)

layout(location = 0) in uvec2 item; // a visible's number, and the material
layout(location = 1) in uvec4 vertex;

#ifdef RICH
layout(location = 2) in vec4 vertex_uvs;
layout(location = 3) in uvec2 tangent_and_color;
#endif

invariant gl_Position;

void main() {
    Visible visible = visible_at(item.x);
    world_position = place_position(visible, uintBitsToFloat(vertex.xyz));
    world_normal = place_normal(visible, unpack_direction(vertex.w));
    material_and_id = uvec2(item.y, visible.id);
    gl_Position = project(view_at(parameters.view).clip_from_world, world_position);
#ifdef RICH
    uvs = vertex_uvs;
    world_tangent = place_tangent(visible, unpack_tangent(tangent_and_color.x));
    vertex_color = unpack_color(tangent_and_color.y);
#endif
}
