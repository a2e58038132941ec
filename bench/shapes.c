/* Generated meshes, textures and layouts. */
#include "bench.h"

enum { SWARM_MODELS = 8, SWARM_TRIANGLES = 5000, SWARM_FAR_PLANE = 80 };

#define SWARM_CUBIC_METRES 20.0 /* for each instance */

/* The radius is 1 plus a few waves across the direction, and the normal leans against their slope. */
static void lump_vertex(const double direction[3], size_t seed, float position[3], float normal[3]) {
    uint64_t state = seed + 1;
    double radius = 1;
    double slope[3] = {0};
    for (int wave = 0; wave < 3; wave++) {
        double across[3];
        double phase = next_random(&state) / 0x1p29;
        for (int axis = 0; axis < 3; axis++) {
            across[axis] = (next_random(&state) / 0x1p31 - 1) * (3 << 2 * wave);
            phase += across[axis] * direction[axis];
        }
        double height = 0.15 / (1 << 2 * wave);
        radius += height * sin(phase);
        for (int axis = 0; axis < 3; axis++)
            slope[axis] += height * cos(phase) * across[axis];
    }
    double outward = radius + slope[0] * direction[0] + slope[1] * direction[1] + slope[2] * direction[2];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)(radius * direction[axis]);
        slope[axis] = outward * direction[axis] - slope[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = (float)(slope[axis] / hypot(hypot(slope[0], slope[1]), slope[2]));
}

Lumps make_lumps(Bench *bench, size_t count, size_t triangles) {
    uint32_t rings = (uint32_t)fmax(round(0.5 + sqrt((double)triangles) / 2), 2);
    uint32_t columns = 2 * rings + 1;
    Lumps lumps = {count, (size_t)(rings + 1) * columns};
    lumps.positions = allocate(bench, count * lumps.vertex_count, 3 * sizeof(float));
    lumps.normals = allocate(bench, count * lumps.vertex_count, 3 * sizeof(float));
    lumps.uvs = allocate(bench, lumps.vertex_count, 2 * sizeof(float));
    lumps.indices = allocate(bench, lumps.vertex_count, 6 * sizeof(uint32_t));
    for (uint32_t vertex = 0; vertex < lumps.vertex_count; vertex++) {
        uint32_t ring = vertex / columns;
        uint32_t column = vertex % columns;
        lumps.uvs[2 * vertex] = (float)column / (float)(columns - 1);
        lumps.uvs[2 * vertex + 1] = (float)ring / (float)rings;
        double width = ring % rings == 0 ? 0 : sin(PI * ring / rings);
        double around = PI * (column % (columns - 1)) / rings;
        const double direction[3] = {width * cos(around), cos(PI * ring / rings), width * sin(around)};
        for (size_t lump = 0, at = 3 * (size_t)vertex; lump < count; lump++, at += 3 * lumps.vertex_count)
            lump_vertex(direction, lump, lumps.positions + at, lumps.normals + at);

        const uint32_t corners[6] = {vertex,     vertex + 1,           vertex + columns,
                                     vertex + 1, vertex + columns + 1, vertex + columns};
        for (uint32_t i = ring == 0 ? 3 : 0; ring < rings && column + 1 < columns && i < (ring + 1 < rings ? 6 : 3);
             i++)
            lumps.indices[lumps.index_count++] = corners[i];
    }
    return lumps;
}

tuss_mesh_desc lump_mesh(const Lumps *lumps, size_t index) {
    size_t at = 3 * index * lumps->vertex_count;
    return (tuss_mesh_desc){lumps->vertex_count,    {lumps->positions + at},   {lumps->normals + at},
                            .uvs[0] = {lumps->uvs}, .indices = lumps->indices, .index_count = lumps->index_count};
}

tuss_model make_box(Bench *bench) {
    static const float corners[][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                       {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 2, 6, 3, 3, 6, 7,
                                       0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5, 0, 1, 4, 1, 5, 4};
    const tuss_mesh_desc mesh = {LENGTH(corners), {corners[0]}, .indices = indices, .index_count = LENGTH(indices)};
    tuss_model model;
    need(bench, tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &model));
    return model;
}

void place_on_grid(size_t index, size_t count, double spacing, double position[3]) {
    size_t side = (size_t)ceil(sqrt((double)count));
    size_t row = index / side;
    position[0] = spacing * ((double)(index % side) - (double)side / 2);
    position[1] = 0;
    position[2] = spacing * ((double)row - (double)side / 2);
}

void look_down_on_grid(Bench *bench, size_t count, double spacing) {
    double side = spacing * (sqrt((double)count) + 2);
    look_at(bench, (const double[]){0, side, side / 4}, (const double[3]){0}, 0);
}

tuss_instance_desc *make_swarm(Bench *bench, size_t count) {
    Lumps lumps = make_lumps(bench, SWARM_MODELS, SWARM_TRIANGLES);
    tuss_mesh_desc meshes[SWARM_MODELS];
    tuss_model_desc shapes[SWARM_MODELS];
    for (size_t i = 0; i < SWARM_MODELS; i++) {
        meshes[i] = lump_mesh(&lumps, i);
        shapes[i] = (tuss_model_desc){&meshes[i], 1};
    }
    tuss_model models[SWARM_MODELS];
    need(bench, tuss_model_create(bench->renderer, shapes, SWARM_MODELS, models));

    tuss_instance_desc *descs = allocate(bench, count, sizeof *descs);
    double reach = cbrt((double)count * SWARM_CUBIC_METRES) / 2;
    for (size_t i = 0; i < count; i++) {
        tuss_transform *transform = &descs[i].transform;
        float scale = (float)uniform(bench, 0.3, 0.8);
        for (int axis = 0; axis < 3; axis++) {
            transform->position[axis] = uniform(bench, -reach, reach);
            transform->scale[axis] = scale;
        }
        for (int axis = 0; axis < 4; axis++)
            transform->rotation[axis] = (float)uniform(bench, -1, 1);
        descs[i].model = models[i % SWARM_MODELS];
    }
    look_at(bench, (const double[3]){0}, (const double[]){0.3, 0.1, -1}, SWARM_FAR_PLANE);
    return descs;
}

float hill_height(double x, double z) {
    return (float)(25 * sin(x / 110) * cos(z / 170) + 3 * sin(x / 17 + z / 23) + 0.3 * sin(x / 2) * sin(z / 3));
}

void paint_texture(uint8_t *pixels, uint32_t side, size_t seed) {
    uint64_t state = seed + 1;
    const uint32_t colors[2] = {next_random(&state), next_random(&state)};
    for (size_t i = 0; i < (size_t)side * side; i++)
        for (size_t channel = 0; channel < 4; channel++)
            pixels[4 * i + channel] =
                (uint8_t)(channel == 3 ? 255 : colors[(i % side + i / side) / 16 % 2] >> 8 * channel);
}
