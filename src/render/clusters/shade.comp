// Shades each pixel of the visibility buffer once.
#version 460

#define SHADOWS_IN_BUFFER
#include "render/clusters/decode.glsl"

#include "render/background.glsl"
#include "render/clusters/history.glsl"
#include "render/clusters/images.glsl"
#include "render/clusters/instance_light.glsl"
#include "render/clusters/pixel.glsl"
#include "render/instruments/clusters.glsl"
#include "render/lighting.glsl"

layout(local_size_x = 8, local_size_y = SHADE_ROWS) in;

// How far the surface at a pixel has come since the last frame.
vec3 surface_step(Drawn drawn, uint triangle, Corners corners, ivec2 pixel) {
    Temporal temporal = temporal_at(gl_WorkGroupID.z);
    bool moves = (drawn.visible.model_and_flags & (INSTANCE_RESTLESS | INSTANCE_DRIVEN)) != 0u && temporal.entries > 0u;
    if (moves)
        keep_whereabouts(temporal, drawn.visible);
    uint count = moves || (VARIANT & LOOK_VARIANT) != 0u ? 3u : 0u;
    if (count == 0u && has_effect(drawn.visible))
        count = effect_at(cluster_model_of(drawn.visible).effect).moving_corners;
    if (temporal.resolve != RESOLVE_REPROJECT || count == 0u || !(moves || has_effect(drawn.visible)))
        return vec3(0.0);

    if (moves)
        drawn.visible.world_from_model = recall_whereabouts(temporal, drawn.visible);
    uvec3 vertices = corners_of(drawn.draw, triangle);
    vec3 weights = weigh(drawn.view, corners.clips, pixel).at;
    mat3 now = corners.positions;
    if (count == 1u) {
        bool is_second = weights.y > max(weights.x, weights.z);
        bool is_third = weights.z > max(weights.x, weights.y);
        vertices.x = is_second ? vertices.y : is_third ? vertices.z : vertices.x;
        now[0] = is_second ? now[1] : is_third ? now[2] : now[0];
        weights.x = 1.0;
    }
    vec3 moved = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < count; i++, vertices = vertices.yzx, weights = weights.yzx) {
        MeshVertex vertex =
            load_vertex(drawn, vertices.x, 0u, position_bits(drawn.draw, vertices.x), drawn.view.time_step);
        moved += weights.x * (now[0] - vertex.position);
        now = mat3(now[1], now[2], now[0]);
    }
    return moved;
}

void main() {
    const bool MOTION = (VARIANT & VARIANT_MOTION) != 0u;
    View view = view_at(gl_WorkGroupID.z);
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= view.width || pixel.y >= view.height)
        return;
    uint index = pixel_index(view, pixel);
    uvec2 word_and_depth = unpackUint2x32(pixel_pointer(index).value);
    float depth = uintBitsToFloat(word_and_depth.y);

    vec3 color;
    uvec2 data = uvec2(0u);
    vec4 last_point = pixel_point(view, pixel, word_and_depth.y);
    if (word_and_depth.y != 0u) {
        uint triangle;
        ClusterDraw draw = find_draw(view, index, word_and_depth.x, triangle);
        Drawn drawn = Drawn(draw, visible_pointer(draw.visible).value, view);
        Corners corners = load_corners(drawn, triangle);
        SurfacePoint point = interpolate(drawn, corners, ivec2(pixel));
        vec3 seen = last_point.xyz / last_point.w;
        if ((VARIANT & LIGHT_HAS_SHADOWS) != 0u && distance(point.position, seen) > pixel_slack(view, seen))
            point.position = seen;
        if (MOTION)
            last_point.xyz -= surface_step(drawn, triangle, corners, ivec2(pixel)) * last_point.w;
        point.color.rgb *= unpack_tint(drawn.visible.tint);
        Surface surface = surface_of(drawn.visible, view, draw.material, point);
        if ((VARIANT & LIGHT_PROBES_ARE_GIVEN) != 0u) {
            given_probes = unpack_light(instance_light(draw.visible).value);
            has_given_probes = given_probes.share >= 0.0;
        }
        color = shade(view, material_at(draw.material), surface, point.position, drawn.visible.model_and_flags);
        if ((VARIANT & INSTRUMENTED) != 0u)
            color = paint(view, drawn.visible, cluster_piece(drawn, word_and_depth.x), surface, point.position, color);
        data = uvec2(drawn.visible.id, pack_surface_normal(surface));
    } else {
        color = background(lighting_at(0u), view, pixel);
    }

    ivec2 texel = image_texel(view, pixel);
    if ((VARIANT & VARIANT_LINEAR) != 0u)
        imageStore(linear_image, texel, vec4(color, 1.0));
    else
        show(texel, color);
    imageStore(depth_image, texel, vec4(depth));
    if ((VARIANT & VARIANT_DATA) != 0u)
        imageStore(data_image, texel, uvec4(data, 0u, 0u));
    if (MOTION)
        imageStore(motion_image, texel, uvec4(packHalf2x16(motion_of(view, pixel, last_point))));
}
