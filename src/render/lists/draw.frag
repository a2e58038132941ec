// RICH reads maps: from the array of all textures if INDEXED, and else from the material's own five.
// DATA also writes the id and the normal, and DEPTH the depth: a precise one where there is no clip control, and one
// within the bounds where the driver strays. SHADOW writes no colour.
#version 450

#ifdef INDEXED
#extension GL_EXT_nonuniform_qualifier : require
#endif

#define VARYING in
#include "render/lists/varyings.glsl"

#include "render/lists/fragment.glsl"
#include "shared/lod.h"

#ifndef SHADOW
#include "render/instruments/paint.glsl"
#include "render/lists/probe_varyings.glsl"

layout(location = 0) out vec4 color;
#endif
#ifdef DATA
layout(location = 1) out uvec2 id_and_normal;
#endif

// An impostor, which is a masked effect, asks for a finer mip than its size in the picture gives.
#define READ(map, point)                                                                                    \
    (HAS_EFFECTS && (VARIANT & LIST_IS_MASKED) != 0u ? textureGrad(map, point.uv, point.uv_dx, point.uv_dy) \
                                                     : texture(map, point.uv))

#if defined(INDEXED)
layout(set = 1, binding = 0) uniform sampler2D textures[];

vec4 read_texture(MapPoint point) {
    return READ(textures[nonuniformEXT(point.texture_slot)], point);
}

float read_color_alpha(uint texture_slot, vec2 uv, float level) {
    return textureLod(textures[nonuniformEXT(texture_slot)], uv, level).a;
}
#elif defined(RICH)
layout(binding = 6) uniform sampler2D binding_6;
layout(binding = 7) uniform sampler2D binding_7;
layout(binding = 8) uniform sampler2D binding_8;
layout(binding = 9) uniform sampler2D binding_9;
layout(binding = 10) uniform sampler2D binding_10;

vec4 read_texture(MapPoint point) {
    return point.kind == MAP_COLOR                ? READ(binding_6, point)
           : point.kind == MAP_METALLIC_ROUGHNESS ? READ(binding_7, point)
           : point.kind == MAP_NORMAL             ? READ(binding_8, point)
           : point.kind == MAP_OCCLUSION          ? READ(binding_9, point)
                                                  : READ(binding_10, point);
}

float read_color_alpha(uint texture_slot, vec2 uv, float level) {
    return textureLod(binding_6, uv, level).a;
}
#else
vec4 read_texture(MapPoint point) {
    return vec4(1.0);
}

float read_color_alpha(uint texture_slot, vec2 uv, float level) {
    return 1.0;
}
#endif

// Roberts's R2 sequence, whose values are spread evenly over any small patch of pixels. The two levels of a fade split
// its range between them, so that each pixel belongs to exactly one.
bool is_dissolved() {
    View view = view_at(parameters.view);
    uvec2 pixel = uvec2(gl_FragCoord.xy) - uvec2(view.target_x, view.target_y);
    float dither = fade_dither(pixel.x, pixel.y);
    return dither < shares_and_nearest.x || dither >= shares_and_nearest.y;
}

// The edge of a mask is spread over the width of a pixel. Devices round to whole samples in their own ways, and some
// always up, so that is done here.
float mask_coverage(Visible visible, SurfacePoint point) {
    MaskPoint located = mask_point_of(visible, material_id_tint.x, point);
    float margin = margin_of(visible, mask_of(visible, material_id_tint.x, located), located.at);
    if ((VARIANT & LIST_COVERS) == 0u)
        return margin < 0.0 ? 0.0 : 1.0;
    return round(4.0 * clamp(0.5 + (margin + 1e-5) / max(fwidth(margin), 1e-5), 0.0, 1.0)) / 4.0;
}

void main() {
    View view = view_at(parameters.view);
    Visible visible = visible_at(visible_and_flags.x); // only an effect makes use of it
    SurfacePoint point = interpolated_point(gl_FrontFacing);
#ifndef SHADOW
    Surface surface = surface_of(visible, view, material_id_tint.x, point);
#endif
    float coverage = (VARIANT & LIST_IS_MASKED) != 0u ? mask_coverage(visible, point) : 1.0;
    if ((VARIANT & LIST_IS_MASKED) != 0u && coverage == 0.0)
        discard;
    if ((VARIANT & LIST_DISSOLVES) != 0u && is_dissolved())
        discard;

#ifndef SHADOW
    has_given_probes = (VARIANT & LIGHT_PROBES_ARE_GIVEN) != 0u;
    if (has_given_probes)
        given_probes = ProbeLight(make_harmonics(probe_sky_low, probe_sky_high, probe_last_and_share.x),
                                  probe_ground_color, probe_last_and_share.y);
    color = vec4(0.0, 0.0, 0.0, coverage);
    if ((VARIANT & LIST_IS_UNLIT) == 0u)
        color.rgb = shade(view, material_at(material_id_tint.x), surface, world_position, visible_and_flags.y);
    if ((VARIANT & INSTRUMENTED) != 0u)
        color.rgb = paint(view, visible, listed_piece(material_id_tint.z), surface, world_position, color.rgb);
#endif
#ifdef DATA
    id_and_normal = uvec2(material_id_tint.y, pack_surface_normal(surface));
#endif
#ifdef DEPTH
    gl_FragDepth = fragment_depth(view);
#endif
}
