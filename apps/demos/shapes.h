/* Shapes, drawn with the workshop's pen into its current model. */
#ifndef DEMOS_SHAPES_H
#define DEMOS_SHAPES_H

#include "demos/workshop.h"

/* Flat and convex, with its corners counter-clockwise. Textures lie level and upright on it. `shades` multiplies the
 * colour at each corner, and may be NULL. */
void shape_polygon(Workshop *workshop, const vec3s *corners, const float *shades, uint32_t count);
void shape_quad(Workshop *workshop, vec3s a, vec3s b, vec3s c, vec3s d);

/* A rectangle that faces +Z, from `left` to `right` and `bottom` to `top`. */
void shape_panel(Workshop *workshop, float left, float right, float bottom, float top, float z);

/* A rectangle that shows a texture once. `right` and `up` reach from its centre to its edges. */
void shape_card(Workshop *workshop, vec3s centre, vec3s right, vec3s up, vec3s normal);

/* Undersides are drawn darker, as they get little light. */
void shape_box(Workshop *workshop, vec3s low, vec3s high);

/* The same without its back, to stand out from a wall that faces +Z. */
void shape_relief(Workshop *workshop, vec3s low, vec3s high);

/* A smooth, tapering, open tube. */
void shape_tube(Workshop *workshop, vec3s from, vec3s to, float from_radius, float to_radius, uint32_t sides);

/* Turns an outline of (radius, y) points, the lowest first, about the Y axis into flat faces. A radius is measured to
 * the middle of a side, and one side faces +Z. */
void shape_lathe(Workshop *workshop, const float (*outline)[2], size_t count, uint32_t sides);

#define LATHE(workshop, sides, ...) \
    shape_lathe(workshop, (const float[][2]){__VA_ARGS__}, COUNT_OF(((const float[][2]){__VA_ARGS__})), sides)

/* u and v run from 0 to 1: rightward and upward, seen from the front. */
typedef Vertex Surface(const void *context, float u, float v);
void shape_grid(Workshop *workshop, uint32_t columns, uint32_t rows, Surface *surface, const void *context);

/* A closed, smooth-shaded rock of about unit radius, with 12 * cells^2 triangles. `roughness` is from 0 to 1. */
void shape_rock(Workshop *workshop, uint32_t cells, float roughness, uint32_t seed);

#endif
