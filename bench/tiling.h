/* Makes a large terrain from any heightmap. */
#ifndef BENCH_TILING_H
#define BENCH_TILING_H

#include "bench.h"

#include <tussock/heightmap.h>

#include <math.h>
#include <string.h>

/* 0 if the text is no side of a square terrain. */
static inline uint32_t side_from(const char *text) {
    char *end;
    unsigned long side = strtoul(text, &end, 10);
    return *end == 0 && side >= 2 && (double)side * (double)side <= TUSS_TERRAIN_SAMPLE_LIMIT ? (uint32_t)side : 0;
}

static inline uint32_t mirrored(uint32_t index, uint32_t count) {
    index %= 2 * (count - 1);
    return index < count ? index : 2 * (count - 1) - index;
}

/* The caller frees the values. */
static inline tuss_terrain_desc tile_heightmap(const tuss_host *host, const char *path, uint32_t side) {
    tuss_heightmap *heightmap;
    need(tuss_heightmap_open(&(tuss_heightmap_desc){*host, &path, 1, .voids = TUSS_VOIDS_FILL}, &heightmap));
    tuss_heightmap_info info = tuss_heightmap_get_info(heightmap);
    tuss_terrain_desc desc = tuss_heightmap_describe(heightmap);

    /* A power of two keeps whole metres exact. */
    double scale = exp2(ceil(log2(fmax(info.height_max - info.height_min, 1) / UINT16_MAX)));
    uint16_t *values = allocate((size_t)side * side, sizeof *values);
    for (uint32_t row = 0; row < side; row++) {
        uint16_t *line = values + (size_t)row * side;
        uint32_t source = mirrored(row, info.height);
        if (source < row)
            memcpy(line, values + (size_t)source * side, side * sizeof *values);
        for (uint32_t column = 0; source == row && column < side; column++) {
            double y = info.height_min;
            tuss_terrain_desc_get_height(&desc, mirrored(column, info.width) * info.spacing[0], row * info.spacing[1],
                                         &y);
            line[column] = (uint16_t)lround((y - info.height_min) / scale);
        }
    }
    tuss_heightmap_close(heightmap);
    desc.heights = (tuss_heights){values, TUSS_HEIGHT_UINT16, side, side, .scale = scale, .offset = info.height_min};
    return desc;
}

#endif
