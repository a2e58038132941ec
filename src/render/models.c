/* Creates models: their meshes are grouped into parts by material, prepared, and handed to the back half. */
#include "render/plants.h"
#include "render/renderer.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct ModelWork {
    const ModelEffect *effects;
    MeshSource *sources;
    tuss_mesh_desc *meshes; /* of all levels of all models */
    MeshUsage *usages;      /* one for each of those */
    size_t mesh_count;
    uint32_t *part_materials; /* of all models' parts */
    size_t part_count;
    uint32_t *last_parts;   /* by material: 1 + the last entry of `part_materials` that holds it */
    PreparedMesh *prepared; /* the solid share of each model, and then the blended share of each */
} ModelWork;

/* Level 0 is the model's own meshes. */
static tuss_level_desc level_of(const tuss_model_desc *desc, size_t level) {
    return level > 0 ? desc->levels[level - 1] : (tuss_level_desc){desc->meshes, desc->mesh_count};
}

static tuss_result check_level(const tuss_renderer *renderer, tuss_level_desc desc, size_t model, size_t level) {
    const tuss_host *host = &renderer->device->host;
    char place[40] = "";
    if (level > 0)
        (void)snprintf(place, sizeof place, ", levels[%zu]", level - 1);
    if (desc.mesh_count > 0 && !desc.meshes)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the meshes of model %zu%s are NULL", model, place);
    for (size_t mesh = 0; mesh < desc.mesh_count; mesh++) {
        tuss_material id = desc.meshes[mesh].material;
        if ((id.index != 0 || id.generation != 0) && !id_pool_holds(&renderer->materials.ids, id.index, id.generation))
            return FAIL(host, TUSS_ERROR_STALE_ID,
                        "the material of model %zu%s, mesh %zu is {%" PRIu32 ", %" PRIu32
                        "}, which is not the renderer's",
                        model, place, mesh, id.index, id.generation);
    }
    return TUSS_OK;
}

tuss_result models_check(const tuss_renderer *renderer, const tuss_model_desc *desc, size_t number) {
    const tuss_host *host = &renderer->device->host;
    if (desc->level_count > 0 && !desc->levels)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the levels of model %zu are NULL", number);
    if (desc->level_count > TUSS_MODEL_LEVEL_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "model %zu has %zu levels, past the limit of %d", number, desc->level_count,
                    TUSS_MODEL_LEVEL_LIMIT);
    for (size_t level = 0; level <= desc->level_count; level++)
        TRY(check_level(renderer, level_of(desc, level), number, level));
    return TUSS_OK;
}

static tuss_result check_descs(const tuss_renderer *renderer, const tuss_model_desc *descs, size_t count,
                               size_t *mesh_count) {
    for (size_t model = 0; model < count; model++) {
        TRY(models_check(renderer, &descs[model], model));
        for (size_t level = 0; level <= descs[model].level_count; level++)
            *mesh_count += level_of(&descs[model], level).mesh_count;
    }
    return TUSS_OK;
}

MeshUsage models_usage(const Materials *materials, uint32_t material, uint32_t part) {
    uint32_t flags = material_at(materials, material)->flags;
    MeshUsage usage = {
        .part = part,
        .tangents = flags & 1u << MAP_NORMAL,
        .two_sided = flags & MATERIAL_TWO_SIDED,
        .masked = flags & MATERIAL_MASKED,
        .blended = flags & MATERIAL_BLENDED,
    };
    for (uint32_t kind = 0; kind < MAP_COUNT; kind++)
        if (flags & 1u << kind)
            usage.uv_sets[material_map_at(materials, material, kind)->uv_set] = true;
    return usage;
}

