#version 450

#define VARYING out
#include "render/lists/varyings.glsl"

#include "render/effect_vertex.glsl"

TABLE(4, Item, item_at)
TABLE(5, ItemRange, range_at)

layout(location = 0) in uvec4 position_and_normal;

#ifdef RICH
layout(location = 1) in vec4 vertex_uvs;
layout(location = 2) in uvec2 tangent_and_color;
#endif

invariant gl_Position;

void main() {
    uint number = uint(gl_InstanceIndex);
    if ((VARIANT & LIST_HAS_RANGES) != 0u) {
        ItemRange range = range_at(parameters.range);
        // A draw that was sized from late counts has instances to spare.
        if (number >= range.item_count) {
            gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
            return;
        }
        number += range.first_item;
    }
    Item item = item_at(number);
    Visible visible = visible_at(item.visible);
    View view = view_at(parameters.view);
    MeshVertex vertex = lean_vertex(uintBitsToFloat(position_and_normal.xyz), position_and_normal.w);
#ifdef RICH
    enrich(vertex, vertex_uvs, tangent_and_color.x, tangent_and_color.y);
#endif
    vertex = world_vertex(visible, view, vertex, 0.0);

    world_position = vertex.position;
    world_normal = vertex.normal;
    visible_and_flags = uvec2(item.visible, visible.model_and_flags);
    nearest_depth = visible.nearest_depth;
    material_id_tint = uvec3(item.material, visible.id, visible.tint);
    kept_shares = item.fades_out != 0u ? vec2(visible.fade, 1.0) : vec2(0.0, visible.fade);
    gl_Position = project(view.clip_from_world, world_position);
    if ((VARIANT & LIST_LACKS_CLIP_CONTROL) != 0u)
        gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
#ifdef RICH
    uvs = vertex.uvs;
    world_tangent = vertex.tangent;
    vertex_color = vertex.color;
#endif
}
