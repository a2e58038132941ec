/* A small engine with its own meshes, objects, shaders and culling. tussock.c gives it GPU culling instead. */
#ifndef ENGINE_H
#define ENGINE_H

#include "app/app.h"

#include <cglm/cglm.h>

#define XYZ(vector) (vector)[0], (vector)[1], (vector)[2]

enum { MAX_MESHES = 64, MAX_LODS = 12, FLIGHT_FRAMES = 240 };

typedef struct Vertex {
    vec3 position, normal;
} Vertex;

typedef struct Lod {
    uint32_t index_count, first_index;
    float error;
} Lod;

typedef struct Mesh {
    vec3 bounds[2];
    int32_t first_vertex;
    uint32_t lod_count;
    Lod lods[MAX_LODS];
} Mesh;

/* As the vertex shader reads it. */
typedef struct Object {
    float rotation[4];
    vec3 position;
    uint32_t mesh;
    vec3 scale;
    uint32_t unused;
} Object;

typedef struct Pose {
    float position[3], rotation[4];
} Pose;

typedef struct Level {
    Vertex *vertices;
    uint32_t *indices;
    Object *objects;
    Mesh meshes[MAX_MESHES];
    uint32_t vertex_count, index_count, object_count, mesh_count;
    Pose flight[FLIGHT_FRAMES];
    float vertical_fov;
} Level;

/* level.c */
/* Makes its levels of detail. */
void level_add_mesh(Level *level, const Vertex *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t index_count);
Object *level_add_objects(Level *level, uint32_t count);
void level_generate(Level *level);
void level_free(Level *level);

/* glb.c: reads a GLB of instanced meshes and a camera's flight, and trusts it. */
void level_load(Level *level, const char *path);

typedef struct Engine {
    App app;
    Framebuffer framebuffer;
    Level level;
    float lod_error; /* in pixels; -1 for full detail */
    mat4 view_from_world, clip_from_view;

    Buffer vertices, indices, objects;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayout culling_set_layout; /* set 1, which says what objects a draw has */
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Engine;

/* main.c: begins a pass, and binds all of the engine's own. */
void engine_begin_drawing(Engine *engine, bool clears);

/* main.c: a set with one storage buffer, of `set_layout`. */
VkDescriptorSet engine_create_set(const Engine *engine, Buffer buffer);

/* culling.c: the engine's own, on the CPU. */
typedef struct Culling Culling;
Culling *culling_start(Engine *engine);
void culling_draw(Culling *culling, Engine *engine);
void culling_stop(Culling *culling, Engine *engine);

#endif
