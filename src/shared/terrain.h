/* A terrain's quadtree, and its look. A node of level n is a patch of cells of level n of the height field. */
#ifndef SHARED_TERRAIN_H
#define SHARED_TERRAIN_H

#include "shared/height_field.h"

#define NO_PATCH_MODEL 0xffffffffu

/* Heights and errors are in metres. The wide ones also cover what lies around the node; see terrain/choice.h. */
RECORD(PatchNode) {
    float low;
    float high;
    float error;
    uint model; /* NO_PATCH_MODEL if it is all holes, or is always split */
    float wide_low;
    float wide_high;
    float wide_error;
    float finer_error; /* the greatest that can split a node two levels down */
};

/* Nodes lie level by level, the finest first, and row by row. */
RECORD(PatchTree) {
    HeightField field;
    uint patch_shift; /* a patch has 2^this cells a side */
    uint top_level;   /* it has one node */
    uint id;          /* 0 shows each patch's key */
    uint flags;       /* as in Instance */
    float error_factor;
    uint layers;
    uint unused_0;
    uint unused_1;
};

/* A key names a node by its level, row and column. */
#define PATCH_KEY_BITS 13u
#define PATCH_KEY_MASK 0x1fffu

STRUCT(PatchPlace) {
    uint level;
    uint x;
    uint z;
};

FUNCTION PatchPlace patch_place(uint level, uint x, uint z) {
    PatchPlace place;
    place.level = level;
    place.x = x;
    place.z = z;
    return place;
}

FUNCTION uint patch_key(PatchPlace place) {
    return ((place.level + 1u) << PATCH_KEY_BITS | place.z) << PATCH_KEY_BITS | place.x;
}

FUNCTION PatchPlace patch_of_key(uint key) {
    return patch_place((key >> 2u * PATCH_KEY_BITS) - 1u, key & PATCH_KEY_MASK, key >> PATCH_KEY_BITS & PATCH_KEY_MASK);
}

/* A box between two corners, each given as a column, metres up and a row, in metres from the anchor. */
FUNCTION Box box_between(HeightField field, float3 low, float3 high) {
    float3 center = scale3(add3(low, high), 0.5f);
    float3 extent = scale3(sub3(high, low), 0.5f);
    center = make3(center.x * field.spacing_x, center.y, center.z * field.spacing_z);
    extent = make3(extent.x * field.spacing_x, extent.y, extent.z * field.spacing_z);
    Box box;
    box.center = extend(center, 0.0f);
    box.extent = extend(extent, length3(extent));
    return box;
}

/* The weight of a patch's own shape against its parent's. */
#define MORPH_ONE 512u
#define MORPH_BITS 10u
#define MORPH_MASK 0x3ffu

#define TERRAIN_LAYER_LIMIT 8u

/* What is laid over the layers. It is a material's first map, and the layers' textures are the others. */
#define COVER_NONE 0u
#define COVER_SPLAT 1u
#define COVER_PHOTOGRAPH 2u

RECORD(TerrainLook) {
    float4 cover_bounds; /* its least column and row, and its greatest */
    uint cover;
    uint layer_count;
    uint patch_shift;
    uint relief_level; /* ground that lies below this level's is a hollow */
};

/* A band is a rising and a falling ramp, each an edge and the inverse of its width. */
RECORD(TerrainLayer) {
    float4 color;  /* with the roughness in w */
    float4 mottle; /* with the bumpiness in w */
    float4 heights;
    float4 slopes;
    float repeats;        /* of its texture, in a metre */
    float anchor_shift_x; /* and from one anchor to the next, less the whole ones */
    float anchor_shift_z;
    uint map_and_channel; /* 0 for none of either; the channel is above 8 bits */
};

/* A page's description is these, in turn. Their places count vectors of 16 bytes. */
#define PAGE_FIELD_AT 0u
#define PAGE_LOOK_AT 5u
#define PAGE_LEVELS_AT 7u
#define PAGE_LAYERS_AT (PAGE_LEVELS_AT + HEIGHT_LEVEL_LIMIT)
#define LAYER_VECTORS 5u

#endif
