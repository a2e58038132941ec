#include "manual/manual.h"

enum { STEPS = 3 };

static int lessons;

static void place_cameras(tuss_view *const *views, size_t count, int step) {
    for (size_t i = 0; i < count; i++)
        tuss_view_set_camera(views[i], &(tuss_camera){.position = {0, 0, step}});
}

static void learn(const uint8_t *colors, const float *depths) {
    lessons += colors && depths && depths[16 * 32 + 16] > 0;
}

bool show_views(const Stage *stage) {
    add_and_draw(stage, &(tuss_model_desc){&triangle, 1});
    tuss_view *const *views = &stage->view;
    size_t count = 1;
    tuss_batch *batches[2] = {0};
    tuss_batch_create(stage->renderer, &batches[0]);
    tuss_batch_create(stage->renderer, &batches[1]);

    uint32_t outputs = TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR) | TUSS_OUTPUT_BIT(TUSS_OUTPUT_DEPTH);
    for (int step = 0; step < STEPS; step++) {
        place_cameras(views, count, step);
        tuss_batch_draw(batches[step % 2], views, count, outputs);

        tuss_batch *last = batches[(step + 1) % 2];
        tuss_batch_wait(last);
        if (step > 0)
            learn(tuss_batch_get(last, 0, TUSS_OUTPUT_COLOR), tuss_batch_get(last, 0, TUSS_OUTPUT_DEPTH));
    }

    tuss_batch_destroy(batches[0]);
    tuss_batch_destroy(batches[1]);
    return lessons == STEPS - 1;
}
