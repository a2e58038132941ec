/* Puts a caller's samples into tiles, and thins them out into levels. */
#include "terrain/heights.h"

#include "base/platform.h"

/* Starting threads costs about as much as working through this many. */
enum { PARALLEL_SAMPLES = 1 << 17 };

/* Far outside the world, where a terrain is refused, and still safe to compute with. */
#define HEIGHT_CAP 1e15

void run_rows(const tuss_host *host, tuss_job *job, void *context, size_t count, uint64_t samples) {
    if (samples >= PARALLEL_SAMPLES)
        host_run_jobs(host, job, context, count);
    else
        for (size_t i = 0; i < count; i++)
            job(context, i);
}

static double scale_of(const tuss_heights *given) {
    return given->scale != 0 ? given->scale : 1;
}

/* Rows need not be aligned. */
static inline float given_value(const tuss_heights *given, uint32_t column, uint32_t row) {
    if (given->holes && given->holes[(size_t)row * given->width + column])
        return NAN;
    size_t stride = given->row_stride ? given->row_stride : given->width * given_value_size(given);
    const char *at = (const char *)given->values + row * stride + column * given_value_size(given);
    if (given->format == TUSS_HEIGHT_FLOAT) {
        float value;
        memcpy(&value, at, sizeof value);
        return isfinite(value) ? value : NAN;
    }
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return (float)value - (given->format == TUSS_HEIGHT_INT16 && value > INT16_MAX ? 65536.0f : 0);
}

double given_height(const tuss_heights *given, uint32_t column, uint32_t row) {
    return given->offset + scale_of(given) * given_value(given, column, row);
}

bool given_has_holes(const tuss_heights *given) {
    for (uint32_t row = 0; (given->holes || given->format == TUSS_HEIGHT_FLOAT) && row < given->height; row++)
        for (uint32_t column = 0; column < given->width; column++)
            if (isnan(given_value(given, column, row)))
                return true;
    return false;
}

typedef struct Storing {
    const Heights *heights;
    const tuss_heights *given;
    Area area; /* of `level` */
    uint32_t level;
} Storing;

/* A job takes the rows of a row of tiles, since holes of two rows share a word. */
static Area rows_of_job(Area area, size_t index) {
    uint32_t first = (area.z / HEIGHT_TILE + (uint32_t)index) * HEIGHT_TILE;
    return area_overlap(area, (Area){0, first, UINT32_MAX, first + HEIGHT_TILE});
}

static void run_tile_rows(const tuss_host *host, tuss_job *job, Storing storing) {
    Area area = storing.area;
    if (!area_is_empty(area))
        run_rows(host, job, &storing, DIVIDE_UP(area.end_z, HEIGHT_TILE) - area.z / HEIGHT_TILE, area_size(area));
}

VECTORISED static void store_rows(void *context, size_t index) {
    const Storing *storing = context;
    const Heights heights = *storing->heights;
    const tuss_heights given = *storing->given;
    Area rows = rows_of_job(storing->area, index);
    double factor = scale_of(&given) / heights.scale;
    double shift = (given.offset - heights.offset) / heights.scale;
    for (uint32_t row = rows.z; row < rows.end_z; row++)
        for (uint32_t column = rows.x; column < rows.end_x; column++) {
            double value = shift + factor * given_value(&given, column - storing->area.x, row - storing->area.z);
            uint32_t *holes = &heights.words[height_hole_word_at(heights.field, heights.levels[0], column, row)];
            uint32_t bit = 1u << height_sample_place(column, row) % 32;
            if (isnan(value) != ((*holes & bit) != 0))
                *holes ^= bit;
            if (!isnan(value))
                heights_set(&heights, 0, column, row, (float)MIN(MAX(value, -HEIGHT_CAP), HEIGHT_CAP));
        }
}

VECTORISED static void thin_rows(void *context, size_t index) {
    const Storing *storing = context;
    const Heights heights = *storing->heights;
    uint32_t level = storing->level;
    Area rows = rows_of_job(storing->area, index);
    Area finer = heights_area(&heights, level - 1);
    for (uint32_t row = rows.z; row < rows.end_z; row++)
        for (uint32_t column = rows.x; column < rows.end_x; column++)
            heights_set(
                &heights, level, column, row,
                heights_get(&heights, level - 1, MIN(2 * column, finer.end_x - 1), MIN(2 * row, finer.end_z - 1)));
}

