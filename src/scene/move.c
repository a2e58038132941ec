/* Moves instances, or hands them over to the host's buffer of transforms. */
#include "base/platform.h"
#include "scene/record.h"
#include "scene/slots.h"

#include <inttypes.h>

/* A call with fewer moves has its cells fitted again exactly. One with more only grows them, which is far cheaper. */
enum { MANY_MOVES = 256 };

/* How many instances ahead memory is fetched. */
enum { LOOK_AHEAD = 32 };

/* Makes room for the settled instances among these to leave. If they are many, all slots stop being settled instead. */
static tuss_result reserve_moves(tuss_scene *scene, size_t count, size_t settled) {
    Order *order = &scene->order;
    bool unsettles = settled > order->settled_slots / 4;
    TRY(slots_reserve(scene, 0, scene->slot_count + (unsettles ? 0 : settled), count));
    if (unsettles) {
        order->newcomers += order->settled_slots - order->gaps;
        order->disorder += order->gaps;
        order->settled_slots = order->gaps = 0;
    }
    order->moves += count;
    order->credit += count;
    scene->has_edits = true;
    for (size_t page = 0; page < scene->pages.count && !scene->has_moved; page++)
        gpu_table_forget_changes(&scene->pages.data[page].columns[COLUMN_OWNERS], 0);
    scene->has_moved |= count > 0;
    return TUSS_OK;
}

/* One sign tells, with one branch. */
static inline bool is_inside(Cell inner, Cell outer) {
    return (((int64_t)inner.min_x - outer.min_x) | ((int64_t)inner.min_y - outer.min_y) |
            ((int64_t)inner.min_z - outer.min_z) | ((int64_t)outer.max_x - inner.max_x) |
            ((int64_t)outer.max_y - inner.max_y) | ((int64_t)outer.max_z - inner.max_z)) >= 0;
}

static void write_moved(tuss_scene *scene, size_t slot, SlotContent *content) {
    Order *order = &scene->order;
    if (slot < order->settled_slots) {
        slot_clear(scene, slot);
        order->gaps++;
        slot = scene->slot_count;
        slots_append(scene);
    } else {
        order->newcomers -= !(content->instance.model_and_flags & INSTANCE_RESTLESS);
    }
    if (!(content->instance.model_and_flags & INSTANCE_RESTLESS))
        gpu_table_edit(&scene_page(scene, slot)->columns[COLUMN_OWNERS], scene_place_in_page(scene, slot), 1);
    content->instance.model_and_flags |= INSTANCE_RESTLESS;
    slot_write(scene, slot, content);
    const Group *group = &scene_page(scene, slot)->cell_groups.data[scene_place_in_page(scene, slot) / CELL_INSTANCES];
    order->disorder += !is_inside(slot_cell(scene, slot), group->box);
}

/* Grows a cell around a sphere of `reach` metres about the instance's position. */
static inline void grow_cell(tuss_scene *scene, Page *page, size_t cell, Instance instance, float reach, float radius) {
    int steps = (int)(reach / GRID_STEP) + 3;
    Cell own = {instance.x - steps, instance.y - steps, instance.z - steps, 0,
                instance.x + steps, instance.y + steps, instance.z + steps, radius};
    Cell *box = &page->cell_groups.data[cell].box;
    if (is_inside(own, *box) && radius <= box->largest_radius)
        return;
    scene->order.disorder++;
    cell_grow(box, own);
    if (page->cell_groups.data[cell].fit == FIT_CURRENT)
        page_mark_cell(page, cell, FIT_GROWN);
}

/* The usual move: an instance that has moved before, and whose record is all that changes. Returns false for others. */
static inline bool move_plainly(tuss_scene *scene, const PackedRun *run, size_t i) {
    const uint32_t unusual = INSTANCE_TRANSFORM_FLAGS | INSTANCE_HAS_BOUNDS;
    Page *page = scene_page(scene, run->slot[i]);
    size_t place = scene_place_in_page(scene, run->slot[i]);
    GpuTable *instances = &page->columns[COLUMN_INSTANCES];
    Instance *record = (Instance *)instances->records + place;
    uint32_t flags = record->model_and_flags;
    float radius = scene_model(scene, flags)->sphere.w;
    float reach = scene->catalog.notes.data[flags & INSTANCE_MODEL_MASK].reach;
    if ((flags & (unusual | INSTANCE_RESTLESS)) != INSTANCE_RESTLESS || !size_suits_record(run->size[i], radius, reach))
        return false;

    Instance instance = run_instance(run, i, flags);
    *record = instance;
    gpu_table_mark_chunk(instances, place * sizeof instance / GPU_TABLE_CHUNK);
    grow_cell(scene, page, place / CELL_INSTANCES, instance, instance.scale * reach, instance.scale * radius);
    return true;
}

/* Moves instances from `first` on for as long as they are usual, and returns the first that is not. */
static size_t move_usual(tuss_scene *scene, size_t first, size_t count) {
    const PackedRun *runs = scene->packed.data;
    for (size_t i = first; i < count; i++) {
        size_t ahead = MIN(i + LOOK_AHEAD, count - 1);
        uint32_t slot = runs[ahead / RUN_LENGTH].slot[ahead % RUN_LENGTH];
        PREFETCH(scene_instance(scene, slot));
        PREFETCH(&scene_instance(scene, slot)->model_and_flags); /* a record may straddle two lines */
        PREFETCH(&scene_page(scene, slot)->cell_groups.data[scene_place_in_page(scene, slot) / CELL_INSTANCES]);
        if (!move_plainly(scene, &runs[i / RUN_LENGTH], i % RUN_LENGTH))
            return i;
    }
    return count;
}

