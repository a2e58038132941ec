/* Shrubs: stems that fan out from the ground, with sprays of leaves along them. */
#include "demos/meadow/meadow.h"

typedef struct Shrub {
    float height, fan; /* metres, and the widest angle from upright */
    float rise;        /* how its sprays bend */
    float leaf_length, leaf_width;
    uint32_t stems, sprays, leaves; /* each in the one before */
    uint32_t shade, light;
    float blossom; /* the share of its sprays that are in flower */
} Shrub;

static const Shrub shrubs[] = {
    {3.1f, 0.85f, -0.5f, 0.12f, 0.095f, 26, 14, 13, 0x44701f, 0x78a034},
    {2.3f, 1.15f, -0.7f, 0.075f, 0.06f, 30, 14, 17, 0x3c6424, 0x648c30, 0.22f},
    {3.3f, 0.2f, 1.2f, 0.12f, 0.045f, 28, 18, 16, 0x28482c, 0x4c6e40},
};

static void grow_spray(const Meadow *meadow, const Shrub *shrub, Dice *dice, vec3s from, vec3s along) {
    Shoot shoot = {from, .bend = {{0, shrub->rise, 0}}, .wander = 0.15f, .segments = 2};
    shoot.direction = glms_normalize(plus(times(along, 0.6f), roll_direction(dice)));
    shoot.length = roll(dice, 0.35f, 0.7f);
    Stem spray = grow_stem(dice, shoot);
    vec3s color = mix(linear(shrub->shade), linear(shrub->light), roll(dice, 0, 1));
    bool blossoms = roll_chance(dice, shrub->blossom);
    float size = 1 / sqrtf(meadow->detail);
    pen_use(meadow->workshop, meadow->leaf, grey(1));
    for (uint32_t i = 0; i < (uint32_t)((float)shrub->leaves * meadow->detail); i++) {
        float share = roll(dice, 0.1f, 1);
        Kite leaf = {stem_point(&spray, share), .length = shrub->leaf_length * size, .width = shrub->leaf_width * size};
        leaf.along = glms_normalize(plus(stem_direction(&spray, share), times(roll_direction(dice), 1.1f)));
        leaf.facing = plus(roll_direction(dice), xyz(0, 1.2f, 0));
        leaf.color = blossoms && i % 3 > 0 ? linear(0xf4eee4) : times(color, roll(dice, 0.8f, 1.2f));
        draw_kite(meadow->workshop, leaf);
    }
}

static void grow_shrub(const Meadow *meadow, const Shrub *shrub, Dice *dice) {
    for (uint32_t i = 0; i < shrub->stems; i++) {
        float outward = sqrtf((float)i / (float)shrub->stems);
        float heading = roll(dice, 0, TURN);
        Shoot shoot = {times(leaning(heading, 2), 0.2f * outward), leaning(heading, shrub->fan * outward),
                       .bend = {{0, shrub->rise / 2, 0}}, .wander = 0.09f, .segments = 4};
        shoot.length = shrub->height * (1 - 0.45f * outward) * roll(dice, 0.75f, 1);
        Stem stem = grow_stem(dice, shoot);
        pen_use(meadow->workshop, meadow->bark, grey(1));
        draw_limb(meadow->workshop, &stem, 0.014f, 3);
        for (uint32_t spray = 1; spray <= shrub->sprays; spray++) {
            float share = 0.2f + 0.8f * (float)spray / (float)shrub->sprays;
            grow_spray(meadow, shrub, dice, stem_point(&stem, share), stem_direction(&stem, share));
        }
    }
}

void meadow_make_shrubs(Meadow *meadow) {
    for (uint32_t i = 0; i < COUNT_OF(shrubs); i++) {
        grow_shrub(meadow, &shrubs[i], &(Dice){200 + i});
        workshop_finish_model(meadow->workshop);
    }
}
