/* Brings what culling wrote for one view back to the CPU. It trusts none of it, since it is there to find faults. */
#include "cull/inspect/inspect.h"

#define COUNTS_BYTES (CULL_MAX_PASSES * sizeof(PassCounts))

void view_point_in_world(const View *view, float3 point, double world[3]) {
    world[0] = view->grid_x * (double)GRID_STEP + view->grid_offset.x + point.x;
    world[1] = view->grid_y * (double)GRID_STEP + view->grid_offset.y + point.y;
    world[2] = view->grid_z * (double)GRID_STEP + view->grid_offset.z + point.z;
}

/* The catalog may have changed by the time that the lists arrive. */
static tuss_result note_batches(const tuss_scene *scene, ListCopy *copy) {
    const Catalog *catalog = &scene->catalog;
    const Level *levels = catalog->levels.records;
    TRY(ARRAY_RESERVE(&scene->device->host, copy->batches, catalog->batches.count));
    copy->batches.count = catalog->batches.count;
    for (uint32_t index = 0; index < catalog->models.count; index++) {
        const Model *model = scene_model(scene, index);
        for (uint32_t i = 0; i < model->part_count; i++) {
            const Part *part = (const Part *)catalog->parts.records + model->first_part + i;
            for (uint32_t number = 0; number < part->level_count; number++) {
                const Level *level = &levels[part->first_level + number];
                if (level->batch != NO_BATCH)
                    copy->batches.data[level->batch] = (BatchNote){
                        index, i, number, level->error, number + 1 < part->level_count ? level[1].error : INFINITY};
            }
        }
    }
    for (size_t i = 0; i < catalog->buckets.count; i++)
        TRY(ARRAY_PUSH(&scene->device->host, copy->buckets, catalog->buckets.data[i]));
    return TUSS_OK;
}

static tuss_result copy_counts_and_commands(const Culler *culler, const Slice *slice, SliceCopy *copy) {
    tuss_device *device = culler->scene->device;
    if (!culler->is_on_cpu) {
        GpuRange counters = {0, COUNTS_BYTES + slice->item_counts_at * sizeof(uint32_t)};
        TRY(parcel_from_buffer(device, slice->work, counters, &copy->counts));
        GpuRange commands = {0, culler->pass_count * slice->command_bytes};
        return parcel_from_buffer(device, slice->commands, commands, &copy->commands);
    }
    PassCounts counts[CULL_MAX_PASSES] = {{.visibles = slice->cpu_visibles, .items = slice->cpu_items}};
    TRY(parcel_from_memory(device, counts, sizeof counts, &copy->counts));
    size_t count = culler_slice_batches(culler, slice);
    GpuDrawCommand *commands = host_allocate_zeroed(&device->host, count, sizeof *commands);
    if (!commands)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = slice->first_cpu_command; i < slice->first_cpu_command + slice->cpu_command_count; i++)
        commands[culler->cpu.batches.data[i]] = culler->cpu_commands.data[i];
    tuss_result result = parcel_from_memory(device, commands, count * sizeof *commands, &copy->commands);
    host_free(&device->host, commands);
    return result;
}

static tuss_result copy_slice(const Culler *culler, const Slice *slice, uint64_t most_visibles, SliceCopy *copy) {
    tuss_device *device = culler->scene->device;
    uint64_t capacity = slice->cell_capacity * CELL_INSTANCES;
    copy->visible_count = MIN(capacity, most_visibles);
    TRY(copy_counts_and_commands(culler, slice, copy));
    GpuRange visibles = {0, copy->visible_count * sizeof(Visible)};
    if (!culler->desc.makes_lists) {
        visibles.offset = slice->first_visible * sizeof(Visible);
        return parcel_from_buffer(device, culler->visibles, visibles, &copy->visibles);
    }
    TRY(parcel_from_buffer(device, slice->visibles, visibles, &copy->visibles));
    copy->item_count =
        MIN(slice->pick_capacity, copy->visible_count * DIVIDE_UP(slice->pick_capacity, MAX(capacity, 1)));
    return parcel_from_buffer(device, slice->items, (GpuRange){0, copy->item_count * sizeof(Item)}, &copy->items);
}

tuss_result list_copy_record(const Culler *culler, uint32_t view, uint64_t most_visibles, ListCopy *copy) {
    tuss_device *device = culler->scene->device;
    *copy = (ListCopy){*culler_view(culler, view), view,
                       culler->pass_count,         culler->view_lists,
                       culler->is_on_cpu,          gpu_can(device, TUSS_CAPABILITY_INDIRECT_COUNT)};
    if (culler->desc.makes_lists)
        TRY(note_batches(culler->scene, copy));
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        if (view < slice->first_view || view >= slice->first_view + slice->view_count)
            continue;
        TRY(ARRAY_PUSH(&device->host, copy->slices, (SliceCopy){*slice}));
        TRY(copy_slice(culler, slice, most_visibles, &copy->slices.data[copy->slices.count - 1]));
    }
    return TUSS_OK;
}

/* A slice that has arrived. */
typedef struct Arrival {
    const tuss_host *host;
    const SliceCopy *copy;
    const PassCounts *counts;
    const Visible *visibles;
    const Item *items;
    const char *commands;
    uint64_t visible_count, item_count; /* of all passes and views */
    uint32_t *places;                   /* of each visible in the view's own list */
} Arrival;

