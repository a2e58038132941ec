/* Edits the stage at random, and keeps a record from which the same scene can be built afresh. */
#ifndef TESTS_SUPPORT_WORLD_H
#define TESTS_SUPPORT_WORLD_H

#include "support/stage.h"

enum { WORLD_LOOKS = 5, WORLD_SHAPES = 3 };

/* A model with its own material and texture, all of which follow from the seed. */
typedef struct Look {
    uint32_t seed;
    tuss_texture texture;
    tuss_material material;
    tuss_model model;
} Look;

typedef struct World {
    Dice dice;
    Shape shapes[WORLD_SHAPES];
    Look looks[WORLD_LOOKS];
    uint32_t last_id;
    size_t count, capacity;
    tuss_instance *instances; /* this and the next two by instance */
    tuss_instance_desc *descs;
    tuss_box *boxes;
} World;

/* Starts half full. Some of the instances are within 10 m of the origin, and the rest up to kilometres away. */
World world_create(uint64_t seed, size_t capacity);

/* Makes one bulk edit of any kind, to at most `most` instances. */
void world_edit(World *world, size_t most);

/* Replaces a model, its material and its texture, after giving their instances another. */
void world_replace_look(World *world);

/* Builds the same on the stage, which is empty, with one call for all instances. */
void world_build_afresh(const World *world);

#endif
