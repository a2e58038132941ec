/* Each view's memory of what was visible: one bit an instance, kept beside each page.
 *
 * The bits only choose the pass in which an instance is drawn. Wrong ones cost time and never a pixel, so they are not
 * cleared when a view starts afresh: its first frame ignores them, and overwrites those that are in view. */
#include "cull/culler.h"

enum { CELL_HISTORY_WORDS = CELL_INSTANCES / 32 };

static bool wants_history(const tuss_view *view) {
    return !view->desc.no_history && view->desc.culling == TUSS_CULLING_FULL;
}

/* The first page is the largest. Views past what a binding can hold of it go without. */
static uint64_t slot_limit(const tuss_scene *scene) {
    uint64_t stride = scene->pages.count > 0 ? scene->pages.data[0].history_stride : 1;
    return scene->device->limits.binding_bytes / (stride * sizeof(uint32_t));
}

static tuss_result reserve_page(tuss_scene *scene, Page *page) {
    size_t words = MAX(page->cells.count, 1) * CELL_HISTORY_WORDS;
    if (words > page->history_stride) {
        size_t full_page = ((size_t)1 << scene->page_shift) / 32;
        page->history_stride = (uint32_t)MIN(ROUND_UP(words + words / 8, 64), full_page);
        scene->history_epoch++;
    }
    uint64_t slots = MIN(scene->history_slots.entries.count, slot_limit(scene));
    uint64_t old_size = page->history ? page->history->size : 0;
    TRY(gpu_buffer_reserve(scene->device, &page->history, GPU_ACCOUNT_INSTANCES,
                           slots * page->history_stride * sizeof(uint32_t), 0, old_size));
    gpu_buffer_clear(scene->device, page->history, (GpuRange){old_size, page->history->size - old_size});
    return TUSS_OK;
}

tuss_result history_reserve(tuss_scene *scene, const CullFrame *frame) {
    for (size_t i = 0; i < frame->view_count; i++) {
        tuss_view *view = frame->views[i].view;
        if (wants_history(view) && !view->history_slot) {
            TRY(id_pool_reserve(&scene->device->host, &scene->history_slots, 1));
            view->history_slot = 1 + id_pool_take(&scene->history_slots, 0);
        }
    }
    for (size_t i = 0; i < scene->pages.count; i++)
        TRY(reserve_page(scene, &scene->pages.data[i]));
    return TUSS_OK;
}

void history_attach(tuss_view *view, bool has_cut, View *record) {
    if (!wants_history(view) || view->history_slot > slot_limit(view->scene)) {
        view->history_epoch = 0;
        return;
    }
    record->history_slot = view->history_slot - 1;
    record->flags |= VIEW_KEEPS_HISTORY;
    if (view->history_epoch == view->scene->history_epoch && !has_cut)
        record->flags |= VIEW_WARM;
    view->history_epoch = view->scene->history_epoch;
}
