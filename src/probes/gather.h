/* What one probe learns from one map of the sky, in the common subset of C and GLSL.
 *
 * A map holds the first surface that light from its direction meets. So the probe's own texel says whether it sees the
 * sky there, and the texels around that are points of the surfaces near it. */
#ifndef PROBES_GATHER_H
#define PROBES_GATHER_H

#include "shared/probes.h"

/* The side of a texel of the maps, in a probe's radii. */
#define PROBE_TEXEL (1.0f / 12.0f)

/* A surface is sorted by the axis along which it faces the probe, and by whether that is its open side or its back. */
#define SURFACE_AXES 6u
#define SURFACE_KINDS (2u * SURFACE_AXES)

/* A probe's sums, in vectors: harmonics; a weighted normal and distance for each kind; and a count for each. */
#define SUM_PLANES_AT 3u
#define SUM_COUNTS_AT (SUM_PLANES_AT + SURFACE_KINDS)
#define SUM_VECTORS (SUM_COUNTS_AT + SURFACE_KINDS / 4u)

#define BAKE_GROUP_SIZE 64u

/* A shader defines `depth_at`, and declares `sums`. */
#ifdef VULKAN
#define GATHER_DEPTHS uint
#define GATHER_SUMS uint
#define DEPTH_AT(unused, pitch, x, y) depth_at(x, y)
#define SUM(first, index) sums[(first) + (index)]
#else
#define GATHER_DEPTHS const float *
#define GATHER_SUMS float4 *
#define DEPTH_AT(depths, pitch, x, y) (depths)[(y) * (pitch) + (x)]
#define SUM(first, index) (first)[index]
#endif

/* In texels from the image's corner. */
FUNCTION float3 map_place(SkyMap map, float texel, float3 point) {
    return make3(dot3(xyz(map.across), point) / texel + map.across.w, dot3(xyz(map.down), point) / texel + map.down.w,
                 dot3(xyz(map.toward_sky), point));
}

FUNCTION bool sees_sky(GATHER_DEPTHS depths, BakeParameters given, SkyMap map, float3 point) {
    float3 place = map_place(map, given.texel, point);
    float depth = DEPTH_AT(depths, given.pitch, to_uint(place.x), to_uint(place.y));
    return map.toward_sky.w + depth * map.metres_a_depth <= place.z;
}

FUNCTION uint axis_of(float3 normal) {
    float3 size = abs3(normal);
    if (size.y >= larger(size.x, size.z))
        return normal.y > 0.0f ? 0u : 1u;
    return size.x > size.z ? (normal.x > 0.0f ? 2u : 3u) : (normal.z > 0.0f ? 4u : 5u);
}

/* `offset` leads from the probe to the surface, in its radii. Nearer surfaces count far more, or the corner of a roof
 * would be averaged with the ground below. Those that lie off to the side do not count, since their plane would cut
 * through open air; but a surface's rim is never flat in a map, so one that faces the probe may begin that much nearer.
 */
FUNCTION void add_surface(GATHER_SUMS first, float3 offset, float3 normal) {
    float squared = dot3(offset, offset);
    float ahead = -dot3(normal, offset);
    float to_rim = larger(sqrtf(squared) - (ahead > 0.0f ? 2.0f * PROBE_TEXEL : 0.0f), 0.0f);
    if (squared > PROBE_REACH * PROBE_REACH || ahead * ahead < 0.2f * to_rim * to_rim - 0.01f)
        return;
    float4 plane = scale4(extend(normal, ahead), ahead < 0.0f ? -1.0f : 1.0f);
    uint kind = axis_of(xyz(plane)) + (ahead < 0.0f ? SURFACE_AXES : 0u);
    float nearness = exp2f(-8.0f * log2f(squared + 0.02f));
    SUM(first, SUM_PLANES_AT + kind) = add4(SUM(first, SUM_PLANES_AT + kind), scale4(plane, nearness));
    float4 one = make4(kind % 4u == 0u ? 1.0f : 0.0f, kind % 4u == 1u ? 1.0f : 0.0f, kind % 4u == 2u ? 1.0f : 0.0f,
                       kind % 4u == 3u ? 1.0f : 0.0f);
    SUM(first, SUM_COUNTS_AT + kind / 4u) = add4(SUM(first, SUM_COUNTS_AT + kind / 4u), one);
}

/* Looks at one texel around the probe, by Roberts's R2 sequence. It counts if it is flat with its four neighbours. */
FUNCTION void tap_surface(GATHER_DEPTHS depths, GATHER_SUMS first, BakeParameters given, SkyMap map, float4 probe,
                          uint tap) {
    uint number = map.number * given.taps + tap;
    float away = to_float(number * 3242174889u >> 8) / 16777216.0f * PROBE_REACH * probe.w / given.texel;
    float angle = to_float(number * 2447445414u >> 8) / 16777216.0f * 6.2831853f;
    float3 place = map_place(map, given.texel, xyz(probe));
    uint x = to_uint(place.x + away * cosf(angle));
    uint y = to_uint(place.y + away * sinf(angle));
    float depth = DEPTH_AT(depths, given.pitch, x, y);
    float rise = map.toward_sky.w + depth * map.metres_a_depth - place.z;
    if (fabsf(rise) > PROBE_REACH * probe.w)
        return;

    float4 around = scale4(
        make4(DEPTH_AT(depths, given.pitch, x - 1u, y) - depth, DEPTH_AT(depths, given.pitch, x + 1u, y) - depth,
              DEPTH_AT(depths, given.pitch, x, y - 1u) - depth, DEPTH_AT(depths, given.pitch, x, y + 1u) - depth),
        map.metres_a_depth / given.texel);
    if (larger(fabsf(around.x + around.y), fabsf(around.z + around.w)) > 0.3f)
        return;
    float3 normal = add3(xyz(map.toward_sky), add3(scale3(xyz(map.across), 0.5f * (around.x - around.y)),
                                                   scale3(xyz(map.down), 0.5f * (around.z - around.w))));
    float3 aside = add3(scale3(xyz(map.across), to_float(x) + 0.5f - place.x),
                        scale3(xyz(map.down), to_float(y) + 0.5f - place.y));
    float3 offset = add3(scale3(aside, given.texel), scale3(xyz(map.toward_sky), rise));
    add_surface(first, scale3(offset, 1.0f / probe.w), scale3(normal, 1.0f / length3(normal)));
}

/* `probe` has its radius in w. */
FUNCTION void gather_map(GATHER_DEPTHS depths, GATHER_SUMS first, BakeParameters given, SkyMap map, float4 probe) {
    if (sees_sky(depths, given, map, xyz(probe))) {
        Harmonics basis = harmonics_basis(xyz(map.toward_sky));
        SUM(first, 0u) = add4(SUM(first, 0u), basis.low);
        SUM(first, 1u) = add4(SUM(first, 1u), basis.high);
        SUM(first, 2u).x += basis.last;
    }
    for (uint tap = 0u; tap < given.taps; tap++)
        tap_surface(depths, first, given, map, probe, tap);
}

#endif
