/* The church, the town wall with its towers, and the windmills. */
#include "demos/town/town.h"

#define SANDSTONE 0xe6d0ac
#define COPPER 0x78ad9e
#define ROOF_RED 0xc46c4c
#define SHADOW 0x2a2c36

static void use_stone(Town *town, float shade) {
    pen_use(town->workshop, town->materials.stone, times(linear(SANDSTONE), shade));
    town->workshop->pen.tile = 6;
}

static void draw_pointed_arch(Workshop *workshop, vec3s foot, float half_width, float height) {
    static const float outline[][2] = {{1, -1.7f}, {0.85f, -0.95f}, {0.5f, -0.4f}, {0, 0}};
    vec3s corners[9] = {plus(foot, xyz(-half_width, 0, 0)), plus(foot, xyz(half_width, 0, 0))};
    for (int i = 0; i < 4; i++) {
        float y = height + outline[i][1] * half_width;
        corners[2 + i] = plus(foot, xyz(outline[i][0] * half_width, y, 0));
        corners[8 - i] = plus(foot, xyz(-outline[i][0] * half_width, y, 0));
    }
    shape_polygon(workshop, corners, NULL, 9);
}

/* Two lights under one arch, on a wall that faces +Z. */
static void draw_lancets(Town *town, vec3s foot, float half_width, float height) {
    Workshop *workshop = town->workshop;
    pen_use(workshop, town->materials.paint, linear(0xf6ead0));
    draw_pointed_arch(workshop, plus(foot, xyz(0, -0.3f, 0.1f)), half_width + 0.3f, height + 0.8f);
    workshop->pen.color = linear(0x9c8a6c);
    draw_pointed_arch(workshop, plus(foot, xyz(0, 0, 0.2f)), half_width, height);
    workshop->pen.color = linear(SHADOW);
    for (int side = -1; side <= 1; side += 2)
        draw_pointed_arch(workshop, plus(foot, xyz(0.5f * half_width * (float)side, 0, 0.3f)), 0.4f * half_width,
                          height - half_width);
}

static void draw_disc(Workshop *workshop, vec3s centre, float radius, uint32_t color) {
    vec3s corners[20];
    for (int i = 0; i < 20; i++)
        corners[i] = plus(centre, xyz(radius * cosf(TURN * (float)i / 20), radius * sinf(TURN * (float)i / 20), 0));
    workshop->pen.color = linear(color);
    shape_polygon(workshop, corners, NULL, 20);
}

static void draw_clock(Town *town, vec3s centre) {
    Workshop *workshop = town->workshop;
    workshop->pen.material = town->materials.paint;
    draw_disc(workshop, plus(centre, xyz(0, 0, 0.1f)), 2.5f, 0xe8b848);
    draw_disc(workshop, plus(centre, xyz(0, 0, 0.2f)), 2.15f, 0x28467a);
    workshop->pen.color = linear(0xffd668);
    centre.z += 0.3f;
    for (int hour = 0; hour < 12; hour++) {
        vec3s outward = xyz(sinf(TURN * (float)hour / 12), cosf(TURN * (float)hour / 12), 0);
        float inner = hour == 0 || hour == 4 ? 0 : 1.55f;
        shape_tube(workshop, plus(centre, times(outward, inner)), plus(centre, times(outward, 1.95f)), 0.13f, 0.13f, 4);
    }
}

/* One side, with its corner buttress and pinnacle. */
static void draw_steeple_side(Town *town) {
    Workshop *workshop = town->workshop;
    draw_lancets(town, xyz(0, 0, 5.5f), 2.2f, 8.5f);
    draw_lancets(town, xyz(0, 15, 5.5f), 1.7f, 9.5f);
    draw_clock(town, xyz(0, 32, 5.5f));
    for (int side = -1; side <= 1; side += 2)
        draw_lancets(town, xyz(2 * (float)side, 39, 5.5f), 1.25f, 8);
    Pen middle = workshop->pen;
    pen_move(workshop, xyz(5.2f, 0, 5.2f), 0);
    use_stone(town, 1.1f);
    LATHE(workshop, 4, {1.6f, -2}, {1.6f, 12}, {1.3f, 13.5f}, {1.3f, 26}, {1, 27.5f}, {1, 50});
    LATHE(workshop, 8, {1.1f, 50}, {1.1f, 53.5f}, {1.35f, 53.8f});
    pen_use(workshop, town->materials.plaster, linear(COPPER));
    LATHE(workshop, 8, {1.35f, 53.8f}, {0, 60.5f});
    workshop->pen = middle;
}

static void draw_steeple(Town *town) {
    Workshop *workshop = town->workshop;
    use_stone(town, 0.74f);
    LATHE(workshop, 4, {5.5f, -2}, {5.5f, 7}, {5.5f, 49}, {6.2f, 49.8f}, {6.2f, 51}, {0, 51});
    use_stone(town, 1.2f);
    for (int i = 0; i < 3; i++) {
        float y = (const float[]){12, 27, 36.5f}[i];
        shape_box(workshop, xyz(-5.9f, y, -5.9f), xyz(5.9f, y + 0.6f, 5.9f));
    }
    pen_use(workshop, town->materials.plaster, linear(COPPER));
    LATHE(workshop, 8, {5.4f, 51}, {4.1f, 55}, {2.5f, 66}, {2.8f, 66.2f}, {2.4f, 66.8f}, {0.15f, 84});
    pen_use(workshop, town->materials.paint, linear(0xffd668));
    LATHE(workshop, 8, {0.15f, 83.6f}, {0.6f, 84.2f}, {0.6f, 84.7f}, {0.14f, 85.3f}, {0.12f, 88.5f});
    shape_box(workshop, xyz(-0.9f, 87, -0.12f), xyz(0.9f, 87.3f, 0.12f));
    for (int side = 0; side < 4; side++) {
        draw_steeple_side(town);
        pen_move(workshop, grey(0), TURN / 4);
    }
}

