/* Places rectangles in rows, in a roughly square image. */
#ifndef BASE_SHELF_H
#define BASE_SHELF_H

#include <stdint.h>

/* Start from zero, call shelf_expect for every rectangle, and then shelf_place for each. */
typedef struct Shelf {
    uint64_t area;
    uint32_t next_x, row_y;
    uint32_t width, height; /* of all that is placed */
} Shelf;

void shelf_expect(Shelf *shelf, uint32_t width, uint32_t height);
void shelf_place(Shelf *shelf, uint32_t width, uint32_t height, uint32_t *x, uint32_t *y);

#endif
