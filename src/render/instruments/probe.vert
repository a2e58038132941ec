// A square that faces the eye around each probe that is near enough to be seen.
#version 450

#include "render/instruments/overlay.glsl"
#include "render/probes.glsl"
#include "render/vertex.glsl"

layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 depth_and_across;
layout(location = 2) flat out vec3 down;
layout(location = 3) flat out uint probe_first;

void main() {
    const float SHARE_OF_RADIUS = 0.04;
    const float LEAST_PIXELS = 2.0;
    View view = view_at(parameters.view);
    ProbeField field = probe_field_at(0u);
    probe_first = PROBES_AT + uint(gl_InstanceIndex) * PROBE_VECTORS;
    Probe probe = probe_at(probe_first);
    vec3 center = view_grid_point(view, field.grid_x, field.grid_y, field.grid_z) + probe.place.xyz;
    Projective rows = view.clip_from_world;
    vec4 clip = project(rows, center);
    vec2 half_size = SHARE_OF_RADIUS * probe.place.w * vec2(length(rows.x.xyz), length(rows.y.xyz));

    int corner = gl_VertexIndex;
    place = vec2(corner == 1 || corner == 2 || corner == 4 ? 1.0 : -1.0, corner == 2 || corner > 3 ? 1.0 : -1.0);
    depth_and_across = vec4(clip.z / clip.w, normalize(rows.x.xyz));
    down = normalize(rows.y.xyz);
    bool is_seen = (probe.flags & PROBE_EXISTS) != 0u && clip.z > 0.0 && clip.z < clip.w &&
                   0.5 * half_size.y * float(view.height) > LEAST_PIXELS * clip.w;
    gl_Position = is_seen ? vec4((clip.xy + place * half_size) / clip.w, 0.5, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
