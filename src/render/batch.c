/* Draws any number of views, in as many frames as they need, and hands out their images. A single read is a batch of
 * one view that is drawn already. */
#include "render/batch.h"

#include "base/copy.h"
#include "base/shelf.h"
#include "shared/gather.h"

/* A frame of this size keeps any GPU busy, and a larger one would only take more memory. */
enum { FRAME_PIXELS = 1 << 25, FRAME_VIEWS = 1 << 12, FRAME_INSTANCES = 1 << 22 };

size_t tuss_output_pixel_size(tuss_output output) {
    return output == TUSS_OUTPUT_NORMAL ? 3 * sizeof(float) : 4;
}

tuss_result tuss_batch_create(tuss_renderer *renderer, tuss_batch **batch) {
    if (!renderer || !batch)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_batch_create: batch is NULL");
    tuss_batch *self = host_allocate(&renderer->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_batch){renderer, .views = GPU_TABLE_OF(GatherView, "views of a batch", GPU_ACCOUNT_LISTS)};
    *batch = self;
    return TUSS_OK;
}

void tuss_batch_destroy(tuss_batch *batch) {
    if (!batch)
        return;
    const tuss_host *host = &batch->renderer->device->host;
    gather_free(batch);
    ARRAY_FREE(host, batch->first_pixels);
    host_free(host, batch);
}

static tuss_result check_outputs(const tuss_renderer *renderer, uint32_t outputs) {
    const tuss_host *host = &renderer->device->host;
    if (outputs >= TUSS_OUTPUT_BIT(OUTPUT_COUNT))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "outputs is 0x%x, which is no sum of TUSS_OUTPUT_BIT values", outputs);
    if (outputs > TUSS_OUTPUT_BIT(TUSS_OUTPUT_COLOR) && !renderer->desc.data_outputs)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "depths, normals and ids need a renderer with data_outputs");
    return TUSS_OK;
}

/* Empties the batch, and makes room to add that many views. */
static tuss_result begin(tuss_batch *batch, size_t count, uint32_t outputs) {
    TRY(ARRAY_RESERVE(&batch->renderer->device->host, batch->first_pixels, count + 1));
    batch->outputs = outputs;
    batch->pixels = NULL;
    batch->first_pixels.data[0] = 0;
    batch->first_pixels.count = 1;
    return TUSS_OK;
}

static void add_view(tuss_batch *batch, uint32_t width, uint32_t height) {
    uint64_t *end = batch->first_pixels.data + batch->first_pixels.count++;
    end[0] = end[-1] + (uint64_t)width * height;
}

static tuss_result lay_out(tuss_batch *batch) {
    uint64_t pixels = batch->first_pixels.data[batch->first_pixels.count - 1];
    for (int output = 0; output < OUTPUT_COUNT; output++) {
        uint64_t size = batch_has(batch, output) ? pixels * tuss_output_pixel_size((tuss_output)output) : 0;
        batch->offsets[output + 1] = batch->offsets[output] + ROUND_UP(size, GPU_ALIGNMENT);
    }
    return gather_reserve(batch);
}

/* Lists hold all that may be in the frusta, which for many views of a large scene is gigabytes. */
static bool have_room_in_lists(const tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    uint64_t room = MIN(FRAME_INSTANCES, renderer->device->limits.object_bytes / 8 / sizeof(Visible));
    if (count * (uint64_t)renderer->scene->slot_count <= room)
        return true;
    uint64_t instances = 0;
    for (size_t i = 0; i < count && instances <= room; i++)
        instances += views[i]->desc.width > 0 && views[i]->desc.height > 0 ? stored_estimate(views[i]) : 0;
    return instances <= room;
}

/* Dispatches give every view as many threads as the largest needs. */
static bool fits_in_frame(const tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    const GpuLimits *limits = &renderer->device->limits;
    if (count > MIN(FRAME_VIEWS, limits->binding_bytes / sizeof(View)))
        return false;
    Shelf shelf = {0};
    uint64_t widest = 0;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        shelf_expect(&shelf, views[i]->desc.width, views[i]->desc.height);
        widest = MAX(widest, views[i]->desc.width);
        highest = MAX(highest, views[i]->desc.height);
    }
    for (size_t i = 0; i < count; i++)
        if (views[i]->desc.width > 0 && views[i]->desc.height > 0)
            shelf_place(&shelf, views[i]->desc.width, views[i]->desc.height, &(uint32_t){0}, &(uint32_t){0});
    return MAX(shelf.width, shelf.height) <= limits->texture_side && count * widest * highest <= FRAME_PIXELS &&
           have_room_in_lists(renderer, views, count);
}

