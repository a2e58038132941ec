/* A range of mountains. Rivers shape it on a coarse grid. That is then halved again and again: each finer grid gets
 * rougher rock, and gullies of its own size. */
#include "demos/mountains/relief.h"
#include "demos/workshop.h"

#include <stdlib.h>

/* Heights are kept in 16 bits, between these. */
#define LOWEST (-20.0f)
#define HIGHEST 2200.0f

enum { LEAST_CELLS = 64, FIRST_CELLS = 256, FULL_CELLS = 8192 };

/* The finer grid goes to `codes` if there are any, and else to the relief's spare. */
typedef struct Refining {
    const Relief *coarse;
    uint16_t *codes;
} Refining;

static float halfway(float before, float from, float to, float after) {
    return (9 * (from + to) - before - after) / 16;
}

static uint16_t encode(float height) {
    return (uint16_t)(glm_clamp_zo((height - LOWEST) / (HIGHEST - LOWEST)) * UINT16_MAX + 0.5f);
}

/* Four-point subdivision, with bumps that grow with the slope and the height: bare rock is rough, and meadows are not.
 */
static void refine_row(const void *context, uint32_t row) {
    const Refining *refining = context;
    const Relief *coarse = refining->coarse;
    uint32_t side = coarse->side;
    const float *rows[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t wanted = row / 2 + i;
        rows[i] = coarse->heights + (size_t)side * (wanted < 1 ? 0 : wanted > side ? side - 1 : wanted - 1);
    }
    float padded[FULL_CELLS / 2 + 4];
    float *line = padded + 1;
    for (uint32_t x = 0; x < side; x++)
        line[x] = row % 2 ? halfway(rows[0][x], rows[1][x], rows[2][x], rows[3][x]) : rows[1][x];
    line[-1] = 2 * line[0] - line[1];
    line[side] = line[side + 1] = 2 * line[side - 1] - line[side - 2];

    float fine[FULL_CELLS + 2];
    float spacing = relief_spacing(coarse);
    uint32_t first = row * (2 * side - 1);
    for (size_t x = 0; x < side; x++) {
        const float *at = line + x;
        float across = (at[1] - at[-1]) / (2 * spacing);
        float along = (rows[2][x] - rows[0][x]) / (2 * spacing);
        float rock = ease(0.3f, 1.3f, across * across + along * along + (*at - 700) / 1500);
        float bump = spacing * (0.035f + 0.26f * rock);
        fine[2 * x] = *at + bump * (speckle(first + 2 * (uint32_t)x, side) - 0.5f);
        fine[2 * x + 1] =
            halfway(at[-1], at[0], at[1], at[2]) + bump * (speckle(first + 2 * (uint32_t)x + 1, side) - 0.5f);
    }
    for (size_t x = 0; x < 2 * side - 1 && refining->codes; x++)
        refining->codes[first + x] = encode(fine[x]);
    for (size_t x = 0; x < 2 * side - 1 && !refining->codes; x++)
        coarse->spare[first + x] = fine[x];
}

static float height_at(const Relief *relief, float x, float y) {
    float last = (float)relief->side - 1.001f;
    x = glm_clamp(x, 0, last);
    y = glm_clamp(y, 0, last);
    const float *at = relief->heights + (size_t)y * relief->side + (size_t)x;
    return glm_lerp(glm_lerp(at[0], at[1], fraction(x)), glm_lerp(at[relief->side], at[relief->side + 1], fraction(x)),
                    fraction(y));
}

/* Bends the ridges and valleys off the grid's directions, adds spurs, and lets hard beds stand out of the high slopes
 * as cliffs. */
static void fold_row(const void *context, uint32_t row) {
    const Relief *relief = context;
    float spacing = relief_spacing(relief);
    for (uint32_t column = 0; column < relief->side; column++) {
        float x = (float)column * spacing / 420;
        float z = (float)row * spacing / 420;
        float height = height_at(relief, (float)column + 170 / spacing * (fractal(x, z, 40, 0, 3) - 0.5f),
                                 (float)row + 170 / spacing * (fractal(x, z, 50, 0, 3) - 0.5f));
        float bed = (height + 60 * x + 25 * z) / 85;
        float hardness = fractal(bed, 0.7f * (x + z), 60, 0, 2) - 0.5f;
        float spurs = 0.12f - fabsf(fractal(1.1f * x + 0.6f * z, 1.1f * z - 0.6f * x, 70, 0, 4) - 0.5f);
        relief->spare[(size_t)row * relief->side + column] =
            height + 60 * hardness * ease(350, 900, height) + 110 * spurs * ease(60, 600, height);
    }
}

static void shape(Relief *relief, const Drainage *drainage, uint32_t cells, uint16_t *codes) {
    relief_raise(relief, drainage);
    relief_settle(relief, 14);
    while (2 * (relief->side - 1) < cells) {
        for_each_row(2 * relief->side - 1, refine_row, &(Refining){relief, NULL});
        *relief = (Relief){2 * relief->side - 1, relief->spare, relief->heights};
        if (relief->side == 2 * FIRST_CELLS + 1) {
            for_each_row(relief->side, fold_row, relief);
            *relief = (Relief){relief->side, relief->spare, relief->heights};
        }
        if (relief->side <= DRAINAGE_SIDE) {
            relief_carve(relief, drainage, relief_spacing(relief) > 8 ? 12 : relief_spacing(relief) > 4 ? 5 : 2);
            relief_settle(relief, 3);
        }
    }
    for_each_row(cells + 1, refine_row, &(Refining){relief, codes});
}

