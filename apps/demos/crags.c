/* A field of rocks of a million triangles each. */
#include "demos/shapes.h"
#include "demos/spiral.h"

#define SPACING 11.0f

enum {
    MODEL_COUNT = 4,
    FULL_CELLS = 290,
    SMALL_FIELD = 1000 /* below this count the meshes are coarser too, for a quick look */
};

static void build(Workshop *workshop, uint32_t count) {
    static const uint32_t colors[MODEL_COUNT] = {0xb59a7c, 0x9a8f86, 0xb07b57, 0x868a80};
    uint32_t cells = (uint32_t)(FULL_CELLS * sqrtf(fminf((float)count / SMALL_FIELD, 1)));
    Model models[MODEL_COUNT];
    for (uint32_t i = 0; i < MODEL_COUNT; i++) {
        workshop->pen.material = workshop_plain_material(workshop, linear(colors[i]), 0.15f);
        shape_rock(workshop, cells, 0.95f, 20 + 10 * i);
        models[i] = workshop_finish_model(workshop);
    }
    workshop_sky(workshop, &(tuss_sky_desc){.haze_distance = 5000, .clouds = 0.3f}, (tuss_sky_time){15});
    float half = SPACING * (sqrtf((float)count) / 2 + 2);
    workshop->pen.material = workshop_plain_material(workshop, linear(0x6f6450), 0);
    shape_box(workshop, xyz(-half, -1, -half), xyz(half, 0, half));
    workshop_place(workshop, workshop_finish_model(workshop), &(tuss_transform){0});

    Dice *dice = &workshop->dice;
    Spiral square = {0};
    for (uint32_t i = 0; i < count; i++) {
        vec3s shift = times(roll_point(dice), 0.4f);
        float size = 2 + 4.5f * powf(roll(dice, 0, 1), 2);
        tuss_transform transform = {
            .position = {((float)square.x + shift.x) * SPACING, 0.4f * size, ((float)square.z + shift.z) * SPACING},
            .scale = {size, size * (1 + 0.5f * shift.y), size},
        };
        roll_rotation(dice, transform.rotation);
        workshop_place(workshop, models[roll_below(dice, MODEL_COUNT)], &transform);
        square = spiral_next(square);
    }
}

static const DemoCamera cameras[] = {
    {"flight", 60, 5000, 3, {{{0, 15, 35}, {0, 6, 10}}, {{-6, 14, 0}, {0, 3, -30}}, {{10, 19, -35}, {40, 9, -55}}}},
};

const Demo demo_crags = {
    .name = "crags",
    .summary = "a field of meshes of a million triangles (50,000 rocks)",
    .default_count = 50000,
    .count_limit = 100000000,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = cameras,
    .camera_count = COUNT_OF(cameras),
    .build = build,
};
