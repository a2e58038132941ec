/* The backdrop: mountains all around, which the haze sets apart. */
#include "demos/town/town.h"

#define NEAREST 2200.0f
#define FARTHEST 13000.0f

static float range_height(float x, float z) {
    float distance = hypotf(x, z);
    float ridge = 1 - 2.6f * fabsf(fractal(x / 3100 + 40, z / 3100 + 40, 71, 0, 5) - 0.55f);
    float rise = 1150 * ease(NEAREST, 0.9f * FARTHEST, distance) + 190 * ease(NEAREST, 2 * NEAREST, distance);
    return rise * ridge * ridge - 70;
}

static Vertex range_vertex(const void *context, float u, float v) {
    (void)context;
    const float step = 40;
    float distance = FARTHEST * powf(NEAREST / FARTHEST, v);
    float x = distance * sinf(TURN * fraction(u));
    float z = distance * cosf(TURN * fraction(u));
    float height = range_height(x, z);
    vec3s normal = xyz(height - range_height(x + step, z), step, height - range_height(x, z + step));
    vec3s color = mix(linear(0x44603a), linear(0x86857c), ease(550, 1050, height));
    return (Vertex){xyz(x, height, z), glms_normalize(normal), .color = color};
}

/* They cast no shadow, so that the town keeps the sun until it sets. */
void place_ranges(Town *town) {
    Workshop *workshop = town->workshop;
    workshop->pen.material = workshop_plain_material(workshop, grey(1), 0);
    shape_grid(workshop, 384, 48, range_vertex, NULL);
    workshop->instance_flags = TUSS_INSTANCE_NO_CAST_SHADOW;
    workshop_place(workshop, workshop_finish_model(workshop), &(tuss_transform){0});
    workshop->instance_flags = 0;
}
