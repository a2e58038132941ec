/* Lists, sorts and places items on the CPU, for devices without compute. All are sorted together, and then uploaded in
 * as many rounds as it takes. */
#include "render/renderer.h"

static tuss_result list_part(tuss_renderer *renderer, uint32_t index, const Model *model, uint32_t number) {
    const tuss_host *host = &renderer->device->host;
    const Culler *culler = &renderer->canvas.culler;
    Blend *blend = &renderer->blend;
    const Visible *visible = &culler->cpu.blended.data[index];
    const View *view = culler_view(culler, visible->view);
    Part part = ((const Part *)renderer->scene->catalog.parts.records)[blend_first_part(*model) + number];
    float allowed = blend_allowed_error(*view, *model, *visible, part, false);
    uint32_t at = part.bucket;
    for (uint32_t i = 1; i < part.level_count && blend_level(blend, at + BLEND_LEVEL_VECTORS).error <= allowed; i++)
        at += BLEND_LEVEL_VECTORS;
    BlendLevel level = blend_level(blend, at);
    if (level.triangles == 0)
        return TUSS_OK;

    CpuItems *items = &blend->cpu;
    uint32_t nearness = sort_key_of_nearness(*view, visible->world_from_model, xyz(level.center));
    TRY(ARRAY_PUSH(host, items->pairs, (tuss_pair){visible->key + number, (uint32_t)items->entries.count}));
    TRY(ARRAY_PUSH(host, items->visibles, index));
    return ARRAY_PUSH(host, items->entries, (BlendEntry){visible->id, nearness, visible->view, at});
}

static tuss_result list_and_sort(tuss_renderer *renderer) {
    const Culler *culler = &renderer->canvas.culler;
    CpuItems *items = &renderer->blend.cpu;
    items->pairs.count = items->visibles.count = items->entries.count = 0;
    for (uint32_t i = 0; i < culler->cpu.blended.count; i++) {
        const Model *model = scene_model(renderer->scene, culler->cpu.blended.data[i].model_and_flags);
        for (uint32_t number = 0; number < model->flags >> MODEL_BLENDED_SHIFT; number++)
            TRY(list_part(renderer, i, model, number));
    }
    TRY(ARRAY_RESERVE(&renderer->device->host, items->spare, items->pairs.count));
    SortJob job = blend_sort_job(
        &(BlendParameters){.view_count = (uint32_t)culler->views.count, .capacity = (uint32_t)items->pairs.count});
    sort_on_cpu(&job, (const uint32_t *)items->entries.data, items->pairs.data, items->spare.data);
    return TUSS_OK;
}

static uint32_t view_of(const CpuItems *items, size_t rank) {
    return items->entries.data[items->pairs.data[rank].value].view;
}

/* As many items from the rank `first` on as fit. */
static BlendParameters plan_round(const CpuItems *items, size_t first, uint32_t limit) {
    BlendParameters round = {first < items->pairs.count ? view_of(items, first) : 0};
    for (size_t rank = first;
         rank < MIN(items->pairs.count, first + limit) && view_of(items, rank) - round.first_view < limit; rank++) {
        round.view_count = view_of(items, rank) - round.first_view + 1;
        round.capacity++;
    }
    return round;
}

static void place_items(tuss_renderer *renderer, size_t first, const BlendParameters *round) {
    CpuLists *lists = &renderer->canvas.culler.cpu;
    Blend *blend = &renderer->blend;
    CpuItems *items = &blend->cpu;
    BlendPlace *places = items->round_places.data;
    for (size_t view = 0; view < round->view_count; view++)
        blend->commands.data[view] = (GpuDrawCommand){0};
    for (uint32_t i = 0, at = 2 * round->view_count; i < round->capacity; i++, at++) {
        uint32_t item = items->pairs.data[first + i].value;
        BlendEntry entry = items->entries.data[item];
        BlendLevel level = blend_level(blend, entry.level);
        size_t view = entry.view - round->first_view;
        GpuDrawCommand *command = &blend->commands.data[view];
        items->round_visibles.data[i] = lists->blended.data[items->visibles.data[item]];
        places[at] = (BlendPlace){command->index_count / 3, i, entry.level};
        if (command->instance_count == 0)
            places[2 * view] = (BlendPlace){0, at};
        *command = (GpuDrawCommand){command->index_count + 3 * level.sweeps * level.triangles, 1};
        places[2 * view + 1] = (BlendPlace){command->index_count / 3, at + 1};
        lists->stats.triangles += level.triangles;
    }
}

static tuss_result upload_round(tuss_renderer *renderer, size_t first, const BlendParameters *round) {
    tuss_device *device = renderer->device;
    Blend *blend = &renderer->blend;
    CpuItems *items = &blend->cpu;
    size_t place_count = 2 * (size_t)round->view_count + round->capacity;
    TRY(ARRAY_RESERVE(&device->host, items->round_visibles, round->capacity));
    TRY(ARRAY_RESERVE(&device->host, items->round_places, place_count));
    TRY(ARRAY_RESERVE(&device->host, blend->commands, round->view_count));
    TRY(blend_reserve_round(renderer, round));
    place_items(renderer, first, round);
    TRY(gpu_buffer_write(device, blend->visibles, 0, items->round_visibles.data, round->capacity * sizeof(Visible)));
    return gpu_buffer_write(device, blend->places, 0, items->round_places.data, place_count * sizeof(BlendPlace));
}

tuss_result blend_in_order_on_cpu(tuss_renderer *renderer, const BlendTarget *target) {
    const CpuItems *items = &renderer->blend.cpu;
    TRY(list_and_sort(renderer));
    size_t first = 0;
    do {
        BlendParameters round = plan_round(items, first, blend_round_capacity(renderer->device));
        TRY(upload_round(renderer, first, &round));
        first += round.capacity;
        blend_draw_round(renderer, target, &round, first == items->pairs.count);
    } while (first < items->pairs.count);
    return TUSS_OK;
}
