#include "mesh/source.h"

#include <stdio.h>
#include <string.h>

/* Past these, squared lengths leave the range of a float. */
#define POSITION_LIMIT 1e15f
#define UV_LIMIT 1e15f
#define ERROR_LIMIT 1e15f

typedef struct Place {
    char text[96];
} Place;

SourceAttribute source_attribute(const MeshSource *source, size_t mesh, int which) {
    const tuss_mesh_desc *desc = &source->meshes[mesh];
    const MeshUsage *usage = &source->usages[mesh];
    const tuss_attribute unused = {0};
    switch (which) {
    case SOURCE_POSITIONS:
        return (SourceAttribute){"positions", desc->positions, 3};
    case SOURCE_NORMALS:
        return (SourceAttribute){"normals", desc->normals, 3};
    case SOURCE_TANGENTS: /* glTF has them ignored where there are no normals */
        return (SourceAttribute){"tangents", usage->tangents && desc->normals.data ? desc->tangents : unused, 4};
    case SOURCE_UVS_0:
        return (SourceAttribute){"uvs[0]", usage->uv_sets[0] ? desc->uvs[0] : unused, 2};
    case SOURCE_UVS_1:
        return (SourceAttribute){"uvs[1]", usage->uv_sets[1] ? desc->uvs[1] : unused, 2};
    default:
        return (SourceAttribute){"colors", desc->colors, 4};
    }
}

void source_read(const SourceAttribute *attribute, size_t vertex, float *values) {
    size_t size = attribute->width * sizeof(float);
    memcpy(values, strided_at(attribute->values.data, attribute->values.stride, size, vertex), size);
}

float source_level_error(const MeshSource *source, size_t level) {
    if (level == 0 || level > source->level_count)
        return level == 0 ? 0 : NO_PARENT_ERROR;
    return source_is_by_distance(source) ? source->levels[level - 1].distance : source->levels[level - 1].error;
}

/* Names a mesh as the caller numbers it. */
static Place place_of(const MeshSource *source, size_t model, size_t mesh) {
    uint32_t level = source->usages[mesh].level;
    size_t first = mesh;
    while (first > 0 && source->usages[first - 1].level == level)
        first--;
    Place place;
    if (level == 0)
        (void)snprintf(place.text, sizeof place.text, "model %zu, mesh %zu", model, mesh);
    else
        (void)snprintf(place.text, sizeof place.text, "model %zu, levels[%u], mesh %zu", model, level - 1,
                       mesh - first);
    return place;
}

static tuss_result check_levels(const tuss_host *host, const MeshSource *source, size_t model) {
    if (source->level_count > 0 && source->parts_apart)
        return FAIL(host, TUSS_ERROR_ARGUMENT,
                    "model %zu has both levels and parts_apart; hand-made levels switch whole", model);
    const char *kind = source_is_by_distance(source) ? "distance" : "error";
    for (size_t i = 0; i < source->level_count; i++) {
        float value = source_level_error(source, i + 1);
        if ((source_is_by_distance(source) ? source->levels[i].error : source->levels[i].distance) != 0)
            return FAIL(host, TUSS_ERROR_ARGUMENT, "model %zu, levels[%zu] mixes errors with distances", model, i);
        if (!isfinite(value) || value <= source_level_error(source, i))
            return FAIL(host, TUSS_ERROR_ARGUMENT,
                        "model %zu, levels[%zu]: %s is %g; it must be finite and more than %g", model, i, kind, value,
                        source_level_error(source, i));
        if (value > ERROR_LIMIT)
            return FAIL(host, TUSS_ERROR_LIMIT, "model %zu, levels[%zu]: %s is %g, past the limit of %g", model, i,
                        kind, value, ERROR_LIMIT);
    }
    return TUSS_OK;
}

