#include "manual/manual.h"

static tuss_material make_glass(tuss_renderer *renderer) {
    tuss_material_desc desc = {
        .color = {0.6f, 0.8f, 1, 0.3f}, .smoothness = 0.9f, .alpha = TUSS_ALPHA_BLEND, .two_sided = true};
    tuss_material glass;
    tuss_material_create(renderer, &desc, &glass);
    return glass;
}

static void sort(tuss_device *device, tuss_pair *pairs, size_t count, size_t capacity) {
    tuss_sorter *sorter;
    tuss_sorter_create(device, capacity, &sorter);
    tuss_sorter_write(sorter, pairs, count); /* or tuss_sorter_get_buffers, and a shader */
    tuss_sorter_sort(sorter);
    tuss_sorter_read(sorter, pairs, &count);
    tuss_sorter_destroy(sorter);
}

bool show_transparency(const Stage *stage) {
    tuss_mesh_desc pane = triangle;
    pane.material = make_glass(stage->renderer);
    add_and_draw(stage, &(tuss_model_desc){&pane, 1});
    tuss_pair pairs[] = {{30, 0}, {10, 1}, {20, 2}};
    sort(stage->device, pairs, 3, 3);
    return pairs[0].value == 1 && pairs[2].value == 0;
}
