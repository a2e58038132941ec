/* Textures that a function paints. */
#ifndef DEMOS_PAINT_H
#define DEMOS_PAINT_H

#include "demos/workshop.h"

typedef struct Texel {
    vec3s color;  /* sRGB */
    float height; /* in widths of the texture */
    bool is_hole;
} Texel;

/* u and v run from 0 to 1: rightward and downward. */
typedef Texel Painter(const void *context, float u, float v);

typedef struct Painting {
    uint32_t width, height;
    Painter *painter;
    const void *context;
} Painting;

/* Returns the colours. Unless `normals` is NULL, it receives a normal map of the heights. */
tuss_texture paint(Workshop *workshop, Painting painting, tuss_texture *normals);

#endif
