/* A terrain's life, and its edits. */
#include "terrain/terrain.h"

/* A view counts a jump of a few of these, in patches, as a cut. */
#define TYPICAL_RADIUS 0.125

/* Storing, measuring and uploading so many samples is worth a report. */
enum { SLOW_SAMPLES = 1 << 24, BUILD_STEPS = 3 };

static tuss_terrain *terrain_of(Feature *feature) {
    return (tuss_terrain *)((char *)feature - offsetof(tuss_terrain, feature));
}

static tuss_result upload_tree(tuss_terrain *terrain) {
    TRY(gpu_table_upload(terrain->renderer->device, &terrain->tree_table));
    return gpu_table_upload(terrain->renderer->device, &terrain->nodes);
}

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    (void)renderer;
    tuss_terrain *terrain = terrain_of(feature);
    for (; terrain->edits.count > 0; terrain->edits.count--)
        TRY(pages_upload(terrain, terrain->edits.data[terrain->edits.count - 1]));
    return upload_tree(terrain);
}

static void release(tuss_terrain *terrain) {
    tuss_device *device = terrain->renderer->device;
    sheets_free(terrain);
    pages_free(terrain);
    gpu_table_free(device, &terrain->tree_table);
    gpu_table_free(device, &terrain->nodes);
    ARRAY_FREE(&device->host, terrain->edits);
    host_free(&device->host, terrain->ground.pages);
    host_free(&device->host, terrain->measures);
    host_free(&device->host, terrain->heights.words);
    host_free(&device->host, terrain);
}

void tuss_terrain_destroy(tuss_terrain *terrain) {
    if (!terrain)
        return;
    renderer_remove_feature(terrain->renderer, &terrain->feature);
    release(terrain);
}

static void destroy_feature(Feature *feature) {
    tuss_terrain_destroy(terrain_of(feature));
}

static tuss_result check_range(const tuss_terrain *terrain) {
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    if (info.bounds_min[1] >= -TUSS_WORLD_LIMIT && info.bounds_max[1] <= TUSS_WORLD_LIMIT)
        return TUSS_OK;
    return FAIL(terrain_host(terrain), TUSS_ERROR_LIMIT,
                "the heights run from %g to %g m, past TUSS_WORLD_LIMIT; mark samples without data as holes",
                info.bounds_min[1], info.bounds_max[1]);
}

