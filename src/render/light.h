/* The sun, its shadows and the sky, and the table in which shaders find them. */
#ifndef RENDER_LIGHT_H
#define RENDER_LIGHT_H

#include "gpu/table.h"
#include "render/cameras.h"
#include "render/canvas.h"
#include "shared/light.h"

/* The same in every shader that lights a surface. */
enum { BINDING_LIGHT = 13, BINDING_SHADOWS, BINDING_SKY, BINDING_PROBES, BINDING_CANOPY };

/* In those that draw the background. */
enum { BINDING_PANORAMA = 8 };

enum { MAX_LIGHT_USES = 5 };

/* A sky fills this in as each frame begins. */
typedef struct SkyLight {
    tuss_lighting lighting; /* its directional light, and for a plain renderer all the rest */
    Scenery scenery;
    Ambient ambient;           /* on a device without compute; ... */
    GpuBuffer *ambient_buffer; /* ... on others it is in this */
    GpuTexture *image;         /* as shared/sky.h lays it out */
    GpuTexture *panorama;      /* or NULL */
} SkyLight;

typedef struct Light {
    tuss_lighting given;
    SkyLight *sky;     /* or NULL */
    GpuTable *probes;  /* as shared/probes.h lays it out; or NULL */
    bool shows_colors; /* for a bake: there is only white light from all sides */
    GpuTable table;    /* of float4 */
    Canvas shadows;
    GpuTexture *blank; /* stands in for the sky's images */
    bool has_shadows;  /* in this frame */
    GpuBuffer *canopy; /* vegetation's table, as shared/canopy.h has it; or NULL */
} Light;

static inline float3 load_float3(const float values[3]) {
    return make3(values[0], values[1], values[2]);
}

static inline void store_float3(float3 from, float to[3]) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

/* light.c */
void light_create(tuss_renderer *renderer);
void light_destroy(tuss_renderer *renderer);
const tuss_lighting *light_in_force(const Light *light);
float3 light_toward_sun(const Light *light);
/* Starts the table afresh, and once the cascades have been added and drawn, uploads it. */
tuss_result light_begin(tuss_renderer *renderer);
tuss_result light_upload(tuss_renderer *renderer);
/* Whether the background is more than one colour. */
bool light_shows_sky(const tuss_renderer *renderer);
/* In the order of tuss_sky_light.ambient, `stride` floats apart. */
void store_harmonics(Harmonics from, float *to, size_t stride);
/* Fills in the bindings above. */
void light_bind(const tuss_renderer *renderer, GpuArguments *arguments);
void light_bind_background(const tuss_renderer *renderer, GpuArguments *arguments);
/* Writes what those read, by binding or by address, and returns how many that is. */
size_t light_list_uses(const tuss_renderer *renderer, GpuBinding uses[MAX_LIGHT_USES]);

/* cascades.c */
/* Gives each camera's cascades their place, which divides the cameras into groups. */
void cascades_place(tuss_renderer *renderer);
/* Aims the group's cascades, puts them on their canvas, and adds them to the table. */
tuss_result cascades_gather(tuss_renderer *renderer, CameraGroup group);
/* Tells the uploaded table what the cameras' triangle budgets have come to. */
tuss_result cascades_follow_budgets(tuss_renderer *renderer);

#endif
