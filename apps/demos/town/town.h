/* A walled town on a hill. Its market square is at the origin, and its high street runs down from there toward +Z. */
#ifndef DEMOS_TOWN_TOWN_H
#define DEMOS_TOWN_TOWN_H

#include "demos/paint.h"
#include "demos/shapes.h"
#include "demos/town/plot.h"

#define HOUSE_DEPTH 10.0f
#define HIGH_STREET_HALF_WIDTH 7.5f
#define WALL_LENGTH 12.0f
#define COUNTRY_WIDTH 1900.0f /* from the town wall to the last hills */

enum { HOUSE_COUNT = 56, TREE_COUNT = 5, STALL_COUNT = 4 };

/* Most are nearly white, and take their colour from the pen. */
typedef struct Materials {
    tuss_material plaster, brick, stone, tiles, paint, cloth, window, leaves, glow;
    tuss_texture leaf_texture, cobbles, cobble_normals;
} Materials;

typedef struct Building {
    Model model;
    Footprint footprint;
} Building;

typedef struct Town {
    Workshop *workshop;
    Materials materials;
    float radius;        /* of the wall, on the plan */
    uint32_t wall_flags; /* tuss_instance_flags */
    Plot streets, country;
    Building houses[HOUSE_COUNT], church, wall, tower, windmill, trees[TREE_COUNT], grove;
    Building fountain, stalls[STALL_COUNT], lamp, planter;
    Model bunting;
} Town;

/* Draws into the pen's space. A pitched roof whose ridge runs along Z, over walls that end at y = 0. */
typedef struct Roof {
    float half_width, half_length, rise, overhang;
    vec3s color, trim;
} Roof;

void draw_roof(Town *town, const Roof *roof);

/* The triangle of wall under a roof's end, facing +Z and darker along the verges. */
void draw_shaded_gable(Workshop *workshop, float half_width, float rise);

/* Striped cloth that slopes down toward +Z from the middle of its top edge. */
void draw_awning(Town *town, vec3s top, float half_width, float reach, vec3s color);

/* A ball of leaves. */
void draw_foliage(Town *town, vec3s centre, vec3s radii, float card_size, int cards);

void make_materials(Town *town);
void make_houses(Town *town);
void make_landmarks(Town *town);
void make_furniture(Town *town);
void make_trees(Town *town);

/* The point on the ground that has these polar coordinates on the plan, whose circles are not quite round. */
vec3s plan_point(float radius, float angle);
vec3s on_ground(vec3s point);

/* Places a building and enters it in the plots. The site's own footprint is not used. */
void erect(Town *town, const Building *building, Site site, float scale);

/* The radius of a town with about that many houses. */
float town_radius(uint32_t houses);

/* Makes the plots, which are the caller's to destroy, and all the models, and lays out the town and its roads. */
void raise_town(Town *town, float country_half_width);

void lay_out_town(Town *town);
void lay_out_country(Town *town);

/* These come last, when the plots are complete. */
void place_ground(Town *town);
void place_ranges(Town *town);

#endif
