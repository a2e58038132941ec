/* Blends light probes, in the common subset of C and GLSL. A shader first declares the readers that are named below. */
#ifndef RENDER_PROBE_BLEND_H
#define RENDER_PROBE_BLEND_H

#include "shared/probes.h"

#ifdef VULKAN
#define PROBE_TABLE uint
#define READ_PROBE(unused, vector) probe_at(vector)
#define READ_RANGE(unused, vector) probe_range_at(vector)
#define READ_ROOFS(unused, vector) roofs_at(vector)
#else
#define PROBE_TABLE const float4 *
#define READ_PROBE(table, vector) (*(const Probe *)((table) + (vector)))
#define READ_RANGE(table, vector) (*(const ProbeRange *)((table) + (vector)))
#define READ_ROOFS(table, vector) (*(const Roofs *)((table) + (vector)))
#endif

/* A probe whose weight times its visibility is less than this is dropped. */
#define LEAST_PROBE_WEIGHT 0.02f

/* Where the probes that are left weigh less than this together, a point is out of sight of them all. */
#define SURE_PROBE_WEIGHT 0.03f

/* Probes take over from the open sky as their kernels add up to about 1. One that may stand alone counts this much. */
#define LONE_REACH 4.0f
#define FULL_REACH 1.2f

/* A point of a surface, and the probes that may count there. */
STRUCT(ProbeSearch) {
    float3 point, normal;
    float lit_y;     /* a floor is lit as at the lighting height */
    int column, row; /* the nearest */
    float x, z;      /* in spacings from that */
    uint in_grid;    /* two layers of three by three columns, or one, or none */
    uint count;      /* of those and the placed */
    uint entries_at;
};

STRUCT(ProbeWeight) {
    uint index;
    float kernel; /* from 1 at the probe, smoothly to 0 at its radius */
};

/* What probes know of a point. */
STRUCT(ProbeLight) {
    Harmonics sky;
    float3 ground_color;
    float share; /* as in tuss_probe_sample */
};

FUNCTION ProbeSearch probe_search(PROBE_TABLE table, ProbeField field, float3 point, float3 normal) {
    ProbeSearch search;
    search.point = point;
    search.normal = normal;
    search.lit_y = point.y + field.height * larger(normal.y, 0.0f);
    float x = (point.x - field.first_x) / field.spacing;
    float z = (point.z - field.first_z) / field.spacing;
    bool is_near = smaller(x, z) > -PROBE_RADIUS && x < to_float(field.columns) + 0.5f &&
                   z < to_float(field.rows) + 0.5f && field.layers > 0u;
    search.column = is_near ? to_int(floorf(x + 0.5f)) : 0;
    search.row = is_near ? to_int(floorf(z + 0.5f)) : 0;
    search.x = x - floorf(x + 0.5f);
    search.z = z - floorf(z + 0.5f);
    search.count = search.in_grid = is_near ? (field.layers > 1u ? 18u : 9u) : 0u;
    search.entries_at = 0u;

    float column = (point.x - field.bins_x) / field.bin_side;
    float row = (point.z - field.bins_z) / field.bin_side;
    if (smaller(column, row) >= 0.0f && column < to_float(field.bin_columns) && row < to_float(field.bin_rows)) {
        ProbeRange bin = READ_RANGE(table, field.bins_at + to_uint(row) * field.bin_columns + to_uint(column));
        search.entries_at = bin.first;
        search.count += bin.count;
    }
    return search;
}

FUNCTION float probe_kernel(float squared_radii) {
    float rest = larger(1.0f - squared_radii, 0.0f);
    return rest * rest;
}

/* Each column is asked at the point's height above its own ground, so that weights do not follow a slope's contours.
 * One that ends far below the point or starts far above it, as across a cliff, fades out. */
FUNCTION ProbeWeight grid_candidate(PROBE_TABLE table, ProbeField field, ProbeSearch search, uint number) {
    uint across = number % 3u;
    uint along = number / 3u % 3u;
    uint column = to_uint(search.column) + across - 1u;
    uint row = to_uint(search.row) + along - 1u;
    float x = search.x - centered_byte(127u + across);
    float z = search.z - centered_byte(127u + along);
    float squared = x * x + z * z;
    ProbeWeight weight;
    weight.index = 0u;
    weight.kernel = 0.0f;
    if (squared >= PROBE_RADIUS * PROBE_RADIUS || column >= field.columns || row >= field.rows)
        return weight;

    uint first = (row * field.columns + column) * field.layers;
    float ground = READ_PROBE(table, PROBES_AT + first * PROBE_VECTORS).ground;
    float level = (search.lit_y - ground - field.height) / field.spacing;
    float beyond = fabsf(level);
    weight.index = first;
    weight.kernel = probe_kernel(squared * (1.0f / (PROBE_RADIUS * PROBE_RADIUS)));
    if (field.layers > 1u) {
        float within = clamped(level, 0.0f, to_float(field.layers - 1u));
        float layer = floorf(within) + (number < 9u ? 0.0f : 1.0f);
        beyond = fabsf(level - within);
        weight.index += to_uint(layer);
        weight.kernel *= smooth_step(1.0f, 0.0f, fabsf(within - layer));
    }
    weight.kernel *= smooth_step(2.5f, 0.75f, beyond);
    return weight;
}

