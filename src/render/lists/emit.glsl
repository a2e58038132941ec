// The end of a vertex shader, for a vertex in its model's space. The includer has included varyings.glsl.
#ifndef RENDER_LISTS_EMIT_GLSL
#define RENDER_LISTS_EMIT_GLSL

#include "render/effect_vertex.glsl"
#include "shared/instruments.h"

invariant gl_Position;

// Outside every frustum.
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

void emit_vertex(Visible visible, Item item, MeshVertex vertex) {
    View view = view_at(parameters.view);
    vertex = world_vertex(visible, view, vertex, 0.0);

    world_position = vertex.position;
    world_normal = vertex.normal;
    visible_and_flags = uvec2(item.visible, visible.model_and_flags);
    material_id_tint = uvec3(item.material, visible.id, visible.tint);
    if ((VARIANT & INSTRUMENTED) != 0u && shows_labels(view))
        material_id_tint.z = item.label;
    shares_and_nearest =
        vec3(item.fades_out != 0u ? vec2(visible.fade, 1.0) : vec2(0.0, visible.fade), visible.nearest_depth);
    gl_Position = project(view.clip_from_world, world_position);
    if ((VARIANT & LIST_LACKS_CLIP_CONTROL) != 0u)
        gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
#ifdef RICH
    uvs = vertex.uvs;
    world_tangent = vertex.tangent;
    vertex_color = vertex.color;
#endif
}

#endif
