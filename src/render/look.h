/* A renderer's look, whose shaders stand in for the library's while its frames are recorded. */
#ifndef RENDER_LOOK_H
#define RENDER_LOOK_H

#include "gpu/table.h"

#include <tussock/look.h>

typedef struct UserLook {
    GpuTable table; /* of float4: the reach, and the parameters */
    tuss_texture textures[TUSS_LOOK_TEXTURE_COUNT];
    GpuOverlay overlay;
    size_t vectors_in_light; /* how far that table held the copies of look_add_to_light, last time */
} UserLook;

/* These do nothing for a renderer without a look. */
tuss_result look_create(tuss_renderer *renderer);
void look_destroy(tuss_renderer *renderer);

/* The look holds until the frame is submitted. */
tuss_result look_begin_frame(tuss_renderer *renderer);

/* Appends the copies that lists/fragment.glsl reads where tables are textures. Only what has changed is uploaded. */
tuss_result look_add_to_light(tuss_renderer *renderer);

/* How far it may move a vertex of a model that has no effect. */
float look_reach(const tuss_renderer *renderer);

#endif
