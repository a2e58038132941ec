/* Hands a document to a renderer, through the public API alone. */
#include "io/gltf/document.h"

enum { INSTANCES_PER_CALL = 1 << 16, INSTANCES_PER_JOB = 1 << 13 };

typedef struct Import {
    const tuss_gltf *gltf;
    tuss_renderer *renderer;
    tuss_texture *textures;
    tuss_material *materials;
    tuss_mesh_desc *meshes;
    tuss_model_desc *model_descs;
    tuss_model *models;

    /* One call's worth of instances. */
    tuss_instance_desc *instances;
    uint64_t first_instance;
    size_t instance_count;
} Import;

static tuss_result import_materials(const Import *import) {
    const tuss_gltf *gltf = import->gltf;
    if (gltf->textures.count)
        TRY(tuss_texture_create(import->renderer, gltf->textures.data, gltf->textures.count, import->textures));
    for (size_t i = 0; i < gltf->materials.count; i++) {
        const Material *material = &gltf->materials.data[i];
        tuss_material_desc desc = material->desc;
        for (int kind = 0; kind < TUSS_MAP_COUNT; kind++)
            if (material->textures[kind] != NONE)
                desc.maps[kind].texture = import->textures[material->textures[kind]];
        TRY(tuss_material_create(import->renderer, &desc, &import->materials[i]));
    }
    return TUSS_OK;
}

static tuss_result import_models(const Import *import) {
    const tuss_gltf *gltf = import->gltf;
    for (size_t i = 0; i < gltf->meshes.count; i++) {
        import->meshes[i] = gltf->meshes.data[i];
        import->meshes[i].material = import->materials[gltf->meshes.data[i].material.index];
    }
    for (size_t i = 0; i < gltf->models.count; i++) {
        const Model *model = &gltf->models.data[i];
        import->model_descs[i] = (tuss_model_desc){import->meshes + model->first_mesh, model->mesh_count};
    }
    return tuss_model_create(import->renderer, import->model_descs, gltf->models.count, import->models);
}

static void describe_job(void *context, size_t job) {
    const Import *import = context;
    size_t first = job * INSTANCES_PER_JOB;
    size_t count = MIN(import->instance_count - first, INSTANCES_PER_JOB);
    tuss_instance_desc *descs = import->instances + first;
    instances_describe(import->gltf, import->first_instance + first, count, descs);
    for (size_t i = 0; i < count; i++) {
        descs[i].model = import->models[descs[i].model.index];
        descs[i].id = (uint32_t)(import->first_instance + first + i + 1);
    }
}

static tuss_result import_instances(Import *import) {
    const tuss_gltf *gltf = import->gltf;
    tuss_scene *scene = tuss_renderer_get_scene(import->renderer);
    for (uint64_t first = 0; first < gltf->info.instances; first += INSTANCES_PER_CALL) {
        import->first_instance = first;
        import->instance_count = (size_t)MIN(gltf->info.instances - first, INSTANCES_PER_CALL);
        host_run_jobs(&gltf->host, describe_job, import, DIVIDE_UP(import->instance_count, INSTANCES_PER_JOB));
        TRY(tuss_instance_add(scene, import->instances, 0, import->instance_count, NULL));
    }
    return TUSS_OK;
}

static tuss_result import_all(Import *import) {
    const tuss_gltf *gltf = import->gltf;
    tuss_host quiet = gltf->host;
    quiet.log = NULL;
    import->textures = host_allocate(&quiet, gltf->textures.count, sizeof *import->textures);
    import->materials = host_allocate(&quiet, gltf->materials.count, sizeof *import->materials);
    import->meshes = host_allocate(&quiet, gltf->meshes.count, sizeof *import->meshes);
    import->model_descs = host_allocate(&quiet, gltf->models.count, sizeof *import->model_descs);
    import->models = host_allocate(&quiet, gltf->models.count, sizeof *import->models);
    import->instances =
        host_allocate(&quiet, (size_t)MIN(gltf->info.instances, INSTANCES_PER_CALL), sizeof *import->instances);
    if (!import->textures || !import->materials || !import->meshes || !import->model_descs || !import->models ||
        !import->instances)
        return FAIL(&gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", gltf->path);
    TRY(import_materials(import));
    TRY(import_models(import));
    return import_instances(import);
}

tuss_result tuss_gltf_import(const tuss_gltf *gltf, tuss_renderer *renderer) {
    if (!gltf || !renderer)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer to import into is NULL");
    if (gltf->info.instances == 0)
        return TUSS_OK;
    Import import = {.gltf = gltf, .renderer = renderer};
    tuss_result result = import_all(&import);
    void *const arrays[] = {import.textures,    import.materials, import.meshes,
                            import.model_descs, import.models,    import.instances};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        host_free(&gltf->host, arrays[i]);
    return result;
}
