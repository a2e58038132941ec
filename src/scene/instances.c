/* Adds, moves and removes instances. Each call checks and reserves first, so that a failure changes nothing. */
#include "scene/slots.h"

#include <inttypes.h>

#define SLOT_LIMIT ((size_t)1 << 31)

enum { KNOWN_FLAGS = 2 * TUSS_INSTANCE_NO_RECEIVE_SHADOW - 1 };

static tuss_result check_transform(const tuss_scene *scene, const tuss_transform *transform, size_t index) {
    double value;
    const char *field = transform_find_fault(transform, &value);
    if (field)
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "the %s of instance %zu holds %g, which is out of range",
                    field, index, value);
    return TUSS_OK;
}

static tuss_result check_desc(const tuss_scene *scene, const tuss_instance_desc *desc, size_t index) {
    const tuss_host *host = &scene->device->host;
    if (!id_pool_holds(&scene->catalog.ids, desc->model.index, desc->model.generation))
        return FAIL(host, TUSS_ERROR_STALE_ID,
                    "the model of instance %zu is {%" PRIu32 ", %" PRIu32 "}, which is not in the scene", index,
                    desc->model.index, desc->model.generation);
    if (desc->flags & ~(uint32_t)KNOWN_FLAGS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the flags of instance %zu are 0x%" PRIx32 ", which has unknown bits",
                    index, desc->flags);
    return check_transform(scene, &desc->transform, index);
}

static tuss_result check_instance(const tuss_scene *scene, const tuss_instance *instances, size_t index) {
    tuss_instance instance = instances[index];
    if (!id_pool_holds(&scene->instances, instance.index, instance.generation))
        return FAIL(&scene->device->host, TUSS_ERROR_STALE_ID,
                    "instances[%zu] is {%" PRIu32 ", %" PRIu32 "}, which is not in the scene", index, instance.index,
                    instance.generation);
    return TUSS_OK;
}

static tuss_result check_array(const tuss_scene *scene, const void *array, size_t count, const char *name) {
    if (!scene)
        return TUSS_ERROR_ARGUMENT;
    if (count > 0 && !array)
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "%s is NULL, but count is %zu", name, count);
    return TUSS_OK;
}

static size_t slot_of(const tuss_scene *scene, tuss_instance instance) {
    return scene->instances.entries.data[instance.index].value;
}

tuss_result tuss_instance_add(tuss_scene *scene, const tuss_instance_desc *descs, size_t stride, size_t count,
                              tuss_instance *instances) {
    TRY(check_array(scene, descs, count, "descs"));
    size_t first = scene->owners.count;
    if (count > SLOT_LIMIT - first)
        return FAIL(&scene->device->host, TUSS_ERROR_LIMIT, "%zu more instances are past the limit of %zu", count,
                    SLOT_LIMIT);
    size_t affines = 0;
    for (size_t i = 0; i < count; i++) {
        const tuss_instance_desc *desc = strided_at(descs, stride, sizeof *descs, i);
        TRY(check_desc(scene, desc, i));
        affines += transform_needs_affine(&desc->transform, scene_model(scene, desc->model.index));
    }
    TRY(id_pool_reserve(&scene->device->host, &scene->instances, count));
    TRY(slots_reserve(scene, first, first + count, affines));

    slots_resize(scene, first + count);
    for (size_t i = 0; i < count; i++) {
        const tuss_instance_desc *desc = strided_at(descs, stride, sizeof *descs, i);
        scene->added_count++;
        SlotContent content;
        content.id = desc->id ? desc->id : scene->added_count;
        content.instance.model_and_flags = desc->model.index | desc->flags << INSTANCE_MODEL_BITS | INSTANCE_LIVE;
        transform_pack(&desc->transform, scene_model(scene, desc->model.index), &content);
        slot_write(scene, first + i, &content);
        uint32_t index = id_pool_take(&scene->instances, (uint32_t)(first + i));
        scene->owners.data[first + i] = index;
        if (instances)
            instances[i] = (tuss_instance){index, scene->instances.entries.data[index].generation};
    }
    scene->disorder += count;
    return TUSS_OK;
}

static bool has_left_its_cell(const tuss_scene *scene, size_t slot) {
    const Cell *cell =
        &scene_page(scene, slot)->cell_groups.data[scene_place_in_page(scene, slot) / CELL_INSTANCES].box;
    Cell own = slot_cell(scene, slot);
    return own.min_x < cell->min_x || own.min_y < cell->min_y || own.min_z < cell->min_z || own.max_x > cell->max_x ||
           own.max_y > cell->max_y || own.max_z > cell->max_z;
}

tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances, const tuss_transform *transforms,
                               size_t stride, size_t count) {
    TRY(check_array(scene, instances, count, "instances"));
    TRY(check_array(scene, transforms, count, "transforms"));
    size_t affines = 0;
    for (size_t i = 0; i < count; i++) {
        const tuss_transform *transform = strided_at(transforms, stride, sizeof *transforms, i);
        TRY(check_instance(scene, instances, i));
        TRY(check_transform(scene, transform, i));
        uint32_t model = scene_instance(scene, slot_of(scene, instances[i]))->model_and_flags;
        affines += transform_needs_affine(transform, scene_model(scene, model));
    }
    TRY(slots_reserve(scene, 0, scene->owners.count, affines));

    for (size_t i = 0; i < count; i++) {
        size_t slot = slot_of(scene, instances[i]);
        SlotContent content;
        content.id = slot_id(scene, slot);
        content.instance = *scene_instance(scene, slot);
        transform_pack(strided_at(transforms, stride, sizeof *transforms, i),
                       scene_model(scene, content.instance.model_and_flags), &content);
        slot_write(scene, slot, &content);
        scene->disorder += has_left_its_cell(scene, slot);
    }
    return TUSS_OK;
}

tuss_result tuss_instance_remove(tuss_scene *scene, const tuss_instance *instances, size_t count) {
    TRY(check_array(scene, instances, count, "instances"));

    /* Each id is made stale while the rest are checked, which catches one that is given twice. */
    IdEntry *entries = scene->instances.entries.data;
    size_t checked = 0;
    tuss_result result = TUSS_OK;
    while (checked < count && (result = check_instance(scene, instances, checked)) == TUSS_OK)
        entries[instances[checked++].index].generation++;
    for (size_t i = 0; i < checked; i++)
        entries[instances[i].index].generation--;
    TRY(result);

    for (size_t i = 0; i < count; i++) {
        slot_clear(scene, slot_of(scene, instances[i]));
        id_pool_release(&scene->instances, instances[i].index);
    }
    scene->disorder += count;
    return TUSS_OK;
}