Area heights_kept(const Heights *heights, Area area, uint32_t level) {
    Area all = heights_area(heights, level);
    uint32_t step = 1u << level;
    return (Area){DIVIDE_UP(area.x, step), DIVIDE_UP(area.z, step),
                  area.end_x > heights->field.last_column ? all.end_x : DIVIDE_UP(area.end_x, step),
                  area.end_z > heights->field.last_row ? all.end_z : DIVIDE_UP(area.end_z, step)};
}

static void thin(const tuss_host *host, const Heights *heights, Area area) {
    for (uint32_t level = 1; level < heights->field.level_count; level++)
        run_tile_rows(host, thin_rows, (Storing){heights, NULL, heights_kept(heights, area, level), level});
}

void heights_store(const tuss_host *host, const Heights *heights, uint32_t column, uint32_t row,
                   const tuss_heights *given) {
    Area area = {column, row, column + given->width, row + given->height};
    run_tile_rows(host, store_rows, (Storing){heights, given, area});
    thin(host, heights, area);
}

static void split_on_grid(double metres, int32_t *steps, float *rest) {
    *steps = (int32_t)round(metres / GRID_STEP);
    *rest = (float)(metres - *steps * (double)GRID_STEP);
}

void heights_describe(const tuss_terrain_desc *desc, Heights *heights) {
    const tuss_heights *given = &desc->heights;
    bool is_float = given->format == TUSS_HEIGHT_FLOAT;
    *heights = (Heights){
        .origin = {desc->origin[0], desc->origin[1] + given->offset, desc->origin[2]},
        .spacing = {given_spacing(desc, 0), given_spacing(desc, 1)},
        .scale = is_float ? 1 : scale_of(given),
        .offset = given->offset,
    };
    HeightField *field = &heights->field;
    *field = (HeightField){
        .value_shift = !is_float,
        .spacing_x = (float)heights->spacing[0],
        .spacing_z = (float)heights->spacing[1],
        .scale = (float)heights->scale,
        .bias = given->format == TUSS_HEIGHT_INT16 ? 32768.0f : 0,
        .last_column = given->width - 1,
        .last_row = given->height - 1,
        .level_count = 1,
    };
    while (1u << (field->level_count - 1) < MAX(field->last_column, field->last_row))
        field->level_count++;
    split_on_grid(heights->origin[0], &field->grid_x, &field->grid_offset.x);
    split_on_grid(heights->origin[1], &field->grid_y, &field->grid_offset.y);
    split_on_grid(heights->origin[2], &field->grid_z, &field->grid_offset.z);
    split_on_grid(ANCHOR_CELLS * heights->spacing[0], &field->pitch_x, &field->pitch_rest_x);
    split_on_grid(ANCHOR_CELLS * heights->spacing[1], &field->pitch_z, &field->pitch_rest_z);
}

uint64_t heights_lay_out(const Heights *heights, Area tiles, uint32_t number, uint64_t first_word, HeightLevel *level) {
    uint32_t tile_words = (HEIGHT_TILE_VALUES >> heights->field.value_shift) + (number == 0 ? HEIGHT_HOLE_WORDS : 0);
    uint32_t row_words = (tiles.end_x - tiles.x) * tile_words;
    *level =
        (HeightLevel){(uint32_t)first_word - tiles.z * row_words - tiles.x * tile_words, tile_words, row_words, number};
    return first_word + area_size(tiles) * tile_words;
}

typedef struct Clearing {
    uint32_t *words;
    uint64_t count;
} Clearing;

enum { CLEARED_WORDS = 1 << 20 };

/* Most of the time goes to the system, for fresh pages, and that can be shared out too. */
static void clear_words(void *context, size_t index) {
    const Clearing *clearing = context;
    uint64_t first = (uint64_t)index * CLEARED_WORDS;
    memset(clearing->words + first, 0, MIN(clearing->count - first, CLEARED_WORDS) * sizeof *clearing->words);
}

tuss_result heights_create(const tuss_host *host, const tuss_heights *given, bool has_holes, Heights *heights) {
    uint64_t count = 0;
    for (uint32_t level = 0; level < heights->field.level_count; level++)
        count = heights_lay_out(heights, area_squares(heights_area(heights, level), 0, 0, TILE_SHIFT), level, count,
                                &heights->levels[level]);
    if (!(heights->words = host_allocate(host, count, sizeof *heights->words)))
        return TUSS_ERROR_HOST_MEMORY;
    run_rows(host, clear_words, &(Clearing){heights->words, count}, DIVIDE_UP(count, CLEARED_WORDS), count);

    Area all = heights_area(heights, 0);
    run_tile_rows(host, store_rows, (Storing){heights, given, all});
    if (has_holes)
        TRY(heights_fill_holes(host, heights));
    thin(host, heights, all);
    return TUSS_OK;
}
