#include "demos/town/town.h"

#define CELLS_A_METRE 2.1f

static void light(Workshop *workshop) {
    vec3s background = linear(HAZE);
    tuss_lighting lighting = {
        .toward_sun = {-1, SUN_SLOPE * GLM_SQRT2f, 1},
        .sun = {1.35f, 1.15f, 0.88f},
        .sky = {0.42f, 0.5f, 0.66f},
        .ground = {0.4f, 0.33f, 0.26f},
        .background = {background.x, background.y, background.z},
    };
    workshop_light(workshop, &lighting);
}

static void build(Workshop *workshop, uint32_t count) {
    Town town = {.workshop = workshop, .radius = town_radius(count)};
    float half_width = 1.09f * town.radius;
    int side = (int)(2 * half_width * CELLS_A_METRE);
    town.streets = plot_create(workshop, half_width, side);
    town.country = plot_create(workshop, 1.09f * (town.radius + COUNTRY_WIDTH + 200), side);
    light(workshop);
    make_materials(&town);
    make_houses(&town);
    make_landmarks(&town);
    make_furniture(&town);
    make_trees(&town);
    lay_out_town(&town);
    lay_out_country(&town);
    place_ground(&town);
    place_sky(&town);
    plot_destroy(&town.streets);
    plot_destroy(&town.country);
}

static const DemoCamera cameras[] = {
    {"flight",
     55,
     INFINITY,
     4,
     {{{4, 21.6, 166}, {0, 42, 40}},
      {{3, 22, 140}, {0, 42, 20}},
      {{0, 60, 140}, {0, 50, 0}},
      {{70, 85, 130}, {-10, 48, -10}}}},
    {"square", 60, INFINITY, 1, {{{-22, 26, 50}, {2, 42, 10}}}},
    {"roofs", 42, INFINITY, 1, {{{70, 68, 235}, {-22, 46, 0}}}},
    {"aerial", 42, INFINITY, 1, {{{180, 210, 760}, {0, 10, 60}}}},
};

const Demo demo_town = {
    .name = "town",
    .summary = "a walled town among fields (about 4,000 houses)",
    .default_count = 4000,
    .count_limit = 12000,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = cameras,
    .camera_count = COUNT_OF(cameras),
    .build = build,
};
