#version 450

#ifdef TUSSOCK
#define TUSS_SET 1
#include <tussock/instance.glsl>
#define OBJECT_INDEX (tuss_id() - 1u)
#else
layout(set = 1, binding = 0) readonly buffer Chosen {
    uint chosen[];
};
#define OBJECT_INDEX chosen[gl_InstanceIndex]
#endif

struct Object {
    vec4 rotation;
    vec3 position;
    uint mesh;
    vec3 scale;
};

layout(set = 0, binding = 0) readonly buffer Objects {
    Object objects[];
};

layout(push_constant) uniform Camera {
    mat4 clip_from_world;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 color;

invariant gl_Position;

vec3 turn(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void main() {
    Object object = objects[OBJECT_INDEX];
    gl_Position = clip_from_world * vec4(object.position + turn(object.rotation, position * object.scale), 1.0);
    float light = 0.55 + 0.45 * dot(normalize(turn(object.rotation, normal / object.scale)), vec3(-0.45, 0.72, 0.53));
    color = light * (0.6 + 0.3 * cos(float(object.mesh) * 2.4 + vec3(0.0, 1.0, 2.0)));
}
