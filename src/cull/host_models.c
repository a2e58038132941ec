/* A host's models, which are bounds and ranges of its own buffers. */
#include "cull/host_culler.h"

#include "base/check.h"

enum { LEVEL_LIMIT = 64 };

/* In the models' units. */
#define BOUNDS_LIMIT 1e15f

static tuss_result check_part(const tuss_host *host, const tuss_range_part *part, size_t model, size_t index) {
    if (!part->levels || part->level_count == 0 || part->level_count > LEVEL_LIMIT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "model %zu, part %zu needs from 1 to %d levels", model, index,
                    LEVEL_LIMIT);
    if (part->bucket >= TUSS_BUCKET_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the bucket of model %zu, part %zu is %.0f, but must be below %d", model,
                    index, (double)part->bucket, TUSS_BUCKET_LIMIT);
    for (size_t level = 0; level < part->level_count; level++) {
        float error = part->levels[level].error;
        if (level == 0 ? error != 0 : !(error > part->levels[level - 1].error && error <= BOUNDS_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT,
                        "model %zu, part %zu, level %zu has an error of %g, but errors start at 0 and grow", model,
                        index, level, error);
    }
    return TUSS_OK;
}

static size_t count_levels(const tuss_range_model *desc) {
    size_t count = 0;
    for (size_t i = 0; i < desc->part_count; i++)
        count += desc->parts[i].level_count;
    return count;
}

static tuss_result check_model(const tuss_host *host, const tuss_range_model *desc, size_t model) {
    for (int axis = 0; axis < 3; axis++) {
        TRY(check_floats(host, "a model's bounds.min", &desc->bounds.min[axis], 1, -BOUNDS_LIMIT, BOUNDS_LIMIT));
        TRY(check_floats(host, "a model's bounds.max", &desc->bounds.max[axis], 1, desc->bounds.min[axis],
                         BOUNDS_LIMIT));
    }
    TRY(check_floats(host, "a model's radius", &desc->radius, 1, 0, BOUNDS_LIMIT));
    if (desc->part_count > 0 && !desc->parts)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the parts of model %zu are NULL", model);
    for (size_t i = 0; i < desc->part_count; i++)
        TRY(check_part(host, &desc->parts[i], model, i));
    return TUSS_OK;
}

static tuss_model add_model(Catalog *catalog, const tuss_range_model *desc) {
    Model record = model_with_bounds((Model){.part_count = (uint32_t)desc->part_count}, scene_pack_box(&desc->bounds));
    record.sphere.w = desc->radius > 0 ? MIN(desc->radius, record.sphere.w) : record.sphere.w;
    tuss_model model = catalog_add_model(catalog, record, count_levels(desc));
    for (const tuss_range_part *part = desc->parts; part < desc->parts + desc->part_count; part++) {
        SceneLevel levels[LEVEL_LIMIT];
        for (size_t i = 0; i < part->level_count; i++) {
            tuss_range range = part->levels[i];
            levels[i] = (SceneLevel){range.error, range.index_count / 3, range.index_count, range.first_index,
                                     (uint32_t)range.base_vertex};
        }
        catalog_add_part(catalog, model.index,
                         (Part){record.sphere, 0, (uint32_t)part->level_count, part->material, part->bucket}, levels);
    }
    return model;
}

tuss_result tuss_culler_add_models(tuss_culler *culler, const tuss_range_model *descs, size_t count,
                                   tuss_model *models) {
    if (!culler || (count > 0 && (!descs || !models)))
        return FAIL(culler ? &culler->culler.scene->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "descs or models is NULL");
    tuss_scene *scene = culler->culler.scene;
    size_t part_count = 0;
    size_t level_count = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_model(&scene->device->host, &descs[i], i));
        part_count += descs[i].part_count;
        level_count += count_levels(&descs[i]);
    }
    TRY(catalog_reserve(scene->device, &scene->catalog, count, part_count, level_count));
    for (size_t i = 0; i < count; i++)
        models[i] = add_model(&scene->catalog, &descs[i]);
    return TUSS_OK;
}

tuss_result tuss_culler_remove_models(tuss_culler *culler, const tuss_model *models, size_t count) {
    if (!culler)
        return TUSS_ERROR_ARGUMENT;
    tuss_scene *scene = culler->culler.scene;
    Catalog *catalog = &scene->catalog;
    TRY(id_pool_check_removal(&scene->device->host, &catalog->ids, "models", models, count,
                              USERS_IN(catalog->notes, ModelNotes)));
    for (size_t i = 0; i < count; i++)
        catalog_remove_model(catalog, models[i].index);
    return TUSS_OK;
}
