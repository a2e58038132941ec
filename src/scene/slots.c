/* Pages of slots, and the side table of affines in each. */
#include "scene/slots.h"

#include "base/copy.h"

#include <string.h>

static size_t slots_in_page(const tuss_scene *scene, size_t page, size_t slot_count) {
    size_t first = page << scene->page_shift;
    return slot_count <= first ? 0 : MIN(slot_count - first, (size_t)1 << scene->page_shift);
}

static Page empty_page(void) {
    const GpuAccount account = GPU_ACCOUNT_INSTANCES;
    return (Page){
        .columns = {[COLUMN_INSTANCES] = GPU_TABLE_OF(Instance, "instances", account),
                    [COLUMN_IDS] = GPU_TABLE_OF(uint32_t, "ids", account),
                    [COLUMN_OWNERS] = GPU_TABLE_OF(uint32_t, "keys", account),
                    [COLUMN_TRAITS] = GPU_TABLE_OF(Traits, "traits", account),
                    [COLUMN_BOUNDS] = GPU_TABLE_OF(Box, "bounds", account)},
        .affines = GPU_TABLE_OF(Affine, "transforms", account),
        .cells = GPU_TABLE_OF(Cell, "cells", account),
    };
}

static tuss_result reserve_page(tuss_scene *scene, Page *page, size_t slots, size_t affines) {
    tuss_device *device = scene->device;
    size_t cells = DIVIDE_UP(slots, CELL_INSTANCES);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (scene->has_column[column])
            TRY(gpu_table_reserve(device, &page->columns[column], cells * CELL_INSTANCES));
    TRY(gpu_table_reserve(device, &page->affines, MIN(page->affines.count + affines, slots)));
    TRY(gpu_table_reserve(device, &page->cells, cells));
    TRY(ARRAY_RESERVE(&device->host, page->cell_groups, cells));
    TRY(ARRAY_RESERVE(&device->host, page->blocks, DIVIDE_UP(cells, BLOCK_CELLS)));
    return ARRAY_RESERVE(&device->host, page->regions, DIVIDE_UP(cells, BLOCK_CELLS * REGION_BLOCKS));
}

tuss_result slots_reserve(tuss_scene *scene, size_t first, size_t end, size_t affines) {
    TRY(check_slot_count(scene, end));
    for (size_t page = first >> scene->page_shift; slots_in_page(scene, page, end) > 0; page++) {
        if (page == scene->pages.count)
            TRY(ARRAY_PUSH(&scene->device->host, scene->pages, empty_page()));
        TRY(reserve_page(scene, &scene->pages.data[page], slots_in_page(scene, page, end), affines));
    }
    return TUSS_OK;
}

tuss_result slots_add_column(tuss_scene *scene, Column column) {
    if (scene->has_column[column])
        return TUSS_OK;
    scene->has_column[column] = true;
    tuss_result result = slots_reserve(scene, 0, scene->slot_count, 0);
    scene->has_column[column] = result == TUSS_OK;
    slots_resize(scene, scene->slot_count);
    return result;
}

static void resize_table(const tuss_scene *scene, GpuTable *table, size_t count) {
    if (count > table->count)
        clear_in_jobs(&scene->device->host, gpu_table_edit(table, table->count, count - table->count),
                      (count - table->count) * table->record_size);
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
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            resize_table(scene, &page->columns[column], scene->has_column[column] ? cells * CELL_INSTANCES : 0);
        resize_table(scene, &page->cells, cells);
        page->cell_groups.count = resize_groups(page->cell_groups.data, page->cell_groups.count, cells);
        page->blocks.count = resize_groups(page->blocks.data, page->blocks.count, blocks);
        page->regions.count = resize_groups(page->regions.data, page->regions.count, DIVIDE_UP(blocks, REGION_BLOCKS));
    }
    scene->slot_count = count;
    scene->has_edits = true;
}

void slots_append(tuss_scene *scene) {
    size_t slot = scene->slot_count++;
    if (slot % CELL_INSTANCES != 0)
        return;
    slots_resize(scene, slot + 1);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (scene->has_column[column])
            gpu_table_forget_changes(&scene_page(scene, slot)->columns[column], scene_place_in_page(scene, slot));
}

