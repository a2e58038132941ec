/* What the stages that order and draw blended parts hand to each other. */
#ifndef SHARED_BLEND_H
#define SHARED_BLEND_H

#include "shared/cull.h"
#include "shared/lod.h"
#include "shared/sort.h"

/* One level of a blended part. It lies in the table of blended geometry, which is counted in vectors of 16 bytes. A
 * Part's `bucket` says where its first level is, and the others follow. */
#define BLEND_LEVEL_VECTORS 3u

RECORD(BlendLevel) {
    float4 center; /* of the part, for sorting; in w, which of its levels this is */
    float error;
    uint triangles;
    uint sweeps;      /* over its triangles; with 2, the first draws their backs */
    uint first_index; /* a word of the table */
    uint first_vertex;
    uint vertex_vectors; /* 1 for a Vertex, and 3 if a VertexExtra follows */
    uint material;
    uint effect; /* among the renderer's */
};

/* An item is a part of a visible instance. It has a copy of the Visible, a pair to sort, and an entry, whose first
 * words are the rest of the pair's key. */
#define BLEND_ENTRY_WORDS 4u

RECORD(BlendEntry) {
    uint id;
    uint nearness;
    uint view; /* counted from the round's first, as are all views below */
    uint level;
};

/* The ledger's words: the count of items, two sums for each workgroup, a command for each view, and the entries. */
#define BLEND_GROUP_SIZE 128u
#define BLEND_COUNT_AT 0u
#define BLEND_SUMS_AT 4u
#define BLEND_COMMANDS_AT (BLEND_SUMS_AT + 2u * BLEND_GROUP_SIZE)
#define BLEND_COMMAND_WORDS 5u

/* An item in the order of drawing. The table starts with two records for each view, whose `item` is the place of the
 * view's first, and that after its last. */
RECORD(BlendPlace) {
    uint first_triangle; /* counted over all sweeps of all views, and allowed to wrap */
    uint item;
    uint level;
    uint unused_0;
};

/* Where an effect's tables lie in the pool, in vectors. Its first table starts with one of these for each effect. */
RECORD(PoolPlace) {
    uint first_start;
    uint second_start;
    uint first_count;
    uint second_count;
};

/* In place of a draw's effect: it draws them all, from the pool. */
#define POOLED_EFFECTS 0xffffffffu

RECORD(BlendParameters) {
    uint first_view;
    uint view_count;
    uint first_part; /* of each model's blended ones */
    uint part_count;
    uint capacity;
    uint entries_at;
    uint unused_0;
    uint unused_1;
};

/* Bits of the variants of the shaders that list and place items. */
#define BLEND_LACKS_BATCHES 1u /* so culling has filled in each `lod_pose` as it does for clusters */
#define BLEND_ONLY_SUMS 2u

/* One mip of a texture in the atlas, whose texels lie row after row, and mip after mip. */
RECORD(AtlasMip) {
    uint first_texel;
    uint width;
    uint height;
    uint sampling;
};

/* `sampling` holds the wraps in u and v, two bits each, ATLAS_NEAREST, and the number of mips that follow. */
#define ATLAS_CLAMP 1u
#define ATLAS_MIRROR 2u
#define ATLAS_NEAREST 16u
#define ATLAS_MIPS_SHIFT 8u

RECORD(AtlasParameters) {
    AtlasMip target;
    uint source_level;
    uint atlas_width;
    uint unused_0;
    uint unused_1;
};

FUNCTION uint blend_first_part(Model model) {
    return model.first_part + model.part_count - (model.flags >> MODEL_BLENDED_SHIFT);
}

FUNCTION float blend_allowed_error(View view, Model model, Visible visible, Part part, bool lacks_batches) {
    if (lacks_batches && (model.flags & MODEL_IS_CONTINUOUS) == 0u)
        return visible.lod_pose.x;
    return lod_allowed_error(view, model.flags, visible.world_from_model, visible.stretch, visible.lod_pose,
                             part.sphere);
}

#endif
