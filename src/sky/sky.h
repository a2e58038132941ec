/* A sky's state. daylight.c or panorama.c says what it looks like, and update.c turns that into light. */
#ifndef SKY_SKY_H
#define SKY_SKY_H

#include "render/renderer.h"
#include "sky/atmosphere.h"

#include <tussock/sky.h>

/* Four halves. */
typedef struct SkyTexel {
    uint16_t channels[4];
} SkyTexel;

/* A photograph, exposed and turned. */
typedef struct Panorama {
    GpuTexture *texture;                  /* with its sun */
    float3 texels[SKY_ROWS][SKY_COLUMNS]; /* without */
    float3 toward_sun, sun;
} Panorama;

struct tuss_sky {
    Feature feature;
    tuss_renderer *renderer;
    tuss_sky_desc desc; /* with its defaults filled in, and no pixels */
    tuss_sky_time time;

    /* It has one of these. */
    Atmosphere *atmosphere;
    Panorama *panorama;

    SkyLight light; /* what the renderer sees */

    /* The last update. */
    double seconds, hours;
    double seconds_unchanged;
    bool is_stale; /* the image is not that of the settings */
    bool has_light;

    GpuBuffer *memory; /* a copy of `vectors`, on a device with compute */
    float4 vectors[SKY_VECTORS];
    SkyTexel texels[SKY_IMAGE_ROWS][SKY_COLUMNS];
};

/* daylight.c: fills the slice, the two vectors after it and the light, for `sky->hours`. */
void daylight_describe(tuss_sky *sky);

/* panorama.c */
tuss_result panorama_create(tuss_device *device, const tuss_sky_desc *desc, Panorama **panorama);
void panorama_destroy(tuss_device *device, Panorama *panorama);
/* Fills the samples, the sharp texels and the light. */
void panorama_describe(tuss_sky *sky);

/* update.c */
SkyTexel sky_pack_texel(float3 color);
void sky_lay_cells(float4 cells[SKY_CELLS]);
/* Brings the image and the light to the scene's time. */
tuss_result sky_update(tuss_sky *sky, bool is_still);

#endif
