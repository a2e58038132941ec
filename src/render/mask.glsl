// Cuts the holes of a masked material, in three steps, so that a rasteriser can take the first once a vertex and the
// second once a triangle. All is EXACT. The includer defines read_color_alpha.
#ifndef RENDER_MASK_GLSL
#define RENDER_MASK_GLSL

#include "render/surface.glsl"

const uint NO_TEXTURE = 0xffffffffu;

// All that a mask depends on. It is linear across a triangle.
struct MaskPoint {
    vec3 at;     // a place in the colour map, and the alpha that the map's is multiplied by
    vec2 dx, dy; // of the place, from one pixel to the next
    bool is_rich;
};

// How a mask is read near one point.
struct Mask {
    uint effect; // its kind
    uint texture_slot;
    float level, cutoff;
    vec2 grain; // for the effect's own use
};

float read_color_alpha(uint texture_slot, vec2 uv, float level);

// The squared lengths, in texels, of a step of one pixel across and of one down.
vec2 texel_steps(vec2 uv_dx, vec2 uv_dy, vec2 texture_size) {
    EXACT vec2 across = uv_dx * texture_size;
    EXACT vec2 down = uv_dy * texture_size;
    EXACT vec2 squares = vec2(across.x * across.x + across.y * across.y, down.x * down.x + down.y * down.y);
    return max(squares, 1e-9);
}

MaskPoint locate_mask(uint material, SurfacePoint point) {
    MapPoint at = locate_in_map(material, MAP_COLOR, point);
    EXACT float alpha = material_at(material).color.a * point.color.a;
    return MaskPoint(vec3(at.uv, alpha), at.uv_dx, at.uv_dy, point.is_rich);
}

// Devices filter in their own ways, so a mask takes one tap, at the level whose texels have the pixel's area.
float mask_level(MaterialMap map, MaskPoint point) {
    vec2 steps = texel_steps(point.dx, point.dy, vec2(map.width, map.height));
    EXACT float level = 0.25 * log2(steps.x * steps.y);
    return level;
}

float mask_cutoff(Material material, uint level) {
    uvec4 words =
        uvec4(material.mask_factors_0, material.mask_factors_1, material.mask_factors_2, material.mask_factors_3);
    EXACT float factor = float(words[level / 4u] >> level % 4u * 8u & 255u) * (1.0 / float(MASK_FACTOR_ONE));
    EXACT float cutoff = multiply_add(max(factor - 1.0, 0.0), material.color.a - material.alpha_cutoff,
                                      min(factor, 1.0) * material.alpha_cutoff);
    return cutoff;
}

Mask prepare_mask(uint index, MaskPoint point) {
    Material material = material_at(index);
    if (!point.is_rich || (material.flags & 1u << MAP_COLOR) == 0u)
        return Mask(0u, NO_TEXTURE, 0.0, material.alpha_cutoff, vec2(0.0));
    MaterialMap map = map_at(index * MAP_COUNT + MAP_COLOR);
    float level = clamp(mask_level(map, point), 0.0, material.last_mask_level);
    float finer = mask_cutoff(material, uint(level));
    EXACT float cutoff = multiply_add(mask_cutoff(material, uint(level) + 1u) - finer, fract(level), finer);
    return Mask(0u, map.texture_slot, level, cutoff, vec2(0.0));
}

// How far alpha is above the cutoff, which is negative in a hole.
float read_mask(Mask mask, vec3 at) {
    float alpha = mask.texture_slot == NO_TEXTURE ? 1.0 : read_color_alpha(mask.texture_slot, at.xy, mask.level);
    EXACT float margin = at.z * alpha - mask.cutoff;
    return margin;
}

#endif
