/* One file of heights, and the grid that all of a heightmap's files are decoded into. */
#ifndef IO_MAPS_RASTER_H
#define IO_MAPS_RASTER_H

#include "base/array.h"
#include "io/files.h"

#include <stdatomic.h>
#include <tussock/heightmap.h>

/* How messages name a setting. */
#define SETTING(option, key) "--" option " (in a world file, \"" key "\")"

#define WARP_IT "; make it a north-up grid, for example with gdalwarp"
#define NOT_GREY "it is in colour, and heights are grey; a picture is draped with " SETTING("photograph", "photograph")

enum { SAMPLES_PER_JOB = 1 << 21, EPSG_WGS84 = 4326, EPSG_WEB_MERCATOR = 3857 };

typedef enum SampleType {
    SAMPLE_UINT8,
    SAMPLE_INT8,
    SAMPLE_UINT16,
    SAMPLE_INT16,
    SAMPLE_UINT32,
    SAMPLE_INT32,
    SAMPLE_HALF,
    SAMPLE_FLOAT,
    SAMPLE_DOUBLE
} SampleType;

/* Where samples lie on a map. Angles are in degrees. */
typedef struct Georeference {
    bool is_known, is_angular;
    double first[2];        /* the centre of the first sample */
    double step[2];         /* to the next column and row; the second is negative if north is up; 0 if unknown */
    double metres_per_unit; /* unless it is angular; 0 if the file does not say */
    uint32_t epsg;          /* or 0, and then ... */
    uint64_t definition;    /* ... a hash of the system's parameters */
} Georeference;

/* Voids are NaN, or in integers `void_code`. */
typedef struct Grid {
    void *values;
    tuss_height_format format;
    uint32_t width, height;
    bool has_void_code;
    uint16_t void_code;
} Grid;

/* What the files of one call share. The first failure is logged and kept, and later ones are silent. */
typedef struct Verdict {
    const tuss_host *host;
    const char *asset_root; /* may be NULL */
    _Atomic tuss_result result;
} Verdict;

typedef struct Raster Raster;

typedef struct RasterFormat {
    /* Fills in the raster from the file's header. */
    tuss_result (*probe)(Raster *raster, Bytes file, const tuss_heightmap_desc *desc);

    /* Hands `count` rows from `first`, a multiple of `band_rows`, to grid_store. Jobs call it. */
    tuss_result (*decode)(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid);
} RasterFormat;

struct Raster {
    const char *path;
    Verdict *verdict;
    const RasterFormat *format;
    size_t file_size;

    uint32_t width, height;
    uint32_t band_rows; /* that are decoded together */
    SampleType type;
    uint32_t channels;      /* that are interleaved; heights are the first */
    uint32_t alpha_channel; /* 0 for none */
    bool is_colour;         /* the first three channels must agree */
    bool is_big_endian;     /* of a raw file */
    bool has_mask;          /* something besides a value can mark voids */
    bool has_no_data;
    double no_data;
    bool has_unit; /* a height is known to be `offset` + `scale` * a value, in metres */
    double scale, offset;
    bool guesses_unit; /* the heights' unit was taken to be the map's */
    Georeference place;

    uint32_t column, row; /* of its north-west sample in the grid */
    uint32_t wave;        /* rasters of one wave do not overlap */
};

extern const RasterFormat raw_format, hgt_format, png_format, tiff_format, exr_format;

/* Both put the path in front. */
void verdict_fail(Verdict *verdict, const char *path, tuss_result result, const char *format, ...) PRINTF_LIKE(4);
void raster_notice(const Raster *raster, const char *format, ...) PRINTF_LIKE(2);

#define RASTER_FAIL(raster, result, ...) \
    (verdict_fail((raster)->verdict, (raster)->path, result, __VA_ARGS__), (result))

/* For a job's result, which has been logged. */
void verdict_keep(Verdict *verdict, tuss_result result);

tuss_result verdict_load(Verdict *verdict, const char *path, Contents *contents);

/* As assets_check_found, in the name of `owner`. */
tuss_result verdict_check_found(Verdict *verdict, const char *owner, const char *path);

bool is_tiff(Bytes file);

size_t sample_size(SampleType type);

/* The greatest value of an image whose values span some range of heights; 0 if they are heights themselves. */
double raster_full_scale(const Raster *raster);

/* Decoders read the header again, and a file that has changed must not overrun the grid. */
bool raster_has_same_layout(const Raster *raster, const Raster *other);
tuss_result raster_check_size(const Raster *raster, size_t file_size);

/* Refuses a size that is past the limits, in the raster's name. */
tuss_result check_extent(const Raster *raster, double width, double height);

/* These take a raster with its path and its verdict. */
tuss_result raster_probe(Raster *raster, const tuss_heightmap_desc *desc);
tuss_result raster_decode(const Raster *raster, uint32_t first, uint32_t count, const Grid *grid);

/* Places a raster that has no place of its own by the .tfw, .pgw, .jgw or .wld file beside it, if there is one. */
tuss_result sidecar_read(Raster *raster);

/* Takes the rows of an affine map from a column and a row to the map. */
tuss_result place_by_matrix(Raster *raster, const double east[3], const double north[3]);

/* For a place whose file names no coordinate system. */
bool looks_angular(const Georeference *place);

/* The number that the text starts with. Unlike strtod, it ignores the locale. */
double number_in(const char *text, size_t length, double fallback);

/* Refuses two that are in different coordinate systems. One that names none is trusted to fit. */
tuss_result check_same_system(Verdict *verdict, const char *path, const Georeference *place, const char *other_path,
                              const Georeference *other);

/* Part of one of a raster's rows, in the processor's byte order. */
typedef struct Span {
    const uint8_t *samples;
    const uint8_t *mask; /* optional: a bit a sample, the highest first, and 0 for a void */
    uint32_t column, row, count;
} Span;

static inline bool mask_has(const uint8_t *mask, size_t index) {
    return mask[index / 8] >> (7 - index % 8) & 1;
}

size_t grid_sample_size(const Grid *grid);
void grid_clear_rows(const Grid *grid, uint32_t first, uint32_t count);

/* Voids leave the grid as it was. */
tuss_result grid_store(const Grid *grid, const Raster *raster, Span span);

#endif
