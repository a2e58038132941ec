/* Where each batch or each material costs a call of its own, a world of many models would spend its frames on calls
 * that draw nothing. So the CPU notes which models have an instance in a cell of each view's frustum. */
#include "cull/culler.h"

#include "base/bits.h"
#include "shared/frustum.h"

#include <string.h>

enum {
    LEAST_CALLS = 1024,
    CALL_INSTANCES = 32, /* reading so many costs less than a call */
    BUCKET_BATCHES = 8,  /* binding a bucket's textures costs as much as the calls of so many */
};

/* Its batches' bits, and then its models'. */
static size_t count_words(const Catalog *catalog) {
    return DIVIDE_UP(catalog->batches.count + catalog->models.count, WORD_BITS);
}

static void add_model(const Catalog *catalog, uint32_t index, uint64_t *bits) {
    const Model *model = (const Model *)catalog->models.records + index;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const Part *part = (const Part *)catalog->parts.records + model->first_part + i;
        for (uint32_t level = part->first_level; level < part->first_level + part->level_count; level++)
            if (((const Level *)catalog->levels.records)[level].batch != NO_BATCH)
                bits_add(bits, ((const Level *)catalog->levels.records)[level].batch);
    }
}

static void add_run(Culler *culler, const Page *page, CellRun run) {
    const Catalog *catalog = &culler->scene->catalog;
    const View view = *culler_view(culler, run.view);
    uint64_t *bits = culler->shortlists.data + run.view * count_words(catalog);
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++) {
        const Instance *instances = (const Instance *)page->columns[COLUMN_INSTANCES].records + cell * CELL_INSTANCES;
        size_t count = is_cell_in_view(view, page->cell_groups.data[cell].box) ? CELL_INSTANCES : 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t model = instances[i].model_and_flags & INSTANCE_MODEL_MASK;
            if ((instances[i].model_and_flags & INSTANCE_LIVE) && !bits_add(bits, catalog->batches.count + model))
                add_model(catalog, model, bits);
        }
    }
}

static bool is_worth_making(const Culler *culler) {
    const tuss_device *device = culler->scene->device;
    const Catalog *catalog = &culler->scene->catalog;
    uint64_t calls = gpu_can(device, TUSS_CAPABILITY_MULTI_DRAW) ? 0 : catalog->batches.count;
    calls += BUCKET_BATCHES * catalog->buckets.count;
    uint64_t cells = 0;
    for (size_t i = 0; i < culler->slice_count; i++)
        cells += culler->slices.data[i].cell_capacity;
    return culler->desc.makes_lists && !culler->desc.is_hosts && calls >= LEAST_CALLS &&
           cells * CELL_INSTANCES <= CALL_INSTANCES * calls * culler->views.count;
}

tuss_result shortlists_make(Culler *culler) {
    culler->shortlists.count = 0;
    if (!is_worth_making(culler))
        return TUSS_OK;
    size_t words = culler->views.count * count_words(&culler->scene->catalog);
    TRY(ARRAY_RESERVE(&culler->scene->device->host, culler->shortlists, words + 1));
    memset(culler->shortlists.data, 0, words * sizeof(uint64_t));
    culler->shortlists.count = words;
    const CellRun *runs = culler->runs.records;
    for (const CullJob *job = culler->jobs.data; job < culler->jobs.data + culler->jobs.count; job++)
        for (uint32_t i = 0; job->producer == &culler->stored && i < job->run_count; i++)
            add_run(culler, &culler->scene->pages.data[job->page], runs[job->first_run + i]);
    return TUSS_OK;
}

void shortlists_narrow_draw(const Culler *culler, uint32_t view, uint32_t bucket, GpuDraw *draw) {
    if (culler->shortlists.count == 0)
        return;
    const Catalog *catalog = &culler->scene->catalog;
    draw->needed = culler->shortlists.data + view * count_words(catalog);
    draw->first_needed = catalog->buckets.data[bucket].first_batch;
    size_t end = draw->first_needed + draw->command_count;
    if (bits_find(draw->needed, draw->first_needed, end, true) == end)
        draw->command_count = 0;
}
