/* The sky, the sun and the reach of its shadows, from the scene and the options. */
#ifndef TOOL_LIGHT_H
#define TOOL_LIGHT_H

#include "tool/source.h"

/* In these three, the options win over the scene. */
bool light_choose_sky(Console *console, const Options *options, tuss_renderer *renderer);
bool light_bake_probes(const Options *options, const Source *source, tuss_renderer *renderer);
bool light_place_sun(const Options *options, const Source *source, double seconds, tuss_renderer *renderer);

/* --shadow-distance, or one that suits what this camera has before it. */
float light_shadow_distance(const Options *options, const tuss_gltf_info *info, const tuss_camera *camera);

#endif
