#include "scene/slots.h"
#include "shared/first_move.h"

#include <stdlib.h>

/* In one frame. Any more are followed from the next frame on. */
enum { MOST_FIRST_MOVES = 1 << 16 };

static size_t limit(const tuss_scene *scene) {
    return scene->first_moves.are_wanted
               ? (size_t)MIN(MOST_FIRST_MOVES, scene->device->limits.binding_bytes / sizeof(FirstMove))
               : 0;
}

static size_t count_noted(const FirstMoves *moves) {
    return moves->is_open ? moves->table.count : 0;
}

bool first_moves_fit(const tuss_scene *scene, size_t count) {
    return count_noted(&scene->first_moves) + count <= limit(scene);
}

tuss_result first_moves_reserve(tuss_scene *scene, size_t count) {
    FirstMoves *moves = &scene->first_moves;
    return gpu_table_reserve(scene->device, &moves->table, MIN(count_noted(moves) + count, limit(scene)));
}

void first_moves_note(tuss_scene *scene, size_t slot) {
    FirstMoves *moves = &scene->first_moves;
    Instance instance = *scene_instance(scene, slot);
    if ((instance.model_and_flags & INSTANCE_RESTLESS) || !first_moves_fit(scene, 1))
        return;
    instance.model_and_flags |= INSTANCE_RESTLESS;
    uint32_t key = instance_key(instance, *(const uint32_t *)scene_record(scene, COLUMN_IDS, slot),
                                *(const uint32_t *)scene_record(scene, COLUMN_OWNERS, slot));
    moves->table.count = count_noted(moves);
    moves->is_open = true;
    *(FirstMove *)gpu_table_append(&moves->table, 1) =
        (FirstMove){key, instance.x, instance.y, instance.z, slot_affine(scene, slot)};
}

static int by_key(const void *first, const void *second) {
    uint32_t a = ((const FirstMove *)first)->key;
    uint32_t b = ((const FirstMove *)second)->key;
    return (a > b) - (a < b);
}

tuss_result first_moves_close(tuss_scene *scene) {
    FirstMoves *moves = &scene->first_moves;
    if (!moves->is_open)
        return TUSS_OK;
    qsort(moves->table.records, moves->table.count, sizeof(FirstMove), by_key);
    TRY(gpu_table_upload(scene->device, &moves->table));
    moves->is_open = false;
    moves->edition++;
    return TUSS_OK;
}
