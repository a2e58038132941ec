/* Reads the kind of GLB that benchmarks use: tightly packed floats, 32-bit indices, one primitive and one instanced
 * node for each mesh, and an animation that moves the camera. */
#include "engine/engine.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Glb {
    json_t *root;
    const char *binary;
} Glb;

static json_t *element(const Glb *glb, const char *array, int index) {
    return json_array_get(json_object_get(glb->root, array), (size_t)index);
}

/* Also gives the count of its elements. */
static const void *accessor(const Glb *glb, int index, uint32_t *count) {
    int view;
    int elements;
    json_int_t offset;
    MUST(json_unpack(element(glb, "accessors", index), "{s:i, s:i}", "bufferView", &view, "count", &elements));
    MUST(json_unpack(element(glb, "bufferViews", view), "{s:I}", "byteOffset", &offset));
    *count = (uint32_t)elements;
    return glb->binary + offset;
}

static void load_mesh(Level *level, const Glb *glb, int index) {
    int parts[3];
    uint32_t vertex_count;
    uint32_t index_count;
    MUST(json_unpack(element(glb, "meshes", index), "{s:[{s:{s:i, s:i}, s:i}]}", "primitives", "attributes", "POSITION",
                     &parts[0], "NORMAL", &parts[1], "indices", &parts[2]));
    const vec3 *positions = accessor(glb, parts[0], &vertex_count);
    const vec3 *normals = accessor(glb, parts[1], &vertex_count);
    const uint32_t *indices = accessor(glb, parts[2], &index_count);
    Vertex *vertices = calloc(vertex_count, sizeof *vertices);
    MUST(!vertices);
    for (uint32_t i = 0; i < vertex_count; i++)
        vertices[i] = (Vertex){{XYZ(positions[i])}, {XYZ(normals[i])}};
    level_add_mesh(level, vertices, vertex_count, indices, index_count);
    free(vertices);
}

static void load_node(Level *level, const Glb *glb, json_t *node) {
    int mesh;
    int parts[3];
    uint32_t count;
    if (json_unpack(node, "{s:i, s:{s:{s:{s:i, s:i, s:i}}}}", "mesh", &mesh, "extensions", "EXT_mesh_gpu_instancing",
                    "attributes", "TRANSLATION", &parts[0], "ROTATION", &parts[1], "SCALE", &parts[2]) != 0)
        return;
    load_mesh(level, glb, mesh);
    const vec3 *positions = accessor(glb, parts[0], &count);
    const float(*rotations)[4] = accessor(glb, parts[1], &count);
    const vec3 *scales = accessor(glb, parts[2], &count);
    Object *objects = level_add_objects(level, count);
    for (uint32_t i = 0; i < count; i++)
        objects[i] = (Object){
            {XYZ(rotations[i]), rotations[i][3]}, {XYZ(positions[i])}, level->mesh_count - 1, {XYZ(scales[i])}};
}

static void load_flight(Level *level, const Glb *glb) {
    int outputs[2];
    double fov;
    uint32_t count;
    MUST(json_unpack(glb->root, "{s:[{s:[{s:i}, {s:i}]}], s:[{s:{s:F}}]}", "animations", "samplers", "output",
                     &outputs[0], "output", &outputs[1], "cameras", "perspective", "yfov", &fov));
    const vec3 *positions = accessor(glb, outputs[0], &count);
    const float(*rotations)[4] = accessor(glb, outputs[1], &count);
    MUST(count != FLIGHT_FRAMES);
    level->vertical_fov = (float)fov;
    for (uint32_t i = 0; i < count; i++)
        level->flight[i] = (Pose){{XYZ(positions[i])}, {XYZ(rotations[i]), rotations[i][3]}};
}

void level_load(Level *level, const char *path) {
    enum { TOTAL_SIZE = 2, JSON_SIZE, HEADER_WORDS = 5, CHUNK_HEADER_BYTES = 8 };
    uint32_t header[HEADER_WORDS];
    FILE *file = fopen(path, "rb");
    MUST(!file || fread(header, sizeof header, 1, file) != 1);
    char *bytes = malloc(header[TOTAL_SIZE]);
    MUST(!bytes || fread(bytes, header[TOTAL_SIZE] - sizeof header, 1, file) != 1);
    fclose(file);

    Glb glb = {json_loadb(bytes, header[JSON_SIZE], 0, NULL), bytes + header[JSON_SIZE] + CHUNK_HEADER_BYTES};
    for (int i = 0; element(&glb, "nodes", i); i++)
        load_node(level, &glb, element(&glb, "nodes", i));
    load_flight(level, &glb);
    json_decref(glb.root);
    free(bytes);
}
