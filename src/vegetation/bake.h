/* What is baked from a species' triangles, on the CPU. */
#ifndef VEGETATION_BAKE_H
#define VEGETATION_BAKE_H

#include "mesh/foliage.h"
#include "shared/plant.h"

#include <tussock/material.h>

/* occlusion.c */

/* Puts how much sky each vertex of the source sees into its alpha, and finds the area that it hides from above. */
tuss_result occlusion_bake(const tuss_host *host, Foliage *foliage, float *area_from_above);

/* impostor.c */

enum { IMPOSTOR_COLOR, IMPOSTOR_SHAPE, IMPOSTOR_WEIGHTS, IMPOSTOR_MAPS };

typedef struct Impostor {
    float error; /* at which it takes over: the size of a texel, at most */
    uint32_t frame_width, frame_height;
    uint8_t *pixels; /* of all maps */
    tuss_texture_desc maps[IMPOSTOR_MAPS];

    float3 low, high; /* around its card, however that turns */
    float positions[4][3], colors[4][4], uvs[4][2];
} Impostor;

/* Sizes the frames and the card, and completes the species. */
void impostor_plan(const Foliage *foliage, Species *species, Impostor *impostor);

/* Once the foliage has been thinned, and before its alphas are encoded. `pixels` is the caller's to free. */
tuss_result impostor_bake(const tuss_host *host, const Foliage *foliage, Species *species, Impostor *impostor);

tuss_mesh_desc impostor_describe(const Impostor *impostor, tuss_material material);

#endif
