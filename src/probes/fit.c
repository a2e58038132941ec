#include "probes/fit.h"

#include "base/host.h"

#include <stdlib.h>
#include <string.h>

/* In radii. A probe that is nearer to a surface could find that in its own texel. */
#define CLEARANCE (1.5f * PROBE_TEXEL)

/* A surface that fewer of the taps fell on is too small to hide a point. */
#define LEAST_SHARE_OF_TAPS 0.0025f

typedef struct Plane {
    float3 normal; /* toward the probe */
    float distance;
    bool is_back; /* its other side is the open one */
} Plane;

static int by_distance(const void *first, const void *second) {
    float a = ((const Plane *)first)->distance;
    float b = ((const Plane *)second)->distance;
    return (a > b) - (a < b);
}

/* The nearest first. There is one for each axis, and where it has no surface, that is infinitely far. */
static void find_planes(const float4 *sums, uint32_t all_taps, Plane planes[SURFACE_AXES]) {
    float counts[SURFACE_KINDS];
    memcpy(counts, sums + SUM_COUNTS_AT, sizeof counts);
    for (uint32_t axis = 0; axis < SURFACE_AXES; axis++)
        planes[axis] = (Plane){.distance = INFINITY};
    for (uint32_t kind = 0; kind < SURFACE_KINDS; kind++) {
        float4 sum = sums[SUM_PLANES_AT + kind];
        if (counts[kind] < larger(LEAST_SHARE_OF_TAPS * (float)all_taps, 2))
            continue;
        float length = length3(xyz(sum));
        Plane plane = {scale3(xyz(sum), 1 / length), sum.w / length, kind >= SURFACE_AXES};
        if (plane.distance < planes[kind % SURFACE_AXES].distance)
            planes[kind % SURFACE_AXES] = plane;
    }
    qsort(planes, SURFACE_AXES, sizeof *planes, by_distance);
}

/* Of the directions. */
static float open_share(const float4 *sums, uint32_t directions) {
    return sums[0].w / HARMONIC_CONSTANT / (float)directions;
}

/* The maps show only the outside of things, so a probe that sees no sky may as well be in a room as in a wall. Either
 * way it is of more use outside. One that is barely inside sees some sky, past the edges of its texels, and on a corner
 * much of it. */
float3 fit_push(Probe *probe, const float4 *sums, uint32_t directions, uint32_t taps) {
    Plane planes[SURFACE_AXES];
    find_planes(sums, directions * taps, planes);
    float open = open_share(sums, directions);
    float depth = open == 0 ? LONGEST_PUSH - CLEARANCE : open < 0.35f ? PROBE_TEXEL : 0.4f * PROBE_TEXEL;
    float3 push = {0};
    float3 way_out = {0};
    for (const Plane *plane = planes; plane < planes + SURFACE_AXES; plane++) {
        if (plane->is_back && plane->distance < depth) {
            push = sub3(push, scale3(plane->normal, plane->distance + CLEARANCE));
            probe->flags |= PROBE_WAS_SEALED;
            way_out = scale3(plane->normal, -1);
            depth = 0;
        } else if (!plane->is_back && plane->distance < CLEARANCE) {
            push = add3(push, scale3(plane->normal, CLEARANCE - plane->distance));
        }
    }
    float shortening = LONGEST_PUSH / larger(length3(push), LONGEST_PUSH);
    probe->place = add4(probe->place, extend(scale3(push, probe->place.w * shortening), 0));
    return way_out;
}

static uint32_t pack_pair(float first, float second) {
    return (uint32_t)(first / PROBE_SKY_STEP + 32768.5f) | (uint32_t)(second / PROBE_SKY_STEP + 32768.5f) << 16;
}

static uint32_t pack_plane(Plane plane) {
    if (plane.distance > PROBE_REACH)
        return NO_PLANE;
    float3 bytes = add3(scale3(plane.normal, 127), make3(128.5f, 128.5f, 128.5f));
    return (uint32_t)bytes.x | (uint32_t)bytes.y << 8 | (uint32_t)bytes.z << 16 |
           (uint32_t)(plane.distance / PROBE_REACH * 255 + 0.5f) << 24;
}

/* The others keep their order. */
static void put_way_out_first(Plane planes[SURFACE_AXES], float3 way_out) {
    for (size_t i = 0; i < SURFACE_AXES; i++) {
        Plane plane = planes[i];
        if (plane.distance <= PROBE_REACH && dot3(plane.normal, way_out) > 0.8f) {
            memmove(planes + 1, planes, i * sizeof *planes);
            planes[0] = plane;
            return;
        }
    }
}

void fit_finish(Probe *probe, float3 way_out, const float4 *sums, uint32_t directions, uint32_t taps) {
    float solid_angle = 6.2831853f / (float)directions;
    float4 low = scale4(sums[0], solid_angle);
    float4 high = scale4(sums[1], solid_angle);
    probe->sky_0 = pack_pair(low.x, low.y);
    probe->sky_1 = pack_pair(low.z, low.w);
    probe->sky_2 = pack_pair(high.x, high.y);
    probe->sky_3 = pack_pair(high.z, high.w);
    probe->sky_last = sums[2].x * solid_angle;
    probe->flags |= open_share(sums, directions) == 0 ? PROBE_IS_SEALED : 0;

    Plane planes[SURFACE_AXES];
    find_planes(sums, directions * taps, planes);
    put_way_out_first(planes, way_out);
    probe->plane_0 = pack_plane(planes[0]);
    probe->plane_1 = pack_plane(planes[1]);
    probe->plane_2 = pack_plane(planes[2]);
    probe->plane_3 = pack_plane(planes[3]);
}