static tuss_result unpack_visibles(ListCopy *copy, const Arrival *arrival) {
    for (uint32_t pass = 0, index = 0; pass < copy->pass_count; pass++)
        for (uint32_t end = index + arrival->counts[pass].visibles; index < end; index++) {
            const Visible *visible = &arrival->visibles[index];
            arrival->places[index] = (uint32_t)copy->listed.count;
            if (visible->view != copy->view_index)
                continue;
            tuss_listed listed = {pass, visible->id, visible->key, visible->model_and_flags & INSTANCE_MODEL_MASK,
                                  visible->fade};
            view_point_in_world(&copy->view, affine_point(visible->world_from_model, make3(0, 0, 0)), listed.position);
            TRY(ARRAY_PUSH(arrival->host, copy->visibles, *visible));
            TRY(ARRAY_PUSH(arrival->host, copy->listed, listed));
        }
    return TUSS_OK;
}

static tuss_result unpack_items(ListCopy *copy, const Arrival *arrival) {
    for (const Item *item = arrival->items; item && item < arrival->items + arrival->item_count; item++) {
        uint32_t batch = item->label >> LABEL_LEVEL_BITS;
        if (item->visible >= arrival->visible_count || batch >= copy->batches.count)
            copy->stray_items++;
        else if (arrival->visibles[item->visible].view == copy->view_index)
            TRY(ARRAY_PUSH(arrival->host, copy->items, (tuss_item){arrival->places[item->visible], batch}));
    }
    return TUSS_OK;
}

/* Counted commands lie close together, and only their items say which batch they draw. */
static tuss_result unpack_bucket(ListCopy *copy, const Arrival *arrival, uint32_t pass, uint32_t view_list,
                                 uint32_t number) {
    const Slice *slice = &arrival->copy->slice;
    Bucket bucket = copy->buckets.data[number];
    size_t list = (copy->view_index - slice->first_view) * copy->view_lists + view_list;
    size_t lists_before = (size_t)pass * slice->view_count * copy->view_lists + list;
    const uint32_t *words = (const uint32_t *)(arrival->counts + CULL_MAX_PASSES);
    uint32_t count = bucket.batch_count;
    if (copy->is_counted)
        count = MIN(count, words[slice->command_counts_at + lists_before * copy->buckets.count + number]);
    const GpuDrawCommand *command = (const GpuDrawCommand *)(arrival->commands + pass * slice->command_bytes) +
                                    list * copy->batches.count + bucket.first_batch;
    for (uint32_t i = 0; i < count; i++, command++) {
        uint32_t batch = bucket.first_batch + i;
        if (copy->is_counted && command->first_instance < arrival->item_count)
            batch = MIN(arrival->items[command->first_instance].label >> LABEL_LEVEL_BITS,
                        (uint32_t)copy->batches.count - 1);
        const BatchNote *note = &copy->batches.data[batch];
        if (command->instance_count > 0)
            TRY(ARRAY_PUSH(arrival->host, copy->commands,
                           (tuss_command){pass, batch, note->model, note->part, note->level, view_list & LIST_MIRRORED,
                                          view_list & LIST_FADING, command->index_count, command->instance_count,
                                          command->first_index, command->first_vertex, command->first_instance}));
    }
    return TUSS_OK;
}

static tuss_result unpack_arrival(ListCopy *copy, const Arrival *arrival) {
    TRY(unpack_visibles(copy, arrival));
    TRY(unpack_items(copy, arrival));
    for (uint32_t pass = 0; pass < copy->pass_count; pass++)
        for (uint32_t list = 0; list < copy->view_lists; list++)
            for (uint32_t bucket = 0; bucket < copy->buckets.count; bucket++)
                TRY(unpack_bucket(copy, arrival, pass, list, bucket));
    return TUSS_OK;
}

tuss_result list_copy_unpack(tuss_device *device, ListCopy *copy) {
    copy->is_whole = true;
    copy->stray_items = copy->visibles.count = copy->listed.count = copy->items.count = copy->commands.count = 0;
    for (const SliceCopy *slice = copy->slices.data; slice < copy->slices.data + copy->slices.count; slice++) {
        Arrival arrival = {&device->host,
                           slice,
                           parcel_open(device, &slice->counts),
                           parcel_open(device, &slice->visibles),
                           parcel_open(device, &slice->items),
                           parcel_open(device, &slice->commands)};
        TRY(gpu_take_failure(device));
        for (uint32_t pass = 0; pass < copy->pass_count; pass++) {
            arrival.visible_count += arrival.counts[pass].visibles;
            arrival.item_count += arrival.counts[pass].items;
        }
        if (arrival.visible_count > slice->visible_count || arrival.item_count > slice->item_count) {
            copy->is_whole = false;
            continue;
        }
        if (!(arrival.places = host_allocate(&device->host, arrival.visible_count, sizeof *arrival.places)))
            return TUSS_ERROR_HOST_MEMORY;
        tuss_result result = unpack_arrival(copy, &arrival);
        host_free(&device->host, arrival.places);
        TRY(result);
    }
    return TUSS_OK;
}

void list_copy_free(tuss_device *device, ListCopy *copy) {
    for (size_t i = 0; i < copy->slices.count; i++) {
        parcel_free(device, &copy->slices.data[i].counts);
        parcel_free(device, &copy->slices.data[i].visibles);
        parcel_free(device, &copy->slices.data[i].items);
        parcel_free(device, &copy->slices.data[i].commands);
    }
    ARRAY_FREE(&device->host, copy->slices);
    ARRAY_FREE(&device->host, copy->batches);
    ARRAY_FREE(&device->host, copy->buckets);
    ARRAY_FREE(&device->host, copy->visibles);
    ARRAY_FREE(&device->host, copy->listed);
    ARRAY_FREE(&device->host, copy->items);
    ARRAY_FREE(&device->host, copy->commands);
}
