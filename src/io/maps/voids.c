/* Finds the samples that have no data, and fills them or makes holes of them. All but the first look at the grid works
 * on runs of voids, so its cost follows the voids and not the grid. */
#include "base/platform.h"
#include "io/maps/mosaic.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST_HOLE = 64,      /* samples; a smaller nick in the edge is filled */
    FILL_COLUMNS = 256,      /* to a job */
    SMOOTHING_PASSES = 48,   /* at most */
    SMOOTHING_WORK = 1 << 26 /* samples, over all passes */
};

/* Runs that touch form a region, whose first run speaks for it. */
typedef struct Run {
    uint32_t first, end;
    uint32_t parent;
    bool is_at_edge, is_filled;
    uint64_t samples;
} Run;

typedef struct Row {
    float least, most;
    uint32_t first_run, run_count;
} Row;

typedef struct Mending {
    const Grid *grid;
    Survey *survey;
    uint32_t rows_per_job;
    Row *rows;
    Run *runs;
} Mending;

/* The nearest true samples before and after a void, along one axis. Beyond the grid, a value is NaN. */
typedef struct Bridge {
    int64_t from, to;
    float values[2];
} Bridge;

/* NaN for a void, and beyond the grid. */
static float value_at(const Grid *grid, int64_t column, int64_t row) {
    if (column < 0 || row < 0 || column >= grid->width || row >= grid->height)
        return NAN;
    size_t index = (size_t)row * grid->width + (size_t)column;
    if (grid->format == TUSS_HEIGHT_FLOAT)
        return ((const float *)grid->values)[index];
    uint16_t code = ((const uint16_t *)grid->values)[index];
    if (grid->has_void_code && code == grid->void_code)
        return NAN;
    return grid->format == TUSS_HEIGHT_INT16 ? (float)(int16_t)code : (float)code;
}

static void set_value(const Grid *grid, size_t column, size_t row, float value) {
    size_t index = row * grid->width + column;
    if (grid->format == TUSS_HEIGHT_FLOAT)
        ((float *)grid->values)[index] = value;
    else
        ((uint16_t *)grid->values)[index] = (uint16_t)lrintf(value);
}

/* These two return whether the row has a void. Floats are compared as integers, which compilers will vectorise. */
static bool measure_floats(const int32_t *bits, size_t count, Row *row) {
    int32_t range[2] = {INT32_MAX, INT32_MIN};
    int32_t voids = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t is_void = -((bits[i] & INT32_MAX) > 0x7f800000);
        int32_t order = (bits[i] < 0 ? bits[i] ^ INT32_MAX : bits[i]) & ~is_void;
        range[0] = MIN(range[0], order | (is_void & INT32_MAX));
        range[1] = MAX(range[1], order | (is_void & INT32_MIN));
        voids |= is_void;
    }
    for (int i = 0; i < 2; i++)
        range[i] ^= range[i] < 0 ? INT32_MAX : 0;
    memcpy(&row->least, &range[0], sizeof row->least);
    memcpy(&row->most, &range[1], sizeof row->most);
    return voids;
}

static bool measure_codes(const Grid *grid, const uint16_t *codes, Row *row) {
    uint16_t bias = grid->format == TUSS_HEIGHT_INT16 ? 1 << 15 : 0;
    uint16_t can_be_void = grid->has_void_code ? UINT16_MAX : 0;
    uint16_t least = UINT16_MAX;
    uint16_t most = 0;
    uint16_t voids = 0;
    for (size_t i = 0; i < grid->width; i++) {
        uint16_t is_void = codes[i] == grid->void_code ? can_be_void : 0;
        uint16_t high = (uint16_t)((codes[i] ^ bias) | is_void);
        uint16_t low = (uint16_t)((codes[i] ^ bias) & ~is_void);
        least = MIN(least, high);
        most = MAX(most, low);
        voids |= is_void;
    }
    row->least = least <= most ? (float)(least - bias) : NAN;
    row->most = least <= most ? (float)(most - bias) : NAN;
    return voids;
}

/* Only counts them if `runs` is NULL. */
static uint32_t list_runs(const Grid *grid, uint32_t row, Run *runs) {
    uint32_t count = 0;
    for (uint32_t column = 0; column < grid->width; column++) {
        uint32_t first = column;
        while (column < grid->width && isnan(value_at(grid, column, row)))
            column++;
        bool is_at_edge = first == 0 || column == grid->width || row == 0 || row == grid->height - 1;
        if (column > first && runs)
            runs[count] = (Run){.first = first, .end = column, .is_at_edge = is_at_edge, .samples = column - first};
        count += column > first;
    }
    return count;
}

