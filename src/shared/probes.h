/* The table of light probes, which is read in vectors of 16 bytes: a ProbeField, the probes, the bins in which
 * those that were placed by hand are found, and the maps of roofs and ground. Positions are in metres from the field's
 * origin. */
#ifndef SHARED_PROBES_H
#define SHARED_PROBES_H

#include "shared/harmonics.h"
#include "shared/instance.h"

#define PROBES_AT 8u
#define PROBE_VECTORS 4u
#define PACKED_LIGHT_VECTORS 2u

/* A probe of the grid counts within this many spacings, which are the three nearest columns and rows. */
#define PROBE_RADIUS 1.5f

/* A probe knows the surfaces within this many of its radii. */
#define PROBE_REACH 1.2f

RECORD(ProbeField) {
    int grid_x; /* the origin */
    int grid_y;
    int grid_z;
    float height; /* the lighting height */

    float first_x; /* of the first column */
    float first_z;
    float spacing;
    uint layers;

    uint columns;
    uint rows;
    uint bin_columns;
    uint bin_rows;

    float bins_x; /* the corner of the first bin */
    float bins_z;
    float bin_side;
    uint bins_at;

    uint roofs_at; /* each map has a record for each column, or is at 0 and missing */
    uint ground_map_at;
    uint unused_0;
    uint unused_1;
};

#define ROOF_SQUARES 4u   /* a spacing */
#define ROOF_STEPS 16.0f  /* likewise */
#define TALLEST_ROOF 255u /* or more */

/* For each square around a column, a byte: the steps from the column's ground to the highest thing on the square. */
RECORD(Roofs) {
    uint row_0;
    uint row_1;
    uint row_2;
    uint row_3;
};

/* The ground map has the grid's blend at the foot of each column. Where that changes slowly, it is interpolated for the
 * points that are up to this many spacings above the ground, and whose normals have at least this y. */
#define GROUND_MAP_HEIGHT 0.06f
#define GROUND_MAP_NORMAL_Y 0.866f

/* A blend that was made beforehand. Each word holds two half floats. */
RECORD(PackedLight) {
    uint sky_0;
    uint sky_1;
    uint sky_2;
    uint sky_3;

    uint last_and_red; /* of the sky's coefficients, and of the ground's colour */
    uint green_and_blue;

    /* In the ground map, the cell that starts here serves down to this many spacings below the ground, or with 0 not at
     * all. */
    uint share_and_depth;
    float ground; /* its y */
};

/* A bin is a range of the vectors after the bins. Each of those is an entry, whose `first` is a probe's index. */
RECORD(ProbeRange) {
    uint first;
    uint count;
    uint unused_0;
    uint unused_1;
};

#define PROBE_EXISTS 1u
#define PROBE_IS_SEALED 2u
#define PROBE_WAS_SEALED 4u /* where it stood before it was pushed */

/* The largest coefficient of a function between 0 and 1 on the upper half of the sphere is 1.78. */
#define PROBE_SKY_STEP (1.0f / 16384.0f)

/* No surface: a normal of zero, and the greatest distance. */
#define NO_PLANE 0xff808080u

RECORD(Probe) {
    float4 place; /* in w, its radius */

    float ground; /* the y under its column */
    uint flags;
    uint ground_color; /* pack_color */
    float sky_last;

    uint sky_0; /* the other eight coefficients, in 16 bits each */
    uint sky_1;
    uint sky_2;
    uint sky_3;

    /* Surfaces behind which it sees nothing: three bytes of a normal that faces it, and a distance. The one that it was
     * pushed out through is first, and then come the nearest. */
    uint plane_0;
    uint plane_1;
    uint plane_2;
    uint plane_3;
};

/* A GPU converts integers slowly, so here and below they become the mantissa of a float. They fill its high bits, since
 * a compiler may subtract the offset last, and a large one would round away the other terms. */
FUNCTION float unpack_sky(uint bits) {
    return float_from_bits(0x40800000u | (bits & 0x7fff80u)) - 6.0f;
}

FUNCTION float4 unpack_sky_words(uint first, uint second) {
    return make4(unpack_sky(first << 7), unpack_sky(first >> 9), unpack_sky(second << 7), unpack_sky(second >> 9));
}

FUNCTION float centered_byte(uint bits) {
    return float_from_bits(0x43800000u | (bits << 15 & 0x7f8000u)) - 384.0f;
}

FUNCTION Harmonics probe_sky(Probe probe) {
    return make_harmonics(unpack_sky_words(probe.sky_0, probe.sky_1), unpack_sky_words(probe.sky_2, probe.sky_3),
                          probe.sky_last);
}

/* How far a point is in front of a plane. Both count the probe's radii from it. */
FUNCTION float plane_clearance(uint plane, float3 point) {
    float3 normal = make3(centered_byte(plane), centered_byte(plane >> 8), centered_byte(plane >> 16));
    return dot3(normal, point) * (1.0f / 127.0f) + (centered_byte(plane >> 24) + 128.0f) * (PROBE_REACH / 255.0f);
}

/* A parallel view from one direction of the sky, in the image of a bake. Its world has the tile's centre at 0. */
RECORD(SkyMap) {
    float4 across; /* unit vectors along its columns and its rows; in w, the texel that the centre falls on */
    float4 down;
    float4 toward_sky; /* in w, how far along that a depth of 0 lies */
    float metres_a_depth;
    uint number; /* among the bake's directions */
    uint unused_0;
    uint unused_1;
};

RECORD(BakeParameters) {
    uint point_count;
    uint map_count;
    uint taps;  /* for surfaces, in each map */
    uint pitch; /* of the depths */
    float texel;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

#endif
