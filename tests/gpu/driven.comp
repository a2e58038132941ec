// A host's own shader. Each run takes every transform one step on, as `stepped` in driven.c does.
#version 450

layout(local_size_x = 1) in;

layout(binding = 0, std430) buffer Transforms {
    vec4 rows[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint step = uint(-rows[3u * index + 2u].w / 4.0) + 1u;
    uint place = (index + 11u * step) % 96u;
    rows[3u * index] = vec4((index + step) % 3u == 0u ? -1.5 : 1.5, 0.25, 0.0, float(place % 12u * 4u + 2u));
    rows[3u * index + 1u] = vec4(0.0, 1.25, 0.0, -float(place / 12u * 4u + 2u));
    rows[3u * index + 2u] = vec4(0.0, 0.0, 1.0, -4.0 * float(step));
}
