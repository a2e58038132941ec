/* Finds models a place in the arenas, and takes it back when they are removed. */
#include "render/renderer.h"

#include <string.h>

/* Each model starts at a multiple of every kind of vertex. Shaders and commands count in 32 bits. */
enum { MODEL_ALIGNMENT = sizeof(RichVertex), SECTION_ALIGNMENT = 16, GATHERED_BYTES = 1 << 20 };
static const uint64_t arena_limits[ARENA_COUNT] = {
    [ARENA_VERTICES] = (uint64_t)32 << 30, [ARENA_INDICES] = (uint64_t)16 << 30};

static Model model_record(const PreparedMesh *mesh, const tuss_box *bounds) {
    Model model = {
        mesh->bounds.sphere, mesh->bounds.box_center, mesh->bounds.box_extent, .part_count = mesh->part_count,
        .flags = (mesh->is_by_distance ? MODEL_BY_DISTANCE : 0) | (mesh->has_parts_apart ? MODEL_HAS_PIECES : 0)};
    return scene_box_is_empty(bounds) ? model : model_with_bounds(model, scene_pack_box(bounds));
}

static void widen(Model *model, float reach) {
    model->sphere.w += reach;
    model->box_extent = add4(model->box_extent, make4(reach, reach, reach, 0));
}

/* There is room for a new one. */
static uint32_t take_effect_slot(tuss_renderer *renderer, const Effect *effect) {
    EffectSlot *slots = renderer->effects.data;
    size_t slot = renderer->effects.count;
    for (size_t i = 0; i < renderer->effects.count && (slot == renderer->effects.count || slots[slot].effect != effect);
         i++)
        if (slots[i].effect == effect || (i > 0 && !slots[i].effect))
            slot = i;
    if (slot == renderer->effects.count)
        slots[renderer->effects.count++] = (EffectSlot){0};
    slots[slot].effect = effect;
    slots[slot].users++;
    return (uint32_t)slot;
}

GpuBinding effect_table_binding(const tuss_renderer *renderer, const Effect *effect, size_t table) {
    return gpu_read_table(effect && effect->tables[table] ? effect->tables[table] : renderer->materials.records.buffer);
}

tuss_result effect_upload(tuss_renderer *renderer, Effect *effect, GpuTable *const sources[EFFECT_TABLES]) {
    for (size_t table = 0; table < EFFECT_TABLES; table++)
        effect->sources[table] = sources[table];
    pool_follow(renderer, effect);
    tuss_result result = TUSS_OK;
    for (size_t table = 0; table < EFFECT_TABLES && result == TUSS_OK; table++) {
        result = gpu_table_upload(renderer->device, sources[table]);
        effect->tables[table] = sources[table]->buffer;
    }
    return result;
}

static void take_room(tuss_renderer *renderer, Layout *layout) {
    uint64_t sizes[ARENA_COUNT] = {0};
    for (size_t i = 0; i < MAX_SECTIONS; i++) {
        layout->sections[i].offset = sizes[layout->sections[i].arena];
        sizes[layout->sections[i].arena] += ROUND_UP(layout->sections[i].size, SECTION_ALIGNMENT);
    }
    for (size_t arena = 0; arena < ARENA_COUNT; arena++)
        layout->storage.bytes[arena] =
            ranges_take(&renderer->arenas[arena].bytes, ROUND_UP(sizes[arena], MODEL_ALIGNMENT));
    for (size_t i = 0; i < MAX_SECTIONS; i++)
        layout->sections[i].offset += layout->storage.bytes[layout->sections[i].arena].first;
}

static void give_room(tuss_renderer *renderer, ModelStorage storage) {
    for (size_t arena = 0; arena < ARENA_COUNT; arena++)
        ranges_give(&renderer->arenas[arena].bytes, storage.bytes[arena]);
}

/* Each write costs the GPU a barrier and a copy, so small models that lie in a row are gathered into one. */
static tuss_result upload_arena(tuss_renderer *renderer, ArenaKind arena, const Layout *layouts, size_t count,
                                char *gathered) {
    GpuBuffer *buffer = renderer->arenas[arena].buffer;
    Range run = {0};
    for (const Layout *layout = layouts; layout < layouts + count; layout++) {
        Range bytes = layout->storage.bytes[arena];
        if (bytes.count > 0 && (bytes.first != run.first + run.count || run.count + bytes.count > GATHERED_BYTES)) {
            TRY(gpu_buffer_write(renderer->device, buffer, run.first, gathered, run.count));
            run = (Range){bytes.first};
        }
        bool is_small = bytes.count <= GATHERED_BYTES;
        if (is_small)
            memset(gathered + run.count, 0, bytes.count);
        run.count += is_small ? bytes.count : 0;
        for (size_t i = 0; i < MAX_SECTIONS; i++) {
            uint64_t offset = layout->sections[i].offset;
            uint64_t size = layout->sections[i].arena == arena ? layout->sections[i].size : 0;
            if (size > 0 && is_small)
                memcpy(gathered + (offset - run.first), layout->sections[i].data, size);
            else
                TRY(gpu_buffer_write(renderer->device, buffer, offset, layout->sections[i].data, size));
        }
    }
    return gpu_buffer_write(renderer->device, buffer, run.first, gathered, run.count);
}

