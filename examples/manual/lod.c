#include "manual/manual.h"

bool show_lod(const Stage *stage) {
    const tuss_mesh_desc tree[] = {triangle, triangle};
    const tuss_mesh_desc simple_tree = triangle;
    const tuss_mesh_desc card = triangle;
    tuss_level_desc levels[] = {
        {.meshes = &simple_tree, .mesh_count = 1, .distance = 30},
        {.meshes = &card, .mesh_count = 1, .distance = 120},
        {.distance = 600}, /* no meshes: it vanishes */
    };
    tuss_model_desc desc = {.meshes = tree, .mesh_count = 2, .levels = levels, .level_count = 3};
    return add_and_draw(stage, &desc).generation != 0;
}
