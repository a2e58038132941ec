/* A row of copies of one thing, by which its levels of detail are compared. */
#ifndef TESTS_SUPPORT_LINEUP_H
#define TESTS_SUPPORT_LINEUP_H

#include "support/stage.h"

enum { LINEUP_WIDTH = 768 };

#define LINEUP_MIDDLE 0.43 /* the height of the picture's middle, as a share of the size */

/* Where a copy stands along +X. `size` is that of a square that holds it from any side. */
double lineup_x(double size, uint32_t copy);

typedef struct Lineup {
    double size;
    double elevation;
    uint32_t copies; /* that fill the width */
    float lod_error;
} Lineup;

/* Of one copy. */
typedef struct Look {
    double area; /* in square metres */
    Vector color;
    double triangles;
} Look;

/* The scene holds nothing else. */
Look look_at_lineup(tuss_view *view, Lineup lineup);

/* The mean linear colour of the pixels with an id, or with any. */
#define ANY_ID UINT32_MAX
Vector mean_color(Picture picture, uint32_t id);

/* The distance between two colours, as a share of the second. */
double color_miss(Vector color, Vector wanted);

#endif
