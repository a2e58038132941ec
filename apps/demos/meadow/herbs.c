/* Grass and flowers. Each plant is a patch of many tufts or stalks, a few paces across. */
#include "demos/meadow/meadow.h"

typedef struct Grass {
    uint32_t tufts, blades; /* each in the one before */
    float length, width, droop;
    uint32_t foot, tip;
    float dry_share;
    uint32_t stalks; /* that bear seed */
} Grass;

static const Grass grasses[] = {
    {62, 13, 0.52f, 0.011f, 1.1f, 0x436e1c, 0x86ae34, 0.04f, 6},
    {48, 19, 0.42f, 0.007f, 1.5f, 0x4c7428, 0x94b04c, 0.1f, 14},
    {52, 12, 0.6f, 0.009f, 0.9f, 0x527622, 0xa2b248, 0.14f, 64},
};

#define PATCH_RADIUS 1.35f
#define STRAW 0xaaa05c
#define STALK 0x5e8630

/* Spread evenly, and thinner toward the rim, where patches overlap. */
static vec3s spot_in_patch(Dice *dice, uint32_t index, uint32_t count, float radius) {
    float outward = radius * powf(((float)index + 0.5f) / (float)count, 0.62f);
    vec3s spot = times(leaning(GOLDEN_ANGLE * (float)index, TURN / 4), outward);
    vec3s shift = times(roll_point(dice), 0.1f);
    return xyz(spot.x + shift.x, -0.03f, spot.z + shift.z);
}

static uint32_t thinned(const Meadow *meadow, uint32_t count) {
    return (uint32_t)ceilf((float)count * meadow->detail);
}

static void grow_blade(const Meadow *meadow, Dice *dice, const Grass *grass, vec3s foot, float vigour) {
    float heading = roll(dice, 0, TURN);
    vec3s outward = leaning(heading, TURN / 4);
    Shoot shoot = {plus(foot, times(outward, roll(dice, 0, 0.07f))), .segments = 4};
    shoot.direction = leaning(heading, roll(dice, 0.03f, 0.4f));
    shoot.bend = times(plus(outward, xyz(0, -0.7f, 0)), grass->droop * roll(dice, 0.15f, 1.3f));
    shoot.length = grass->length * vigour * roll(dice, 0.55f, 1.15f);
    Stem blade = grow_stem(dice, shoot);
    vec3s across = times(leaning(heading + roll(dice, 1.1f, 2), TURN / 4), grass->width / meadow->detail);
    vec3s tip = roll_chance(dice, grass->dry_share) ? linear(STRAW) : linear(grass->tip);
    float shade = roll(dice, 0.75f, 1.15f);
    draw_ribbon(meadow->workshop, &blade, across, times(linear(grass->foot), shade), times(tip, shade));
}

static Stem grow_stalk(const Meadow *meadow, Dice *dice, vec3s foot, float length, uint32_t tip_color) {
    float heading = roll(dice, 0, TURN);
    Shoot shoot = {foot, leaning(heading, roll(dice, 0, 0.16f)), .segments = 3};
    shoot.bend = times(leaning(heading, TURN / 4), roll(dice, 0, 0.35f));
    shoot.length = length * roll(dice, 0.72f, 1.12f);
    Stem stalk = grow_stem(dice, shoot);
    pen_use(meadow->workshop, meadow->blade, grey(1));
    draw_ribbon(meadow->workshop, &stalk, times(leaning(heading + 1, TURN / 4), 0.005f), linear(STALK),
                linear(tip_color));
    return stalk;
}

/* Kites in a spiral around the end of a stalk. */
typedef struct Head {
    uint32_t count;
    float from;          /* a share of the stalk */
    float open;          /* the angle between a kite and the stalk */
    float length, width; /* of the lowest */
    float taper;         /* how much smaller the highest is */
    uint32_t low_color, high_color;
} Head;

