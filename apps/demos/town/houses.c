/* Houses of plaster, timber frame and brick. Each stands on its origin and faces +Z. Parts of a wall are drawn with
 * the pen at the middle of its foot, facing out. */
#include "demos/town/town.h"

#define STOREY 2.9f
#define JETTY 0.22f /* how far each floor of a timber frame overhangs the one below */
#define PICK(dice, codes) linear((codes)[roll_below(dice, COUNT_OF(codes))])

typedef enum Style { PLASTER, TIMBER, BRICK } Style;

typedef struct House {
    Town *town;
    Workshop *workshop;
    Style style;
    float width;
    int storeys;
    bool gable_in_front, has_shutters, has_shop;
    vec3s wall, timber, accent, trim, roof, flowers;
} House;

static void use_wall(const House *house) {
    const Materials *materials = &house->town->materials;
    pen_use(house->workshop, house->style == BRICK ? materials->brick : materials->plaster, house->wall);
    house->workshop->pen.tile = 3;
}

static void use_paint(const House *house, vec3s color) {
    pen_use(house->workshop, house->town->materials.paint, color);
}

/* A timber that lies on the wall between two points. */
static void draw_beam(const House *house, float x0, float y0, float x1, float y1) {
    vec3s from = xyz(x0, y0, 0.03f);
    vec3s to = xyz(x1, y1, 0.03f);
    vec3s side = times(glms_normalize(xyz(y1 - y0, x0 - x1, 0)), 0.085f);
    shape_quad(house->workshop, minus(from, side), plus(from, side), plus(to, side), minus(to, side));
}

static void draw_flower_box(const House *house, float x, float y) {
    Workshop *workshop = house->workshop;
    use_paint(house, house->timber);
    shape_relief(workshop, xyz(x - 0.5f, y - 0.3f, 0), xyz(x + 0.5f, y - 0.08f, 0.3f));
    for (int i = -1; i <= 1; i++) {
        vec3s centre = xyz(x + 0.33f * (float)i, y, 0.24f);
        pen_use(workshop, house->town->materials.leaves, linear(0x5f9438));
        draw_foliage(house->town, centre, grey(0.1f), 0.25f, 2);
        workshop->pen.color = house->flowers;
        draw_foliage(house->town, plus(centre, xyz(0, 0.06f, 0.1f)), grey(0.12f), 0.17f, 3);
    }
}

static void draw_window(const House *house, float x, float y, float half_width, float height) {
    Workshop *workshop = house->workshop;
    use_paint(house, house->trim);
    shape_relief(workshop, xyz(x - half_width - 0.1f, y, 0), xyz(x + half_width + 0.1f, y + height + 0.12f, 0.07f));
    shape_relief(workshop, xyz(x - half_width - 0.16f, y - 0.09f, 0), xyz(x + half_width + 0.16f, y, 0.17f));
    pen_use(workshop, house->town->materials.window, grey(roll(&workshop->dice, 0.65f, 1)));
    shape_card(workshop, xyz(x, y + height / 2, 0.085f), xyz(half_width, 0, 0), xyz(0, height / 2, 0), GLMS_ZUP);
}

static void draw_shutters(const House *house, float x, float y) {
    for (int side = -1; side <= 1; side += 2) {
        float middle = x + 0.74f * (float)side;
        use_paint(house, house->accent);
        shape_relief(house->workshop, xyz(middle - 0.21f, y, 0), xyz(middle + 0.21f, y + 1.45f, 0.06f));
        use_paint(house, times(house->accent, 0.62f));
        shape_panel(house->workshop, middle - 0.13f, middle + 0.13f, y + 0.1f, y + 0.66f, 0.07f);
        shape_panel(house->workshop, middle - 0.13f, middle + 0.13f, y + 0.78f, y + 1.35f, 0.07f);
    }
}

static void draw_arch(Workshop *workshop, float x, float half_width, float spring, float z) {
    vec3s corners[9] = {xyz(x - half_width, 0, z), xyz(x + half_width, 0, z)};
    for (int i = 0; i <= 6; i++) {
        float angle = TURN * (float)i / 12;
        corners[2 + i] = xyz(x + half_width * cosf(angle), spring + half_width * sinf(angle), z);
    }
    shape_polygon(workshop, corners, NULL, 9);
}

