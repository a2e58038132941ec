/* Small plants for the tests of vegetation. */
#ifndef TESTS_VEGETATION_GARDEN_H
#define TESTS_VEGETATION_GARDEN_H

#include "terrain/land.h"

enum { PLANT_ID = 9 };

/* The stage's renderer destroys it. */
extern tuss_vegetation *garden;

/* On level ground at y = 0, `half` metres to each side of the origin. */
void garden_on_level(double half);
void garden_on(const tuss_terrain *terrain);

/* A level square, 0.5 m wide and 1 m up. */
Shape shape_cap(void);

/* Small green leaves at all angles, which fill a ball of 1 m radius whose centre is 2 m up. */
Shape shape_crown(uint32_t leaves);

/* Upright blades, 1 m high, within 0.5 m of the origin. */
Shape shape_tuft(uint32_t blades);

/* It is two-sided and green. `desc` comes without meshes. */
uint32_t add_species(Shape shape, tuss_species_desc desc);
#define AS_TREE ((tuss_species_desc){0})
#define AS_GRASS ((tuss_species_desc){.habit = TUSS_HABIT_GRASS})

/* `desc` may come without species. */
uint32_t add_layer(uint32_t species, tuss_layer_desc desc);
void place_plant(uint32_t species, double x, double z, float height);
void blow(float toward_x, float toward_z, float steadiness);

typedef struct Plants {
    tuss_plant *list; /* in scratch memory */
    size_t count;
} Plants;

tuss_region square_at(double x, double z, double side);
Plants find_plants(uint32_t layer, tuss_region region);

#endif
