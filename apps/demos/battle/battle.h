/* Two armies march north, toward -Z, on a walled town at the origin. */
#ifndef DEMOS_BATTLE_BATTLE_H
#define DEMOS_BATTLE_BATTLE_H

#include "demos/workshop.h"

#define MARCH_SPEED 1.33f /* metres a second, at which the feet do not slide */

enum { CLIP_MARCH, CLIP_CHEER };

/* A plume rises about three metres, or hangs in a cloud that is as wide, in its team's colour. */
enum { CLIP_SMOKE, CLIP_DUST };

/* These return NULL after a failure. */
tuss_crowd *make_soldiers(Workshop *workshop, size_t count, bool bear_banners);
tuss_crowd *make_plumes(Workshop *workshop, size_t count, float opacity);

tuss_joint joint_from_matrix(mat4s matrix);

/* They start at `front` and behind it, halt at `halt`, and stay on the workshop's terrain. */
void muster_armies(Workshop *workshop, uint32_t soldiers, float front, float halt);
tuss_result move_armies(void *state, double seconds);

#endif
