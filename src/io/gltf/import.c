/* Hands a document to a renderer, through the public API alone. */
#include "io/gltf/document.h"

#include <inttypes.h>

enum { INSTANCES_PER_CALL = 1 << 16, INSTANCES_PER_JOB = 1 << 13 };

typedef struct Import {
    const tuss_gltf *gltf;
    Additions *added;
    uint32_t id_offset;
    const tuss_instance_desc *copies; /* may be NULL */
    uint64_t total;                   /* instances, over all copies */
    tuss_gltf_player *player;         /* may be NULL */
    tuss_instance *all_ids;           /* may be NULL */
    const tuss_material *materials;
    tuss_mesh_desc *meshes;
    tuss_level_desc *levels;
    tuss_model_desc *model_descs;
    tuss_model *models;

    /* One call's worth of instances. */
    tuss_instance_desc *instances;
    tuss_instance *ids;
    uint64_t first_instance;
    size_t instance_count;
} Import;

/* Its model is then a figure's. */
static bool is_played(const Import *import, const Model *model) {
    return import->player && model->is_deformed;
}

static tuss_result import_models(const Import *import) {
    const tuss_gltf *gltf = import->gltf;
    for (size_t i = 0; i < gltf->meshes.count; i++) {
        import->meshes[i] = gltf->meshes.data[i];
        import->meshes[i].material = import->materials[gltf->meshes.data[i].material.index];
    }
    tuss_level_desc *levels = import->levels;
    size_t count = 0;
    for (size_t i = 0; i < gltf->models.count; i++) {
        const Model *model = &gltf->models.data[i];
        if (is_played(import, model))
            continue;
        import->model_descs[count++] = (tuss_model_desc){.meshes = import->meshes + model->first_mesh,
                                                         .mesh_count = model->mesh_count,
                                                         .levels = levels,
                                                         .level_count = model->level_count,
                                                         .parts_apart = model->parts_apart};
        const tuss_mesh_desc *meshes = import->meshes + model->first_mesh + model->mesh_count;
        for (size_t level = 0; level < model->level_count; level++, levels++) {
            *levels = model->levels[level];
            levels->meshes = meshes;
            meshes += levels->mesh_count;
        }
    }
    TRY(additions_add_models(import->added, gltf, import->model_descs, count, import->models));
    for (size_t i = gltf->models.count; i-- > 0;)
        if (!is_played(import, &gltf->models.data[i]))
            import->models[i] = import->models[--count];
    return import->player ? player_create_figures(import->player, import->added, import->materials, import->models)
                          : TUSS_OK;
}

static void describe_copies(const Import *import, uint64_t first, size_t count, tuss_instance_desc *descs) {
    uint64_t each = import->gltf->info.instances;
    for (size_t i = 0; i < count; i++) {
        tuss_instance_desc part;
        instances_describe(import->gltf, (first + i) % each, 1, &part);
        descs[i] = import->copies[(first + i) / each];
        Matrix outer = matrix_from_transform(&descs[i].transform);
        Matrix inner = matrix_from_transform(&part.transform);
        Matrix world = matrix_multiply(&outer, &inner);
        if (!matrix_equal(&world, &outer))
            descs[i].transform = matrix_to_transform(&world);
        descs[i].model = part.model;
    }
}

static void describe_job(void *context, size_t job) {
    const Import *import = context;
    size_t first = job * INSTANCES_PER_JOB;
    size_t count = MIN(import->instance_count - first, INSTANCES_PER_JOB);
    tuss_instance_desc *descs = import->instances + first;
    if (import->copies)
        describe_copies(import, import->first_instance + first, count, descs);
    else
        instances_describe(import->gltf, import->first_instance + first, count, descs);
    for (size_t i = 0; i < count; i++) {
        descs[i].model = import->models[descs[i].model.index];
        descs[i].id = import->id_offset + (uint32_t)(import->first_instance + first + i + 1);
    }
}