VECTORISED static void measure_job(void *context, size_t job) {
    const Mending *mending = context;
    const Grid *grid = mending->grid;
    for (size_t y = job * mending->rows_per_job; y < MIN((job + 1) * mending->rows_per_job, grid->height); y++) {
        const void *values = (const char *)grid->values + y * grid->width * grid_sample_size(grid);
        Row *row = &mending->rows[y];
        bool has_void = grid->format == TUSS_HEIGHT_FLOAT ? measure_floats(values, grid->width, row)
                                                          : measure_codes(grid, values, row);
        row->run_count = has_void ? list_runs(grid, (uint32_t)y, NULL) : 0;
    }
}

static void list_job(void *context, size_t job) {
    const Mending *mending = context;
    const Grid *grid = mending->grid;
    for (size_t y = job * mending->rows_per_job; y < MIN((job + 1) * mending->rows_per_job, grid->height); y++)
        if (mending->rows[y].run_count)
            list_runs(grid, (uint32_t)y, mending->runs + mending->rows[y].first_run);
}

static Run *region_of(Run *runs, uint32_t index) {
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return &runs[index];
}

static void unite(Run *one, Run *other) {
    Run *earlier = MIN(one, other);
    Run *later = MAX(one, other);
    if (earlier == later)
        return;
    later->parent = earlier->parent;
    earlier->samples += later->samples;
    earlier->is_at_edge |= later->is_at_edge;
}

static void find_regions(const Mending *mending, uint32_t run_count) {
    Run *runs = mending->runs;
    for (uint32_t i = 0; i < run_count; i++)
        runs[i].parent = i;
    for (const Row *row = mending->rows + 1; row < mending->rows + mending->grid->height; row++) {
        uint32_t above = row[-1].first_run;
        uint32_t below = row->first_run;
        while (above < row->first_run && below < row->first_run + row->run_count) {
            if (runs[above].first < runs[below].end && runs[below].first < runs[above].end)
                unite(region_of(runs, above), region_of(runs, below));
            if (runs[above].end < runs[below].end)
                above++;
            else
                below++;
        }
    }
}

/* A void of half a tile is a missing tile, even with others all round it. */
static void judge_regions(const Mending *mending, const Mosaic *mosaic, uint32_t run_count, tuss_voids policy) {
    uint64_t tile = UINT64_MAX;
    for (size_t i = 0; i < mosaic->rasters.count; i++)
        tile = MIN(tile, (uint64_t)mosaic->rasters.data[i].width * mosaic->rasters.data[i].height);
    for (uint32_t i = 0; i < run_count; i++) {
        const Run *region = region_of(mending->runs, i);
        bool is_outside = region->samples >= SMALLEST_HOLE && (region->is_at_edge || region->samples >= tile / 2);
        Run *run = &mending->runs[i];
        run->is_filled = policy == TUSS_VOIDS_AUTO ? !is_outside : policy == TUSS_VOIDS_FILL;
        *(run->is_filled ? &mending->survey->filled_samples : &mending->survey->hole_samples) += run->end - run->first;
    }
}

static void mark_job(void *context, size_t job) {
    const Mending *mending = context;
    const Grid *grid = mending->grid;
    for (size_t y = job * mending->rows_per_job; y < MIN((job + 1) * mending->rows_per_job, grid->height); y++) {
        uint8_t *holes = memset(mending->survey->holes + y * grid->width, 0, grid->width);
        const Run *runs = mending->runs + mending->rows[y].first_run;
        for (const Run *run = runs; run < runs + mending->rows[y].run_count; run++)
            memset(holes + run->first, !run->is_filled, run->end - run->first);
    }
}

/* Weighs the four nearest true samples by their nearness, which keeps a plane as it is, and never overshoots. */
static float interpolate(const Bridge bridges[2], const int64_t at[2], double fallback) {
    double sum = 0;
    double weights = 0;
    for (int axis = 0; axis < 2; axis++) {
        const Bridge *bridge = &bridges[axis];
        const int64_t distances[] = {at[axis] - bridge->from, bridge->to - at[axis]};
        for (int side = 0; side < 2; side++)
            if (!isnan(bridge->values[side])) {
                sum += bridge->values[side] / (double)distances[side];
                weights += 1 / (double)distances[side];
            }
    }
    return (float)(weights > 0 ? sum / weights : fallback);
}

/* From the topmost void of a column's stretch. */
static Bridge bridge_down(const Grid *grid, int64_t column, int64_t row) {
    Bridge bridge = {.from = row - 1, .to = row + 1};
    while (bridge.to < grid->height && isnan(value_at(grid, column, bridge.to)))
        bridge.to++;
    bridge.values[0] = value_at(grid, column, bridge.from);
    bridge.values[1] = value_at(grid, column, bridge.to);
    return bridge;
}

