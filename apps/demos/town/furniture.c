/* The small things in the streets and the square. */
#include "demos/town/town.h"

#define IRON 0x2c3634
#define WOOD 0x8a623c

static Building make_lamp(Town *town) {
    Workshop *workshop = town->workshop;
    pen_use(workshop, town->materials.paint, linear(IRON));
    LATHE(workshop, 8, {0.2f, -0.3f}, {0.2f, 0.25f}, {0.12f, 0.4f}, {0.11f, 1}, {0.15f, 1.06f}, {0.06f, 1.2f},
          {0.04f, 3.3f}, {0.1f, 3.36f}, {0.04f, 3.45f}, {0.16f, 3.6f});
    LATHE(workshop, 4, {0, 4.12f}, {0.3f, 4.12f}, {0.08f, 4.36f}, {0.02f, 4.42f}, {0.05f, 4.5f}, {0, 4.62f});
    for (int corner = 0; corner < 4; corner++) {
        shape_tube(workshop, xyz(0.13f, 3.58f, 0.13f), xyz(0.23f, 4.12f, 0.23f), 0.02f, 0.02f, 4);
        pen_move(workshop, grey(0), TURN / 4);
    }
    pen_use(workshop, town->materials.glow, grey(0.4f));
    LATHE(workshop, 4, {0.12f, 3.6f}, {0.22f, 4.12f});
    return (Building){workshop_finish_model(workshop), {0.3f, 0.3f, 0.6f, 0.6f, DOME}};
}

static Building make_planter(Town *town) {
    Workshop *workshop = town->workshop;
    pen_use(workshop, town->materials.plaster, linear(0xb86a44));
    LATHE(workshop, 12, {0.3f, -0.2f}, {0.46f, 0.5f}, {0.52f, 0.52f}, {0.52f, 0.62f}, {0, 0.55f});
    pen_use(workshop, town->materials.leaves, linear(0x70a844));
    draw_foliage(town, xyz(0, 0.95f, 0), xyz(0.5f, 0.42f, 0.5f), 0.27f, 70);
    workshop->pen.color = linear(0xff5878);
    draw_foliage(town, xyz(0, 1.05f, 0), xyz(0.62f, 0.52f, 0.62f), 0.09f, 110);
    return (Building){workshop_finish_model(workshop), {0.6f, 0.6f, 1, 1.2f, DOME}};
}

static Building make_fountain(Town *town) {
    Workshop *workshop = town->workshop;
    pen_use(workshop, town->materials.stone, linear(0xd8ccb4));
    workshop->pen.tile = 3;
    LATHE(workshop, 8, {4.8f, -0.5f}, {4.8f, 0.2f}, {4.2f, 0.2f}, {4.2f, 1}, {3.8f, 1}, {3.8f, 0.5f});
    LATHE(workshop, 12, {0.8f, 0.5f}, {0.4f, 2}, {1.8f, 2.6f}, {1.8f, 2.8f}, {0.3f, 2.7f}, {0.25f, 4}, {0.9f, 4.4f},
          {0.2f, 4.5f}, {0.3f, 5.2f}, {0, 5.9f});
    pen_use(workshop, workshop_plain_material(workshop, linear(0x4f9cb8), 0.85f), grey(1));
    LATHE(workshop, 8, {3.8f, 0.75f}, {0, 0.75f});
    return (Building){workshop_finish_model(workshop), {4.4f, 4.4f, 1, 1.5f, DOME}};
}

static Building make_stall(Town *town, uint32_t color) {
    static const uint32_t produce[] = {0xd8402c, 0x8cb83c, 0xf0a020, 0x7c3c78, 0xecd048};
    Workshop *workshop = town->workshop;
    Dice *dice = &workshop->dice;
    for (int side = 0; side < 2; side++) {
        draw_awning(town, xyz(0, 2.9f, 0), 1.7f, 1.3f, linear(color));
        pen_use(workshop, town->materials.plaster, linear(WOOD));
        for (int end = -1; end <= 1; end += 2)
            shape_tube(workshop, xyz(1.55f * (float)end, -0.4f, 1), xyz(1.55f * (float)end, 2.42f, 1), 0.05f, 0.05f, 4);
        for (int i = -1; i <= 1; i++) {
            float x = (float)i;
            pen_use(workshop, town->materials.plaster, times(linear(WOOD), roll(dice, 0.7f, 1.3f)));
            shape_box(workshop, xyz(x - 0.47f, -0.4f, 0.1f), xyz(x + 0.47f, 0.85f, 0.95f));
            pen_use(workshop, town->materials.paint, linear(produce[roll_below(dice, COUNT_OF(produce))]));
            for (int k = 0; k < 16; k++) {
                Pen table = workshop->pen;
                pen_move(workshop,
                         plus(xyz(x, 0.92f, 0.52f), glms_vec3_mul(roll_point(dice), xyz(0.37f, 0.05f, 0.33f))), 0);
                LATHE(workshop, 8, {0.05f, -0.08f}, {0.09f, -0.03f}, {0.09f, 0.03f}, {0.05f, 0.08f}, {0, 0.09f});
                workshop->pen = table;
            }
        }
        pen_move(workshop, grey(0), TURN / 2);
    }
    return (Building){workshop_finish_model(workshop), {1.7f, 1.2f, 1.8f, 2.2f, RIDGE_ALONG_X}};
}

static vec3s bunting_point(float share) {
    float across = 2 * share - 1;
    return xyz(across * (HIGH_STREET_HALF_WIDTH + 0.8f), 7.2f + 1.3f * across * across, 0);
}

/* A string of flags along X, as wide as the high street. */
static Model make_bunting(Town *town) {
    static const uint32_t colors[] = {0xe0403c, 0xf8f0dc, 0x3c7cc0, 0xf4c038, 0x4ca068};
    Workshop *workshop = town->workshop;
    const size_t flags = 26;
    for (size_t i = 0; i < flags; i++) {
        vec3s left = bunting_point((float)i / (float)flags);
        vec3s right = bunting_point((float)(i + 1) / (float)flags);
        pen_use(workshop, town->materials.cloth, linear(0x60584c));
        shape_tube(workshop, left, right, 0.014f, 0.014f, 3);
        workshop->pen.color = linear(colors[i % COUNT_OF(colors)]);
        vec3s tip = plus(mix(left, right, 0.35f), xyz(0, -0.55f, roll(&workshop->dice, -0.15f, 0.15f)));
        shape_polygon(workshop, (const vec3s[]){left, tip, mix(left, right, 0.7f)}, NULL, 3);
    }
    return workshop_finish_model(workshop);
}

void make_furniture(Town *town) {
    static const uint32_t awnings[STALL_COUNT] = {0xd03c34, 0x3874b0, 0x48945c, 0xe8a828};
    town->lamp = make_lamp(town);
    town->planter = make_planter(town);
    town->fountain = make_fountain(town);
    town->bunting = make_bunting(town);
    for (int i = 0; i < STALL_COUNT; i++)
        town->stalls[i] = make_stall(town, awnings[i]);
}
