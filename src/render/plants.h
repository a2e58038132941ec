/* Hands meshes and their materials to mesh/foliage.h: for vegetation, and for ordinary models that prove to be plants.
 */
#ifndef RENDER_PLANTS_H
#define RENDER_PLANTS_H

#include "mesh/foliage.h"
#include "render/materials.h"

/* It stays in place once it is open. */
typedef struct Plant {
    Swatch swatches[FIGURE_PART_LIMIT];
    Foliage foliage;
} Plant;

/* `plant` starts zeroed. `number` is for messages. After a failure, too, foliage_free is due. */
tuss_result plant_open(const tuss_renderer *renderer, const tuss_mesh_desc *meshes, size_t mesh_count, size_t number,
                       Plant *plant);

/* As tuss_model_create, whose pointers have been checked. */
tuss_result plants_create_models(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count,
                                 tuss_model *models);

/* models.c */

tuss_result models_check(const tuss_renderer *renderer, const tuss_model_desc *desc, size_t number);
MeshUsage models_usage(const Materials *materials, uint32_t material, uint32_t part);

#endif