/* Notes each instance's slot beside its packed transform, and counts the settled ones. */
static tuss_result find_slots(tuss_scene *scene, const tuss_instance *instances, size_t count, size_t *settled) {
    const IdPool pool = scene->instances;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count && instances[i + LOOK_AHEAD].index < pool.entries.count)
            PREFETCH(&pool.entries.data[instances[i + LOOK_AHEAD].index]);
        if (!id_pool_holds(&pool, instances[i].index, instances[i].generation))
            return check_instance(scene, instances, i);
        uint32_t slot = pool.entries.data[instances[i].index].value;
        scene->packed.data[i / RUN_LENGTH].slot[i % RUN_LENGTH] = slot;
        *settled += slot < scene->order.settled_slots;
    }
    return TUSS_OK;
}

tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances, const tuss_transform *transforms,
                               size_t stride, size_t count) {
    TRY(check_array(scene, instances, count, "instances"));
    TRY(check_array(scene, transforms, count, "transforms"));
    size_t settled = 0;
    TRY(ARRAY_RESERVE(&scene->device->host, scene->packed, DIVIDE_UP(count, RUN_LENGTH)));
    for (size_t first = 0; first < count; first += RUN_LENGTH)
        TRY(run_pack(scene, transforms, stride, first, count, &scene->packed.data[first / RUN_LENGTH]));
    TRY(find_slots(scene, instances, count, &settled));
    TRY(reserve_moves(scene, count, settled));

    /* An instance that is given twice may have left its noted slot, which is then empty and so not usual. */
    for (size_t i = 0; (i = count >= MANY_MOVES ? move_usual(scene, i, count) : i) < count; i++) {
        SlotContent content;
        slot_read(scene, slot_of(scene, instances[i]), &content);
        run_take(scene, &scene->packed.data[i / RUN_LENGTH], i, strided_at(transforms, stride, sizeof *transforms, i),
                 &content);
        write_moved(scene, slot_of(scene, instances[i]), &content);
    }
    return TUSS_OK;
}

tuss_result tuss_scene_reserve_transforms(tuss_scene *scene, size_t count, tuss_buffer **buffer) {
    TRY(check_array(scene, buffer, 1, "buffer"));
    tuss_device *device = scene->device;
    if (!gpu_can(device, TUSS_CAPABILITY_COMPUTE))
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED, "a buffer of transforms needs compute, which tier 3 lacks");
    if (count > device->limits.binding_bytes / sizeof(Affine))
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "%zu transforms are past the device's limit of %" PRIu64, count,
                    device->limits.binding_bytes / sizeof(Affine));
    count = MAX(count, scene->transform_count);
    uint64_t kept = scene->transform_count * sizeof(Affine);
    uint64_t size = count * sizeof(Affine);
    if (scene->transforms)
        gpu_buffer_expect_writes(device, scene->transforms);
    if (!gpu_can(device, GPU_STORAGE_TABLES) && count > 0)
        TRY(gpu_table_buffer_reserve(device, &scene->transform_table, GPU_ACCOUNT_INSTANCES, size, 0));
    TRY(gpu_buffer_reserve(device, &scene->transforms, GPU_ACCOUNT_INSTANCES, size, 0, kept));
    gpu_buffer_clear(device, scene->transforms, (GpuRange){kept, size - kept});
    scene->transform_count = count;
    *buffer = (tuss_buffer *)scene->transforms;
    return tuss_device_wait(device);
}

tuss_result tuss_instance_drive(tuss_scene *scene, const tuss_instance *instances, size_t count, uint32_t first,
                                const double origin[3]) {
    TRY(check_array(scene, instances, count, "instances"));
    tuss_transform anchor = {0};
    if (origin)
        memcpy(anchor.position, origin, sizeof anchor.position);
    TRY(check_transform(scene, &anchor, 0));
    if (first + count > scene->transform_count)
        return FAIL(&scene->device->host, TUSS_ERROR_ARGUMENT, "first + count is %zu, but %zu transforms are reserved",
                    first + count, scene->transform_count);
    size_t settled = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_instance(scene, instances, i));
        settled += slot_of(scene, instances[i]) < scene->order.settled_slots;
    }
    TRY(reserve_moves(scene, count, settled));

    for (size_t i = 0; i < count; i++) {
        SlotContent content;
        slot_read(scene, slot_of(scene, instances[i]), &content);
        uint32_t flags = content.instance.model_and_flags & ~(INSTANCE_AFFINE | INSTANCE_MIRRORED);
        content.instance = (Instance){.rotation_low = first + (uint32_t)i, .model_and_flags = flags | INSTANCE_DRIVEN};
        position_pack(anchor.position, &content.instance);
        write_moved(scene, slot_of(scene, instances[i]), &content);
    }
    scene->order.disorder += count;
    return TUSS_OK;
}