static void draw_door(const House *house, float x) {
    Workshop *workshop = house->workshop;
    pen_use(workshop, house->town->materials.stone, linear(0xe2d4b8));
    draw_arch(workshop, x, 0.78f, 1.85f, 0.1f);
    shape_relief(workshop, xyz(x - 0.85f, -1, 0), xyz(x + 0.85f, 0.16f, 0.55f));
    use_paint(house, times(house->accent, 0.25f));
    draw_arch(workshop, x, 0.6f, 1.85f, 0.11f);
    use_paint(house, house->accent);
    draw_arch(workshop, x, 0.54f, 1.82f, 0.12f);
    use_paint(house, times(house->accent, 0.55f));
    for (int i = 0; i < 4; i++) {
        float left = x - 0.42f + 0.48f * (float)(i % 2);
        shape_panel(workshop, left, left + 0.36f, i < 2 ? 0.3f : 1.1f, i < 2 ? 0.95f : 1.9f, 0.13f);
    }
}

static void draw_shop_window(const House *house, float x) {
    draw_window(house, x - 0.42f, 0.75f, 0.4f, 1.5f);
    draw_window(house, x + 0.42f, 0.75f, 0.4f, 1.5f);
    draw_awning(house->town, xyz(x, 2.75f, 0), 1, 1.2f, house->flowers);
}

static void draw_timber_frame(const House *house, float half, int bays) {
    use_paint(house, house->timber);
    shape_relief(house->workshop, xyz(-half - 0.04f, -0.16f, -JETTY), xyz(half + 0.04f, 0.12f, 0.06f));
    draw_beam(house, -half, 0.88f, half, 0.88f);
    draw_beam(house, -half, STOREY - 0.3f, half, STOREY - 0.3f);
    float bay = (2 * half - 0.16f) / (float)bays;
    for (int i = 0; i <= bays; i++) {
        float x = bay * (float)i - half + 0.08f;
        draw_beam(house, x, 0, x, STOREY);
        if (i == bays)
            break;
        draw_beam(house, x, 0.1f, x + bay, 0.85f);
        draw_beam(house, x, 0.85f, x + bay, 0.1f);
        draw_beam(house, x, 1.9f, x + 0.45f, STOREY - 0.3f);
        draw_beam(house, x + bay, 1.9f, x + bay - 0.45f, STOREY - 0.3f);
    }
}

/* `side` counts from the front, which is 0. */
static void draw_wall(const House *house, int storey, int side, float half) {
    Workshop *workshop = house->workshop;
    use_wall(house);
    bool is_overhung = house->style == TIMBER || (storey == house->storeys - 1 && side % 2 == house->gable_in_front);
    float top_shade = is_overhung ? 0.5f : 1;
    shape_panel(workshop, -half, half, 0, STOREY - 1, 0);
    const vec3s band[] = {xyz(-half, STOREY - 1, 0), xyz(half, STOREY - 1, 0), xyz(half, STOREY, 0),
                          xyz(-half, STOREY, 0)};
    shape_polygon(workshop, band, (const float[]){1, 1, top_shade, top_shade}, 4);

    int bays = (int)(half / (side % 2 ? 1.5f : 1.02f));
    if (storey > 0 && house->style == TIMBER) {
        draw_timber_frame(house, half, bays);
    } else if (storey > 0) {
        use_paint(house, house->trim);
        shape_relief(workshop, xyz(-half, -0.08f, 0), xyz(half, 0.08f, 0.06f));
    }
    for (int bay = 0; bay < bays; bay++) {
        float x = half * ((float)(2 * bay + 1) / (float)bays - 1);
        if (storey == 0 && side == 0 && bay == house->storeys % bays) {
            draw_door(house, x);
        } else if (storey == 0 && side == 0 && house->has_shop) {
            draw_shop_window(house, x);
        } else if (side % 2 == 0 || bay % 2 == 0) {
            draw_window(house, x, 1, 0.42f, 1.35f);
            if (side == 0 && house->has_shutters)
                draw_shutters(house, x, 1);
            if (side == 0 && storey == 1 && house->style != BRICK)
                draw_flower_box(house, x, 0.98f);
        }
    }
}

