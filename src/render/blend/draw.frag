// Reads maps from the array of all textures if INDEXED, and else from the atlas. DEPTH finds the depth to test as the
// draw lists' shader does. CLUSTERS tests it against their image of depths, which is no attachment. VEIL also
// writes what clusters/veil.glsl reads.
#version 450

#ifdef INDEXED
#extension GL_EXT_nonuniform_qualifier : require
#endif
#ifdef CLUSTERS
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define SHADOWS_IN_BUFFER
#endif

#define RICH
#define VARYING in
#include "render/blend/varyings.glsl"

#include "render/lists/fragment.glsl"

#include "render/instruments/paint.glsl"

layout(location = 0) out vec4 color;
#ifdef VEIL
layout(location = 1) out vec4 veil;
#endif

#ifdef INDEXED
layout(set = 1, binding = 0) uniform sampler2D textures[];

vec4 read_texture(MapPoint point) {
#ifdef CLUSTERS // hidden neighbours have been discarded
    return textureGrad(textures[nonuniformEXT(point.texture_slot)], point.uv, point.uv_dx, point.uv_dy);
#else
    return texture(textures[nonuniformEXT(point.texture_slot)], point.uv);
#endif
}
#else
#include "render/blend/atlas.glsl"
#endif

// Nothing blended is masked.
float read_color_alpha(uint texture_slot, vec2 uv, float level) {
    return 1.0;
}

#ifdef CLUSTERS
layout(binding = 8) uniform sampler2D depths;

// Clusters snap their vertices in their own way. The slack lets a decal show on the surface that it lies in.
bool is_hidden() {
    float slack = fwidth(gl_FragCoord.z) / 64.0 + 4e-6 * gl_FragCoord.z;
    return gl_FragCoord.z + slack < texelFetch(depths, ivec2(gl_FragCoord.xy), 0).x;
}
#endif

void main() {
    SurfacePoint point = interpolated_point(back_affected_starts.x == 0u);
#ifdef CLUSTERS
    if (is_hidden())
        discard;
#endif
    is_affected = back_affected_starts.y != 0u;
    effect_starts = back_affected_starts.zw;
    View view = view_at(parameters.view);
    Surface surface = surface_of(visible_at(visible_and_flags.x), view, material_id_tint.x, point);
    float alpha = min(surface.color.a, 1.0);
    if (alpha <= 0.0)
        discard;
    color =
        alpha * vec4(shade(view, material_at(material_id_tint.x), surface, world_position, visible_and_flags.y), 1.0);
    if ((VARIANT & INSTRUMENTED) != 0u)
        color.rgb = alpha * paint(view, visible_at(visible_and_flags.x), listed_piece(material_id_tint.z), surface,
                                  world_position, color.rgb / alpha);
#ifdef VEIL
    bool moves = is_affected || (visible_and_flags.y & (INSTANCE_RESTLESS | INSTANCE_DRIVEN)) != 0u;
    veil = alpha * vec4(gl_FragCoord.z, moves, 1.0, 1.0);
#endif
#ifdef DEPTH
    gl_FragDepth = fragment_depth(view);
#endif
}
