/* Builds the draw lists on the CPU, for devices without compute: the same choice of levels, count, prefix sum and
 * scatter. */
#include "cull/culler.h"

#include "base/platform.h"
#include "cull/cpu_context.h"
#include "cull/inspect/inspect.h"

#include <stdlib.h>

/* Returns the next free pick. Its copy of the context lets the caller keep its own in registers. */
static Pick *choose_in_full(Culler *culler, Context copy, uint32_t number, uint32_t list, uint32_t key) {
    Context *context = &copy;
    Visible *visible = &culler->cpu.visibles.data[number];
    const View *view = culler_view(culler, visible->view);
    LodSubject subject = {visible->world_from_model, visible->stretch, key,
                          *scene_model(culler->scene, visible->model_and_flags)};
    Lod lod = lod_recall(context, *view, subject);
    if (culler->cpu.is_counting) {
        budget_count(context, *view, subject, lod);
        return context->next_pick;
    }
    lod_keep(context, *view, subject, lod);
    lod = lod_within_budget(context, *view, lod);
    visible->lod_pose = lod.pose;
    visible->fade = lod.progress;
    visible->key = key;
    if (!culler->is_inspected || inspect_on_cpu(culler, visible))
        lod_pick(context, *view, subject, lod, number, list, (uint32_t)culler->scene->catalog.batches.count);
    return context->next_pick;
}

void cpu_lists_add(Culler *culler, size_t count, const float *allowed_errors, const uint32_t *keys) {
    if (count == 0)
        return;
    CpuLists *lists = &culler->cpu;
    Context context = context_of(culler);
    const uint32_t first = (uint32_t)lists->visibles.count;
    const Visible *visibles = lists->visibles.data + first;
    const Model *models = culler->scene->catalog.models.records;
    const View *view = culler_view(culler, visibles->view);
    const uint32_t view_in_slice = visibles->view - lists->slice->first_view;
    const uint32_t view_lists = culler->view_lists;
    const uint32_t batch_count = (uint32_t)culler->scene->catalog.batches.count;
    const bool are_plain = !culler->uses_lod_memory && !culler->is_inspected;
    for (size_t i = 0; view->lod_entries > 0 && i < count; i++) { /* what the view remembers lies at random */
        PREFETCH(&context.words[lod_entry_at(*view, view->lod_stamp - 1, keys[i], 0)]);
        PREFETCH(&context.words[lod_entry_at(*view, view->lod_stamp, keys[i], 0)]);
    }
    for (uint32_t i = 0; i < count; i++) {
        prefetch_past(&visibles[i], CELL_INSTANCES * sizeof(Visible)); /* for the next cell to write */
        prefetch_past(&visibles[i], CELL_INSTANCES * sizeof(Visible) + sizeof(Visible) / 2);
        uint32_t flags = visibles[i].model_and_flags;
        const Model *model = &models[flags & INSTANCE_MODEL_MASK];
        uint32_t list = list_of(view_in_slice, view_lists, flags);
        if (are_plain && (model->flags | (flags & INSTANCE_HAS_BOUNDS)) == 0) {
            const Part *part = &context.parts[model->first_part];
            for (uint32_t left = model->part_count; left > 0; left--)
                lod_pick_level(&context, first + i, list * batch_count,
                               lod_choose_level(&context, *part++, allowed_errors[i]));
        } else if (!(model->flags & MODEL_IS_FOLIAGE) || !view_has(*view, VIEW_SKIPS_FOLIAGE)) {
            context.next_pick =
                choose_in_full(culler, context, first + i, list, cpu_lists_need_keys(culler) ? keys[i] : 0);
        }
    }
    lists->visibles.count += lists->is_counting || culler->desc.is_survey ? 0 : count;
    lists->picks.count = (size_t)(context.next_pick - lists->picks.data);
}

void cpu_lists_count(Culler *culler, uint32_t view, BudgetSpan span) {
    Context context = context_of(culler);
    budget_add_span(&context, *culler_view(culler, view), span);
}