static void draw_gable_steps(const House *house, float half, float rise) {
    const int steps = 6;
    for (int i = 0; i < steps; i++) {
        float reach = half * (1 - (float)i / (float)steps) + 0.02f;
        float top = rise * (float)(i + 1) / (float)steps + 0.4f;
        use_wall(house);
        shape_box(house->workshop, xyz(-reach, i ? top - rise / (float)steps : 0, -0.4f), xyz(reach, top, 0.01f));
        use_paint(house, house->trim);
        for (int side = 0; side < 2; side++) {
            float left = side ? reach - half / (float)steps : -reach;
            shape_box(house->workshop, xyz(left - 0.06f, top, -0.46f),
                      xyz(left + half / (float)steps + 0.06f, top + 0.1f, 0.08f));
        }
    }
}

static void draw_gable(const House *house, float half, float rise) {
    use_wall(house);
    draw_shaded_gable(house->workshop, half, rise);
    if (house->style == BRICK && house->gable_in_front)
        draw_gable_steps(house, half, rise);
    if (house->style == TIMBER) {
        use_paint(house, house->timber);
        for (int i = -2; i <= 2; i++) {
            float share = 0.22f * (float)(i + 2);
            draw_beam(house, -half * (1 - share), rise * share, half * (1 - share), rise * share);
            draw_beam(house, half * (float)i / 3, 0, half * (float)i / 3, rise * (1 - fabsf((float)i) / 3));
        }
    }
    for (int side = -1; side <= 1; side += 2)
        draw_window(house, (float)side * half / 6, 0.22f * rise + 0.1f, 0.33f, 0.9f);
}

/* The pen is at the foot of its front. */
static void draw_dormer(const House *house) {
    Workshop *workshop = house->workshop;
    use_wall(house);
    shape_relief(workshop, xyz(-0.65f, 0, -1.8f), xyz(0.65f, 1.3f, 0));
    draw_window(house, 0, 0.3f, 0.36f, 0.85f);
    pen_move(workshop, xyz(0, 1.3f, 0), 0);
    use_wall(house);
    draw_shaded_gable(workshop, 0.65f, 0.6f);
    pen_move(workshop, xyz(0, 0, -1.2f), 0);
    draw_roof(house->town, &(Roof){0.65f, 1.4f, 0.6f, 0.2f, house->roof, house->timber});
}

static void draw_chimney(const House *house, vec3s top) {
    Workshop *workshop = house->workshop;
    pen_use(workshop, house->town->materials.brick, grey(0.85f));
    workshop->pen.tile = 3;
    shape_box(workshop, plus(top, xyz(-0.35f, -3.5f, -0.5f)), plus(top, xyz(0.35f, 0, 0.5f)));
    use_paint(house, linear(0xb5aa98));
    shape_box(workshop, plus(top, xyz(-0.43f, 0, -0.58f)), plus(top, xyz(0.43f, 0.14f, 0.58f)));
    use_paint(house, linear(0x9c5636));
    for (int side = -1; side <= 1; side += 2) {
        vec3s foot = plus(top, xyz(0, 0, 0.24f * (float)side));
        shape_tube(workshop, foot, plus(foot, xyz(0, 0.6f, 0)), 0.16f, 0.11f, 6);
    }
}

/* The pen is in the middle of the attic's floor, with Z along the ridge. */
static void draw_attic(const House *house, float half_width, float half_length, float rise) {
    Workshop *workshop = house->workshop;
    Dice *dice = &workshop->dice;
    Pen middle = workshop->pen;
    float verge = !house->gable_in_front ? 0.12f : house->style == BRICK ? -0.3f : 0.4f;
    float overhang = house->gable_in_front ? 0.2f : 0.5f;
    draw_roof(house->town, &(Roof){half_width, half_length + verge, rise, overhang, house->roof, house->timber});
    for (int end = -1; end <= 1; end += 2)
        if (end > 0 || roll_chance(dice, 0.5f)) {
            float x = roll(dice, -1.3f, 1.3f);
            draw_chimney(house, xyz(x, rise + 0.7f - 0.4f * fabsf(x), -0.6f * half_length * (float)end));
        }
    int dormers = house->gable_in_front ? (int)roll_below(dice, 2) : (int)(half_length / 1.5f);
    for (int side = 0; side < 4; side++) {
        workshop->pen = middle;
        float half = pen_face_side(workshop, side, half_width, half_length);
        Pen eaves = workshop->pen;
        if (side % 2 == 0)
            draw_gable(house, half, rise);
        for (int i = 0; side % 2 && i < dormers; i++) {
            workshop->pen = eaves;
            pen_move(workshop, xyz(half * ((float)(2 * i + 1) / (float)dormers - 1), rise / half_width, -1), 0);
            draw_dormer(house);
        }
    }
}

