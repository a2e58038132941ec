/* A vegetation's life, its wind, and its part in each frame. */
#include "vegetation/vegetation.h"

#include "base/check.h"

#define WIND_LIMIT 1000.0f
#define HALF_LEAN_SPEED 10.0f

static uint32_t steps_of(double metres) {
    return (uint32_t)(floor(MIN(MAX(metres, -TUSS_WORLD_LIMIT), TUSS_WORLD_LIMIT) / GRID_STEP) + WORLD_CORNER);
}

Area area_of_metres(const double min[2], const double max[2]) {
    return (Area){steps_of(min[0]), steps_of(min[1]), steps_of(max[0]) + 1, steps_of(max[1]) + 1};
}

Area area_around(double x, double z, double reach) {
    return area_of_metres((double[]){x - reach, z - reach}, (double[]){x + reach, z + reach});
}

Area area_joined(Area a, Area b) {
    if (area_is_empty(a) || area_is_empty(b))
        return area_is_empty(a) ? b : a;
    return (Area){MIN(a.x, b.x), MIN(a.z, b.z), MAX(a.end_x, b.end_x), MAX(a.end_z, b.end_z)};
}

Area area_plots(Area steps, uint32_t shift) {
    if (area_is_empty(steps))
        return (Area){0};
    uint32_t side = TILE_STEPS << shift;
    return (Area){steps.x / side, steps.z / side, DIVIDE_UP(steps.end_x, side), DIVIDE_UP(steps.end_z, side)};
}

Area area_tiles(Area steps) {
    return area_plots(steps, 0);
}

tuss_result check_rectangle(const tuss_host *host, const double min[2], const double max[2]) {
    for (int i = 0; i < 2; i++)
        if (!(min[i] < max[i] && min[i] >= -TUSS_WORLD_LIMIT && max[i] <= TUSS_WORLD_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT,
                        "min[%d] and max[%d] are %g and %g, but must rise, within %.0f m of the origin", i, i, min[i],
                        max[i], TUSS_WORLD_LIMIT);
    return TUSS_OK;
}

tuss_result table_add_words(tuss_device *device, GpuTable *table, uint64_t count, uint32_t *first) {
    count = ROUND_UP(count, GPU_TABLE_CHUNK / sizeof(uint32_t));
    TRY(gpu_table_reserve(device, table, table->count + count));
    *first = (uint32_t)table->count;
    gpu_table_append(table, count);
    return TUSS_OK;
}

static tuss_result check_wind(const tuss_host *host, const tuss_wind *wind) {
    TRY(check_floats(host, "the wind's velocity", wind->velocity, 2, -WIND_LIMIT, WIND_LIMIT));
    return check_floats(host, "the wind's steadiness", &wind->steadiness, 1, 0, 1);
}

static double seconds_now(const tuss_vegetation *vegetation) {
    double time = vegetation->renderer->scene->time;
    return isnan(time) ? (double)vegetation->renderer->frame_count / 60 : time;
}

static double drift_now(const tuss_vegetation *vegetation, int axis) {
    double seconds = seconds_now(vegetation) - vegetation->wind_since;
    return remainder(vegetation->wind_drift[axis] + vegetation->wind.velocity[axis] * seconds, WIND_PERIOD);
}

tuss_wind tuss_vegetation_get_wind(const tuss_vegetation *vegetation) {
    return vegetation ? vegetation->wind : (tuss_wind){0};
}

tuss_result tuss_vegetation_set_wind(tuss_vegetation *vegetation, const tuss_wind *wind) {
    if (!vegetation || !wind)
        return FAIL(vegetation ? vegetation->host : NULL, TUSS_ERROR_ARGUMENT, "wind is NULL");
    TRY(check_wind(vegetation->host, wind));
    for (int axis = 0; axis < 2; axis++)
        vegetation->wind_drift[axis] = drift_now(vegetation, axis);
    vegetation->wind_since = seconds_now(vegetation);
    vegetation->wind = *wind;
    return TUSS_OK;
}

static Wind describe_wind(const tuss_vegetation *vegetation) {
    const float *velocity = vegetation->wind.velocity;
    float speed = MAX(hypotf(velocity[0], velocity[1]), 1e-20f);
    return (Wind){
        .toward_x = velocity[0] / speed,
        .toward_z = velocity[1] / speed,
        .lean = speed / (speed + HALF_LEAN_SPEED),
        .gustiness = 1 - vegetation->wind.steadiness,
        .drift = {(float)drift_now(vegetation, 0), (float)drift_now(vegetation, 1), velocity[0], velocity[1]},
        .clock = (float)remainder(seconds_now(vegetation), WIND_SECONDS),
    };
}

static tuss_result follow_terrain(tuss_vegetation *vegetation) {
    uint64_t seen = vegetation->seen_edits;
    Area edited = land_take_edits(vegetation);
    tuss_result result = area_is_empty(edited) ? TUSS_OK : standing_settle(vegetation, edited);
    if (result != TUSS_OK)
        vegetation->seen_edits = seen;
    return result;
}

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    tuss_vegetation *vegetation = (tuss_vegetation *)feature;
    tuss_device *device = renderer->device;
    TRY(follow_terrain(vegetation));
    TRY(canopy_refresh(vegetation));
    *(Wind *)gpu_table_edit(&vegetation->table, 0, WIND_VECTORS) = describe_wind(vegetation);
    TRY(gpu_table_upload(device, &vegetation->table));
    vegetation->effect.tables[0] = vegetation->table.buffer;

    renderer->light.canopy = NULL;
    if (vegetation->has_trees && !renderer->desc.plain) {
        TRY(gpu_table_upload(device, &vegetation->canopy));
        renderer->light.canopy = vegetation->canopy.buffer;
    }
    if (!vegetation->has_generated)
        return TUSS_OK;
    land_refresh_colors(vegetation);
    if (!gpu_can(device, TUSS_CAPABILITY_COMPUTE))
        return TUSS_OK;
    for (Layer *layer = vegetation->layers.data; layer < vegetation->layers.data + vegetation->layers.count; layer++)
        if (layer->is_generated)
            TRY(gpu_table_upload(device, &layer->words));
    return gpu_table_upload(device, &vegetation->land);
}