/* `number` is below the search's count. With a kernel of 0, the index means nothing. */
FUNCTION ProbeWeight probe_candidate(PROBE_TABLE table, ProbeField field, ProbeSearch search, uint number) {
    if (number < search.in_grid)
        return grid_candidate(table, field, search, number);
    ProbeWeight weight;
    weight.index = READ_RANGE(table, search.entries_at + number - search.in_grid).first;
    float4 place = READ_PROBE(table, PROBES_AT + weight.index * PROBE_VECTORS).place;
    float3 away = scale3(sub3(make3(search.point.x, search.lit_y, search.point.z), xyz(place)), 1.0f / place.w);
    weight.kernel = probe_kernel(dot3(away, away));
    return weight;
}

/* The point is lifted off its surface, so that the two faces of a thin wall lie far apart. */
FUNCTION float3 seen_point(Probe probe, ProbeSearch search) {
    const float lift = 0.05f;
    return add3(scale3(sub3(search.point, xyz(probe.place)), 1.0f / probe.place.w), scale3(search.normal, lift));
}

FUNCTION float visibility_at(float clearance) {
    return smooth_step(-0.025f, 0.02f, clearance);
}

FUNCTION float probe_visibility(Probe probe, ProbeSearch search) {
    float3 point = seen_point(probe, search);
    float clearance = plane_clearance(probe.plane_0, point);
    if (probe.plane_1 != NO_PLANE)
        clearance = smaller(clearance, plane_clearance(probe.plane_1, point));
    if (probe.plane_2 != NO_PLANE)
        clearance =
            smaller(clearance, smaller(plane_clearance(probe.plane_2, point), plane_clearance(probe.plane_3, point)));
    return visibility_at(clearance);
}

/* Whether the point is sealed in with the probe, or behind the surface that it was pushed out through. */
FUNCTION float probe_seal(Probe probe, ProbeSearch search, float visibility) {
    if ((probe.flags & PROBE_IS_SEALED) != 0u)
        return visibility;
    if ((probe.flags & PROBE_WAS_SEALED) == 0u)
        return 0.0f;
    return 1.0f - visibility_at(plane_clearance(probe.plane_0, seen_point(probe, search)));
}

/* A few planes cannot outline a building, and may take in a part of its roof. So a point is sealed in only if something
 * stands over the place that is one square in front of it. Placed probes may be where the map of roofs is not. */
FUNCTION float roof_cover(PROBE_TABLE table, ProbeField field, ProbeSearch search) {
    if (field.roofs_at == 0u || search.count > search.in_grid)
        return 1.0f;
    float squares = to_float(ROOF_SQUARES);
    uint x =
        to_uint(search.column * to_int(ROOF_SQUARES) + to_int(floorf((search.x + 0.5f) * squares + search.normal.x)));
    uint z = to_uint(search.row * to_int(ROOF_SQUARES) + to_int(floorf((search.z + 0.5f) * squares + search.normal.z)));
    if (x / ROOF_SQUARES >= field.columns || z / ROOF_SQUARES >= field.rows)
        return 0.0f;
    uint column = z / ROOF_SQUARES * field.columns + x / ROOF_SQUARES;
    Roofs roofs = READ_ROOFS(table, field.roofs_at + column);
    uint row =
        (z & 2u) == 0u ? ((z & 1u) == 0u ? roofs.row_0 : roofs.row_1) : ((z & 1u) == 0u ? roofs.row_2 : roofs.row_3);
    uint steps = row >> (x % ROOF_SQUARES * 8u) & 255u;
    float ground = READ_PROBE(table, PROBES_AT + column * field.layers * PROBE_VECTORS).ground;
    float height = ((search.point.y - ground) / field.spacing + search.normal.y / squares) * ROOF_STEPS;
    return steps == TALLEST_ROOF ? 1.0f : smooth_step(0.5f, -0.5f, height - to_float(steps));
}

