/* All of a heightmap's files on one grid. */
#ifndef IO_MAPS_MOSAIC_H
#define IO_MAPS_MOSAIC_H

#include "io/maps/raster.h"

typedef struct Mosaic {
    Verdict verdict;
    ARRAY(Raster) rasters; /* they own their paths */
    Grid grid;
    Contents contents;    /* of the grid */
    double scale, offset; /* from the grid's values to the files' heights */
    Georeference place;   /* of the grid, with north up */
} Mosaic;

/* What the grid's true values span, and what became of the rest. */
typedef struct Survey {
    double least, most;
    uint64_t filled_samples, hole_samples;
    uint8_t *holes; /* for tuss_heights, and for the caller to free */
} Survey;

/* The stages, in their order. */
tuss_result mosaic_list(Mosaic *mosaic, const tuss_heightmap_desc *desc);
tuss_result mosaic_arrange(Mosaic *mosaic);
tuss_result mosaic_decode(Mosaic *mosaic);
tuss_result mosaic_mend(Mosaic *mosaic, tuss_voids policy, Survey *survey);

void mosaic_free(Mosaic *mosaic);

/* The column and the row, with their fractions, of a point on the map. Longitudes are taken within half a turn of
 * `middle_column`. */
void place_find(const Georeference *place, double middle_column, const double map[2], double sample[2]);

struct tuss_heightmap {
    tuss_host host;
    Mosaic mosaic;
    tuss_heights heights;
    Survey survey;
    tuss_heightmap_info info;
    char asset_root[];
};

#endif
