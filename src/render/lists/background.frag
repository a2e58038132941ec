// DATA also writes that nothing is here.
#version 450

#include "gpu/table.glsl"
#include "shared/lists.h"

PARAMETERS(ListParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(0, View, view_at)

#include "render/background.glsl"
#include "render/shadow.glsl"

layout(location = 0) out vec4 color;
#ifdef DATA
layout(location = 1) out uvec2 id_and_normal;
#endif

void main() {
    View view = view_at(parameters.view);
    color = vec4(background(lighting_at(0u), view, uvec2(gl_FragCoord.xy) - uvec2(view.target_x, view.target_y)), 1.0);
#ifdef DATA
    id_and_normal = uvec2(0u);
#endif
}