/* Outside its own columns it reads only true samples, which no job writes. */
static void fill_job(void *context, size_t job) {
    const Mending *mending = context;
    const Grid *grid = mending->grid;
    int64_t left = (int64_t)job * FILL_COLUMNS;
    Bridge downs[FILL_COLUMNS] = {0};
    for (int64_t y = 0; y < grid->height; y++) {
        const Run *run = mending->runs + mending->rows[y].first_run;
        const Run *end = run + mending->rows[y].run_count;
        for (size_t count = mending->rows[y].run_count; count > 1; count -= count / 2)
            run += run[count / 2].first <= left ? count / 2 : 0;
        for (; run < end && run->first < left + FILL_COLUMNS; run++) {
            int64_t before = (int64_t)run->first - 1;
            Bridge across = {before, run->end, {value_at(grid, before, y), value_at(grid, run->end, y)}};
            for (int64_t x = MAX(run->first, left); run->is_filled && x < MIN(run->end, left + FILL_COLUMNS); x++) {
                Bridge *down = &downs[x - left];
                if (down->to <= y)
                    *down = bridge_down(grid, x, y);
                float value =
                    interpolate((const Bridge[]){across, *down}, (const int64_t[]){x, y}, mending->survey->least);
                set_value(grid, (size_t)x, (size_t)y, value);
            }
        }
    }
}

/* Gauss-Seidel on Laplace's equation, which wipes out the streaks that run in from the rim. No hole borders on these
 * runs, so every neighbour has a value. */
static void smooth(const Mending *mending) {
    Grid grid = *mending->grid;
    grid.has_void_code = false;
    for (int64_t y = 0; y < grid.height; y++) {
        const Run *runs = mending->runs + mending->rows[y].first_run;
        for (const Run *run = runs; run < runs + mending->rows[y].run_count; run++)
            for (int64_t x = run->first; run->is_filled && x < run->end; x++) {
                float sum = value_at(&grid, x - 1, y) + value_at(&grid, x + 1, y) + value_at(&grid, x, y - 1) +
                            value_at(&grid, x, y + 1);
                if (!isnan(sum))
                    set_value(&grid, (size_t)x, (size_t)y, sum / 4);
            }
    }
}

static tuss_result mend(Mending *mending, Mosaic *mosaic, tuss_voids policy) {
    const tuss_host *host = mosaic->verdict.host;
    const Grid *grid = mending->grid;
    Survey *survey = mending->survey;
    size_t jobs = DIVIDE_UP(grid->height, mending->rows_per_job);
    host_run_jobs(host, measure_job, mending, jobs);
    uint32_t run_count = 0;
    for (Row *row = mending->rows; row < mending->rows + grid->height; row++) {
        survey->least = fmin(survey->least, row->least);
        survey->most = fmax(survey->most, row->most);
        row->first_run = run_count;
        run_count += row->run_count;
    }
    if (survey->least > survey->most)
        return RASTER_FAIL(mosaic->rasters.data, TUSS_ERROR_FORMAT, "every sample is marked as having no data");
    if (run_count == 0)
        return TUSS_OK;
    mending->runs = host_allocate(host, run_count, sizeof(Run));
    if (!mending->runs)
        return TUSS_ERROR_HOST_MEMORY;
    host_run_jobs(host, list_job, mending, jobs);
    find_regions(mending, run_count);
    judge_regions(mending, mosaic, run_count, policy);
    if (survey->filled_samples) {
        host_run_jobs(host, fill_job, mending, DIVIDE_UP(grid->width, FILL_COLUMNS));
        for (uint64_t pass = 0; pass < MIN(SMOOTHING_PASSES, SMOOTHING_WORK / survey->filled_samples); pass++)
            smooth(mending);
    }
    if (survey->hole_samples) {
        survey->holes = host_allocate(host, grid->height, grid->width);
        if (!survey->holes)
            return TUSS_ERROR_HOST_MEMORY;
        host_run_jobs(host, mark_job, mending, jobs);
    }
    return TUSS_OK;
}

tuss_result mosaic_mend(Mosaic *mosaic, tuss_voids policy, Survey *survey) {
    const tuss_host *host = mosaic->verdict.host;
    *survey = (Survey){.least = INFINITY, .most = -INFINITY};
    Mending mending = {.grid = &mosaic->grid,
                       .survey = survey,
                       .rows_per_job = SAMPLES_PER_JOB / mosaic->grid.width,
                       .rows = host_allocate(host, mosaic->grid.height, sizeof(Row))};
    tuss_result result = mending.rows ? mend(&mending, mosaic, policy) : TUSS_ERROR_HOST_MEMORY;
    host_free(host, mending.rows);
    host_free(host, mending.runs);
    return result;
}
