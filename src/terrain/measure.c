/* Measures a node a square at a time. A square's samples are copied into floats, so that its loops can be vectorised.
 */
#include "terrain/measure.h"

#include "base/platform.h"

enum { CELLS = 32, SAMPLES = CELLS + 1 };

/* What lies past the field's edge repeats the edge, and has no width. */
typedef struct Square {
    uint32_t level, column, row;
    uint32_t columns[SAMPLES], rows[SAMPLES]; /* where its samples are on level 0 */
    float values[SAMPLES][SAMPLES];
    float deviations[SAMPLES][SAMPLES]; /* from the level that it was last compared with */
} Square;

static void gather(const Heights *heights, Square *square) {
    const HeightField field = heights->field;
    const HeightLevel level = heights->levels[square->level];
    Area all = heights_area(heights, square->level);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        square->columns[i] = MIN((square->column + i) << square->level, field.last_column);
        square->rows[i] = MIN((square->row + i) << square->level, field.last_row);
    }
    for (uint32_t z = 0; z < SAMPLES; z++)
        for (uint32_t x = 0; x < SAMPLES; x++)
            square->values[z][x] = height_sample(heights->words, field, level, MIN(square->column + x, all.end_x - 1),
                                                 MIN(square->row + z, all.end_z - 1));
}

static void bound_blocks(const Heights *heights, const Square *square, Measures *measures) {
    Area all = heights_area(heights, square->level);
    for (uint32_t z = 0; z < CELLS && square->row + z + 1 < all.end_z; z += HEIGHT_BLOCK) {
        float lows[SAMPLES];
        float highs[SAMPLES];
        memcpy(lows, square->values[z], sizeof lows);
        memcpy(highs, square->values[z], sizeof highs);
        for (uint32_t row = z + 1; row <= z + HEIGHT_BLOCK; row++)
            for (uint32_t x = 0; x < SAMPLES; x++) {
                lows[x] = smaller(lows[x], square->values[row][x]);
                highs[x] = larger(highs[x], square->values[row][x]);
            }
        for (uint32_t x = 0; x < CELLS && square->column + x + 1 < all.end_x; x += HEIGHT_BLOCK) {
            float low = lows[x];
            float high = highs[x];
            for (uint32_t column = x + 1; column <= x + HEIGHT_BLOCK; column++) {
                low = smaller(low, lows[column]);
                high = larger(high, highs[column]);
            }
            uint32_t tile = height_tile_at(heights->levels[square->level], square->column + x, square->row + z);
            heights_put(heights, tile, height_bounds_place(x, z), low);
            heights_put(heights, tile, height_bounds_place(x, z) + 1, high);
            measures->low = smaller(measures->low, low * heights->field.scale);
            measures->high = larger(measures->high, high * heights->field.scale);
        }
    }
}

/* The first sample of the coarse cell, `step` samples wide, that holds sample `i`. */
static inline uint32_t coarse_start(uint32_t i, uint32_t step) {
    return MIN(i & ~(step - 1), CELLS - step);
}

static float share_of_coarse_cell(const uint32_t places[SAMPLES], uint32_t i, uint32_t step) {
    uint32_t start = coarse_start(i, step);
    return (float)(places[i] - places[start]) / (float)MAX(places[start + step] - places[start], 1);
}

