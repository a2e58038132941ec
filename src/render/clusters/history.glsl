// A view's memory of the last frame: its colours, and where the instances that move were.
#ifndef RENDER_CLUSTERS_HISTORY_GLSL
#define RENDER_CLUSTERS_HISTORY_GLSL

#include "render/clusters/memory.glsl"
#include "shared/temporal.h"

TABLE(12, Temporal, temporal_at)

POINTER(WhereaboutsPointer, Whereabouts, 16);
CONSTANT_POINTER(FirstMovePointer, FirstMove, 16);
POINTER(ColorPointer, uvec2, 8);

uint64_t whereabouts_address(Temporal temporal, uint index) {
    return element(packUint2x32(uvec2(temporal.memory_low, temporal.memory_high)), index, 64u);
}

uint64_t entry_address(Temporal temporal, uint stamp, uint key, uint probe) {
    uint entry = (key & temporal.entries - MOTION_BUCKET) + (key + probe) % MOTION_BUCKET;
    return whereabouts_address(temporal, stamp % 2u * temporal.entries + entry);
}

ColorPointer history_pointer(Temporal temporal, View view, uint stamp, uvec2 pixel) {
    return ColorPointer(element(whereabouts_address(temporal, 2u * temporal.entries),
                                (stamp % 2u * view.height + pixel.y) * view.width + pixel.x, 8u));
}

// Each of an instance's pixels calls this, and the first to come writes.
void keep_whereabouts(Temporal temporal, Visible visible) {
    uint64_t own = packUint2x32(uvec2(visible.key, temporal.stamp));
    [[dont_unroll]] for (uint probe = 0u; probe < MOTION_BUCKET; probe++) {
        uint64_t address = entry_address(temporal, temporal.stamp, visible.key, probe);
        uint64_t found = PixelPointer(address).value;
        if (unpackUint2x32(found).y != temporal.stamp) {
            uint64_t stale = found;
            found = atomicCompSwap(PixelPointer(address).value, stale, own);
            if (found == stale) {
                WhereaboutsPointer(address).value.world_from_model = visible.world_from_model;
                return;
            }
        }
        if (found == own || WhereaboutsPointer(address).value.crowded_stamp == temporal.stamp)
            return;
    }
    [[dont_unroll]] for (uint probe = 0u; probe < MOTION_BUCKET; probe++)
        WhereaboutsPointer(entry_address(temporal, temporal.stamp, visible.key, probe))
            .value.crowded_stamp = temporal.stamp;
}

FirstMovePointer first_move_pointer(Temporal temporal, uint index) {
    return FirstMovePointer(
        element(packUint2x32(uvec2(temporal.first_moves_low, temporal.first_moves_high)), index, 64u));
}

Affine recall_first_move(Temporal temporal, Visible visible) {
    uint first = 0u;
    for (uint count = temporal.first_move_count; count > 1u; count -= count / 2u)
        first += first_move_pointer(temporal, first + count / 2u).value.key <= visible.key ? count / 2u : 0u;
    if (temporal.first_move_count == 0u || first_move_pointer(temporal, first).value.key != visible.key)
        return visible.world_from_model;
    FirstMove move = first_move_pointer(temporal, first).value;
    return affine_moved(move.affine, view_grid_point(view_at(gl_WorkGroupID.z), move.x, move.y, move.z));
}

// In this frame's world.
Affine recall_whereabouts(Temporal temporal, Visible visible) {
    [[dont_unroll]] for (uint probe = 0u; probe < MOTION_BUCKET; probe++) {
        Whereabouts entry = WhereaboutsPointer(entry_address(temporal, temporal.stamp - 1u, visible.key, probe)).value;
        if (entry.stamp != temporal.stamp - 1u || entry.crowded_stamp == entry.stamp)
            break;
        if (entry.key == visible.key)
            return affine_moved(entry.world_from_model, -temporal.eye_step.xyz);
    }
    return recall_first_move(temporal, visible);
}

// In pixels, from where a point is shown to where it was. What was behind the eye is far outside the picture.
vec2 motion_of(View view, uvec2 pixel, vec4 point) {
    Temporal temporal = temporal_at(gl_WorkGroupID.z);
    Projective last = temporal.last_clip_from_world;
    vec3 clip = point * mat3x4(last.x, last.y, last.w);
    vec2 was = (clip.xy / clip.z + 1.0) * 0.5 * vec2(view.width, view.height);
    vec2 motion = was - (vec2(pixel) + 0.5 - vec2(temporal.jitter_x, temporal.jitter_y));
    return clip.z > 0.0 ? clamp(motion, -6e4, 6e4) : vec2(6e4);
}

#endif
