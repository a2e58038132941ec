/* A crowd's life, and the calls that change its units. */
#include "crowd/figure.h"

#include "base/platform.h"
#include "scene/record.h"

#include <inttypes.h>
#include <string.h>

#define LEAST_SCALE 1e-6f
#define GREATEST_SCALE 1e6f
#define PLAY_LIMIT 1e6f /* of a speed, and of a time in seconds */

_Static_assert(sizeof(tuss_place) == sizeof(UnitPlace), "places are copied as they are");

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    tuss_crowd *crowd = (tuss_crowd *)feature;
    tuss_device *device = renderer->device;
    crowd->is_fit_on_gpu = crowd->driven || cells_leave_to_gpu(crowd);
    if (!crowd->is_fit_on_gpu)
        TRY(cells_update(crowd));
    TRY(gpu_table_upload(device, &crowd->head));
    TRY(gpu_table_upload(device, &crowd->order));
    TRY(gpu_table_upload(device, &crowd->cells));
    if (crowd->driven)
        gpu_buffer_expect_writes(device, crowd->driven);
    else if (gpu_can(device, TUSS_CAPABILITY_COMPUTE))
        TRY(gpu_table_upload(device, &crowd->places));
    if (crowd->driven_table)
        gpu_copy_to_table(device, crowd->driven, crowd->desc.count * sizeof(UnitPlace), crowd->driven_table);
    if (crowd->is_fit_on_gpu)
        crowd_fit_cells_on_gpu(crowd);
    return TUSS_OK;
}

static void destroy(Feature *feature) {
    tuss_crowd *crowd = (tuss_crowd *)feature;
    tuss_renderer *renderer = crowd->figure->renderer;
    tuss_device *device = renderer->device;
    renderer_remove_feature(renderer, feature);
    ranges_give(&crowd->figure->unit_ranges, crowd->units);
    renderer->scene->produced_movers -= crowd->units.count;
    *figure_users(crowd->figure) -= (uint32_t)crowd->units.count;
    GpuTable *tables[] = {&crowd->head, &crowd->places, &crowd->order, &crowd->cells};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        gpu_table_free(device, tables[i]);
    gpu_buffer_destroy(device, &crowd->driven);
    gpu_buffer_destroy(device, &crowd->driven_table);
    gpu_buffer_destroy(device, &crowd->history);
    ARRAY_FREE(&device->host, crowd->blocks);
    void *const arrays[] = {crowd->unit_cells, crowd->is_stale, crowd->girths, crowd->outfits, crowd};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        host_free(&device->host, arrays[i]);
}

static UnitTrack make_track(const tuss_figure *figure, const tuss_play *play) {
    double duration = figure->clips[play->clip].duration;
    double speed = play->is_paused || duration == 0 ? 0 : (play->speed != 0 ? play->speed : 1) / duration;
    float fraction;
    uint32_t start = figure_tick(figure, play->delay, &fraction);
    return (UnitTrack){
        .clip = play->clip | (play->holds || play->is_paused ? TRACK_HOLDS : 0) |
                (uint32_t)(fraction * TRACK_FRACTION_STEPS) << TRACK_FRACTION_SHIFT,
        .start = start,
        .phase = play->phase,
        .step = (int32_t)round(MIN(MAX(speed * 0x1p32 / TICKS_A_SECOND, -INT32_MAX), INT32_MAX)),
    };
}

static CrowdHead make_head(const tuss_crowd *crowd) {
    const tuss_figure *figure = crowd->figure;
    const tuss_box *box = &figure->info.bounds;
    CrowdHead head = {
        .origin = {.model_and_flags = figure->info.model.index | INSTANCE_LIVE | INSTANCE_RESTLESS},
        .reach = {hypotf(MAX(-box->min[0], box->max[0]), MAX(-box->min[2], box->max[2])), MAX(-box->min[1], 0),
                  MAX(box->max[1], 0), scene_model(figure->renderer->scene, figure->info.model.index)->sphere.w},
        .first_unit = (uint32_t)crowd->units.first,
        .first_id = crowd->desc.first_id,
        .layers = crowd->desc.layer_mask ? crowd->desc.layer_mask : 1,
        .key = hash_on(hash_on(figure->info.model.index, 1), (uint32_t)crowd->units.first),
    };
    position_pack(crowd->desc.origin, &head.origin);
    return head;
}

