/* Sorts slots as a k-d tree: a run is split near its middle, across its longest side, on a boundary between pages,
 * regions, blocks or cells. Unlike a space-filling curve, that leaves no cell with a jump in it. */
#include "scene/slots.h"

enum {
    JOB_SLOTS = 16384, /* below this, a run is not worth a job of its own */
    MAX_RUNS = 256,
};

typedef struct Point {
    int32_t position[3];
    uint32_t slot; /* where the instance was */
} Point;

typedef struct Run {
    size_t first, end; /* slots */
} Run;

typedef struct Moved {
    Instance instance; /* with INSTANCE_AFFINE, `rotation_low` indexes Sort.affines */
    uint32_t id, owner;
} Moved;

typedef struct Sort {
    tuss_scene *scene;
    size_t first, count;
    Point *points; /* point i goes to slot `first` + i */
    Moved *moved;  /* by old slot, from `first` */
    Affine *affines;
    Run runs[MAX_RUNS];
    size_t run_count;
    bool finishes; /* the jobs sort their runs whole, and do not just split them */
} Sort;

static void locate_points(void *context, size_t job) {
    const Sort *sort = context;
    for (size_t i = job * JOB_SLOTS; i < MIN((job + 1) * JOB_SLOTS, sort->count); i++) {
        Point *point = &sort->points[i];
        Cell box = slot_cell(sort->scene, point->slot);
        point->position[0] = box.min_x / 2 + box.max_x / 2;
        point->position[1] = box.min_y / 2 + box.max_y / 2;
        point->position[2] = box.min_z / 2 + box.max_z / 2;
    }
}

static int longest_axis(const Point *points, size_t count) {
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    int32_t high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    size_t step = 1 + count / 128;
    for (size_t i = 0; i < count; i += step)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], points[i].position[axis]);
            high[axis] = MAX(high[axis], points[i].position[axis]);
        }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if ((int64_t)high[axis] - low[axis] > (int64_t)high[longest] - low[longest])
            longest = axis;
    return longest;
}

/* Moves the points below `limit` to the front, with no branch to mispredict, and counts them. */
static size_t partition(Point *points, size_t count, int axis, int64_t limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_below = points[i].position[axis] < limit;
        Point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += is_below;
    }
    return below;
}

static int32_t choose_pivot(const Point *points, size_t count, int axis, uint64_t *random) {
    int32_t sample[3];
    for (int i = 0; i < 3; i++) {
        *random = *random * 6364136223846793005u + 1442695040888963407u;
        sample[i] = points[(*random >> 32) * count >> 32].position[axis];
    }
    return MAX(MIN(sample[0], sample[1]), MIN(MAX(sample[0], sample[1]), sample[2]));
}

/* Hoare's selection: afterwards, none of the first `wanted` points lies past any of the others. */
static void select_lowest(Point *points, size_t count, size_t wanted, int axis) {
    uint64_t random = count;
    while (wanted > 0 && wanted < count) {
        int32_t pivot = choose_pivot(points, count, axis, &random);
        size_t below = partition(points, count, axis, pivot);
        if (below == 0) {
            below = partition(points, count, axis, (int64_t)pivot + 1);
            if (wanted <= below)
                return;
        }
        if (wanted <= below) {
            count = below;
        } else {
            points += below;
            count -= below;
            wanted -= below;
        }
    }
}

/* The slot at which a run is split, or 0 if it lies in one cell. */
static size_t find_middle(const tuss_scene *scene, Run run) {
    size_t page = (size_t)1 << scene->page_shift;
    size_t block = CELL_INSTANCES * BLOCK_CELLS;
    const size_t units[] = {page, MIN(page, block * REGION_BLOCKS), MIN(page, block), CELL_INSTANCES};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t middle = (run.first + run.end + units[i]) / (2 * units[i]) * units[i];
        if (run.first < middle && middle < run.end)
            return middle;
    }
    return 0;
}

