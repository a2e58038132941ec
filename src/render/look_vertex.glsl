// The door for a user's look. Its build defines LOOK, and LOOK_VERTEX, LOOK_SURFACE or LOOK_LIGHTING as their files.
#ifndef RENDER_LOOK_VERTEX_GLSL
#define RENDER_LOOK_VERTEX_GLSL
#ifdef LOOK

#include "render/vertex.glsl"
#include "tussock/look.glsl"

// The reach, and then the parameters.
#ifdef LOOK_IN_LIGHT
#define look_table(index) light_vector(LOOK_IN_LIGHT + (index))
#else
VECTOR_TABLE(18, look_table)
#endif

vec4 tuss_parameter(uint index) {
    return uintBitsToFloat(look_table(1u + min(index, LOOK_PARAMETERS - 1u)));
}

float look_reach() {
    return uintBitsToFloat(look_table(0u).x);
}

vec3 eye_of(View view) {
    return vec3(view.grid_x, view.grid_y, view.grid_z) * GRID_STEP + view.grid_offset.xyz;
}

tuss_instance instance_for_look(Visible visible, View view) {
    return tuss_instance(visible.id, visible.user_value, unpack_tint(visible.tint),
                         place_position(visible, vec3(0.0)) + eye_of(view));
}

#ifdef LOOK_VERTEX
#include "look_vertex_file.glsl"

// The factor leaves room for rounding, and a move that is not a number is none.
MeshVertex moved_by_look(Visible visible, View view, MeshVertex vertex, float ago) {
    tuss_vertex own = tuss_vertex(vertex.position, vertex.normal, vertex.uvs, vertex.color);
    look_vertex(instance_for_look(visible, view), own, ago);
    EXACT vec3 move = own.position - vertex.position;
    EXACT float distance = length3(move);
    EXACT vec3 position = vertex.position + move * min(0.9999 * look_reach() / distance, 1.0);
    vertex.position = distance > 0.0 && distance < 1e30 ? position : vertex.position;
    vertex.normal = own.normal;
    vertex.uvs = own.uvs;
    vertex.color = own.color;
    return vertex;
}
#endif

#endif
#endif
