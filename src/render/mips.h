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

/* Writes every level in turn, the texture's own pixels first. */
void mips_build(const tuss_texture_desc *desc, const SrgbTables *tables, uint8_t *levels);

#endif