static tuss_result start(tuss_crowd *crowd) {
    tuss_figure *figure = crowd->figure;
    tuss_device *device = figure->renderer->device;
    size_t count = crowd->desc.count;
    TRY(ranges_reserve(&device->host, &figure->unit_ranges, 1));
    crowd->units = ranges_take(&figure->unit_ranges, count);
    figure->renderer->scene->produced_movers += count;
    *figure_users(figure) += (uint32_t)count;
    TRY(gpu_table_reserve(device, &figure->units, (size_t)figure->unit_ranges.end));
    TRY(gpu_table_reserve(device, &crowd->head, 1));
    TRY(gpu_table_reserve(device, &crowd->places, count));
    TRY(cells_create(crowd));
    *(CrowdHead *)gpu_table_append(&crowd->head, 1) = make_head(crowd);
    gpu_table_append(&crowd->places, count);
    Unit *units = gpu_table_put(&figure->units, (size_t)crowd->units.first, count);
    UnitTrack track = make_track(figure, &(tuss_play){0});
    for (size_t i = 0; i < count; i++)
        units[i] = (Unit){track, track, .scale = 1};
    return renderer_add_feature(figure->renderer, &crowd->feature);
}

static tuss_result check_desc(const tuss_crowd_desc *desc) {
    const tuss_host *host = figure_host(desc->figure);
    if (desc->figure->info.clips == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "figure has no baked clip for its units to play");
    if (desc->count == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "count is 0");
    if (desc->count > INT32_MAX / UNIT_VECTORS || desc->first_id + (uint64_t)desc->count - 1 > UINT32_MAX)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu units from the id %" PRIu32 " on are past the limit", desc->count,
                    desc->first_id);
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(desc->origin[axis]) <= TUSS_WORLD_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "origin[%d] is %g, but must be within %.0f m", axis,
                        desc->origin[axis], TUSS_WORLD_LIMIT);
    return TUSS_OK;
}

tuss_result tuss_crowd_create(const tuss_crowd_desc *desc, tuss_crowd **crowd) {
    if (!desc || !desc->figure || !crowd)
        return FAIL(desc && desc->figure ? figure_host(desc->figure) : NULL, TUSS_ERROR_ARGUMENT, "crowd is NULL");
    tuss_scene *scene = desc->figure->renderer->scene;
    tuss_crowd_desc settled = *desc;
    settled.first_id = desc->first_id ? desc->first_id : scene->added_count + 1;
    TRY(check_desc(&settled));
    tuss_crowd *self = host_allocate(figure_host(desc->figure), 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_crowd){.feature = {.producer = &self->producer, .begin_frame = begin_frame, .destroy = destroy},
                         .producer = crowd_producer(),
                         .figure = desc->figure,
                         .desc = settled,
                         .head = GPU_TABLE_OF(CrowdHead, "crowds", GPU_ACCOUNT_INSTANCES),
                         .places = GPU_TABLE_OF(UnitPlace, "units", GPU_ACCOUNT_INSTANCES),
                         .order = GPU_TABLE_OF(uint32_t, "units", GPU_ACCOUNT_INSTANCES),
                         .cells = GPU_TABLE_OF(Cell, "cells of units", GPU_ACCOUNT_INSTANCES)};
    tuss_result result = start(self);
    if (result != TUSS_OK) {
        destroy(&self->feature);
        return result;
    }
    scene->added_count += (uint32_t)desc->count;
    *crowd = self;
    return TUSS_OK;
}

void tuss_crowd_destroy(tuss_crowd *crowd) {
    if (crowd)
        destroy(&crowd->feature);
}

tuss_crowd_desc tuss_crowd_get(const tuss_crowd *crowd) {
    return crowd ? crowd->desc : (tuss_crowd_desc){0};
}

