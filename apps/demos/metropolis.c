/* A grid of hard-edged towers that hide nearly all of one another, and of the cars and lamps between them. */
#include "demos/shapes.h"
#include "demos/spiral.h"

#define BLOCK 76.0f /* from the middle of one street to the next */
#define LOT 20.0f
#define STOREY 3.6f
#define BAY 3.0f

enum { TOWER_COUNT = 12, CAR_COUNT = 4, LOTS_A_SIDE = 3, CARS_A_SIDE = 5, LAMPS_A_SIDE = 3 };

typedef struct City {
    Workshop *workshop;
    tuss_material glass, metal;
    Model towers[TOWER_COUNT], cars[CAR_COUNT], lamp, pavement;
    uint32_t remaining; /* instances */
} City;

/* A glass core in a cage of piers and spandrels, from the pen's origin up. */
static void draw_tier(City *city, tuss_material wall, int bays, int storeys) {
    Workshop *workshop = city->workshop;
    float half = BAY * (float)bays / 2;
    float top = STOREY * (float)storeys;
    workshop->pen.material = city->glass;
    shape_box(workshop, xyz(-half, 0, -half), xyz(half, top, half));
    workshop->pen.material = wall;
    for (int side = 0; side < 4; side++) {
        for (int bay = 0; bay < bays; bay++) {
            float x = BAY * (float)bay - half;
            shape_relief(workshop, xyz(x - 0.4f, 0, half - 0.4f), xyz(x + 0.4f, top, half + 0.4f));
            for (int storey = 0; storey < storeys; storey++) {
                float y = STOREY * (float)storey;
                shape_relief(workshop, xyz(x + 0.4f, y, half), xyz(x + BAY - 0.4f, y + 1.2f, half + 0.25f));
            }
        }
        pen_move(workshop, grey(0), TURN / 4);
    }
    shape_box(workshop, xyz(-half - 0.6f, top, -half - 0.6f), xyz(half + 0.6f, top + 0.8f, half + 0.6f));
    pen_move(workshop, xyz(0, top + 0.8f, 0), 0);
}

static Model make_tower(City *city, int index) {
    static const uint32_t colors[] = {0xd6cdbb, 0xa9705a, 0x9aa1a8, 0xc4aa82, 0x6e747c};
    Workshop *workshop = city->workshop;
    tuss_material wall = workshop_plain_material(workshop, linear(colors[(size_t)index % COUNT_OF(colors)]), 0.1f);
    for (int tier = 0; tier <= index % 3; tier++)
        draw_tier(city, wall, 6 - tier, (5 + index) / (1 + tier));
    workshop->pen.material = city->metal;
    shape_box(workshop, xyz(-3.5f, 0, -2), xyz(1, 2.6f, 3));
    shape_tube(workshop, xyz(3, 0, -3), xyz(3, 3 + (float)index, -3), 0.25f, 0.05f, 6);
    return workshop_finish_model(workshop);
}

static Model make_car(City *city, uint32_t color) {
    Workshop *workshop = city->workshop;
    workshop->pen.material = workshop_plain_material(workshop, linear(color), 0.7f);
    shape_box(workshop, xyz(-2.1f, 0.3f, -0.85f), xyz(2.1f, 0.9f, 0.85f));
    shape_box(workshop, xyz(-1.4f, 1.35f, -0.78f), xyz(0.9f, 1.42f, 0.78f));
    workshop->pen.material = city->glass;
    shape_box(workshop, xyz(-1.4f, 0.9f, -0.76f), xyz(0.9f, 1.35f, 0.76f));
    for (int end = -1; end <= 1; end += 2) {
        float x = 1.3f * (float)end;
        shape_tube(workshop, xyz(x, 0.33f, -0.9f), xyz(x, 0.33f, 0.9f), 0.33f, 0.33f, 16);
    }
    return workshop_finish_model(workshop);
}

