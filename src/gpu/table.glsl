// TABLE(binding, Type, name) declares a GpuTable, and the function `Type name(uint index)` that reads it. WORD_TABLE
// does so for 32-bit words. Weak devices have few storage buffers or none, so there a table is an integer texture.
#ifndef GPU_TABLE_GLSL
#define GPU_TABLE_GLSL

#ifdef PORTABLE

#include "unpack_records.glsl"

uvec4 table_texel(usampler2D table, uint texel) {
    return texelFetch(table, ivec2(texel % 2048u, texel / 2048u), 0);
}

#define TABLE(slot, Type, name)                                                 \
    layout(binding = slot) uniform usampler2D name##_texels;                    \
    Type name(uint index) {                                                     \
        return UNPACK_##Type(name##_texels, index * uint(WORDS_##Type / 4), 0); \
    }

#define WORD_TABLE(slot, name)                                     \
    layout(binding = slot) uniform usampler2D name##_texels;       \
    uint name(uint index) {                                        \
        return table_texel(name##_texels, index / 4u)[index % 4u]; \
    }

#else

#define TABLE(slot, Type, name)                                            \
    layout(binding = slot, std430) restrict readonly buffer name##_block { \
        Type name##_records[];                                             \
    };                                                                     \
    Type name(uint index) {                                                \
        return name##_records[index];                                      \
    }

#define WORD_TABLE(slot, name) TABLE(slot, uint, name)

#endif
#endif
