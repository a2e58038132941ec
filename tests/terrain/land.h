/* Heights for the tests of terrain, and their surface in double precision. None of it comes from the library. */
#ifndef TESTS_TERRAIN_LAND_H
#define TESTS_TERRAIN_LAND_H

#include "support/stage.h"

enum { LAND_ID = 7 };

typedef struct Land {
    tuss_terrain_desc desc;
    uint32_t width, height;
    float *heights; /* metres above the origin, in scratch memory; NaN for a hole */
} Land;

Land land_flat(uint32_t width, uint32_t height, double spacing_x, double spacing_z);

/* Hills of all sizes, with slopes of about `steepness`. They are gentler in some parts than in others. */
Land land_rough(uint32_t width, uint32_t height, double spacing_x, double spacing_z, double steepness);

static inline float *land_sample(const Land *land, uint32_t column, uint32_t row) {
    return &land->heights[(size_t)row * land->width + column];
}

/* Rounds the heights, and describes them as integers in rows with a gap between them. */
void land_as_integers(Land *land, tuss_height_format format, double scale, double offset);

/* The renderer destroys it. */
tuss_terrain *land_create(const Land *land);

/* A point of the world, from shares of the land's two sides and metres above its ground. */
Vector land_point(const Land *land, double across, double down, double above);

/* The world's y; NaN in a hole. Past an edge, the nearest cell runs on. */
double land_height(const Land *land, double x, double z);

/* From the origin. */
Shape land_shape(const Land *land);

/* These two take cameras with a field of view or a height. The point is in the world. */
Window window_of(const tuss_view_desc *view);
Vector point_shown(const tuss_view_desc *view, Picture picture, uint32_t column, uint32_t row);

tuss_view_desc view_from(uint32_t width, uint32_t height, Vector eye, Vector target);

/* Orthographic and straight down, with x to the right, from high above a point. */
tuss_view_desc view_of_map(uint32_t width, uint32_t height, Vector center, double pixel);

#endif
