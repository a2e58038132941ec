/* Fits boxes around instances, cells, blocks and regions. */
#include "scene/slots.h"

#include "scene/lanes.h"
#include "shared/frustum.h"

#include <string.h>

/* The difference of two grid points must fit in 32 bits. */
#define GRID_LIMIT 1073741823.0

/* Fewer stale cells than this are not worth starting threads for. */
enum { PARALLEL_CELLS = 1024 };

static inline Model bounds_of(const tuss_scene *scene, size_t slot, uint32_t flags) {
    const Model *model = scene_model(scene, flags);
    return flags & INSTANCE_HAS_BOUNDS
               ? model_with_bounds(*model, *(const Box *)scene_record(scene, COLUMN_BOUNDS, slot))
               : *model;
}

static inline float3 reach_along_axes(Affine affine, Volume volume) {
    return make3(reach_along(affine.x, volume), reach_along(affine.y, volume), reach_along(affine.z, volume));
}

static inline float with_rounding(float reach, float4 row, float3 center) {
    return reach + ROUNDING * (reach + dot3(abs3(xyz(row)), abs3(center)) + fabsf(row.w));
}

static inline float3 select3(bool takes_first, float3 first, float3 second) {
    return make3(takes_first ? first.x : second.x, takes_first ? first.y : second.y, takes_first ? first.z : second.z);
}

/* The sphere or the box, whole: depths are held to whichever is the farther, and must stay within the cell. This and
 * `on_grid` have only selects, so they vectorise. */
static inline SlotBounds bounds_under(Affine affine, float4 sphere, Volume box) {
    float3 of_sphere = reach_along_axes(affine, sphere_volume(sphere));
    float3 of_box = reach_along_axes(affine, box);
    bool takes_box = of_box.x + of_box.y + of_box.z < of_sphere.x + of_sphere.y + of_sphere.z;
    float3 center = select3(takes_box, box.center, xyz(sphere));
    float3 reach = select3(takes_box, of_box, of_sphere);
    reach = make3(with_rounding(reach.x, affine.x, center), with_rounding(reach.y, affine.y, center),
                  with_rounding(reach.z, affine.z, center));
    float3 low = sub3(affine_point(affine, center), reach);
    float3 high = add3(affine_point(affine, center), reach);
    return (SlotBounds){{low.x, low.y, low.z}, {high.x, high.y, high.z}, affine_stretch(affine) * sphere.w};
}

SlotBounds slot_bounds(const tuss_scene *scene, size_t slot) {
    Model model = bounds_of(scene, slot, scene_instance(scene, slot)->model_and_flags);
    return bounds_under(slot_affine(scene, slot), model.sphere,
                        box_volume(xyz(model.box_center), xyz(model.box_extent)));
}

/* `outward` is -1 or 1. Truncation moves by less than the whole step that is added. */
static inline int to_grid(int origin, float metres, int outward, uint32_t *flags) {
    double steps = (double)origin + (double)metres / GRID_STEP;
    int whole = (int)(fabs(steps) < GRID_LIMIT ? steps : INT32_MIN);
    *flags |= whole == INT32_MIN ? CELL_UNBOUNDED : 0;
    return whole == INT32_MIN ? origin : whole + outward;
}

static inline Cell on_grid(Instance instance, SlotBounds bounds) {
    uint32_t flags =
        instance.model_and_flags & (INSTANCE_ALWAYS_VISIBLE | INSTANCE_SKIP_OCCLUSION | INSTANCE_LIVE | CELL_UNBOUNDED);
    Cell cell = {.largest_radius = bounds.radius};
    cell.min_x = to_grid(instance.x, bounds.low[0], -1, &flags);
    cell.min_y = to_grid(instance.y, bounds.low[1], -1, &flags);
    cell.min_z = to_grid(instance.z, bounds.low[2], -1, &flags);
    cell.max_x = to_grid(instance.x, bounds.high[0], 1, &flags);
    cell.max_y = to_grid(instance.y, bounds.high[1], 1, &flags);
    cell.max_z = to_grid(instance.z, bounds.high[2], 1, &flags);
    cell.flags = flags;
    return cell;
}

Cell slot_cell(const tuss_scene *scene, size_t slot) {
    return on_grid(*scene_instance(scene, slot), slot_bounds(scene, slot));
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

/* What bounds a cell's instances. */
typedef struct Lanes {
    AffineLanes affines;
    float4 spheres[CELL_INSTANCES];
    RowLanes box_centers, box_extents;
    int grid[3][CELL_INSTANCES];
    uint32_t flags[CELL_INSTANCES];
} Lanes;

/* Returns how many parts the instances have. */
static inline uint64_t fill_lanes(const tuss_scene *scene, size_t first_slot, Lanes *restrict lanes) {
    const Instance *instances = scene_instance(scene, first_slot);
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Instance instance = instance_load(&instances[i]);
        lanes_put_affine(&lanes->affines, i, instance_affine(instance));
        lanes->grid[0][i] = instance.x;
        lanes->grid[1][i] = instance.y;
        lanes->grid[2][i] = instance.z;
        lanes->flags[i] = instance.model_and_flags;
    }
    uint64_t parts = 0;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Model model = bounds_of(scene, first_slot + i, lanes->flags[i]);
        lanes->spheres[i] = model.sphere;
        lanes_put_row(&lanes->box_centers, i, model.box_center);
        lanes_put_row(&lanes->box_extents, i, model.box_extent);
        parts += lanes->flags[i] & INSTANCE_LIVE ? model.part_count : 0;
        if (lanes->flags[i] & (INSTANCE_AFFINE | INSTANCE_DRIVEN))
            lanes_put_affine(&lanes->affines, i, slot_affine(scene, first_slot + i));
    }
    return parts;
}

VECTORISED static Group fit_cell(const tuss_scene *scene, size_t first_slot) {
    const Cell nothing = {INT32_MAX, INT32_MAX, INT32_MAX, 0, INT32_MIN, INT32_MIN, INT32_MIN, 0};
    Lanes lanes;
    Group group = {nothing, fill_lanes(scene, first_slot, &lanes)};
    CellLanes cells;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Instance instance = {lanes.grid[0][i], lanes.grid[1][i], lanes.grid[2][i], .model_and_flags = lanes.flags[i]};
        Volume box = box_volume(xyz(lanes_get_row(&lanes.box_centers, i)), xyz(lanes_get_row(&lanes.box_extents, i)));
        Cell own = on_grid(instance, bounds_under(lanes_get_affine(&lanes.affines, i), lanes.spheres[i], box));
        lanes_put_cell(&cells, i, lanes.flags[i] & INSTANCE_LIVE ? own : nothing);
    }
    int radius_bits = 0;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        cell_grow(&group.box, lanes_get_cell(&cells, i));
        radius_bits = MAX(radius_bits, cells.radius_bits[i]);
    }
    group.box.largest_radius = float_from_bits((uint32_t)radius_bits);
    return group.box.flags & CELL_LIVE ? group : (Group){0};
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
