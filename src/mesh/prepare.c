/* Spreads the building of many models over jobs. A small model is built whole in one job. Large ones go in batches,
 * a level at a time, with one job for each group of each model. */
#include "mesh/build.h"

#include "mesh/apart.h"
#include "mesh/scratch.h"
#include "mesh/tuning.h"

#include <stdatomic.h>

#define TASK "Preparing meshes"

/* Progress counts the triangles that have gone through a group. All levels hold about this many for each of level 0. */
enum { WORK_PER_TRIANGLE = 3, PROGRESS_STEPS = 500 };

/* One model. */
typedef struct Order {
    size_t triangle_count;
    size_t work_left;
    uint8_t key[16];
    bool is_bad;
    size_t first_piece; /* if its parts are built apart */
} Order;

typedef struct Preparation {
    const tuss_host *host;
    const tuss_cache *cache; /* NULL if there is none */
    tuss_path path;
    const MeshSource *sources;
    PreparedMesh *prepared;
    Order *orders;
    uint64_t total_work;
    _Atomic uint64_t done_work;
    _Atomic tuss_result result; /* after a failure, jobs do nothing */
} Preparation;

typedef struct Member {
    size_t model;
    Build build; /* it has no levels before it starts and after it ends */
} Member;

typedef struct Task {
    Member *member;
    size_t index; /* of a group or a probe */
    size_t work;
} Task;

typedef struct Batch Batch;
typedef tuss_result Step(Batch *batch, const Task *task);

struct Batch {
    Preparation *all;
    Member *members;
    size_t member_count;
    bool is_in_job; /* then it may start no others */
    ARRAY(Task) tasks;
    Step *step;
};

static void note_result(Preparation *all, tuss_result result) {
    tuss_result none = TUSS_OK;
    if (result != TUSS_OK)
        atomic_compare_exchange_strong(&all->result, &none, result);
}

static size_t take_work(Order *order, size_t wanted) {
    size_t work = MIN(order->work_left, wanted);
    order->work_left -= work;
    return work;
}

static void report_work(Preparation *all, size_t work) {
    uint64_t before = atomic_fetch_add(&all->done_work, work);
    uint64_t step = all->total_work / PROGRESS_STEPS + 1;
    if (before / step != (before + work) / step)
        host_progress(all->host, TASK, before + work, all->total_work);
}

static bool uses_cache(const Preparation *all, size_t model) {
    return all->cache && all->orders[model].triangle_count >= LEAST_CACHED_TRIANGLES;
}

static void deliver(Preparation *all, size_t model, Block *block) {
    all->prepared[model] = block_view(block);
    report_work(all, take_work(&all->orders[model], SIZE_MAX));
}

static void store_and_deliver(Preparation *all, size_t model, Block *block) {
    if (uses_cache(all, model))
        block_store(all->cache, all->orders[model].key, block);
    deliver(all, model, block);
}

static tuss_result start_step(Batch *batch, const Task *task) {
    task->member->build = (Build){.host = batch->all->host, .path = batch->all->path};
    return build_start(&task->member->build, &batch->all->sources[task->member->model]);
}

static tuss_result probe_step(Batch *batch, const Task *task) {
    (void)batch;
    return build_probe(&task->member->build, task->index);
}

static tuss_result group_step(Batch *batch, const Task *task) {
    TRY(build_group(&task->member->build, task->index));
    report_work(batch->all, task->work);
    return TUSS_OK;
}

static tuss_result advance_step(Batch *batch, const Task *task) {
    Block *block = NULL;
    size_t model = task->member->model;
    TRY(build_advance(&task->member->build, &block));
    if (!block)
        return TUSS_OK;
    build_free(&task->member->build);
    store_and_deliver(batch->all, model, block);
    return TUSS_OK;
}

static void run_task(void *context, size_t index) {
    Batch *batch = context;
    if (batch->all->result == TUSS_OK)
        note_result(batch->all, batch->step(batch, &batch->tasks.data[index]));
}