/* `kept` is where each arena ended before these had their places. */
static tuss_result upload(tuss_renderer *renderer, const Layout *layouts, size_t count, const uint64_t *kept) {
    tuss_device *device = renderer->device;
    for (size_t i = 0; i < ARENA_COUNT; i++) {
        Arena *arena = &renderer->arenas[i];
        if (arena->bytes.end >= arena_limits[i])
            return FAIL(&device->host, TUSS_ERROR_LIMIT, "the models' geometry is past the limit of %d GiB",
                        (int)(arena_limits[i] >> 30));
        bool is_first = !arena->buffer || arena->buffer->size <= GPU_ALIGNMENT;
        TRY(gpu_buffer_reserve(device, &arena->buffer, GPU_ACCOUNT_MODELS, arena->bytes.end, is_first ? 0 : 0.5,
                               kept[i]));
    }
    char *gathered = host_allocate(&device->host, GATHERED_BYTES, 1);
    tuss_result result = gathered ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
    for (ArenaKind arena = 0; arena < ARENA_COUNT && result == TUSS_OK; arena++)
        result = upload_arena(renderer, arena, layouts, count, gathered);
    host_free(&device->host, gathered);
    return result;
}

static tuss_result reserve(tuss_renderer *renderer, const PreparedMesh *meshes, Layout *layouts, size_t count) {
    const tuss_host *host = &renderer->device->host;
    Catalog *catalog = &renderer->scene->catalog;
    size_t part_count = 0;
    size_t level_count = 0;
    uint64_t blended_vectors = 0;
    for (size_t i = 0; i < count; i++) {
        renderer->half->lay_out(&meshes[i], &layouts[i]);
        BlendNeeds blended = blend_needs(&meshes[count + i]);
        layouts[i].level_count += blended.levels;
        blended_vectors += blended.vectors;
        part_count += meshes[i].part_count + blended.parts;
        level_count += layouts[i].level_count;
    }
    size_t model_end = MAX(catalog->ids.entries.count, catalog->ids.alive + count);
    TRY(catalog_reserve(renderer->device, catalog, count, part_count, level_count));
    TRY(ARRAY_RESERVE(host, renderer->storage, model_end));
    TRY(ARRAY_RESERVE(host, renderer->effects, renderer->effects.count + count));
    for (size_t arena = 0; arena < ARENA_COUNT; arena++)
        TRY(ranges_reserve(host, &renderer->arenas[arena].bytes, count));
    TRY(blend_reserve(renderer, count, blended_vectors));
    return renderer->half->reserve(renderer, model_end, part_count);
}

static tuss_result add(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                       const ModelEffect *effects, Layout *layouts, size_t count, tuss_model *models) {
    TRY(reserve(renderer, meshes, layouts, count));
    const uint64_t kept[] = {renderer->arenas[ARENA_VERTICES].bytes.end, renderer->arenas[ARENA_INDICES].bytes.end};
    for (size_t i = 0; i < count; i++)
        take_room(renderer, &layouts[i]);
    tuss_result result = upload(renderer, layouts, count, kept);
    for (size_t i = count; result != TUSS_OK && i-- > 0;)
        give_room(renderer, layouts[i].storage);
    TRY(result);

    for (size_t i = 0; i < count; i++) {
        ModelEffect effect = effects ? effects[i] : (ModelEffect){0};
        layouts[i].storage.effect = take_effect_slot(renderer, effect.effect);
        layouts[i].record = model_record(&meshes[i], &effect.bounds);
        layouts[i].record.flags |= effect.effect && effect.effect->is_foliage ? MODEL_IS_FOLIAGE : 0;
        widen(&layouts[i].record, effect.effect ? 0 : look_reach(renderer));
        layouts[i].record.part_count += blend_needs(&meshes[count + i]).parts;
        models[i] = renderer->half->add_model(renderer, &meshes[i], &layouts[i], materials);
        renderer->storage.data[models[i].index] = layouts[i].storage;
        blend_add_parts(renderer, models[i].index, &meshes[count + i], materials);
        for (uint32_t part = 0; part < meshes[i].part_count; part++)
            renderer->materials.notes.data[*materials++].users++;
    }
    return TUSS_OK;
}

tuss_result storage_add_models(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                               const ModelEffect *effects, size_t count, tuss_model *models) {
    Layout *layouts = host_allocate(&renderer->device->host, count, sizeof *layouts);
    tuss_result result =
        layouts ? add(renderer, meshes, materials, effects, layouts, count, models) : TUSS_ERROR_HOST_MEMORY;
    host_free(&renderer->device->host, layouts);
    return result;
}

tuss_result tuss_model_remove(tuss_renderer *renderer, const tuss_model *models, size_t count) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    Catalog *catalog = &renderer->scene->catalog;
    TRY(id_pool_check_removal(&renderer->device->host, &catalog->ids, "models", models, count,
                              USERS_IN(catalog->notes, ModelNotes)));
    for (size_t i = 0; i < count; i++) {
        const Model *model = scene_model(renderer->scene, models[i].index);
        for (uint32_t part = 0; part < model->part_count; part++)
            renderer->materials.notes.data[((const Part *)catalog->parts.records)[model->first_part + part].material]
                .users--;
        give_room(renderer, renderer->storage.data[models[i].index]);
        blend_remove_parts(renderer, models[i].index);
        EffectSlot *slot = &renderer->effects.data[renderer->storage.data[models[i].index].effect];
        slot->effect = --slot->users > 0 ? slot->effect : NULL;
        catalog_remove_model(catalog, models[i].index);
    }
    return TUSS_OK;
}

void storage_free(tuss_renderer *renderer) {
    for (size_t i = 0; i < ARENA_COUNT; i++) {
        gpu_buffer_destroy(renderer->device, &renderer->arenas[i].buffer);
        ranges_free(&renderer->device->host, &renderer->arenas[i].bytes);
    }
    ARRAY_FREE(&renderer->device->host, renderer->storage);
    ARRAY_FREE(&renderer->device->host, renderer->effects);
}
