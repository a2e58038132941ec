#include "io/gltf/document.h"

#include <string.h>

enum { INSTANCES_PER_REMOVAL = 256 };

#define MAKE_ROOM(gltf, array, more) \
    make_room(gltf, (void *)&(array).data, &(array).capacity, (array).count + (more), sizeof *(array).data)

static tuss_result make_room(const tuss_gltf *gltf, void *pointer, size_t *capacity, size_t total, size_t size) {
    tuss_host quiet = document_quiet_host(gltf);
    if (array_reserve(&quiet, pointer, capacity, MAX(total, 1), size) != TUSS_OK)
        return FAIL(&gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", gltf->path);
    return TUSS_OK;
}

tuss_result additions_add_materials(Additions *added, const tuss_gltf *gltf, const tuss_material **materials) {
    TRY(MAKE_ROOM(gltf, added->textures, gltf->textures.count));
    TRY(MAKE_ROOM(gltf, added->materials, gltf->materials.count));
    tuss_texture *textures = added->textures.data + added->textures.count;
    *materials = added->materials.data + added->materials.count;
    if (gltf->textures.count)
        TRY(tuss_texture_create(added->renderer, gltf->textures.data, gltf->textures.count, textures));
    added->textures.count += gltf->textures.count;
    for (size_t i = 0; i < gltf->materials.count; i++) {
        const Material *material = &gltf->materials.data[i];
        tuss_material_desc desc = material->desc;
        for (int kind = 0; kind < TUSS_MAP_COUNT; kind++)
            if (material->textures[kind] != NONE)
                desc.maps[kind].texture = textures[material->textures[kind]];
        TRY(tuss_material_create(added->renderer, &desc, &added->materials.data[added->materials.count]));
        added->materials.count++;
    }
    return TUSS_OK;
}

tuss_result additions_add_models(Additions *added, const tuss_gltf *gltf, const tuss_model_desc *descs, size_t count,
                                 tuss_model *models) {
    TRY(MAKE_ROOM(gltf, added->models, count));
    TRY(tuss_model_create(added->renderer, descs, count, models));
    memcpy(added->models.data + added->models.count, models, count * sizeof *models);
    added->models.count += count;
    return TUSS_OK;
}

tuss_result additions_add_figure(Additions *added, const tuss_gltf *gltf, const tuss_figure_desc *desc,
                                 tuss_figure **figure) {
    TRY(MAKE_ROOM(gltf, added->figures, 1));
    TRY(tuss_figure_create(added->renderer, desc, figure));
    added->figures.data[added->figures.count++] = *figure;
    return TUSS_OK;
}

tuss_result additions_add_instances(Additions *added, const tuss_gltf *gltf, const tuss_instance_desc *descs,
                                    size_t count, tuss_instance *instances) {
    TRY(MAKE_ROOM(gltf, added->instances, count));
    TRY(tuss_instance_add(tuss_renderer_get_scene(added->renderer), descs, 0, count, instances));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || instances[i].index != instances[i - 1].index + 1 ||
            instances[i].generation != instances[i - 1].generation)
            added->instances.data[added->instances.count++] = (InstanceRun){instances[i]};
        added->instances.data[added->instances.count - 1].count++;
    }
    return TUSS_OK;
}

/* From the last, so that the scene gives the indices out in a row again. */
static void remove_run(tuss_scene *scene, InstanceRun run) {
    while (run.count > 0) {
        tuss_instance instances[INSTANCES_PER_REMOVAL];
        size_t count = MIN(run.count, COUNT_OF(instances));
        for (size_t i = 0; i < count; i++)
            instances[i] = (tuss_instance){run.first.index + --run.count, run.first.generation};
        tuss_instance_remove(scene, instances, count);
    }
}

static void take_back(const Additions *added) {
    for (size_t i = added->instances.count; i-- > 0;)
        remove_run(tuss_renderer_get_scene(added->renderer), added->instances.data[i]);
    for (size_t i = 0; i < added->figures.count; i++)
        tuss_figure_destroy(added->figures.data[i]);
    tuss_model_remove(added->renderer, added->models.data, added->models.count);
    tuss_material_remove(added->renderer, added->materials.data, added->materials.count);
    tuss_texture_remove(added->renderer, added->textures.data, added->textures.count);
}

void additions_end(Additions *added, const tuss_host *host, bool keeps) {
    if (!keeps && added->textures.count + added->materials.count > 0) /* all else comes after those */
        take_back(added);
    ARRAY_FREE(host, added->textures);
    ARRAY_FREE(host, added->materials);
    ARRAY_FREE(host, added->models);
    ARRAY_FREE(host, added->figures);
    ARRAY_FREE(host, added->instances);
}
