/* The light of the Earth's air, tabulated for every height of the sun. */
#ifndef SKY_ATMOSPHERE_H
#define SKY_ATMOSPHERE_H

#include "base/host.h"
#include "sky/stages.h"

typedef struct Atmosphere Atmosphere;

/* The result is freed by host_free. `dust` is a multiple of a clear day's. */
Atmosphere *atmosphere_create(const tuss_host *host, float dust);

/* In all of these, the light has a colour of 1 outside the air, and `y` is that of the direction toward it. */

/* What is left of it at a height in metres. */
float3 atmosphere_direct_light(const Atmosphere *atmosphere, float height, float y);

/* The brightness that its scattered light gives a white, level surface. */
float3 atmosphere_level_light(const Atmosphere *atmosphere, float y);

/* Adds its scattered light, times a colour, to a slice. */
void atmosphere_add_slice(const Atmosphere *atmosphere, float y, float3 color, bool is_moon, float4 *slice);

#endif
