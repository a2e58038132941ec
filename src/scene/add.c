/* Adds instances. Jobs check them all, and then write the usual ones straight into their new cells. */
#include "scene/record.h"

#include <stdatomic.h>

enum { JOB_INSTANCES = 256 * RUN_LENGTH };

_Static_assert(offsetof(tuss_instance_desc, transform) == 0, "descs are read as transforms");

typedef struct Addition {
    const tuss_scene *scene;
    const tuss_instance_desc *descs;
    size_t stride, count;
    size_t first_slot;
    atomic_bool has_traits;
} Addition;

static const tuss_instance_desc *desc_at(const Addition *addition, size_t index) {
    return strided_at(addition->descs, addition->stride, sizeof *addition->descs, index);
}

static tuss_result pack(const tuss_scene *scene, const Addition *addition, size_t first, PackedRun *run) {
    return run_pack(scene, &addition->descs->transform, addition->stride, first, addition->count, run);
}

static tuss_result check_descs(const tuss_scene *scene, void *context, size_t job) {
    Addition *addition = context;
    bool found_traits = false;
    for (size_t i = job * JOB_INSTANCES; i < MIN((job + 1) * JOB_INSTANCES, addition->count); i++) {
        PackedRun run;
        if (i % RUN_LENGTH == 0)
            TRY(pack(scene, addition, i, &run));
        const tuss_instance_desc *desc = desc_at(addition, i);
        TRY(check_model(scene, &desc->model, i));
        TRY(check_flags(scene, &desc->flags, i));
        if (!traits_are_default(&desc->traits)) {
            TRY(check_traits(scene, &desc->traits, i));
            found_traits = true;
        }
    }
    if (found_traits)
        addition->has_traits = true;
    return TUSS_OK;
}

/* Fills all but the owner and the transform. */
static void describe(const Addition *addition, size_t index, SlotContent *content) {
    const tuss_instance_desc *desc = desc_at(addition, index);
    content->id = desc->id ? desc->id : addition->scene->added_count + 1 + (uint32_t)index;
    content->instance.model_and_flags = desc->model.index | desc->flags << INSTANCE_MODEL_BITS | INSTANCE_LIVE;
    if (!traits_are_default(&desc->traits))
        traits_pack(&desc->traits, content);
}

/* New cells are uploaded whole, so nothing here has to be marked. What needs a side table is left empty. Until it has
 * an owner, a slot keeps its model and flags there too, which spares the serial step a reading of all records. */
static void write_job(void *context, size_t job) {
    const Addition *addition = context;
    const tuss_scene *scene = addition->scene;
    PackedRun run;
    for (size_t i = job * JOB_INSTANCES; i < MIN((job + 1) * JOB_INSTANCES, addition->count); i++) {
        if (i % RUN_LENGTH == 0) /* packing again is quicker than keeping it all */
            (void)pack(scene, addition, i, &run);
        size_t slot = addition->first_slot + i;
        SlotContent content;
        describe(addition, i, &content);
        run_take(scene, run_instance(&run, i), &desc_at(addition, i)->transform, &content);
        if (slot >= ROUND_UP(addition->first_slot, CELL_INSTANCES) &&
            !(content.instance.model_and_flags & (INSTANCE_AFFINE | INSTANCE_HAS_TRAITS))) {
            *(Instance *)scene_record(scene, COLUMN_INSTANCES, slot) = content.instance;
            *(uint32_t *)scene_record(scene, COLUMN_IDS, slot) = content.id;
            *(uint32_t *)scene_record(scene, COLUMN_OWNERS, slot) = content.instance.model_and_flags;
        }
    }
}

static void write_rest(tuss_scene *scene, const Addition *addition, tuss_instance *instances) {
    PackedRun run;
    size_t packed = SIZE_MAX; /* the number of that run */
    for (size_t i = 0; i < addition->count; i++) {
        size_t slot = addition->first_slot + i;
        uint32_t owner = id_pool_take(&scene->instances, (uint32_t)slot);
        if (instances)
            instances[i] = (tuss_instance){owner, scene->instances.entries.data[owner].generation};
        uint32_t *written = scene_record(scene, COLUMN_OWNERS, slot);
        if (slot >= ROUND_UP(addition->first_slot, CELL_INSTANCES) && *written) {
            slots_tally(scene, *written, 1);
            *written = owner;
            continue;
        }
        if (packed != i / RUN_LENGTH)
            (void)pack(scene, addition, i - i % RUN_LENGTH, &run);
        packed = i / RUN_LENGTH;
        SlotContent content;
        content.owner = owner;
        describe(addition, i, &content);
        run_take(scene, run_instance(&run, i), &desc_at(addition, i)->transform, &content);
        slot_write(scene, slot, &content);
    }
    for (size_t slot = ROUND_UP(addition->first_slot, CELL_INSTANCES); slot < scene->slot_count; slot += CELL_INSTANCES)
        page_mark_cell(scene_page(scene, slot), scene_place_in_page(scene, slot) / CELL_INSTANCES, FIT_STALE);
}

tuss_result tuss_instance_add(tuss_scene *scene, const tuss_instance_desc *descs, size_t stride, size_t count,
                              tuss_instance *instances) {
    TRY(check_array(scene, descs, count, "descs"));
    size_t first = scene->slot_count;
    TRY(check_slot_count(scene, first + count));
    Addition addition = {scene, descs, stride ? stride : sizeof *descs, count, first};
    TRY(check_in_jobs(scene, check_descs, &addition, DIVIDE_UP(count, JOB_INSTANCES)));
    if (addition.has_traits)
        TRY(slots_add_column(scene, COLUMN_TRAITS));
    TRY(slots_reserve(scene, first, first + count, count));
    TRY(id_pool_reserve(&scene->device->host, &scene->instances, count));

    slots_resize(scene, first + count);
    if (count > JOB_INSTANCES)
        host_run_jobs(&scene->device->host, write_job, &addition, DIVIDE_UP(count, JOB_INSTANCES));
    write_rest(scene, &addition, instances);
    scene->added_count += (uint32_t)count;
    scene->order.newcomers += count;
    scene->order.disorder += count;
    scene->order.credit += count * EDIT_CREDIT;
    return TUSS_OK;
}

uint32_t tuss_scene_get_next_id(const tuss_scene *scene) {
    return scene ? scene->added_count + 1 : 0;
}

void tuss_scene_set_next_id(tuss_scene *scene, uint32_t id) {
    if (scene)
        scene->added_count = id - 1;
}
