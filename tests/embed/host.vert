// A vertex offset moves an instance that many metres to the right, as skinning might.
#version 450

#define TUSS_SET 0
#include <tussock/instance.glsl>

layout(push_constant) uniform Lens {
    mat4 view_from_world;
    mat4 clip_from_view;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 color;

void main() {
    vec3 posed = position + normal + vec3(tuss_vertex_index() - uint(gl_VertexIndex), 0.0, 0.0);
    gl_Position = clip_from_view * (view_from_world * vec4(tuss_world_from_model() * vec4(posed, 1.0), 1.0));
    color = vec3(tuss_id() % 256u, tuss_material(), tuss_user_value()) * tuss_tint() / 255.0;
}