static Building draw_house(const House *house) {
    Workshop *workshop = house->workshop;
    float half_width = house->width / 2;
    float half_depth = HOUSE_DEPTH / 2;
    workshop->pen.ground_shade = 0.42f;
    pen_use(workshop, house->town->materials.stone, linear(0xbdb09a));
    workshop->pen.tile = 3;
    shape_box(workshop, xyz(-half_width - 0.05f, -2.5f, -half_depth - 0.05f),
              xyz(half_width + 0.05f, 0.6f, half_depth + 0.05f));
    Pen floor = workshop->pen;
    for (int storey = 0; storey < house->storeys; storey++) {
        half_depth += storey > 0 && house->style == TIMBER ? JETTY : 0;
        for (int side = 0; side < 4; side++) {
            draw_wall(house, storey, side, pen_face_side(workshop, side, half_width, half_depth));
            workshop->pen = floor;
        }
        pen_move(workshop, xyz(0, STOREY, 0), 0);
        floor = workshop->pen;
    }
    float span = house->gable_in_front ? half_width : half_depth;
    float rise = span * (house->gable_in_front ? 1.3f : 0.9f) * roll(&workshop->dice, 0.92f, 1.15f);
    pen_move(workshop, grey(0), house->gable_in_front ? 0 : TURN / 4);
    draw_attic(house, span, house->gable_in_front ? half_depth : half_width, rise);
    float eaves = STOREY * (float)house->storeys;
    return (Building){
        workshop_finish_model(workshop),
        {half_width, HOUSE_DEPTH / 2, eaves, eaves + rise, house->gable_in_front ? RIDGE_ALONG_Z : RIDGE_ALONG_X}};
}

/* The houses come in order of height, so that the layout can put the tall ones in the middle of the town. */
void make_houses(Town *town) {
    static const uint32_t washes[] = {0xf6e7c6, 0xf3c766, 0xf0ac8c, 0xb9d3dd, 0xfaf3e4, 0xe89660,
                                      0xc6d4a4, 0xf5d9a0, 0xe9b4ae, 0xf8eedb, 0xd97d62};
    static const uint32_t infills[] = {0xfbf4e2, 0xf9e9c0, 0xf5d488, 0xfbf4e2, 0xf3c5a8};
    static const uint32_t timbers[] = {0x5c4638, 0x84483a, 0x4c423c, 0x745840};
    static const uint32_t accents[] = {0x3c7358, 0x3b6690, 0x9c3a30, 0x4f8a8c, 0x7a5232, 0x6d8a48};
    static const uint32_t roofs[] = {0xd47c52, 0xc46c4c, 0xe0935e, 0xae624a, 0xcc8260,
                                     0x98644e, 0xd68858, 0xba7654, 0x7c8490};
    static const uint32_t flowers[] = {0xe8323c, 0xf06a9c, 0xd83a30, 0xf0a828};
    static const Style styles[] = {PLASTER, TIMBER, PLASTER, BRICK, TIMBER, PLASTER, TIMBER};
    Dice *dice = &town->workshop->dice;
    for (size_t i = 0; i < HOUSE_COUNT; i++) {
        House house = {town, town->workshop, styles[i % COUNT_OF(styles)], .storeys = 2 + (int)(3 * i / HOUSE_COUNT)};
        house.gable_in_front = roll_chance(dice, 0.6f);
        house.width = house.gable_in_front ? roll(dice, 6.3f, 8.6f) : roll(dice, 6.5f, 10.5f);
        house.has_shutters = house.style == PLASTER;
        house.has_shop = house.storeys > 2 && roll_chance(dice, 0.4f);
        house.wall = house.style == TIMBER ? PICK(dice, infills) : linear(washes[i % COUNT_OF(washes)]);
        house.wall = house.style == BRICK ? mix(house.wall, grey(1), 0.7f) : house.wall;
        house.timber = PICK(dice, timbers);
        house.accent = PICK(dice, accents);
        house.roof = PICK(dice, roofs);
        house.flowers = PICK(dice, flowers);
        house.trim = house.style == TIMBER ? house.timber : linear(0xf7f1e3);
        town->houses[i] = draw_house(&house);
    }
}
