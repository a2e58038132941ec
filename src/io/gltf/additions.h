/* What imports have added to a renderer, so that it can be taken back. Room for an id is made before its thing is, so
 * taking back allocates nothing and cannot fail. */
#ifndef IO_GLTF_ADDITIONS_H
#define IO_GLTF_ADDITIONS_H

#include "base/array.h"

#include <tussock/gltf.h>

/* Ids with one generation and indices in a row, as a scene mostly gives them. */
typedef struct InstanceRun {
    tuss_instance first;
    uint32_t count;
} InstanceRun;

/* All but the renderer starts as zeros. Files that share one have the same host. */
typedef struct Additions {
    tuss_renderer *renderer;
    ARRAY(tuss_texture) textures;
    ARRAY(tuss_material) materials;
    ARRAY(tuss_model) models;
    ARRAY(tuss_figure *) figures;
    ARRAY(InstanceRun) instances;
} Additions;

/* Creates a file's textures and materials. `materials` has an id for each of the document's, until the next call. */
tuss_result additions_add_materials(Additions *added, const tuss_gltf *gltf, const tuss_material **materials);

/* As the API's own calls. */
tuss_result additions_add_models(Additions *added, const tuss_gltf *gltf, const tuss_model_desc *descs, size_t count,
                                 tuss_model *models);
tuss_result additions_add_figure(Additions *added, const tuss_gltf *gltf, const tuss_figure_desc *desc,
                                 tuss_figure **figure);
tuss_result additions_add_instances(Additions *added, const tuss_gltf *gltf, const tuss_instance_desc *descs,
                                    size_t count, tuss_instance *instances);

/* Frees the lists. Unless `keeps`, it first removes all that they name, which nothing else may be using. */
void additions_end(Additions *added, const tuss_host *host, bool keeps);

/* As tuss_gltf_import_with, tuss_gltf_import_species and tuss_gltf_create_figure, but a failure leaves its part in
 * `added`. */
tuss_result gltf_add_scene(const tuss_gltf *gltf, Additions *added, const tuss_gltf_import_desc *desc);
tuss_result gltf_add_species(const tuss_gltf *gltf, Additions *added, const tuss_species_desc *desc, uint32_t *species);
tuss_result gltf_add_figure(const tuss_gltf *gltf, Additions *added, const tuss_gltf_figure_desc *desc,
                            tuss_figure **figure);

#endif
