/* The views that a frame draws: the stage's one, those of --cameras, or the scattered ones of --views. */
#ifndef TOOL_RIG_H
#define TOOL_RIG_H

#include "tool/source.h"

#include <tussock/cameras.h>

typedef struct Rig {
    tuss_cameras *file;
    const tuss_named_camera *cameras; /* with --cameras */
    size_t count;
    tuss_view **views;
    bool is_own; /* they are not the stage's view */
} Rig;

/* Reads --cameras. It needs no device. */
bool rig_open(Console *console, const Options *options, Rig *rig);
void rig_close(Rig *rig);

/* The views take all but their cameras and sizes from `*model`, or are that one. */
bool rig_load(Console *console, const Options *options, const tuss_gltf_info *info, tuss_scene *scene,
              tuss_view **model, Rig *rig);
void rig_unload(Rig *rig);

/* Gives each view of --views another place within the scene's bounds, which depends only on the frame's number. */
bool rig_scatter(const Rig *rig, const Options *options, const tuss_gltf_info *info, uint32_t frame);

/* How many views from `first` on are worth drawing together. */
size_t rig_group_size(const Rig *rig, size_t first);

/* Frees what views without history hold on the GPU, so that memory follows the group and not the file. */
bool rig_release_group(const Rig *rig, tuss_scene *scene, size_t first, size_t count);

#endif
