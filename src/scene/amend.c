/* Changes one property of many instances. Jobs first check a stretch of the call each, and find its slots. Then each
 * stores the values for a range of slots, in the caller's order. */
#include "scene/slots.h"

enum { JOB_VALUES = 16384, MOST_RANGES = 8, BATCH = 2048 };

typedef struct Amendments {
    tuss_scene *scene;
    const Property *property;
    const tuss_instance *instances;
    const void *values;
    size_t stride, count;
    size_t first_slot, range; /* job i has the slots from first_slot + i * range on */
} Amendments;

static const void *value_at(const Amendments *all, size_t index) {
    return strided_at(all->values, all->stride, all->property->size, index);
}

static tuss_result check_stretch(const tuss_scene *scene, void *context, size_t job) {
    const Amendments *all = context;
    size_t end = MIN((job + 1) * JOB_VALUES, all->count);
    for (size_t i = job * JOB_VALUES; i < end; i++) {
        id_pool_prefetch(&scene->instances, all->instances[MIN(i + 2 * LOOK_AHEAD, end - 1)].index);
        TRY(check_instance(scene, all->instances, i));
        TRY(all->property->check(scene, value_at(all, i), i));
        scene->amended_slots.data[i] = (uint32_t)slot_of(scene, all->instances[i]);
    }
    return TUSS_OK;
}

static void store(const Amendments *all, const uint32_t *indices, size_t count) {
    tuss_scene *scene = all->scene;
    const uint32_t *slots = scene->amended_slots.data;
    const Column column = all->property->column;
    for (size_t i = 0; i < count; i++) {
        size_t later = indices[MIN(i + LOOK_AHEAD, count - 1)];
        PREFETCH(value_at(all, later));
        slot_prefetch(scene, slots[later], column);

        size_t slot = slots[indices[i]];
        SlotContent content;
        content.instance.model_and_flags = scene_instance(scene, slot)->model_and_flags;
        all->property->apply(value_at(all, indices[i]), &content);
        slot_amend(scene, slot, &content, column);
    }
}

static void store_range(void *context, size_t job) {
    const Amendments *all = context;
    const uint32_t *slots = all->scene->amended_slots.data;
    const size_t first_slot = all->first_slot + job * all->range;
    for (size_t i = 0; i < all->count;) {
        uint32_t indices[BATCH];
        size_t count = 0;
        for (; i < all->count && count < BATCH; i++) {
            indices[count] = (uint32_t)i;
            count += slots[i] - first_slot < all->range;
        }
        store(all, indices, count);
    }
}

/* Returns how many ranges there are. */
static size_t split_slots(Amendments *all, size_t most) {
    const uint32_t *slots = all->scene->amended_slots.data;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < all->count; i++) {
        lowest = MIN(lowest, slots[i]);
        highest = MAX(highest, slots[i]);
    }
    all->first_slot = lowest - lowest % SLOT_RUN;
    size_t span = (size_t)highest + 1 - all->first_slot;
    all->range = ROUND_UP(DIVIDE_UP(span, most), SLOT_RUN);
    slots_expect_changes(all->scene, all->first_slot, all->first_slot + span, all->property->column);
    return DIVIDE_UP(span, all->range);
}

tuss_result amend(tuss_scene *scene, const tuss_instance *instances, const void *values, size_t stride, size_t count,
                  const Property *property) {
    TRY(check_array(scene, instances, count, "instances"));
    TRY(check_array(scene, values, count, property->name));
    const tuss_host *host = &scene->device->host;
    const size_t jobs = DIVIDE_UP(count, JOB_VALUES);
    Amendments all = {scene, property, instances, values, stride, count, .range = SLOT_LIMIT};
    TRY(ARRAY_RESERVE(host, scene->amended_slots, count));
    TRY(check_in_jobs(scene, check_stretch, &all, jobs));
    TRY(slots_add_column(scene, property->column));
    scene->has_edits = true;
    bool splits = jobs > 1 && !property->is_tallied;
    host_run_jobs(host, store_range, &all, splits ? split_slots(&all, MIN(jobs, MOST_RANGES)) : 1);
    return TUSS_OK;
}
