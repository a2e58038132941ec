/* Writes heightmaps as other programs do, and reads them back. */
#ifndef TESTS_IO_MAPS_SUPPORT_H
#define TESTS_IO_MAPS_SUPPORT_H

#include "io/encoders.h"
#include "io/support.h"

#include <math.h>
#include <tiffio.h>
#include <tussock/heightmap.h>

#define MAP_TEST(function) cmocka_unit_test_setup_teardown(function, scratch_enter, map_leave)
int map_leave(void **state);

/* Whole numbers from 100 to 227, smooth, and with no symmetry. */
double hills(uint32_t column, uint32_t row);

/* GeoTIFF keys that hold one short, each as an id and a value. */
#define UTM_KEYS                    \
    {                               \
        {1024, 1}, {3072, 32611}, { \
            3076, 9001              \
        }                           \
    }
#define DEGREE_KEYS    \
    {                  \
        {1024, 2}, {   \
            2048, 4326 \
        }              \
    }

/* The zero value is 70 x 45 signed 16-bit samples of `hills`, in one strip, with no place. */
typedef struct TiffForm {
    uint32_t width, height;
    uint32_t first_column, first_row; /* of the values */
    double (*value)(uint32_t column, uint32_t row);
    uint16_t format, bits, channels, photometric, compression, predictor;
    uint16_t extra; /* 1 + the kind of a last, extra channel, which is 0 in the first five columns and else 255 */
    uint32_t tile, strip_rows;
    const char *mode;
    bool is_planar, is_south_up, is_sparse; /* a sparse file lacks its first tile */
    bool has_overview, has_mask;            /* the mask hides the first five columns */
    double scale[3], tie[6], matrix[16];
    uint16_t keys[6][2];
    const char *names, *no_data, *metadata;
} TiffForm;

/* In colour, channel c holds the value less 30 c. */
void write_tiff(const char *path, TiffForm form);

void write_png(const char *path, PngForm form, const void *rows);
void write_hgt(const char *path, uint32_t side, uint32_t first_column, uint32_t first_row);
void write_text(const char *path, const char *text);

/* Backquotes stand for double quotes. */
void write_json(const char *path, const char *text);

extern tuss_heightmap *map;
extern tuss_heightmap_info map_info;

/* Opens in place of the last one. A | parts the paths. */
tuss_result try_map(const char *paths, tuss_heightmap_desc desc);
void load_map(const char *paths, tuss_heightmap_desc desc);
#define DEFAULTS ((tuss_heightmap_desc){0})

/* In metres; NaN in a hole. */
double height_at(uint32_t column, uint32_t row);

/* Every sample is `offset` + `scale` * hills. */
void assert_hills(double scale, double offset, double tolerance);

/* Unlike assert_logged, it allows other notices. */
void assert_noticed(const char *fragment);

/* The call failed, with one error that holds `fragment`. */
#define assert_failure(actual, expected, fragment) \
    (assert_result(actual, expected), assert_logged(TUSS_LOG_ERROR, fragment))

/* Makes each allocation fail in turn. `attempt` must free what it makes. */
void assert_survives_no_memory(tuss_result (*attempt)(void));

#endif
