// Gives lod_choice.h the GPU's tables and memory.
#ifndef CULL_LOD_GLSL
#define CULL_LOD_GLSL

#include "cull/culling.glsl"

layout(binding = 2, std430) restrict buffer LodMemory {
    uint lod_words[];
};

TABLE(8, Part, lod_part)
TABLE(9, Level, lod_level)

#define CONTEXT
#define WITH_CONTEXT

uint lod_word(uint at) {
    return lod_words[at];
}

void lod_set_word(uint at, uint value) {
    lod_words[at] = value;
}

uint lod_exchange_word(uint at, uint value) {
    return atomicExchange(lod_words[at], value);
}

uint lod_add_to_word(uint at, uint value) {
    return atomicAdd(lod_words[at], value);
}

void lod_add_pick(uint visible, uint batch) {
    atomicAdd(work[parameters.item_counts_at + batch], 1u);
    uint at = parameters.picks_at + 2u * atomicAdd(counts[parameters.pass].picks, 1u);
    work[at] = visible;
    work[at + 1u] = batch;
}

#include "cull/lod_choice.h"

#endif
