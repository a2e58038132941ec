/* Gives lod_choice.h the CPU's tables and memory. */
#ifndef CULL_CPU_CONTEXT_H
#define CULL_CPU_CONTEXT_H

#include "cull/culler.h"

typedef struct Context {
    const Part *parts;
    const Level *levels;
    uint32_t *words;
    Pick *next_pick;
} Context;

#define CONTEXT Context *context,
#define WITH_CONTEXT context,

static inline Part lod_part(const Context *context, uint index) {
    return context->parts[index];
}

static inline Level lod_level(const Context *context, uint index) {
    return context->levels[index];
}

static inline uint lod_word(const Context *context, uint at) {
    return context->words[at];
}

static inline uint lod_exchange_word(const Context *context, uint at, uint value) {
    uint old = context->words[at];
    context->words[at] = value;
    return old;
}

static inline void lod_set_word(const Context *context, uint at, uint value) {
    context->words[at] = value;
}

static inline uint lod_add_to_word(const Context *context, uint at, uint value) {
    return lod_exchange_word(context, at, context->words[at] + value);
}

static inline void lod_add_pick(Context *context, uint visible, uint batch) {
    *context->next_pick++ = (Pick){visible, batch};
}

#include "cull/lod_choice.h"

static inline Context context_of(const Culler *culler) {
    const tuss_scene *scene = culler->scene;
    return (Context){scene->catalog.parts.records, scene->catalog.levels.records, scene->lod_memory.words.data,
                     culler->cpu.picks.data + culler->cpu.picks.count};
}

#endif
