/* The code that the manual shows, a file for each page. A call that fails logs an error, and main counts those. */
#ifndef MANUAL_H
#define MANUAL_H

#include <tussock/tussock.h>

/* Each page gets an empty scene. */
typedef struct Stage {
    tuss_host host;
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view; /* from the origin, along -Z */
} Stage;

/* A triangle that covers the middle of the view. */
extern const tuss_mesh_desc triangle;

/* Adds an instance of a new model, and draws a frame. */
tuss_instance add_and_draw(const Stage *stage, const tuss_model_desc *model);

/* Each returns whether it saw what the page promises. */
bool show_crowds(const Stage *stage);
bool show_files_in_memory(const Stage *stage);
bool show_gltf(const Stage *stage);
bool show_lod(const Stage *stage);
bool show_scenes(const Stage *stage);
bool show_terrain(const Stage *stage);
bool show_transparency(const Stage *stage);
bool show_views(const Stage *stage);

#endif
