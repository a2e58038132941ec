// What a fragment shader makes of its varyings. The includer has included varyings.glsl.
#ifndef RENDER_LISTS_FRAGMENT_GLSL
#define RENDER_LISTS_FRAGMENT_GLSL

// Where tables are textures, the library's own take all the 16 samplers that a device must have. To make room for a
// look's textures, its parameters and the materials are read from copies in the table of light; see look_add_to_light.
#if defined(PORTABLE) && defined(LOOK)
#define LOOK_IN_LIGHT uint(WORDS_Lighting / 4)

uvec4 light_vector(uint index);
READER(Material, material_in_light, light_vector)
READER(MaterialMap, map_in_light, light_vector)

uint place_in_light(uint material) {
    return LOOK_IN_LIGHT + 1u + LOOK_PARAMETERS +
           material * (uint(WORDS_Material / 4) + MAP_COUNT * uint(WORDS_MaterialMap / 4));
}

Material material_at(uint index) {
    return material_in_light(place_in_light(index));
}

MaterialMap map_at(uint index) {
    return map_in_light(place_in_light(index / MAP_COUNT) + uint(WORDS_Material / 4) +
                        index % MAP_COUNT * uint(WORDS_MaterialMap / 4));
}
#else
TABLE(2, Material, material_at)
TABLE(3, MaterialMap, map_at)
#endif

#include "render/effect_surface.glsl"

SurfacePoint interpolated_point(bool is_front) {
    SurfacePoint point = lean_point(world_position, world_normal, is_front);
    point.position_dx = dFdx(world_position);
    point.position_dy = dFdy(world_position);
#ifdef RICH
    point.is_rich = true;
    point.tangent = world_tangent;
    point.uvs = uvs;
    point.uvs_dx = dFdx(uvs);
    point.uvs_dy = dFdy(uvs);
    point.color = vertex_color;
#endif
    if (material_id_tint.z != NO_TINT)
        point.color.rgb *= unpack_tint(material_id_tint.z);
    return point;
}

float fragment_depth(View view) {
    vec4 clip = project(view.clip_from_world, world_position);
    float depth = (VARIANT & LIST_REFINES_DEPTH) != 0u ? clamp(clip.z / clip.w, 0.0, 1.0) : gl_FragCoord.z;
    return (VARIANT & LIST_BOUNDS_DEPTH) != 0u ? min(depth, shares_and_nearest.z) : depth;
}

#endif
