/* Materials, as shaders see them. */
#ifndef SHARED_MATERIAL_H
#define SHARED_MATERIAL_H

#include "shared/language.h"

/* As tuss_map_kind. Bit n of a material's flags says that it has map n. */
#define MAP_COLOR 0u
#define MAP_METALLIC_ROUGHNESS 1u
#define MAP_NORMAL 2u
#define MAP_OCCLUSION 3u
#define MAP_EMISSIVE 4u
#define MAP_COUNT 5u

#define MATERIAL_ANY_MAP 31u
#define MATERIAL_MASKED 32u
#define MATERIAL_TWO_SIDED 64u
#define MATERIAL_UNLIT 128u
#define MATERIAL_BLENDED 256u

#define MASK_FACTOR_ONE 128u

RECORD(Material) {
    float4 color;
    float4 emissive;
    float metallic;
    float roughness;
    float alpha_cutoff;
    uint flags;
    float normal_scale;
    float occlusion_strength;
    float last_mask_level;
    float shift; /* the most that its effect moves Surface.shift, toward the eye or away, in the model's units */

    /* A byte for each mip of the colour map: the cutoff that keeps the mask's coverage there. It rises from 0 to
     * `alpha_cutoff` at MASK_FACTOR_ONE, and on to the colour's alpha at twice that. */
    uint mask_factors_0;
    uint mask_factors_1;
    uint mask_factors_2;
    uint mask_factors_3;
};

/* Map n of material m is record m * MAP_COUNT + n. */
RECORD(MaterialMap) {
    float4 transform; /* a 2 x 2 matrix, by columns */
    float offset_u;
    float offset_v;
    uint uv_set;
    uint texture_slot;
    float width; /* of the texture */
    float height;
    uint unused_0;
    uint unused_1;
};

#endif
