// Writes the words of a rectangle of a texture in order, each as the bytes of a colour. DEPTH reads a depth texture.
#version 450

#include "gpu/table.glsl"
#include "shared/download.h"

PARAMETERS(DownloadParameters)

#ifdef DEPTH
layout(binding = 0) uniform sampler2D binding_0;
#define to_words floatBitsToUint
#else
layout(binding = 0) uniform usampler2D binding_0;
#define to_words uvec4
#endif

layout(location = 0) out vec4 bytes;

void main() {
    uint word = uint(gl_FragCoord.y) * parameters.width + uint(gl_FragCoord.x);
    uint pixel = word / parameters.pixel_words;
    ivec2 texel = ivec2(parameters.x + pixel % parameters.width, parameters.y + pixel / parameters.width);
    uint bits = to_words(texelFetch(binding_0, texel, 0))[word % parameters.pixel_words];
    bytes = vec4(uvec4(bits) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;
}
