/* The checks of light that depend on a scene. They run on bare ground, and again in the meadow.
 *
 * All but the days need a white sky. `terrain` is NULL for level ground at y = 0, and otherwise passes through the
 * origin. They measure on grey things of their own, which only their own views see. */
#ifndef TESTS_LIGHT_TRIALS_H
#define TESTS_LIGHT_TRIALS_H

#include "light/meter.h"

enum { TREE_ID = 500 };

/* From noon to midnight, and as the sky is symmetric, back. */
void assert_day_has_no_dip_and_no_cast(tuss_sky *sky);
void assert_picture_of_day_has_no_dip(tuss_sky *sky, tuss_view *const *views, size_t count);

/* A wall beside the line makes its light change. It must stand before the probes are baked. */
tuss_instance add_wall_beside_line(void);

/* Along +X at z = 1, from x = -12 to 18; probes cover it up to x = 8. Gives the light at both ends. */
void assert_line_has_no_step(const tuss_terrain *terrain, const tuss_probes *probes, double ends[2]);

/* These bake probes of their own, and the first two give the terrain another shape. */
void assert_slope_has_no_bands(tuss_terrain *terrain);
void assert_cliff_edge_has_no_jump(tuss_terrain *terrain);

/* A tree with TREE_ID stands at the origin. Its crown is around 6 m up, and shades nothing at x = 14. */
void assert_tree_shades_shrub_and_has_no_blotch(const tuss_terrain *terrain);

#endif
