// Lowers the floor of each tile that shading may read, to below what it will compare there. A thread takes a pixel of a
// camera, or with VARIANT_BLENDED, some rows of tiles of an instance with blended parts.
#version 460

#include "render/clusters/floor.glsl"

#include "render/clusters/pixel.glsl"
#include "render/clusters/slice.glsl"
#define SHADOWS_IN_BUFFER
#include "render/shadow.glsl"

const uint SIDE = 8u;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

// All that is within `radius` of the line from `center - arm` to `center + arm`.
struct Receiver {
    vec3 center, arm;
    float radius;
};

// `rows` is the first row of the box that this thread takes, and the step to its next.
void lower_tiles(uvec4 box, uint word, uvec2 rows) {
    for (uint y = box.y + rows.x; y <= box.w; y += rows.y)
        for (uint x = box.x; x <= box.z; x++)
            if (tile_word(uvec2(x, y)).value < word)
                atomicMax(tile_word(uvec2(x, y)).value, word);
}

void mark_in_cascade(Cascade cascade, Receiver receiver, float camera_error, uvec2 rows) {
    Lighting lighting = lighting_at(0u);
    Affine map = cascade.map_from_world;
    float reach = receiver.radius + shadow_lift(cascade, 1.0, camera_error) + cascade.texel;
    vec3 center = affine_point(map, receiver.center);
    vec3 extent = abs(receiver.arm * mat3(map.x.xyz, map.y.xyz, map.z.xyz)) +
                  reach * vec3(vec2(1.0 / cascade.texel), length(map.z.xyz)) +
                  vec3(SHADOW_TAPS_REACH, SHADOW_TAPS_REACH, 0.0);
    vec2 last = vec2(lighting.shadow_width, lighting.shadow_height) - 1.0;
    uvec4 box =
        uvec4(clamp(center.xy - extent.xy, vec2(0.0), last - 1.0), clamp(center.xy + extent.xy, vec2(1.0), last)) /
        FLOOR_TILE;
    uint word =
        NEAREST_BITS - (uint(clamp(floatBitsToInt(center.z - extent.z), 0, int(NEAREST_BITS))) & ~FLOOR_UNUSED_BITS);

    // Near the eye, whole subgroups ask for the same.
    uvec3 asked = uvec3(box.xy | box.zw << 16, word);
    if ((VARIANT & VARIANT_BLENDED) != 0u || asked != subgroupBroadcastFirst(asked) || subgroupElect())
        lower_tiles(box, word, rows);
}

// It takes every cascade that sun_seen may.
void mark(View view, Receiver receiver, uvec2 rows) {
    const float ROUNDING = 1.001;
    float spread = receiver.radius + length(receiver.arm);
    float camera_error = shadow_camera_error(view, length(receiver.center) + spread);
    for (uint i = 0u; i < view.cascade_count; i++) {
        Cascade cascade = cascade_at(view.first_cascade + i * CASCADE_VECTORS);
        float away = distance(receiver.center, cascade.sphere.xyz);
        if (away - spread < cascade.sphere.w * ROUNDING)
            mark_in_cascade(cascade, receiver, camera_error, rows);
        if ((away + spread) * ROUNDING < cascade.sphere.w * (1.0 - CASCADE_BLEND))
            break;
    }
}

void mark_pixel() {
    View view = view_at(gl_WorkGroupID.z);
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= view.width || pixel.y >= view.height)
        return;
    uint index = pixel_index(view, pixel);
    uvec2 word_and_depth = unpackUint2x32(pixel_pointer(index).value);
    if (word_and_depth.y == 0u)
        return;
    vec4 point = pixel_point(view, pixel, word_and_depth.y);
    Receiver receiver = Receiver(point.xyz / point.w, vec3(0.0), 0.0);
    receiver.radius = pixel_slack(view, receiver.center);
    if ((VARIANT & VARIANT_SHIFTS) != 0u) {
        uint triangle;
        ClusterDraw draw = find_draw(view, index, word_and_depth.x, triangle);
        float shift = material_at(draw.material).shift * visible_pointer(draw.visible).value.stretch;
        vec3 sight = view.viewpoint.xyz - receiver.center * view.viewpoint.w;
        float inverse_length = inversesqrt(max(dot(sight, sight), 1e-30));
        receiver.arm = sight * (inverse_length * shift);
        // Shading looks along the line from its own point, which may be as far off as the slack.
        receiver.radius *= 1.0 + 2.0 * shift * inverse_length * view.viewpoint.w;
    }
    mark(view, receiver, uvec2(0u, 1u));
}

void mark_blended() {
    for (uint i = gl_GlobalInvocationID.x; i < visibles_in_slice(); i += gl_NumWorkGroups.x * SIDE) {
        Visible visible = visible_pointer(parameters.first_visible + i).value;
        vec4 sphere = sphere_in_world(visible);
        if (model_of(visible).flags >> MODEL_BLENDED_SHIFT != 0u)
            mark(view_at(visible.view), Receiver(sphere.xyz, vec3(0.0), 1.01 * sphere.w),
                 uvec2(gl_LocalInvocationID.y, SIDE));
    }
}

void main() {
    if ((VARIANT & VARIANT_BLENDED) != 0u)
        mark_blended();
    else
        mark_pixel();
}
