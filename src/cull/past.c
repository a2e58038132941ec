/* Makes a view forget a frame that has failed. Each frame reads one of a view's tables of levels and writes the other,
 * so nothing of the frame before is lost. What it leaves of visibility only chooses passes, and may stay. */
#include "cull/view.h"

#include "shared/lod.h"

#include <string.h>

void view_keep_past(tuss_view *view) {
    view->past = (ViewPast){view->is_fresh,
                            view->recalls_lod,
                            view->lod_stamp,
                            view->last_time,
                            {view->last_step[0], view->last_step[1], view->last_step[2]},
                            view->last_camera,
                            view->last_clip_from_world};
}

static void clear_lod_words(const tuss_view *view, uint64_t first, uint64_t count) {
    LodMemory *memory = &view->scene->lod_memory;
    first += view->lod_words.first;
    if (memory->buffer)
        gpu_buffer_clear(view->scene->device, memory->buffer,
                         (GpuRange){first * sizeof(uint32_t), count * sizeof(uint32_t)});
    else
        memset(memory->words.data + first, 0, count * sizeof(uint32_t));
}

void view_take_back_frame(tuss_view *view) {
    const ViewPast *past = &view->past;
    view->is_fresh = past->is_fresh;
    view->recalls_lod = past->recalls_lod;
    view->lod_stamp = past->lod_stamp;
    view->last_time = past->last_time;
    memcpy(view->last_step, past->last_step, sizeof view->last_step);
    view->last_camera = past->last_camera;
    view->last_clip_from_world = past->last_clip_from_world;
    view->history_epoch = past->is_fresh ? 0 : view->history_epoch;
    if (view->lod_words.count == 0)
        return;
    uint64_t table = (uint64_t)view->lod_entries * LOD_ENTRY_WORDS;
    clear_lod_words(view, LOD_COUNTS_AT, LOD_TABLES_AT - LOD_COUNTS_AT);
    clear_lod_words(view, LOD_TABLES_AT + (view->lod_stamp + 1) % 2 * table, table);
}
