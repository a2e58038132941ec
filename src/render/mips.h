/* Makes a texture's mips on the CPU, so that every tier gets the same ones. */
#ifndef RENDER_MIPS_H
#define RENDER_MIPS_H

#include <tussock/material.h>

enum { SRGB_ENCODE_STEPS = 1024 };

typedef struct SrgbTables {
    float linear[256];
    uint8_t encoded[SRGB_ENCODE_STEPS + 1]; /* by the square root of the linear value */
} SrgbTables;

void srgb_tables_fill(SrgbTables *tables);

uint32_t mips_level_count(const tuss_texture_desc *desc);
size_t mips_size(const tuss_texture_desc *desc);

/* Writes every level in turn, the texture's own pixels first. In a cut-out, colours count by their alpha, and
 * transparent texels take those of their surroundings. */
void mips_build(const tuss_texture_desc *desc, const SrgbTables *tables, bool is_cut_out, uint8_t *levels);

enum { MAX_MIPS = 16 };

/* For each level, the share of its area where filtered alpha is at least each value. */
typedef struct AlphaCoverage {
    float shares[MAX_MIPS][256];
} AlphaCoverage;

/* Whether a mask could cut the texture anywhere. */
bool mips_have_alpha(const tuss_texture_desc *desc);
void mips_measure_alpha(const tuss_texture_desc *desc, uint8_t *levels, AlphaCoverage *coverage);

/* The threshold, from 0 to 1, at which a level covers as much as level 0 does at `threshold`. Averaging pulls alpha
 * toward its mean, so with one threshold for all levels, leaves would thin out with distance. */
float mips_matching_threshold(const AlphaCoverage *coverage, uint32_t level, float threshold);

#endif
