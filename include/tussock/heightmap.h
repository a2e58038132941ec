/* Reads heightmaps, and the pictures that are draped on them, for tuss_terrain_create. No device is needed.
 * docs/heightmaps.md says what is read. Part of the tussock-io library. */
#ifndef TUSSOCK_HEIGHTMAP_H
#define TUSSOCK_HEIGHTMAP_H

#include <tussock/terrain.h>

#define TUSS_HEIGHTMAP_FILE_LIMIT 16384
#define TUSS_DRAPE_PIXEL_LIMIT (UINT64_C(1) << 30)

typedef struct tuss_heightmap tuss_heightmap;
typedef struct tuss_drape tuss_drape;

typedef enum tuss_byte_order {
    TUSS_BYTE_ORDER_AUTO, /* little-endian, unless the other order gives far smoother ground */
    TUSS_BYTE_ORDER_LITTLE,
    TUSS_BYTE_ORDER_BIG
} tuss_byte_order;

/* What becomes of samples that have no data. */
typedef enum tuss_voids {
    TUSS_VOIDS_AUTO, /* gaps in the ground are filled; what lies outside it, such as a missing tile, is a hole */
    TUSS_VOIDS_FILL,
    TUSS_VOIDS_HOLE
} tuss_voids;

/* Values that are given override the files' own. Where neither has one, a notice states the default. */
typedef struct tuss_heightmap_desc {
    tuss_host host;
    const char *const *paths; /* files, or folders of GeoTIFF and .hgt files; several are joined by their coordinates */
    size_t path_count;
    uint32_t size[2];           /* the columns and rows of a raw file */
    tuss_byte_order byte_order; /* of a raw file */
    double spacing[2];          /* metres between columns, and between rows; the second defaults to the first */

    /* In metres: the heights of the least and greatest values that an image can hold, or of 0 and 1 in floats that lie
     * between those. Any other heights are stretched to it. */
    double height_range[2];

    bool has_no_data;
    double no_data; /* a value as the file stores it */
    tuss_voids voids;

    /* A folder's tiles, and a file such as a .tfw beside a map or a drape, may be links. They may leave their own
     * folder only within this one. */
    const char *asset_root;
} tuss_heightmap_desc;

typedef struct tuss_heightmap_info {
    uint32_t width, height; /* samples */
    double spacing[2];
    double height_min, height_max; /* metres */
    uint32_t files;
    uint64_t filled_samples, hole_samples;

    bool has_coordinates;
    uint32_t epsg;                 /* the coordinate system's code; 0 if it has none */
    double map_min[2], map_max[2]; /* the outermost samples' easting and northing, or longitude and latitude */
} tuss_heightmap_info;

/* Whether the path has the ending of a heightmap, or is a folder. */
TUSS_API bool tuss_heightmap_accepts(const char *path);

/* Decodes in parallel. A raw file may be used in place, and must not be cut short before tuss_heightmap_close. */
TUSS_API tuss_result tuss_heightmap_open(const tuss_heightmap_desc *desc, tuss_heightmap **heightmap);
TUSS_API void tuss_heightmap_close(tuss_heightmap *heightmap);

TUSS_API tuss_heightmap_info tuss_heightmap_get_info(const tuss_heightmap *heightmap);

/* Has its heights and its spacing, with the north-west sample at the origin. They last until it is closed. */
TUSS_API tuss_terrain_desc tuss_heightmap_describe(const tuss_heightmap *heightmap);

/* Turns an easting and a northing, or a longitude and a latitude in degrees, into metres east and south of the
 * north-west sample. Returns false if the files have no coordinates. */
TUSS_API bool tuss_heightmap_locate(const tuss_heightmap *heightmap, const double map[2], double metres[2]);

/* Reads a photograph or a splat map: TIFF, PNG, JPEG or WebP. If both it and the heightmap have coordinates, it keeps
 * its own extent. Otherwise it covers the terrain. It may outlast the heightmap. */
TUSS_API tuss_result tuss_drape_open(const tuss_heightmap *heightmap, const char *path, tuss_drape **drape);
TUSS_API void tuss_drape_close(tuss_drape *drape);

/* For a terrain at the origin. The pixels last until it is closed. NULL gives no picture. */
TUSS_API tuss_terrain_image tuss_drape_get(const tuss_drape *drape);

#endif
