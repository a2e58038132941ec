// Mixes the colours that were just drawn with a view's history, and writes the picture. Following a moving image is
// after Karis, "High Quality Temporal Supersampling", 2014, and Salvi, "An Excursion in Temporal Supersampling", 2016.
#version 460

#include "render/clusters/history.glsl"
#include "render/clusters/images.glsl"
#include "render/clusters/veil.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Luma and two differences of colour, in which the box around a few colours is tighter.
vec3 to_luma(vec3 color) {
    return color * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

vec3 from_luma(vec3 color) {
    return color * mat3(1.0, 1.0, -1.0, 1.0, 0.0, 1.0, 1.0, -1.0, -1.0);
}

vec3 read_history(Temporal temporal, View view, uint stamp, ivec2 pixel) {
    uvec2 halves = history_pointer(temporal, view, stamp, within_view(view, pixel)).value;
    return vec3(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y).x);
}

vec4 catmull_rom(float t) {
    return 0.5 * vec4(((2.0 - t) * t - 1.0) * t, (3.0 * t - 5.0) * t * t + 2.0, ((4.0 - 3.0 * t) * t + 1.0) * t,
                      (t - 1.0) * t * t);
}

// A cubic, since a linear filter would blur the history a little more in each frame.
vec3 resample_history(Temporal temporal, View view, vec2 point) {
    vec2 corner = floor(point);
    vec4 across = catmull_rom(point.x - corner.x);
    vec4 down = catmull_rom(point.y - corner.y);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sum += across[x] * down[y] *
                   read_history(temporal, view, temporal.stamp - 1u, ivec2(corner) + ivec2(x, y) - 1);
    return sum;
}

struct Neighbourhood {
    vec3 low, high, mean, deviation;
    vec2 motion; // of the nearest surface, so that an edge moves with what it belongs to
};

Neighbourhood look_around(View view, ivec2 pixel) {
    Neighbourhood around = Neighbourhood(vec3(1e9), vec3(-1e9), vec3(0.0), vec3(0.0), vec2(0.0));
    ivec2 nearest = image_texel(view, uvec2(pixel));
    float nearest_depth = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 texel = image_texel(view, within_view(view, pixel + ivec2(i % 3, i / 3) - 1));
        vec3 color = to_luma(imageLoad(linear_image, texel).rgb);
        float depth = imageLoad(depth_image, texel).x;
        around.low = min(around.low, color);
        around.high = max(around.high, color);
        around.mean += color / 9.0;
        around.deviation += color * color / 9.0;
        nearest = depth > nearest_depth ? texel : nearest;
        nearest_depth = max(depth, nearest_depth);
    }
    around.deviation = sqrt(max(around.deviation - around.mean * around.mean, 0.0));
    around.motion = unpackHalf2x16(imageLoad(motion_image, nearest).x);
    return around;
}

// History that is unlike all the pixel's neighbours showed something else. It is trusted less where it has moved.
vec3 follow_history(Temporal temporal, View view, ivec2 pixel, vec3 color) {
    const float STILL_DEVIATIONS = 3.0;
    const float MOST_DOUBT = 0.85;
    Neighbourhood around = look_around(view, pixel);
    float doubt = (VARIANT & RESOLVE_HAS_VEIL) != 0u ? follow_veil(view, pixel, around.motion) : 0.0;
    vec2 point = vec2(pixel) + around.motion;
    if (!all(
            lessThanEqual(abs(point + 0.5 - 0.5 * vec2(view.width, view.height)), 0.5 * vec2(view.width, view.height))))
        return color;
    vec3 reach = around.deviation * mix(STILL_DEVIATIONS, 1.25, min(length(around.motion), 1.0));
    vec3 history = to_luma(resample_history(temporal, view, point));
    history = min(max(history, max(around.low, around.mean - reach)), min(around.high, around.mean + reach));
    return mix(clamp(from_luma(history), 0.0, 1.0), color, max(temporal.weight, MOST_DOUBT * doubt));
}

void main() {
    View view = view_at(gl_WorkGroupID.z);
    Temporal temporal = temporal_at(gl_WorkGroupID.z);
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= view.width || pixel.y >= view.height || temporal.resolve == RESOLVE_DROP)
        return;

    vec3 color = imageLoad(linear_image, image_texel(view, pixel)).rgb;
    if (temporal.resolve == RESOLVE_AVERAGE)
        color = mix(read_history(temporal, view, temporal.stamp, ivec2(pixel)), color, temporal.weight);
    if (temporal.resolve == RESOLVE_REPROJECT)
        color = follow_history(temporal, view, ivec2(pixel), color);
    if (temporal.resolve != RESOLVE_SHOW)
        history_pointer(temporal, view, temporal.stamp, pixel).value =
            uvec2(packHalf2x16(color.rg), packHalf2x16(color.bb));
    show(image_texel(view, pixel), color);
}
