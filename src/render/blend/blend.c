/* What a frame has to blend, and the draws that do it. */
#include "render/renderer.h"

#include "shared/lists.h"

#include <string.h>

extern const GpuShader shader_blend_vertex, shader_blend_indexed, shader_blend_indexed_depth, shader_blend_atlas,
    shader_blend_atlas_depth, shader_blend_on_clusters, shader_blend_with_veil;

/* They agree with those of the draw lists, whose shaders they share in part. */
enum {
    BINDING_VIEWS,
    BINDING_VISIBLES,
    BINDING_MATERIALS,
    BINDING_MAPS,
    BINDING_PLACES,
    BINDING_GEOMETRY,
    BINDING_ATLAS,
    BINDING_ATLAS_MIPS,
    BINDING_DEPTHS,
    BINDING_EFFECT = 11
};

void blend_create(Blend *blend) {
    *blend = (Blend){.geometry = GPU_TABLE_OF(float4, "vectors of blended geometry", GPU_ACCOUNT_MODELS),
                     .atlas.mips = GPU_TABLE_OF(AtlasMip, "mips of blended materials", GPU_ACCOUNT_MATERIALS)};
    for (size_t table = 0; table < EFFECT_TABLES; table++)
        blend->pool[table] = GPU_TABLE_OF(float4, "vectors of blended effects", GPU_ACCOUNT_MODELS);
}

void blend_destroy(tuss_device *device, Blend *blend) {
    const tuss_host *host = &device->host;
    gpu_table_free(device, &blend->geometry);
    ranges_free(host, &blend->vectors);
    gpu_texture_destroy(device, &blend->atlas.image);
    gpu_table_free(device, &blend->atlas.mips);
    for (size_t table = 0; table < EFFECT_TABLES; table++)
        gpu_table_free(device, &blend->pool[table]);
    sort_free(device, &blend->sort);
    GpuBuffer **buffers[] = {&blend->ledger, &blend->visibles, &blend->places, &blend->readback};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(device, buffers[i]);
    void *arrays[] = {blend->models.data,          blend->effects.data,
                      blend->view_cells.data,      blend->rounds.data,
                      blend->commands.data,        blend->cpu.entries.data,
                      blend->cpu.visibles.data,    blend->cpu.pairs.data,
                      blend->cpu.spare.data,       blend->cpu.round_visibles.data,
                      blend->cpu.round_places.data};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        host_free(host, arrays[i]);
}

static tuss_result note_effect(const tuss_host *host, Blend *blend, uint32_t slot) {
    for (size_t i = 0; i < blend->effects.count; i++)
        if (blend->effects.data[i] == slot)
            return TUSS_OK;
    return ARRAY_PUSH(host, blend->effects, slot);
}

static tuss_result find_models(tuss_renderer *renderer, Blend *blend) {
    const tuss_host *host = &renderer->device->host;
    blend->models.count = blend->effects.count = 0;
    for (uint32_t model = 0; model < renderer->scene->catalog.models.count; model++) {
        const ModelStorage *storage = &renderer->storage.data[model];
        if (storage->blended.count > 0)
            TRY(ARRAY_PUSH(host, blend->models, model));
        if (storage->blended.count > 0 && storage->effect > 0)
            TRY(note_effect(host, blend, storage->effect));
    }
    if (blend->effects.count == 0)
        TRY(note_effect(host, blend, 0));
    TRY(pool_fill(renderer));
    blend->is_stale = false;
    return TUSS_OK;
}

tuss_result blend_begin_frame(tuss_renderer *renderer) {
    Blend *blend = &renderer->blend;
    if (blend->is_stale)
        TRY(find_models(renderer, blend));
    blend->part_count = blend->most_parts = 0;
    for (size_t i = 0; i < blend->models.count; i++) {
        uint64_t users = renderer->scene->catalog.notes.data[blend->models.data[i]].users;
        uint32_t parts = scene_model(renderer->scene, blend->models.data[i])->flags >> MODEL_BLENDED_SHIFT;
        blend->part_count += users * parts;
        blend->most_parts = MAX(blend->most_parts, users > 0 ? parts : 0);
    }
    if (!blend_has_work(blend))
        return TUSS_OK;
    if (!gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES))
        TRY(atlas_update(renderer, &blend->atlas));
    for (size_t table = 0; table < EFFECT_TABLES && blend->is_pooled; table++)
        TRY(gpu_table_upload(renderer->device, &blend->pool[table]));
    return gpu_table_upload(renderer->device, &blend->geometry);
}

tuss_result blend_reserve_round(tuss_renderer *renderer, const BlendParameters *items) {
    Blend *blend = &renderer->blend;
    double headroom = renderer->canvas.culler.is_on_cpu ? 0.5 : 0; /* the GPU's capacity is rounded up already */
    TRY(gpu_table_buffer_reserve(renderer->device, &blend->visibles, GPU_ACCOUNT_LISTS,
                                 items->capacity * sizeof(Visible), headroom));
    return gpu_table_buffer_reserve(renderer->device, &blend->places, GPU_ACCOUNT_LISTS,
                                    (2 * (uint64_t)items->view_count + items->capacity) * sizeof(BlendPlace), headroom);
}

static const GpuShader *choose_fragment(const BlendTarget *target, bool is_indexed) {
    static const GpuShader *const shaders[2][2] = {{&shader_blend_atlas, &shader_blend_atlas_depth},
                                                   {&shader_blend_indexed, &shader_blend_indexed_depth}};
    if (target->depths)
        return target->pass.colors[1] ? &shader_blend_with_veil : &shader_blend_on_clusters;
    return shaders[is_indexed][(target->variant & (LIST_BOUNDS_DEPTH | LIST_REFINES_DEPTH)) != 0];
}

