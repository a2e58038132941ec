/* The producer of the scene's stored instances. The CPU looks no deeper than blocks of 4,096 instances, which bounds
 * the lists; cells and instances are the GPU's work. */
#include "cull/culler.h"

#include "shared/frustum.h"

extern const GpuShader shader_stored_cells, shader_stored_instances;

enum { BINDING_CELLS = CULL_BINDING_FIRST_FREE, BINDING_AFFINES, BINDING_DRIVEN, BINDING_COLUMNS };

static tuss_result offer_block(Culler *culler, uint32_t page_number, uint32_t view, uint32_t block) {
    const Page *page = &culler->scene->pages.data[page_number];
    uint32_t first = block * BLOCK_CELLS;
    uint32_t count = MIN(BLOCK_CELLS, (uint32_t)page->cell_groups.count - first);
    uint64_t parts = page->blocks.data[block].parts;
    if (culler_fits_in_slice(culler, count, parts))
        return culler_offer(culler, &culler->stored, page_number, (CellRun){view, first, count}, parts);
    for (uint32_t cell = first; cell < first + count; cell++)
        TRY(culler_offer(culler, &culler->stored, page_number, (CellRun){view, cell, 1},
                         page->cell_groups.data[cell].parts));
    return TUSS_OK;
}

static tuss_result plan_page(Culler *culler, uint32_t page_number, uint32_t view) {
    const Page *page = &culler->scene->pages.data[page_number];
    const View *record = culler_view(culler, view);
    for (uint32_t first = 0; first < page->blocks.count; first += REGION_BLOCKS) {
        if (!is_cell_in_view(*record, page->regions.data[first / REGION_BLOCKS].box))
            continue;
        const Group *blocks = page->blocks.data + first;
        uint32_t count = MIN(REGION_BLOCKS, (uint32_t)page->blocks.count - first);
        uint64_t in_view = count > 1 ? stored_find_in_view(record, blocks, count) : 1;
        for (uint32_t i = 0; i < count; i++)
            if ((in_view >> i & 1) && (blocks[i].box.flags & CELL_LIVE))
                TRY(offer_block(culler, page_number, view, first + i));
    }
    return TUSS_OK;
}

static tuss_result plan(Producer *producer, Culler *culler, uint32_t first_view, uint32_t view_count) {
    (void)producer;
    for (uint32_t page = 0; page < culler->scene->pages.count; page++)
        for (uint32_t view = first_view; view < first_view + view_count; view++)
            TRY(plan_page(culler, page, view));
    return TUSS_OK;
}

static bool may_be_in_view(View view, const Group *group) {
    return group->fit != FIT_CURRENT || is_cell_in_view(view, group->box);
}

uint64_t stored_estimate(const tuss_view *view) {
    const tuss_scene *scene = view->scene;
    const View record = view_make_record(view);
    uint64_t blocks = 0;
    for (const Page *page = scene->pages.data; page < scene->pages.data + scene->pages.count; page++)
        for (size_t region = 0; region < page->regions.count; region++) {
            size_t end = may_be_in_view(record, &page->regions.data[region]) ? (region + 1) * REGION_BLOCKS : 0;
            for (size_t block = region * REGION_BLOCKS; block < MIN(end, page->blocks.count); block++)
                blocks += may_be_in_view(record, &page->blocks.data[block]);
        }
    return MIN(blocks * BLOCK_CELLS * CELL_INSTANCES, scene->slot_count);
}

void stored_dispatch(Culler *culler, const CullJob *job, const CullParameters *parameters, GpuArguments *arguments,
                     const GpuShader *slot_shader) {
    tuss_device *device = culler->scene->device;
    arguments->parameters = parameters;
    arguments->parameter_bytes = sizeof *parameters;
    gpu_dispatch(device, &(GpuDispatch){&shader_stored_cells, *arguments, {MIN(job->run_count, CULL_MAX_GROUPS)}});
    gpu_dispatch(device, &(GpuDispatch){
                             .shader = slot_shader,
                             .arguments = *arguments,
                             .indirect = culler->slices.data[job->slice].work,
                             .indirect_offset =
                                 CULL_MAX_PASSES * sizeof(PassCounts) + parameters->queue_head_at * sizeof(uint32_t),
                         });
}

static void record(Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                   GpuArguments *arguments) {
    (void)producer;
    const Page *page = &culler->scene->pages.data[job->page];
    parameters->history_stride = page->history_stride;
    parameters->slot_count = (uint32_t)(culler->scene->slot_count - ((size_t)job->page << culler->scene->page_shift));
    arguments->bindings[CULL_BINDING_PRODUCER_STATE] = (GpuBinding){GPU_WRITE, page->history};
    arguments->bindings[BINDING_CELLS] = gpu_table_binding(&page->cells);
    GpuBuffer *driven = culler->scene->transform_table ? culler->scene->transform_table : culler->scene->transforms;
    arguments->bindings[BINDING_DRIVEN] =
        gpu_read_table(culler->scene->transform_count > 0 ? driven : page->affines.buffer);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        arguments->bindings[BINDING_COLUMNS + column] = scene_column_binding(page, column);
    arguments->bindings[BINDING_AFFINES] = gpu_table_binding(&page->affines);
    stored_dispatch(culler, job, parameters, arguments, &shader_stored_instances);
}

Producer stored_producer(void) {
    return (Producer){plan, record, stored_cull_on_cpu};
}
