/* One model on its way from the source to a block, a level at a time.
 *
 * A level is a list of patches. To make the next one, neighbouring patches are joined into groups. Each group is
 * reduced with the points that it shares locked, and is then cut into new patches. Groups are independent, so they are
 * the unit of parallel work. In a hierarchy the patches are the clusters.
 *
 * Level 0 is only cut up, and so is every level of a hand-made model. */
#ifndef MESH_BUILD_H
#define MESH_BUILD_H

#include "mesh/block.h"
#include "mesh/reduce.h"
#include "mesh/split.h"

typedef struct Patch {
    Stretch stretch;
    float drift;      /* as in Loss */
    Cluster *cluster; /* NULL in a chain */
} Patch;

/* One part's share of one group of a chain. */
typedef struct Slice {
    uint32_t part;
    uint32_t index_count, vertex_count;
    size_t first_word; /* of its indices, which its vertices follow */
} Slice;

/* What a group adds to the block. */
typedef struct Output {
    ARRAY(Slice) slices;
    ARRAY(Cluster) clusters; /* their `first_word` counts within `words` */
    ARRAY(uint32_t) words;
} Output;

typedef struct Group {
    size_t first_member, member_count; /* among the patches of the level before */
    size_t member_triangles;
    float probed_cost; /* see reduce_probe */
    Surface surface;   /* it and `ends` last until the next level is made */
    Ends ends;         /* of its patches */
    double root_sum;   /* of the fourth roots of its triangles' areas */
    Loss loss;
    Output output;
} Group;

typedef struct Level {
    Group *groups;
    size_t group_count;
    size_t triangle_count;
} Level;

typedef struct Build {
    const tuss_host *host;
    tuss_path path;
    Model model;
    const MeshSource *hand_made; /* NULL if the levels are generated */
    Surface given;               /* all levels of a hand-made model */
    Surface source;              /* the level that is being cut up */
    ARRAY(Level) levels;         /* the last one is in the making */
    ARRAY(Patch) patches;        /* of the one before it, by group */
    bool *locks;                 /* one a point; NULL while there is a single group */
    size_t group_size;           /* in triangles */
    float length;                /* of a typical edge of the patches, in unit space */
    float cost_limit;
    float coverage; /* of the source, if the model swells */
} Build;

/* ---- build.c ---- */

/* Welds the source and plans level 0. `build` starts zeroed but for its host and path. */
tuss_result build_start(Build *build, const MeshSource *source);

/* A group that has little to spare should wait, or its error would hold up all that it is joined with later. So some
 * groups are probed for what a step usually costs, each in a job of its own, and that settles a limit for all. */
size_t build_probe_count(const Build *build);
tuss_result build_probe(Build *build, size_t index);
void build_settle_cost(Build *build);

/* Makes one group of the level in the making. Different groups may be made at once. */
tuss_result build_group(Build *build, size_t index);

/* Plans the next level once all groups are made, or gives the block if there is to be none. */
tuss_result build_advance(Build *build, Block **block);

void build_free(Build *build);

static inline Level *build_level(const Build *build) {
    return &build->levels.data[build->levels.count - 1];
}

/* Whether the level in the making is reduced from the one before it. */
static inline bool build_reduces(const Build *build) {
    return build->levels.count > 1 && !build->hand_made;
}

/* ---- grouping.c ---- */

/* Sorts the patches by group, sets the locks, and gives the level in the making its groups. */
tuss_result group_patches(Build *build, size_t triangle_count);

/* ---- chain.c and hierarchy.c ---- */

/* These cut a group's surface into patches and fill in its output. */
tuss_result chain_add_group(const Build *build, Group *group);
tuss_result hierarchy_add_group(const Build *build, Group *group);

tuss_result chain_assemble(const Build *build, Block **block);
tuss_result hierarchy_assemble(const Build *build, Block **block);

#endif