static tuss_result list_tasks(Batch *batch, Member *member, Step *step) {
    Build *build = &member->build;
    if (step != start_step && build->levels.count == 0)
        return TUSS_OK;
    size_t count = step == group_step   ? build_level(build)->group_count
                   : step == probe_step ? build_probe_count(build)
                                        : 1;
    if (step == group_step)
        build_settle_cost(build);
    for (size_t index = 0; index < count; index++) {
        size_t triangles = step == group_step ? build_level(build)->groups[index].member_triangles : 0;
        size_t wanted = build_reduces(build) ? triangles : triangles / 8; /* cutting up is quick */
        Task task = {member, index, take_work(&batch->all->orders[member->model], wanted)};
        TRY(ARRAY_PUSH(batch->all->host, batch->tasks, task));
    }
    return TUSS_OK;
}

/* Takes one step with every model that is not finished. */
static tuss_result run_step(Batch *batch, Step *step) {
    batch->step = step;
    batch->tasks.count = 0;
    for (size_t i = 0; i < batch->member_count; i++)
        TRY(list_tasks(batch, &batch->members[i], step));
    if (batch->is_in_job)
        for (size_t index = 0; index < batch->tasks.count; index++)
            run_task(batch, index);
    else
        host_run_jobs(batch->all->host, run_task, batch, batch->tasks.count);
    return batch->all->result;
}

static tuss_result run_levels(Batch *batch) {
    TRY(run_step(batch, start_step));
    while (batch->tasks.count > 0) {
        TRY(run_step(batch, probe_step));
        TRY(run_step(batch, group_step));
        TRY(run_step(batch, advance_step));
    }
    return TUSS_OK;
}

static void run_batch(Preparation *all, Member *members, size_t count, bool is_in_job) {
    Batch batch = {.all = all, .members = members, .member_count = count, .is_in_job = is_in_job};
    note_result(all, run_levels(&batch));
    for (size_t i = 0; i < count; i++)
        build_free(&members[i].build);
    ARRAY_FREE(all->host, batch.tasks);
}

/* What is in the cache was checked before it was stored. */
static void look_up_model(void *context, size_t model) {
    Preparation *all = context;
    Block *block = NULL;
    if (uses_cache(all, model)) {
        block_key(&all->sources[model], all->path, all->orders[model].key);
        block = block_load(all->host, all->cache, all->orders[model].key);
    }
    if (block)
        deliver(all, model, block);
    else
        all->orders[model].is_bad = source_check_values(NULL, &all->sources[model], model) != TUSS_OK;
}

static void build_small_model(void *context, size_t model) {
    Preparation *all = context;
    Member member = {.model = model};
    if (all->result == TUSS_OK && !all->prepared[model].memory && all->orders[model].triangle_count <= SMALL_TRIANGLES)
        run_batch(all, &member, 1, true);
}

static void build_large_models(Preparation *all, size_t count) {
    ARRAY(Member) members = {0};
    size_t triangle_count = 0;
    for (size_t model = 0; model < count && all->result == TUSS_OK; model++) {
        if (!all->prepared[model].memory) {
            note_result(all, ARRAY_PUSH(all->host, members, (Member){.model = model}));
            triangle_count += all->orders[model].triangle_count;
        }
        if (members.count > 0 && (triangle_count >= BATCH_TRIANGLES || model + 1 == count)) {
            run_batch(all, members.data, members.count, false);
            members.count = 0;
            triangle_count = 0;
        }
    }
    ARRAY_FREE(all->host, members);
}

static void build_models(Preparation *all, size_t count) {
    host_run_jobs(all->host, build_small_model, all, count);
    build_large_models(all, count);
}

/* The chains whose parts are apart. Each part is a piece, which is built as a model of its own. */
typedef struct Parting {
    Preparation *all;
    Preparation pieces;
    Piece *details;
    MeshSource *sources;
} Parting;

static bool needs_parting(const Preparation *all, size_t model) {
    return all->result == TUSS_OK && all->path == TUSS_PATH_LISTS && all->sources[model].parts_apart &&
           all->sources[model].mesh_count > 1 && !all->prepared[model].memory;
}

static void part_model(void *context, size_t model) {
    Parting *parting = context;
    Preparation *all = parting->all;
    if (!needs_parting(all, model))
        return;
    const MeshSource *source = &all->sources[model];
    size_t first = all->orders[model].first_piece;
    note_result(all, apart_split(all->host, source, parting->details + first, parting->sources + first));
    for (size_t i = 0; i < source->mesh_count; i++) {
        size_t triangles = source_corner_count(&source->meshes[i]) / 3;
        parting->pieces.orders[first + i] = (Order){
            .triangle_count = triangles, .work_left = take_work(&all->orders[model], WORK_PER_TRIANGLE * triangles)};
    }
}

