/* The sun and the reach of its shadows, from the scene and the options. */
#ifndef TOOL_LIGHT_H
#define TOOL_LIGHT_H

#include "tool/source.h"

/* The options win over the scene. */
bool light_place_sun(const Options *options, const Source *source, double seconds, tuss_renderer *renderer);

/* --shadow-distance, or one that suits what this camera has before it. */
float light_shadow_distance(const Options *options, const tuss_gltf_info *info, const tuss_camera *camera);

#endif
