#include "demos/town/town.h"

#define CELLS_A_METRE 2.1f
#define HAZE_DISTANCE 7000

static void light(Workshop *workshop) {
    vec3s background = linear(0xb9cfe0);
    tuss_lighting lighting = {
        .toward_sun = {-1, 1.2f, 0.55f},
        .sun = {1.45f, 1.24f, 0.92f},
        .sky = {0.45f, 0.54f, 0.72f},
        .ground = {0.46f, 0.38f, 0.3f},
        .background = {background.x, background.y, background.z},
        .haze_distance = HAZE_DISTANCE,
    };
    workshop_light(workshop, &lighting);
    tuss_sky_desc sky = {.haze_distance = HAZE_DISTANCE, .clouds = 0.4f, .ground_color = {0.36f, 0.3f, 0.2f}};
    workshop_sky(workshop, &sky, (tuss_sky_time){14.6});
}

void raise_town(Town *town, float country_half_width) {
    float half_width = 1.09f * town->radius;
    int side = (int)(2 * half_width * CELLS_A_METRE);
    town->streets = plot_create(town->workshop, half_width, side);
    town->country = plot_create(town->workshop, country_half_width, side);
    make_materials(town);
    make_houses(town);
    make_landmarks(town);
    make_furniture(town);
    make_trees(town);
    lay_out_town(town);
}

static void build(Workshop *workshop, uint32_t count) {
    Town town = {.workshop = workshop, .radius = town_radius(count)};
    light(workshop);
    raise_town(&town, 1.09f * (town.radius + COUNTRY_WIDTH + 200));
    lay_out_country(&town);
    place_ground(&town);
    place_ranges(&town);
    plot_destroy(&town.streets);
    plot_destroy(&town.country);
}

static const DemoCamera cameras[] = {
    {"flight",
     52,
     INFINITY,
     5,
     {{{3.6, 21.3, 167.5}, {1.5, 43, 40}},
      {{5, 22.5, 145}, {2, 42, 20}},
      {{14, 45, 125}, {0, 46, 10}},
      {{-10, 72, 150}, {0, 50, 0}},
      {{-105, 72, 135}, {12, 48, -16}}}},
    {"square", 60, INFINITY, 1, {{{-20, 25.9, 53}, {8, 36, 14}}}},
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
