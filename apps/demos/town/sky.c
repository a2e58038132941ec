/* The backdrop: a painted dome, and ranges of mountains that fade into it. */
#include "demos/town/town.h"

#define DOME_RADIUS 14000.0f
#define HORIZON 0xdce7ec

/* Rows crowd toward the horizon, where the clouds are small. */
static vec3s sky_direction(float u, float v) {
    float elevation = TURN / 4 * v * v;
    float angle = -TURN * fraction(u);
    return xyz(cosf(elevation) * sinf(angle), sinf(elevation), cosf(elevation) * cosf(angle));
}

static float cloud_density(vec3s direction) {
    float distance = 2.6f / (direction.y + 0.22f);
    return fractal(direction.x * distance, direction.z * distance, 66, 0, 6);
}

static Texel paint_sky(const void *context, float u, float v) {
    (void)context;
    /* The first and last rows are alike, since the texture repeats. */
    vec3s direction = sky_direction(u, v > 0.99f ? 0 : v);
    vec3s color = mix(srgb(0x4a8ad8), srgb(0x9cc6ee), expf(-3.2f * direction.y));
    float density = cloud_density(direction);
    float cover = ease(0.54f, 0.62f, density) * ease(0.97f, 0.8f, v);
    if (cover > 0) {
        float above = cloud_density(glms_normalize(plus(direction, xyz(-0.008f, 0.016f, 0.008f))));
        vec3s cloud = mix(srgb(0xfffcf4), srgb(0xbccbe2), ease(0.54f, 0.84f, above));
        color = mix(color, cloud, cover);
    }
    return (Texel){.color = mix(color, srgb(HORIZON), expf(-11 * direction.y))};
}

static Vertex dome_vertex(const void *context, float u, float v) {
    (void)context;
    vec3s direction = sky_direction(u, v);
    return (Vertex){times(direction, DOME_RADIUS), times(direction, -1), {{u, 0.98f * v}}, grey(1)};
}

typedef struct Range {
    float distance, height;
    uint32_t color, seed;
} Range;

static Vertex range_vertex(const void *context, float u, float v) {
    const Range *range = context;
    float peak = 1 - 2.4f * fabsf(fractal(32 * fraction(u), 0.5f, range->seed, 32, 6) - 0.62f);
    float height = range->height * v * peak;
    vec3s outward = sky_direction(u, 0);
    vec3s position = plus(times(outward, range->distance * (0.8f + 0.2f * v)), xyz(0, v > 0 ? height : -300, 0));
    vec3s color = mix(linear(HORIZON), linear(range->color), ease(-0.6f, 0.8f, height / range->height));
    return (Vertex){position, times(outward, -1), .color = color};
}

void place_sky(Town *town) {
    static const Range ranges[] = {{5200, 330, 0x8cabb8, 71}, {8000, 640, 0x9ab6d0, 81}, {12000, 1200, 0xb0c8e2, 91}};
    Workshop *workshop = town->workshop;
    tuss_material_desc desc = {.unlit = true};
    workshop->pen.material = workshop_material(workshop, &desc);
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        shape_grid(workshop, 1024, 4, range_vertex, &ranges[i]);
    uint32_t width = (uint32_t)fminf(1.5f * (float)town->streets.side, 4096);
    desc.maps[TUSS_MAP_COLOR].texture = paint(workshop, (Painting){width, width / 4, paint_sky, NULL}, NULL);
    workshop->pen.material = workshop_material(workshop, &desc);
    shape_grid(workshop, 96, 32, dome_vertex, NULL);
    workshop_place(workshop, workshop_finish_model(workshop), &(tuss_transform){0});
}
