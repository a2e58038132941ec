/* The draw-list path: one instanced indirect command for each batch, shaded in the fragment shader. */
#ifndef RENDER_LISTS_LISTS_H
#define RENDER_LISTS_LISTS_H

#include "render/renderer.h"

/* The bits that choose a pipeline. Kinds are drawn in the order of their numbers, so masks come last. */
enum { KIND_RICH = 1, KIND_TWO_SIDED = 2, KIND_UNLIT = 4, KIND_MASKED = 8, KIND_COUNT = 16 };

/* What all batches of a bucket have in common. */
typedef struct ListBucket {
    uint32_t kind;
    uint32_t material; /* whose textures are bound, where they cannot be indexed */
    uint32_t effect;   /* among the renderer's */
} ListBucket;

typedef struct Lists {
    BackHalf half;

    ARRAY(ListBucket) buckets;
    uint32_t shared_buckets[KIND_COUNT]; /* 1 + the bucket of all materials that bind nothing, or 0 */
    ARRAY(uint32_t) own_buckets;         /* likewise, by material */
    GpuTexture *color_samples;

    ARRAY(GpuBinding) uses; /* of a render pass */
} Lists;

/* lists.c: on tier 3, draws the cameras' last lists again with the same programs. It blackens every sample of the pass
 * whose depth they reach, or that has none. */
void lists_erase_matches(tuss_renderer *renderer, GpuPass pass);

/* geometry.c */
tuss_result lists_reserve(tuss_renderer *renderer, size_t model_end, size_t new_parts);
void lists_lay_out(const PreparedMesh *mesh, Layout *layout);
tuss_model lists_add_model(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                           const uint32_t *materials);

#endif
