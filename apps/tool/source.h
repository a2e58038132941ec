/* SCENE on the command line: a glTF file or a demo, behind one set of calls. */
#ifndef TOOL_SOURCE_H
#define TOOL_SOURCE_H

#include "demos/demos.h"
#include "tool/options.h"

#include <tussock/gltf.h>

typedef struct Source {
    tuss_gltf *gltf;
    tuss_gltf_player *player; /* of the last import; NULL if nothing in it moves */
    const Demo *demo;
    uint32_t demo_count;
    tuss_gltf_info info; /* before a demo is imported, only its cameras and duration are known */
} Source;

/* Needs no device. */
bool source_open(Console *console, const Options *options, Source *source);
void source_close(Source *source);

bool source_import(Console *console, Source *source, tuss_renderer *renderer);

/* Plays the first animation. */
bool source_pose(Source *source, double seconds);

const char *source_camera_name(const Source *source, uint32_t index);
bool source_camera(const Source *source, uint32_t index, double seconds, tuss_camera *camera);

#endif
