// Takes the first sample of each pixel.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, r32f) uniform writeonly image2D flat_image;
layout(binding = 1) uniform sampler2DMS sample_image;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, textureSize(sample_image))))
        imageStore(flat_image, texel, texelFetch(sample_image, texel, 0));
}
