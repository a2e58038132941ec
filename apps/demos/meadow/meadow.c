#include "demos/meadow/meadow.h"

#include "demos/paint.h"

#include <stdlib.h>
#include <tussock/probes.h>

enum {
    USUAL_COUNT = 20000, /* birches, on a square kilometre */
    SMALL_COUNT = 1000,  /* below this count the plants are coarser too */
    PROBES_ACROSS = 24,
    PROBE_DIRECTIONS = 24
};

#define LEAST_SIDE 64.0f
#define LEAST_DETAIL 0.1f
#define BIRCH_SPACING 2.0f
#define DENSEST_WOOD 0.07f /* birches a square metre; their spacing allows no more */

/* Chalk white, with fine dark dashes around it and black scars where boughs were. */
static Texel paint_bark(const void *context, float u, float v) {
    (void)context;
    float bands = fractal(4 * u, 32 * v, 1, 4, 3);
    vec3s color = mix(srgb(0xcfc8ba), srgb(0xf4f1e8), ease(0.25f, 0.6f, bands));
    float dashes =
        ease(0.72f, 0.84f, noise(16 * u, 256 * v + 3 * noise(8 * u, 8 * v, 5, 8), 2, 0) * (0.75f + 0.45f * bands));
    color = mix(color, srgb(0x6a5c52), 0.8f * dashes * ease(0, 0.03f, fminf(u, 1 - u)));
    float scars = noise(4 * u, 12 * v, 7, 4) * noise(4 * u, 48 * v, 9, 4) + 0.3f * fractal(16 * u, 128 * v, 3, 16, 2);
    float scar = ease(0.6f, 0.68f, scars);
    return (Texel){mix(color, srgb(0x2c2622), scar)};
}

static void make_materials(Meadow *meadow) {
    Workshop *workshop = meadow->workshop;
    uint32_t width = meadow->detail > 0.5f ? 256 : 32;
    tuss_material_desc bark = {.smoothness = 0.25f};
    bark.maps[TUSS_MAP_COLOR].texture = paint(workshop, (Painting){width, 4 * width, paint_bark}, NULL);
    meadow->bark = workshop_material(workshop, &bark);
    meadow->twig = workshop_material(workshop, &(tuss_material_desc){.two_sided = true});
    meadow->leaf = workshop_material(workshop, &(tuss_material_desc){.smoothness = 0.35f, .two_sided = true});
    meadow->blade = workshop_material(workshop, &(tuss_material_desc){.smoothness = 0.15f, .two_sided = true});
}

static void light(Workshop *workshop) {
    tuss_lighting lighting = {
        .toward_sun = {-0.85f, 0.45f, 0.1f},
        .sun = {1.9f, 1.65f, 1.25f},
        .sky = {0.6f, 0.72f, 0.95f},
        .ground = {0.4f, 0.42f, 0.3f},
        .background = {0.45f, 0.62f, 0.86f},
    };
    workshop_light(workshop, &lighting);
    tuss_sky_desc sky = {
        .haze_distance = 7000, .latitude = glm_rad(58), .declination = 0.38f, .clouds = 0.38f, .exposure = 0.2f};
    workshop_sky(workshop, &sky, (tuss_sky_time){17.4, 0.02});
}

static void sow(const Meadow *meadow, tuss_vegetation *vegetation, Cover cover, tuss_layer_desc layer) {
    layer.map = (tuss_density_map){&meadow->maps[0][cover], meadow->map_side, meadow->map_side, COVER_COUNT};
    if (meadow->workshop->result == TUSS_OK)
        meadow->workshop->result = tuss_vegetation_add_layer(vegetation, &layer, NULL);
}

#define KINDS(...) .species = (const uint32_t[]){__VA_ARGS__}, .species_count = COUNT_OF(((uint32_t[]){__VA_ARGS__}))

/* A few more than were asked for, so that chance does not leave fewer. */
static float birch_density(uint32_t count, float side, float wooded_share) {
    return (1.01f * (float)count + 3 * sqrtf((float)count)) / (side * side * fmaxf(wooded_share, 1e-4f));
}

static void sow_layers(const Meadow *meadow, tuss_vegetation *vegetation, uint32_t count) {
    float birches = fminf(birch_density(count, meadow->side, meadow->mean_covers[COVER_WOOD]), 1);
    sow(meadow, vegetation, COVER_WOOD,
        (tuss_layer_desc){KINDS(TALL_BIRCH, WEEPING_BIRCH, TWIN_BIRCH, YOUNG_BIRCH),
                          .weights = (const float[]){4, 2, 2, 2}, .density = birches, .spacing = BIRCH_SPACING,
                          .scale = {0.7f, 1.2f}, .color_spread = 0.3f});
    sow(meadow, vegetation, COVER_SHRUBS,
        (tuss_layer_desc){KINDS(HAZEL, HAWTHORN, JUNIPER), .density = 0.02f, .spacing = 2, .scale = {0.5f, 1.35f},
                          .color_spread = 0.3f, .draw_distance = 1200});
    sow(meadow, vegetation, COVER_GRASS,
        (tuss_layer_desc){KINDS(LUSH_GRASS, FINE_GRASS, SEEDING_GRASS), .weights = (const float[]){4, 3, 2},
                          .density = 0.66f, .scale = {0.75f, 1.25f}, .color_spread = 0.4f, .ground_blend = 0.3f,
                          .draw_distance = 190});
    static const float densities[] = {0.55f, 0.5f, 0.7f, 0.7f};
    for (uint32_t i = 0; i < COUNT_OF(densities); i++)
        sow(meadow, vegetation, COVER_DAISIES + i,
            (tuss_layer_desc){KINDS(DAISY + i), .density = densities[i], .scale = {0.8f, 1.2f}, .color_spread = 0.08f,
                              .draw_distance = 170});
}