static void destroy_feature(Feature *feature) {
    tuss_vegetation_destroy((tuss_vegetation *)feature);
}

tuss_vegetation *tuss_renderer_get_vegetation(const tuss_renderer *renderer) {
    for (size_t i = 0; renderer && i < renderer->features.count; i++)
        if (renderer->features.data[i]->destroy == destroy_feature)
            return (tuss_vegetation *)renderer->features.data[i];
    return NULL;
}

static tuss_result find_extent(const tuss_host *host, const tuss_vegetation_desc *desc, Area *extent) {
    double min[2] = {desc->min[0], desc->min[1]};
    double max[2] = {desc->max[0], desc->max[1]};
    if (desc->terrain && min[0] == 0 && min[1] == 0 && max[0] == 0 && max[1] == 0) {
        tuss_terrain_info info = tuss_terrain_get_info(desc->terrain);
        for (int i = 0; i < 2; i++) {
            min[i] = info.bounds_min[2 * i];
            max[i] = info.bounds_max[2 * i];
        }
    }
    TRY(check_rectangle(host, min, max));
    double side = MAX(max[0] - min[0], max[1] - min[1]);
    if (side > TUSS_VEGETATION_SIDE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the vegetation is %g m across, past the limit of %g", side,
                    TUSS_VEGETATION_SIDE_LIMIT);
    *extent = area_of_metres(min, max);
    return TUSS_OK;
}

static tuss_result check_desc(const tuss_renderer *renderer, const tuss_vegetation_desc *desc) {
    const tuss_host *host = &renderer->device->host;
    if (tuss_renderer_get_vegetation(renderer))
        return FAIL(host, TUSS_ERROR_IN_USE, "the renderer has a vegetation already");
    if (!(fabs(desc->ground_height) <= TUSS_WORLD_LIMIT))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "ground_height is %g, but must be within %.0f m of the origin",
                    desc->ground_height, TUSS_WORLD_LIMIT);
    TRY(check_floats(host, "ground_color", desc->ground_color, 3, 0, 1));
    return check_wind(host, &desc->wind);
}