static void split(const Sort *sort, Run run) {
    size_t middle = find_middle(sort->scene, run);
    if (middle == 0)
        return;
    Point *points = sort->points + (run.first - sort->first);
    size_t count = run.end - run.first;
    select_lowest(points, count, middle - run.first, longest_axis(points, count));
    if (sort->finishes) {
        split(sort, (Run){run.first, middle});
        split(sort, (Run){middle, run.end});
    }
}

static void split_job(void *context, size_t index) {
    const Sort *sort = context;
    split(sort, sort->runs[index]);
}

/* Splits the top of the tree a level at a time, until there are runs enough to keep all threads busy. */
static void sort_points(Sort *sort) {
    sort->runs[0] = (Run){sort->first, sort->first + sort->count};
    sort->run_count = 1;
    for (size_t ways = 1; !sort->finishes; ways *= 2) {
        sort->finishes = ways == MAX_RUNS || sort->count / ways < JOB_SLOTS;
        host_run_jobs(&sort->scene->device->host, split_job, sort, sort->run_count);
        for (size_t i = sort->run_count; !sort->finishes && i-- > 0;) {
            size_t middle = find_middle(sort->scene, sort->runs[i]);
            if (middle != 0) {
                sort->runs[sort->run_count++] = (Run){middle, sort->runs[i].end};
                sort->runs[i].end = middle;
            }
        }
    }
}

static void take_out(const Sort *sort) {
    tuss_scene *scene = sort->scene;
    uint32_t affine_count = 0;
    for (size_t slot = sort->first; slot < scene->owners.count; slot++) {
        Moved *moved = &sort->moved[slot - sort->first];
        *moved = (Moved){*scene_instance(scene, slot), slot_id(scene, slot), scene->owners.data[slot]};
        if (moved->instance.model_and_flags & INSTANCE_AFFINE) {
            sort->affines[affine_count] = slot_affine(scene, slot);
            moved->instance.rotation_low = affine_count++;
        }
        slot_clear(scene, slot);
    }
}

static void put_back(const Sort *sort) {
    tuss_scene *scene = sort->scene;
    slots_resize(scene, sort->first + sort->count);
    for (size_t i = 0; i < sort->count; i++) {
        const Moved *moved = &sort->moved[sort->points[i].slot - sort->first];
        SlotContent content;
        content.instance = moved->instance;
        content.id = moved->id;
        if (moved->instance.model_and_flags & INSTANCE_AFFINE)
            content.affine = sort->affines[moved->instance.rotation_low];
        slot_write(scene, sort->first + i, &content);
        scene->owners.data[sort->first + i] = moved->owner;
        scene->instances.entries.data[moved->owner].value = (uint32_t)(sort->first + i);
    }
}

static tuss_result run_sort(Sort *sort) {
    tuss_scene *scene = sort->scene;
    const tuss_host *host = &scene->device->host;
    size_t end = scene->owners.count;
    if (!(sort->points = host_allocate(host, end - sort->first, sizeof *sort->points)))
        return TUSS_ERROR_HOST_MEMORY;
    size_t affine_count = 0;
    for (size_t slot = sort->first; slot < end; slot++) {
        uint32_t flags = scene_instance(scene, slot)->model_and_flags;
        affine_count += (flags & INSTANCE_AFFINE) != 0;
        if (flags & INSTANCE_LIVE)
            sort->points[sort->count++].slot = (uint32_t)slot;
    }
    if (!(sort->moved = host_allocate(host, end - sort->first, sizeof *sort->moved)) ||
        !(sort->affines = host_allocate(host, affine_count, sizeof *sort->affines)))
        return TUSS_ERROR_HOST_MEMORY;
    TRY(slots_reserve(scene, sort->first, end, affine_count));

    host_run_jobs(host, locate_points, sort, DIVIDE_UP(sort->count, JOB_SLOTS));
    sort_points(sort);
    take_out(sort);
    put_back(sort);
    return TUSS_OK;
}

tuss_result slots_sort(tuss_scene *scene, size_t first) {
    Sort sort = {.scene = scene, .first = first};
    tuss_result result = run_sort(&sort);
    host_free(&scene->device->host, sort.points);
    host_free(&scene->device->host, sort.moved);
    host_free(&scene->device->host, sort.affines);
    return result;
}