/* These frame the first camera's view. */
static const tuss_plant foreground[] = {
    {{-9.5, -13}, WEEPING_BIRCH, 14.5f, 0.6f},
    {{-13.5, -20}, TWIN_BIRCH, 14, 2},
    {{-17, -15}, YOUNG_BIRCH, 9, 1},
    {{13, -19}, TWIN_BIRCH, 15, 0.2f},
    {{17.5, -26}, WEEPING_BIRCH, 13, 4},
    {{11.5, -29}, YOUNG_BIRCH, 8, 3},
    {{15, -15.5}, HAWTHORN, 2.3f},
    {{-11, -27}, JUNIPER, 3.6f},
    {{-9.6, -28.5}, JUNIPER, 2.3f, 2},
};

tuss_vegetation *meadow_plant(Meadow *meadow, uint32_t birches) {
    Workshop *workshop = meadow->workshop;
    make_materials(meadow);
    meadow_make_birches(meadow);
    meadow_make_shrubs(meadow);
    meadow_make_herbs(meadow);

    tuss_species_desc species[KIND_COUNT] = {
        [HAZEL].opacity = 0.2f, [HAWTHORN].opacity = 0.3f, [JUNIPER] = {.stiffness = 0.5f, .opacity = 0.8f}};
    for (Kind kind = LUSH_GRASS; kind < KIND_COUNT; kind++)
        species[kind] = (tuss_species_desc){.habit = TUSS_HABIT_GRASS, .stiffness = kind >= DAISY ? 0.45f : 0};
    double half = meadow->side / 2;
    tuss_vegetation_desc desc = {workshop->tally.terrain, {-half, -half}, {half, half}, .wind = {{3.6f, -1.6f}}};
    tuss_vegetation *vegetation = workshop_vegetation(workshop, &desc, species);
    if (vegetation)
        sow_layers(meadow, vegetation, birches);
    return workshop->result == TUSS_OK ? vegetation : NULL;
}

/* Probes see only the ground, which is smooth, so few will do. */
static void bake_probes(const Meadow *meadow) {
    Workshop *workshop = meadow->workshop;
    double half = meadow->side / 2;
    tuss_probes_desc desc = {.box = {{-half, 0, -half}, {half, 0, half}},
                             .spacing = meadow->side / (PROBES_ACROSS * sqrtf(meadow->detail)),
                             .layers = 1,
                             .terrain = workshop->tally.terrain,
                             .directions = PROBE_DIRECTIONS};
    tuss_probes *probes;
    if (workshop->result == TUSS_OK)
        workshop->result = tuss_probes_create(workshop->renderer, &desc, &probes);
}

static float find_wooded_share(const Meadow *meadow) {
    enum { SAMPLES = 64 };
    float sum = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            float covers[COVER_COUNT];
            meadow->landscape.find_covers(meadow, (((float)column + 0.5f) / SAMPLES - 0.5f) * meadow->side,
                                          (((float)row + 0.5f) / SAMPLES - 0.5f) * meadow->side, covers);
            sum += covers[COVER_WOOD];
        }
    return sum / (SAMPLES * SAMPLES);
}

/* The middle is a clearing, so a small meadow must be wider than its count says, to reach enough of the woods. */
static void build(Workshop *workshop, uint32_t count) {
    float detail = glm_clamp((float)count / SMALL_COUNT, LEAST_DETAIL, 1);
    Meadow meadow = {workshop, meadow_landscape(detail), fmaxf(1000 * sqrtf((float)count / USUAL_COUNT), LEAST_SIDE),
                     detail};
    while (birch_density(count, meadow.side, find_wooded_share(&meadow)) > DENSEST_WOOD)
        meadow.side *= 1.04f;
    light(workshop);
    meadow_make_land(&meadow);
    bake_probes(&meadow);
    tuss_vegetation *vegetation = meadow_plant(&meadow, count);
    if (vegetation) {
        workshop->result = tuss_vegetation_place(vegetation, foreground, 0, COUNT_OF(foreground));
        workshop->tally.instance_triangles = tuss_vegetation_get_info(vegetation).plant_triangles;
    }
    free(meadow.maps);
}

static const DemoCamera cameras[] = {
    {"walk",
     50,
     INFINITY,
     6,
     {{{0, 1.6, 0}, {1, 2.6, -30}},
      {{0, 1.4, -2}, {1, 2.2, -33}},
      {{0.5, 0.4, -6}, {2, 0.5, -40}},
      {{1, -1.5, -25}, {2, -3, -70}},
      {{0, 25, -40}, {0, 10, -120}},
      {{-5, 75, -20}, {5, 30, -200}}}},
    {"grass", 45, INFINITY, 1, {{{0.6, 0.7, -1.6}, {3.4, 0.5, -12}}}},
    {"tree", 65, INFINITY, 1, {{{-8.6, 0.3, -9.6}, {-10.2, 5.2, -14.5}}}},
    {"aerial", 45, INFINITY, 1, {{{-110, 85, 110}, {10, 0, -140}}}},
};

const Demo demo_meadow = {
    .name = "meadow",
    .summary = "birch woods and flowering meadows (20,000 birches, on a square kilometre)",
    .default_count = USUAL_COUNT,
    .count_limit = 1000 * USUAL_COUNT,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = cameras,
    .camera_count = COUNT_OF(cameras),
    .build = build,
};
