/* Large pictures and many small ones, and what becomes of them. */
#include "bench.h"

#include <tussock/batch.h>
#include <tussock/image.h>
#include <tussock/pick.h>

enum { INSTANCES = 100000, VIEW_SIDE = 64, BATCHES = 4 };

static void open_swarm(Bench *bench) {
    size_t count = (size_t)ceil(INSTANCES * fmin(bench->options.scale, 1));
    open_stage(bench, (tuss_renderer_desc){.plain = true, .data_outputs = true});
    need(bench, tuss_instance_add(bench->scene, make_swarm(bench, count), 0, count, NULL));
    need(bench, settle(bench));
}

static tuss_result pick_all(Bench *bench, tuss_rect rect) {
    tuss_pick pick;
    need(bench, tuss_pick_request(bench->renderer, bench->view, rect, &pick));
    draw_frame(bench);
    tuss_hit hit;
    return tuss_pick_take(bench->renderer, pick, &hit, 1, &(size_t){0}, &(bool){false});
}

static void time_picture(Bench *bench) {
    static const char *const names[] = {"colour", "depth", "normals", "ids"};
    open_swarm(bench);
    tuss_view_desc view = tuss_view_get(bench->view);
    view.height = (uint32_t)ceil(sqrt((double)bench->size * 9 / 16));
    view.width = view.height * 16 / 9;
    need(bench, tuss_view_set(bench->view, &view));
    time_frames(bench, NULL, NULL);
    void *pixels = allocate(bench, (size_t)view.width * view.height, tuss_output_pixel_size(TUSS_OUTPUT_NORMAL));
    for (tuss_output output = 0; output < LENGTH(names); output++) {
        size_t size = tuss_output_pixel_size(output) * view.width * view.height;
        for (int turn = 0; turn < 2; turn++) /* the first makes buffers and pipelines */
            TIME(bench, format("reading %s", names[output]).text,
                 tuss_renderer_read(bench->renderer, bench->view, output, pixels, size));
        tuss_image image = {output, view.width, view.height, pixels};
        if (!bench->is_repeat && output <= TUSS_OUTPUT_DEPTH)
            TIME(bench, output == TUSS_OUTPUT_COLOR ? "saving a PNG" : "saving an array",
                 tuss_image_save(&bench->host, &image,
                                 path_for(bench, output == TUSS_OUTPUT_COLOR ? ".png" : ".npy").text));
    }
    TIME(bench, "a frame that picks a sixteenth", pick_all(bench, (tuss_rect){0, 0, view.width / 4, view.height / 4}));
}

typedef struct Views {
    size_t count;
    tuss_view *views[];
} Views;

static void destroy_views(void *thing) {
    Views *views = thing;
    while (views->count > 0)
        tuss_view_destroy(views->views[--views->count]);
}

static void destroy_batch(void *batch) {
    tuss_batch_destroy(batch);
}

static tuss_result draw_batch(Bench *bench, tuss_batch *batch, const Views *views) {
    uint32_t outputs = TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR) | TUSS_OUTPUT_BIT(TUSS_OUTPUT_DEPTH);
    need(bench, tuss_batch_draw(batch, views->views, views->count, outputs));
    return tuss_batch_wait(batch);
}

static void time_views(Bench *bench) {
    open_swarm(bench);
    Views *views = allocate(bench, 1, sizeof *views + bench->size * sizeof *views->views);
    hold(bench, destroy_views, views);
    for (; views->count < bench->size; views->count++) {
        tuss_view_desc view = {VIEW_SIDE, VIEW_SIDE, {.far_plane = 20}};
        for (int axis = 0; axis < 3; axis++) {
            view.camera.position[axis] = uniform(bench, -10, 10);
            view.camera.rotation[axis] = (float)uniform(bench, -1, 1);
        }
        need(bench, tuss_view_create(bench->scene, &view, &views->views[views->count]));
    }
    tuss_batch *batch;
    need(bench, tuss_batch_create(bench->renderer, &batch));
    hold(bench, destroy_batch, batch);
    for (int turn = 0; turn < BATCHES; turn++)
        TIME(bench, turn == 0 ? "the first batch" : "a batch, with colour and depth", draw_batch(bench, batch, views));
}

/* With its tests off, a frame draws every instance. */
static void time_verifying(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    need(bench, tuss_instance_add(bench->scene, make_swarm(bench, bench->size), 0, bench->size, NULL));
    tuss_verification verification;
    for (int turn = 0; turn < 2; turn++)
        TIME(bench, "verifying a frame", tuss_renderer_verify(bench->renderer, &bench->view, 1, &verification));
    if (verification.different_depths > 0)
        give_up(bench, "culling changed the picture");
}

const Case picture_cases[] = {
    {"4k", 3840 * 2160, "pixels", time_picture},
    {"8k", 7680 * 4320, "pixels", time_picture},
    {"views", 1000, "views of 64 x 64", time_views},
    {"verify", 100000, "instances", time_verifying},
    {0},
};
