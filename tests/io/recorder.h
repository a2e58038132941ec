/* Stands in for the core library, and keeps what tuss_gltf_import hands it. The linker takes these definitions before
 * the core's, so the tests need no device. */
#ifndef TESTS_IO_RECORDER_H
#define TESTS_IO_RECORDER_H

#include "base/array.h"
#include "io/support.h"

#include <tussock/gltf.h>
#include <tussock/model.h>

typedef struct RecordedModel {
    size_t first_mesh, mesh_count;                  /* the meshes of its levels follow its own */
    tuss_level_desc levels[TUSS_MODEL_LEVEL_LIMIT]; /* without their pointers */
    size_t level_count;
    bool parts_apart;
} RecordedModel;

/* Pixels and vertices still belong to `gltf`. */
typedef struct Recorded {
    tuss_gltf *gltf;
    tuss_gltf_player *player;
    uint32_t id_offset;
    tuss_gltf_info info;
    ARRAY(tuss_texture_desc) textures;
    ARRAY(tuss_material_desc) materials;
    ARRAY(tuss_mesh_desc) meshes;
    ARRAY(RecordedModel) models;
    ARRAY(tuss_instance_desc) instances;
    ARRAY(tuss_model *) figures;
    tuss_joint last_joint; /* that of the last figure's last mesh, a third of the way through its last clip */
    size_t posed_instances;
    size_t texture_calls, model_calls, largest_instance_call, move_calls, moved_instances;
    tuss_result model_result; /* what tuss_model_create is to return */
} Recorded;

extern Recorded recorded;

/* Opens and imports, in place of what was recorded before. The host is filled in. */
tuss_result record_file(tuss_gltf_desc desc);
tuss_result record_import(void);
tuss_result record_import_with(uint32_t id_offset); /* and with a player */
void record_clear(void);

/* The first mesh of an instance, and its material. */
const tuss_mesh_desc *mesh_of(size_t instance);
const tuss_material_desc *material_of(size_t instance);
const tuss_texture_desc *texture_of(size_t instance, tuss_map_kind kind);

size_t corner_count(const tuss_mesh_desc *mesh);
const float *at_vertex(tuss_attribute attribute, size_t vertex);
const float *at_corner(const tuss_mesh_desc *mesh, tuss_attribute attribute, size_t corner);

/* Where a corner of an instance's first mesh is in the world. The next call overwrites the result. */
const double *world_corner(size_t instance, size_t corner);

#endif
