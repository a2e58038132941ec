/* Draws many views and brings their images to the host together, with no wait for each. Two batches that take turns
 * keep the GPU busy:
 *
 *     tuss_batch_draw(next, views, count, TUSS_OUTPUT_BIT(TUSS_OUTPUT_DEPTH));
 *     tuss_batch_wait(last);
 *     const float *depths = tuss_batch_get(last, 0, TUSS_OUTPUT_DEPTH); */
#ifndef TUSSOCK_BATCH_H
#define TUSSOCK_BATCH_H

#include <tussock/renderer.h>

/* Holds the images of one call. Destroy it before its renderer. */
typedef struct tuss_batch tuss_batch;

#define TUSS_OUTPUT_BIT(output) (1u << (output))

TUSS_API tuss_result tuss_batch_create(tuss_renderer *renderer, tuss_batch **batch);
TUSS_API void tuss_batch_destroy(tuss_batch *batch);

/* Draws `views` as tuss_renderer_draw does, and starts to copy `outputs`, a sum of TUSS_OUTPUT_BIT values. Views that
 * are too many or too large for one frame get several. The views and the scene may change as soon as it returns. The
 * batch's earlier images are lost, unless an argument is refused; if they are still on their way, it waits for them. */
TUSS_API tuss_result tuss_batch_draw(tuss_batch *batch, tuss_view *const *views, size_t count, uint32_t outputs);

/* Whether the GPU is done with it. Asking never stalls. */
TUSS_API bool tuss_batch_is_ready(tuss_batch *batch);

/* Waits for this batch, and not for what was drawn after it. */
TUSS_API tuss_result tuss_batch_wait(tuss_batch *batch);

/* The image of `views[index]`, as tuss_renderer_read gives it; NULL before the wait, or if it was not asked for. Each
 * view's image follows that of the view before, so views of one size make one array. Any thread may call this and read
 * the pixels, until the batch is drawn again or destroyed. */
TUSS_API const void *tuss_batch_get(const tuss_batch *batch, size_t index, tuss_output output);

#endif
