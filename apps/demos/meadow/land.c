/* The valley's ground, and the maps of what grows where. The origin is on a knoll at the south end of a long clearing,
 * and a wooded rim hides where the plants end. */
#include "demos/meadow/meadow.h"

#include <stdlib.h>

enum { MOST_MAP_SIDE = 2048 };

#define SPACING 8.0f
#define FELLS_WIDTH 3200.0f /* around a meadow of full size */

static float height_at(const Meadow *meadow, float x, float z) {
    float away = hypotf(x, z);
    float knoll = -11 * (1 - expf(-hypotf(0.6f * x, fminf(z, 0)) / 85));
    float rolling = 30 * (fractal(x / 260 + 31.4f, z / 260 + 17.2f, 1, 0, 3) - 0.5f) * ease(15, 240, away);
    float rim = 48 * ease(230, 500, away) * ease(1100, 520, away) * (0.45f + noise(x / 330 + 9, z / 330 + 4, 2, 0));
    float outside = hypotf(fmaxf(fabsf(x) - meadow->side / 2, 0), fmaxf(fabsf(z) - meadow->side / 2, 0));
    float far = ease(600, 2600, outside) + 0.22f * ease(700, 2000, away);
    if (far == 0)
        return knoll + rolling + rim;
    return knoll + rolling + rim + far * 900 * powf(fractal(x / 2100 + 20.3f, z / 2100 + 40.6f, 3, 0, 6), 2);
}

/* From 0 within it to 1. It winds northward. */
static float beside_clearing(float x, float z) {
    float middle = 22 * sinf(z / 70) - 0.06f * z;
    float half_width = 24 + 34 * ease(0, -130, z) * ease(-420, -200, z) + 26 * (noise(x / 30, z / 30, 4, 0) - 0.5f);
    return fmaxf(ease(half_width, half_width + 9, fabsf(x - middle)), fmaxf(ease(45, 70, z), ease(-330, -380, z)));
}

static float spot(float x, float z, float center_x, float center_z, float radius) {
    return ease(1.3f * radius, 0.5f * radius, hypotf(x - center_x, z - center_z));
}

float meadow_drift(float x, float z, float size, uint32_t seed, float from) {
    return ease(from, from + 0.12f, fractal(x / size + 0.4f * z / size, z / size - 0.4f * x / size, seed, 0, 2));
}

static void find_covers(const Meadow *meadow, float x, float z, float covers[COVER_COUNT]) {
    (void)meadow;
    float away = hypotf(x, z);
    float growth =
        fractal(x / 120 + 7.7f, z / 120 + 3.1f, 5, 0, 4) + 0.13f * ease(300, 460, away) * ease(900, 600, away);
    float beside = beside_clearing(x, z);
    float wood = ease(0.5f, 0.545f, growth + 0.1f * ease(150, 40, away)) * beside;
    float open = 1 - wood;
    float lone = ease(35, 80, away);
    covers[COVER_WOOD] = fmaxf(wood, 0.012f * lone);
    covers[COVER_SHRUBS] = fmaxf(3.6f * wood * open, fmaxf(0.1f * wood, 0.05f * lone));
    covers[COVER_GRASS] = 1 - 0.2f * wood;

    /* Near the first camera, drifts are laid out to be seen. */
    float wild = open * ease(8, 30, away);
    covers[COVER_DAISIES] = fmaxf(wild * meadow_drift(x, z, 17, 6, 0.56f), spot(x, z, -0.6f, -4.2f, 3.4f));
    covers[COVER_BUTTERCUPS] = fmaxf(wild * meadow_drift(x, z, 33, 7, 0.53f), spot(x, z, -3, -14, 6));
    covers[COVER_LUPINS] =
        fmaxf(wild * meadow_drift(x, z, 21, 8, 0.66f), fmaxf(spot(x, z, 3.9f, -6.2f, 2.6f), spot(x, z, 7, -19, 4.5f)));
    covers[COVER_FIREWEED] = fmaxf(3 * wood * open * meadow_drift(x, z, 26, 9, 0.52f), spot(x, z, -6.5f, -8.5f, 2));
}

