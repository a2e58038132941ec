/* One image of a TIFF file, read a row of a tile or a strip at a time. Each job opens its own. */
#ifndef IO_MAPS_TIFF_FILE_H
#define IO_MAPS_TIFF_FILE_H

#include "io/maps/raster.h"

#include <tiffio.h>

/* It must not move while it is open. */
typedef struct TiffFile {
    Verdict *verdict;
    const char *path;
    Contents contents;
    uint64_t position; /* libtiff's, in those */
    TIFF *tiff;
    char problem[256]; /* the last that libtiff reported */
    uint32_t width, height;
    uint32_t block_width, block_height;

    uint8_t *buffer; /* a tile, or one row of a strip */
    uint32_t loaded; /* 1 + the number of that tile */
} TiffFile;

/* Both are to be closed after a failure too. */
tuss_result tiff_open(Verdict *verdict, const char *path, TiffFile *file);

/* The mask that GDAL keeps as a further image. If there is none, `tiff` is NULL. */
tuss_result tiff_open_mask(const TiffFile *image, TiffFile *mask);

void tiff_close(TiffFile *file);

/* Logs libtiff's last problem. */
tuss_result tiff_refuse(const TiffFile *file);

/* A tag of one 16-bit value. */
uint16_t tiff_short(const TiffFile *file, uint32_t tag, uint16_t fallback);

/* The channel that is declared to be alpha, or 0. */
uint32_t tiff_alpha_channel(const TiffFile *file);

/* One row of the block that starts at `column`; NULL if a sparse file leaves the block out, or if the file is not open.
 * The rows of a strip must be read in order, from its first. */
tuss_result tiff_read_row(TiffFile *file, uint32_t column, uint32_t row, const uint8_t **samples);

/* Fills in the raster's place, its no-data value and the unit of its heights. */
tuss_result geotiff_read(const TiffFile *file, Raster *raster);

#endif