/* A roofed hall along Z, with buttresses and a window in each bay. */
static void draw_hall(Town *town, float half_width, float half_length, int bays) {
    Workshop *workshop = town->workshop;
    const float eaves = 20;
    const float rise = 13;
    use_stone(town, 0.74f);
    shape_box(workshop, xyz(-half_width, -3, -half_length), xyz(half_width, eaves, half_length));
    Pen middle = workshop->pen;
    for (int side = 0; side < 4; side++) {
        float half = pen_face_side(workshop, side, half_width, half_length);
        int count = side % 2 ? bays : 1;
        for (int i = 0; i <= count; i++) {
            float x = (half - 0.6f) * (2 * (float)i / (float)count - 1);
            use_stone(town, 1.1f);
            shape_relief(workshop, xyz(x - 0.6f, -3, 0), xyz(x + 0.6f, 10, 2.2f));
            shape_relief(workshop, xyz(x - 0.6f, 10, 0), xyz(x + 0.6f, 17, 1.2f));
            if (i < count)
                draw_lancets(town, xyz(x + (half - 0.6f) / (float)count, 6, 0), side % 2 ? 1.5f : 2.6f, 11.5f);
        }
        pen_move(workshop, xyz(0, eaves, 0), 0);
        use_stone(town, 0.74f);
        if (side % 2 == 0)
            draw_shaded_gable(workshop, half, rise);
        workshop->pen = middle;
    }
    pen_move(workshop, xyz(0, eaves, 0), 0);
    draw_roof(town, &(Roof){half_width, half_length + 0.4f, rise, 0.6f, linear(ROOF_RED), linear(SANDSTONE)});
    workshop->pen = middle;
}

static Building make_church(Town *town) {
    Workshop *workshop = town->workshop;
    workshop->pen.ground_shade = 0.3f;
    draw_hall(town, 9.5f, 26, 8);
    Pen nave = workshop->pen;
    pen_move(workshop, xyz(0, 0, -9.5f), TURN / 4);
    draw_hall(town, 6.5f, 18, 6);
    workshop->pen = nave;
    pen_move(workshop, xyz(0, 0, 29), 0);
    draw_steeple(town);
    return (Building){workshop_finish_model(workshop), {11, 34, 20, 33, RIDGE_ALONG_Z}};
}

static Building make_wall(Town *town) {
    Workshop *workshop = town->workshop;
    const float half = WALL_LENGTH / 2 + 0.3f;
    workshop->pen.ground_shade = 0.35f;
    use_stone(town, 0.72f);
    shape_box(workshop, xyz(-half, -3, -1.2f), xyz(half, 8, 1.2f));
    for (int i = 0; i < 5; i++) {
        float x = WALL_LENGTH * (float)(i - 2) / 5;
        shape_box(workshop, xyz(x - 0.7f, 8, 0.6f), xyz(x + 0.7f, 9.3f, 1.2f));
    }
    return (Building){workshop_finish_model(workshop), {half, 1.2f, 8, 8, RIDGE_ALONG_X}};
}

static void draw_cone_roof(Town *town, float radius, float eaves, float top) {
    pen_use(town->workshop, town->materials.tiles, linear(ROOF_RED));
    town->workshop->pen.tile = 4;
    LATHE(town->workshop, 16, {0, eaves}, {radius, eaves}, {0.65f * radius, eaves + 0.22f * (top - eaves)}, {0, top});
}

static Building make_tower(Town *town) {
    Workshop *workshop = town->workshop;
    workshop->pen.ground_shade = 0.35f;
    use_stone(town, 0.8f);
    LATHE(workshop, 16, {4.8f, -3}, {4.2f, 6}, {4.2f, 15}, {4.9f, 16}, {4.9f, 19});
    draw_cone_roof(town, 5.7f, 19, 30);
    pen_use(workshop, town->materials.paint, linear(SHADOW));
    for (int side = 0; side < 8; side++) {
        shape_panel(workshop, -0.35f, 0.35f, 16.8f, 18.1f, 4.95f);
        pen_move(workshop, grey(0), TURN / 8);
    }
    return (Building){workshop_finish_model(workshop), {4.8f, 4.8f, 18, 28, DOME}};
}

static Building make_windmill(Town *town) {
    Workshop *workshop = town->workshop;
    pen_use(workshop, town->materials.plaster, linear(0xfaf3e4));
    LATHE(workshop, 16, {4.4f, -2}, {2.7f, 14});
    draw_cone_roof(town, 3.3f, 14, 18.5f);
    vec3s hub = xyz(0, 14.5f, 4.2f);
    for (int i = 0; i < 4; i++) {
        vec3s along = xyz(cosf(0.5f + TURN * (float)i / 4), sinf(0.5f + TURN * (float)i / 4), 0);
        vec3s across = xyz(-along.y, along.x, 0);
        pen_use(workshop, town->materials.paint, linear(0x54382a));
        shape_tube(workshop, xyz(0, hub.y, i ? hub.z : 1), plus(hub, times(along, 12)), 0.25f, 0.15f, 4);
        pen_use(workshop, town->materials.cloth, linear(0xf2e6cc));
        shape_card(workshop, plus(hub, plus(times(along, 7.2f), times(across, 1.2f))), times(along, 4.7f),
                   times(across, 1.1f), GLMS_ZUP);
    }
    return (Building){workshop_finish_model(workshop), {4.4f, 4.4f, 12, 18, DOME}};
}

void make_landmarks(Town *town) {
    town->church = make_church(town);
    town->wall = make_wall(town);
    town->tower = make_tower(town);
    town->windmill = make_windmill(town);
}
