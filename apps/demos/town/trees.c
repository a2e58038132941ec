#include "demos/town/town.h"

/* The cards lean outward and are lit as the ball would be, which hides that they are flat. */
void draw_foliage(Town *town, vec3s centre, vec3s radii, float card_size, int cards) {
    Workshop *workshop = town->workshop;
    Dice *dice = &workshop->dice;
    vec3s color = workshop->pen.color;
    for (int i = 0; i < cards; i++) {
        vec3s outward = roll_direction(dice);
        float depth = roll(dice, 0.55f, 1);
        vec3s facing = glms_normalize(plus(outward, times(roll_direction(dice), 0.7f)));
        vec3s right = times(glms_normalize(glms_cross(roll_direction(dice), facing)), card_size);
        vec3s normal = glms_normalize(plus(plus(outward, times(facing, 0.3f)), xyz(0, 0.35f, 0)));
        workshop->pen.color = times(color, depth * (0.75f + 0.25f * outward.y));
        shape_card(workshop, plus(centre, glms_vec3_mul(times(outward, depth), radii)), right,
                   glms_cross(facing, right), normal);
    }
    workshop->pen.color = color;
}

static Building make_tree(Town *town, uint32_t color, float radius, float height) {
    Workshop *workshop = town->workshop;
    Dice *dice = &workshop->dice;
    vec3s fork = xyz(0.1f, 2.6f, 0);
    float half_crown = (height - fork.y) / 2;
    vec3s bark = linear(0x6b5644);
    workshop->pen.ground_shade = 0.4f;
    pen_use(workshop, town->materials.plaster, bark);
    shape_tube(workshop, xyz(0, -0.6f, 0), fork, 0.25f, 0.16f, 8);
    const int boughs = 11;
    for (int i = 0; i < boughs; i++) {
        float level = 1.7f * (float)i / (float)(boughs - 1) - 0.7f;
        float reach = 0.62f * radius * sqrtf(1.001f - level * level);
        vec3s tip = xyz(reach * cosf(2.4f * (float)i), fork.y + half_crown * (1 + 0.62f * level),
                        reach * sinf(2.4f * (float)i));
        pen_use(workshop, town->materials.plaster, times(bark, 0.6f));
        shape_tube(workshop, fork, tip, 0.1f, 0.03f, 4);
        pen_use(workshop, town->materials.leaves, times(linear(color), roll(dice, 0.8f, 1.1f) + 0.15f * level));
        draw_foliage(town, tip, xyz(0.45f * radius, 0.42f * half_crown, 0.45f * radius), 0.68f, 44);
    }
    return (Building){workshop_finish_model(workshop), {radius, radius, 0.45f * height, height, DOME}};
}

/* A few crowns with no trunks, to be seen from afar. */
static Building make_grove(Town *town) {
    static const uint32_t greens[] = {0x6c9440, 0x55803c, 0x86a244};
    Workshop *workshop = town->workshop;
    for (int i = 0; i < 3; i++) {
        pen_use(workshop, town->materials.leaves, linear(greens[i]));
        float size = 3.2f + 0.6f * (float)i;
        vec3s centre = xyz(4.5f * cosf(2.1f * (float)i), 1.1f * size, 4.5f * sinf(2.1f * (float)i));
        draw_foliage(town, centre, xyz(size, 1.2f * size, size), 2.9f, 26);
    }
    return (Building){workshop_finish_model(workshop), {8, 8, 4, 10, DOME}};
}

void make_trees(Town *town) {
    static const struct {
        uint32_t color;
        float radius, height;
    } kinds[TREE_COUNT] = {
        {0x94bc48, 2.9f, 8.5f}, {0x70a444, 3.8f, 11}, {0xb0c04a, 3.4f, 10}, {0x5c9448, 4, 13}, {0x7ca844, 1.9f, 16},
    };
    for (int i = 0; i < TREE_COUNT; i++)
        town->trees[i] = make_tree(town, kinds[i].color, kinds[i].radius, kinds[i].height);
    town->grove = make_grove(town);
}
