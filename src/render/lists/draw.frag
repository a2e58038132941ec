// RICH reads maps: from the array of all textures if INDEXED, and else from the material's own five.
// DATA also writes the id and the normal.
#version 450

#ifdef INDEXED
#extension GL_EXT_nonuniform_qualifier : require
#endif

#define VARYING in
#include "render/lists/varyings.glsl"

layout(constant_id = 0) const uint IS_MASKED = 0u;

TABLE(2, Material, material_at)
TABLE(3, MaterialMap, map_at)

#include "render/lighting.glsl"

layout(location = 0) out vec4 color;
#ifdef DATA
layout(location = 1) out uvec2 id_and_normal;
#endif

#if defined(INDEXED)
layout(set = 1, binding = 0) uniform sampler2D textures[];

vec4 read_texture(MapPoint point) {
    return texture(textures[nonuniformEXT(point.texture_slot)], point.uv);
}
#elif defined(RICH)
layout(binding = 4) uniform sampler2D color_map;
layout(binding = 5) uniform sampler2D metallic_roughness_map;
layout(binding = 6) uniform sampler2D normal_map;
layout(binding = 7) uniform sampler2D occlusion_map;
layout(binding = 8) uniform sampler2D emissive_map;

vec4 read_texture(MapPoint point) {
    return point.kind == MAP_COLOR                ? texture(color_map, point.uv)
           : point.kind == MAP_METALLIC_ROUGHNESS ? texture(metallic_roughness_map, point.uv)
           : point.kind == MAP_NORMAL             ? texture(normal_map, point.uv)
           : point.kind == MAP_OCCLUSION          ? texture(occlusion_map, point.uv)
                                                  : texture(emissive_map, point.uv);
}
#else
vec4 read_texture(MapPoint point) {
    return vec4(1.0);
}
#endif

SurfacePoint interpolated_point() {
    SurfacePoint point = lean_point(world_position, world_normal, gl_FrontFacing);
#ifdef RICH
    point.is_rich = true;
    point.position_dx = dFdx(world_position);
    point.position_dy = dFdy(world_position);
    point.tangent = world_tangent;
    point.uvs = uvs;
    point.uvs_dx = dFdx(uvs);
    point.uvs_dy = dFdy(uvs);
    point.color = vertex_color;
#endif
    return point;
}

void main() {
    Material material = material_at(material_and_id.x);
    Surface surface = evaluate_surface(material, material_and_id.x, interpolated_point());
    if (IS_MASKED != 0u && surface.color.a < material.alpha_cutoff)
        discard;
    color = vec4(shade(parameters.lighting, view_at(parameters.view), material, surface, world_position), 1.0);
#ifdef DATA
    id_and_normal = uvec2(material_and_id.y, pack_surface_normal(surface));
#endif
}
