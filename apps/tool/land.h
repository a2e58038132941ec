/* Heightmaps as SCENE, with no world file around them. */
#ifndef TOOL_LAND_H
#define TOOL_LAND_H

#include "tool/options.h"

#include <tussock/gltf.h>

typedef struct Land {
    tuss_heightmap *heightmap;
    tuss_drape *photograph;
} Land;

/* Sets the bounds in `info`. It is to be closed after a failure too. */
bool land_open(Console *console, const Options *options, Land *land, tuss_gltf_info *info);
void land_close(Land *land);

bool land_import(const Land *land, const Options *options, tuss_renderer *renderer, tuss_terrain **terrain);

/* A light in which relief shows, and a haze that suits the heightmap's size. */
bool land_light(const tuss_heightmap *heightmap, tuss_renderer *renderer);

/* A sky with the renderer's sun and haze, unless it is plain or has one. */
bool land_add_sky(tuss_renderer *renderer);

#endif
