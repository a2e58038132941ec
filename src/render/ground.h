/* What other features may know of a terrain: its finest heights, on the CPU and on the GPU. */
#ifndef RENDER_GROUND_H
#define RENDER_GROUND_H

#include "gpu/gpu.h"
#include "shared/height_field.h"

#include <tussock/terrain.h>

/* Samples, tiles or nodes, up to but without the ends. */
typedef struct Area {
    uint32_t x, z, end_x, end_z;
} Area;

static inline bool area_is_empty(Area area) {
    return area.x >= area.end_x || area.z >= area.end_z;
}

static inline uint64_t area_size(Area area) {
    return area_is_empty(area) ? 0 : (uint64_t)(area.end_x - area.x) * (area.end_z - area.z);
}

static inline Area area_overlap(Area a, Area b) {
    return (Area){MAX(a.x, b.x), MAX(a.z, b.z), MIN(a.end_x, b.end_x), MIN(a.end_z, b.end_z)};
}

/* A square of cells, and two samples more on each side. */
typedef struct GroundPage {
    GpuBuffer *tiles; /* a table, which has all edits once the terrain has begun a frame */
    HeightLevel finest;
} GroundPage;

enum { GROUND_EDITS_KEPT = 16 };

typedef struct Ground {
    HeightField field;
    HeightLevel finest;
    const uint32_t *words;
    double origin[3]; /* of the first sample, at a height of 0 */
    double spacing[2];

    /* Row by row. There is only one unless the heights are past the binding limit. */
    GroundPage *pages;
    uint32_t page_shift; /* a page has 2^this cells a side */
    uint32_t page_columns, page_rows;

    uint64_t edit_count;
    Area edits[GROUND_EDITS_KEPT]; /* the samples of edit n are in n % GROUND_EDITS_KEPT */
} Ground;

/* A terrain starts with one. */
static inline const Ground *ground_of(const tuss_terrain *terrain) {
    return (const Ground *)terrain;
}

#endif
