#include "render/mips.h"

#include "base/host.h"

#include <math.h>
#include <string.h>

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

/* Colours are averaged in linear light, and by their alpha, so that what lies in the holes of a mask does not seep out.
 */
static void filter(Level source, Taps across, Taps down, const SrgbTables *srgb, uint8_t result[4]) {
    float sums[4] = {0};
    float total = 0;
    for (uint32_t y = 0; y < down.count; y++)
        for (uint32_t x = 0; x < across.count; x++) {
            const uint8_t *texel = source.texels + 4 * ((size_t)(down.first + y) * source.width + across.first + x);
            float area = across.weights[x] * down.weights[y];
            float weight = srgb ? area * ((float)texel[3] + 1) : area;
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

void mips_build(const tuss_texture_desc *desc, const SrgbTables *tables, uint8_t *levels) {
    Level source = {levels, desc->width, desc->height};
    memcpy(levels, desc->pixels, 4 * (size_t)desc->width * desc->height);
    while (source.width > 1 || source.height > 1) {
        Level next = {source.texels + 4 * (size_t)source.width * source.height, MAX(source.width / 2, 1),
                      MAX(source.height / 2, 1)};
        for (uint32_t y = 0; y < next.height; y++)
            for (uint32_t x = 0; x < next.width; x++)
                filter(source, taps_for(x, source.width), taps_for(y, source.height), desc->is_data ? NULL : tables,
                       next.texels + 4 * ((size_t)y * next.width + x));
        source = next;
    }
}

bool mips_have_alpha(const tuss_texture_desc *desc) {
    for (size_t i = 0; !desc->is_data && i < (size_t)desc->width * desc->height; i++)
        if (desc->pixels[4 * i + 3] != 255)
            return true;
    return false;
}

void mips_measure_alpha(const tuss_texture_desc *desc, const uint8_t *levels, AlphaCoverage *coverage) {
    for (uint32_t level = 0; level < mips_level_count(desc); level++) {
        size_t texels = (size_t)MAX(desc->width >> level, 1) * MAX(desc->height >> level, 1);
        size_t counts[257] = {0};
        for (size_t i = 0; i < texels; i++, levels += 4)
            counts[levels[3]]++;
        for (size_t alpha = 256; alpha-- > 0;) {
            counts[alpha] += counts[alpha + 1];
            coverage->shares[level][alpha] = (float)counts[alpha] / (float)texels;
        }
    }
}

float mips_matching_threshold(const AlphaCoverage *coverage, uint32_t level, float threshold) {
    int given = (int)ceilf(MIN(threshold, 1) * 255);
    float wanted = coverage->shares[0][given];
    const float *shares = coverage->shares[level];
    int best = given;
    for (int distance = 1; distance < 256; distance++)
        for (int alpha = given - distance; alpha <= given + distance; alpha += 2 * distance)
            if (alpha >= 1 && alpha <= 255 && fabsf(shares[alpha] - wanted) < fabsf(shares[best] - wanted))
                best = alpha;
    return best == given ? threshold : ((float)best - 0.5f) / 255;
}
