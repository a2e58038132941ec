// SHADOW is for the fragment shaders of that name, which read no probes.
#version 450

#define VARYING out
#include "render/lists/varyings.glsl"

#include "render/lists/emit.glsl"

#ifndef SHADOW
#include "render/lists/probe_varyings.glsl"
#include "render/probes.glsl"
#endif

TABLE(4, Item, item_at)
TABLE(5, ItemRange, range_at)

layout(location = 0) in uvec4 position_and_normal;

#ifdef RICH
layout(location = 1) in vec4 vertex_uvs;
layout(location = 2) in uvec2 tangent_and_color;
layout(location = 3) in uvec2 anchor_and_note;
#endif

void main() {
    uint number = uint(gl_InstanceIndex);
    if ((VARIANT & LIST_HAS_RANGES) != 0u) {
        ItemRange range = range_at(parameters.range);
        // A draw that was sized from late counts has instances to spare.
        if (number >= range.item_count) {
            gl_Position = NOWHERE;
            return;
        }
        number += range.first_item;
    }
    Item item = item_at(number);
    MeshVertex vertex = lean_vertex(uintBitsToFloat(position_and_normal.xyz), position_and_normal.w);
#ifdef RICH
    enrich(vertex, vertex_uvs, tangent_and_color.x, tangent_and_color.y);
    vertex.anchor = anchor_and_note.x;
    vertex.note = anchor_and_note.y;
#endif
    emit_vertex(visible_at(item.visible), item, vertex);
#ifndef SHADOW
    if ((VARIANT & LIGHT_PROBES_ARE_GIVEN) != 0u) {
        ProbeLight probes = blend_probes(view_at(parameters.view), world_position, safe_normalize(world_normal));
        probe_sky_low = probes.sky.low;
        probe_sky_high = probes.sky.high;
        probe_ground_color = probes.ground_color;
        probe_last_and_share = vec2(probes.sky.last, probes.share);
    }
#endif
}
