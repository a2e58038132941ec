/* Rivers by the stream power law, in the order and with the implicit step of Braun and Willett, "A very efficient O(n),
 * implicit and parallel method to solve the stream power equation", 2013. */
#include "demos/mountains/relief.h"

#include <string.h>

#define VALLEY_FLOOR 0.0f

enum { RAISING_PASSES = 70, SEED = 7 };

typedef struct Routing {
    const Relief *relief;
    const Drainage *drainage;
    uint32_t seed;
} Routing;

/* Always taking the steepest way would line all streams up with the grid, so chance has a say. */
static void route_row(const void *context, uint32_t row) {
    const Routing *routing = context;
    uint32_t side = routing->relief->side;
    const float *heights = routing->relief->heights;
    for (uint32_t column = 0; column < side; column++) {
        uint32_t index = row * side + column;
        uint32_t best = index;
        float steepest = 0;
        float diagonal = 1 / (1 + speckle(index, routing->seed));
        for (uint32_t y = row - (row > 0); y <= row + (row + 1 < side); y++)
            for (uint32_t x = column - (column > 0); x <= column + (column + 1 < side); x++) {
                float drop = (heights[index] - heights[y * side + x]) * (x != column && y != row ? diagonal : 1);
                best = drop > steepest ? y * side + x : best;
                steepest = drop > steepest ? drop : steepest;
            }
        routing->drainage->receivers[index] = best;
    }
}

static void drain(const Relief *relief, const Drainage *drainage, uint32_t seed) {
    for_each_row(relief->side, route_row, &(Routing){relief, drainage, seed});
    uint32_t count = relief->side * relief->side;
    const uint32_t *receivers = drainage->receivers;
    uint8_t *donors = memset(drainage->donors, 0, count);
    float cell = relief_spacing(relief) * relief_spacing(relief);
    for (uint32_t i = 0; i < count; i++) {
        drainage->areas[i] = cell;
        donors[receivers[i]] = (uint8_t)(donors[receivers[i]] + (receivers[i] != i));
    }
    uint32_t listed = 0;
    for (uint32_t source = 0; source < count; source++)
        for (uint32_t at = source; donors[at] == 0; at = receivers[at]) {
            drainage->order[listed++] = at;
            donors[at] = UINT8_MAX;
            if (receivers[at] == at)
                break;
            drainage->areas[receivers[at]] += drainage->areas[at];
            donors[receivers[at]]--;
        }
}

static float distance_between(const Relief *relief, uint32_t one, uint32_t other) {
    uint32_t apart = one > other ? one - other : other - one;
    return relief_spacing(relief) * (apart == 1 || apart == relief->side ? 1 : GLM_SQRT2f);
}

/* A tilted trough that winds, for the first water to follow. It leaves by the southern edge. */
static float first_ground(float x, float z) {
    float middle = 0.5f + 0.16f * sinf(7.5f * z + 0.6f) * (1.2f - z);
    return 260 * (1 - z) + 520 * fabsf(x - middle) + 90 * fractal(7 * x, 7 * z, SEED, 0, 4);
}

/* Lifts every pit to the level at which it spills, by sweeps from the four corners in turn. */
static void flood(Relief *relief, uint32_t outlet) {
    uint32_t side = relief->side;
    float *water = relief->spare;
    for (uint32_t i = 0; i < side * side; i++)
        water[i] = i == outlet ? relief->heights[i] : 1e6f;
    for (uint32_t sweep = 0; sweep < 24; sweep++)
        for (uint32_t row = 0; row < side; row++)
            for (uint32_t column = 0; column < side; column++) {
                uint32_t x = sweep & 1 ? side - 1 - column : column;
                uint32_t y = sweep & 2 ? side - 1 - row : row;
                float *at = water + y * side + x;
                float lowest = fminf(fminf(at[x > 0 ? -1 : 0], at[x + 1 < side]),
                                     fminf(*(y > 0 ? at - side : at), *(y + 1 < side ? at + side : at)));
                float spill = lowest + 0.02f + 0.3f * speckle(y * side + x, SEED);
                *at = fminf(*at, fmaxf(relief->heights[y * side + x], spill));
            }
    memcpy(relief->heights, water, sizeof *water * side * side);
}

/* The land rises fastest in the north. */
static float uplift_at(float x, float z) {
    return (1.25f - 0.75f * z) * (0.3f + 1.4f * fractal(4 * x, 4 * z, SEED + 20, 0, 3));
}

/* The function takes x and z from 0 to 1. */
static void tabulate(uint32_t side, float (*function)(float x, float z), float *values) {
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            values[row * side + column] = function((float)column / (float)side, (float)row / (float)side);
}

void relief_raise(Relief *relief, const Drainage *drainage) {
    uint32_t side = relief->side;
    float *heights = relief->heights;
    float *uplift = relief->spare;
    uint32_t outlet = side * (side - 1) + side / 2;
    tabulate(side, first_ground, heights);
    heights[outlet] = VALLEY_FLOOR;
    flood(relief, outlet);
    tabulate(side, uplift_at, uplift);
    /* At rest, a stream's slope falls with the root of its catchment. No slope stands steeper than its rock allows. */
    for (uint32_t pass = 0; pass < RAISING_PASSES; pass++) {
        drain(relief, drainage, pass < RAISING_PASSES / 2 ? pass : RAISING_PASSES);
        for (uint32_t i = side * side; i-- > 0;) {
            uint32_t at = drainage->order[i];
            uint32_t below = drainage->receivers[at];
            float slope = fminf(230 * uplift[at] / sqrtf(drainage->areas[at]), 0.35f + 0.55f * uplift[at]);
            float run = distance_between(relief, at, below);
            float rested = heights[below] + run * slope;
            if (below != at)
                heights[at] = fmaxf(glm_lerp(heights[at], rested, 0.3f), heights[below] + 0.004f * run);
        }
    }
}

void relief_carve(Relief *relief, const Drainage *drainage, int passes) {
    float *heights = relief->heights;
    float spacing = relief_spacing(relief);
    for (int pass = 0; pass < passes; pass++) {
        drain(relief, drainage, relief->side + (uint32_t)pass);
        memcpy(relief->spare, heights, sizeof *heights * relief->side * relief->side);
        for (uint32_t i = relief->side * relief->side; i-- > 0;) {
            uint32_t at = drainage->order[i];
            uint32_t below = drainage->receivers[at];
            /* Large streams have had their turn on coarser grids. */
            float power = 0.035f * fminf(sqrtf(drainage->areas[at]) / spacing - 1, 9);
            heights[at] = (heights[at] + power * heights[below]) / (1 + power);
        }
    }
}

static void settle_row(const void *context, uint32_t row) {
    const Relief *relief = context;
    uint32_t side = relief->side;
    const float *here = relief->heights + (size_t)row * side;
    const float *north = row > 0 ? here - side : here;
    const float *south = row + 1 < side ? here + side : here;
    for (uint32_t x = 0; x < side; x++) {
        float rise = (north[x] + south[x] + here[x - (x > 0)] + here[x + (x + 1 < side)]) / 4 - here[x];
        float looseness = 0.06f + 0.84f * ease(750, 150, here[x]);
        relief->spare[(size_t)row * side + x] = here[x] + rise * looseness * (rise > 0 ? 1 : 0.35f);
    }
}

void relief_settle(Relief *relief, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        for_each_row(relief->side, settle_row, relief);
        *relief = (Relief){relief->side, relief->spare, relief->heights};
    }
}
