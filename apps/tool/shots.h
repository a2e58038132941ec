/* The frames of `verify --seed`: short shots, each with a random time, sun, size, camera and lens. */
#ifndef TOOL_SHOTS_H
#define TOOL_SHOTS_H

#include "tool/stage.h"

/* In place of stage_aim. What it sets depends only on the scene, the options and the frame's number. */
bool shots_aim(Stage *stage, uint32_t frame);

#endif
