/* Gives each view its words of the scene's LOD memory, and its place in time. */
#include "cull/culler.h"

#include "shared/lod.h"

#include <string.h>

enum { LEAST_ENTRIES = 256, PIXELS_AN_ENTRY = 8 };

#define DEFAULT_FADE_SECONDS 0.25f

static bool remembers(const Culler *culler, const tuss_view *view) {
    return culler->desc.remembers_lod && !view->desc.no_history;
}

/* A table has room for all that is likely to be seen at once. It is a power of two. */
static uint32_t entries_for(const Culler *culler, const tuss_view *view) {
    uint64_t wanted = MIN((uint64_t)view->desc.width * view->desc.height / PIXELS_AN_ENTRY,
                          2 * (culler->scene->instances.alive + culler->scene->produced_movers));
    uint32_t entries = LEAST_ENTRIES;
    while (entries < wanted)
        entries *= 2;
    return remembers(culler, view) ? MAX(entries, view->wanted_lod_entries) : 0;
}

static tuss_result clear_words(Culler *culler, Range range) {
    tuss_device *device = culler->scene->device;
    LodMemory *memory = &culler->scene->lod_memory;
    if (culler->is_on_cpu) {
        TRY(ARRAY_RESERVE(&device->host, memory->words, memory->ranges.end));
        memset(memory->words.data + range.first, 0, range.count * sizeof(uint32_t));
        return TUSS_OK;
    }
    TRY(gpu_buffer_reserve(device, &memory->buffer, GPU_ACCOUNT_LISTS, memory->ranges.end * sizeof(uint32_t), 0.25,
                           UINT64_MAX));
    gpu_buffer_clear(device, memory->buffer,
                     (GpuRange){range.first * sizeof(uint32_t), range.count * sizeof(uint32_t)});
    return TUSS_OK;
}

tuss_result lod_memory_take(Culler *culler, uint64_t count, Range *words) {
    Ranges *ranges = &culler->scene->lod_memory.ranges;
    TRY(ranges_reserve(&culler->scene->device->host, ranges, 1));
    Range taken = ranges_take(ranges, count);
    tuss_result result = clear_words(culler, taken);
    if (result == TUSS_OK)
        *words = taken;
    else
        ranges_give(ranges, taken);
    return result;
}

/* Past the binding limit a view makes do with smaller tables, and then with none. */
static tuss_result reserve_view(Culler *culler, tuss_view *view) {
    tuss_device *device = culler->scene->device;
    Ranges *ranges = &culler->scene->lod_memory.ranges;
    uint32_t wanted = entries_for(culler, view);
    if (wanted == view->wanted_lod_entries && (view->lod_words.count > 0 || view->desc.triangle_budget == 0))
        return TUSS_OK;
    ranges_give(ranges, view->lod_words);
    view->lod_words = (Range){0};
    view->lod_entries = view->wanted_lod_entries = 0;
    view->recalls_lod = false;

    uint64_t room = device->limits.binding_bytes / sizeof(uint32_t) - ranges->end;
    uint32_t entries = wanted;
    while (entries > 0 && LOD_TABLES_AT + 2 * (uint64_t)entries * LOD_ENTRY_WORDS > room / 2)
        entries = entries > LEAST_ENTRIES ? entries / 2 : 0;
    if (view->desc.triangle_budget > 0 && LOD_TABLES_AT > room)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "the views with a triangle_budget are past the device's binding limit");
    if (entries > 0 || view->desc.triangle_budget > 0)
        TRY(lod_memory_take(culler, LOD_TABLES_AT + 2 * (uint64_t)entries * LOD_ENTRY_WORDS, &view->lod_words));
    view->lod_entries = entries;
    view->wanted_lod_entries = wanted;
    return TUSS_OK;
}

tuss_result lod_memory_reserve(Culler *culler, const CullFrame *frame) {
    for (size_t i = 0; i < frame->view_count; i++)
        TRY(reserve_view(culler, frame->views[i].view));
    return TUSS_OK;
}

void lod_memory_attach(Culler *culler, const CullView *placed, View *record) {
    tuss_view *view = placed->view;
    double time = culler->scene->time;
    float seconds = view->desc.fade_seconds != 0 ? view->desc.fade_seconds : DEFAULT_FADE_SECONDS;
    double elapsed = isnan(time - view->last_time) ? 1 / 60.0 : fabs(time - view->last_time);
    bool is_last_word = !culler->is_untested && !placed->has_sequel;
    record->time_step = isnan(time - view->last_time) ? 0 : (float)(time - view->last_time);
    view->last_time = is_last_word ? time : view->last_time;
    record->lod_at = (uint32_t)view->lod_words.first;
    record->lod_entries = view->lod_entries;
    record->lod_stamp = view->lod_stamp + 1;
    record->fade_step = seconds > 0 ? (float)MIN(elapsed / seconds, 1) : 1;
    culler->uses_lod_memory |= view->lod_words.count > 0;
    if (!remembers(culler, view) || view->lod_words.count == 0)
        return;
    record->flags |= (view->recalls_lod && !placed->has_cut ? VIEW_RECALLS_LOD : 0) | (seconds > 0 ? VIEW_FADES : 0);
    if (!is_last_word)
        return;
    record->flags |= VIEW_KEEPS_LOD;
    view->recalls_lod = true;
    view->lod_stamp++;
}
