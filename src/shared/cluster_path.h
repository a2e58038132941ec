/* What the stages of the cluster path hand to each other. */
#ifndef SHARED_CLUSTER_PATH_H
#define SHARED_CLUSTER_PATH_H

#include "shared/cluster.h"
#include "shared/cull.h"
#include "shared/material.h"

/* The fields that end in `_at` count GEOMETRY_UNIT bytes from the start of the buffer of all geometry. */
#define GEOMETRY_UNIT 8u

RECORD(ClusterModel) {
    float4 lod_sphere; /* holds every sphere of the hierarchy */
    float4 grid;
    uint levels_at;
    uint nodes_at;
    uint clusters_at;
    uint words_at;
    uint level_count;
    uint first_part;
    uint flags;  /* as in Model */
    uint effect; /* its EffectMemory; the first stands for none */
};

/* A part's `bucket` holds the first four. */
#define DRAW_RICH 0x10000u
#define DRAW_TWO_SIDED 0x20000u
#define DRAW_MASKED 0x40000u
#define DRAW_UNLIT 0x80000u
#define DRAW_CLOCKWISE 0x100000u
#define DRAW_FADES_IN 0x200000u
#define DRAW_FADES_OUT 0x400000u
#define DRAW_ANCHORED 0x40000000u /* in `bucket` too */

/* One cluster of one visible instance. */
RECORD(ClusterDraw) {
    uint visible;
    uint words_at;
    uint counts; /* vertices | triangles << 8 | the flags above */
    uint material;
};

/* Clusters of one instance that a workgroup chooses from. */
#define SPAN_CLUSTERS 128u

RECORD(ClusterSpan) {
    uint visible;
    uint first_cluster;
    uint cluster_count;
    uint tests_nodes;
};

/* A pixel of the visibility buffer is a depth in its high word, and below that a draw's number << 7 | a triangle.
 *
 * An instance whose clusters did not all fit in the lists is "spilled": it is rasterised without them, and its pixels
 * hold PIXEL_SPILLED | its number. Once depth is final it is rasterised again, to note in a second buffer which
 * cluster << 7 | triangle won each of those pixels. */
#define PIXEL_TRIANGLE_BITS 7u
#define PIXEL_SPILLED 0x80000000u
#define DRAW_LIMIT 0x1000000u

/* Set among a Visible's flags, where that bit is free. */
#define VISIBLE_SPILLED INSTANCE_HIDDEN

/* Mesh shaders are launched in rows of this many. */
#define MESH_ROW 64u

/* The hardware rasteriser's viewport is a power of two, so that snapped vertices reach it unchanged. */
#define HARDWARE_VIEWPORT 16384u
#define HARDWARE_MARGIN 4096u
#define HARDWARE_VIEW_LIMIT 8192u

/* A triangle in 1/256 of a pixel, clockwise as the picture shows it. */
RECORD(Triangle) {
    int a_x;
    int a_y;
    int b_x;
    int b_y;
    int c_x;
    int c_y;
    float depth_dx;
    float depth_dy;
    float depth; /* at a */
    int least_depth_bits;
    int greatest_depth_bits;
    uint view;
};

/* A triangle too large for one thread. Workgroups share out the tiles of all such triangles. */
#define TILE_PIXELS 32

RECORD(LargeTriangle) {
    Triangle triangle;
    ClusterDraw draw;
    uint pixel_word; /* the low word of its pixels */
    uint detail;     /* cluster << 7 | triangle; only a spilled one has the cluster */
    uint first_tile;
    uint end_tile;
};

/* A masked triangle's MaskPoint.at, divided by w, and 1 / w: at corner a, and for each 1/256 of a pixel. In a scene
 * with masks, one follows each LargeTriangle. */
RECORD(MaskPlanes) {
    float4 at;
    float4 dx;
    float4 dy;
};

/* A tile of the cascades has one floor; see receivers.c. A floor's depth has none of these bits. */
#define FLOOR_TILE 32u /* no less than TILE_PIXELS */
#define FLOOR_UNUSED_BITS 0xffffu

/* A count of work, after the dispatch over it. */
RECORD(WorkCount) {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count; /* runs on past the capacity */
};

/* One for each pass, and a last one for rasterising spilled instances again. */
RECORD(ClusterCounts) {
    WorkCount spans;
    WorkCount compute_draws;
    WorkCount hardware_draws;
    WorkCount spills;
    WorkCount tiles;
    uint tile_total; /* these two are one 64-bit counter */
    uint large_triangles;
    uint deferred;
    uint unused_0;
};

/* Buffers that may pass the binding limit, by the two halves of their addresses. */
RECORD(ClusterMemory) {
    uint visibles_low;
    uint visibles_high;
    uint geometry_low;
    uint geometry_high;
    uint lists_low; /* compute draws, hardware draws, spans, large triangles, deferred clusters, spills */
    uint lists_high;
    uint pixels_low; /* 64 bits a pixel, then 32 bits a pixel for spilled instances */
    uint pixels_high;
    uint pitch;
    uint pixel_count;
    uint compute_capacity;
    uint hardware_capacity;
};

RECORD(ClusterParameters) {
    ClusterMemory memory;
    uint span_capacity;
    uint large_capacity;
    uint deferred_capacity;
    float hardware_radius; /* pixels; a cluster that is at least so large goes to the hardware */
    uint pass;             /* CULL_MAX_PASSES when spilled instances are rasterised again */
    uint last_pass;
    uint first_visible; /* of the slice */
    uint large_size;    /* in bytes */
    uint overdraw_low;  /* the address of a word for each pixel, or 0 if overdraw is not counted */
    uint overdraw_high;
    uint instance_lights_low; /* with LIGHT_PROBES_ARE_GIVEN, the address of a PackedLight for each visible */
    uint instance_lights_high;
    uint floors_low; /* the address of a word for each tile of the cascades */
    uint floors_high;
    uint floor_columns; /* or 0 if there is no floor */
    uint unused_0;
};

/* A workgroup shades 8 columns of so many rows. So large a one holds a compiler to fewer registers for each thread, and
 * more pixels are then in flight. */
#define SHADE_ROWS 64u

/* Bits of the shaders' variant. */
#define VARIANT_MASKS 1u             /* the scene has masked parts */
#define VARIANT_RESOLVE 2u           /* spilled instances are being rasterised again */
#define VARIANT_RICH 4u              /* the scene has rich parts */
#define VARIANT_DATA 8u              /* ids and normals are wanted */
#define VARIANT_GRADIENTS 32u        /* textures are filtered by the device */
#define VARIANT_FADES 64u            /* the scene has hand-made levels */
#define VARIANT_ONE_VIEW 16u         /* so a triangle need not look its view up */
#define VARIANT_DEPTH_ONLY 128u      /* a pixel is 32 bits of depth */
#define VARIANT_LINEAR 256u          /* shading leaves its colours to be resolved */
#define VARIANT_MOTION 512u          /* it also finds where each pixel was */
#define VARIANT_ANCHORED_MASKS 4096u /* the scene has masked parts that move */
#define VARIANT_SHIFTS 8192u         /* the scene has materials with a shift */
#define VARIANT_BLENDED 16384u       /* the receivers are the blended instances, and not the pixels */

#endif
