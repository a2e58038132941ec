/* Moves a mesh into another node's space. */
#include "io/gltf/reader.h"

#include <string.h>

/* Replaces the attribute by a packed copy, each of whose elements has gone through matrix_apply. */
static float *bake_attribute(Reader *reader, const Matrix *matrix, double length, size_t count, size_t width,
                             tuss_attribute *attribute) {
    size_t size = width * sizeof(float);
    float *baked = attribute->data ? reader_allocate(reader, count, size) : NULL;
    if (!baked)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        memcpy(baked + i * width, strided_at(attribute->data, attribute->stride, size, i), size);
        matrix_apply(matrix, length, baked + i * width);
    }
    *attribute = (tuss_attribute){baked, size};
    return baked;
}

static tuss_result reverse_triangles(Reader *reader, tuss_mesh_desc *mesh) {
    size_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    uint32_t *indices = reader_allocate(reader, count, sizeof *indices);
    TRY(reader_status(reader));
    for (size_t corner = 0; corner < count; corner++) {
        size_t opposite = corner - corner % 3 + (3 - corner % 3) % 3;
        indices[corner] = mesh->indices ? mesh->indices[opposite] : (uint32_t)opposite;
    }
    mesh->indices = indices;
    mesh->index_count = count;
    return TUSS_OK;
}

tuss_result mesh_bake(Reader *reader, const Matrix *matrix, tuss_mesh_desc *mesh, Box *box) {
    bool mirrors = matrix_determinant(matrix) < 0;
    Matrix cofactors = matrix_cofactors(matrix);
    const float *positions = bake_attribute(reader, matrix, 0, mesh->vertex_count, 3, &mesh->positions);
    bake_attribute(reader, &cofactors, mirrors ? -1 : 1, mesh->vertex_count, 3, &mesh->normals);
    float *tangents = bake_attribute(reader, matrix, 1, mesh->vertex_count, 4, &mesh->tangents);
    TRY(reader_status(reader));
    for (size_t i = 0; mirrors && tangents && i < mesh->vertex_count; i++)
        tangents[4 * i + 3] = -tangents[4 * i + 3];
    size_t corner_count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    for (size_t corner = 0; positions && corner < corner_count; corner++) {
        const float *at = positions + 3 * (mesh->indices ? mesh->indices[corner] : corner);
        box_merge(box, &(Box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    return mirrors ? reverse_triangles(reader, mesh) : TUSS_OK;
}

bool box_is_within_limit(const Box *box) {
    for (int i = 0; i < 3; i++)
        if (!(box->min[i] >= -POSITION_LIMIT && box->max[i] <= POSITION_LIMIT))
            return false;
    return true;
}
