// A row of groups takes a view, and a thread writes a word at a time. With INTEGERS, the image holds ids and normals.
#version 450

#include "gpu/table.glsl"
#include "shared/gather.h"

layout(local_size_x = GATHER_GROUP_SIZE) in;
layout(constant_id = 0) const uint VARIANT = 0u;

PARAMETERS(GatherParameters)

layout(binding = 0, std430) restrict writeonly buffer Target {
    uint target[];
};

TABLE(1, GatherView, view_at)

#ifdef INTEGERS
layout(binding = 2) uniform usampler2D binding_2;

uint convert(GatherView view, uvec2 pixel, uvec4 texel, uint component) {
    return VARIANT == GATHER_ID ? texel.x : floatBitsToUint(gather_normal(texel.y)[component]);
}
#else
layout(binding = 2) uniform sampler2D binding_2;

#include "render/srgb.glsl"

uint convert(GatherView view, uvec2 pixel, vec4 texel, uint component) {
    if (VARIANT == GATHER_DEPTH)
        return floatBitsToUint(gather_metres(view, pixel.x, pixel.y, texel.x));
    return packUnorm4x8(VARIANT == GATHER_LINEAR_COLOR ? vec4(encode_srgb(texel.rgb), texel.a) : texel);
}
#endif

void main() {
    GatherView view = view_at(gl_WorkGroupID.y);
    uint pixel_words = VARIANT == GATHER_NORMAL ? 3u : 1u;
    uint start = view.first_pixel * pixel_words;
    uint end = min(start + view.width * view.height * pixel_words, parameters.end_word);
    for (uint word = max(start, parameters.first_word) + gl_GlobalInvocationID.x; word < end;
         word += gl_NumWorkGroups.x * GATHER_GROUP_SIZE) {
        uint index = (word - start) / pixel_words;
        uvec2 pixel = uvec2(index % view.width, index / view.width);
        target[parameters.target_at + word - parameters.first_word] =
            convert(view, pixel, texelFetch(binding_2, ivec2(pixel + uvec2(view.x, view.y)), 0), word % pixel_words);
    }
}
