// Filters a map in the atlas as a sampler would: between four texels of each of two mips.
#ifndef RENDER_BLEND_ATLAS_GLSL
#define RENDER_BLEND_ATLAS_GLSL

#include "shared/blend.h"

layout(binding = 6) uniform sampler2D binding_6;
TABLE(7, AtlasMip, mip_at)

// The texel at or before a place along one axis, and the next.
uvec2 wrap_texels(float place, uint size, uint wrap) {
    float side = float(size);
    vec2 centers = floor(place) + vec2(0.5, 1.5);
    if (wrap == ATLAS_MIRROR)
        centers = side - abs(mod(centers, 2.0 * side) - side);
    else if (wrap != ATLAS_CLAMP)
        centers = mod(centers, side);
    return uvec2(clamp(centers, 0.0, side - 0.5));
}

// The atlas's width is a power of two.
vec4 atlas_texel(uint index) {
    uint width = uint(textureSize(binding_6, 0).x);
    uint shift = (floatBitsToUint(float(width)) >> 23) - 127u;
    return texelFetch(binding_6, ivec2(index & width - 1u, index >> shift), 0);
}

vec4 read_mip(AtlasMip mip, vec2 uv, bool is_nearest) {
    vec2 place = uv * vec2(mip.width, mip.height) - 0.5;
    vec2 share = is_nearest ? step(0.5, fract(place)) : fract(place);
    uvec2 columns = wrap_texels(place.x, mip.width, mip.sampling & 3u);
    uvec2 rows = mip.first_texel + mip.width * wrap_texels(place.y, mip.height, mip.sampling >> 2 & 3u);
    return mix(mix(atlas_texel(rows.x + columns.x), atlas_texel(rows.x + columns.y), share.x),
               mix(atlas_texel(rows.y + columns.x), atlas_texel(rows.y + columns.y), share.x), share.y);
}

vec4 read_texture(MapPoint point) {
    AtlasMip finest = mip_at(point.texture_slot);
    point.texture_size = vec2(finest.width, finest.height);
    vec2 steps = texel_steps(point.uv_dx, point.uv_dy, point.texture_size);
    float wanted = 0.5 * log2(max(steps.x, steps.y));
    float level = clamp(wanted, 0.0, float(finest.sampling >> ATLAS_MIPS_SHIFT));
    bool is_nearest = wanted <= 0.0 && (finest.sampling & ATLAS_NEAREST) != 0u;
    vec4 sum = vec4(0.0);
    for (uint mip = uint(level); float(mip) < level + 1.0; mip++)
        sum += (1.0 - abs(float(mip) - level)) * read_mip(mip_at(point.texture_slot + mip), point.uv, is_nearest);
    return sum;
}

#endif
