/* Files with no header: raw heightmaps, and SRTM's .hgt. */
#include "io/maps/raster.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define GIVE_SIZE "give its columns and rows as WxH with " SETTING("map-size", "map_size")

/* One reading of the bytes wins over another if its ground is this many times smoother. */
#define CLEAR_LEAD 4

enum { SWAP_BYTES = 4096, ROUGHNESS_PROBES = 4099, WIDEST_GUESS = 8 };

static void swap_bytes(const uint8_t *from, size_t size, size_t bytes, uint8_t *restrict to) {
    if (size == 2) {
        for (size_t i = 0; i < bytes / 2; i++) {
            to[2 * i] = from[2 * i + 1];
            to[2 * i + 1] = from[2 * i];
        }
    } else {
        for (size_t i = 0; i < bytes; i++)
            to[i] = from[i ^ (size - 1)];
    }
}

static tuss_result decode(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid) {
    size_t size = sample_size(raster->type);
    uint32_t step = raster->is_big_endian ? (uint32_t)(SWAP_BYTES / size) : raster->width;
    for (uint32_t row = first; row < first + count; row++)
        for (uint32_t column = 0; column < raster->width; column += step) {
            Span span = {file.data + ((size_t)row * raster->width + column) * size, NULL, column, row,
                         MIN(step, raster->width - column)};
            uint8_t swapped[SWAP_BYTES];
            if (raster->is_big_endian) {
                swap_bytes(span.samples, size, span.count * size, swapped);
                span.samples = swapped;
            }
            TRY(grid_store(grid, raster, span));
        }
    return TUSS_OK;
}

/* NaN for a float that is no likely height, as most are whose bytes are in the wrong order. */
static double code_at(Bytes file, size_t size, bool is_big_endian, size_t index) {
    uint32_t code = 0;
    for (size_t i = 0; i < size; i++)
        code = code << 8 | file.data[index * size + (is_big_endian ? i : size - 1 - i)];
    float value;
    memcpy(&value, &code, sizeof value);
    bool is_likely = value == 0 || (fabsf(value) > 1e-12f && fabsf(value) < TUSS_WORLD_LIMIT);
    return size < sizeof value ? (double)code : is_likely ? value : NAN;
}

/* The mean difference between samples that are `stride` apart, as a share of their range. An unlikely one counts
 * as the whole range. */
static double roughness(Bytes file, size_t size, bool is_big_endian, size_t stride) {
    size_t room = file.size / size - stride;
    double sum = 0;
    double least = INFINITY;
    double most = -INFINITY;
    double unlikely = 0;
    for (uint64_t i = 0; i < ROUGHNESS_PROBES; i++) {
        size_t at = (size_t)(i * room / ROUGHNESS_PROBES);
        double pair[] = {code_at(file, size, is_big_endian, at), code_at(file, size, is_big_endian, at + stride)};
        unlikely += isnan(pair[0] - pair[1]) ? 1 : 0;
        sum += fmax(fabs(pair[0] - pair[1]), 0);
        least = fmin(least, fmin(pair[0], pair[1]));
        most = fmax(most, fmax(pair[0], pair[1]));
    }
    return ((sum > 0 ? sum / (most - least) : 0) + unlikely) / ROUGHNESS_PROBES;
}

static void choose_byte_order(Raster *raster, Bytes file, tuss_byte_order order) {
    size_t size = sample_size(raster->type);
    raster->is_big_endian = order == TUSS_BYTE_ORDER_BIG;
    if (order != TUSS_BYTE_ORDER_AUTO || size == 1 || file.size < 2 * size)
        return;
    raster->is_big_endian = CLEAR_LEAD * roughness(file, size, true, 1) < roughness(file, size, false, 1);
    raster_notice(raster, "it is read as %s; " SETTING("byte-order", "byte_order") " overrides that",
                  raster->is_big_endian ? "big-endian, which gives far smoother ground" : "little-endian");
}

/* 0 if the ending does not say. */
static size_t size_by_ending(const char *path) {
    return ends_with_any_case(path, ".r8")    ? 1
           : ends_with_any_case(path, ".r16") ? 2
           : ends_with_any_case(path, ".r32") ? 4
                                              : 0;
}

/* Returns whether the file has that many samples, of a size that its ending allows. */
static bool take_shape(Raster *raster, uint64_t width, uint64_t height) {
    if (width == 0 || height == 0 || MAX(width, height) > UINT32_MAX || raster->file_size % (width * height))
        return false;
    uint64_t size = raster->file_size / (width * height);
    if (size_by_ending(raster->path) ? size != size_by_ending(raster->path) : size != 1 && size != 2 && size != 4)
        return false;
    raster->width = (uint32_t)width;
    raster->height = (uint32_t)height;
    raster->type = size == 1 ? SAMPLE_UINT8 : size == 2 ? SAMPLE_UINT16 : SAMPLE_FLOAT;
    return true;
}

