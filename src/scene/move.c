/* Moves instances, or hands them over to the host's buffer of transforms.
 *
 * A call's moves are checked and packed in groups, and each group is sorted into bins by slot. They are then stored a
 * bin at a time, whose slots fit in a processor's cache. Both steps are split among jobs. */
#include "base/platform.h"
#include "scene/record.h"
#include "scene/slots.h"

#include <inttypes.h>

/* A call with fewer moves has its cells fitted again exactly. One with more only grows them, which is far cheaper. */
enum { MANY_MOVES = 256 };

enum { GROUP_MOVES = 4096, JOB_GROUPS = 4, BIN_LIMIT = 128 };

/* Above a move's number: the jobs have left it for the serial step. */
enum { IS_LEFT = 1 << 15 };

/* Bin 0 has the moves of settled instances. Within a bin they keep the caller's order. */
struct MoveGroup {
    Instance moves[GROUP_MOVES];   /* as a run packs them, with their slots in place of their flags */
    uint16_t numbers[GROUP_MOVES]; /* in the caller's order, from the group's first */
    _Alignas(16) uint16_t starts[BIN_LIMIT + 1];
};

/* What storing a bin's usual moves came to. */
typedef struct Outcome {
    size_t disorder, first_moves;
    bool has_rest;
} Outcome;

typedef struct Moves {
    tuss_scene *scene;
    const tuss_instance *instances;
    const tuss_transform *transforms;
    size_t stride, count;
    size_t group_count, job_count;
    uint32_t bin_shift;
    size_t first_bin, end_bin; /* the others but bin 0 are empty */
    bool notes_first_moves;    /* which are then not usual */
    bool are_sparse;           /* too few for a sweep to fetch their records */
    Outcome outcomes[BIN_LIMIT];
} Moves;