static void make_models(City *city) {
    static const uint32_t paints[CAR_COUNT] = {0xe0b424, 0xb3302a, 0xdcdcdc, 0x2f5590};
    Workshop *workshop = city->workshop;
    city->glass = workshop_plain_material(workshop, linear(0x33485c), 0.75f);
    city->metal = workshop_plain_material(workshop, linear(0x70757a), 0.4f);
    for (int i = 0; i < TOWER_COUNT; i++)
        city->towers[i] = make_tower(city, i);
    for (int i = 0; i < CAR_COUNT; i++)
        city->cars[i] = make_car(city, paints[i]);

    workshop->pen.material = city->metal;
    shape_tube(workshop, grey(0), xyz(0, 7, 0), 0.12f, 0.07f, 12);
    shape_tube(workshop, xyz(0, 7, 0), xyz(0, 7.5f, 2), 0.07f, 0.05f, 12);
    shape_box(workshop, xyz(-0.2f, 7.4f, 1.8f), xyz(0.2f, 7.6f, 2.7f));
    city->lamp = workshop_finish_model(workshop);

    workshop->pen.material = workshop_plain_material(workshop, linear(0x4c4d50), 0.1f);
    shape_box(workshop, xyz(-BLOCK / 2, -1, -BLOCK / 2), xyz(BLOCK / 2, 0, BLOCK / 2));
    workshop->pen.material = workshop_plain_material(workshop, linear(0xa39f98), 0);
    shape_box(workshop, xyz(-32, 0, -32), xyz(32, 0.15f, 32));
    city->pavement = workshop_finish_model(workshop);
}

/* Puts a model at `offset` from a block's centre, all turned by a number of quarters. */
static void place(City *city, Model model, vec3s centre, vec3s offset, int quarters) {
    if (city->remaining == 0)
        return;
    city->remaining--;
    float yaw = (float)quarters * TURN / 4;
    workshop_place_upright(city->workshop, model, plus(centre, glms_vec3_rotate(offset, yaw, GLMS_YUP)), yaw, grey(1));
}

static void place_block(City *city, vec3s centre) {
    Dice *dice = &city->workshop->dice;
    place(city, city->pavement, centre, grey(0), 0);
    for (int row = 0; row < LOTS_A_SIDE; row++)
        for (int column = 0; column < LOTS_A_SIDE; column++) {
            vec3s lot = plus(centre, xyz(LOT * (float)(column - 1), 0.15f, LOT * (float)(row - 1)));
            Model tower = city->towers[roll_below(dice, TOWER_COUNT)];
            place(city, tower, lot, grey(0), (int)roll_below(dice, 4));
        }
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i < LAMPS_A_SIDE; i++)
            place(city, city->lamp, centre, xyz(22 * (float)(i - 1), 0.15f, 31.3f), side);
        for (int i = 0; i < CARS_A_SIDE; i++) {
            float x = 11 * (float)(i - 2) + roll(dice, -3, 3);
            place(city, city->cars[roll_below(dice, CAR_COUNT)], centre, xyz(x, 0, 33.4f), side);
        }
    }
}

static void build(Workshop *workshop, uint32_t count) {
    City city = {.workshop = workshop, .remaining = count};
    workshop_sky(workshop, &(tuss_sky_desc){.haze_distance = 9000, .clouds = 0.3f}, (tuss_sky_time){14});
    make_models(&city);
    for (Spiral block = {0}; city.remaining > 0; block = spiral_next(block))
        place_block(&city, xyz(BLOCK * (float)block.x, 0, BLOCK * (float)block.z));
}

static const DemoCamera cameras[] = {
    {"flight",
     60,
     15000,
     4,
     {{{38, 1.8, 110}, {34, 10, 50}},
      {{38, 1.8, 50}, {38, 8, -10}},
      {{38, 1.8, -10}, {30, 10, -70}},
      {{38, 170, -70}, {0, 150, -120}}}},
};

const Demo demo_metropolis = {
    .name = "metropolis",
    .summary = "a city of towers with heavy occlusion (2,000,000 instances)",
    .default_count = 2000000,
    .count_limit = 200000000,
    .duration = DEMO_FLIGHT_SECONDS,
    .cameras = cameras,
    .camera_count = COUNT_OF(cameras),
    .build = build,
};
