/* Ring streets and spokes are paved first. Houses then line them wherever the land is still free. */
#include "demos/town/town.h"

#define SQUARE_RADIUS 58.0f
#define RING_SPACING 41.0f
#define LANE_HALF_WIDTH 3.6f

enum { SPOKE_COUNT = 14, RING_LIMIT = 24 };

/* A line on the plan, from one (radius, angle) to another. */
typedef struct Street {
    vec2s from, to;
    float half_width;
} Street;

static float street_length(const Street *street) {
    return hypotf(street->to.x - street->from.x, street->from.x * (street->to.y - street->from.y));
}

/* The point `aside` metres to the right of the street's middle, turned to face the street. */
static Site beside(const Street *street, float distance, float aside) {
    vec3s points[2];
    for (int i = 0; i < 2; i++) {
        float share = (distance + (float)i) / street_length(street);
        points[i] =
            plan_point(glm_lerp(street->from.x, street->to.x, share), glm_lerp(street->from.y, street->to.y, share));
    }
    vec3s right = glms_normalize(xyz(points[0].z - points[1].z, 0, points[1].x - points[0].x));
    float sign = aside < 0 ? 1 : -1;
    return (Site){.centre = on_ground(plus(points[0], times(right, aside))),
                  .yaw = atan2f(sign * right.x, sign * right.z)};
}

static void pave(Town *town, Site site) {
    plot_pave(&town->streets, site);
    plot_pave(&town->country, site);
}

static void pave_street(Town *town, const Street *street) {
    for (int step = 0; (float)step * 2 < street_length(street); step++) {
        Site site = beside(street, (float)step * 2, 0);
        site.footprint = (Footprint){.half_width = 1.6f, .half_depth = street->half_width};
        pave(town, site);
    }
}

void erect(Town *town, const Building *building, Site site, float scale) {
    workshop_place_upright(town->workshop, building->model, site.centre, site.yaw, grey(scale));
    const Footprint *shape = &building->footprint;
    site.footprint = (Footprint){shape->half_width * scale, shape->half_depth * scale, shape->eaves * scale,
                                 shape->top * scale, shape->form};
    plot_build(&town->streets, site);
    plot_build(&town->country, site);
}

/* Taller toward the middle of the town. */
static const Building *choose_house(Town *town, vec3s position) {
    float centrality = ease(town->radius, 0, hypotf(position.x, position.z));
    float share = 0.42f * centrality + roll(&town->workshop->dice, 0, 0.57f);
    return &town->houses[(int)(share * HOUSE_COUNT)];
}

/* `side` is 1 for the right and -1 for the left. */
static void line_with_houses(Town *town, const Street *street, float side) {
    float length = street_length(street);
    float distance = 0;
    while (distance < length) {
        Site kerb = beside(street, distance, side * street->half_width);
        const Building *house = choose_house(town, kerb.centre);
        /* A metre along the plan is not quite one along the kerb. */
        float stretch = glms_vec3_distance(kerb.centre, beside(street, distance + 1, side * street->half_width).centre);
        float half = house->footprint.half_width / stretch;
        float setback = street->half_width + roll(&town->workshop->dice, 0.1f, 0.6f);
        Site site = beside(street, distance + half, side * (setback + HOUSE_DEPTH / 2));
        site.centre.y = beside(street, distance + half, side * setback).centre.y;
        site.footprint = (Footprint){house->footprint.half_width - 0.9f, HOUSE_DEPTH / 2 - 0.7f, .form = RIDGE_ALONG_Z};
        if (!plot_is_free(&town->streets, site)) {
            distance += 0.7f;
            continue;
        }
        erect(town, house, site, 1);
        site.centre = beside(street, distance + half, side * setback).centre;
        site.footprint = (Footprint){.half_width = half + 1, .half_depth = 3};
        plot_pave(&town->streets, site);
        distance += 2 * half;
    }
}

/* Puts the kinds in turn, on alternate sides, every `spacing` metres. It leaves the mouths of other streets clear. */
static void furnish(Town *town, const Street *street, const Building *kinds, size_t kind_count, float spacing) {
    for (size_t i = 1; spacing * (float)i < street_length(street); i++) {
        const Building *kind = &kinds[i % kind_count];
        float side = i % 2 ? 1 : -1;
        float distance = spacing * (float)i;
        if (plot_at(&town->streets, beside(street, distance, side * (street->half_width + 3)).centre).height > 0)
            erect(town, kind, beside(street, distance, side * (street->half_width - 0.6f - kind->footprint.half_depth)),
                  1);
    }
}

static void furnish_high_street(Town *town, const Street *street) {
    const Building kinds[] = {town->lamp, town->planter, town->stalls[0], town->trees[0], town->planter,
                              town->lamp, town->planter, town->stalls[1], town->planter};
    furnish(town, street, kinds, COUNT_OF(kinds), 4.3f);
    for (int i = 0; i < 5 && 24 * (float)i + 4.6f < street_length(street); i++) {
        Site site = beside(street, 24 * (float)i + 4.6f, 0);
        workshop_place_upright(town->workshop, town->bunting, site.centre, site.yaw + TURN / 4, grey(1));
    }
}