static tuss_result import_instances(Import *import) {
    const tuss_gltf *gltf = import->gltf;
    for (uint64_t first = 0; first < import->total; first += INSTANCES_PER_CALL) {
        import->first_instance = first;
        import->instance_count = (size_t)MIN(import->total - first, INSTANCES_PER_CALL);
        host_run_jobs(&gltf->host, describe_job, import, DIVIDE_UP(import->instance_count, INSTANCES_PER_JOB));
        tuss_instance *ids = import->all_ids ? import->all_ids + first : import->ids;
        TRY(additions_add_instances(import->added, gltf, import->instances, import->instance_count, ids));
        if (import->player)
            player_note(import->player, first, import->instance_count, ids);
    }
    return import->player ? player_start(import->player) : TUSS_OK;
}

static tuss_result import_all(Import *import) {
    const tuss_gltf *gltf = import->gltf;
    tuss_host quiet = document_quiet_host(gltf);
    size_t level_count = 0;
    for (size_t i = 0; i < gltf->models.count; i++)
        level_count += gltf->models.data[i].level_count;
    size_t batch = (size_t)MIN(import->total, INSTANCES_PER_CALL);
    import->levels = host_allocate(&quiet, level_count, sizeof *import->levels);
    import->ids = host_allocate(&quiet, batch, sizeof *import->ids);
    import->meshes = host_allocate(&quiet, gltf->meshes.count, sizeof *import->meshes);
    import->model_descs = host_allocate(&quiet, gltf->models.count, sizeof *import->model_descs);
    import->models = host_allocate(&quiet, gltf->models.count, sizeof *import->models);
    import->instances = host_allocate(&quiet, batch, sizeof *import->instances);
    if (!import->meshes || !import->model_descs || !import->models || !import->instances || !import->levels ||
        !import->ids)
        return FAIL(&gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", gltf->path);
    TRY(additions_add_materials(import->added, gltf, &import->materials));
    TRY(import_models(import));
    return import_instances(import);
}

tuss_result gltf_add_scene(const tuss_gltf *gltf, Additions *added, const tuss_gltf_import_desc *desc) {
    if (desc->copies && desc->player)
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: copies cannot have a player", gltf->path);
    uint64_t total = gltf->info.instances * (desc->copies ? MIN((uint64_t)desc->copy_count, UINT64_C(1) << 32) : 1);
    if (desc->id_offset + total > UINT32_MAX)
        return FAIL(&gltf->host, TUSS_ERROR_LIMIT,
                    "%s: an id offset of %" PRIu32 " takes its %" PRIu64 " instances past the limit of 2^32 - 1",
                    gltf->path, desc->id_offset, total);
    Import import = {.gltf = gltf,
                     .added = added,
                     .id_offset = desc->id_offset,
                     .copies = desc->copies,
                     .total = total,
                     .all_ids = desc->instances};
    if (desc->player && player_create(gltf, tuss_renderer_get_scene(added->renderer), &import.player) != TUSS_OK)
        return FAIL(&gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", gltf->path);
    tuss_result result = total > 0 ? import_all(&import) : TUSS_OK;
    void *const arrays[] = {import.meshes, import.levels,    import.model_descs,
                            import.models, import.instances, import.ids};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        host_free(&gltf->host, arrays[i]);
    if (desc->player && result == TUSS_OK)
        *desc->player = import.player;
    else
        tuss_gltf_player_destroy(import.player);
    return result;
}

tuss_result tuss_gltf_import_with(const tuss_gltf *gltf, tuss_renderer *renderer, const tuss_gltf_import_desc *desc) {
    desc = desc ? desc : &(const tuss_gltf_import_desc){0};
    if (desc->player)
        *desc->player = NULL;
    if (!gltf || !renderer)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer to import into is NULL");
    tuss_scene *scene = tuss_renderer_get_scene(renderer);
    uint32_t next_id = tuss_scene_get_next_id(scene);
    Additions added = {renderer};
    tuss_result result = gltf_add_scene(gltf, &added, desc);
    additions_end(&added, &gltf->host, result == TUSS_OK);
    if (result != TUSS_OK)
        tuss_scene_set_next_id(scene, next_id);
    return result;
}

tuss_result tuss_gltf_import(const tuss_gltf *gltf, tuss_renderer *renderer) {
    return tuss_gltf_import_with(gltf, renderer, NULL);
}
