/* Records with one array for each number, so that the compiler can vectorise loops over a cell's worth of them. */
#ifndef SCENE_LANES_H
#define SCENE_LANES_H

#include "base/host.h"
#include "shared/instance.h"

#include <string.h>

typedef struct RowLanes {
    float x[CELL_INSTANCES], y[CELL_INSTANCES], z[CELL_INSTANCES], w[CELL_INSTANCES];
} RowLanes;

typedef struct AffineLanes {
    RowLanes x, y, z;
} AffineLanes;

typedef struct CellLanes {
    int min[3][CELL_INSTANCES], max[3][CELL_INSTANCES];
    uint32_t flags[CELL_INSTANCES];
    int radius_bits[CELL_INSTANCES]; /* radii compare as these do, and only this way do their maxima vectorise */
} CellLanes;

static inline float4 lanes_get_row(const RowLanes *lanes, size_t i) {
    return make4(lanes->x[i], lanes->y[i], lanes->z[i], lanes->w[i]);
}

static inline void lanes_put_row(RowLanes *lanes, size_t i, float4 row) {
    lanes->x[i] = row.x;
    lanes->y[i] = row.y;
    lanes->z[i] = row.z;
    lanes->w[i] = row.w;
}

static inline Affine lanes_get_affine(const AffineLanes *lanes, size_t i) {
    return (Affine){lanes_get_row(&lanes->x, i), lanes_get_row(&lanes->y, i), lanes_get_row(&lanes->z, i)};
}

static inline void lanes_put_affine(AffineLanes *lanes, size_t i, Affine affine) {
    lanes_put_row(&lanes->x, i, affine.x);
    lanes_put_row(&lanes->y, i, affine.y);
    lanes_put_row(&lanes->z, i, affine.z);
}

/* Without its radius. */
static inline Cell lanes_get_cell(const CellLanes *lanes, size_t i) {
    return (Cell){lanes->min[0][i], lanes->min[1][i], lanes->min[2][i], lanes->flags[i],
                  lanes->max[0][i], lanes->max[1][i], lanes->max[2][i]};
}

static inline void lanes_put_cell(CellLanes *lanes, size_t i, Cell cell) {
    lanes->min[0][i] = cell.min_x;
    lanes->min[1][i] = cell.min_y;
    lanes->min[2][i] = cell.min_z;
    lanes->max[0][i] = cell.max_x;
    lanes->max[1][i] = cell.max_y;
    lanes->max[2][i] = cell.max_z;
    lanes->flags[i] = cell.flags;
    lanes->radius_bits[i] = (int)bits_of_float(cell.largest_radius);
}

/* Loaded as words of one type, records are transposed by a few shuffles. A loop that has no use for the last word ends
 * in scalar code. */
static inline Instance instance_load(const Instance *instance) {
    uint32_t words[sizeof(Instance) / sizeof(uint32_t)];
    for (size_t word = 0; word < COUNT_OF(words); word++)
        memcpy(&words[word], (const char *)instance + word * sizeof *words, sizeof *words);
    return (Instance){
        (int)words[0], (int)words[1], (int)words[2], words[3], words[4], words[5], float_from_bits(words[6]), words[7]};
}

#endif
