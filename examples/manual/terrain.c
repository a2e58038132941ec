#include "manual/manual.h"

#include <math.h>

enum { SIDE = 257 };

static double stand(tuss_renderer *renderer, const uint16_t *samples) {
    double feet = 0;
    tuss_terrain_desc desc = {
        .heights = {samples, TUSS_HEIGHT_UINT16, 257, 257, .scale = 0.02},
        .spacing = {2, 2},
    };
    tuss_terrain *terrain;
    tuss_terrain_create(renderer, &desc, &terrain);

    tuss_ground ground;
    if (tuss_terrain_get_ground(terrain, 120.5, 300, &ground))
        feet = ground.position[1];
    return feet;
}

static void paint(tuss_renderer *renderer, const uint16_t *samples, tuss_texture rock) {
    const tuss_terrain_layer layers[] = {
        {.color = {0.12f, 0.18f, 0.06f}, .mottle = {0.24f, 0.24f, 0.1f}, .bumpiness = 0.3f},
        {.texture = rock, .texture_size = 6, .slopes = {0.7f, INFINITY, .blend = 0.2f}},
        {.color = {0.7f, 0.7f, 0.75f}, .heights = {1800, INFINITY, .blend = 150}},
    };
    tuss_terrain_desc desc = {.heights = {samples, TUSS_HEIGHT_UINT16, SIDE, SIDE}, .layers = layers, .layer_count = 3};
    tuss_terrain *terrain;
    tuss_terrain_create(renderer, &desc, &terrain);
}

bool show_terrain(const Stage *stage) {
    static uint16_t samples[SIDE * SIDE];
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        samples[i] = (uint16_t)(i / SIDE);
    tuss_texture rock = {0};
    tuss_texture_create(stage->renderer, &(tuss_texture_desc){(const uint8_t[]){90, 85, 80, 255}, 1, 1}, 1, &rock);
    paint(stage->renderer, samples, rock);
    return fabs(stand(stage->renderer, samples) - 3) < 0.001;
}