static uint16_t *generate(Workshop *workshop, uint32_t cells) {
    size_t half = cells / 2 + 1;
    size_t drained = half < DRAINAGE_SIDE ? half * half : (size_t)DRAINAGE_SIDE * DRAINAGE_SIDE;
    Relief relief = {.side = (uint32_t)(half < FIRST_CELLS ? half : FIRST_CELLS + 1)};
    Drainage drainage;
    relief.heights = workshop_allocate(workshop, half * half, sizeof(float));
    relief.spare = workshop_allocate(workshop, half * half, sizeof(float));
    drainage.receivers = workshop_allocate(workshop, drained, sizeof(uint32_t));
    drainage.order = workshop_allocate(workshop, drained, sizeof(uint32_t));
    drainage.donors = workshop_allocate(workshop, drained, sizeof(uint8_t));
    drainage.areas = workshop_allocate(workshop, drained, sizeof(float));
    uint16_t *codes = workshop_allocate(workshop, (size_t)(cells + 1) * (cells + 1), sizeof *codes);
    if (codes)
        shape(&relief, &drainage, cells, codes);
    void *const arrays[] = {relief.heights, relief.spare,    drainage.receivers,
                            drainage.order, drainage.donors, drainage.areas};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return codes;
}

#define DEGREES(angle) ((angle)*GLM_PIf / 180)
#define STEEPEST DEGREES(90)
#define TOWARD_SUN -0.8f, 0.42f, 0.43f
#define HAZE_DISTANCE 24000

static const tuss_terrain_layer layers[] = {
    /* Meadow, forest, high pasture, scree, rock and snow. */
    {.color = {0.085f, 0.15f, 0.03f}, .mottle = {0.17f, 0.19f, 0.055f}, .bumpiness = 0.35f},
    {.color = {0.022f, 0.055f, 0.018f},
     .mottle = {0.045f, 0.085f, 0.022f},
     .bumpiness = 0.8f,
     .heights = {-1000, 560, 300},
     .slopes = {DEGREES(14), STEEPEST, DEGREES(16)}},
    {.color = {0.16f, 0.16f, 0.055f}, .mottle = {0.1f, 0.13f, 0.04f}, .bumpiness = 0.45f, .heights = {600, 9000, 260}},
    {.color = {0.25f, 0.225f, 0.19f},
     .mottle = {0.19f, 0.175f, 0.155f},
     .bumpiness = 0.4f,
     .heights = {820, 9000, 160}},
    {.color = {0.2f, 0.185f, 0.17f},
     .mottle = {0.115f, 0.11f, 0.11f},
     .bumpiness = 0.7f,
     .slopes = {DEGREES(45), STEEPEST, DEGREES(12)}},
    {.color = {0.86f, 0.88f, 0.92f},
     .smoothness = 0.3f,
     .bumpiness = 0.1f,
     .heights = {930, 9000, 220},
     .slopes = {0, DEGREES(47), DEGREES(10)}},
};

static void build(Workshop *workshop, uint32_t count) {
    uint32_t cells = LEAST_CELLS;
    while (cells < count)
        cells *= 2;
    uint16_t *codes = generate(workshop, cells);
    tuss_terrain_desc desc = {
        .heights = {.values = codes,
                    .format = TUSS_HEIGHT_UINT16,
                    .width = cells + 1,
                    .height = cells + 1,
                    .scale = (HIGHEST - LOWEST) / UINT16_MAX,
                    .offset = LOWEST},
        .spacing = {RELIEF_METRES / (float)cells, RELIEF_METRES / (float)cells},
        .layers = layers,
        .layer_count = COUNT_OF(layers),
    };
    workshop_terrain(workshop, desc);
    free(codes);

    workshop_light(workshop, &(tuss_lighting){.toward_sun = {TOWARD_SUN},
                                              .sun = {1.45f, 1.3f, 1.05f},
                                              .sky = {0.3f, 0.38f, 0.52f},
                                              .ground = {0.16f, 0.16f, 0.14f},
                                              .background = {0.42f, 0.56f, 0.76f},
                                              .haze_distance = HAZE_DISTANCE});
    tuss_sky_desc sky = {.toward_sun = {TOWARD_SUN},
                         .haze_distance = HAZE_DISTANCE,
                         .clouds = 0.35f,
                         .ground_color = {0.08f, 0.11f, 0.05f}};
    workshop_sky(workshop, &sky, (tuss_sky_time){16});
}

const Demo demo_mountains = {
    .name = "mountains",
    .summary = "8 km of eroded mountains (8,192 cells a side)",
    .default_count = FULL_CELLS,
    .count_limit = FULL_CELLS,
    .duration = DEMO_FLIGHT_SECONDS,
    .build = build,
};
