/* A cloud of small stones and rings that partly hide one another. Its density is the same at every count. */
#include "demos/shapes.h"

#define CUBIC_METRES_EACH 20.0f
#define LANE_RADIUS 2.5f /* kept clear for the camera, along the Z axis */

enum { MODEL_COUNT = 8 };

typedef struct Ring {
    float lobes; /* a whole number */
    float thickness;
} Ring;

static vec3s ring_point(const Ring *ring, float u, float v) {
    float around = fraction(u) * TURN;
    float through = fraction(v) * TURN;
    float thickness = ring->thickness * (1 + 0.25f * sinf(ring->lobes * around + 3 * through));
    float radius = 0.75f + thickness * cosf(through);
    return xyz(radius * sinf(around), thickness * sinf(through) + 0.2f * sinf(2 * around), radius * cosf(around));
}

static Vertex ring_vertex(const void *ring, float u, float v) {
    const float step = 1 / 1024.0f;
    vec3s right = minus(ring_point(ring, u + step, v), ring_point(ring, u - step, v));
    vec3s up = minus(ring_point(ring, u, v + step), ring_point(ring, u, v - step));
    return (Vertex){ring_point(ring, u, v), glms_normalize(glms_cross(right, up)), .color = grey(1)};
}

static void build(Workshop *workshop, uint32_t count) {
    static const uint32_t colors[MODEL_COUNT] = {0xb8a48c, 0xd9a441, 0x8c8f99, 0xc7603c,
                                                 0x7d8a6a, 0x4f93a8, 0xa87f6b, 0xd8d2c4};
    Model models[MODEL_COUNT];
    for (uint32_t i = 0; i < MODEL_COUNT; i++) {
        bool is_ring = i % 2;
        workshop->pen.material = workshop_plain_material(workshop, linear(colors[i]), is_ring ? 0.55f : 0.1f);
        if (is_ring)
            shape_grid(workshop, 256, 48, ring_vertex, &(Ring){(float)i + 2, 0.2f + 0.015f * (float)i});
        else
            shape_rock(workshop, 46, 0.7f + 0.04f * (float)i, i);
        models[i] = workshop_finish_model(workshop);
    }
    Dice *dice = &workshop->dice;
    float half_side = fmaxf(cbrtf((float)count * CUBIC_METRES_EACH) / 2, 2 * LANE_RADIUS);
    for (uint32_t placed = 0; placed < count;) {
        vec3s at = times(roll_point(dice), half_side);
        if (hypotf(at.x, at.y) < LANE_RADIUS && fabsf(at.z) < 30)
            continue;
        float scale = roll(dice, 0.3f, 0.85f);
        tuss_transform transform = {.position = {at.x, at.y, at.z}, .scale = {scale, scale, scale}};
        roll_rotation(dice, transform.rotation);
        workshop_place(workshop, models[roll_below(dice, MODEL_COUNT)], &transform);
        placed++;
    }
}

static const DemoCamera cameras[] = {
    {"flight", 60, 250, 3, {{{0, 0, 25}, {0, 0, 5}}, {{0, 0, 0}, {8, 4, -25}}, {{0, 0, -25}, {20, -3, -28}}}},
    {"outside", 50, INFINITY, 1, {{{260, 190, 380}, {0, -20, 0}}}},
};

const Demo demo_debris = {
    .name = "debris",
    .summary = "a cloud of small objects, partly hidden (1,000,000 instances)",
    .default_count = 1000000,
    .count_limit = 200000000,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = cameras,
    .camera_count = COUNT_OF(cameras),
    .build = build,
};