/* Halving gives frames of about the same size, which can share their images. It counts the views that it has drawn. */
static tuss_result draw_frames(tuss_batch *batch, tuss_view *const *views, size_t count, size_t *drawn) {
    tuss_renderer *renderer = batch->renderer;
    if (count > 1 && !fits_in_frame(renderer, views, count)) {
        TRY(draw_frames(batch, views, count / 2, drawn));
        return draw_frames(batch, views + count / 2, count - count / 2, drawn);
    }
    TRY(tuss_renderer_draw(renderer, views, count));
    *drawn += count;
    return gather_start(batch, renderer->drawn.data, count);
}

tuss_result tuss_batch_draw(tuss_batch *batch, tuss_view *const *views, size_t count, uint32_t outputs) {
    if (!batch)
        return TUSS_ERROR_ARGUMENT;
    TRY(check_outputs(batch->renderer, outputs));
    TRY(cameras_check(batch->renderer, views, count));
    TRY(begin(batch, count, outputs));
    for (size_t i = 0; i < count; i++)
        add_view(batch, views[i]->desc.width, views[i]->desc.height);
    tuss_result result = lay_out(batch);
    size_t drawn = 0;
    if (result == TUSS_OK)
        result = draw_frames(batch, views, count, &drawn);
    if (result == TUSS_OK)
        return TUSS_OK;
    batch->first_pixels.count = 0;
    while (drawn > 0)
        camera_take_back(views[--drawn]);
    return result;
}

bool tuss_batch_is_ready(tuss_batch *batch) {
    return batch && gpu_has_finished(batch->renderer->device, batch->device_frame, false);
}

tuss_result tuss_batch_wait(tuss_batch *batch) {
    if (!batch)
        return TUSS_ERROR_ARGUMENT;
    return batch->pixels || batch->first_pixels.count == 0 ? TUSS_OK : gather_finish(batch);
}

const void *tuss_batch_get(const tuss_batch *batch, size_t index, tuss_output output) {
    if (!batch || !batch->pixels || index >= batch->first_pixels.count - 1 || (unsigned)output >= OUTPUT_COUNT ||
        !batch_has(batch, (int)output))
        return NULL;
    return batch->pixels + batch->offsets[output] + batch->first_pixels.data[index] * tuss_output_pixel_size(output);
}

static tuss_result read_drawn(tuss_renderer *renderer, const DrawnView *drawn, tuss_output output) {
    if (!renderer->reader)
        TRY(tuss_batch_create(renderer, &renderer->reader));
    tuss_batch *batch = renderer->reader;
    TRY(begin(batch, 1, TUSS_OUTPUT_BIT(output)));
    add_view(batch, drawn->rect.width, drawn->rect.height);
    TRY(lay_out(batch));
    TRY(gather_start(batch, drawn, 1));
    return gather_finish(batch);
}

tuss_result tuss_renderer_read(tuss_renderer *renderer, const tuss_view *view, tuss_output output, void *pixels,
                               size_t size) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    const tuss_host *host = &renderer->device->host;
    if ((unsigned)output >= OUTPUT_COUNT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "output is %d, which is no tuss_output", (int)output);
    TRY(check_outputs(renderer, TUSS_OUTPUT_BIT(output)));
    const DrawnView *drawn;
    TRY(cameras_find_drawn(renderer, view, &drawn));
    size_t needed = (size_t)drawn->rect.width * drawn->rect.height * tuss_output_pixel_size(output);
    if (needed == 0)
        return TUSS_OK;
    if (!pixels || size < needed)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "pixels has %zu bytes, but the image needs %zu", pixels ? size : 0,
                    needed);
    TRY(read_drawn(renderer, drawn, output));
    copy_in_jobs(&renderer->device->host, pixels, tuss_batch_get(renderer->reader, 0, output), needed);
    return TUSS_OK;
}
