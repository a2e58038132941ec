/* The CPU's copy of a terrain's heights, with all their levels. */
#ifndef TERRAIN_HEIGHTS_H
#define TERRAIN_HEIGHTS_H

#include "render/ground.h"

#include <string.h>

/* The squares of 2^shift that an area touches, once it is widened by `before` toward 0 and by `after` the other way. */
static inline Area area_squares(Area area, uint32_t before, uint32_t after, uint32_t shift) {
    return (Area){(area.x - MIN(area.x, before)) >> shift, (area.z - MIN(area.z, before)) >> shift,
                  height_last(area.end_x + after, shift), height_last(area.end_z + after, shift)};
}

typedef struct Heights {
    HeightField field;
    HeightLevel levels[HEIGHT_LEVEL_LIMIT];
    uint32_t *words;
    double origin[3]; /* of the first sample, at a height of 0 */
    double spacing[2];
    double scale, offset; /* as in tuss_heights; `origin` has the offset in it */
} Heights;

enum { TILE_SHIFT = 4 };
_Static_assert(1u << TILE_SHIFT == HEIGHT_TILE, "a tile's side");

static inline size_t given_value_size(const tuss_heights *given) {
    return given->format == TUSS_HEIGHT_FLOAT ? sizeof(float) : sizeof(uint16_t);
}

static inline double given_spacing(const tuss_terrain_desc *desc, int axis) {
    return desc->spacing[axis] != 0 ? desc->spacing[axis] : 1;
}

/* All of a level's samples. */
static inline Area heights_area(const Heights *heights, uint32_t level) {
    return (Area){0, 0, height_last(heights->field.last_column, level) + 1,
                  height_last(heights->field.last_row, level) + 1};
}

static inline float heights_get(const Heights *heights, uint32_t level, uint32_t column, uint32_t row) {
    return height_sample(heights->words, heights->field, heights->levels[level], column, row);
}

/* The inverse of height_value. */
static inline void heights_put(const Heights *heights, uint32_t tile, uint32_t place, float value) {
    if (heights->field.value_shift == 0) {
        heights->words[tile + place] = bits_of_float(value);
    } else {
        uint16_t rounded = (uint16_t)((double)value + heights->field.bias + 0.5);
        memcpy((uint8_t *)(heights->words + tile) + place * sizeof rounded, &rounded, sizeof rounded);
    }
}

static inline void heights_set(const Heights *heights, uint32_t level, uint32_t column, uint32_t row, float value) {
    heights_put(heights, height_tile_at(heights->levels[level], column, row), height_sample_place(column, row), value);
}

static inline bool heights_is_hole(const Heights *heights, uint32_t column, uint32_t row) {
    return height_is_hole(heights->words, heights->field, heights->levels[0], column, row);
}

/* heights.c */

/* Calls `job` for each of `count` rows, in parallel if all of them together have enough `samples` to pay for that. */
void run_rows(const tuss_host *host, tuss_job *job, void *context, size_t count, uint64_t samples);

/* A caller's sample in metres above the origin, or NaN for a hole. */
double given_height(const tuss_heights *given, uint32_t column, uint32_t row);
bool given_has_holes(const tuss_heights *given);

/* The first sets all but `levels` and `words`, from a checked descriptor, and the second takes its samples. After a
 * failure, too, `words` is to be freed. */
void heights_describe(const tuss_terrain_desc *desc, Heights *heights);
tuss_result heights_create(const tuss_host *host, const tuss_heights *given, bool has_holes, Heights *heights);

/* Places some of a level's tiles from a word on, and returns the word after them. */
uint64_t heights_lay_out(const Heights *heights, Area tiles, uint32_t number, uint64_t first_word, HeightLevel *level);

/* Stores samples that fit, on every level. A hole keeps the height that it had. */
void heights_store(const tuss_host *host, const Heights *heights, uint32_t column, uint32_t row,
                   const tuss_heights *given);

/* The samples of a level that are among those of an area of level 0. There may be none. */
Area heights_kept(const Heights *heights, Area area, uint32_t level);

/* fill.c: gives holes heights that follow from the ground around them, since coarse levels and normals read those. */
tuss_result heights_fill_holes(const tuss_host *host, const Heights *heights);

#endif
