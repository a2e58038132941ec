/* Silver birches: a white trunk, boughs that rise and arch over, and fine twigs that hang from them. */
#include "demos/meadow/meadow.h"

typedef struct Birch {
    float height, radius;
    float crown_from; /* a share of the height */
    float spread;     /* the longest bough, in metres */
    float hang;       /* the longest twig */
    uint32_t trunks, boughs;
    uint32_t shade, light; /* the leaves' colours */
} Birch;

static const Birch birches[] = {
    [TALL_BIRCH] = {17, 0.17f, 0.4f, 3.7f, 1.3f, 1, 34, 0x4c7226, 0x789634},
    [WEEPING_BIRCH] = {14, 0.2f, 0.27f, 4.6f, 2.1f, 1, 32, 0x527826, 0x869e36},
    [TWIN_BIRCH] = {14.5f, 0.13f, 0.36f, 3.2f, 1.4f, 2, 20, 0x466e28, 0x729234},
    [YOUNG_BIRCH] = {9.5f, 0.085f, 0.28f, 2.4f, 0.8f, 1, 26, 0x5e842a, 0x90a83c},
};

/* In metres. */
#define LEAF_LENGTH 0.108f
#define LEAF_GAP 0.035f
#define TWIG_GAP 0.15f
#define BRANCH_GAP 0.46f

typedef struct Grower {
    const Meadow *meadow;
    const Birch *birch;
    Dice *dice;
} Grower;

static void grow_leaves(Grower grower, const Stem *twig, float length, vec3s color) {
    Workshop *workshop = grower.meadow->workshop;
    float detail = grower.meadow->detail;
    uint32_t count = (uint32_t)(length / LEAF_GAP * detail + roll(grower.dice, 0, 1));
    pen_use(workshop, grower.meadow->leaf, grey(1));
    for (uint32_t i = 0; i < count; i++) {
        Kite leaf = {stem_point(twig, 0.06f + 0.94f * ((float)i + 0.5f) / (float)count)};
        leaf.along = glms_normalize(plus(roll_direction(grower.dice), xyz(0, -0.75f, 0)));
        leaf.from = plus(leaf.from, times(xyz(leaf.along.x, 0, leaf.along.z), 0.035f));
        leaf.facing = plus(roll_direction(grower.dice), xyz(0, 0.4f, 0));
        leaf.length = LEAF_LENGTH * roll(grower.dice, 0.7f, 1.15f) / sqrtf(detail);
        leaf.width = 0.76f * leaf.length;
        leaf.color = times(color, roll(grower.dice, 0.82f, 1.18f));
        draw_kite(workshop, leaf);
    }
}

static void grow_twigs(Grower grower, const Stem *stem, float length, float from, float hang) {
    const Meadow *meadow = grower.meadow;
    Dice *dice = grower.dice;
    float sunny = roll(dice, 0, 0.7f);
    uint32_t count = 1 + (uint32_t)(length * (1 - from) / TWIG_GAP);
    for (uint32_t i = 0; i < count; i++) {
        float share = 1 - (1 - from) * (float)i / (float)count;
        Shoot shoot = {stem_point(stem, share), .bend = {{0, -5, 0}}, .wander = 0.08f, .segments = 3};
        shoot.direction = glms_normalize(plus(stem_direction(stem, share), times(roll_direction(dice), 0.9f)));
        shoot.length = 0.3f + hang * share * powf(roll(dice, 0, 1), 1.5f);
        Stem twig = grow_stem(dice, shoot);
        vec3s across = times(leaning(roll(dice, 0, TURN), TURN / 4), 0.007f / meadow->detail);
        pen_use(meadow->workshop, meadow->twig, grey(1));
        if (roll_chance(dice, meadow->detail))
            draw_ribbon(meadow->workshop, &twig, across, linear(0x46302a), linear(0x5c4030));
        vec3s color = mix(linear(grower.birch->shade), linear(grower.birch->light), sunny + roll(dice, 0, 0.3f));
        grow_leaves(grower, &twig, shoot.length, color);
    }
}

