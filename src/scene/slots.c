/* Pages of slots, and the side table of affines in each. */
#include "scene/slots.h"

#include <string.h>

static size_t slots_in_page(const tuss_scene *scene, size_t page, size_t slot_count) {
    size_t first = page << scene->page_shift;
    return slot_count <= first ? 0 : MIN(slot_count - first, (size_t)1 << scene->page_shift);
}

static tuss_result reserve_page(tuss_scene *scene, Page *page, size_t slots, size_t affines) {
    tuss_device *device = scene->device;
    size_t cells = DIVIDE_UP(slots, CELL_INSTANCES);
    TRY(gpu_table_reserve(device, &page->instances, cells * CELL_INSTANCES));
    TRY(gpu_table_reserve(device, &page->ids, cells * CELL_INSTANCES));
    TRY(gpu_table_reserve(device, &page->affines, MIN(page->affines.count + affines, slots)));
    TRY(gpu_table_reserve(device, &page->cells, cells));
    TRY(ARRAY_RESERVE(&device->host, page->cell_groups, cells));
    TRY(ARRAY_RESERVE(&device->host, page->blocks, DIVIDE_UP(cells, BLOCK_CELLS)));
    return ARRAY_RESERVE(&device->host, page->regions, DIVIDE_UP(cells, BLOCK_CELLS * REGION_BLOCKS));
}

tuss_result slots_reserve(tuss_scene *scene, size_t first, size_t end, size_t affines) {
    const tuss_host *host = &scene->device->host;
    TRY(ARRAY_RESERVE(host, scene->owners, end));
    for (size_t page = first >> scene->page_shift; slots_in_page(scene, page, end) > 0; page++) {
        if (page == scene->pages.count)
            TRY(ARRAY_PUSH(host, scene->pages,
                           (Page){.instances = GPU_TABLE_OF(Instance, "instances", GPU_ACCOUNT_INSTANCES),
                                  .ids = GPU_TABLE_OF(uint32_t, "ids", GPU_ACCOUNT_INSTANCES),
                                  .affines = GPU_TABLE_OF(Affine, "transforms", GPU_ACCOUNT_INSTANCES),
                                  .cells = GPU_TABLE_OF(Cell, "cells", GPU_ACCOUNT_INSTANCES)}));
        TRY(reserve_page(scene, &scene->pages.data[page], slots_in_page(scene, page, end), affines));
    }
    return TUSS_OK;
}

static void resize_table(GpuTable *table, size_t count) {
    if (count > table->count)
        gpu_table_append(table, count - table->count);
    table->count = count;
}

static size_t resize_groups(Group *groups, size_t old_count, size_t count) {
    for (size_t i = old_count; i < count; i++)
        groups[i] = (Group){0};
    return count;
}

void slots_resize(tuss_scene *scene, size_t count) {
    for (size_t index = 0; index < scene->pages.count; index++) {
        Page *page = &scene->pages.data[index];
        size_t cells = DIVIDE_UP(slots_in_page(scene, index, count), CELL_INSTANCES);
        size_t blocks = DIVIDE_UP(cells, BLOCK_CELLS);
        resize_table(&page->instances, cells * CELL_INSTANCES);
        resize_table(&page->ids, cells * CELL_INSTANCES);
        resize_table(&page->cells, cells);
        page->cell_groups.count = resize_groups(page->cell_groups.data, page->cell_groups.count, cells);
        page->blocks.count = resize_groups(page->blocks.data, page->blocks.count, blocks);
        page->regions.count = resize_groups(page->regions.data, page->regions.count, DIVIDE_UP(blocks, REGION_BLOCKS));
    }
    scene->owners.count = count;
}

void slots_free(tuss_scene *scene) {
    tuss_device *device = scene->device;
    for (size_t index = 0; index < scene->pages.count; index++) {
        Page *page = &scene->pages.data[index];
        gpu_table_free(device, &page->instances);
        gpu_table_free(device, &page->ids);
        gpu_table_free(device, &page->affines);
        gpu_table_free(device, &page->cells);
        gpu_buffer_destroy(device, &page->history);
        ARRAY_FREE(&device->host, page->cell_groups);
        ARRAY_FREE(&device->host, page->blocks);
        ARRAY_FREE(&device->host, page->regions);
    }
    ARRAY_FREE(&device->host, scene->pages);
    ARRAY_FREE(&device->host, scene->owners);
}

static uint32_t take_affine(Page *page, const Affine *affine) {
    uint32_t index = page->free_affine ? page->free_affine - 1 : (uint32_t)page->affines.count++;
    Affine *record = gpu_table_edit(&page->affines, index, 1);
    if (page->free_affine)
        memcpy(&page->free_affine, record, sizeof page->free_affine);
    *record = *affine;
    return index;
}

static void release_affine(Page *page, uint32_t index) {
    memcpy((Affine *)page->affines.records + index, &page->free_affine, sizeof page->free_affine);
    page->free_affine = index + 1;
}

/* Gives up what the slot's record holds, and returns it for overwriting. */
static Instance *vacate(tuss_scene *scene, Page *page, size_t place) {
    Instance *instance = gpu_table_edit(&page->instances, place, 1);
    if (instance->model_and_flags & INSTANCE_AFFINE)
        release_affine(page, instance->rotation_low);
    scene->mirrored_count -= (instance->model_and_flags & INSTANCE_MIRRORED) != 0;
    size_t cell = place / CELL_INSTANCES;
    page->cell_groups.data[cell].is_stale = true;
    page->blocks.data[cell / BLOCK_CELLS].is_stale = true;
    page->regions.data[cell / BLOCK_CELLS / REGION_BLOCKS].is_stale = true;
    scene->has_edits = true;
    return instance;
}

void slot_clear(tuss_scene *scene, size_t slot) {
    *vacate(scene, scene_page(scene, slot), scene_place_in_page(scene, slot)) = (Instance){0};
}

void slot_write(tuss_scene *scene, size_t slot, const SlotContent *content) {
    Page *page = scene_page(scene, slot);
    size_t place = scene_place_in_page(scene, slot);
    Instance *instance = vacate(scene, page, place);
    *instance = content->instance;
    if (instance->model_and_flags & INSTANCE_AFFINE)
        instance->rotation_low = take_affine(page, &content->affine);
    scene->mirrored_count += (instance->model_and_flags & INSTANCE_MIRRORED) != 0;
    if (slot_id(scene, slot) != content->id)
        *(uint32_t *)gpu_table_edit(&page->ids, place, 1) = content->id;
}

uint32_t slot_id(const tuss_scene *scene, size_t slot) {
    return ((const uint32_t *)scene_page(scene, slot)->ids.records)[scene_place_in_page(scene, slot)];
}

Affine slot_affine(const tuss_scene *scene, size_t slot) {
    const Instance *instance = scene_instance(scene, slot);
    if (instance->model_and_flags & INSTANCE_AFFINE)
        return ((const Affine *)scene_page(scene, slot)->affines.records)[instance->rotation_low];
    return instance_affine(*instance);
}
