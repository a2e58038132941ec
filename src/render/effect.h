/* Effects give a model's vertices and surface a life of their own: displacement, wind, skinning.
 *
 * A feature hands its GLSL over with tussock_effect(NAME) in its CMakeLists.txt, which defines the kind EFFECT_NAME.
 * effect_vertex.glsl and effect_surface.glsl say what that must hold. */
#ifndef RENDER_EFFECT_H
#define RENDER_EFFECT_H

#include "effect_kinds.h"
#include "gpu/table.h"
#include "mesh/mesh.h"
#include "shared/effect.h"

#include <tussock/model.h>

/* It stays in place, and outlives its models. Its tables may be replaced between frames, or as one begins. */
typedef struct Effect {
    uint32_t kind;
    GpuBuffer *tables[EFFECT_TABLES];       /* from gpu_table_buffer_reserve, or NULL */
    const GpuTable *sources[EFFECT_TABLES]; /* if effect_upload fills those */
    bool is_fine;                           /* it is small, so light probes are blended once a vertex or an instance */
    bool is_in_full;                        /* its shaders need EFFECT_IN_FULL */
    bool is_still;                          /* its vertices do not move with time */

    /* Light probes see through its models, and shadows take them coarser. Their masks have a depth pre-pass on draw
     * lists, and each of their triangles is taken to move as a whole. */
    bool is_foliage;
} Effect;

/* Of NULL, 0. */
static inline uint32_t effect_variant(const Effect *effect) {
    return effect ? EFFECT_VARIANT(effect->kind) | (effect->is_in_full ? EFFECT_IN_FULL : 0) : 0;
}

/* What an effect adds to the descriptor of a model. */
typedef struct ModelEffect {
    const Effect *effect;     /* NULL for none */
    tuss_box bounds;          /* of every vertex that it can move the model's to; all zero keeps the model's own */
    const MeshMotion *motion; /* NULL, or what gives its vertices their anchors and judges its levels */
    uint32_t level_limit;     /* on draw lists; 0 for none */
} ModelEffect;

/* As tuss_model_create. `effects` has one for each model, or is NULL. */
tuss_result models_create(tuss_renderer *renderer, const tuss_model_desc *descs, const ModelEffect *effects,
                          size_t count, tuss_model *models);

/* As a frame begins, for an effect whose tables the CPU keeps. Only such effects are blended in one order. */
tuss_result effect_upload(tuss_renderer *renderer, Effect *effect, GpuTable *const sources[EFFECT_TABLES]);

/* For a shader's VECTOR_TABLE. One that is missing is never read, so another stands in. */
GpuBinding effect_table_binding(const tuss_renderer *renderer, const Effect *effect, size_t table);

#endif
