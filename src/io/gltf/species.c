/* Makes one plant of all that a document's scene shows. */
#include "io/gltf/document.h"

#include "base/transform.h"

#include <string.h>

enum { PIECE_LIMIT = 65536 };

typedef struct Assembly {
    const tuss_gltf *gltf;
    ARRAY(tuss_mesh_desc) meshes;
    ARRAY(void *) copies; /* of attributes and indices, that a transform has changed */
    tuss_texture *textures;
    tuss_material *materials;
} Assembly;

static void *new_copy(Assembly *assembly, size_t count, size_t size) {
    const tuss_host *host = &assembly->gltf->host;
    if (ARRAY_RESERVE(host, assembly->copies, assembly->copies.count + 1) != TUSS_OK)
        return NULL;
    return assembly->copies.data[assembly->copies.count++] = host_allocate(host, count, size);
}

/* `length` is as in matrix_apply. */
static tuss_result transform_attribute(Assembly *assembly, const Matrix *matrix, double length, size_t width,
                                       size_t count, tuss_attribute *attribute) {
    if (!attribute->data)
        return TUSS_OK;
    float *values = new_copy(assembly, count, width * sizeof *values);
    if (!values)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++) {
        float *value = values + i * width;
        memcpy(value, strided_at(attribute->data, attribute->stride, width * sizeof *values, i),
               width * sizeof *values);
        matrix_apply(matrix, length, value);
        if (width == 4 && matrix_determinant(matrix) < 0)
            value[3] = -value[3];
    }
    *attribute = (tuss_attribute){values};
    return TUSS_OK;
}

static tuss_result turn_inside_out(Assembly *assembly, tuss_mesh_desc *mesh) {
    size_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    uint32_t *indices = new_copy(assembly, count, sizeof *indices);
    if (!indices)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        indices[count - 1 - i] = mesh->indices ? mesh->indices[i] : (uint32_t)i;
    mesh->indices = indices;
    mesh->index_count = count;
    return TUSS_OK;
}

static tuss_result add_mesh(Assembly *assembly, const Matrix *matrix, tuss_mesh_desc mesh) {
    bool is_mirrored = matrix_determinant(matrix) < 0;
    Matrix cofactors = matrix_cofactors(matrix);
    mesh.material = assembly->materials[mesh.material.index];
    TRY(transform_attribute(assembly, matrix, 0, 3, mesh.vertex_count, &mesh.positions));
    TRY(transform_attribute(assembly, &cofactors, is_mirrored ? -1 : 1, 3, mesh.vertex_count, &mesh.normals));
    TRY(transform_attribute(assembly, matrix, 1, 4, mesh.vertex_count, &mesh.tangents));
    if (is_mirrored)
        TRY(turn_inside_out(assembly, &mesh));
    return ARRAY_PUSH(&assembly->gltf->host, assembly->meshes, mesh);
}

static tuss_result assemble(Assembly *assembly, tuss_renderer *renderer) {
    const tuss_gltf *gltf = assembly->gltf;
    if (!(assembly->textures = new_copy(assembly, gltf->textures.count, sizeof *assembly->textures)) ||
        !(assembly->materials = new_copy(assembly, gltf->materials.count, sizeof *assembly->materials)))
        return TUSS_ERROR_HOST_MEMORY;
    TRY(materials_import(gltf, renderer, assembly->textures, assembly->materials));
    for (uint64_t i = 0; i < gltf->info.instances; i++) {
        tuss_instance_desc piece;
        instances_describe(gltf, i, 1, &piece);
        Matrix matrix;
        basis_from_transform(&piece.transform, matrix.columns);
        memcpy(matrix.columns[3], piece.transform.position, sizeof piece.transform.position);
        const Model *model = &gltf->models.data[piece.model.index];
        for (size_t mesh = model->first_mesh; mesh < model->first_mesh + model->mesh_count; mesh++)
            TRY(add_mesh(assembly, &matrix, gltf->meshes.data[mesh]));
    }
    return TUSS_OK;
}

tuss_result tuss_gltf_import_species(const tuss_gltf *gltf, tuss_renderer *renderer, const tuss_species_desc *desc,
                                     uint32_t *species) {
    tuss_vegetation *vegetation = tuss_renderer_get_vegetation(renderer);
    if (!gltf || !vegetation)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer to import into has no vegetation");
    if (gltf->info.instances == 0 || !(gltf->info.bounds_max[1] > 0))
        return FAIL(&gltf->host, TUSS_ERROR_FORMAT, "%s: it has no triangle above its origin, where a plant is rooted",
                    gltf->path);
    if (gltf->info.instances > PIECE_LIMIT || gltf->info.instance_triangles > TUSS_MODEL_TRIANGLE_LIMIT)
        return FAIL(&gltf->host, TUSS_ERROR_LIMIT, "%s: a plant has at most %d instances and %d triangles", gltf->path,
                    PIECE_LIMIT, TUSS_MODEL_TRIANGLE_LIMIT);
    Assembly assembly = {gltf};
    tuss_result result = assemble(&assembly, renderer);
    tuss_species_desc own = desc ? *desc : (tuss_species_desc){0};
    own.meshes = assembly.meshes.data;
    own.mesh_count = assembly.meshes.count;
    if (result == TUSS_OK)
        result = tuss_vegetation_add_species(vegetation, &own, 1, species);
    for (size_t i = 0; i < assembly.copies.count; i++)
        host_free(&gltf->host, assembly.copies.data[i]);
    ARRAY_FREE(&gltf->host, assembly.copies);
    ARRAY_FREE(&gltf->host, assembly.meshes);
    return result;
}
