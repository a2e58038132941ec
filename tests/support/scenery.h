/* Scenes that several tests use. */
#ifndef TESTS_SUPPORT_SCENERY_H
#define TESTS_SUPPORT_SCENERY_H

#include "support/stage.h"

/* Balls and boxes under all kinds of transform, within 8 m of `center`. Their ids count from 1. A wall through the
 * middle, facing +Z, hides many of them. */
void add_clutter(Vector center, uint32_t count);

/* Looks at that from the front. */
tuss_view_desc clutter_view(Vector center, uint32_t width, uint32_t height);

/* Instances that each cover one pixel of a pixel_view, so that the whole picture is known. */
typedef struct Board {
    uint32_t width, height;
    tuss_model model; /* shape_quad, or anything that fills the same square */
    uint32_t last_id;
    uint32_t *ids; /* by pixel, as are the instances */
    tuss_instance *instances;
} Board;

Board board_create(uint32_t width, uint32_t height, tuss_model model);

/* Fills the first `count` pixels in one call. */
void board_fill(Board *board, size_t count);

/* Adds, removes and moves instances at random. Some become mirrored or stretched. */
void board_shuffle(Board *board, Dice *dice, size_t edits);

/* Holds the last frame of a view to the board. */
void board_check(const Board *board, const tuss_view *view);

#endif