/* Returns the greatest deviation from the triangles between every `step`-th sample. */
static float compare(Square *restrict square, uint32_t step) {
    float across[SAMPLES];
    float corners[4][SAMPLES];
    float greatest[SAMPLES] = {0};
    for (uint32_t x = 0; x < SAMPLES; x++)
        across[x] = share_of_coarse_cell(square->columns, x, step);
    for (uint32_t z = 0; z < SAMPLES; z++) {
        for (uint32_t x = 0; z == coarse_start(z, step) && x < SAMPLES; x++)
            for (uint32_t corner = 0; corner < 4; corner++)
                corners[corner][x] = square->values[z + corner / 2 * step][coarse_start(x, step) + corner % 2 * step];
        float down = share_of_coarse_cell(square->rows, z, step);
        for (uint32_t x = 0; x < SAMPLES; x++) {
            float4 cell = make4(corners[0][x], corners[1][x], corners[2][x], corners[3][x]);
            square->deviations[z][x] = square->values[z][x] - cell.x - height_rise(cell, across[x], down);
            greatest[x] = larger(greatest[x], fabsf(square->deviations[z][x]));
        }
    }
    for (uint32_t x = 1; x < SAMPLES; x++)
        greatest[0] = larger(greatest[0], greatest[x]);
    return greatest[0];
}

static float deviation_at(const Square *square, bool runs_along_z, uint32_t along, uint32_t inward) {
    return runs_along_z ? square->deviations[along][inward] : square->deviations[inward][along];
}

/* Stitching moves each odd vertex of an edge onto the one before it. The surface changes most where that vertex was, or
 * where one of its triangles' sides now crosses where another lay. This needs the deviations from the parent. */
static float seam_along(const Square *square, bool runs_along_z, bool is_far_edge) {
    uint32_t edge = is_far_edge ? CELLS : 0;
    uint32_t inner = is_far_edge ? CELLS - 1 : 1;
    float greatest = 0;
    for (uint32_t odd = 1; odd < CELLS; odd += 2) {
        uint32_t later = is_far_edge ? odd : odd + 1;
        float own = deviation_at(square, runs_along_z, odd, edge);
        float step =
            deviation_at(square, runs_along_z, later, inner) - deviation_at(square, runs_along_z, later - 1, inner);
        greatest = larger(greatest, larger(fabsf(own), fabsf(step - own) / 2));
    }
    return greatest;
}

static void find_holes(const Heights *heights, Area samples, Measures *measures) {
    for (uint32_t row = samples.z; row < samples.end_z; row++)
        for (uint32_t column = samples.x; column < samples.end_x; column += HEIGHT_TILE) {
            uint32_t all = (1u << MIN(samples.end_x - column, HEIGHT_TILE)) - 1;
            uint32_t word = heights->words[height_hole_word_at(heights->field, heights->levels[0], column, row)];
            uint32_t holes = word >> height_sample_place(column, row) % 32 & all;
            measures->has_holes |= holes != 0;
            measures->has_ground |= holes != all;
        }
}

VECTORISED Measures measure_node(const Heights *heights, uint32_t patch_shift, PatchPlace place) {
    uint32_t side = 1u << patch_shift;
    Area node = {place.x * side, place.z * side, (place.x + 1) * side + 1, (place.z + 1) * side + 1};
    Area samples = area_overlap(node, heights_area(heights, place.level));
    uint32_t seam_column = node.x + place.x % 2 * (side - CELLS);
    uint32_t seam_row = node.z + place.z % 2 * (side - CELLS);
    float scale = heights->field.scale;

    Measures measures = {.low = INFINITY, .high = -INFINITY};
    Square square;
    square.level = place.level;
    for (square.row = samples.z; square.row + 1 < samples.end_z; square.row += CELLS)
        for (square.column = samples.x; square.column + 1 < samples.end_x; square.column += CELLS) {
            gather(heights, &square);
            bound_blocks(heights, &square, &measures);
            for (uint32_t up = MEASURED_LEVELS; up-- > 0;)
                measures.deviations[up] = larger(measures.deviations[up], scale * compare(&square, 2u << up));
            if (square.column == seam_column)
                measures.seam = larger(measures.seam, scale * seam_along(&square, true, place.x % 2));
            if (square.row == seam_row)
                measures.seam = larger(measures.seam, scale * seam_along(&square, false, place.z % 2));
        }
    if (place.level == 0)
        find_holes(heights, samples, &measures);
    return measures;
}
