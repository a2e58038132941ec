/* Culling as engines do it on the CPU: a grid of cells and then each object against the frustum, a level of detail by
 * distance, and one instanced draw for each mesh and level. */
#include "engine/engine.h"

#include <stdlib.h>

enum { GRID_SIDE = 128, CELLS = GRID_SIDE * GRID_SIDE, BATCHES = MAX_MESHES * MAX_LODS };

#define CELL_METRES 64.0f

typedef struct Entry {
    float sphere[4];
    float scale;
    uint32_t object, mesh, cell;
} Entry;

typedef struct Cell {
    vec3 bounds[2];
    uint32_t end; /* of its entries */
} Cell;

typedef struct Choice {
    uint32_t object, batch;
} Choice;

struct Culling {
    Cell cells[CELLS];
    Entry *entries;
    Choice *choices;
    Buffer chosen[APP_FRAMES_IN_FLIGHT];
    VkDescriptorSet sets[APP_FRAMES_IN_FLIGHT];
};

static uint32_t grid_line(float metres) {
    return (uint32_t)glm_clamp(metres / CELL_METRES + GRID_SIDE / 2.0f, 0, GRID_SIDE - 1);
}

static Entry make_entry(Level *level, uint32_t index) {
    Object *object = &level->objects[index];
    Mesh *mesh = &level->meshes[object->mesh];
    Entry entry = {.scale = glm_vec3_max(object->scale), .object = index, .mesh = object->mesh};
    vec3 center;
    vec3 extent;
    glm_aabb_center(mesh->bounds, center);
    glm_vec3_sub(mesh->bounds[1], center, extent);
    glm_vec3_mul(center, object->scale, center);
    glm_vec3_mul(extent, object->scale, extent);
    glm_quat_rotatev((versor){XYZ(object->rotation), object->rotation[3]}, center, center);
    glm_vec3_add(center, object->position, entry.sphere);
    entry.sphere[3] = glm_vec3_norm(extent);
    entry.cell = grid_line(entry.sphere[2]) * GRID_SIDE + grid_line(entry.sphere[0]);
    return entry;
}

static int compare_cells(const void *a, const void *b) {
    return (int)((const Entry *)a)->cell - (int)((const Entry *)b)->cell;
}

Culling *culling_start(Engine *engine) {
    uint32_t count = engine->level.object_count;
    Culling *culling = calloc(1, sizeof *culling);
    MUST(!culling || !(culling->entries = calloc(count, sizeof(Entry))) ||
         !(culling->choices = calloc(count, sizeof(Choice))));
    for (uint32_t i = 0; i < count; i++)
        culling->entries[i] = make_entry(&engine->level, i);
    qsort(culling->entries, count, sizeof(Entry), compare_cells);

    for (uint32_t index = 0, next = 0; index < CELLS; index++) {
        Cell *cell = &culling->cells[index];
        glm_aabb_invalidate(cell->bounds);
        for (; next < count && culling->entries[next].cell == index; next++) {
            float *sphere = culling->entries[next].sphere;
            vec3 box[2];
            glm_vec3_subs(sphere, sphere[3], box[0]);
            glm_vec3_adds(sphere, sphere[3], box[1]);
            glm_aabb_merge(cell->bounds, box, cell->bounds);
        }
        cell->end = next;
    }
    engine->culling_set_layout = engine->set_layout;
    for (int i = 0; i < APP_FRAMES_IN_FLIGHT; i++) {
        culling->chosen[i] = app_mapped_buffer(&engine->app, count * sizeof(uint32_t));
        culling->sets[i] = engine_create_set(engine, culling->chosen[i]);
    }
    return culling;
}

/* The four sides. */
static bool is_in_frustum(vec4 planes[6], float sphere[4]) {
    for (int i = 0; i < 4; i++)
        if (glm_vec3_dot(planes[i], sphere) + planes[i][3] < -sphere[3])
            return false;
    return true;
}

/* Returns how many it chose, and counts them by batch. */
static uint32_t choose(Culling *culling, Engine *engine, uint32_t counts[BATCHES]) {
    mat4 matrix;
    vec4 planes[6];
    glm_mat4_mul(engine->clip_from_view, engine->view_from_world, matrix);
    glm_frustum_planes(matrix, planes);
    glm_vec4_copy(planes[0], planes[4]);
    glm_vec4_copy(planes[0], planes[5]);
    glm_mat4_inv(engine->view_from_world, matrix);
    float error_a_metre =
        engine->lod_error * 2 / (fabsf(engine->clip_from_view[1][1]) * (float)engine->framebuffer.height);

    uint32_t count = 0;
    for (uint32_t index = 0, first = 0; index < CELLS; first = culling->cells[index++].end) {
        Cell *cell = &culling->cells[index];
        if (first == cell->end || !glm_aabb_frustum(cell->bounds, planes))
            continue;
        for (Entry *entry = culling->entries + first; entry < culling->entries + cell->end; entry++) {
            if (!is_in_frustum(planes, entry->sphere))
                continue;
            const Mesh *mesh = &engine->level.meshes[entry->mesh];
            float distance = fmaxf(glm_vec3_distance(entry->sphere, matrix[3]) - entry->sphere[3], 0);
            uint32_t lod = 0;
            while (lod + 1 < mesh->lod_count && mesh->lods[lod + 1].error * entry->scale <= error_a_metre * distance)
                lod++;
            culling->choices[count++] = (Choice){entry->object, entry->mesh * MAX_LODS + lod};
            counts[entry->mesh * MAX_LODS + lod]++;
        }
    }
    return count;
}

void culling_draw(Culling *culling, Engine *engine) {
    VkCommandBuffer commands = engine->app.commands;
    size_t turn = engine->app.frame % APP_FRAMES_IN_FLIGHT;
    uint32_t counts[BATCHES] = {0};
    uint32_t places[BATCHES];
    uint32_t count = choose(culling, engine, counts);

    engine_begin_drawing(engine, true);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, engine->layout, 1, 1, &culling->sets[turn], 0,
                            NULL);
    for (uint32_t batch = 0, first = 0; batch < BATCHES; first += counts[batch++]) {
        const Mesh *mesh = &engine->level.meshes[batch / MAX_LODS];
        const Lod *lod = &mesh->lods[batch % MAX_LODS];
        places[batch] = first;
        if (counts[batch] > 0)
            vkCmdDrawIndexed(commands, lod->index_count, counts[batch], lod->first_index, mesh->first_vertex, first);
    }
    vkCmdEndRendering(commands);

    uint32_t *chosen = culling->chosen[turn].bytes;
    for (const Choice *choice = culling->choices; choice < culling->choices + count; choice++)
        chosen[places[choice->batch]++] = choice->object;
}

void culling_stop(Culling *culling, Engine *engine) {
    for (int i = 0; i < APP_FRAMES_IN_FLIGHT; i++)
        app_destroy_buffer(&engine->app, culling->chosen[i]);
    free(culling->entries);
    free(culling->choices);
    free(culling);
}
