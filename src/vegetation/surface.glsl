// The surfaces of wood, leaves, grass and impostors.
#ifndef VEGETATION_SURFACE_GLSL
#define VEGETATION_SURFACE_GLSL

#include "shared/lod.h"

const float IMPOSTOR_LAST_LEVEL = 4.0;

// With fewer leaves, a texel takes ambient light by its own normal, as wood does.
const float LEAST_LEAF_SHARE = 0.15;

Surface plant_occlude(Surface surface, float openness, float leaf_share) {
    surface.occlusion *= openness;
    surface.color.rgb *= mix(1.0, leaf_dimming(openness), leaf_share);
    return surface;
}

vec3 plant_outward(Visible visible, Species species, vec3 position) {
    return crown_outward(species, position - place_position(visible, species.center.xyz));
}

// It does not depend on which face is seen.
vec3 crown_ambient_normal(vec3 outward) {
    return safe_normalize(outward + vec3(0.0, 1.2, 0.0));
}

// Its maps are weighted, so that their mips are means of what is there.
Surface impostor_surface(Visible visible, View view, Species species, uint index, SurfacePoint point) {
    Material material = material_at(index);
    point.uvs_dx *= exp2(-species.mip_bias);
    point.uvs_dy *= exp2(-species.mip_bias);
    vec3 weighted = read_map(material, index, MAP_OCCLUSION, point).rgb;
    float weight = 1.0 / max(weighted.b, 0.02);
    vec4 shape = (2.0 * read_map(material, index, MAP_NORMAL, point) - 256.0 / 255.0) * weight;
    float leaf_share = min(weighted.g * weight, 1.0);

    Surface surface =
        plain_surface(point, vec4(point.color.rgb * read_map(material, index, MAP_COLOR, point).rgb, 1.0));
    surface.is_bushy = true;
    surface.metallic = material.metallic;
    surface.roughness = material.roughness;
    surface.normal = safe_normalize(place_normal(visible, shape.xyz));
    surface.bare_normal = surface.normal;
    surface.scatter = max(1.0 - length(shape.xyz), 0.0);
    surface.translucency = species.translucency * leaf_share;
    surface.shift = safe_normalize(view.viewpoint.xyz - point.position * view.viewpoint.w) *
                    (clamp(shape.w, -1.0, 1.0) * species.center.w * visible.stretch);
    vec3 of_crown = crown_ambient_normal(plant_outward(visible, species, point.position + surface.shift));
    if (leaf_share > LEAST_LEAF_SHARE)
        surface.ambient_normal = safe_normalize(mix(surface.normal, of_crown, leaf_share));
    return plant_occlude(surface, min(weighted.r * weight, 1.0), leaf_share);
}

// The normal leans from the blade's own to the ground's, wholly by half its height, but less so under trees.
Surface grass_surface(Visible visible, Species species, SurfacePoint point, Surface surface, float openness) {
    Affine rows = visible.world_from_model;
    vec2 slope = vec2(dot(rows.y.xz, rows.x.xz), dot(rows.y.xz, rows.z.xz)) / dot(rows.x.xz, rows.x.xz);
    vec3 offset = point.position - vec3(rows.x.w, rows.y.w, rows.z.w);
    float height = clamp((offset.y - dot(slope, offset.xz)) / rows.y.y * species.inverse_height, 0.0, 1.0);
    vec3 up = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec4 land = unpack_color(visible.effect_0);
    float nearness = 1.0 - uintBitsToFloat(visible.effect_2);
    float own = max(1.0 - 2.0 * height, 0.0) * nearness;
    own = mix(own, 1.0, 0.6 * land.a * nearness);

    surface.ambient_normal = up;
    surface.normal = safe_normalize(mix(up, surface.normal, own));
    surface.bare_normal = up;
    surface.scatter = 0.3 * nearness;
    surface.translucency = species.translucency * nearness;
    surface.roughness = mix(1.0, surface.roughness, nearness);
    surface.color.rgb = mix(surface.color.rgb, land.rgb, uintBitsToFloat(visible.effect_1));
    return plant_occlude(surface, mix(1.0, grass_openness(openness, height), nearness), 1.0);
}

Surface vegetation_surface(Visible visible, View view, uint material, SurfacePoint point) {
    Species species = species_of(visible);
    if (material == species.impostor_material)
        return impostor_surface(visible, view, species, material, point);
    bool is_leaf = point.color.a > 0.5 * (WOOD_ALPHA + OPENNESS_ALPHA + LEAF_ALPHA);
    float openness = clamp((point.color.a - (is_leaf ? LEAF_ALPHA : WOOD_ALPHA)) / OPENNESS_ALPHA, 0.0, 1.0);
    point.color.a = 1.0;
    point.is_front = point.is_front || (is_leaf && species.has_round_normals != 0u);
    Surface surface = evaluate_surface(material_at(material), material, point);
    if (species.is_grass != 0u)
        return grass_surface(visible, species, point, surface, openness);
    surface.is_bushy = true;
    if (is_leaf) {
        vec3 outward = plant_outward(visible, species, point.position);
        surface.normal = leaf_normal(surface.normal, outward);
        surface.ambient_normal = crown_ambient_normal(outward);
        surface.translucency = species.translucency;
    }
    return plant_occlude(surface, openness, float(is_leaf));
}

MaskPoint vegetation_mask_point(Visible visible, uint material, SurfacePoint point) {
    point.color.a = 1.0;
    return locate_mask(material, point);
}

// One cutoff would drop a thin trunk and close up a sparse crown. So each texel of an impostor's mip has a cutoff of
// its own, and is there about as often as it is covered. The grain is the size of that mip.
Mask vegetation_mask(Visible visible, uint material, MaskPoint point) {
    Species species = species_of(visible);
    if (material != species.impostor_material)
        return prepare_mask(material, point);
    MaterialMap map = map_at(material * MAP_COUNT + MAP_COLOR);
    EXACT float level = clamp(mask_level(map, point) + 0.5 - species.mip_bias, 0.0, IMPOSTOR_LAST_LEVEL);
    EXACT vec2 grain = vec2(map.width, map.height) * (1.0 / float(1u << uint(level)));
    return Mask(0u, map.texture_slot, level, 0.004, grain);
}

// Each tree has cutoffs of its own, so that chance, which may miss a trunk in one, evens out over a wood.
float vegetation_margin(Visible visible, Mask mask, vec3 at, float margin) {
    EXACT vec2 place = at.xy * mask.grain;
    uvec2 texel = uvec2(max(place, 0.0)) + (mask.grain.x > 0.0 ? visible.key : 0u);
    EXACT float dithered = margin - 0.992 * fade_dither(texel.x, texel.y);
    return dithered;
}

#endif
