/* The sun, its shadows, and the table in which shaders find both. */
#ifndef RENDER_LIGHT_H
#define RENDER_LIGHT_H

#include "gpu/table.h"
#include "render/cameras.h"
#include "render/canvas.h"
#include "shared/light.h"

/* The same in every shader that lights a surface. */
enum { BINDING_LIGHT = 13, BINDING_SHADOWS, BINDING_CANOPY = 17 };

enum { MAX_LIGHT_USES = 3 };

typedef struct Light {
    tuss_lighting given;
    GpuTable table; /* of float4 */
    Canvas shadows;
    bool has_shadows;  /* in this frame */
    GpuBuffer *canopy; /* vegetation's table, as shared/canopy.h has it; or NULL */
} Light;

/* light.c */
void light_create(tuss_renderer *renderer);
void light_destroy(tuss_renderer *renderer);
float3 light_toward_sun(const Light *light);
/* Starts the table afresh, and once the cascades have been added and drawn, uploads it. */
tuss_result light_begin(tuss_renderer *renderer);
tuss_result light_upload(tuss_renderer *renderer);
/* Fills in the bindings above. */
void light_bind(const tuss_renderer *renderer, GpuArguments *arguments);
/* Writes what those read, by binding or by address, and returns how many that is. */
size_t light_list_uses(const tuss_renderer *renderer, GpuBinding uses[MAX_LIGHT_USES]);

/* cascades.c */
/* Gives each camera's cascades their place, which divides the cameras into groups. */
void cascades_place(tuss_renderer *renderer);
/* Aims the group's cascades, puts them on their canvas, and adds them to the table. */
tuss_result cascades_gather(tuss_renderer *renderer, CameraGroup group);

#endif