/* Leaves their order in `pairs`. Half a key tells distances apart to within 1%. */
static void sort_picks(Culler *culler) {
    CpuLists *lists = &culler->cpu;
    for (uint32_t i = 0; i < lists->picks.count; i++) {
        const Visible *visible = &lists->visibles.data[lists->picks.data[i].visible & ~PICK_FADES_OUT];
        uint32_t nearness =
            sort_key_of_nearness(*culler_view(culler, visible->view), visible->world_from_model, make3(0, 0, 0));
        lists->pairs.data[i] = (tuss_pair){~nearness >> 16, i};
    }
    sort_on_cpu(&(SortJob){(uint32_t)lists->picks.count, 16}, NULL, lists->pairs.data,
                lists->pairs.data + lists->picks.count);
}

static int compare_batches(const void *first, const void *second) {
    return (*(const uint32_t *)first > *(const uint32_t *)second) -
           (*(const uint32_t *)first < *(const uint32_t *)second);
}

/* Counts the picks by batch, and lists the batches that have any, in order. Where those are a fair share of all,
 * reading all tallies is quicker than sorting. */
static size_t list_batches(CpuLists *lists, uint32_t total, uint32_t *batches) {
    size_t count = 0;
    for (size_t i = 0; i < lists->picks.count; i++)
        if (lists->tallies.data[lists->picks.data[i].batch]++ == 0)
            batches[count++] = lists->picks.data[i].batch;
    if (count < total / 128) {
        qsort(batches, count, sizeof *batches, compare_batches);
        return count;
    }
    for (uint32_t batch = 0, listed = 0; listed < count; batch++) {
        batches[listed] = batch;
        listed += lists->tallies.data[batch] > 0;
    }
    return count;
}

static void scatter(Culler *culler, Slice *slice) {
    CpuLists *lists = &culler->cpu;
    const GpuTable *table = &culler->scene->catalog.batches;
    uint32_t *batches = lists->batches.data + lists->batches.count;
    slice->first_cpu_command = lists->batches.count;
    slice->cpu_command_count = lists->ranges.count = list_batches(lists, culler_slice_batches(culler, slice), batches);
    for (uint32_t i = 0, first = 0; i < slice->cpu_command_count; i++) {
        const Batch *drawn = (const Batch *)table->records + batches[i] % table->count;
        uint32_t count = lists->tallies.data[batches[i]];
        culler->cpu_commands.data[slice->first_cpu_command + i] =
            (GpuDrawCommand){drawn->index_count, count, drawn->first_index, (int32_t)drawn->first_vertex};
        lists->ranges.data[i] = (ItemRange){first, 0, drawn->material, drawn->label};
        lists->tallies.data[batches[i]] = i;
        first += count;
        lists->stats.triangles += (uint64_t)count * (drawn->index_count / 3);
    }
    if (culler->draws_near_first)
        sort_picks(culler);
    for (size_t i = 0; i < lists->picks.count; i++) {
        Pick pick = lists->picks.data[culler->draws_near_first ? lists->pairs.data[i].value : i];
        ItemRange *range = &lists->ranges.data[lists->tallies.data[pick.batch]];
        Item *item = &lists->items.data[range->first_item + range->item_count++];
        prefetch_past(item, CACHE_LINE);
        *item = make_item(pick.visible, range->material, range->label);
    }
    for (size_t i = 0; i < slice->cpu_command_count; i++)
        lists->tallies.data[batches[i]] = 0;
    culler->cpu_commands.count = lists->batches.count += slice->cpu_command_count;
}

static tuss_result reserve_commands(Culler *culler, const Slice *slice) {
    const tuss_host *host = &culler->scene->device->host;
    CpuLists *lists = &culler->cpu;
    uint32_t total = culler_slice_batches(culler, slice);
    size_t most = MIN(total, slice->pick_capacity) + 1;
    TRY(ARRAY_RESERVE(host, lists->ranges, most));
    TRY(ARRAY_RESERVE(host, lists->batches, lists->batches.count + most));
    TRY(ARRAY_RESERVE(host, culler->cpu_commands, lists->batches.count + most));
    TRY(ARRAY_RESERVE(host, lists->tallies, total));
    while (lists->tallies.count < total)
        lists->tallies.data[lists->tallies.count++] = 0;
    return TUSS_OK;
}

