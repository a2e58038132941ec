#include "render/mips.h"

#include "base/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES_A_TEXEL = 16, SAMPLE_LIMIT = 1 << 16 };

/* Of a transparent texel, where an opaque one has 255. It counts only among its own kind. */
#define HOLE_WEIGHT 0.001f

/* The source texels under one texel of the next level. A side of odd length has three, which share its area exactly. */
typedef struct Taps {
    uint32_t first, count;
    float weights[3];
} Taps;

typedef struct Level {
    uint8_t *texels;
    uint32_t width, height;
} Level;

void srgb_tables_fill(SrgbTables *tables) {
    for (int i = 0; i < 256; i++) {
        float encoded = (float)i / 255;
        tables->linear[i] = encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
    }
    int encoded = 0;
    for (int i = 0; i <= SRGB_ENCODE_STEPS; i++) {
        float root = (float)i / SRGB_ENCODE_STEPS;
        while (encoded < 255 && root * root > (tables->linear[encoded] + tables->linear[encoded + 1]) / 2)
            encoded++;
        tables->encoded[i] = (uint8_t)encoded;
    }
}

uint32_t mips_level_count(const tuss_texture_desc *desc) {
    uint32_t count = 1;
    while (MAX(desc->width, desc->height) >> count)
        count++;
    return count;
}

size_t mips_size(const tuss_texture_desc *desc) {
    size_t size = 0;
    for (uint32_t level = 0; level < mips_level_count(desc); level++)
        size += 4 * (size_t)MAX(desc->width >> level, 1) * MAX(desc->height >> level, 1);
    return size;
}

static Taps taps_for(uint32_t texel, uint32_t source_size) {
    if (source_size == 1)
        return (Taps){0, 1, {1}};
    if (source_size % 2 == 0)
        return (Taps){2 * texel, 2, {0.5f, 0.5f}};
    uint32_t size = source_size / 2;
    float share = 1 / (float)source_size;
    return (Taps){2 * texel, 3, {(float)(size - texel) * share, (float)size * share, (float)(texel + 1) * share}};
}

/* Colours are averaged in linear light. */
static void filter(Level source, Taps across, Taps down, const SrgbTables *srgb, bool is_cut_out, uint8_t result[4]) {
    float sums[4] = {0};
    float total = 0;
    for (uint32_t y = 0; y < down.count; y++)
        for (uint32_t x = 0; x < across.count; x++) {
            const uint8_t *texel = source.texels + 4 * ((size_t)(down.first + y) * source.width + across.first + x);
            float area = across.weights[x] * down.weights[y];
            float weight = is_cut_out ? area * ((float)texel[3] + HOLE_WEIGHT) : area;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += weight * (srgb ? srgb->linear[texel[channel]] : (float)texel[channel]);
            sums[3] += area * (float)texel[3];
            total += weight;
        }
    for (int channel = 0; channel < 3; channel++) {
        float mean = sums[channel] / total;
        result[channel] =
            (uint8_t)(srgb ? srgb->encoded[(int)(sqrtf(mean) * SRGB_ENCODE_STEPS + 0.49f)] : (int)(mean + 0.49f));
    }
    result[3] = (uint8_t)(sums[3] + 0.49f);
}

static Level level_below(Level level) {
    return (Level){level.texels + 4 * (size_t)level.width * level.height, MAX(level.width / 2, 1),
                   MAX(level.height / 2, 1)};
}

static uint8_t *texel_at(Level level, uint32_t x, uint32_t y) {
    return level.texels + 4 * ((size_t)MIN(y, level.height - 1) * level.width + MIN(x, level.width - 1));
}

/* From the texels around it that have a colour of their own, else from the coarser level. */
static void fill_hole(Level level, Level coarser, uint32_t x, uint32_t y) {
    uint32_t sums[4] = {0};
    for (uint32_t row = MAX(y, 1) - 1; row <= y + 1; row++)
        for (uint32_t column = MAX(x, 1) - 1; column <= x + 1; column++) {
            const uint8_t *texel = texel_at(level, column, row);
            if (texel[3] == 0)
                continue;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (uint32_t)texel[channel] * texel[3];
            sums[3] += texel[3];
        }
    for (int channel = 0; channel < 3; channel++)
        texel_at(level, x, y)[channel] =
            (uint8_t)(sums[3] ? (sums[channel] + sums[3] / 2) / sums[3] : texel_at(coarser, x / 2, y / 2)[channel]);
}