static tuss_result describe_ground(tuss_terrain *terrain) {
    const Heights *heights = &terrain->heights;
    Area pages = tree_area(terrain, terrain->page_level);
    Ground *ground = &terrain->ground;
    *ground = (Ground){heights->field,
                       heights->levels[0],
                       heights->words,
                       .page_shift = terrain->page_level + terrain->tree.patch_shift,
                       .page_columns = pages.end_x,
                       .page_rows = pages.end_z};
    memcpy(ground->origin, heights->origin, sizeof ground->origin);
    memcpy(ground->spacing, heights->spacing, sizeof ground->spacing);
    if (!(ground->pages = host_allocate(terrain_host(terrain), terrain->pages.count, sizeof *ground->pages)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < terrain->pages.count; i++)
        ground->pages[i] =
            (GroundPage){terrain->pages.data[i].effect.tables[TABLE_TILES], terrain->pages.data[i].levels[0]};
    return TUSS_OK;
}

static void report(const tuss_terrain *terrain, uint64_t steps) {
    if (area_size(heights_area(&terrain->heights, 0)) >= SLOW_SAMPLES)
        host_progress(terrain_host(terrain), "preparing terrain", steps, BUILD_STEPS);
}

static tuss_result build(tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    heights_describe(desc, &terrain->heights);
    TRY(tree_create(terrain, desc));
    TRY(pages_create(terrain));
    look_take_maps(terrain, desc);
    TRY(sheets_create(terrain, desc));
    bool has_holes = given_has_holes(&desc->heights);
    if (has_holes)
        TRY(sheets_finish(terrain, FINISH_HOLED));

    report(terrain, 0);
    TRY(heights_create(terrain_host(terrain), &desc->heights, has_holes, &terrain->heights));
    Area all = heights_area(&terrain->heights, 0);
    report(terrain, 1);
    tree_update(terrain, all);
    report(terrain, 2);
    TRY(check_range(terrain));
    look_describe(terrain, desc);
    TRY(describe_ground(terrain));
    TRY(pages_describe(terrain));
    TRY(pages_upload(terrain, all));
    TRY(upload_tree(terrain));
    report(terrain, BUILD_STEPS);
    return renderer_add_feature(terrain->renderer, &terrain->feature);
}

tuss_result tuss_terrain_create(tuss_renderer *renderer, const tuss_terrain_desc *desc, tuss_terrain **terrain) {
    if (!renderer || !desc || !terrain)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "desc or terrain is NULL");
    TRY(terrain_check_desc(renderer, desc));
    tuss_scene *scene = renderer->scene;
    tuss_terrain *self = host_allocate(&renderer->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self =
        (tuss_terrain){.feature = {.producer = &self->producer, .begin_frame = begin_frame, .destroy = destroy_feature},
                       .producer = terrain_producer(),
                       .renderer = renderer,
                       .id = desc->id ? desc->id : scene->added_count + 1};
    tuss_result result = build(self, desc);
    if (result != TUSS_OK) {
        release(self);
        return result;
    }
    scene->added_count++;
    if (scene->instances.alive == 0)
        scene->typical_radius = (float)ldexp(TYPICAL_RADIUS * self->heights.spacing[0], (int)self->tree.patch_shift);
    *terrain = self;
    return TUSS_OK;
}

tuss_terrain_info tuss_terrain_get_info(const tuss_terrain *terrain) {
    const Heights *heights = &terrain->heights;
    const PatchNode *root = terrain_node(terrain, tree_root(terrain));
    const double *origin = heights->origin;
    tuss_terrain_info info = {
        .width = heights->field.last_column + 1,
        .height = heights->field.last_row + 1,
        .spacing = {heights->spacing[0], heights->spacing[1]},
        .bounds_min = {origin[0], origin[1] + root->low, origin[2]},
        .bounds_max = {origin[0] + heights->field.last_column * heights->spacing[0], origin[1] + root->high,
                       origin[2] + heights->field.last_row * heights->spacing[1]},
        .id = terrain->id,
        .patch_cells = 1u << terrain->tree.patch_shift,
        .levels = terrain->tree.top_level + 1,
        .gpu_bytes = terrain->nodes.count * sizeof(PatchNode),
    };
    for (size_t i = 0; i < terrain->pages.count; i++)
        for (size_t table = 0; table < EFFECT_TABLES; table++)
            info.gpu_bytes += terrain->pages.data[i].effect.tables[table]->size;
    return info;
}

tuss_result tuss_terrain_set_error_factor(tuss_terrain *terrain, float error_factor) {
    if (!terrain)
        return TUSS_ERROR_ARGUMENT;
    TRY(terrain_check_error_factor(terrain_host(terrain), error_factor));
    terrain->tree.error_factor = error_factor != 0 ? error_factor : 1;
    *(PatchTree *)gpu_table_edit(&terrain->tree_table, 0, 1) = terrain->tree;
    return TUSS_OK;
}

tuss_result tuss_terrain_edit(tuss_terrain *terrain, uint32_t column, uint32_t row, const tuss_heights *heights) {
    if (!terrain)
        return TUSS_ERROR_ARGUMENT;
    const tuss_host *host = terrain_host(terrain);
    TRY(terrain_check_edit(terrain, column, row, heights));
    Area area = {column, row, column + heights->width, row + heights->height};
    if (area_is_empty(area))
        return TUSS_OK;
    if (given_has_holes(heights))
        TRY(sheets_finish(terrain, FINISH_HOLED));
    TRY(ARRAY_PUSH(host, terrain->edits, area));
    heights_store(host, &terrain->heights, column, row, heights);
    tree_update(terrain, area);
    terrain->ground.edits[terrain->ground.edit_count++ % GROUND_EDITS_KEPT] = area;
    return TUSS_OK;
}
