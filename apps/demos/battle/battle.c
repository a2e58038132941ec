/* The battle, and the valley, which adds woods, meadows and a moving sky to it. */
#include "demos/battle/battle.h"

#include "demos/meadow/meadow.h"
#include "demos/town/town.h"

#include <stdlib.h>

enum { HOUSES = 450, BIRCHES = 14000, MOST_SOLDIERS = 100000, SMALL_ARMIES = 200 };

#define FIELD_SIDE 1200.0f
#define FRONT 232.0f
#define HALT 182.0f

/* The town's own ground, with fells on both sides and beyond it. */
static float height_at(const Meadow *meadow, float x, float z) {
    (void)meadow;
    float aside =
        fmaxf(fabsf(x + 130 * sinf(z / 650)), -0.62f * z) + 260 * (noise(x / 800 + 3, z / 800 + 8, 6, 0) - 0.5f);
    float rise = ease(250, 1900, aside) * ease(480, 760, hypotf(x, z));
    float ridges = rise > 0 ? 1 - fabsf(2 * fractal(x / 1500 + 12.3f, z / 1500 + 7.6f, 3, 0, 6) - 1) : 0;
    return on_ground(xyz(x, 0, z)).y + rise * (60 + 620 * ridges * ridges * ridges);
}

static PlotCell plot_under(const Town *town, float x, float z) {
    return plot_at(hypotf(x, z) < 1.05f * town->radius ? &town->streets : &town->country, xyz(x, 0, z));
}

static void find_covers(const Meadow *meadow, float x, float z, float covers[COVER_COUNT]) {
    const Town *town = meadow->landscape.context;
    float away = hypotf(x, z);
    float wild = ease(0.3f, 0.05f, plot_under(town, x, z).paving) * ease(1.03f, 1.1f, away / town->radius);
    float from_field = fmaxf(fabsf(x) - 55, -0.5f * z) + 60 * noise(x / 60, z / 60, 4, 0);
    float clear = ease(62, 80, from_field) * ease(195, 225, away);
    float growth = fractal(x / 150 + 2.7f, z / 150 + 9.1f, 5, 0, 3) + 0.14f * ease(300, 520, away);
    float wood = wild * clear * ease(0.36f, 0.42f, growth);
    float open = wild * (1 - wood) * ease(40, 60, from_field + fmaxf(z - 300, 0));
    covers[COVER_WOOD] = fmaxf(wood, 0.01f * wild * clear);
    covers[COVER_SHRUBS] = 3.6f * wood * (1 - wood);
    covers[COVER_GRASS] = wild * (1 - 0.2f * wood);
    for (uint32_t flower = COVER_DAISIES; flower < COVER_COUNT; flower++)
        covers[flower] = open > 0 ? open * meadow_drift(x, z, 24, flower, flower < COVER_LUPINS ? 0.55f : 0.66f) : 0;
}

static vec3s color_at(const Meadow *meadow, float x, float z, const float covers[COVER_COUNT]) {
    PlotCell cell = plot_under(meadow->landscape.context, x, z);
    float trampled = ease(85, 35, fabsf(x)) * ease(150, 200, z);
    trampled *= trampled > 0 ? meadow_drift(x, z / 3, 4, 12, 0.45f) : 0;
    vec3s color = mix(meadow_color_at(meadow, x, z, covers), srgb(0x847444), 0.45f * trampled);
    color = mix(color, srgb(0xb4a484), cell.paving);
    return times(color, 1 - 0.35f * cell.crowding);
}

static void light_fires(Workshop *workshop) {
    static const float fires[][3] = {{-62, 95, 30}, {78, 40, 38}, {24, 128, 17}}; /* x, z and size */
    tuss_crowd *smoke = make_plumes(workshop, 2 * COUNT_OF(fires), 0.6f);
    for (size_t i = 0; i < 2 * COUNT_OF(fires) && workshop->result == TUSS_OK; i++) {
        const float *fire = fires[i / 2];
        tuss_place place = {{fire[0], on_ground(xyz(fire[0], 0, fire[1])).y + 6, fire[1]}, 0.3f * (float)(i % 2)};
        tuss_outfit outfit = {{0.13f, 0.125f, 0.13f}, fire[2], TUSS_INSTANCE_NO_CAST_SHADOW};
        workshop->result = tuss_crowd_move(smoke, i, &place, 0, 1);
        if (workshop->result == TUSS_OK)
            workshop->result = tuss_crowd_dress(smoke, i, &outfit, 0, 1);
        if (workshop->result == TUSS_OK)
            workshop->result = tuss_crowd_play(smoke, i, &(tuss_play){CLIP_SMOKE, fraction(0.39f * (float)i)}, 0, 1);
    }
}