static tuss_result cull_slice(Culler *culler, Slice *slice, const CullJob *jobs) {
    const tuss_host *host = &culler->scene->device->host;
    CpuLists *lists = &culler->cpu;
    TRY(ARRAY_RESERVE(host, lists->visibles, slice->cell_capacity * CELL_INSTANCES));
    TRY(ARRAY_RESERVE(host, lists->picks, slice->pick_capacity + 1));
    TRY(ARRAY_RESERVE(host, lists->pairs, culler->draws_near_first ? 2 * slice->pick_capacity + 1 : 0));
    TRY(ARRAY_RESERVE(host, lists->items, slice->pick_capacity));
    TRY(reserve_commands(culler, slice));
    lists->slice = slice;
    lists->visibles.count = lists->picks.count = 0;

    double start = platform_seconds();
    for (const CullJob *job = jobs; job < jobs + slice->job_count; job++) {
        lists->kind = job->producer->kind;
        for (uint32_t i = 0; i < job->run_count; i++) {
            CellRun run = ((const CellRun *)culler->runs.records)[job->first_run + i];
            if (!lists->is_counting || culler_view(culler, run.view)->triangle_budget > 0)
                job->producer->cull_on_cpu(job->producer, culler, job->page, run);
        }
    }
    if (!lists->is_counting)
        scatter(culler, slice);
    for (size_t i = 0; lists->keeps_blended && i < lists->visibles.count; i++)
        if (scene_model(culler->scene, lists->visibles.data[i].model_and_flags)->flags >> MODEL_BLENDED_SHIFT)
            TRY(ARRAY_PUSH(host, lists->blended, lists->visibles.data[i]));
    lists->stats.visibility_ms += 1e3 * (platform_seconds() - start);
    lists->stats.visible_instances += lists->visibles.count;
    return TUSS_OK;
}

static tuss_result upload_slice(Culler *culler, Slice *slice) {
    tuss_device *device = culler->scene->device;
    const CpuLists *lists = &culler->cpu;
    slice->cpu_visibles = (uint32_t)lists->visibles.count;
    slice->cpu_items = (uint32_t)lists->picks.count;
    TRY(gpu_buffer_write(device, slice->visibles, 0, lists->visibles.data, lists->visibles.count * sizeof(Visible)));
    TRY(gpu_buffer_write(device, slice->items, 0, lists->items.data, lists->picks.count * sizeof(Item)));
    return gpu_buffer_write(device, slice->ranges, 0, lists->ranges.data, lists->ranges.count * sizeof(ItemRange));
}

static tuss_result cull_slices(Culler *culler, bool is_counting) {
    culler->cpu.is_counting = is_counting;
    for (size_t i = 0, job = 0; i < culler->slice_count; job += culler->slices.data[i++].job_count) {
        TRY(cull_slice(culler, &culler->slices.data[i], culler->jobs.data + job));
        if (!is_counting)
            TRY(upload_slice(culler, &culler->slices.data[i]));
    }
    return TUSS_OK;
}

static void settle_budgets(Culler *culler) {
    Context context = context_of(culler);
    tuss_frame_stats *stats = &culler->cpu.stats;
    for (size_t i = 0; i < culler->views.count; i++)
        if (culler_view(culler, i)->triangle_budget > 0) {
            BudgetOutcome outcome = budget_settle(&context, *culler_view(culler, i));
            stats->lod_error = MAX(stats->lod_error, outcome.lod_error);
            stats->is_over_budget |= outcome.is_over;
        }
}

tuss_result cpu_lists_build(Culler *culler) {
    culler->cpu.stats = (tuss_frame_stats){0};
    culler->cpu.blended.count = culler->cpu.batches.count = 0;
    if (culler->has_budgets && culler->slice_count > 0) {
        TRY(cull_slices(culler, true));
        settle_budgets(culler);
    }
    return cull_slices(culler, false);
}

void cpu_lists_free(Culler *culler) {
    const tuss_host *host = &culler->scene->device->host;
    ARRAY_FREE(host, culler->cpu.visibles);
    ARRAY_FREE(host, culler->cpu.picks);
    ARRAY_FREE(host, culler->cpu.pairs);
    ARRAY_FREE(host, culler->cpu.items);
    ARRAY_FREE(host, culler->cpu.ranges);
    ARRAY_FREE(host, culler->cpu.tallies);
    ARRAY_FREE(host, culler->cpu.batches);
    ARRAY_FREE(host, culler->cpu.blended);
}