/* Makes room for the settled instances among these to leave. If they are many, all slots stop being settled instead. */
static tuss_result reserve_moves(tuss_scene *scene, size_t count, size_t settled) {
    Order *order = &scene->order;
    bool unsettles = settled > order->settled_slots / 4;
    TRY(slots_reserve(scene, 0, scene->slot_count + (unsettles ? 0 : settled), count));
    TRY(first_moves_reserve(scene, count));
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

static bool is_inside(Cell inner, Cell outer) {
    return inner.min_x >= outer.min_x && inner.min_y >= outer.min_y && inner.min_z >= outer.min_z &&
           inner.max_x <= outer.max_x && inner.max_y <= outer.max_y && inner.max_z <= outer.max_z;
}

static void write_moved(tuss_scene *scene, size_t slot, SlotContent *content) {
    Order *order = &scene->order;
    first_moves_note(scene, slot);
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

/* Half of a Cell: a corner, and then its flags or its largest radius. Positive floats compare as their bits do. */
typedef int32_t Corner VECTOR_OF_BYTES(sizeof(Cell) / 2);

static inline Corner get_corner(const void *words) {
    Corner corner;
    memcpy(&corner, words, sizeof corner);
    return corner;
}

static inline void put_corner(void *words, Corner corner) {
    memcpy(words, &corner, sizeof corner);
}

static inline Corner positive_part(Corner corner) {
    return corner & (corner > 0);
}

/* Grows a cell around a sphere of `reach` metres about the instance's position, and returns whether it had to. Which
 * moves do cannot be predicted, so all take the same steps. */
static inline bool grow_cell(Cell *box, const Instance *instance, float reach, float radius) {
    const Corner axes = {-1, -1, -1, 0};
    int steps = (int)(reach / GRID_STEP) + 3;
    Corner position = get_corner(instance) & axes;
    Corner low = get_corner(&box->min_x);
    Corner high = get_corner(&box->max_x);
    Corner own_high = position + steps;
    own_high[3] = (int32_t)bits_of_float(radius);
    Corner fall = positive_part(low - position + steps) & axes;
    Corner rise = positive_part(own_high - high);
    put_corner(&box->min_x, low - fall);
    put_corner(&box->max_x, high + rise);

    uint64_t growth[2];
    put_corner(growth, fall | rise);
    return growth[0] | growth[1];
}

/* One group's moves in one bin. */
typedef struct Stretch {
    const Instance *moves;
    uint16_t *numbers;
    size_t count;
} Stretch;

static Stretch stretch_of(const Moves *all, size_t index, size_t bin) {
    MoveGroup *group = &all->scene->moves.data[index];
    size_t first = group->starts[bin];
    return (Stretch){group->moves + first, group->numbers + first, group->starts[bin + 1] - first};
}

/* What storing moves changes in the page that holds a bin. */
typedef struct Target {
    const Page *page;
    size_t first_slot; /* of the page */
    Instance *records;
    Group *cells;
    size_t sweep; /* a place in the next bin, whose records are fetched in order, one for each move */
} Target;

/* Stores the moves for which a record is all that changes. It stops at one that gives such a record an unusual
 * transform, since a later move of the same instance must not overtake that, and returns how far it came. */
static size_t store_usual(const Moves *all, Target target, Stretch own, const Instance *next_moves, Outcome *outcome) {
    const uint32_t needed = all->notes_first_moves ? INSTANCE_RESTLESS : 0;
    const ModelNotes *notes = all->scene->catalog.notes.data;
    for (size_t i = 0; i < own.count; i++) {
        prefetch_past(next_moves, i * sizeof(Instance));
        prefetch_past(target.records, (target.sweep + i) * sizeof(Instance));
        const Instance *move = &own.moves[i];
        size_t place = move->model_and_flags - target.first_slot;
        Instance *record = &target.records[place];
        uint32_t flags = record->model_and_flags;
        if ((flags & (INSTANCE_TRANSFORM_FLAGS | INSTANCE_HAS_BOUNDS | needed)) != needed) {
            own.numbers[i] |= IS_LEFT;
            outcome->has_rest = true;
            continue;
        }
        const ModelNotes *model = &notes[flags & INSTANCE_MODEL_MASK];
        if (!size_suits_record(move->scale, model))
            return i;
        if (!(flags & INSTANCE_RESTLESS)) {
            gpu_table_mark_chunk(&target.page->columns[COLUMN_OWNERS], place / (GPU_TABLE_CHUNK / sizeof(uint32_t)));
            outcome->first_moves++;
        }
        Group *cell = &target.cells[place / CELL_INSTANCES];
        outcome->disorder += grow_cell(&cell->box, move, move->scale * model->reach, move->scale * model->radius);
        if (cell->fit == FIT_CURRENT) {
            cell->fit = FIT_GROWN;
            target.page->blocks.data[place / CELL_INSTANCES / BLOCK_CELLS].fit = FIT_STALE;
        }
        *record = *move;
        record->model_and_flags = flags | INSTANCE_RESTLESS;
        gpu_table_mark_chunk(&target.page->columns[COLUMN_INSTANCES], place / (GPU_TABLE_CHUNK / sizeof *record));
    }
    return own.count;
}

static size_t bin_first_slot(const Moves *all, size_t bin) {
    return ((all->scene->order.settled_slots >> all->bin_shift) + bin - 1) << all->bin_shift;
}

VECTORISED static Outcome store_bin(const Moves *all, size_t bin) {
    size_t slot = bin_first_slot(all, bin);
    const Page *page = scene_page(all->scene, slot);
    size_t place = scene_place_in_page(all->scene, slot);
    Target target = {page, slot - place, page->columns[COLUMN_INSTANCES].records, page->cell_groups.data,
                     place + ((size_t)1 << all->bin_shift)};
    Outcome outcome = {0};
    bool has_stopped = false;
    for (size_t group = 0; group < all->group_count; group++) {
        Stretch own = stretch_of(all, group, bin);
        Stretch next = group + 1 < all->group_count ? stretch_of(all, group + 1, bin) : (Stretch){own.moves};
        for (size_t i = 0; all->are_sparse && i < next.count; i++)
            PREFETCH(&target.records[next.moves[i].model_and_flags - target.first_slot]);
        size_t done = has_stopped ? 0 : store_usual(all, target, own, next.moves, &outcome);
        target.sweep += done;
        has_stopped |= done < own.count;
        for (; done < own.count; done++)
            own.numbers[done] |= IS_LEFT;
    }
    outcome.has_rest |= has_stopped;
    return outcome;
}

static void store_bins(void *context, size_t job) {
    Moves *all = context;
    size_t bins = all->end_bin - all->first_bin;
    for (size_t i = job * bins / all->job_count; i < (job + 1) * bins / all->job_count; i++)
        all->outcomes[all->first_bin + i] = store_bin(all, all->first_bin + i);
}

/* Takes the moves whose numbers have the `needed` bits. */
static void store_rest(const Moves *all, size_t bin, uint32_t needed) {
    tuss_scene *scene = all->scene;
    for (size_t index = 0; index < all->group_count; index++) {
        const MoveGroup *group = &scene->moves.data[index];
        for (size_t i = group->starts[bin]; i < group->starts[bin + 1]; i++) {
            if ((group->numbers[i] & needed) != needed)
                continue;
            size_t number = index * GROUP_MOVES + group->numbers[i] % GROUP_MOVES;
            size_t slot = slot_of(scene, all->instances[number]); /* one that is given twice may have left its slot */
            SlotContent content;
            slot_read(scene, slot, &content);
            run_take(scene, group->moves[i], strided_at(all->transforms, all->stride, sizeof *all->transforms, number),
                     &content);
            write_moved(scene, slot, &content);
        }
    }
}

static void store(Moves *all) {
    Order *order = &all->scene->order;
    bool bins_fit_pages = all->bin_shift <= all->scene->page_shift; /* they do, while moves span under 125 pages */
    bool are_many = all->count >= MANY_MOVES && all->first_bin < all->end_bin && bins_fit_pages;
    if (are_many) {
        all->notes_first_moves = first_moves_fit(all->scene, MIN(all->count, order->newcomers));
        all->are_sparse = 2 * all->count < bin_first_slot(all, all->end_bin) - bin_first_slot(all, all->first_bin);
        slots_expect_changes(all->scene, bin_first_slot(all, all->first_bin),
                             MIN(bin_first_slot(all, all->end_bin), all->scene->slot_count), COLUMN_OWNERS);
        all->job_count = MIN(all->job_count, all->end_bin - all->first_bin);
        host_run_jobs(&all->scene->device->host, store_bins, all, all->job_count);
    }
    store_rest(all, 0, 0);
    for (size_t bin = all->first_bin; bin < all->end_bin; bin++) {
        order->disorder += all->outcomes[bin].disorder;
        order->newcomers -= all->outcomes[bin].first_moves;
        if (!are_many || all->outcomes[bin].has_rest)
            store_rest(all, bin, are_many ? IS_LEFT : 0);
    }
}

/* Says where each bin starts, given each move's. */
static void lay_out_bins(MoveGroup *group, const uint8_t *bins, size_t count) {
    memset(group->starts, 0, sizeof group->starts);
    for (size_t i = 0; i < count; i++) {
        PREFETCH(&group->moves[i]);
        group->starts[bins[i] + 1]++;
    }
    for (size_t bin = 0; bin < BIN_LIMIT; bin++)
        group->starts[bin + 1] += group->starts[bin];
}

/* While it packs, it fetches the next group's ids. */
VECTORISED static tuss_result pack_group(const tuss_scene *scene, const Moves *all, size_t first, MoveGroup *group) {
    const IdPool pool = scene->instances;
    const uint32_t settled = (uint32_t)scene->order.settled_slots;
    const uint32_t shift = all->bin_shift;
    const size_t count = MIN(all->count - first, GROUP_MOVES);
    const tuss_instance *instances = all->instances + first;
    const tuss_instance *later = instances + MIN(all->count - first - count, GROUP_MOVES);
    uint32_t slots[GROUP_MOVES];
    for (size_t i = 0; i < count; i++) {
        if (!id_pool_holds(&pool, instances[i].index, instances[i].generation))
            return check_instance(scene, all->instances, first + i);
        slots[i] = pool.entries.data[instances[i].index].value;
    }
    uint8_t bins[GROUP_MOVES];
    for (size_t i = 0; i < count; i++)
        bins[i] = (uint8_t)(slots[i] < settled ? 0 : 1 + (slots[i] >> shift) - (settled >> shift));
    lay_out_bins(group, bins, count);

    uint16_t places[BIN_LIMIT];
    memcpy(places, group->starts, sizeof places);
    for (size_t start = 0; start < count; start += RUN_LENGTH) {
        PackedRun run;
        TRY(run_pack(scene, all->transforms, all->stride, first + start, all->count, &run));
        for (size_t i = start; i < MIN(start + RUN_LENGTH, count); i++) {
            id_pool_prefetch(&pool, later[i].index);
            size_t place = places[bins[i]]++;
            group->numbers[place] = (uint16_t)i;
            memcpy(&group->moves[place], run.words[i - start], sizeof(Instance));
            group->moves[place].model_and_flags = slots[i];
        }
    }
    return TUSS_OK;
}

static tuss_result pack_groups(const tuss_scene *scene, void *context, size_t job) {
    const Moves *all = context;
    for (size_t group = job * JOB_GROUPS; group < MIN((job + 1) * JOB_GROUPS, all->group_count); group++)
        TRY(pack_group(scene, all, group * GROUP_MOVES, &scene->moves.data[group]));
    return TUSS_OK;
}

/* Also counts the settled instances. */
static tuss_result pack(Moves *all, size_t *settled) {
    const tuss_scene *scene = all->scene;
    all->bin_shift = SLOT_RUN_SHIFT;
    while (((scene->slot_count - scene->order.settled_slots) >> all->bin_shift) + 3 > BIN_LIMIT)
        all->bin_shift++;
    TRY(check_in_jobs(scene, pack_groups, all, all->job_count));
    all->first_bin = BIN_LIMIT;
    all->end_bin = 1;
    *settled = 0;
    for (const MoveGroup *group = scene->moves.data; group < scene->moves.data + all->group_count; group++) {
        *settled += group->starts[1];
        while (all->first_bin > 1 && group->starts[all->first_bin] > group->starts[1])
            all->first_bin--;
        while (group->starts[all->end_bin] < group->starts[BIN_LIMIT])
            all->end_bin++;
    }
    return TUSS_OK;
}

tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances, const tuss_transform *transforms,
                               size_t stride, size_t count) {
    TRY(check_array(scene, instances, count, "instances"));
    TRY(check_array(scene, transforms, count, "transforms"));
    size_t groups = DIVIDE_UP(count, GROUP_MOVES);
    Moves all = {scene, instances, transforms, stride, count, groups, DIVIDE_UP(groups, JOB_GROUPS)};
    TRY(ARRAY_RESERVE(&scene->device->host, scene->moves, groups));
    size_t settled;
    TRY(pack(&all, &settled));
    TRY(reserve_moves(scene, count, settled));
    if (settled > 0 && scene->order.settled_slots == 0) /* they stay where they are, and so have other bins */
        (void)pack(&all, &settled);
    store(&all);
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
