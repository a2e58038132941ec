// How shaders reach their data. Weak devices have few storage buffers or none, and no push constants, so a PORTABLE
// shader reads tables from integer textures, and its parameters from an array.
//
//   PARAMETERS(Type)                   declares `parameters`
//   TABLE(binding, Type, name)         declares `Type name(uint index)`
//   WORD_TABLE(binding, name)          declares `uint name(uint index)`
//   VECTOR_TABLE(binding, name)        declares `uvec4 name(uint index)`, for a table of records of several kinds
//   READER(Type, name, table)          declares `Type name(uint first)`, which reads from that vector of such a table
//   OUTPUT_TABLE(binding, Type, name)  declares `void name(uint index, Type record)`
#ifndef GPU_TABLE_GLSL
#define GPU_TABLE_GLSL

#include "record_words.glsl"

#define READER_VECTOR(table, vector) table(first + uint(vector))
#define READER(Type, name, table)                      \
    Type name(uint first) {                            \
        return UNPACK_##Type(READER_VECTOR, table, 0); \
    }

#ifdef PORTABLE

ivec2 table_texel(uint texel) {
    return ivec2(texel % 2048u, texel / 2048u);
}

#define PUSHED_VECTOR(unused, vector) pushed.words[vector]
#define PARAMETERS(Type)                   \
    layout(push_constant) uniform Pushed { \
        uvec4 words[WORDS_##Type / 4];     \
    }                                      \
    pushed;                                \
    Type parameters = UNPACK_##Type(PUSHED_VECTOR, 0, 0);

#define TABLE_VECTOR(table, vector) texelFetch(table, table_texel(first + uint(vector)), 0)
#define TABLE(slot, Type, name)                                \
    layout(binding = slot) uniform usampler2D binding_##slot;  \
    Type name(uint index) {                                    \
        uint first = index * uint(WORDS_##Type / 4);           \
        return UNPACK_##Type(TABLE_VECTOR, binding_##slot, 0); \
    }

#define VECTOR_TABLE(slot, name)                                  \
    layout(binding = slot) uniform usampler2D binding_##slot;     \
    uvec4 name(uint index) {                                      \
        return texelFetch(binding_##slot, table_texel(index), 0); \
    }

#define WORD_TABLE(slot, name)                                                     \
    layout(binding = slot) uniform usampler2D binding_##slot;                      \
    uint name(uint index) {                                                        \
        return texelFetch(binding_##slot, table_texel(index / 4u), 0)[index % 4u]; \
    }

#define OUTPUT_TABLE(slot, Type, name)                                                                    \
    layout(binding = slot, rgba32ui) uniform writeonly uimage2D binding_##slot;                           \
    void name(uint index, Type record) {                                                                  \
        uvec4 vectors[WORDS_##Type / 4];                                                                  \
        PACK_##Type(vectors, 0, record);                                                                  \
        for (int i = 0; i < WORDS_##Type / 4; i++)                                                        \
            imageStore(binding_##slot, table_texel(index *uint(WORDS_##Type / 4) + uint(i)), vectors[i]); \
    }

#else

#define PARAMETERS(Type)                   \
    layout(push_constant) uniform Pushed { \
        Type parameters;                   \
    };

#define TABLE(slot, Type, name)                                            \
    layout(binding = slot, std430) restrict readonly buffer name##_block { \
        Type name##_records[];                                             \
    };                                                                     \
    Type name(uint index) {                                                \
        return name##_records[index];                                      \
    }

#define VECTOR_TABLE(slot, name) TABLE(slot, uvec4, name)
#define WORD_TABLE(slot, name) TABLE(slot, uint, name)

#define OUTPUT_TABLE(slot, Type, name)                                      \
    layout(binding = slot, std430) restrict writeonly buffer name##_block { \
        Type name##_records[];                                              \
    };                                                                      \
    void name(uint index, Type record) {                                    \
        name##_records[index] = record;                                     \
    }

#endif
#endif