/* Before the weights are normalised. A probe is dropped without a step. */
FUNCTION float probe_weight(Probe probe, float kernel, float visibility) {
    return (probe.flags & PROBE_IS_SEALED) != 0u ? 0.0f : larger(kernel * visibility - LEAST_PROBE_WEIGHT, 0.0f);
}

/* Sums over a point's probes. */
STRUCT(ProbeSum) {
    Harmonics sky;
    float3 ground_color;
    float weight;
    float reach;  /* of the kernels of those that are not sealed */
    float sealed; /* of the roots of those that say the point is sealed in, so that far ones count too */
};

FUNCTION ProbeSum probes_sum(PROBE_TABLE table, ProbeField field, ProbeSearch search, bool tests_visibility) {
    ProbeSum sum;
    sum.sky = harmonics_constant(0.0f);
    sum.ground_color = make3(0.0f, 0.0f, 0.0f);
    sum.weight = sum.reach = sum.sealed = 0.0f;
    for (uint number = 0u; number < search.count; number++) {
        ProbeWeight candidate = probe_candidate(table, field, search, number);
        if (candidate.kernel <= 0.0f)
            continue;
        Probe probe = READ_PROBE(table, PROBES_AT + candidate.index * PROBE_VECTORS);
        float visibility = tests_visibility ? probe_visibility(probe, search) : 1.0f;
        float weight = probe_weight(probe, candidate.kernel, visibility);
        bool is_sealed = (probe.flags & PROBE_IS_SEALED) != 0u;
        sum.sky = harmonics_add(sum.sky, probe_sky(probe), weight);
        sum.ground_color = add3(sum.ground_color, scale3(xyz(unpack_color(probe.ground_color)), weight));
        sum.weight += weight;
        sum.reach += is_sealed ? 0.0f : candidate.kernel * (number < search.in_grid ? 1.0f : LONE_REACH);
        sum.sealed += sqrtf(candidate.kernel) * probe_seal(probe, search, visibility);
    }
    if (sum.sealed > 0.0f && (sum.weight < SURE_PROBE_WEIGHT || sum.reach < FULL_REACH))
        sum.sealed *= roof_cover(table, field, search);
    return sum;
}

/* What the weights of the probes that see a point, those of all near probes, and darkness are multiplied by. A point
 * that no probe sees is dark if it is sealed in, and otherwise takes the near ones as they are. */
FUNCTION float3 probe_factors(ProbeSum seeing, float near_weight) {
    float sure = smooth_step(0.0f, SURE_PROBE_WEIGHT, seeing.weight);
    float dark = (1.0f - sure) * smooth_step(0.0f, 0.05f, seeing.sealed);
    float near = near_weight > 0.0f ? 1.0f - sure - dark : 0.0f;
    float total = larger(sure + near + dark, 1e-20f);
    return scale3(make3(sure / larger(seeing.weight, 1e-20f), near / larger(near_weight, 1e-20f), dark), 1.0f / total);
}

FUNCTION ProbeLight probes_mix(ProbeSum seeing, ProbeSum near) {
    float3 factors = probe_factors(seeing, near.weight);
    ProbeLight light;
    light.sky = harmonics_add(harmonics_add(harmonics_constant(0.0f), seeing.sky, factors.x), near.sky, factors.y);
    light.ground_color = add3(scale3(seeing.ground_color, factors.x), scale3(near.ground_color, factors.y));
    light.share = smooth_step(0.05f, FULL_REACH, seeing.reach + LONE_REACH * seeing.sealed);
    return light;
}

FUNCTION ProbeLight probes_blend(PROBE_TABLE table, ProbeField field, ProbeSearch search) {
    ProbeSum seeing = probes_sum(table, field, search, true);
    ProbeSum near = seeing;
    if (seeing.weight < SURE_PROBE_WEIGHT && seeing.reach > 0.0f)
        near = probes_sum(table, field, search, false);
    return probes_mix(seeing, near);
}

FUNCTION PackedLight pack_light(ProbeLight light, float ground, float depth) {
    PackedLight record;
    record.sky_0 = pack_halves(light.sky.low.x, light.sky.low.y);
    record.sky_1 = pack_halves(light.sky.low.z, light.sky.low.w);
    record.sky_2 = pack_halves(light.sky.high.x, light.sky.high.y);
    record.sky_3 = pack_halves(light.sky.high.z, light.sky.high.w);
    record.last_and_red = pack_halves(light.sky.last, light.ground_color.x);
    record.green_and_blue = pack_halves(light.ground_color.y, light.ground_color.z);
    record.share_and_depth = pack_halves(light.share, depth);
    record.ground = ground;
    return record;
}

#endif