static tuss_result check_mesh_counts(const tuss_host *host, const MeshSource *source, size_t model, size_t index) {
    const tuss_mesh_desc *mesh = &source->meshes[index];
    if (source->usages[index].part >= source->part_count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: part is %u, but there are %u parts",
                    place_of(source, model, index).text, source->usages[index].part, source->part_count);
    if (mesh->vertex_count > 0 && !mesh->positions.data)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: positions is NULL, but vertex_count is %zu",
                    place_of(source, model, index).text, mesh->vertex_count);
    if (mesh->vertex_count > 3 * (size_t)TUSS_MODEL_TRIANGLE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%s: vertex_count is %zu, past the limit of %d",
                    place_of(source, model, index).text, mesh->vertex_count, 3 * TUSS_MODEL_TRIANGLE_LIMIT);
    if (source_corner_count(mesh) % 3 != 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: %s is %zu, which is no multiple of 3",
                    place_of(source, model, index).text, mesh->indices ? "index_count" : "vertex_count",
                    source_corner_count(mesh));
    for (int which = 0; which < SOURCE_ATTRIBUTES; which++) {
        SourceAttribute attribute = source_attribute(source, index, which);
        size_t stride = attribute.values.stride;
        if (attribute.values.data && stride != 0 && stride < attribute.width * sizeof(float))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: %s.stride is %zu, too short for %zu floats",
                        place_of(source, model, index).text, attribute.name, stride, attribute.width);
    }
    return TUSS_OK;
}

tuss_result source_check_counts(const tuss_host *host, const MeshSource *source, size_t model, size_t *triangle_count) {
    if (source->mesh_count > 0 && (!source->meshes || !source->usages))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "model %zu: meshes is NULL, but mesh_count is %zu", model,
                    source->mesh_count);
    if (source->part_count > TUSS_MODEL_PART_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "model %zu has %u parts, past the limit of %d", model, source->part_count,
                    TUSS_MODEL_PART_LIMIT);
    TRY(check_levels(host, source, model));
    *triangle_count = 0;
    for (size_t mesh = 0; mesh < source->mesh_count; mesh++) {
        TRY(check_mesh_counts(host, source, model, mesh));
        *triangle_count += source_corner_count(&source->meshes[mesh]) / 3;
        if (*triangle_count > TUSS_MODEL_TRIANGLE_LIMIT)
            return FAIL(host, TUSS_ERROR_LIMIT, "model %zu has at least %zu triangles, past the limit of %d", model,
                        *triangle_count, TUSS_MODEL_TRIANGLE_LIMIT);
    }
    return TUSS_OK;
}

static tuss_result check_attribute(const tuss_host *host, const MeshSource *source, size_t model, size_t mesh,
                                   int which) {
    SourceAttribute attribute = source_attribute(source, mesh, which);
    bool is_uv = which == SOURCE_UVS_0 || which == SOURCE_UVS_1;
    float limit = which == SOURCE_POSITIONS ? POSITION_LIMIT : is_uv ? UV_LIMIT : INFINITY;
    for (size_t vertex = 0; attribute.values.data && vertex < source->meshes[mesh].vertex_count; vertex++) {
        float values[4];
        source_read(&attribute, vertex, values);
        for (size_t i = 0; i < attribute.width; i++) {
            if (!isfinite(values[i]))
                return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: %s holds %g at vertex %zu",
                            place_of(source, model, mesh).text, attribute.name, values[i], vertex);
            if (fabsf(values[i]) > limit)
                return FAIL(host, TUSS_ERROR_LIMIT, "%s: %s holds %g at vertex %zu, past the limit of %g",
                            place_of(source, model, mesh).text, attribute.name, values[i], vertex, limit);
        }
    }
    return TUSS_OK;
}

tuss_result source_check_values(const tuss_host *host, const MeshSource *source, size_t model) {
    for (size_t index = 0; index < source->mesh_count; index++) {
        const tuss_mesh_desc *mesh = &source->meshes[index];
        for (size_t i = 0; mesh->indices && i < mesh->index_count; i++)
            if (mesh->indices[i] >= mesh->vertex_count)
                return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: indices[%zu] is %u, but vertex_count is %zu",
                            place_of(source, model, index).text, i, mesh->indices[i], mesh->vertex_count);
        for (int which = 0; which < SOURCE_ATTRIBUTES; which++)
            TRY(check_attribute(host, source, model, index, which));
    }
    return TUSS_OK;
}
