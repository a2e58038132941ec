// Draws the twelve edges of a box, or of the judge's frustum, each as two triangles of one width in pixels.
#version 450

#include "render/instruments/overlay.glsl"
#include "render/vertex.glsl"

TABLE(1, BoxOutline, outline_at)

layout(location = 0) out vec3 across_depth_and_width;
layout(location = 1) flat out vec3 line_color;

const bool IS_FRUSTUM = (VARIANT & OVERLAY_IS_FRUSTUM) != 0u;

// `side` is 0 or 1 along each axis. A frustum's corner may lie at infinity.
vec4 corner_in_clip(View view, vec3 side) {
    vec4 point;
    if (IS_FRUSTUM) {
        View judge = view_at(parameters.judge);
        float far_depth = gl_InstanceIndex == 0 ? 0.0 : parameters.section_depth;
        point = view_unproject(judge, side.x * float(judge.width), side.y * float(judge.height),
                               side.z > 0.0 ? far_depth : 1.0);
        point /= length(point);
    } else {
        // The notes' own record comes first.
        point = vec4(affine_point(outline_at(uint(gl_InstanceIndex) + 1u).world_from_cube, 2.0 * side - 1.0), 1.0);
    }
    Projective rows = view.clip_from_world;
    return point * mat4(rows.x, rows.y, rows.z, rows.w);
}

// Cuts a line to the near plane and the four sides. Returns false if nothing is left.
bool clip_line(inout vec4 from, inout vec4 to) {
    for (int i = 0; i < 5; i++) {
        vec4 plane = vec4(0.0, 0.0, 0.0, i == 4 ? 1.0 : 1.1);
        plane[i / 2] = i % 2 == 0 ? -1.0 : 1.0;
        vec2 heights = vec2(dot(plane, from), dot(plane, to));
        if (!(max(heights.x, heights.y) > 0.0))
            return false;
        vec4 crossing = mix(from, to, heights.x / (heights.x - heights.y));
        from = heights.x < 0.0 ? crossing : from;
        to = heights.y < 0.0 ? crossing : to;
    }
    return true;
}

void main() {
    View view = view_at(parameters.view);
    int edge = gl_VertexIndex / 6;
    int corner = gl_VertexIndex % 6;
    int axis = edge / 4;
    vec3 side = vec3(0.0);
    side[(axis + 1) % 3] = float(edge % 2);
    side[(axis + 2) % 3] = float(edge / 2 % 2);
    vec4 from = corner_in_clip(view, side);
    side[axis] = 1.0;
    vec4 to = corner_in_clip(view, side);
    if (!clip_line(from, to)) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }

    vec2 half_size = 0.5 * vec2(view.width, view.height);
    vec3 start = from.xyz / max(from.w, 1e-20);
    vec3 end = to.xyz / max(to.w, 1e-20);
    vec2 along = safe_normalize(vec3((end.xy - start.xy) * half_size, 0.0)).xy;
    vec3 point = corner == 1 || corner == 2 || corner == 4 ? end : start;
    float width = (IS_FRUSTUM ? 2.0 : 1.0) * max(float(view.height) / 1080.0, 1.0);
    float across = (corner == 2 || corner > 3 ? 1.0 : -1.0) * (0.5 * width + 0.5);
    gl_Position = vec4(point.xy + vec2(-along.y, along.x) * across / half_size, 0.5, 1.0);
    across_depth_and_width = vec3(across, point.z, width);
    line_color =
        IS_FRUSTUM ? vec3(1.0) : mix(color_of_verdict(outline_at(uint(gl_InstanceIndex) + 1u).verdict), vec3(1.0), 0.3);
}
