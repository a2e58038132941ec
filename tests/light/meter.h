/* Made-up skies, and ways to measure light. None of the maths comes from the library. */
#ifndef TESTS_LIGHT_METER_H
#define TESTS_LIGHT_METER_H

#include "support/stage.h"

#include <tussock/probes.h>
#include <tussock/sky.h>

#define UP vector(0, 1, 0)
#define GREY 0.5f /* the colour of grey_material */

tuss_material grey_material(void);

/* Puts shape_box(1) between two corners, and then turns it about the origin. */
tuss_transform box_between(const float turn[4], Vector low, Vector high);

/* In scratch memory. */
tuss_panorama paint_panorama(uint32_t width, double (*radiance)(Vector direction));
double white_everywhere(Vector direction);
double brighter_in_the_east(Vector direction);

Vector panorama_direction(tuss_panorama panorama, size_t pixel);
double panorama_solid_angle(tuss_panorama panorama, size_t pixel);

/* The stage's renderer destroys it. */
tuss_sky *make_sky(tuss_sky_desc desc);

/* One of `count` directions that are spread evenly over the sphere, from the top down. */
Vector spread_direction(size_t index, size_t count);

/* As tuss_sky_light.ambient orders them. */
void harmonics_at(Vector direction, double values[9]);

/* The brightness of a white, matte surface under radiance with these coefficients, which lie `stride` apart. */
double matte_light(const float *coefficients, size_t stride, Vector normal);

/* A view of few pixels that looks straight at a point from `normal`'s side, and sees only the last 30 cm before it.
 * It is `width` pixels of `pixel` metres across, along +X where the normal is up. */
tuss_view_desc meter_view(Vector point, Vector normal, uint32_t width, double pixel);

/* The light on a surface of grey_material, from a pixel's green, under a sky whose mean radiance is 1. */
double metered_light(Picture picture, size_t pixel);

/* Both at once, for one pixel. */
double light_at(Vector point, Vector normal);

Vector color_at(Picture picture, size_t pixel); /* linear */
double luminance(Vector color);

void set_hours(tuss_sky *sky, double hours);
tuss_sky_light light_of(tuss_sky *sky);
Vector ambient_on(const tuss_sky_light *light, Vector normal);
Vector all_light_on(const tuss_sky_light *light, Vector normal);

/* By default with few directions. The stage's renderer destroys them. */
tuss_probes *make_probes(tuss_probes_desc desc);
tuss_world_box square_around(double half_side);
tuss_probe probe_at(const tuss_probes *probes, uint32_t index);
tuss_probe_sample sample_at(const tuss_probes *probes, Vector point); /* on a level surface */

#endif
