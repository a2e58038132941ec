#include "base/shelf.h"

#include "base/host.h"

void shelf_expect(Shelf *shelf, uint32_t width, uint32_t height) {
    shelf->area += (uint64_t)width * height;
}

void shelf_place(Shelf *shelf, uint32_t width, uint32_t height, uint32_t *x, uint32_t *y) {
    uint64_t right = (uint64_t)shelf->next_x + width;
    if (right > shelf->width && right * right > shelf->area) {
        shelf->next_x = 0;
        shelf->row_y = shelf->height;
    }
    *x = shelf->next_x;
    *y = shelf->row_y;
    shelf->next_x += width;
    shelf->width = MAX(shelf->width, shelf->next_x);
    shelf->height = MAX(shelf->height, shelf->row_y + height);
}