static tuss_result check_call(const tuss_crowd *crowd, const char *name, const void *elements, size_t first,
                              size_t count) {
    if (!crowd || (!elements && count > 0))
        return FAIL(crowd ? figure_host(crowd->figure) : NULL, TUSS_ERROR_ARGUMENT, "%s is NULL", name);
    if (first > crowd->desc.count || count > crowd->desc.count - first)
        return FAIL(figure_host(crowd->figure), TUSS_ERROR_ARGUMENT,
                    "first is %zu and count is %zu, but the crowd has %zu units", first, count, crowd->desc.count);
    return TUSS_OK;
}

/* Without its sign, a float's bits are in the order of its size, with infinity and NaN last. */
VECTORISED static bool are_in_reach(const char *places, size_t stride, size_t count) {
    uint32_t greatest[4] = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t bits[4];
        memcpy(bits, places + i * stride, sizeof bits);
        for (size_t k = 0; k < 4; k++)
            greatest[k] = MAX(greatest[k], bits[k] & INT32_MAX);
    }
    return MAX(MAX(greatest[0], greatest[1]), MAX(greatest[2], greatest[3])) <= bits_of_float(TUSS_CROWD_REACH);
}

tuss_result tuss_crowd_move(tuss_crowd *crowd, size_t first, const tuss_place *places, size_t stride, size_t count) {
    TRY(check_call(crowd, "places", places, first, count));
    const tuss_host *host = figure_host(crowd->figure);
    if (crowd->driven)
        return FAIL(host, TUSS_ERROR_IN_USE, "the crowd's places are the host's shader's to write");
    stride = stride ? stride : sizeof *places;
    if (!are_in_reach((const char *)places, stride, count)) {
        size_t bad = 0;
        while (are_in_reach((const char *)places + bad * stride, stride, 1))
            bad++;
        return FAIL(host, TUSS_ERROR_ARGUMENT, "places[%zu] is not finite, or past %.0f", bad, TUSS_CROWD_REACH);
    }
    UnitPlace *kept = gpu_table_edit(&crowd->places, first, count);
    if (stride == sizeof *places && count > 0)
        memcpy(kept, places, count * sizeof *places);
    for (size_t i = 0; stride != sizeof *places && i < count; i++)
        memcpy(&kept[i], (const char *)places + i * stride, sizeof *places);
    cells_note_changes(crowd, first, count);
    return TUSS_OK;
}

static tuss_result check_field(const tuss_crowd *crowd, const char *array, size_t index, const char *field, float value,
                               float low, float high) {
    if (value >= low && value <= high)
        return TUSS_OK;
    return FAIL(figure_host(crowd->figure), TUSS_ERROR_ARGUMENT, "%s[%zu].%s is %g, but must be from %g to %g", array,
                index, field, value, low, high);
}

static tuss_result check_play(const tuss_crowd *crowd, const tuss_play *play, size_t index) {
    TRY(check_field(crowd, "plays", index, "clip", (float)play->clip, 0, (float)(crowd->figure->info.clips - 1)));
    TRY(check_field(crowd, "plays", index, "phase", play->phase, 0, 1));
    TRY(check_field(crowd, "plays", index, "speed", play->speed, -PLAY_LIMIT, PLAY_LIMIT));
    TRY(check_field(crowd, "plays", index, "delay", play->delay, -PLAY_LIMIT, PLAY_LIMIT));
    return check_field(crowd, "plays", index, "blend", play->blend, 0, PLAY_LIMIT);
}

tuss_result tuss_crowd_play(tuss_crowd *crowd, size_t first, const tuss_play *plays, size_t stride, size_t count) {
    TRY(check_call(crowd, "plays", plays, first, count));
    for (size_t i = 0; i < count; i++)
        TRY(check_play(crowd, strided_at(plays, stride, sizeof *plays, i), i));
    Unit *units = gpu_table_edit(&crowd->figure->units, (size_t)crowd->units.first + first, count);
    for (size_t i = 0; i < count; i++) {
        const tuss_play *play = strided_at(plays, stride, sizeof *plays, i);
        if (crowd_former_share(crowd, &units[i]) <= 0.5f)
            units[i].former = units[i].track;
        units[i].track = make_track(crowd->figure, play);
        units[i].blend_step = play->blend > 0 ? 1 / MAX(play->blend * TICKS_A_SECOND, 1e-6f) : 0;
    }
    return TUSS_OK;
}

