/* A scene's life, and the step that brings the GPU up to date with it. */
#include "scene/slots.h"

#include <stdlib.h>

enum {
    LARGEST_PAGE_SHIFT = 24,
    TOLERATED_DISORDER = 1024, /* so that a small scene is not sorted again at every edit */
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
    self->page_shift = LARGEST_PAGE_SHIFT;
    while ((uint64_t)sizeof(Affine) << self->page_shift > device->limits.binding_bytes)
        self->page_shift--;
    catalog_create(&self->catalog);
    *scene = self;
    return TUSS_OK;
}

void scene_clear(tuss_scene *scene) {
    slots_free(scene);
    catalog_free_tables(scene->device, &scene->catalog);
    id_pool_release_all(&scene->instances);
    id_pool_release_all(&scene->catalog.ids);
    scene->sorted_slots = scene->disorder = 0;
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
    host_free(host, scene);
}

tuss_scene_info tuss_scene_get_info(const tuss_scene *scene) {
    tuss_scene_info info = {.models = scene->catalog.ids.alive};
    for (size_t slot = 0; slot < scene->owners.count; slot++) {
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
    for (size_t i = 0; i < RADIUS_SAMPLES && scene->owners.count > 0; i++) {
        size_t slot = i * scene->owners.count / RADIUS_SAMPLES;
        if (scene_instance(scene, slot)->model_and_flags & INSTANCE_LIVE)
            radii[count++] = slot_bounds(scene, slot).radius;
    }
    qsort(radii, count, sizeof *radii, compare_floats);
    return radii[count / 2];
}

/* New slots are sorted among themselves. All are sorted once a quarter of them may be out of place. */
static tuss_result restore_order(tuss_scene *scene) {
    if (scene->disorder > scene->instances.alive / 4 + TOLERATED_DISORDER) {
        TRY(slots_sort(scene, 0));
        scene->disorder = 0;
        scene->history_epoch++;
    } else if (scene->sorted_slots < scene->owners.count) {
        TRY(slots_sort(scene, scene->sorted_slots));
    } else {
        return TUSS_OK;
    }
    scene->sorted_slots = scene->owners.count;
    scene->typical_radius = sample_typical_radius(scene);
    return TUSS_OK;
}

tuss_result tuss_scene_commit(tuss_scene *scene) {
    if (!scene)
        return TUSS_ERROR_ARGUMENT;
    TRY(catalog_upload(scene->device, &scene->catalog));
    if (!scene->has_edits)
        return TUSS_OK;
    TRY(restore_order(scene));
    cells_refit(scene);
    for (size_t index = 0; index < scene->pages.count; index++) {
        Page *page = &scene->pages.data[index];
        TRY(gpu_table_upload(scene->device, &page->instances));
        TRY(gpu_table_upload(scene->device, &page->ids));
        TRY(gpu_table_upload(scene->device, &page->affines));
        TRY(gpu_table_upload(scene->device, &page->cells));
    }
    scene->has_edits = false;
    return TUSS_OK;
}