static void lay_out_square(Town *town) {
    erect(town, &town->church, (Site){.centre = on_ground(xyz(0, 0, -16))}, 1);
    erect(town, &town->fountain, (Site){.centre = on_ground(xyz(0, 0, 40))}, 1);
    for (int side = -1; side <= 1; side += 2)
        for (int row = 0; row < 4; row++) {
            for (int column = 0; column < 3; column++) {
                vec3s at = xyz((float)side * (13 + 6.5f * (float)column), 0, 18 + 6.5f * (float)row);
                const Building *stall = &town->stalls[roll_below(&town->workshop->dice, STALL_COUNT)];
                erect(town, stall, (Site){.centre = on_ground(at)}, 1);
            }
            vec3s at = xyz((float)side * 32, 0, 6 - 12 * (float)row);
            erect(town, &town->trees[row], (Site){.centre = on_ground(at), .yaw = at.x}, 1.3f);
        }
}

/* The wall is open where a spoke leaves the town, between two towers. */
static void lay_out_wall(Town *town) {
    for (int gate = 0; gate < SPOKE_COUNT; gate += 2) {
        float gap = 11 / town->radius;
        Street wall = {{{town->radius, TURN * (float)gate / SPOKE_COUNT + gap}},
                       {{town->radius, TURN * (float)(gate + 2) / SPOKE_COUNT - gap}},
                       0};
        int towers = 1 + (int)(street_length(&wall) / 110);
        int pieces_between = 1 + (int)(1.12f * street_length(&wall) / WALL_LENGTH / (float)towers);
        int pieces = towers * pieces_between;
        float step = street_length(&wall) / (float)pieces;
        for (int i = 0; i <= pieces; i++) {
            if (i < pieces)
                erect(town, &town->wall, beside(&wall, step * ((float)i + 0.5f), -0.01f), 1);
            if (i % pieces_between == 0)
                erect(town, &town->tower, beside(&wall, step * (float)i, 0), i > 0 && i < pieces ? 0.9f : 1.15f);
        }
    }
}

static void plant_gardens(Town *town) {
    Dice *dice = &town->workshop->dice;
    for (int i = 0; (float)i < town->radius * town->radius / 30; i++) {
        float radius = (town->radius - 5) * sqrtf(roll(dice, 0, 1));
        Site site = {{2.3f, 2.3f, .form = DOME}, plan_point(radius, roll(dice, 0, TURN)), radius};
        const Building *tree = &town->trees[roll_below(dice, TREE_COUNT)];
        if (plot_is_free(&town->streets, site))
            erect(town, tree, site, roll(dice, 0.9f, 1.45f));
    }
}

/* The first is the high street. Every other spoke starts further out, where the rings have grown long. */
static Street spoke(const Town *town, int index) {
    float angle = TURN * (float)index / SPOKE_COUNT;
    float inner = SQUARE_RADIUS + (index % 2 ? 3 * RING_SPACING : 0);
    float outer = fmaxf(town->radius - 8, inner + 1);
    return (Street){{{inner, angle}}, {{outer, angle}}, index ? 4.6f : HIGH_STREET_HALF_WIDTH};
}

static Street ring(int index) {
    float radius = SQUARE_RADIUS - LANE_HALF_WIDTH + RING_SPACING * (float)index;
    return (Street){{{radius, 0}}, {{radius, TURN}}, LANE_HALF_WIDTH};
}

static void lay_out_roads(Town *town) {
    for (int i = 0; i < SPOKE_COUNT; i += 2) {
        float angle = TURN * (float)i / SPOKE_COUNT;
        Street road = {{{town->radius - 10, angle}}, {{town->radius + 0.7f * COUNTRY_WIDTH, angle}}, 3.5f};
        pave_street(town, &road);
        for (int k = 0; k < 40; k++)
            erect(town, &town->trees[TREE_COUNT - 1], beside(&road, 34 + 8 * (float)k, k % 2 ? 7 : -7), 1);
    }
}

float town_radius(uint32_t houses) {
    const float square_metres_each = 165;
    float rings = roundf((sqrtf((float)houses * square_metres_each / GLM_PIf) - SQUARE_RADIUS) / RING_SPACING);
    return SQUARE_RADIUS + RING_SPACING * fmaxf(rings, 1) + 20;
}

void lay_out_town(Town *town) {
    int rings = 1 + (int)((town->radius - SQUARE_RADIUS) / RING_SPACING);
    Street streets[SPOKE_COUNT + RING_LIMIT];
    int count = 0;
    for (int i = 0; i < SPOKE_COUNT; i++)
        if (i % 2 == 0 || rings > 4)
            streets[count++] = spoke(town, i);
    for (int i = 0; i < rings && i < RING_LIMIT; i++)
        streets[count++] = ring(i);

    pave(town, (Site){.footprint = {SQUARE_RADIUS, SQUARE_RADIUS, .form = DOME}});
    for (int i = 0; i < count; i++)
        pave_street(town, &streets[i]);
    lay_out_roads(town);
    town->workshop->instance_flags = town->wall_flags;
    lay_out_wall(town);
    town->workshop->instance_flags = 0;
    lay_out_square(town);
    for (int i = 0; i < count; i++) {
        line_with_houses(town, &streets[i], 1);
        line_with_houses(town, &streets[i], -1);
    }
    for (int i = 1; i < count; i++)
        furnish(town, &streets[i], &town->lamp, 1, 14);
    furnish_high_street(town, &streets[0]);
    plant_gardens(town);
}
