/* A scene, loaded onto a device and ready to draw. Functions that return false have said why. */
#ifndef TOOL_STAGE_H
#define TOOL_STAGE_H

#include "tool/flight.h"
#include "tool/rig.h"

#include <tussock/disk_cache.h>

typedef struct Stage {
    Console *console;
    const Options *options;
    Source source;
    Flight flight;
    Rig rig;
    tuss_disk_cache *cache;
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    double load_seconds; /* from opening the file until the GPU had it all */
} Stage;

tuss_device_desc stage_device_desc(const Stage *stage);

/* Opens the scene and loads it, onto the stage's device if it has one. `data_outputs` is the renderer's. */
bool stage_open(Stage *stage, bool data_outputs);

/* The second half of stage_open, for a source that is already open. It replaces what was loaded before. */
bool stage_load(Stage *stage, bool data_outputs);

/* Both accept a stage in any state. The first keeps the device and the source. */
void stage_unload(Stage *stage);
void stage_close(Stage *stage);

/* In pixels; 0 is full detail. */
bool stage_set_lod_error(Stage *stage, double lod_error);

/* Moves the scene and its sun to a time; its animation is at `pose_seconds`. */
bool stage_pose(Stage *stage, double seconds, double pose_seconds);

/* Moves the scene, its sun and the rig to a frame of the flight. */
bool stage_aim(Stage *stage, uint32_t frame, bool keep_history);
bool stage_draw(Stage *stage, uint32_t frame, bool keep_history);

/* One image of the last frame, for the caller to free, or NULL. */
void *stage_read(Stage *stage, tuss_output output);
void *stage_read_view(Stage *stage, const tuss_view *view, tuss_output output);

#endif
