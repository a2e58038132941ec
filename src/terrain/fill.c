/* Fills holes by the pull and push of Gortler et al., "The Lumigraph", 1996: means of what is there go up a pyramid,
 * and come down again into what is not. */
#include "terrain/heights.h"

/* NaN is a hole. Without `values`, it is the heights' own level 0. */
typedef struct Grid {
    const Heights *heights;
    float *values;
    uint32_t width, height;
} Grid;

typedef struct Pair {
    Grid fine, coarse;
} Pair;

static float value_at(const Grid *grid, uint32_t x, uint32_t z) {
    x = MIN(x, grid->width - 1);
    z = MIN(z, grid->height - 1);
    if (grid->values)
        return grid->values[(size_t)z * grid->width + x];
    return heights_is_hole(grid->heights, x, z) ? NAN : heights_get(grid->heights, 0, x, z);
}

static float mean_of(const Grid *grid, Area area) {
    float sum = 0;
    float count = 0;
    for (uint32_t z = area.z; z < area.end_z; z++)
        for (uint32_t x = area.x; x < area.end_x; x++) {
            float value = value_at(grid, x, z);
            sum += isnan(value) ? 0 : value;
            count += isnan(value) ? 0 : 1.0f;
        }
    return count > 0 ? sum / count : NAN;
}

/* Where a value has nothing under it, it looks around, so that the rim of a hole is filled from close by. */
static void pull_row(void *context, size_t index) {
    const Pair *pair = context;
    uint32_t z = (uint32_t)index;
    for (uint32_t x = 0; x < pair->coarse.width; x++) {
        Area under = {2 * x, 2 * z, 2 * x + 2, 2 * z + 2};
        float mean = mean_of(&pair->fine, under);
        pair->coarse.values[index * pair->coarse.width + x] =
            isnan(mean) ? mean_of(&pair->fine, area_squares(under, 1, 1, 0)) : mean;
    }
}

/* The coarse value that is the next nearest to a fine one. */
static uint32_t next_nearest(uint32_t fine) {
    return fine % 2 == 1 ? fine / 2 + 1 : fine / 2 - MIN(fine / 2, 1);
}

static float pushed(const Grid *coarse, uint32_t x, uint32_t z) {
    float nearest = value_at(coarse, x / 2, z / 2);
    float beside = value_at(coarse, next_nearest(x), z / 2) - nearest;
    float beyond = value_at(coarse, x / 2, next_nearest(z)) - nearest;
    return nearest + (beside + beyond) / 4;
}

static void push_row(void *context, size_t index) {
    const Pair *pair = context;
    const Grid *fine = &pair->fine;
    uint32_t z = (uint32_t)index;
    for (uint32_t x = 0; x < fine->width; x++) {
        if (!isnan(value_at(fine, x, z)))
            continue;
        if (fine->values)
            fine->values[index * fine->width + x] = pushed(&pair->coarse, x, z);
        else
            heights_set(fine->heights, 0, x, z, pushed(&pair->coarse, x, z));
    }
}

static tuss_result fill(const tuss_host *host, Grid grid) {
    uint64_t samples = (uint64_t)grid.width * grid.height;
    if (samples == 1 && grid.values) {
        grid.values[0] = isnan(grid.values[0]) ? 0 : grid.values[0];
        return TUSS_OK;
    }
    Pair pair = {grid, {.width = DIVIDE_UP(grid.width, 2), .height = DIVIDE_UP(grid.height, 2)}};
    if (!(pair.coarse.values = host_allocate(host, (size_t)pair.coarse.width * pair.coarse.height, sizeof(float))))
        return TUSS_ERROR_HOST_MEMORY;
    run_rows(host, pull_row, &pair, pair.coarse.height, samples);
    tuss_result result = fill(host, pair.coarse);
    if (result == TUSS_OK)
        run_rows(host, push_row, &pair, grid.height, samples);
    host_free(host, pair.coarse.values);
    return result;
}

tuss_result heights_fill_holes(const tuss_host *host, const Heights *heights) {
    Area all = heights_area(heights, 0);
    return fill(host, (Grid){heights, NULL, all.end_x, all.end_z});
}
