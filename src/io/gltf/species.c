/* Makes one plant of all that a document's scene shows. */
#include "io/gltf/reader.h"

enum { PIECE_LIMIT = 65536 };

static const Model *find_piece(const tuss_gltf *gltf, uint64_t instance, Matrix *matrix) {
    tuss_instance_desc piece;
    instances_describe(gltf, instance, 1, &piece);
    *matrix = matrix_from_transform(&piece.transform);
    return &gltf->models.data[piece.model.index];
}

static tuss_result assemble(Reader *reader, const tuss_gltf *gltf, Additions *added, tuss_species_desc *desc) {
    Matrix matrix;
    desc->mesh_count = 0;
    for (uint64_t i = 0; i < gltf->info.instances; i++)
        desc->mesh_count += find_piece(gltf, i, &matrix)->mesh_count;
    tuss_mesh_desc *mesh = reader_allocate(reader, desc->mesh_count, sizeof *mesh);
    desc->meshes = mesh;
    TRY(reader_status(reader));
    const tuss_material *materials;
    TRY(additions_add_materials(added, gltf, &materials));
    for (uint64_t i = 0; i < gltf->info.instances; i++) {
        const Model *model = find_piece(gltf, i, &matrix);
        for (size_t k = 0; k < model->mesh_count; k++, mesh++) {
            *mesh = gltf->meshes.data[model->first_mesh + k];
            mesh->material = materials[mesh->material.index];
            TRY(mesh_bake(reader, &matrix, mesh, &(Box){0}));
        }
    }
    return TUSS_OK;
}

tuss_result gltf_add_species(const tuss_gltf *gltf, Additions *added, const tuss_species_desc *desc,
                             uint32_t *species) {
    if (gltf->info.instances == 0 || !(gltf->info.bounds_max[1] > 0))
        return FAIL(&gltf->host, TUSS_ERROR_FORMAT, "%s: it has no triangle above its origin, where a plant is rooted",
                    gltf->path);
    if (gltf->info.instances > PIECE_LIMIT || gltf->info.instance_triangles > TUSS_MODEL_TRIANGLE_LIMIT)
        return FAIL(&gltf->host, TUSS_ERROR_LIMIT, "%s: a plant has at most %d instances and %d triangles", gltf->path,
                    PIECE_LIMIT, TUSS_MODEL_TRIANGLE_LIMIT);
    tuss_gltf arena = {.host = gltf->host, .path = gltf->path}; /* owns what the reader allocates */
    Reader reader = {.gltf = &arena, .quiet = document_quiet_host(&arena)};
    tuss_species_desc own = desc ? *desc : (tuss_species_desc){0};
    tuss_result result = assemble(&reader, gltf, added, &own);
    if (result == TUSS_OK)
        result = tuss_vegetation_add_species(tuss_renderer_get_vegetation(added->renderer), &own, 1, species);
    blocks_free(&arena);
    return result;
}

tuss_result tuss_gltf_import_species(const tuss_gltf *gltf, tuss_renderer *renderer, const tuss_species_desc *desc,
                                     uint32_t *species) {
    if (!gltf || !tuss_renderer_get_vegetation(renderer))
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer to import into has no vegetation");
    Additions added = {renderer};
    tuss_result result = gltf_add_species(gltf, &added, desc, species);
    additions_end(&added, &gltf->host, result == TUSS_OK);
    return result;
}
