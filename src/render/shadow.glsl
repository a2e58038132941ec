// How much of the sun a point sees. On the cluster path, the includer defines SHADOWS_IN_BUFFER.
#ifndef RENDER_SHADOW_GLSL
#define RENDER_SHADOW_GLSL

#include "gpu/table.glsl"
#include "shared/light.h"
#include "shared/view.h"

VECTOR_TABLE(13, light_vector)
READER(Lighting, lighting_at, light_vector)
READER(Cascade, cascade_at, light_vector)

// Each of these gives the share of the four texels around a point that are no nearer to the sun than it is.
#ifdef SHADOWS_IN_BUFFER

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer ShadowRow {
    float depths[];
};

float shadow_tap(Lighting lighting, vec3 point) {
    vec2 corner = floor(point.xy - 0.5);
    vec2 share = point.xy - 0.5 - corner;
    uint width = lighting.shadow_width;
    uvec2 texel = min(uvec2(max(corner, 0.0)), uvec2(width, lighting.shadow_height) - 2u);
    ShadowRow row = ShadowRow(packUint2x32(uvec2(lighting.shadow_low, lighting.shadow_high)) +
                              4u * uint64_t(texel.y * width + texel.x));
    vec4 lit = step(vec4(row.depths[0], row.depths[1], row.depths[width], row.depths[width + 1u]), point.zzzz);
    return mix(mix(lit.x, lit.y, share.x), mix(lit.z, lit.w, share.x), share.y);
}

#else

layout(binding = 14) uniform sampler2DShadow binding_14;

float shadow_tap(Lighting lighting, vec3 point) {
    return textureLod(binding_14, point / vec3(lighting.shadow_width, lighting.shadow_height, 1.0), 0.0);
}

#endif

// A tent over 4 x 4 texels from four bilinear taps, after Castaño, "Shadow Mapping Summary", 2013.
float filter_shadow(Lighting lighting, vec3 point) {
    vec2 corner = floor(point.xy + 0.5);
    vec2 share = point.xy + 0.5 - corner;
    vec4 weights = vec4(3.0 - 2.0 * share, 1.0 + 2.0 * share);
    vec4 places = corner.xyxy + vec4(2.0 - share, share) / weights + vec4(-1.5, -1.5, 0.5, 0.5);
    return (weights.x * weights.y * shadow_tap(lighting, vec3(places.xy, point.z)) +
            weights.z * weights.y * shadow_tap(lighting, vec3(places.zy, point.z)) +
            weights.x * weights.w * shadow_tap(lighting, vec3(places.xw, point.z)) +
            weights.z * weights.w * shadow_tap(lighting, vec3(places.zw, point.z))) /
           16.0;
}

// The filter reads no texel that is farther than this from its point.
const float SHADOW_TAPS_REACH = 4.0;

float shadow_camera_error(View view, float eye_distance) {
    return view.lod_error * view_pixel_size(view, eye_distance);
}

// A point is lifted off its surface: by as much as the filter reaches into a slope, and as the camera's level of detail
// and the cascade's may differ.
float shadow_lift(Cascade cascade, float slope, float camera_error) {
    const float FILTER_REACH = 2.0;
    return FILTER_REACH * cascade.texel * slope + cascade.budget.x * (cascade.error + camera_error);
}

// mark_receivers.comp must cover all that this reads.
float sun_in_cascade(Lighting lighting, Cascade cascade, vec3 position, vec3 normal, float camera_error) {
    vec3 toward_sun = lighting.toward_sun.xyz;
    float facing = dot(normal, toward_sun);
    float lift = shadow_lift(cascade, sqrt(max(1.0 - facing * facing, 0.0)), camera_error);
    position += normal * (facing < 0.0 ? -lift : lift) + toward_sun * cascade.texel;
    return filter_shadow(lighting, affine_point(cascade.map_from_world, position));
}

// `normal` is that of the geometry, without a normal map.
float sun_seen(Lighting lighting, View view, vec3 position, vec3 normal) {
    float camera_error = shadow_camera_error(view, length(position));
    float seen = 0.0;
    float rest = 1.0;
    for (uint i = 0u; i < view.cascade_count && rest > 0.0; i++) {
        Cascade cascade = cascade_at(view.first_cascade + i * CASCADE_VECTORS);
        float inward = 1.0 - distance(position, cascade.sphere.xyz) / cascade.sphere.w;
        if (inward > 0.0) {
            float share = rest * min(inward / CASCADE_BLEND, 1.0);
            seen += share * sun_in_cascade(lighting, cascade, position, normal, camera_error);
            rest -= share;
        }
    }
    return seen + rest;
}

#endif