vec3s meadow_color_at(const Meadow *meadow, float x, float z, const float covers[COVER_COUNT]) {
    (void)meadow;
    float dryness = fractal(x / 55 + 0.3f * z / 55, z / 55, 10, 0, 4);
    vec3s color = mix(srgb(0x4f7a26), srgb(0x7a9434), ease(0.25f, 0.55f, dryness));
    color = mix(color, srgb(0xa0a050), ease(0.55f, 0.8f, dryness));
    color = mix(color, srgb(0x3a5820), 0.8f * covers[COVER_WOOD]);
    color = mix(color, srgb(0xb8cc80), 0.2f * covers[COVER_DAISIES]);
    color = mix(color, srgb(0xc8b428), 0.3f * covers[COVER_BUTTERCUPS]);

    /* Violet mixed evenly with green would be grey, so a drift of lupins has a rim of their leaves. Near the
     * cameras it has only those. */
    color = mix(color, srgb(0x3c6c3c), 0.6f * covers[COVER_LUPINS]);
    float bloom = ease(0.2f, 0.7f, covers[COVER_LUPINS] * noise(x / 2.3f, z / 2.3f, 13, 0));
    color = mix(color, srgb(0x6454b4), 0.48f * bloom * ease(25, 60, hypotf(x, z)));
    return times(color, 0.8f + 0.16f * noise(x / 1.7f, z / 1.7f, 11, 0) + 0.1f * noise(x / 5.3f, z / 5.3f, 12, 0));
}

Landscape meadow_landscape(float detail) {
    return (Landscape){height_at, find_covers, meadow_color_at, .surround = FELLS_WIDTH * detail * detail};
}

static void paint_maps(Meadow *meadow, uint8_t (*photograph)[4]) {
    uint32_t side = meadow->map_side;
    double sums[COVER_COUNT] = {0};
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side;
        float x = (((float)(i % side) + 0.5f) / (float)side - 0.5f) * meadow->side;
        float z = (((float)row + 0.5f) / (float)side - 0.5f) * meadow->side;
        float covers[COVER_COUNT];
        meadow->landscape.find_covers(meadow, x, z, covers);
        for (int cover = 0; cover < COVER_COUNT; cover++) {
            meadow->maps[i][cover] = (uint8_t)(255 * glm_clamp_zo(covers[cover]) + 0.5f);
            sums[cover] += meadow->maps[i][cover];
        }
        vec3s color = meadow->landscape.color_at(meadow, x, z, covers);
        for (int channel = 0; channel < 3; channel++)
            photograph[i][channel] = (uint8_t)(255 * color.raw[channel]);
        photograph[i][3] = (uint8_t)(225 * ease(0.5f, 0.48f, fmaxf(fabsf(x), fabsf(z)) / meadow->side));
    }
    for (int cover = 0; cover < COVER_COUNT; cover++)
        meadow->mean_covers[cover] = (float)(sums[cover] / 255 / side / side);
}

void meadow_make_land(Meadow *meadow) {
    static const tuss_terrain_layer layers[] = {
        /* Pasture, far woods and bare fell. */
        {.color = {0.075f, 0.16f, 0.022f}, .mottle = {0.17f, 0.23f, 0.04f}, .bumpiness = 0.3f},
        {.color = {0.028f, 0.062f, 0.016f},
         .mottle = {0.06f, 0.11f, 0.024f},
         .bumpiness = 0.9f,
         .heights = {60, 5000, 150}},
        {.color = {0.11f, 0.12f, 0.05f},
         .mottle = {0.15f, 0.13f, 0.1f},
         .bumpiness = 0.6f,
         .heights = {330, 5000, 160}},
    };
    Workshop *workshop = meadow->workshop;
    double half = meadow->side / 2;
    uint32_t middle = (uint32_t)ceil((half + meadow->landscape.surround) / SPACING);
    uint32_t samples = 2 * middle + 1;
    meadow->map_side = (uint32_t)fminf(ceilf(meadow->side), MOST_MAP_SIDE);
    size_t texels = (size_t)meadow->map_side * meadow->map_side;
    meadow->maps = workshop_allocate(workshop, texels, sizeof *meadow->maps);
    uint8_t(*photograph)[4] = workshop_allocate(workshop, texels, sizeof *photograph);
    float *heights = workshop_allocate(workshop, (size_t)samples * samples, sizeof *heights);
    if (heights) {
        paint_maps(meadow, photograph);
        for (uint32_t row = 0; row < samples; row++)
            for (uint32_t column = 0; column < samples; column++)
                heights[(size_t)row * samples + column] = meadow->landscape.height_at(
                    meadow, ((float)column - (float)middle) * SPACING, ((float)row - (float)middle) * SPACING);
        workshop_terrain(
            workshop, (tuss_terrain_desc){
                          .heights = {heights, TUSS_HEIGHT_FLOAT, samples, samples},
                          .origin = {-(double)middle * SPACING, 0, -(double)middle * SPACING},
                          .spacing = {SPACING, SPACING},
                          .layers = layers,
                          .layer_count = COUNT_OF(layers),
                          .photograph = {*photograph, meadow->map_side, meadow->map_side, {-half, -half}, {half, half}},
                          .flags = meadow->landscape.flags,
                      });
    }
    free(photograph);
    free(heights);
}
