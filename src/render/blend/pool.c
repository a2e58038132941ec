/* A draw can bind the tables of only one effect. So that the parts of several can be drawn in one order, their tables
 * are copied into a single pair. */
#include "render/renderer.h"

#include <string.h>

static size_t count_vectors(const GpuTable *table) {
    return table->count * table->record_size / sizeof(float4);
}

static PoolPlace *place_of(const Blend *blend, uint32_t slot) {
    return (PoolPlace *)blend->pool[0].records + slot;
}

static const Effect *blended_effect(const tuss_renderer *renderer, size_t index) {
    return renderer->effects.data[renderer->blend.effects.data[index]].effect;
}

static void copy_vectors(GpuTable *pool, size_t start, const GpuTable *source, size_t first, size_t end) {
    if (first < end)
        memcpy(gpu_table_put(pool, start + first, end - first), (const float4 *)source->records + first,
               (end - first) * sizeof(float4));
}

/* Gives the sizes of the pair, in vectors. */
static bool can_pool(const tuss_renderer *renderer, uint64_t sizes[EFFECT_TABLES]) {
    size_t count = renderer->blend.effects.count;
    for (size_t i = 0; i < count && count > 1; i++) {
        const Effect *effect = blended_effect(renderer, i);
        if (!effect->sources[0] || effect->kind != blended_effect(renderer, 0)->kind)
            return false;
        for (size_t table = 0; table < EFFECT_TABLES; table++)
            sizes[table] += count_vectors(effect->sources[table]);
    }
    return count > 1 && MAX(sizes[0], sizes[1]) * sizeof(float4) <= renderer->device->limits.binding_bytes;
}

tuss_result pool_fill(tuss_renderer *renderer) {
    Blend *blend = &renderer->blend;
    uint64_t sizes[EFFECT_TABLES] = {renderer->effects.count};
    blend->is_pooled = can_pool(renderer, sizes);
    for (size_t table = 0; table < EFFECT_TABLES; table++) {
        gpu_table_free(renderer->device, &blend->pool[table]);
        TRY(gpu_table_reserve(renderer->device, &blend->pool[table], blend->is_pooled ? sizes[table] : 0));
    }
    if (!blend->is_pooled)
        return TUSS_OK;
    gpu_table_append(&blend->pool[0], renderer->effects.count);
    for (size_t i = 0; i < blend->effects.count; i++) {
        const GpuTable *const *sources = blended_effect(renderer, i)->sources;
        *place_of(blend, blend->effects.data[i]) =
            (PoolPlace){(uint32_t)blend->pool[0].count, (uint32_t)blend->pool[1].count,
                        (uint32_t)count_vectors(sources[0]), (uint32_t)count_vectors(sources[1])};
        for (size_t table = 0; table < EFFECT_TABLES; table++)
            copy_vectors(&blend->pool[table], blend->pool[table].count, sources[table], 0,
                         count_vectors(sources[table]));
    }
    return TUSS_OK;
}

static void copy_changes(GpuTable *pool, size_t start, const GpuTable *source) {
    const size_t vectors = GPU_TABLE_CHUNK / sizeof(float4);
    for (size_t chunk = source->first_chunk; chunk < source->end_chunk; chunk++)
        if (source->changed.data[chunk / 64] >> chunk % 64 & 1)
            copy_vectors(pool, start, source, chunk * vectors, MIN((chunk + 1) * vectors, count_vectors(source)));
}

void pool_follow(tuss_renderer *renderer, const Effect *effect) {
    Blend *blend = &renderer->blend;
    for (size_t i = 0; i < blend->effects.count && blend->is_pooled && !blend->is_stale; i++) {
        if (blended_effect(renderer, i) != effect)
            continue;
        PoolPlace place = *place_of(blend, blend->effects.data[i]);
        blend->is_stale = place.first_count != count_vectors(effect->sources[0]) ||
                          place.second_count != count_vectors(effect->sources[1]);
        if (!blend->is_stale) {
            copy_changes(&blend->pool[0], place.first_start, effect->sources[0]);
            copy_changes(&blend->pool[1], place.second_start, effect->sources[1]);
        }
    }
}
