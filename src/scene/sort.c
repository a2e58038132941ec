/* Sorts slots as a k-d tree: a run is split near its middle, across its longest side, on a boundary between pages,
 * regions, blocks or cells. Unlike a space-filling curve, that leaves no cell with a jump in it. */
#include "scene/slots.h"

#include "base/platform.h"

#include <string.h>

_Static_assert(sizeof(Box) <= sizeof(Instance), "no column is wider than the first");

enum {
    JOB_SLOTS = 16384, /* below this, a run is not worth a job of its own */
    MAX_RUNS = 32,
    SAMPLE_POINTS = 128,
    SAMPLE_MARGIN = 3,
};

typedef struct Point {
    int32_t position[3];
    uint32_t slot; /* where the instance was */
} Point;

typedef struct Run {
    size_t first, end; /* slots */
} Run;

/* The live instances among one job's slots: first how many, and then where their points go. */
typedef struct Share {
    size_t still, restless; /* unless the sort settles them, all count as restless */
    size_t affines;
} Share;

typedef struct Sort {
    tuss_scene *scene;
    size_t first, count;
    bool settles;
    Share *shares;
    Point *points;         /* point i goes to slot `first` + i */
    size_t restless_first; /* the slot from which moved instances go, apart from the others */
    Column column;         /* being moved, ... */
    char *gathered;        /* ... through this */
    Affine *affines;       /* while they are in no page */
    Run runs[2 * MAX_RUNS];
    size_t run_count;
    bool finishes; /* the jobs sort their runs whole, and do not just split them */
} Sort;

static Point locate(const tuss_scene *scene, size_t slot) {
    const Instance *instance = scene_instance(scene, slot);
    uint32_t flags = instance->model_and_flags;

    /* Nothing is known of where driven instances are. They go together, in the order of their transforms. */
    if (flags & INSTANCE_DRIVEN)
        return (Point){{INT32_MIN + (int32_t)(instance->rotation_low / 2)}, (uint32_t)slot};

    /* A model's origin is near enough to its middle, if it lies within half its radius of that. */
    const ModelNotes *model = scene_model_notes(scene, flags);
    if (!(flags & INSTANCE_HAS_BOUNDS) && model->reach <= 1.5f * model->radius)
        return (Point){{instance->x, instance->y, instance->z}, (uint32_t)slot};
    Cell box = slot_cell(scene, slot);
    return (Point){{box.min_x / 2 + box.max_x / 2, box.min_y / 2 + box.max_y / 2, box.min_z / 2 + box.max_z / 2},
                   (uint32_t)slot};
}

/* Only counts, until there are points. */
static void list_points(void *context, size_t job) {
    const Sort *sort = context;
    Share share = sort->shares[job];
    size_t first = sort->first + job * JOB_SLOTS;
    for (size_t slot = first; slot < MIN(first + JOB_SLOTS, sort->scene->slot_count); slot++) {
        uint32_t flags = scene_instance(sort->scene, slot)->model_and_flags;
        if (!(flags & INSTANCE_LIVE))
            continue;
        size_t place = sort->settles && !(flags & INSTANCE_RESTLESS) ? share.still++ : share.restless++;
        share.affines += (flags & INSTANCE_AFFINE) != 0;
        if (sort->points)
            sort->points[place] = locate(sort->scene, slot);
    }
    sort->shares[job] = share;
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
        char point[sizeof(Point)]; /* in one piece: a load must wait for stores that each wrote a part of it */
        memcpy(point, &points[i], sizeof point);
        points[i] = points[below];
        memcpy(&points[below], point, sizeof point);
        below += is_below;
    }
    return below;
}

static const Point *pick_point(const Point *points, size_t count, uint64_t *random) {
    *random = *random * 6364136223846793005u + 1442695040888963407u;
    return &points[(*random >> 32) * count >> 32];
}

static void select_lowest(Point *points, size_t count, size_t wanted, int axis);

