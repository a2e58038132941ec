/* A scene's life, and the step that brings the GPU up to date with it. */
#include "scene/slots.h"
#include "shared/first_move.h"

#include <stdlib.h>

enum {
    LARGEST_PAGE_SHIFT = 25,   /* each page in view costs dispatches of its own; this keeps every table under 2 GiB */
    TOLERATED_DISORDER = 1024, /* so that a small scene is not sorted again at every edit */
    SORT_CREDIT = 128,         /* moves that pay for sorting one instance */
    CALM_COMMITS = 8,          /* after so many, things have come to rest */
    RADIUS_SAMPLES = 63,
};

tuss_result tuss_scene_create(tuss_device *device, tuss_scene **scene) {
    if (!device || !scene)
        return FAIL(device ? &device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_scene_create: scene is NULL");
    tuss_scene *self = host_allocate_zeroed(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    self->device = device;
    self->history_epoch = 1;
    self->time = NAN;
    self->has_column[COLUMN_INSTANCES] = self->has_column[COLUMN_IDS] = self->has_column[COLUMN_OWNERS] = true;
    self->page_shift = LARGEST_PAGE_SHIFT;
    while ((uint64_t)sizeof(Affine) << self->page_shift > device->limits.binding_bytes)
        self->page_shift--;
    catalog_create(&self->catalog);
    self->first_moves.table = GPU_TABLE_OF(FirstMove, "first moves", GPU_ACCOUNT_LISTS);
    *scene = self;
    return TUSS_OK;
}

void scene_clear(tuss_scene *scene) {
    slots_free(scene);
    catalog_free_tables(scene->device, &scene->catalog);
    id_pool_release_all(&scene->instances);
    id_pool_release_all(&scene->catalog.ids);
    scene->order = (Order){0};
    gpu_table_free(scene->device, &scene->first_moves.table);
    scene->first_moves.are_wanted = scene->first_moves.is_open = false;
    scene->has_moved = scene->has_column[COLUMN_TRAITS] = scene->has_column[COLUMN_BOUNDS] = false;
    scene->added_count = scene->mirrored_count = 0;
    scene->history_epoch++;
}

void tuss_scene_destroy(tuss_scene *scene) {
    if (!scene)
        return;
    const tuss_host *host = &scene->device->host;
    slots_free(scene);
    catalog_free_tables(scene->device, &scene->catalog);
    id_pool_free(host, &scene->instances);
    id_pool_free(host, &scene->catalog.ids);
    id_pool_free(host, &scene->history_slots);
    ARRAY_FREE(host, scene->moves);
    ARRAY_FREE(host, scene->amended_slots);
    gpu_table_free(scene->device, &scene->first_moves.table);
    gpu_buffer_destroy(scene->device, &scene->transforms);
    gpu_buffer_destroy(scene->device, &scene->transform_table);
    gpu_buffer_destroy(scene->device, &scene->lod_memory.buffer);
    ARRAY_FREE(host, scene->lod_memory.words);
    ranges_free(host, &scene->lod_memory.ranges);
    host_free(host, scene);
}

tuss_result tuss_scene_set_time(tuss_scene *scene, double seconds) {
    if (!scene || !isfinite(seconds))
        return FAIL(scene ? &scene->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "the scene's time is %g, but must be finite", seconds);
    scene->time = seconds;
    return TUSS_OK;
}

tuss_scene_info tuss_scene_get_info(const tuss_scene *scene) {
    tuss_scene_info info = {.models = scene->catalog.ids.alive};
    for (size_t slot = 0; slot < scene->slot_count; slot++) {
        const Instance *instance = scene_instance(scene, slot);
        if (!(instance->model_and_flags & INSTANCE_LIVE))
            continue;
        const double grid[3] = {instance->x, instance->y, instance->z};
        SlotBounds bounds = slot_bounds(scene, slot);
        for (int i = 0; i < 3; i++) {
            double low = grid[i] * GRID_STEP + bounds.low[i];
            double high = grid[i] * GRID_STEP + bounds.high[i];
            info.bounds_min[i] = info.instances ? MIN(info.bounds_min[i], low) : low;
            info.bounds_max[i] = info.instances ? MAX(info.bounds_max[i], high) : high;
        }
        info.instances++;
    }
    return info;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float sample_typical_radius(const tuss_scene *scene) {
    float radii[RADIUS_SAMPLES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < RADIUS_SAMPLES && scene->slot_count > 0; i++) {
        size_t slot = i * scene->slot_count / RADIUS_SAMPLES;
        if ((scene_instance(scene, slot)->model_and_flags & (INSTANCE_LIVE | INSTANCE_DRIVEN)) == INSTANCE_LIVE)
            radii[count++] = slot_bounds(scene, slot).radius;
    }
    qsort(radii, count, sizeof *radii, compare_floats);
    return count > 0 ? radii[count / 2] : 1;
}

/* Everything is sorted once a quarter of it is gaps or newcomers, and the slots past the settled ones once a quarter of
 * those are out of place. Moves can bring that about in every frame, so unless the host `insists`, they are sorted only
 * when the edits have paid for it, or when they come to rest. Else new slots are sorted among themselves. */
static tuss_result restore_order(tuss_scene *scene, bool insists) {
    Order *order = &scene->order;
    size_t loose = scene->slot_count - order->settled_slots;
    order->calm_commits = order->moves > loose / 64 ? 0 : MIN(order->calm_commits + 1, CALM_COMMITS);
    order->idle_commits = order->moves > 0 ? 0 : MIN(order->idle_commits + 1, CALM_COMMITS + 1);
    order->moves = 0;
    bool sorts_all = order->gaps + order->newcomers > scene->instances.alive / 4 + TOLERATED_DISORDER;
    bool sorts_loose = order->disorder > loose / 4 + TOLERATED_DISORDER &&
                       (insists || order->credit >= SORT_CREDIT * loose || order->calm_commits == CALM_COMMITS);

    /* One stray spoils a whole cell, so far less is let stand once all moves have ended. */
    sorts_loose |= order->idle_commits == CALM_COMMITS && scene->has_moved && loose > TOLERATED_DISORDER &&
                   order->disorder > loose / CELL_INSTANCES + CELL_INSTANCES;
    size_t first = sorts_all ? 0 : sorts_loose ? order->settled_slots : order->sorted_slots;
    if (first == scene->slot_count)
        return TUSS_OK;

    bool renews_most = (sorts_all || sorts_loose) && scene->slot_count - first > scene->slot_count / 4;
    TRY(slots_sort(scene, first, sorts_all));
    if (sorts_all)
        order->gaps = order->newcomers = 0;
    if (sorts_all || sorts_loose)
        order->disorder = order->credit = 0;
    order->sorted_slots = scene->slot_count;
    scene->history_epoch += renews_most;
    scene->typical_radius = sample_typical_radius(scene);
    return TUSS_OK;
}

/* Without compute the CPU culls, and no shader reads these. */
static tuss_result upload_page(const tuss_scene *scene, Page *page) {
    if (!gpu_can(scene->device, TUSS_CAPABILITY_COMPUTE))
        return TUSS_OK;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (column == COLUMN_OWNERS ? scene->has_moved : scene->has_column[column])
            TRY(gpu_table_upload(scene->device, &page->columns[column]));
    TRY(gpu_table_upload(scene->device, &page->affines));
    return gpu_table_upload(scene->device, &page->cells);
}

static tuss_result commit(tuss_scene *scene, bool insists) {
    TRY(catalog_upload(scene->device, &scene->catalog));
    TRY(restore_order(scene, insists));
    if (!scene->has_edits)
        return TUSS_OK;
    cells_refit(scene);
    for (size_t index = 0; index < scene->pages.count; index++)
        TRY(upload_page(scene, &scene->pages.data[index]));
    scene->has_edits = false;
    return TUSS_OK;
}

tuss_result tuss_scene_commit(tuss_scene *scene) {
    return scene ? commit(scene, true) : TUSS_ERROR_ARGUMENT;
}

tuss_result scene_begin_frame(tuss_scene *scene) {
    TRY(commit(scene, false));
    TRY(first_moves_close(scene));
    if (scene->transforms)
        gpu_buffer_expect_writes(scene->device, scene->transforms);
    if (scene->transform_table)
        gpu_copy_to_table(scene->device, scene->transforms, scene->transform_count * sizeof(Affine),
                          scene->transform_table);
    return TUSS_OK;
}
