/* The engine's meshes and objects, and a level of its own. */
#include "engine/engine.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 24, PROPS_A_BLOCK = 12, BALL_SIDE = 12, SMALLEST_LOD = 36 };

static void *grow(void *array, size_t count, size_t size) {
    array = realloc(array, count * size);
    MUST(!array);
    return array;
}

void level_add_mesh(Level *level, const Vertex *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t index_count) {
    MUST(level->mesh_count == MAX_MESHES);
    Mesh *mesh = &level->meshes[level->mesh_count++];
    mesh->first_vertex = (int32_t)level->vertex_count;
    level->vertices = grow(level->vertices, level->vertex_count + vertex_count, sizeof *vertices);
    glm_aabb_invalidate(mesh->bounds);
    for (uint32_t i = 0; i < vertex_count; i++) {
        Vertex *vertex = &level->vertices[level->vertex_count++];
        *vertex = vertices[i];
        glm_vec3_minv(mesh->bounds[0], vertex->position, mesh->bounds[0]);
        glm_vec3_maxv(mesh->bounds[1], vertex->position, mesh->bounds[1]);
    }

    /* Each level aims at half of the one before, and is kept if it comes near that. */
    size_t least = index_count < SMALLEST_LOD ? index_count : SMALLEST_LOD;
    for (size_t wanted = index_count; wanted >= least && mesh->lod_count < MAX_LODS; wanted = wanted / 6 * 3) {
        level->indices = grow(level->indices, level->index_count + index_count, sizeof *indices);
        Lod lod = {index_count, level->index_count};
        uint32_t *simplified = level->indices + level->index_count;
        if (mesh->lod_count == 0)
            memcpy(simplified, indices, index_count * sizeof *indices);
        else
            lod.index_count = (uint32_t)meshopt_simplify(
                simplified, indices, index_count, vertices->position, vertex_count, sizeof *vertices, wanted, 1e9f,
                meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &lod.error);
        const Lod *last = mesh->lod_count > 0 ? &mesh->lods[mesh->lod_count - 1] : NULL;
        if (last && (lod.index_count > last->index_count * 3 / 4 || lod.error <= last->error))
            continue;
        mesh->lods[mesh->lod_count++] = lod;
        level->index_count += lod.index_count;
    }
}

Object *level_add_objects(Level *level, uint32_t count) {
    level->objects = grow(level->objects, level->object_count + count, sizeof *level->objects);
    level->object_count += count;
    return level->objects + level->object_count - count;
}

/* A cube from -1 to 1, which may be blown up into a ball. */
static void add_cube(Level *level, bool is_round) {
    enum { ROW = BALL_SIDE + 1 };
    static Vertex vertices[6 * ROW * ROW];
    static uint32_t indices[6 * BALL_SIDE * BALL_SIDE * 6];
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < 6 * ROW * ROW; i++) {
        uint32_t face = i / (ROW * ROW);
        uint32_t column = i % ROW;
        uint32_t row = i / ROW % ROW;
        float side = face < 3 ? 1 : -1;
        Vertex *vertex = memset(&vertices[i], 0, sizeof *vertex);
        vertex->position[face % 3] = vertex->normal[face % 3] = side;
        vertex->position[(face + 1) % 3] = side * (2 * (float)column / BALL_SIDE - 1);
        vertex->position[(face + 2) % 3] = 2 * (float)row / BALL_SIDE - 1;
        if (is_round) {
            glm_vec3_normalize(vertex->position);
            glm_vec3_copy(vertex->position, vertex->normal);
        }
        const uint32_t square[] = {i, i + 1, i + ROW + 1, i, i + ROW + 1, i + ROW};
        for (size_t corner = 0; column < BALL_SIDE && row < BALL_SIDE && corner < 6; corner++)
            indices[index_count++] = square[corner];
    }
    level_add_mesh(level, vertices, 6 * ROW * ROW, indices, index_count);
}

/* Towers in a grid of streets, with balls floating in them, and a flight along one street. */
void level_generate(Level *level) {
    add_cube(level, false);
    add_cube(level, true);
    for (int block = 0; block < BLOCKS * BLOCKS; block++) {
        int row = block / BLOCKS;
        float x = 20 * ((float)(block % BLOCKS) - BLOCKS / 2.0f) + 10;
        float z = -20 * (float)row;
        float height = 12 + 7 * sinf((float)block * 7.3f);
        *level_add_objects(level, 1) = (Object){{0, 0, 0, 1}, {x, height, z}, 0, {6.5f, height, 6.5f}};
        for (int prop = 0; prop < PROPS_A_BLOCK; prop++) {
            float angle = (float)prop * 2 * GLM_PIf / PROPS_A_BLOCK;
            vec3 position = {x + 7.4f * glm_clamp(1.5f * cosf(angle), -1, 1), 1 + (float)(prop % 3),
                             z + 7.4f * glm_clamp(1.5f * sinf(angle), -1, 1)};
            *level_add_objects(level, 1) = (Object){{0, 0, 0, 1}, {XYZ(position)}, 1, {0.6f, 0.6f, 0.6f}};
        }
    }
    level->vertical_fov = 1;
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++) {
        float half_turn = 0.3f * sinf((float)frame / 12);
        level->flight[frame] =
            (Pose){{0, 2 + (float)frame / 8, -(float)frame}, {0, sinf(half_turn), 0, cosf(half_turn)}};
    }
}

void level_free(Level *level) {
    free(level->vertices);
    free(level->indices);
    free(level->objects);
}
