/* Fits boxes around instances, cells, blocks and regions. */
#include "scene/slots.h"

#include "shared/frustum.h"

#include <string.h>

/* The difference of two grid points must fit in 32 bits. */
#define GRID_LIMIT 1073741823.0

/* Fewer stale cells than this are not worth starting threads for. */
enum { PARALLEL_CELLS = 1024 };

SlotBounds slot_bounds(const tuss_scene *scene, size_t slot) {
    uint32_t flags = scene_instance(scene, slot)->model_and_flags;
    Model own = *scene_model(scene, flags);
    if (flags & INSTANCE_HAS_BOUNDS)
        own = model_with_bounds(own, *(const Box *)scene_record(scene, COLUMN_BOUNDS, slot));
    const Model *model = &own;
    Affine affine = slot_affine(scene, slot);
    const float4 rows[3] = {affine.x, affine.y, affine.z};
    SlotBounds bounds = {.radius = affine_stretch(affine) * model->sphere.w};

    /* The sphere or the box, whole: depths are held to whichever is the farther, and must stay within the cell. */
    Volume volumes[2] = {sphere_volume(model->sphere), box_volume(xyz(model->box_center), xyz(model->box_extent))};
    float sizes[2] = {0};
    for (int i = 0; i < 3; i++)
        for (int kind = 0; kind < 2; kind++)
            sizes[kind] += reach_along(rows[i], volumes[kind]);
    Volume volume = volumes[sizes[1] < sizes[0]];
    for (int i = 0; i < 3; i++) {
        float center = row_times_point(rows[i], volume.center);
        float reach = reach_along(rows[i], volume);
        reach += ROUNDING * (reach + dot3(abs3(xyz(rows[i])), abs3(volume.center)) + fabsf(rows[i].w));
        bounds.low[i] = center - reach;
        bounds.high[i] = center + reach;
    }
    return bounds;
}

/* `outward` is -1 or 1. Truncation moves by less than the whole step that is added. */
static int to_grid(int origin, float metres, int outward, uint32_t *flags) {
    double steps = (double)origin + (double)metres / GRID_STEP;
    if (fabs(steps) < GRID_LIMIT)
        return (int)steps + outward;
    *flags |= CELL_UNBOUNDED;
    return origin;
}

Cell slot_cell(const tuss_scene *scene, size_t slot) {
    const Instance *instance = scene_instance(scene, slot);
    SlotBounds bounds = slot_bounds(scene, slot);
    uint32_t flags = instance->model_and_flags &
                     (INSTANCE_ALWAYS_VISIBLE | INSTANCE_SKIP_OCCLUSION | INSTANCE_LIVE | CELL_UNBOUNDED);
    Cell cell = {.largest_radius = bounds.radius};
    cell.min_x = to_grid(instance->x, bounds.low[0], -1, &flags);
    cell.min_y = to_grid(instance->y, bounds.low[1], -1, &flags);
    cell.min_z = to_grid(instance->z, bounds.low[2], -1, &flags);
    cell.max_x = to_grid(instance->x, bounds.high[0], 1, &flags);
    cell.max_y = to_grid(instance->y, bounds.high[1], 1, &flags);
    cell.max_z = to_grid(instance->z, bounds.high[2], 1, &flags);
    cell.flags = flags;
    return cell;
}

static void include(Group *group, Cell other, uint64_t parts) {
    Cell *box = &group->box;
    if (!(other.flags & CELL_LIVE))
        return;
    if (!(box->flags & CELL_LIVE))
        *box = other;
    cell_grow(box, other);
    group->parts += parts;
}

static Group fit_cell(const tuss_scene *scene, size_t first_slot) {
    Group group = {0};
    for (size_t slot = first_slot; slot < first_slot + CELL_INSTANCES; slot++) {
        uint32_t model_and_flags = scene_instance(scene, slot)->model_and_flags;
        if (model_and_flags & INSTANCE_LIVE)
            include(&group, slot_cell(scene, slot), scene_model(scene, model_and_flags)->part_count);
    }
    return group;
}

static Group fit_groups(const Group *groups, size_t first, size_t end) {
    Group group = {0};
    for (size_t i = first; i < end; i++)
        include(&group, groups[i].box, groups[i].parts);
    return group;
}

typedef struct Refit {
    const tuss_scene *scene;
    Page *page;
    size_t first_slot;
} Refit;

/* Leaves the block stale and its cells grown, for the serial step that follows. */
static void refit_block(void *context, size_t block) {
    const Refit *refit = context;
    Page *page = refit->page;
    if (page->blocks.data[block].fit == FIT_CURRENT)
        return;
    size_t end = MIN((block + 1) * BLOCK_CELLS, page->cell_groups.count);
    for (size_t cell = block * BLOCK_CELLS; cell < end; cell++)
        if (page->cell_groups.data[cell].fit == FIT_STALE) {
            page->cell_groups.data[cell] = fit_cell(refit->scene, refit->first_slot + cell * CELL_INSTANCES);
            page->cell_groups.data[cell].fit = FIT_GROWN;
        }
}

static void publish_block(Page *page, size_t block) {
    size_t end = MIN((block + 1) * BLOCK_CELLS, page->cell_groups.count);
    for (size_t cell = block * BLOCK_CELLS; cell < end; cell++) {
        Group *group = &page->cell_groups.data[cell];
        const Cell *published = (const Cell *)page->cells.records + cell;
        if (group->fit != FIT_CURRENT &&
            memcmp((const void *)published, (const void *)&group->box, sizeof *published) != 0)
            *(Cell *)gpu_table_edit(&page->cells, cell, 1) = group->box;
        group->fit = FIT_CURRENT;
    }
    page->blocks.data[block] = fit_groups(page->cell_groups.data, block * BLOCK_CELLS, end);
}

static void refit_page(Refit refit) {
    Page *page = refit.page;
    size_t stale_cells = 0;
    for (size_t block = 0; block < page->blocks.count && stale_cells < PARALLEL_CELLS; block++)
        for (size_t cell = block * BLOCK_CELLS; page->blocks.data[block].fit != FIT_CURRENT &&
                                                cell < MIN((block + 1) * BLOCK_CELLS, page->cell_groups.count);
             cell++)
            stale_cells += page->cell_groups.data[cell].fit == FIT_STALE;
    if (stale_cells >= PARALLEL_CELLS)
        host_run_jobs(&refit.scene->device->host, refit_block, &refit, page->blocks.count);
    for (size_t block = 0; block < page->blocks.count; block++)
        if (page->blocks.data[block].fit != FIT_CURRENT) {
            refit_block(&refit, block);
            publish_block(page, block);
        }
    for (size_t region = 0; region < page->regions.count; region++)
        if (page->regions.data[region].fit != FIT_CURRENT)
            page->regions.data[region] = fit_groups(page->blocks.data, region * REGION_BLOCKS,
                                                    MIN((region + 1) * REGION_BLOCKS, page->blocks.count));
}

void cells_refit(tuss_scene *scene) {
    for (size_t index = 0; index < scene->pages.count; index++)
        refit_page((Refit){scene, &scene->pages.data[index], index << scene->page_shift});
}