/* Among many points, a sample gives one just on the larger side of `wanted`, so that the next round has little left.
 * Among few, it is the median of three. */
static int32_t choose_pivot(const Point *points, size_t count, size_t wanted, int axis, uint64_t *random) {
    Point sample[SAMPLE_POINTS];
    size_t size = count >= 16 * SAMPLE_POINTS ? SAMPLE_POINTS : 3;
    for (size_t i = 0; i < size; i++)
        sample[i] = *pick_point(points, count, random);
    if (size == 3) {
        int32_t a = sample[0].position[axis];
        int32_t b = sample[1].position[axis];
        return MAX(MIN(a, b), MIN(MAX(a, b), sample[2].position[axis]));
    }
    size_t rank = wanted * size / count;
    rank = rank < size / 2 ? rank + SAMPLE_MARGIN : rank - SAMPLE_MARGIN;
    select_lowest(sample, size, rank, axis);
    int32_t pivot = INT32_MIN;
    for (size_t i = 0; i < rank; i++)
        pivot = MAX(pivot, sample[i].position[axis]);
    return pivot;
}

/* Hoare's selection: afterwards, none of the first `wanted` points lies past any of the others. */
static void select_lowest(Point *points, size_t count, size_t wanted, int axis) {
    uint64_t random = count;
    while (wanted > 0 && wanted < count) {
        int32_t pivot = choose_pivot(points, count, wanted, axis, &random);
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
    const Run zones[] = {{sort->first, sort->restless_first}, {sort->restless_first, sort->first + sort->count}};
    for (size_t i = 0; i < COUNT_OF(zones); i++)
        if (zones[i].first < zones[i].end)
            sort->runs[sort->run_count++] = zones[i];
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

static void gather_column(void *context, size_t job) {
    const Sort *sort = context;
    size_t size = sort->scene->pages.data[0].columns[sort->column].record_size;
    for (size_t i = job * JOB_SLOTS; i < MIN((job + 1) * JOB_SLOTS, sort->count); i++) {
        const char *ahead = scene_record(sort->scene, sort->column, sort->points[MIN(i + 16, sort->count - 1)].slot);
        PREFETCH(ahead);
        PREFETCH(ahead + size - 1);
        const void *record = scene_record(sort->scene, sort->column, sort->points[i].slot);
        if (size == sizeof(uint32_t))
            memcpy(sort->gathered + i * size, record, sizeof(uint32_t));
        else
            memcpy(sort->gathered + i * size, record, size);
    }
}

static void replace_column(void *context, size_t job) {
    const Sort *sort = context;
    size_t size = sort->scene->pages.data[0].columns[sort->column].record_size;
    size_t end = MIN((job + 1) * JOB_SLOTS, sort->count);
    for (size_t i = job * JOB_SLOTS, count; i < end; i += count) {
        count = MIN(end - i, CELL_INSTANCES - (sort->first + i) % CELL_INSTANCES);
        memcpy(scene_record(sort->scene, sort->column, sort->first + i), sort->gathered + i * size, count * size);
    }
    for (size_t i = job * JOB_SLOTS; sort->column == COLUMN_OWNERS && i < end; i++)
        sort->scene->instances.entries.data[((const uint32_t *)sort->gathered)[i]].value = (uint32_t)(sort->first + i);
}

/* An affine belongs to its instance's page, so all are taken out before the instances move, and put back after. */
static void shift_affines(const Sort *sort, size_t end, bool puts_back) {
    uint32_t taken = 0;
    for (size_t slot = sort->first; slot < end; slot++) {
        Instance *instance = scene_record(sort->scene, COLUMN_INSTANCES, slot);
        if (!(instance->model_and_flags & INSTANCE_AFFINE))
            continue;
        if (puts_back) {
            instance->rotation_low =
                page_take_affine(scene_page(sort->scene, slot), &sort->affines[instance->rotation_low]);
        } else {
            sort->affines[taken] = slot_affine(sort->scene, slot);
            page_release_affine(scene_page(sort->scene, slot), instance->rotation_low);
            instance->rotation_low = taken++;
        }
    }
}

static void move_slots(Sort *sort) {
    tuss_scene *scene = sort->scene;
    size_t old_end = scene->slot_count;
    size_t end = sort->first + sort->count;
    for (sort->column = 0; sort->column < COLUMN_COUNT; sort->column++)
        if (scene->has_column[sort->column]) {
            host_run_jobs(&scene->device->host, gather_column, sort, DIVIDE_UP(sort->count, JOB_SLOTS));
            host_run_jobs(&scene->device->host, replace_column, sort, DIVIDE_UP(sort->count, JOB_SLOTS));
        }
    for (size_t slot = end; slot < MIN(old_end, ROUND_UP(end, CELL_INSTANCES)); slot++)
        *(Instance *)scene_record(scene, COLUMN_INSTANCES, slot) = (Instance){0};
    slots_resize(scene, end);

    /* If cells were given up, the boxes above the last one that is left must shrink. */
    size_t first = MIN(sort->first, end - (end > 0));
    for (size_t slot = first - first % CELL_INSTANCES; slot < end; slot += CELL_INSTANCES) {
        Page *page = scene_page(scene, slot);
        size_t place = scene_place_in_page(scene, slot);
        size_t kept = first - MIN(first, slot);
        page_mark_cell(page, place / CELL_INSTANCES, FIT_STALE);
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            if (scene->has_column[column])
                gpu_table_edit(&page->columns[column], place + kept, MIN(CELL_INSTANCES, old_end - slot) - kept);
    }
}

/* Turns the shares' counts into places, and returns how many instances have an affine. */
static size_t place_shares(Sort *sort, size_t count) {
    Share next = {0};
    for (size_t i = 0; i < count; i++)
        next.restless += sort->shares[i].still;
    sort->restless_first = sort->first + next.restless;
    for (size_t i = 0; i < count; i++) {
        Share own = sort->shares[i];
        sort->shares[i] = next;
        next = (Share){next.still + own.still, next.restless + own.restless, next.affines + own.affines};
    }
    sort->count = next.restless;
    return next.affines;
}

static tuss_result run_sort(Sort *sort) {
    tuss_scene *scene = sort->scene;
    const tuss_host *host = &scene->device->host;
    size_t jobs = DIVIDE_UP(scene->slot_count - sort->first, JOB_SLOTS);
    if (!(sort->shares = host_allocate_zeroed(host, jobs, sizeof *sort->shares)))
        return TUSS_ERROR_HOST_MEMORY;
    host_run_jobs(host, list_points, sort, jobs);
    size_t affine_count = place_shares(sort, jobs);
    if (!(sort->points = host_allocate(host, sort->count, sizeof *sort->points)) ||
        !(sort->gathered = host_allocate(host, sort->count, sizeof(Instance))) ||
        !(sort->affines = host_allocate(host, affine_count, sizeof *sort->affines)))
        return TUSS_ERROR_HOST_MEMORY;
    TRY(slots_reserve(scene, sort->first, scene->slot_count, affine_count));

    host_run_jobs(host, list_points, sort, jobs);
    sort_points(sort);
    if (affine_count > 0)
        shift_affines(sort, scene->slot_count, false);
    move_slots(sort);
    if (affine_count > 0)
        shift_affines(sort, scene->slot_count, true);
    if (sort->settles)
        scene->order.settled_slots = sort->restless_first;
    return TUSS_OK;
}

tuss_result slots_sort(tuss_scene *scene, size_t first, bool settles) {
    Sort sort = {.scene = scene, .first = first, .settles = settles};
    tuss_result result = run_sort(&sort);
    host_free(&scene->device->host, sort.shares);
    host_free(&scene->device->host, sort.points);
    host_free(&scene->device->host, sort.gathered);
    host_free(&scene->device->host, sort.affines);
    return result;
}