/* Small armies get less ground and coarser plants too, for a quick look. */
static void build_field(Workshop *workshop, uint32_t soldiers, uint32_t birches, tuss_sky_time time) {
    tuss_lighting lighting = {{-0.8f, 0.6f, 0.45f},
                              {1.7f, 1.45f, 1.1f},
                              {0.5f, 0.6f, 0.8f},
                              {0.4f, 0.4f, 0.3f},
                              .background = {0.5f, 0.64f, 0.82f}};
    workshop_light(workshop, &lighting);
    workshop_sky(workshop, &(tuss_sky_desc){.haze_distance = 8000, .clouds = 0.42f}, time);

    float share = soldiers < SMALL_ARMIES ? 0.2f : 1;
    Town town = {.workshop = workshop, .radius = town_radius(HOUSES), .wall_flags = TUSS_INSTANCE_SKIP_OCCLUSION};
    raise_town(&town, FIELD_SIDE / 2);
    plot_bake(&town.streets);
    plot_bake(&town.country);
    Landscape landscape = {height_at, find_covers, color_at, &town, 2600 * share, TUSS_INSTANCE_ALWAYS_VISIBLE};
    Meadow meadow = {workshop, landscape, FIELD_SIDE * sqrtf(share), 0.6f * share};
    meadow_make_land(&meadow);
    muster_armies(workshop, soldiers, FRONT, HALT);
    light_fires(workshop);
    tuss_vegetation *vegetation = birches ? meadow_plant(&meadow, (uint32_t)((float)birches * share * share)) : NULL;
    if (vegetation)
        workshop->tally.instance_triangles += tuss_vegetation_get_info(vegetation).plant_triangles;
    free(meadow.maps);
    plot_destroy(&town.streets);
    plot_destroy(&town.country);
}

static void build_battle(Workshop *workshop, uint32_t count) {
    build_field(workshop, count, 0, (tuss_sky_time){15});
}

static void build_valley(Workshop *workshop, uint32_t count) {
    build_field(workshop, count, BIRCHES, (tuss_sky_time){16.2, 0.25});
}

static const DemoCamera battle_cameras[] = {
    {"flight",
     45,
     INFINITY,
     3,
     {{{-66, 27, 303}, {10, 17, 200}}, {{-72, 27, 285}, {10, 17, 200}}, {{-76, 42, 265}, {10, 14, 205}}}},
    {"ranks", 38, INFINITY, 1, {{{-23, 15.6, 224.5}, {-17, 14.3, 240}}}},
    {"gate", 55, INFINITY, 1, {{{-30, 35, 147}, {-16, 17, 205}}}},
    {"aerial", 35, INFINITY, 1, {{{-90, 105, 350}, {0, 15, 205}}}},
};

static const DemoCamera valley_cameras[] = {
    {"flight",
     44,
     INFINITY,
     3,
     {{{-78, 36, 352}, {6, 25, 180}}, {{-72, 32, 325}, {4, 24, 160}}, {{-66, 25, 300}, {6, 24, 160}}}},
    {"meadow", 50, INFINITY, 1, {{{-68, 8.6, 300}, {0, 26, 190}}}},
    {"aerial", 42, INFINITY, 1, {{{-220, 170, 560}, {0, 20, 60}}}},
};

const Demo demo_battle = {
    .name = "battle",
    .summary = "two armies that march on a walled town (1,000 soldiers)",
    .default_count = 1000,
    .count_limit = MOST_SOLDIERS,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = battle_cameras,
    .camera_count = COUNT_OF(battle_cameras),
    .build = build_battle,
    .move = move_armies,
};

const Demo demo_valley = {
    .name = "valley",
    .summary = "fells, woods, a town and two armies under a moving sky (2,500 soldiers)",
    .default_count = 2500,
    .count_limit = MOST_SOLDIERS,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = valley_cameras,
    .camera_count = COUNT_OF(valley_cameras),
    .build = build_valley,
    .move = move_armies,
};
