/* Small figures whose motion has a closed form, and short ways to command them. */
#ifndef TESTS_CROWD_FIGURES_H
#define TESTS_CROWD_FIGURES_H

#include "support/stage.h"

#include <tussock/crowd.h>

/* In its 2 s, one clip slides this far to the right, and the other as far down. */
enum { SLIDE = 32, CLIP_RIGHT = 0, CLIP_DOWN = 1 };

/* One rigid mesh. `mesh` must outlast the descriptor. */
tuss_figure_desc describe_slider(const tuss_figure_mesh *mesh);

/* A square that faces +Z, and reaches `half_side` from its origin. */
tuss_figure_mesh square_mesh(double half_side, tuss_material material);
tuss_figure *make_slider(double half_side, tuss_animation_method method);

/* A bar from y = 0 to 2 * ARM, 2 wide. In its clip of 1 s, the upper half bends to the right, by a right angle. */
enum { ARM = 16 };
tuss_figure *make_arm(uint32_t cuts, tuss_animation_method method);

tuss_figure *make_figure(tuss_figure_desc desc);
tuss_crowd *make_crowd(tuss_figure *figure, size_t count);

/* In pixel_view's columns and rows. */
void put(tuss_crowd *crowd, size_t unit, double column, double row, double depth);
void play(tuss_crowd *crowd, size_t unit, tuss_play desc);
void dress(tuss_crowd *crowd, size_t unit, tuss_outfit outfit);

#endif