static tuss_result check_outfit(const tuss_crowd *crowd, const tuss_outfit *outfit, size_t index) {
    for (int channel = 0; channel < 3; channel++)
        TRY(check_field(crowd, "outfits", index, "team", outfit->team[channel], 0, TINT_LIMIT));
    if (outfit->scale != 0)
        TRY(check_field(crowd, "outfits", index, "scale", outfit->scale, LEAST_SCALE, GREATEST_SCALE));
    return check_field(crowd, "outfits", index, "flags", (float)outfit->flags, 0,
                       INSTANCE_USER_FLAGS >> INSTANCE_MODEL_BITS);
}

static tuss_result reserve_outfits(tuss_crowd *crowd) {
    if (!(crowd->outfits = host_allocate(figure_host(crowd->figure), crowd->desc.count, sizeof *crowd->outfits)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < crowd->desc.count; i++)
        crowd->outfits[i] = (UnitOutfit){.scale = 1};
    return TUSS_OK;
}

tuss_result tuss_crowd_dress(tuss_crowd *crowd, size_t first, const tuss_outfit *outfits, size_t stride, size_t count) {
    TRY(check_call(crowd, "outfits", outfits, first, count));
    for (size_t i = 0; i < count; i++) {
        const tuss_outfit *outfit = strided_at(outfits, stride, sizeof *outfits, i);
        TRY(check_outfit(crowd, outfit, i));
        if (!crowd->outfits && (outfit->flags != 0 || (outfit->scale != 0 && outfit->scale != 1)))
            TRY(reserve_outfits(crowd));
    }
    Unit *units = gpu_table_edit(&crowd->figure->units, (size_t)crowd->units.first + first, count);
    for (size_t i = 0; i < count; i++) {
        const tuss_outfit *outfit = strided_at(outfits, stride, sizeof *outfits, i);
        units[i].team = pack_tint(make3(outfit->team[0], outfit->team[1], outfit->team[2]));
        units[i].flags = outfit->flags << INSTANCE_MODEL_BITS;
        units[i].scale = outfit->scale != 0 ? outfit->scale : 1;
        if (crowd->outfits)
            crowd->outfits[first + i] = (UnitOutfit){units[i].scale, units[i].flags};
    }
    if (crowd->outfits)
        cells_note_changes(crowd, first, count);
    return TUSS_OK;
}

static tuss_result hand_over(tuss_crowd *crowd) {
    tuss_device *device = crowd->figure->renderer->device;
    uint64_t size = crowd->desc.count * sizeof(UnitPlace);
    crowd->moves = SIZE_MAX / 2;
    TRY(cells_update(crowd));
    if (!gpu_can(device, GPU_STORAGE_TABLES))
        TRY(gpu_table_buffer_reserve(device, &crowd->driven_table, GPU_ACCOUNT_INSTANCES, size, 0));
    TRY(gpu_buffer_reserve(device, &crowd->driven, GPU_ACCOUNT_INSTANCES, size, 0, 0));
    TRY(gpu_buffer_write(device, crowd->driven, 0, crowd->places.records, size));
    return tuss_device_wait(device);
}

tuss_result tuss_crowd_drive(tuss_crowd *crowd, tuss_buffer **buffer) {
    TRY(check_call(crowd, "buffer", buffer, 0, 1));
    tuss_device *device = crowd->figure->renderer->device;
    if (!gpu_can(device, TUSS_CAPABILITY_COMPUTE))
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED, "a buffer of places needs compute, which tier 3 lacks");
    tuss_result result = crowd->driven ? TUSS_OK : hand_over(crowd);
    if (result != TUSS_OK) {
        gpu_buffer_destroy(device, &crowd->driven);
        gpu_buffer_destroy(device, &crowd->driven_table);
        return result;
    }
    gpu_table_free(device, &crowd->places);
    *buffer = (tuss_buffer *)crowd->driven;
    return TUSS_OK;
}
