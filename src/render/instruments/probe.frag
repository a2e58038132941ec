// Shows a probe as a white ball in its own light, with a rim that is red if it is sealed in.
#version 450

#include "render/instruments/overlay.glsl"
#include "render/vertex.glsl"

#include "render/ambient.glsl"

VECTOR_TABLE(13, light_vector)
READER(Lighting, lighting_at, light_vector)

layout(binding = 2) uniform sampler2D binding_2;

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 depth_and_across;
layout(location = 2) flat in vec3 down;
layout(location = 3) flat in uint probe_first;

layout(location = 0) out vec4 color;

void main() {
    float radius = length(place);
    float pixel = fwidth(place.x);
    Probe probe = probe_at(probe_first);
    vec3 across = depth_and_across.yzw;
    vec3 normal = place.x * across + place.y * down + sqrt(max(1.0 - radius * radius, 0.0)) * cross(down, across);
    ProbeLight own = ProbeLight(probe_sky(probe), unpack_color(probe.ground_color).rgb, 1.0);
    vec3 light = probe_response(lighting_at(0u), own, normalize(normal), vec3(1.0));
    vec3 rim = (probe.flags & PROBE_IS_SEALED) != 0u ? color_of_verdict(VERDICT_HIDDEN) : vec3(0.1);
    bool is_behind = depth_and_across.x < texelFetch(binding_2, ivec2(gl_FragCoord.xy), 0).x;
    color = overlay_color(mix(rim, encode_srgb(clamp(light, 0.0, 1.0)), clamp((1.0 - radius) / pixel - 1.0, 0.0, 1.0)),
                          is_behind ? 0.0 : clamp((1.0 - radius) / pixel, 0.0, 1.0));
}
