/* Draws a figure on the CPU, in parallel projection, so that what is baked from it is the same on every device. */
#ifndef MESH_PORTRAIT_H
#define MESH_PORTRAIT_H

#include "mesh/figure.h"

/* Azimuths that are this far apart spread evenly, however many they are. */
#define GOLDEN_ANGLE 2.39996323f

/* Unit axes; `toward` points at the viewer. */
typedef struct Bearing {
    float3 right, up, toward;
} Bearing;

/* Upright, from an angle about +Y that starts at +Z and goes toward +X, and an angle above the horizon. */
Bearing bearing_from(float azimuth, float elevation);

/* The ranges along `right` and `up`, from the model's origin, that a portrait shows. */
typedef struct Framing {
    Bearing bearing;
    float left, right, bottom, top;
} Framing;

/* Holds a box. */
Framing framing_around(Bearing bearing, float3 low, float3 high);

typedef struct PortraitPixel {
    float nearness;      /* along `toward`; -INFINITY where nothing is */
    float second, third; /* the weights of those corners */
    uint32_t part, first_index;
} PortraitPixel;

typedef struct Portrait {
    uint32_t width, height;
    PortraitPixel *pixels; /* the caller's; the top row first */
    Framing framing;
} Portrait;

/* Returns how many pixels are covered. */
size_t portrait_draw(const Portrait *portrait, const Figure *figure);

/* A position's column, row and nearness. */
float3 portrait_project(const Portrait *portrait, float3 position);

/* The surface at a covered pixel, with its material's colour in its own. Its alpha is the vertices' alone. */
FigureVertex portrait_sample(const Portrait *portrait, const Figure *figure, size_t pixel);
bool portrait_shows_front(const Portrait *portrait, const Figure *figure, size_t pixel);

#endif
