/* Asks what is under a point or a rectangle of a view. The answer comes a frame or two later, and never stalls. It
 * needs a renderer with `data_outputs`. */
#ifndef TUSSOCK_PICK_H
#define TUSSOCK_PICK_H

#include <tussock/renderer.h>

/* How many picks may wait at once. */
#define TUSS_PICK_LIMIT 256

typedef struct tuss_pick {
    uint64_t ticket;
} tuss_pick;

/* In pixels from the view's top left. A width or height of 0 means 1, and what lies outside the view is left out. */
typedef struct tuss_rect {
    uint32_t x, y, width, height;
} tuss_rect;

/* An instance, and its nearest pixel in the rectangle. */
typedef struct tuss_hit {
    uint32_t id;
    uint32_t pixels; /* that it covers */
    uint32_t x, y;
    double position[3];
    float normal[3];
    float depth; /* metres along the view axis */
} tuss_hit;

/* The next frame that has the view answers it. Take or cancel every pick, before its view is destroyed. */
TUSS_API tuss_result tuss_pick_request(tuss_renderer *renderer, const tuss_view *view, tuss_rect rect, tuss_pick *pick);

/* If the answer has come, this sets `is_ready`, writes up to `capacity` hits, one for each id and the nearest first,
 * sets `count` to how many there are, and forgets the pick. Otherwise it clears both. */
TUSS_API tuss_result tuss_pick_take(tuss_renderer *renderer, tuss_pick pick, tuss_hit *hits, size_t capacity,
                                    size_t *count, bool *is_ready);

TUSS_API tuss_result tuss_pick_cancel(tuss_renderer *renderer, tuss_pick pick);

#endif