static void draw_wood(Grower grower, const Stem *stem, float radius, uint32_t sides) {
    pen_use(grower.meadow->workshop, grower.meadow->bark, grey(1));
    draw_limb(grower.meadow->workshop, stem, radius, sides);
}

static void grow_bough(Grower grower, Shoot shoot, float radius, float hang) {
    Dice *dice = grower.dice;
    Stem bough = grow_stem(dice, shoot);
    draw_wood(grower, &bough, radius, radius > 0.035f ? 6 : 4);
    grow_twigs(grower, &bough, shoot.length, 0.6f, hang);
    uint32_t count = 1 + (uint32_t)(shoot.length * 0.75f / BRANCH_GAP);
    for (uint32_t i = 0; i < count; i++) {
        float share = 0.27f + 0.65f * ((float)i + roll(dice, 0, 1)) / (float)count;
        vec3s along = stem_direction(&bough, share);
        vec3s aside = times(glms_normalize(glms_cross(along, xyz(0, 1, 0))), i % 2 ? 0.8f : -0.8f);
        Shoot side = {stem_point(&bough, share), .bend = {{0, -0.9f, 0}}, .wander = 0.16f, .segments = 3};
        side.direction = glms_normalize(plus(plus(along, aside), times(roll_direction(dice), 0.5f)));
        side.length = 0.35f + shoot.length * (0.5f - 0.33f * share) * roll(dice, 0.6f, 1.1f);
        Stem branch = grow_stem(dice, side);
        if (grower.meadow->detail > 0.5f)
            draw_wood(grower, &branch, 0.005f + 0.006f * side.length, 3);
        grow_twigs(grower, &branch, side.length, 0.25f, hang);
    }
}

static void grow_trunk(Grower grower, float heading, float lean, float height) {
    const Birch *birch = grower.birch;
    Dice *dice = grower.dice;
    vec3s foot = times(leaning(heading, TURN / 4), birch->trunks > 1 ? 0.9f * birch->radius : 0);
    Shoot shoot = {plus(foot, xyz(0, -0.3f, 0)), leaning(heading, lean), {{0, 3, 0}}, height - 0.6f, 0.035f, 24};
    Stem trunk = grow_stem(dice, shoot);
    draw_wood(grower, &trunk, birch->radius, grower.meadow->detail > 0.5f ? 12 : 5);
    for (uint32_t i = 0; i < birch->boughs; i++) {
        float up = powf(((float)i + roll(dice, 0, 0.9f)) / (float)birch->boughs, 0.85f); /* within the crown */
        float share = birch->crown_from + (0.99f - birch->crown_from) * up;
        float outline = ease(-0.45f, 0.25f, up) * (1.08f - 0.85f * up * up);
        Shoot bough = {stem_point(&trunk, share), .bend = {{0, -0.95f, 0}}, .wander = 0.11f, .segments = 7};
        float angle = 0.85f - 0.5f * up + roll(dice, -0.15f, 0.15f);
        bough.direction = leaning(GOLDEN_ANGLE * (float)i + roll(dice, -0.5f, 0.5f), angle);
        bough.length = birch->spread * outline * roll(dice, 0.65f, 1.15f);
        grow_bough(grower, bough, fminf(0.006f + 0.0095f * bough.length, birch->radius * (1.05f - share)),
                   birch->hang * (1 - 0.55f * up));
    }
}

void meadow_make_birches(Meadow *meadow) {
    for (uint32_t kind = 0; kind < COUNT_OF(birches); kind++) {
        Dice dice = {100 + kind};
        const Birch *birch = &birches[kind];
        for (uint32_t i = 0; i < birch->trunks; i++)
            grow_trunk((Grower){meadow, birch, &dice}, 3 * (float)i, birch->trunks > 1 ? 0.17f : 0.04f,
                       birch->height * (1 - 0.14f * (float)i));
        workshop_finish_model(meadow->workshop);
    }
}
