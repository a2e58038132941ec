/* A valley of meadows and birch woods. */
#ifndef DEMOS_MEADOW_MEADOW_H
#define DEMOS_MEADOW_MEADOW_H

#include "demos/workshop.h"

/* In the order in which they are made. */
typedef enum Kind {
    TALL_BIRCH,
    WEEPING_BIRCH,
    TWIN_BIRCH,
    YOUNG_BIRCH,
    HAZEL,
    HAWTHORN,
    JUNIPER,
    LUSH_GRASS,
    FINE_GRASS,
    SEEDING_GRASS,
    DAISY,
    BUTTERCUP,
    LUPIN,
    FIREWEED,
    KIND_COUNT
} Kind;

/* The channels of the land's maps. */
typedef enum Cover {
    COVER_WOOD,
    COVER_SHRUBS,
    COVER_GRASS,
    COVER_DAISIES,
    COVER_BUTTERCUPS,
    COVER_LUPINS,
    COVER_FIREWEED,
    COVER_COUNT
} Cover;

typedef struct Meadow Meadow;

typedef struct Landscape {
    float (*height_at)(const Meadow *meadow, float x, float z);
    void (*find_covers)(const Meadow *meadow, float x, float z, float covers[COVER_COUNT]);
    vec3s (*color_at)(const Meadow *meadow, float x, float z, const float covers[COVER_COUNT]); /* in sRGB */
    const void *context;
    float surround; /* metres of ground around the planted square */
    uint32_t flags; /* of the terrain */
} Landscape;

struct Meadow {
    Workshop *workshop;
    Landscape landscape;
    float side;   /* of the planted square, around the origin */
    float detail; /* from 0 to 1: a small meadow has coarser plants, for a quick look */
    tuss_material bark, twig, leaf, blade;

    uint32_t map_side;
    uint8_t (*maps)[COVER_COUNT];
    float mean_covers[COVER_COUNT]; /* from 0 to 1 */
};

/* land.c: makes the terrain and the maps, which are the caller's to free. */
void meadow_make_land(Meadow *meadow);
Landscape meadow_landscape(float detail);

/* From afar, this stands for the grass and the flowers too. */
vec3s meadow_color_at(const Meadow *meadow, float x, float z, const float covers[COVER_COUNT]);

/* From 0 to 1, in patches about `size` across, which are rarer as `from` rises. */
float meadow_drift(float x, float z, float size, uint32_t seed, float from);

/* meadow.c: makes every kind, and sows it by the maps. Returns NULL after a failure. */
tuss_vegetation *meadow_plant(Meadow *meadow, uint32_t birches);

/* Each of these finishes the models of its kinds. */
void meadow_make_birches(Meadow *meadow);
void meadow_make_shrubs(Meadow *meadow);
void meadow_make_herbs(Meadow *meadow);

/* growth.c */

enum { STEM_POINT_LIMIT = 25 };

typedef struct Stem {
    vec3s points[STEM_POINT_LIMIT];
    uint32_t segments;
} Stem;

/* How a stem grows. `bend` is added to its direction over its length, mostly toward the end. */
typedef struct Shoot {
    vec3s from, direction, bend;
    float length, wander;
    uint32_t segments;
} Shoot;

Stem grow_stem(Dice *dice, Shoot shoot);

/* `share` runs from 0 at its foot to 1. */
vec3s stem_point(const Stem *stem, float share);
vec3s stem_direction(const Stem *stem, float share);

/* A unit vector at an angle from the zenith. */
vec3s leaning(float heading, float angle);

/* A tube that tapers to a point, and is white where it is thick. */
void draw_limb(Workshop *workshop, const Stem *stem, float radius, uint32_t sides);

/* A strip that tapers to a point. */
void draw_ribbon(Workshop *workshop, const Stem *stem, vec3s across, vec3s foot_color, vec3s tip_color);

/* A kite that is folded along its rib. */
typedef struct Kite {
    vec3s from, along, facing;
    float length, width;
    vec3s color;
} Kite;

void draw_kite(Workshop *workshop, Kite kite);

#endif
