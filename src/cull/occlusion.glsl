// Tests spheres and boxes against a view's depth pyramid, under any projection. Declare `pyramid` first.
#ifndef CULL_OCCLUSION_GLSL
#define CULL_OCCLUSION_GLSL

#include "shared/frustum.h"
#include "shared/pyramid.h"

// An octagon around all that something may cover: its range along x, y, x + y and x - y, in pixels from the view's
// centre. No part of it is nearer than the depth `nearest`.
struct Footprint {
    vec4 low;
    vec4 high;
    float nearest;
};

// For what reaches the plane of the eye, where a projection has no bounds.
const Footprint EVERYWHERE = Footprint(vec4(-1e9), vec4(1e9), 2.0);

vec2 half_size(View view) {
    return 0.5 * vec2(view.width, view.height);
}

Footprint allow_for_rounding(Footprint footprint, View view, vec4 error, float least_w) {
    if (!(least_w > 64.0 * error.w))
        return EVERYWHERE;
    float pixels = dot(error.xy + error.w, half_size(view)) / least_w;
    float depth = (error.z + abs(footprint.nearest) * error.w) / least_w;
    return Footprint(footprint.low - pixels, footprint.high + pixels, footprint.nearest + depth);
}

Footprint box_footprint(View view, Clipper clipper, vec3 center, vec3 extent) {
    Projective rows = clipper.clip_from_model;
    vec2 scale = half_size(view);
    mat4 matrix = transpose(mat4(rows.x * scale.x, rows.y * scale.y, rows.z, rows.w));
    vec4 middle = matrix * vec4(center, 1.0);
    vec4 x = matrix[0] * extent.x;
    vec4 y = matrix[1] * extent.y;
    vec4 z = matrix[2] * extent.z;
    Footprint footprint = Footprint(EVERYWHERE.high, EVERYWHERE.low, 0.0);
    for (int i = 0; i < 8; i++) {
        vec4 corner = middle + ((i & 1) != 0 ? x : -x) + ((i & 2) != 0 ? y : -y) + ((i & 4) != 0 ? z : -z);
        vec3 point = corner.xyz / corner.w;
        vec4 along = vec4(point.xy, point.x + point.y, point.x - point.y);
        footprint.low = min(footprint.low, along);
        footprint.high = max(footprint.high, along);
        footprint.nearest = max(footprint.nearest, point.z);
    }
    return allow_for_rounding(footprint, view, clipper.error, middle.w - abs(x.w) - abs(y.w) - abs(z.w));
}

// The range of row / w over a sphere. Its ends t are where the plane row - t * w touches the sphere, which is a
// quadratic; it is solved around the centre's value, so that small spheres keep their precision.
vec2 sphere_range(vec4 row, vec4 sphere, vec3 w_reach, float w_center) {
    float center = row_times_point(row, sphere.xyz) / w_center;
    vec3 reach = row.xyz * sphere.w - center * w_reach;
    float a = w_center * w_center - dot(w_reach, w_reach);
    float b = dot(reach, w_reach);
    float root = sqrt(b * b + a * dot(reach, reach));
    return center + vec2(-b - root, -b + root) / a;
}

Footprint sphere_footprint(View view, Clipper clipper, vec4 sphere) {
    Projective rows = clipper.clip_from_model;
    vec4 row_x = rows.x * half_size(view).x;
    vec4 row_y = rows.y * half_size(view).y;
    vec3 w_reach = rows.w.xyz * sphere.w;
    float w_center = row_times_point(rows.w, sphere.xyz);
    vec2 x = sphere_range(row_x, sphere, w_reach, w_center);
    vec2 y = sphere_range(row_y, sphere, w_reach, w_center);
    vec2 sum = sphere_range(row_x + row_y, sphere, w_reach, w_center);
    vec2 difference = sphere_range(row_x - row_y, sphere, w_reach, w_center);
    float nearest = sphere_range(rows.z, sphere, w_reach, w_center).y;
    Footprint footprint = Footprint(vec4(x.x, y.x, sum.x, difference.x), vec4(x.y, y.y, sum.y, difference.y), nearest);
    return allow_for_rounding(footprint, view, clipper.error, w_center - length(w_reach));
}

Footprint intersect(Footprint a, Footprint b) {
    return Footprint(max(a.low, b.low), min(a.high, b.high), min(a.nearest, b.nearest));
}

// The first pixel that a footprint touches, and the last.
uvec4 footprint_pixels(View view, Footprint footprint) {
    vec2 center = half_size(view);
    vec2 last_pixel = 2.0 * center - 1.0;
    uvec2 first = uvec2(clamp(footprint.low.xy + center, vec2(0.0), last_pixel));
    return uvec4(first, max(uvec2(clamp(footprint.high.xy + center, vec2(0.0), last_pixel)), first));
}

uint footprint_level(View view, uvec4 pixels) {
    uvec2 span = (pixels.zw >> view.pyramid_shift) - (pixels.xy >> view.pyramid_shift);
    return pyramid_level_for(max(span.x, span.y));
}

// Every texel under the footprint counts, and so does every pixel that it touches, whether or not it covers the
// pixel's centre: nothing is hidden for being small.
bool is_hidden(View view, Footprint footprint) {
    if (!(footprint.nearest < 1.0))
        return false;
    vec2 center = half_size(view);
    // The pyramid knows nothing of the margin.
    if (view.margin.x + view.margin_growth.x > 0.0 &&
        any(greaterThan(max(-footprint.low.xy, footprint.high.xy), center)))
        return false;
    uvec4 pixels = footprint_pixels(view, footprint);
    uvec2 first = pixels.xy;
    uvec2 last = pixels.zw;
    uint level = footprint_level(view, pixels);
    uint shift = level + 1u + view.pyramid_shift;
    uvec2 origin = uvec2(view.pyramid_x + pyramid_level_x(view.pyramid_width, level),
                         view.pyramid_y + pyramid_level_y(view.pyramid_height, level));

    uvec2 window_end = min(last >> shift, (first >> shift) + PYRAMID_WINDOW - 1u);
    for (uint y = first.y >> shift; y <= window_end.y; y++) {
        float top = float(y << shift) - center.y;
        float bottom = float((y + 1u) << shift) - center.y;
        vec2 ends = vec2(max(footprint.low.z - bottom, footprint.low.w + top),
                         min(footprint.high.z - top, footprint.high.w + bottom));
        uvec2 row = uvec2(clamp(ends + center.x, float(first.x), float(last.x))) >> shift;
        float farthest = 1.0;
        // A fixed count lets the whole row's reads be in flight at once. To read its end again does no harm.
        for (uint i = 0u; i < PYRAMID_WINDOW; i++) {
            uint x = min(min(row.x, row.y) + i, min(row.y, window_end.x));
            farthest = min(farthest, texelFetch(pyramid, ivec2(origin + uvec2(x, y)), 0).x);
        }
        if (farthest <= footprint.nearest)
            return false;
    }
    return true;
}

#endif