/* As in island_2049x1025.r16. */
static bool take_shape_from_name(Raster *raster) {
    const char *at = raster->path + path_folder_length(raster->path);
    while (*(at += strcspn(at, DIGITS))) {
        char *end;
        uint64_t width = strtoull(at, &end, 10);
        if ((*end == 'x' || *end == 'X') && strspn(end + 1, DIGITS) &&
            take_shape(raster, width, strtoull(end + 1, NULL, 10)))
            return true;
        at = end;
    }
    return false;
}

/* 2048 x 512 samples are as many as 1024 x 1024, but read as the square, each row is a stranger to the next. */
static tuss_result check_square(const Raster *raster, Bytes file) {
    size_t size = sample_size(raster->type);
    size_t side = raster->width;
    double as_square = side > WIDEST_GUESS ? roughness(file, size, raster->is_big_endian, side) : 0;
    for (size_t width = side + 1; width <= WIDEST_GUESS * side && as_square > 0; width++)
        if (side * side % width == 0 && CLEAR_LEAD * roughness(file, size, raster->is_big_endian, width) < as_square)
            return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, "it could be %zux%zu, but looks like %zux%zu; " GIVE_SIZE,
                               side, side, width, side * side / width);
    return TUSS_OK;
}

static tuss_result probe_raw(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    size_t size = size_by_ending(raster->path) ? size_by_ending(raster->path) : 2;
    if (desc->size[0] && !take_shape(raster, desc->size[0], desc->size[1]))
        return RASTER_FAIL(
            raster, TUSS_ERROR_FORMAT, "it has %zu bytes, but %ux%u samples of %zu bits are %.0f; " GIVE_SIZE,
            file.size, desc->size[0], desc->size[1], 8 * size, (double)desc->size[0] * desc->size[1] * (double)size);
    uint64_t side = (uint64_t)llround(sqrt((double)file.size / (double)size));
    bool is_square = !desc->size[0] && !take_shape_from_name(raster);
    if (is_square && (side * side * size != file.size || !take_shape(raster, side, side)))
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT,
                           "its shape is ambiguous, since its %zu bytes are no square of %zu-bit samples; " GIVE_SIZE,
                           file.size, 8 * size);
    choose_byte_order(raster, file, desc->byte_order);
    if (is_square)
        TRY(check_square(raster, file));
    if (!desc->size[0])
        raster_notice(raster, "it is read as %ux%u, %s; " SETTING("map-size", "map_size") " overrides that",
                      raster->width, raster->height, is_square ? "a square" : "as its name says");
    return TUSS_OK;
}

/* As in N44W072, which names the south-west corner. */
static bool find_corner(const char *name, double corner[2]) {
    for (; strlen(name) >= strlen("N44W072"); name++) {
        if (!strchr("NnSs", name[0]) || strspn(name + 1, DIGITS) != 2 || !strchr("EeWw", name[3]) ||
            strspn(name + 4, DIGITS) != 3)
            continue;
        corner[0] = (double)strtol(name + 4, NULL, 10) * (strchr("Ww", name[3]) ? -1 : 1);
        corner[1] = (double)strtol(name + 1, NULL, 10) * (strchr("Ss", name[0]) ? -1 : 1);
        return fabs(corner[0]) <= 180 && corner[1] >= -90 && corner[1] < 90;
    }
    return false;
}

static tuss_result probe_hgt(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    /* Far from the equator, tiles of one second may have every other column. */
    bool is_narrow = file.size == sizeof(int16_t) * 1801 * 3601;
    uint32_t side = (uint32_t)lround(sqrt((double)file.size / sizeof(int16_t)));
    raster->width = is_narrow ? 1801 : side;
    raster->height = is_narrow ? 3601 : side;
    if (side < 2 || sizeof(int16_t) * raster->width * raster->height != file.size)
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT,
                           "it is truncated or no SRTM tile: it has %zu bytes, where 1201x1201 samples are 2884802 and "
                           "3601x3601 are 25934402",
                           file.size);
    raster->type = SAMPLE_INT16;
    raster->is_big_endian = desc->byte_order != TUSS_BYTE_ORDER_LITTLE;
    raster->has_unit = true;
    double corner[2];
    bool is_named = find_corner(raster->path + path_folder_length(raster->path), corner);
    raster->place = (Georeference){.is_known = is_named,
                                   .is_angular = true,
                                   .first = {is_named ? corner[0] : 0, is_named ? corner[1] + 1 : 0.5},
                                   .step = {1.0 / (raster->width - 1), -1.0 / (raster->height - 1)},
                                   .epsg = is_named ? EPSG_WGS84 : 0};
    if (!is_named && desc->spacing[0] == 0)
        raster_notice(raster, "its name has no place such as N44W072, so it is spaced as at the equator; " SETTING(
                                  "spacing", "spacing") " overrides that");
    return TUSS_OK;
}

const RasterFormat raw_format = {probe_raw, decode};
const RasterFormat hgt_format = {probe_hgt, decode};
