// A thread takes one probe through the maps that were just drawn. With IN_BUFFER, they are the cluster path's.
#version 450

#include "gpu/table.glsl"
#include "shared/probes.h"

PARAMETERS(BakeParameters)

layout(binding = 0, std430) restrict buffer Sums {
    vec4 sums[];
};

layout(binding = 1, std430) restrict readonly buffer Points {
    vec4 points[];
};

layout(binding = 2, std430) restrict readonly buffer Maps {
    SkyMap maps[];
};

#ifdef IN_BUFFER
layout(binding = 3, std430) restrict readonly buffer Depths {
    float depths[];
};

float depth_at(uint x, uint y) {
    return depths[y * parameters.pitch + x];
}
#else
layout(binding = 3) uniform sampler2D binding_3;

float depth_at(uint x, uint y) {
    return texelFetch(binding_3, ivec2(x, y), 0).x;
}
#endif

#include "probes/gather.h"

layout(local_size_x = BAKE_GROUP_SIZE) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= parameters.point_count)
        return;
    for (uint map = 0u; map < parameters.map_count; map++)
        gather_map(0u, index * SUM_VECTORS, parameters, maps[map], points[index]);
}
