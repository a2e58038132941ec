// What the shaders that list and place a round's items share. The bindings are those of order.c.
#ifndef RENDER_BLEND_LEDGER_GLSL
#define RENDER_BLEND_LEDGER_GLSL

#include "gpu/table.glsl"
#include "shared/blend.h"

layout(local_size_x = BLEND_GROUP_SIZE) in;

layout(constant_id = 0) const uint VARIANT = 0u;

PARAMETERS(BlendParameters)

layout(binding = 0, std430) restrict buffer Work {
    PassCounts counts[CULL_MAX_PASSES];
};

layout(binding = 1, std430) restrict buffer Ledger {
    uint ledger[];
};

layout(binding = 2, std430) restrict buffer Pairs {
    uvec2 pairs[];
};

VECTOR_TABLE(4, geometry_vector)
READER(BlendLevel, blend_level_at, geometry_vector)

void put_entry(uint item, BlendEntry entry) {
    uvec4 words[1];
    PACK_BlendEntry(words, 0, entry);
    for (uint i = 0u; i < BLEND_ENTRY_WORDS; i++)
        ledger[parameters.entries_at + item * BLEND_ENTRY_WORDS + i] = words[0][i];
}

uvec4 entry_vector(uint item) {
    uint at = parameters.entries_at + item * BLEND_ENTRY_WORDS;
    return uvec4(ledger[at], ledger[at + 1u], ledger[at + 2u], ledger[at + 3u]);
}

READER(BlendEntry, entry_at, entry_vector)

#endif