void slots_free(tuss_scene *scene) {
    tuss_device *device = scene->device;
    for (size_t index = 0; index < scene->pages.count; index++) {
        Page *page = &scene->pages.data[index];
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            gpu_table_free(device, &page->columns[column]);
        gpu_table_free(device, &page->affines);
        gpu_table_free(device, &page->cells);
        gpu_buffer_destroy(device, &page->history);
        ARRAY_FREE(&device->host, page->cell_groups);
        ARRAY_FREE(&device->host, page->blocks);
        ARRAY_FREE(&device->host, page->regions);
    }
    ARRAY_FREE(&device->host, scene->pages);
    scene->slot_count = 0;
}

void slots_expect_changes(const tuss_scene *scene, size_t first, size_t end, Column column) {
    for (size_t slot = first; slot < end;) {
        Page *page = scene_page(scene, slot);
        size_t place = scene_place_in_page(scene, slot);
        size_t count = MIN(MIN(end - slot, SLOT_RUN), ((size_t)1 << scene->page_shift) - place);
        gpu_table_expect_changes(&page->columns[COLUMN_INSTANCES], place, count);
        gpu_table_expect_changes(&page->columns[column], place, count);
        page->regions.data[place / CELL_INSTANCES / BLOCK_CELLS / REGION_BLOCKS].fit = FIT_STALE;
        slot += count;
    }
}

uint32_t page_take_affine(Page *page, const Affine *affine) {
    uint32_t index = page->free_affine ? page->free_affine - 1 : (uint32_t)page->affines.count++;
    Affine *record = gpu_table_edit(&page->affines, index, 1);
    if (page->free_affine)
        memcpy(&page->free_affine, record, sizeof page->free_affine);
    *record = *affine;
    return index;
}

void page_release_affine(Page *page, uint32_t index) {
    memcpy((Affine *)page->affines.records + index, &page->free_affine, sizeof page->free_affine);
    page->free_affine = index + 1;
}

/* Gives up what the slot's record holds, and returns it for overwriting. Its cell is the caller's to mark. */
static Instance *vacate(tuss_scene *scene, Page *page, size_t place) {
    Instance *instance = gpu_table_edit(&page->columns[COLUMN_INSTANCES], place, 1);
    if (instance->model_and_flags & INSTANCE_AFFINE)
        page_release_affine(page, instance->rotation_low);
    slots_tally(scene, instance->model_and_flags, UINT32_MAX);
    scene->has_edits = true;
    return instance;
}

/* Whether its cell would be the same without it. Only that of a settled instance is known to fit exactly. */
static bool lies_deep_in_cell(const tuss_scene *scene, size_t slot, const Group *group) {
    if (group->fit != FIT_CURRENT || slot + CELL_INSTANCES > scene->order.settled_slots)
        return false;
    Cell own = slot_cell(scene, slot);
    const Cell *box = &group->box;
    return own.min_x > box->min_x && own.min_y > box->min_y && own.min_z > box->min_z && own.max_x < box->max_x &&
           own.max_y < box->max_y && own.max_z < box->max_z && own.flags == CELL_LIVE;
}

/* A cell's count of parts and its largest radius are only bounds, so they may wait for its next fitting. */
void slot_clear(tuss_scene *scene, size_t slot) {
    Page *page = scene_page(scene, slot);
    size_t place = scene_place_in_page(scene, slot);
    if (!lies_deep_in_cell(scene, slot, &page->cell_groups.data[place / CELL_INSTANCES]))
        page_mark_cell(page, place / CELL_INSTANCES, FIT_STALE);
    *vacate(scene, page, place) = (Instance){0};
}

/* No column's record lies across two chunks. */
static inline void write_if_changed(GpuTable *column, size_t place, const void *record, size_t size) {
    char *kept = (char *)column->records + place * size;
    if (memcmp(kept, record, size) == 0)
        return;
    gpu_table_expect_changes(column, place, 1);
    gpu_table_mark_chunk(column, place * size / GPU_TABLE_CHUNK);
    memcpy(kept, record, size);
}

