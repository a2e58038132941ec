/* SCENE on the command line: a glTF file, a world file, a heightmap or a demo, behind one set of calls. */
#ifndef TOOL_SOURCE_H
#define TOOL_SOURCE_H

#include "demos/demos.h"
#include "tool/land.h"
#include "tool/tour.h"

#include <tussock/world.h>

typedef struct Source {
    tuss_gltf *gltf;
    tuss_gltf_player *player; /* of the last import; NULL if nothing in it moves */
    uint32_t clip;            /* the animation that it plays */
    bool loops;
    tuss_world *world;
    Land land;
    const Demo *demo;
    uint32_t demo_count;
    void *demo_state;      /* of the last import */
    tuss_gltf_info info;   /* before a demo is imported, only its cameras and duration are known */
    tuss_terrain *terrain; /* of the last import, unless a world owns it */
    bool has_tour;         /* the cameras are the tool's */
    Tour tour;
} Source;

/* Needs no device. */
bool source_open(Console *console, const Options *options, Source *source);
void source_close(Source *source);

bool source_import(Console *console, const Options *options, Source *source, tuss_renderer *renderer);

/* Destroys what must not outlast the renderer. */
void source_unload(Source *source);

/* NULL unless its terrain came from files. */
const tuss_heightmap *source_heightmap(const Source *source);

/* Where an id came from; all is zero past the last one. Demos and heightmaps have no names. */
tuss_gltf_origin source_find_origin(const Source *source, uint32_t id);

/* The first moves crowds, which keep to the scene's time, and the second all else that moves. */
bool source_march(Source *source, double seconds);
bool source_pose(Source *source, double seconds);

const char *source_camera_name(const Source *source, uint32_t index);

/* Leaves `size` alone unless the camera has one. */
void source_camera_size(const Source *source, uint32_t index, uint32_t size[2]);

bool source_camera(const Source *source, uint32_t index, double seconds, tuss_camera *camera);

#endif
