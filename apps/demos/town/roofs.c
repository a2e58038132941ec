/* What houses, landmarks and stalls have overhead. */
#include "demos/town/town.h"

#define THICKNESS 0.18f

/* The half toward +X. */
static void draw_slope(Town *town, const Roof *roof) {
    Workshop *workshop = town->workshop;
    float z = roof->half_length;
    vec3s ridge = xyz(0, roof->rise, 0);
    vec3s eaves = xyz(roof->half_width + roof->overhang, -roof->overhang * roof->rise / roof->half_width, 0);
    const vec3s under[4] = {plus(eaves, xyz(0, 0, z)), plus(eaves, xyz(0, 0, -z)), plus(ridge, xyz(0, 0, -z)),
                            plus(ridge, xyz(0, 0, z))};
    vec3s over[4];
    for (int i = 0; i < 4; i++)
        over[i] = plus(under[i], xyz(0, THICKNESS, 0));
    pen_use(workshop, town->materials.tiles, roof->color);
    workshop->pen.tile = 4;
    shape_polygon(workshop, over, (const float[]){0.7f, 0.7f, 1, 1}, 4);
    pen_use(workshop, town->materials.paint, roof->trim);
    for (int i = 3; i < 6; i++)
        shape_quad(workshop, under[i % 4], under[(i + 1) % 4], over[(i + 1) % 4], over[i % 4]);
    workshop->pen.color = times(roof->trim, 0.6f);
    shape_quad(workshop, under[3], under[2], under[1], under[0]);
}

void draw_roof(Town *town, const Roof *roof) {
    Workshop *workshop = town->workshop;
    Pen before = workshop->pen;
    draw_slope(town, roof);
    pen_move(workshop, grey(0), TURN / 2);
    draw_slope(town, roof);
    pen_use(workshop, town->materials.paint, mix(roof->color, grey(0.5f), 0.15f));
    float y = roof->rise + THICKNESS - 0.04f;
    shape_tube(workshop, xyz(0, y, -roof->half_length), xyz(0, y, roof->half_length), 0.12f, 0.12f, 4);
    workshop->pen = before;
}

void draw_shaded_gable(Workshop *workshop, float half_width, float rise) {
    const vec3s outer[3] = {xyz(half_width, 0, 0), xyz(0, rise, 0), xyz(-half_width, 0, 0)};
    vec3s inner[3];
    for (int i = 0; i < 3; i++)
        inner[i] = times(outer[i], 0.75f);
    shape_polygon(workshop, inner, NULL, 3);
    for (int i = 0; i < 2; i++)
        shape_polygon(workshop, (const vec3s[]){inner[i], outer[i], outer[i + 1], inner[i + 1]},
                      (const float[]){1, 0.55f, 0.55f, 1}, 4);
}

void draw_awning(Town *town, vec3s top, float half_width, float reach, vec3s color) {
    Workshop *workshop = town->workshop;
    const int stripes = 9;
    vec3s along = xyz(2 * half_width / (float)stripes, 0, 0);
    for (int i = 0; i < stripes; i++) {
        pen_use(workshop, town->materials.cloth, i % 2 ? linear(0xf7f0e0) : color);
        vec3s back = plus(top, xyz(along.x * (float)i - half_width, 0, 0));
        vec3s front = plus(back, xyz(0, -0.45f * reach, reach));
        shape_quad(workshop, front, plus(front, along), plus(back, along), back);
        const vec3s fringe[] = {plus(front, along), front, plus(front, xyz(0, -0.14f, 0)),
                                plus(front, xyz(along.x / 2, -0.22f, 0)), plus(front, xyz(along.x, -0.14f, 0))};
        shape_polygon(workshop, fringe, NULL, 5);
    }
}
