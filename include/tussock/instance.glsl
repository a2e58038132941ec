// What a host's vertex shader knows of an instance that a tuss_culler has listed. Define TUSS_SET as the number of the
// descriptor set, and then include this.
#ifndef TUSSOCK_INSTANCE_GLSL
#define TUSSOCK_INSTANCE_GLSL

layout(set = TUSS_SET, binding = 0, std430) readonly buffer tuss_item_block {
    uvec4 tuss_items[];
};

layout(set = TUSS_SET, binding = 1, std430) readonly buffer tuss_instance_block {
    uvec4 tuss_instances[];
};

layout(set = TUSS_SET, binding = 2, std430) readonly buffer tuss_eye_block {
    vec4 tuss_eyes[];
};

uvec4 tuss_instance_vector(uint index) {
    return tuss_instances[tuss_items[gl_InstanceIndex].x * 7u + index];
}

// As in tuss_instance_desc.
uint tuss_id() {
    return tuss_instance_vector(3u).x;
}

uint tuss_user_value() {
    return tuss_instance_vector(5u).w;
}

vec3 tuss_tint() {
    vec3 root = vec3(uvec3(tuss_instance_vector(5u).z) >> uvec3(0u, 10u, 20u) & 1023u) / 512.0;
    return root * root;
}

// As in tuss_range_part.
uint tuss_material() {
    return tuss_items[gl_InstanceIndex].y;
}

// For vertices that the shader fetches itself: gl_VertexIndex, and the vertex offset of the instance's
// tuss_instance_pose.
uint tuss_vertex_index() {
    return uint(gl_VertexIndex) + tuss_instance_vector(6u).y;
}

// To the world with the eye at its origin, which is precise anywhere.
mat4x3 tuss_relative_from_model() {
    return transpose(mat3x4(uintBitsToFloat(tuss_instance_vector(0u)), uintBitsToFloat(tuss_instance_vector(1u)),
                            uintBitsToFloat(tuss_instance_vector(2u))));
}

vec3 tuss_eye() {
    return tuss_eyes[tuss_instance_vector(3u).z].xyz;
}

mat4x3 tuss_world_from_model() {
    mat4x3 matrix = tuss_relative_from_model();
    matrix[3] += tuss_eye();
    return matrix;
}

#endif
