// A view's memory of the last frame: its colours, and where the instances that move were.
#ifndef RENDER_CLUSTERS_HISTORY_GLSL
#define RENDER_CLUSTERS_HISTORY_GLSL

#include "render/clusters/memory.glsl"
#include "shared/temporal.h"

TABLE(12, Temporal, temporal_at)

POINTER(WhereaboutsPointer, Whereabouts, 16);
POINTER(ColorPointer, uvec2, 8);

uint64_t whereabouts_address(Temporal temporal, uint index) {
    return element(packUint2x32(uvec2(temporal.memory_low, temporal.memory_high)), index, 64u);
}

uint64_t entry_address(Temporal temporal, uint stamp, uint key, uint probe) {
    return whereabouts_address(temporal, stamp % 2u * temporal.entries + (key + probe & temporal.entries - 1u));
}

ColorPointer history_pointer(Temporal temporal, View view, uint stamp, uvec2 pixel) {
    return ColorPointer(element(whereabouts_address(temporal, 2u * temporal.entries),
                                (stamp % 2u * view.height + pixel.y) * view.width + pixel.x, 8u));
}

// Each of an instance's pixels calls this, and the first to come writes. One that finds no room is taken to stand
// still.
void keep_whereabouts(Temporal temporal, Visible visible) {
    uint64_t own = packUint2x32(uvec2(visible.key, temporal.stamp));
    for (uint probe = 0u; probe < MOTION_PROBES; probe++) {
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
        if (found == own)
            return;
    }
}

// In this frame's world.
Affine recall_whereabouts(Temporal temporal, Visible visible) {
    for (uint probe = 0u; probe < MOTION_PROBES; probe++) {
        Whereabouts entry = WhereaboutsPointer(entry_address(temporal, temporal.stamp - 1u, visible.key, probe)).value;
        if (entry.stamp != temporal.stamp - 1u)
            break;
        if (entry.key == visible.key)
            return affine_moved(entry.world_from_model, -temporal.eye_step.xyz);
    }
    return visible.world_from_model;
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