static GpuDraw describe_draw(const tuss_renderer *renderer, const BlendTarget *target, const Effect *effect) {
    const Blend *blend = &renderer->blend;
    bool is_indexed = gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    GpuDraw draw = {
        .vertex = &shader_blend_vertex,
        .fragment = choose_fragment(target, is_indexed),
        .layout = &gpu_no_vertices,
        .depth = GPU_DEPTH_TEST,
        .color = GPU_COLOR_BLEND,
        .arguments = {.bindings = {[BINDING_VIEWS] = gpu_table_binding(&renderer->canvas.culler.views),
                                   [BINDING_VISIBLES] = gpu_read_table(blend->visibles),
                                   [BINDING_MATERIALS] = gpu_table_binding(&renderer->materials.records),
                                   [BINDING_MAPS] = gpu_table_binding(&renderer->materials.maps),
                                   [BINDING_PLACES] = gpu_read_table(blend->places),
                                   [BINDING_GEOMETRY] = gpu_table_binding(&blend->geometry)},
                      .variant = target->variant | effect_variant(effect),
                      .indexes_textures = is_indexed},
        .command_count = 1,
    };
    GpuBinding *bindings = draw.arguments.bindings;
    if (!is_indexed) {
        bindings[BINDING_ATLAS] = (GpuBinding){GPU_SAMPLE, .texture = blend->atlas.image};
        bindings[BINDING_ATLAS_MIPS] = gpu_table_binding(&blend->atlas.mips);
    }
    if (target->depths)
        bindings[BINDING_DEPTHS] = (GpuBinding){GPU_SAMPLE, .texture = target->depths};
    for (size_t table = 0; table < EFFECT_TABLES; table++)
        bindings[BINDING_EFFECT + table] =
            blend->is_pooled ? gpu_table_binding(&blend->pool[table]) : effect_table_binding(renderer, effect, table);
    light_bind(renderer, &draw.arguments);
    return draw;
}

static bool has_cpu_commands(const tuss_renderer *renderer) {
    return renderer->canvas.culler.is_on_cpu || renderer->desc.late_counts;
}

static void draw_views(tuss_renderer *renderer, GpuDraw draw, ListParameters parameters, const BlendParameters *items) {
    const Blend *blend = &renderer->blend;
    draw.arguments.parameters = &parameters;
    draw.arguments.parameter_bytes = sizeof parameters;
    for (uint32_t i = 0; i < items->view_count; i++) {
        parameters.range = 2 * i;
        parameters.view = items->first_view + i;
        const View *view = culler_view(&renderer->canvas.culler, parameters.view);
        draw.viewport = (GpuRect){view->target_x, view->target_y, view->width, view->height};
        draw.clockwise = view->flags & VIEW_FLIPPED;
        if (has_cpu_commands(renderer)) {
            draw.cpu_commands = &blend->commands.data[i];
        } else {
            draw.commands = blend->ledger;
            draw.command_offset = BLEND_COMMANDS_AT * sizeof(uint32_t) + i * sizeof(GpuDrawCommand);
            /* Without a count of its own, lavapipe gives a draw that of the last one that had any. */
            draw.count = gpu_can(renderer->device, TUSS_CAPABILITY_INDIRECT_COUNT) ? blend->ledger : NULL;
            draw.count_offset = draw.command_offset + offsetof(GpuDrawCommand, instance_count);
        }
        if (!draw.cpu_commands || draw.cpu_commands->instance_count > 0)
            gpu_draw(renderer->device, &draw);
    }
}

/* Effects that could not be pooled each have a pass. The first also draws the items that have none. */
void blend_draw_round(tuss_renderer *renderer, const BlendTarget *target, const BlendParameters *items, bool is_last) {
    const Blend *blend = &renderer->blend;
    size_t turns = blend->is_pooled ? 1 : blend->effects.count;
    for (size_t turn = 0; turn < turns; turn++) {
        uint32_t slot = blend->effects.data[turn];
        GpuDraw draw = describe_draw(renderer, target, renderer->effects.data[slot].effect);
        for (size_t i = 0; blend->is_pooled && i < blend->effects.count; i++)
            draw.arguments.variant |= effect_variant(renderer->effects.data[blend->effects.data[i]].effect);
        GpuBinding uses[BINDING_LIGHT + MAX_LIGHT_USES + 1];
        memcpy(uses, draw.arguments.bindings, BINDING_LIGHT * sizeof *uses);
        GpuPass pass = target->pass;
        pass.uses = uses;
        pass.use_count = BINDING_LIGHT + light_list_uses(renderer, uses + BINDING_LIGHT);
        if (!has_cpu_commands(renderer))
            uses[pass.use_count++] = (GpuBinding){GPU_COMMANDS, blend->ledger};
        if (!is_last || turn + 1 < turns) {
            pass.resolved = NULL;
            pass.discards_depth = false;
        }
        gpu_pass_begin(renderer->device, &pass);
        draw_views(renderer, draw,
                   (ListParameters){.effect = blend->is_pooled ? POOLED_EFFECTS : slot, .takes_unaffected = turn == 0},
                   items);
        gpu_pass_end(renderer->device);
    }
    gpu_mark(renderer->device, TUSS_STAGE_BLEND);
}

tuss_result blend_draw(tuss_renderer *renderer, const BlendTarget *target) {
    return renderer->canvas.culler.is_on_cpu ? blend_in_order_on_cpu(renderer, target)
                                             : blend_in_order(renderer, target);
}