static void join_model(void *context, size_t model) {
    Parting *parting = context;
    Preparation *all = parting->all;
    if (!needs_parting(all, model))
        return;
    Block *block = NULL;
    const PreparedMesh *pieces = parting->pieces.prepared + all->orders[model].first_piece;
    note_result(all, apart_join(all->host, pieces, all->sources[model].part_count, &block));
    if (block)
        store_and_deliver(all, model, block);
}

static tuss_result build_pieces(Scratch *scratch, Preparation *all, size_t count, size_t piece_count) {
    Parting parting = {all, {.host = all->host, .path = all->path, .total_work = all->total_work}};
    TRY(SCRATCH_NEW(scratch, parting.details, piece_count));
    TRY(SCRATCH_NEW(scratch, parting.sources, piece_count));
    TRY(SCRATCH_NEW(scratch, parting.pieces.orders, piece_count));
    TRY(SCRATCH_NEW(scratch, parting.pieces.prepared, piece_count));
    host_run_jobs(all->host, part_model, &parting, count);
    parting.pieces.sources = parting.sources;
    parting.pieces.result = all->result;
    parting.pieces.done_work = all->done_work;
    build_models(&parting.pieces, piece_count);
    all->done_work = parting.pieces.done_work;
    note_result(all, parting.pieces.result);
    host_run_jobs(all->host, join_model, &parting, count);
    for (size_t i = 0; i < piece_count; i++) {
        host_free(all->host, parting.details[i].pinned);
        mesh_free(all->host, &parting.pieces.prepared[i]);
    }
    return TUSS_OK;
}

static void build_parted_models(Preparation *all, size_t count) {
    size_t piece_count = 0;
    for (size_t model = 0; model < count; model++) {
        all->orders[model].first_piece = piece_count;
        piece_count += needs_parting(all, model) ? all->sources[model].mesh_count : 0;
    }
    Scratch scratch = {.host = all->host};
    if (piece_count > 0)
        note_result(all, build_pieces(&scratch, all, count, piece_count));
    scratch_free(&scratch);
}

static tuss_result prepare_all(Preparation *all, size_t count) {
    for (size_t model = 0; model < count; model++) {
        Order *order = &all->orders[model];
        TRY(source_check_counts(all->host, &all->sources[model], model, &order->triangle_count));
        order->work_left = WORK_PER_TRIANGLE * order->triangle_count + 1;
        all->total_work += order->work_left;
    }
    all->total_work++; /* only the last report may say that all is done */
    host_run_jobs(all->host, look_up_model, all, count);
    for (size_t model = 0; model < count; model++)
        if (all->orders[model].is_bad) /* checked again with a log, so that only the first fault is named */
            note_result(all,
                        all->result == TUSS_OK ? source_check_values(all->host, &all->sources[model], model) : TUSS_OK);
    build_parted_models(all, count);
    build_models(all, count);
    if (all->done_work > 0 || all->result == TUSS_OK)
        host_progress(all->host, TASK, all->total_work, all->total_work);
    return all->result;
}

tuss_result mesh_prepare(const tuss_host *host, const tuss_cache *cache, tuss_path path, const MeshSource *sources,
                         size_t count, PreparedMesh *prepared) {
    for (size_t model = 0; model < count; model++)
        prepared[model] = (PreparedMesh){0};
    if (path != TUSS_PATH_LISTS && path != TUSS_PATH_CLUSTERS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "path is %d, which is neither lists nor clusters", (int)path);
    if (count == 0)
        return TUSS_OK;
    Preparation all = {.host = host,
                       .cache = cache && cache->load && cache->store ? cache : NULL,
                       .path = path,
                       .sources = sources,
                       .prepared = prepared,
                       .orders = host_allocate_zeroed(host, count, sizeof *all.orders)};
    tuss_result result = all.orders ? prepare_all(&all, count) : TUSS_ERROR_HOST_MEMORY;
    for (size_t model = 0; result != TUSS_OK && model < count; model++)
        mesh_free(host, &prepared[model]);
    for (size_t model = 0; result == TUSS_OK && model < count; model++)
        prepared[model].has_own_levels = sources[model].level_count > 0;
    host_free(host, all.orders);
    return result;
}

void mesh_free(const tuss_host *host, PreparedMesh *prepared) {
    host_free(host, prepared->memory);
    *prepared = (PreparedMesh){0};
}