static tuss_result start(tuss_vegetation *vegetation, const tuss_vegetation_desc *desc) {
    TRY(find_extent(vegetation->host, desc, &vegetation->extent));
    TRY(gpu_table_reserve(vegetation->renderer->device, &vegetation->table, WIND_VECTORS));
    gpu_table_append(&vegetation->table, WIND_VECTORS);
    TRY(land_lay_out(vegetation, desc->ground_height));
    return renderer_add_feature(vegetation->renderer, &vegetation->feature);
}

tuss_result tuss_vegetation_create(tuss_renderer *renderer, const tuss_vegetation_desc *desc,
                                   tuss_vegetation **vegetation) {
    if (!renderer || !desc || !vegetation)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "desc or vegetation is NULL");
    TRY(check_desc(renderer, desc));
    tuss_vegetation *self = host_allocate(&renderer->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_vegetation){
        .feature = {.producer = &self->producer, .begin_frame = begin_frame, .destroy = destroy_feature},
        .producer = vegetation_producer(),
        .effect = {.kind = EFFECT_VEGETATION, .is_fine = true, .is_foliage = true},
        .renderer = renderer,
        .host = &renderer->device->host,
        .terrain = desc->terrain,
        .ground_color = {desc->ground_color[0], desc->ground_color[1], desc->ground_color[2]},
        .wind = desc->wind,
        .table = GPU_TABLE_OF(float4, "species", GPU_ACCOUNT_MODELS),
        .land = GPU_TABLE_OF(uint32_t, "colours of the ground", GPU_ACCOUNT_INSTANCES),
        .canopy = GPU_TABLE_OF(uint32_t, "texels of the canopy", GPU_ACCOUNT_INSTANCES),
    };
    tuss_result result = start(self, desc);
    if (result == TUSS_OK)
        *vegetation = self;
    else
        tuss_vegetation_destroy(self);
    return result;
}

void tuss_vegetation_destroy(tuss_vegetation *vegetation) {
    if (!vegetation)
        return;
    tuss_renderer *renderer = vegetation->renderer;
    const tuss_host *host = vegetation->host;
    renderer_remove_feature(renderer, &vegetation->feature);
    renderer->light.canopy = NULL;
    standing_take_back(vegetation, 0);
    for (size_t i = 0; i < vegetation->species.count; i++)
        tuss_model_remove(renderer, &vegetation->species.data[i].model, 1);
    species_release(vegetation, 0, 0);
    for (size_t i = 0; i < vegetation->layers.count; i++)
        gpu_table_free(renderer->device, &vegetation->layers.data[i].words);
    gpu_table_free(renderer->device, &vegetation->table);
    gpu_table_free(renderer->device, &vegetation->land);
    gpu_table_free(renderer->device, &vegetation->canopy);
    ARRAY_FREE(host, vegetation->species);
    ARRAY_FREE(host, vegetation->materials);
    ARRAY_FREE(host, vegetation->textures);
    ARRAY_FREE(host, vegetation->layers);
    ARRAY_FREE(host, vegetation->standing);
    ARRAY_FREE(host, vegetation->instances);
    host_free(host, vegetation);
}

static uint64_t gpu_bytes_of(const GpuTable *table) {
    return table->buffer ? table->buffer->size : 0;
}

tuss_vegetation_info tuss_vegetation_get_info(const tuss_vegetation *vegetation) {
    if (!vegetation)
        return (tuss_vegetation_info){0};
    tuss_vegetation_info info = {
        .species = (uint32_t)vegetation->species.count,
        .layers = (uint32_t)vegetation->layers.count,
        .stored_plants = vegetation->standing.count,
        .gpu_bytes = gpu_bytes_of(&vegetation->land) + gpu_bytes_of(&vegetation->canopy),
    };
    for (size_t i = 0; i < vegetation->species.count; i++)
        info.model_triangles += vegetation->species.data[i].triangles;
    for (size_t i = 0; i < vegetation->standing.count; i++)
        info.plant_triangles += vegetation->species.data[vegetation->standing.data[i].species].triangles;
    for (size_t i = 0; i < vegetation->layers.count; i++) {
        info.generated_plants += vegetation->layers.data[i].plants;
        info.plant_triangles += vegetation->layers.data[i].triangles;
        info.gpu_bytes += gpu_bytes_of(&vegetation->layers.data[i].words);
    }
    return info;
}