static MeshSource group_into_parts(const Materials *materials, const tuss_model_desc *desc, ModelWork *work) {
    size_t first_part = work->part_count;
    size_t first_mesh = work->mesh_count;
    for (uint32_t level = 0; level <= desc->level_count; level++)
        for (size_t i = 0; i < level_of(desc, level).mesh_count; i++) {
            const tuss_mesh_desc *mesh = &level_of(desc, level).meshes[i];
            uint32_t material = mesh->material.index;
            if (desc->parts_apart || work->last_parts[material] <= first_part) {
                work->part_materials[work->part_count++] = material;
                work->last_parts[material] = (uint32_t)work->part_count;
            }
            MeshUsage usage = models_usage(materials, material, work->last_parts[material] - 1 - (uint32_t)first_part);
            usage.level = level;
            work->meshes[work->mesh_count] = *mesh;
            work->usages[work->mesh_count++] = usage;
        }
    return (MeshSource){.meshes = work->meshes + first_mesh,
                        .usages = work->usages + first_mesh,
                        .mesh_count = work->mesh_count - first_mesh,
                        .part_count = (uint32_t)(work->part_count - first_part),
                        .levels = desc->levels,
                        .level_count = desc->level_count,
                        .keeps_detail = desc->keeps_detail,
                        .parts_apart = desc->parts_apart};
}

/* Some devices count only 2^24 vertices in a draw. Only a chain that has more in all needs a closer look. */
static tuss_result check_indices(const tuss_device *device, const PreparedMesh *meshes, size_t count) {
    uint64_t limit = (uint64_t)device->limits.greatest_index + 1;
    for (size_t i = 0; i < count; i++) {
        const MeshChain *chain = &meshes[i].chain;
        if (MAX(chain->lean_vertex_count, chain->rich_vertex_count) <= limit)
            continue;
        for (size_t level = 0; level < chain->level_count; level++)
            if (mesh_level_vertices(chain, &chain->levels[level]) > limit)
                return FAIL(&device->host, TUSS_ERROR_LIMIT,
                            "model %zu has a part with more vertices than the device's limit of %.0f", i,
                            (double)limit);
    }
    return TUSS_OK;
}

static tuss_result create(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count, ModelWork *work,
                          tuss_model *models) {
    const tuss_host *host = &renderer->device->host;
    size_t mesh_count = 0;
    TRY(check_descs(renderer, descs, count, &mesh_count));
    if (!(work->sources = host_allocate(host, count, sizeof *work->sources)) ||
        !(work->prepared = host_allocate(host, count, 2 * sizeof *work->prepared)) ||
        !(work->meshes = host_allocate(host, mesh_count, sizeof *work->meshes)) ||
        !(work->usages = host_allocate(host, mesh_count, sizeof *work->usages)) ||
        !(work->part_materials = host_allocate(host, mesh_count, sizeof *work->part_materials)) ||
        !(work->last_parts = host_allocate_zeroed(host, renderer->materials.records.count, sizeof *work->last_parts)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++) {
        work->sources[i] = group_into_parts(&renderer->materials, &descs[i], work);
        work->sources[i].motion = work->effects ? work->effects[i].motion : NULL;
        work->sources[i].level_limit = work->effects ? work->effects[i].level_limit : 0;
    }

    TRY(mesh_prepare_divided(host, &renderer->desc.cache, renderer->desc.path, work->sources, count, work->prepared,
                             work->prepared + count));
    tuss_result result = check_indices(renderer->device, work->prepared, count);
    if (result == TUSS_OK)
        result = storage_add_models(renderer, work->prepared, work->part_materials, work->effects, count, models);
    for (size_t i = 0; i < 2 * count; i++)
        mesh_free(host, &work->prepared[i]);
    return result;
}

tuss_result models_create(tuss_renderer *renderer, const tuss_model_desc *descs, const ModelEffect *effects,
                          size_t count, tuss_model *models) {
    const tuss_host *host = &renderer->device->host;
    ModelWork work = {effects};
    tuss_result result = create(renderer, descs, count, &work, models);
    host_free(host, work.sources);
    host_free(host, work.prepared);
    host_free(host, work.meshes);
    host_free(host, work.usages);
    host_free(host, work.part_materials);
    host_free(host, work.last_parts);
    return result;
}

tuss_result tuss_model_create(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count, tuss_model *models) {
    if (!renderer || (count > 0 && (!descs || !models)))
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "descs or models is NULL");
    return plants_create_models(renderer, descs, count, models);
}
