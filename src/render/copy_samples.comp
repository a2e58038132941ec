// Copies the samples of a run of a depth image's pixels into a buffer.
#version 450

#include "gpu/table.glsl"
#include "shared/cull.h"
#include "shared/download.h"

layout(local_size_x = CULL_GROUP_SIZE) in;

PARAMETERS(SampleParameters)

layout(binding = 0, std430) restrict writeonly buffer Samples {
    vec4 samples[];
};

layout(binding = 1) uniform sampler2DMS depth_image;

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint pixel = parameters.first + index;
    ivec2 texel = ivec2(pixel % parameters.width, pixel / parameters.width);
    if (index < parameters.count)
        samples[index] = vec4(texelFetch(depth_image, texel, 0).x, texelFetch(depth_image, texel, 1).x,
                              texelFetch(depth_image, texel, 2).x, texelFetch(depth_image, texel, 3).x);
}
