// One triangle over the whole view, at the far plane.
#version 450

#include "shared/lists.h"

layout(constant_id = 0) const uint VARIANT = 0u;

void main() {
    vec2 corner = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    gl_Position = vec4(corner, (VARIANT & LIST_LACKS_CLIP_CONTROL) != 0u ? -1.0 : 0.0, 1.0);
}