static void grow_head(const Meadow *meadow, Dice *dice, const Stem *stalk, Head head) {
    vec3s axis = glms_normalize(plus(stem_direction(stalk, 1), times(roll_point(dice), head.from < 1 ? 0 : 0.55f)));
    vec3s first = glms_normalize(glms_cross(axis, roll_direction(dice)));
    vec3s second = glms_cross(axis, first);
    float turn = head.from < 1 ? GOLDEN_ANGLE : TURN / (float)head.count;
    for (uint32_t i = 0; i < head.count; i++) {
        float up = (float)i / (float)head.count;
        vec3s outward = plus(times(first, cosf(turn * (float)i)), times(second, sinf(turn * (float)i)));
        vec3s along = plus(times(axis, cosf(head.open)), times(outward, sinf(head.open)));
        float size = 1 - head.taper * up;
        vec3s facing = head.from < 1 ? plus(axis, roll_direction(dice)) : axis;
        draw_kite(meadow->workshop,
                  (Kite){stem_point(stalk, head.from + (1 - head.from) * up), along, facing, head.length * size,
                         head.width * size, mix(linear(head.low_color), linear(head.high_color), up)});
    }
}

static void grow_grass(const Meadow *meadow, Dice *dice, const Grass *grass) {
    pen_use(meadow->workshop, meadow->blade, grey(1));
    for (uint32_t tuft = 0; tuft < grass->tufts; tuft++) {
        vec3s foot = spot_in_patch(dice, tuft, grass->tufts, PATCH_RADIUS);
        float vigour = roll(dice, 0.6f, 1.25f);
        for (uint32_t i = 0; i < thinned(meadow, grass->blades); i++)
            grow_blade(meadow, dice, grass, foot, vigour);
    }
    for (uint32_t i = 0; i < thinned(meadow, grass->stalks); i++) {
        vec3s foot = spot_in_patch(dice, i, thinned(meadow, grass->stalks), PATCH_RADIUS);
        Stem stalk = grow_stalk(meadow, dice, foot, 1.4f * grass->length, STRAW);
        grow_head(meadow, dice, &stalk, (Head){7, 0.86f, 0.35f, 0.04f, 0.007f, 0.4f, 0x8c8050, 0xb0a068});
    }
}

typedef struct Flower {
    uint32_t stalks;
    float height, radius;
    Head petals;
    Head heart;  /* over those */
    Head leaves; /* up the stalk */
} Flower;

static const Flower flowers[] = {
    {34,
     0.68f,
     0.95f,
     {11, 1, 1.45f, 0.034f, 0.017f, 0, 0xf6f4ec, 0xf6f4ec},
     {3, 1, 0.7f, 0.013f, 0.02f, 0, 0xf0b818, 0xf0b818}},
    {52, 0.62f, 1.05f, {5, 1, 1.05f, 0.021f, 0.023f, 0, 0xf8d018, 0xf4c410}},
    {13,
     0.98f,
     0.7f,
     {46, 0.62f, 1.3f, 0.046f, 0.032f, 0.62f, 0x5a48c4, 0xb49ce6},
     .leaves = {12, 0.12f, 1.25f, 0.17f, 0.04f, 1, 0x40702c, 0x5e8c3c}},
    {12,
     1.12f,
     0.75f,
     {30, 0.72f, 1.15f, 0.052f, 0.03f, 0.7f, 0xdc5cac, 0xb04484},
     .leaves = {16, 0.15f, 1.05f, 0.17f, 0.03f, 0.9f, 0x447028, 0x6a9034}},
};

static void grow_flowers(const Meadow *meadow, Dice *dice, const Flower *flower) {
    uint32_t count = thinned(meadow, flower->stalks);
    for (uint32_t i = 0; i < count; i++) {
        Stem stalk = grow_stalk(meadow, dice, spot_in_patch(dice, i, count, flower->radius), flower->height, STALK);
        if (flower->leaves.count > 0)
            grow_head(meadow, dice, &stalk, flower->leaves);
        pen_use(meadow->workshop, meadow->blade, grey(roll(dice, 0.8f, 1)));
        Dice same = *dice; /* so that the heart faces as the petals do */
        grow_head(meadow, dice, &stalk, flower->petals);
        if (flower->heart.count > 0)
            grow_head(meadow, &same, &stalk, flower->heart);
    }
}

void meadow_make_herbs(Meadow *meadow) {
    for (uint32_t i = 0; i < COUNT_OF(grasses); i++) {
        grow_grass(meadow, &(Dice){300 + i}, &grasses[i]);
        workshop_finish_model(meadow->workshop);
    }
    for (uint32_t i = 0; i < COUNT_OF(flowers); i++) {
        grow_flowers(meadow, &(Dice){400 + i}, &flowers[i]);
        workshop_finish_model(meadow->workshop);
    }
}
