/* Checks the elements of bulk calls. */
#include "scene/slots.h"

#include <float.h>
#include <inttypes.h>
#include <stdatomic.h>

typedef struct Checks {
    tuss_scene mute; /* its device has no log */
    CheckJob *check;
    void *context;
    atomic_size_t first_fault;
} Checks;

static void check_mutely(void *context, size_t job) {
    Checks *checks = context;
    if (checks->check(&checks->mute, checks->context, job) == TUSS_OK)
        return;
    for (size_t first = checks->first_fault;
         job < first && !atomic_compare_exchange_weak(&checks->first_fault, &first, job);)
        continue;
}

tuss_result check_in_jobs(const tuss_scene *scene, CheckJob *check, void *context, size_t count) {
    if (count == 1)
        return check(scene, context, 0);
    Checks checks = {*scene, check, context, count};
    checks.mute.device = &(tuss_device){0};
    host_run_jobs(&scene->device->host, check_mutely, &checks, count);
    return checks.first_fault < count ? check(scene, context, checks.first_fault) : TUSS_OK;
}

static tuss_result check_value(const tuss_scene *scene, const char *field, size_t index, double value, double low,
                               double high) {
    if (value >= low && value <= high)
        return TUSS_OK;
    return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "the %s of instance %zu holds %g, which is out of range",
                field, index, value);
}

tuss_result check_slot_count(const tuss_scene *scene, size_t count) {
    if (count > SLOT_LIMIT)
        return FAIL(&scene->device->host, TUSS_ERROR_LIMIT, "%zu instances are past the limit of %zu", count,
                    SLOT_LIMIT);
    return TUSS_OK;
}

tuss_result check_array(const tuss_scene *scene, const void *array, size_t count, const char *name) {
    if (!scene)
        return TUSS_ERROR_ARGUMENT;
    if (count > 0 && !array)
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "%s is NULL, but count is %zu", name, count);
    return check_slot_count(scene, count);
}

tuss_result check_instance(const tuss_scene *scene, const tuss_instance *instances, size_t index) {
    tuss_instance instance = instances[index];
    if (!id_pool_holds(&scene->instances, instance.index, instance.generation))
        return FAIL(&scene->device->host, TUSS_ERROR_STALE_ID,
                    "instances[%zu] is {%" PRIu32 ", %" PRIu32 "}, which is not in the scene", index, instance.index,
                    instance.generation);
    return TUSS_OK;
}

tuss_result check_transform(const tuss_scene *scene, const tuss_transform *transform, size_t index) {
    for (int i = 0; i < 3; i++) {
        TRY(check_value(scene, "position", index, transform->position[i], -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT));
        TRY(check_value(scene, "scale", index, transform->scale[i], -TUSS_SCALE_LIMIT, TUSS_SCALE_LIMIT));
        TRY(check_value(scene, "shear", index, transform->shear[i], -TUSS_SCALE_LIMIT, TUSS_SCALE_LIMIT));
    }
    for (int i = 0; i < 4; i++)
        TRY(check_value(scene, "rotation", index, transform->rotation[i], -FLT_MAX, FLT_MAX));
    return TUSS_OK;
}

tuss_result check_model(const tuss_scene *scene, const void *model, size_t index) {
    const tuss_model *id = model;
    if (!id_pool_holds(&scene->catalog.ids, id->index, id->generation))
        return FAIL(&scene->device->host, TUSS_ERROR_STALE_ID,
                    "the model of instance %zu is {%" PRIu32 ", %" PRIu32 "}, which is not in the scene", index,
                    id->index, id->generation);
    return TUSS_OK;
}

tuss_result check_flags(const tuss_scene *scene, const void *flags, size_t index) {
    uint32_t bits = *(const uint32_t *)flags;
    if (bits & ~(INSTANCE_USER_FLAGS >> INSTANCE_MODEL_BITS))
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT,
                    "the flags of instance %zu are 0x%" PRIx32 ", which has unknown bits", index, bits);
    return TUSS_OK;
}

tuss_result check_traits(const tuss_scene *scene, const void *traits, size_t index) {
    const tuss_traits *given = traits;
    for (int i = 0; i < 3; i++)
        TRY(check_value(scene, "tint", index, given->tint[i], 0, TINT_LIMIT));
    return check_value(scene, "draw_distance", index, given->draw_distance, 0, INFINITY);
}

tuss_result check_box(const tuss_scene *scene, const void *box, size_t index) {
    const tuss_box *given = box;
    for (int i = 0; i < 3; i++) {
        TRY(check_value(scene, "box's min", index, given->min[i], -TUSS_SCALE_LIMIT, TUSS_SCALE_LIMIT));
        TRY(check_value(scene, "box's max", index, given->max[i], given->min[i], TUSS_SCALE_LIMIT));
    }
    return TUSS_OK;
}