/* Filtering reaches past a cut-out's edge, so holes are filled on the way back from the coarsest level: the pull and
 * push of Gortler et al., "The Lumigraph", 1996. */
static void build_below(Level source, const SrgbTables *srgb, bool is_cut_out) {
    if (source.width == 1 && source.height == 1)
        return;
    Level next = level_below(source);
    for (uint32_t y = 0; y < next.height; y++)
        for (uint32_t x = 0; x < next.width; x++)
            filter(source, taps_for(x, source.width), taps_for(y, source.height), srgb, is_cut_out,
                   texel_at(next, x, y));
    build_below(next, srgb, is_cut_out);
    for (uint32_t y = 0; is_cut_out && y < source.height; y++)
        for (uint32_t x = 0; x < source.width; x++)
            if (texel_at(source, x, y)[3] == 0)
                fill_hole(source, next, x, y);
}

void mips_build(const tuss_texture_desc *desc, const SrgbTables *tables, bool is_cut_out, uint8_t *levels) {
    memcpy(levels, desc->pixels, 4 * (size_t)desc->width * desc->height);
    build_below((Level){levels, desc->width, desc->height}, desc->is_data ? NULL : tables, is_cut_out);
}

bool mips_have_alpha(const tuss_texture_desc *desc) {
    for (size_t i = 0; !desc->is_data && i < (size_t)desc->width * desc->height; i++)
        if (desc->pixels[4 * i + 3] != 255)
            return true;
    return false;
}

/* As a sampler gives it. `u` and `v` run from 0 to 1. */
static float filter_alpha(Level level, double u, double v) {
    double x = MAX(u * level.width - 0.5, 0);
    double y = MAX(v * level.height - 0.5, 0);
    uint32_t column = (uint32_t)x;
    uint32_t row = (uint32_t)y;
    double rows[2];
    for (uint32_t i = 0; i < 2; i++) {
        int left = texel_at(level, column, row + i)[3];
        rows[i] = left + (texel_at(level, column + 1, row + i)[3] - left) * (x - column);
    }
    return (float)(rows[0] + (rows[1] - rows[0]) * (y - row));
}

/* Between texels alpha is nearer to its mean than at them, so the texels alone would misjudge thin shapes by a third.
 * The samples go down the texture in order, and across it by the golden ratio. */
static void measure_level(Level level, float shares[256]) {
    size_t samples = MIN((size_t)level.width * level.height * SAMPLES_A_TEXEL, SAMPLE_LIMIT);
    size_t counts[257] = {0};
    for (size_t i = 0; i < samples; i++) {
        double across = (uint32_t)(i * 0x9e3779b9u) * 0x1p-32;
        counts[(int)filter_alpha(level, across, ((double)i + 0.5) / (double)samples)]++;
    }
    for (size_t alpha = 256; alpha-- > 0;) {
        counts[alpha] += counts[alpha + 1];
        shares[alpha] = (float)counts[alpha] / (float)samples;
    }
}

void mips_measure_alpha(const tuss_texture_desc *desc, uint8_t *levels, AlphaCoverage *coverage) {
    Level level = {.width = desc->width, .height = desc->height};
    level.texels = levels;
    for (uint32_t i = 0; i < mips_level_count(desc); i++, level = level_below(level))
        measure_level(level, coverage->shares[i]);
}

/* Moving the threshold also shifts the cut through the map's own smooth ramps. Each texel of those that changes sides
 * must buy this many texels of mended coverage. */
#define MOVE_COST 2.0f

float mips_matching_threshold(const AlphaCoverage *coverage, uint32_t level, float threshold) {
    int given = (int)MAX(roundf(MIN(threshold, 1) * 255), 1);
    float wanted = coverage->shares[0][given];
    const float *shares = coverage->shares[level];
    int best = given;
    float least_cost = fabsf(shares[given] - wanted);
    for (int alpha = 1; alpha <= 255; alpha++) {
        float cost = fabsf(shares[alpha] - wanted) + MOVE_COST * fabsf(coverage->shares[0][alpha] - wanted);
        if (cost < least_cost || (cost == least_cost && abs(alpha - given) < abs(best - given)))
            best = alpha;
        least_cost = MIN(cost, least_cost);
    }
    return best == given ? threshold : (float)best / 255;
}
