// Evaluates a glTF material at a point. The includer declares `map_at` and defines read_texture.
#ifndef RENDER_SURFACE_GLSL
#define RENDER_SURFACE_GLSL

#include "render/vertex.glsl"
#include "shared/material.h"

// The interpolated vertex, and how it changes from one pixel to the next.
struct SurfacePoint {
    vec3 position, position_dx, position_dy;
    vec3 normal;
    vec4 tangent; // zero if the mesh has none
    vec4 uvs, uvs_dx, uvs_dy;
    vec4 color;
    bool is_front;
    bool is_rich; // otherwise it has only a position, with its derivatives, and a normal
};

struct Surface {
    vec4 color;
    vec3 normal;
    vec3 bare_normal; // without a normal map
    bool is_invented; // what `normal` adds to that is made up, so the data output leaves it out
    vec3 emissive;
    float metallic, roughness, occlusion;

    // For foliage.
    vec3 ambient_normal; // unless it is zero, ambient light comes from here and not from the normal
    vec3 shift;          // from its triangle to where it is lit
    float translucency;  // of the sunlight on its far side
    float scatter;       // where a pixel holds many leaves: 1 - the length of their mean normal
    bool is_bushy;       // it has no sheen where light grazes it, since what stands beside it is in the way
};

struct MapPoint {
    uint kind, texture_slot;
    vec2 texture_size;
    vec2 uv, uv_dx, uv_dy;
};

vec4 read_texture(MapPoint point);

SurfacePoint lean_point(vec3 position, vec3 normal, bool is_front) {
    return SurfacePoint(position, vec3(0.0), vec3(0.0), normal, vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(1.0),
                        is_front, false);
}

bool has_map(Material material, SurfacePoint point, uint kind) {
    return point.is_rich && (material.flags & 1u << kind) != 0u;
}

// Exact, like all else on the way to alpha, so that every rasteriser cuts a mask in the same place.
vec2 transform_uv(MaterialMap map, vec2 uv, vec2 offset) {
    EXACT vec2 moved = multiply_add(map.transform.xy, uv.xx, multiply_add(map.transform.zw, uv.yy, offset));
    return moved;
}

MapPoint locate_in_map(uint material_index, uint kind, SurfacePoint point) {
    MaterialMap map = map_at(material_index * MAP_COUNT + kind);
    bool is_first = map.uv_set == 0u;
    return MapPoint(kind, map.texture_slot, vec2(map.width, map.height),
                    transform_uv(map, is_first ? point.uvs.xy : point.uvs.zw, vec2(map.offset_u, map.offset_v)),
                    transform_uv(map, is_first ? point.uvs_dx.xy : point.uvs_dx.zw, vec2(0.0)),
                    transform_uv(map, is_first ? point.uvs_dy.xy : point.uvs_dy.zw, vec2(0.0)));
}

vec4 read_map(Material material, uint material_index, uint kind, SurfacePoint point) {
    return has_map(material, point, kind) ? read_texture(locate_in_map(material_index, kind, point)) : vec4(1.0);
}

// In glTF, a normal map's x follows u, and its y goes against v.
vec3 mapped_normal(Material material, uint material_index, SurfacePoint point, vec3 normal) {
    MapPoint at = locate_in_map(material_index, MAP_NORMAL, point);
    vec3 bump = (2.0 * read_texture(at).xyz - 1.0) * vec3(material.normal_scale, material.normal_scale, 1.0);
    vec3 tangent = point.tangent.xyz;
    float handedness = point.tangent.w;
    if (handedness == 0.0) {
        float orientation = sign(at.uv_dx.x * at.uv_dy.y - at.uv_dx.y * at.uv_dy.x);
        tangent = safe_normalize(point.position_dx * at.uv_dy.y - point.position_dy * at.uv_dx.y) * orientation;
        vec3 against_v = safe_normalize(point.position_dx * at.uv_dy.x - point.position_dy * at.uv_dx.x) * orientation;
        handedness = dot(cross(normal, tangent), against_v);
    }
    tangent = safe_normalize(tangent - normal * dot(normal, tangent));
    vec3 bitangent = handedness < 0.0 ? cross(tangent, normal) : cross(normal, tangent);
    return safe_normalize(mat3(tangent, bitangent, normal) * bump);
}

// Matte, and with the point's own normal.
Surface plain_surface(SurfacePoint point, vec4 color) {
    vec3 normal = safe_normalize(point.is_front ? point.normal : -point.normal);
    return Surface(color, normal, normal, false, vec3(0.0), 0.0, 1.0, 1.0, vec3(0.0), vec3(0.0), 0.0, 0.0, false);
}

vec3 ambient_normal_of(Surface surface) {
    return surface.ambient_normal == vec3(0.0) ? surface.normal : surface.ambient_normal;
}

Surface evaluate_surface(Material material, uint material_index, SurfacePoint point) {
    Surface surface =
        plain_surface(point, material.color * point.color * read_map(material, material_index, MAP_COLOR, point));
    float side = point.is_front ? 1.0 : -1.0;
    if (has_map(material, point, MAP_NORMAL))
        surface.normal = side * mapped_normal(material, material_index, point, side * surface.normal);
    surface.emissive = material.emissive.rgb * read_map(material, material_index, MAP_EMISSIVE, point).rgb;
    vec4 metallic_roughness = read_map(material, material_index, MAP_METALLIC_ROUGHNESS, point);
    surface.metallic = material.metallic * metallic_roughness.b;
    surface.roughness = material.roughness * metallic_roughness.g;
    surface.occlusion =
        mix(1.0, read_map(material, material_index, MAP_OCCLUSION, point).r, material.occlusion_strength);
    return surface;
}

// A zero normal, which only a degenerate transform leaves, still needs a direction.
uint pack_surface_normal(Surface surface) {
    vec3 normal = surface.is_invented ? surface.bare_normal : surface.normal;
    return pack_direction(normal == vec3(0.0) ? vec3(0.0, 1.0, 0.0) : normal);
}

#endif