/* Writes the content's record for a column, if that is a side table and the instance uses it. */
static inline void write_side(Page *page, size_t place, const SlotContent *content, Column column) {
    uint32_t flags = content->instance.model_and_flags;
    if (column == COLUMN_TRAITS && (flags & INSTANCE_HAS_TRAITS))
        write_if_changed(&page->columns[column], place, &content->traits, sizeof content->traits);
    if (column == COLUMN_BOUNDS && (flags & INSTANCE_HAS_BOUNDS))
        write_if_changed(&page->columns[column], place, &content->bounds, sizeof content->bounds);
}

void slot_write(tuss_scene *scene, size_t slot, const SlotContent *content) {
    Page *page = scene_page(scene, slot);
    size_t place = scene_place_in_page(scene, slot);
    uint32_t flags = content->instance.model_and_flags;
    Instance *instance = vacate(scene, page, place);
    page_mark_cell(page, place / CELL_INSTANCES, FIT_STALE);
    *instance = content->instance;
    slots_tally(scene, flags, 1);
    write_if_changed(&page->columns[COLUMN_IDS], place, &content->id, sizeof content->id);
    write_if_changed(&page->columns[COLUMN_OWNERS], place, &content->owner, sizeof content->owner);
    scene->instances.entries.data[content->owner].value = (uint32_t)slot;
    if (flags & INSTANCE_AFFINE)
        instance->rotation_low = page_take_affine(page, &content->affine);
    write_side(page, place, content, COLUMN_TRAITS);
    write_side(page, place, content, COLUMN_BOUNDS);
}

void slot_amend(tuss_scene *scene, size_t slot, const SlotContent *content, Column column) {
    const uint32_t shaping = INSTANCE_MODEL_MASK | INSTANCE_ALWAYS_VISIBLE | INSTANCE_SKIP_OCCLUSION;
    Page *page = scene_page(scene, slot);
    size_t place = scene_place_in_page(scene, slot);
    uint32_t old_flags = scene_instance(scene, slot)->model_and_flags;
    uint32_t flags = content->instance.model_and_flags;
    if ((flags ^ old_flags) & INSTANCE_MODEL_MASK) {
        slots_tally(scene, old_flags, UINT32_MAX);
        slots_tally(scene, flags, 1);
    }
    if (flags != old_flags)
        ((Instance *)gpu_table_edit(&page->columns[COLUMN_INSTANCES], place, 1))->model_and_flags = flags;
    if (column == COLUMN_BOUNDS || ((flags ^ old_flags) & shaping))
        page_mark_cell(page, place / CELL_INSTANCES, FIT_STALE);
    write_side(page, place, content, column);
}

void slot_read(const tuss_scene *scene, size_t slot, SlotContent *content) {
    content->instance = *scene_instance(scene, slot);
    content->id = *(const uint32_t *)scene_record(scene, COLUMN_IDS, slot);
    content->owner = *(const uint32_t *)scene_record(scene, COLUMN_OWNERS, slot);
    uint32_t flags = content->instance.model_and_flags;
    if (flags & INSTANCE_AFFINE)
        content->affine = slot_affine(scene, slot);
    content->traits =
        flags & INSTANCE_HAS_TRAITS ? *(const Traits *)scene_record(scene, COLUMN_TRAITS, slot) : default_traits();
    if (flags & INSTANCE_HAS_BOUNDS)
        content->bounds = *(const Box *)scene_record(scene, COLUMN_BOUNDS, slot);
}

Affine slot_affine(const tuss_scene *scene, size_t slot) {
    const Instance *instance = scene_instance(scene, slot);
    if (instance->model_and_flags & INSTANCE_AFFINE)
        return ((const Affine *)scene_page(scene, slot)->affines.records)[instance->rotation_low];
    return instance->model_and_flags & INSTANCE_DRIVEN ? (Affine){0} : instance_affine(*instance);
}
