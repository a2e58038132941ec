/* The life of a set of probes: its settings, and the layout of its table. */
#include "probes/probes.h"

#include "base/check.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_DIRECTIONS = 256, LEAST_DIRECTIONS = 16, MOST_BINS_A_SIDE = 256 };

#define DEFAULT_SPACING 4
#define DEFAULT_HEIGHT 1.2f
#define LEAST_LENGTH 1e-3f
#define GREATEST_LENGTH 1e5f

static tuss_result check_point(const tuss_host *host, const char *field, const double point[3]) {
    for (int i = 0; i < 3; i++)
        if (!(fabs(point[i]) <= TUSS_WORLD_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "%s holds %g, which is not within %g of the origin", field, point[i],
                        TUSS_WORLD_LIMIT);
    return TUSS_OK;
}

static tuss_result check_box(const tuss_host *host, const tuss_world_box *box) {
    TRY(check_point(host, "box.min", box->min));
    TRY(check_point(host, "box.max", box->max));
    for (int i = 0; i < 3; i++)
        if (box->min[i] > box->max[i])
            return FAIL(host, TUSS_ERROR_ARGUMENT, "box.min[%d] is %g, past box.max's %g", i, box->min[i], box->max[i]);
    return TUSS_OK;
}

/* 0 stands for the default. */
static tuss_result check_length(const tuss_host *host, const char *field, float length) {
    return check_floats(host, field, &length, length != 0, LEAST_LENGTH, GREATEST_LENGTH);
}

static tuss_result check_desc(const tuss_host *host, const tuss_probes_desc *desc) {
    TRY(check_box(host, &desc->box));
    TRY(check_length(host, "spacing", desc->spacing));
    TRY(check_length(host, "height", desc->height));
    TRY(check_floats(host, "layers", &(float){(float)desc->layers}, 1, 0, TUSS_PROBE_LAYER_LIMIT));
    TRY(check_floats(host, "directions", &(float){(float)desc->directions}, desc->directions != 0, LEAST_DIRECTIONS,
                     TUSS_PROBE_DIRECTION_LIMIT));
    if (desc->placed_count > TUSS_PROBE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu probes are past the limit of %d", desc->placed_count,
                    TUSS_PROBE_LIMIT);
    if (desc->placed_count > 0 && !desc->placed)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "placed is NULL, but placed_count is %zu", desc->placed_count);
    for (size_t i = 0; i < desc->placed_count; i++) {
        TRY(check_point(host, "a placed probe's position", desc->placed[i].position));
        TRY(check_length(host, "a placed probe's radius", desc->placed[i].radius));
    }
    return TUSS_OK;
}

/* Its x and z are the grid's. Its y is where the ground and its colour are looked for. */
static tuss_world_box choose_box(const tuss_scene *scene, const tuss_probes_desc *desc) {
    tuss_world_box box = desc->box;
    bool is_given = false;
    for (int i = 0; i < 3; i++)
        is_given |= box.min[i] != 0 || box.max[i] != 0;
    tuss_scene_info all = tuss_scene_get_info(scene);
    if (desc->terrain) {
        tuss_terrain_info terrain = tuss_terrain_get_info(desc->terrain);
        memcpy(all.bounds_min, terrain.bounds_min, sizeof all.bounds_min);
        memcpy(all.bounds_max, terrain.bounds_max, sizeof all.bounds_max);
    }
    for (int i = 0; i < 3; i++)
        if (!is_given || (i == 1 && !desc->is_level)) {
            box.min[i] = all.bounds_min[i];
            box.max[i] = all.bounds_max[i];
        }
    return box;
}

/* The origin is amid the probes, which keeps their floats precise. */
static void choose_origin(tuss_probes *probes, const tuss_probes_desc *desc) {
    const tuss_world_box *box = &probes->desc.box;
    int32_t *grid[] = {&probes->field.grid_x, &probes->field.grid_y, &probes->field.grid_z};
    for (int i = 0; i < 3; i++) {
        double middle =
            desc->no_grid && desc->placed_count > 0 ? desc->placed->position[i] : (box->min[i] + box->max[i]) / 2;
        *grid[i] = (int32_t)(fmax(fmin(middle, TUSS_WORLD_LIMIT), -TUSS_WORLD_LIMIT) / GRID_STEP);
        probes->origin[i] = *grid[i] * (double)GRID_STEP;
    }
}

static tuss_result check_count(const tuss_probes *probes, double count) {
    if (count <= TUSS_PROBE_LIMIT)
        return TUSS_OK;
    return FAIL(&probes->renderer->device->host, TUSS_ERROR_LIMIT,
                "a spacing of %g m takes %.0f probes, past the limit of %d; widen it, or cover less",
                (double)probes->desc.spacing, count, TUSS_PROBE_LIMIT);
}

/* The columns are centred on the box, and none lies outside it. */
static tuss_result lay_grid(tuss_probes *probes, size_t placed_count) {
    const tuss_probes_desc *desc = &probes->desc;
    ProbeField *field = &probes->field;
    double columns = floor((desc->box.max[0] - desc->box.min[0]) / desc->spacing) + 1;
    double rows = floor((desc->box.max[2] - desc->box.min[2]) / desc->spacing) + 1;
    TRY(check_count(probes, columns * rows * MAX(desc->layers, 1) + (double)placed_count));
    field->columns = (uint32_t)columns;
    field->rows = (uint32_t)rows;
    field->first_x =
        (float)((desc->box.min[0] + desc->box.max[0] - (columns - 1) * desc->spacing) / 2 - probes->origin[0]);
    field->first_z =
        (float)((desc->box.min[2] + desc->box.max[2] - (rows - 1) * desc->spacing) / 2 - probes->origin[2]);
    field->layers = desc->layers;
    if (desc->layers == 0) {
        TRY(bake_count_layers(probes, &field->layers));
        field->layers = (uint32_t)MIN(field->layers, (double)(TUSS_PROBE_LIMIT - placed_count) / (columns * rows));
    }
    probes->grid_count = field->columns * field->rows * field->layers;
    return TUSS_OK;
}

/* With room for being pushed. */
static float bin_reach(float4 home) {
    return 1.5f * home.w;
}

/* A bin is no narrower than a probe's reach, so a probe is in at most nine. */
static void lay_bins(tuss_probes *probes) {
    ProbeField *field = &probes->field;
    float4 bounds = make4(INFINITY, INFINITY, -INFINITY, -INFINITY);
    for (uint32_t i = 0; i < probes->count - probes->grid_count; i++) {
        float4 home = probes->homes[i];
        float reach = bin_reach(home);
        bounds = make4(smaller(bounds.x, home.x - reach), smaller(bounds.y, home.z - reach),
                       larger(bounds.z, home.x + reach), larger(bounds.w, home.z + reach));
        field->bin_side = larger(field->bin_side, reach);
    }
    field->bins_x = bounds.x;
    field->bins_z = bounds.y;
    field->bin_side = larger(field->bin_side, larger(bounds.z - bounds.x, bounds.w - bounds.y) / MOST_BINS_A_SIDE);
    field->bin_columns = (uint32_t)((bounds.z - bounds.x) / field->bin_side) + 1;
    field->bin_rows = (uint32_t)((bounds.w - bounds.y) / field->bin_side) + 1;
}

/* Counts each placed probe in its bins, and if they have their places, enters it there. */
static void visit_bins(tuss_probes *probes) {
    const ProbeField *field = &probes->field;
    ProbeRange *vectors = probes->table.records;
    for (uint32_t index = probes->grid_count; index < probes->count; index++) {
        float4 home = probes->homes[index - probes->grid_count];
        float reach = bin_reach(home);
        float4 edges = make4(home.x - reach - field->bins_x, home.z - reach - field->bins_z,
                             home.x + reach - field->bins_x, home.z + reach - field->bins_z);
        for (uint32_t row = (uint32_t)(edges.y / field->bin_side); row <= (uint32_t)(edges.w / field->bin_side); row++)
            for (uint32_t column = (uint32_t)(edges.x / field->bin_side);
                 column <= (uint32_t)(edges.z / field->bin_side); column++) {
                ProbeRange *bin = &vectors[field->bins_at + row * field->bin_columns + column];
                if (bin->first > 0)
                    vectors[bin->first + bin->count].first = index;
                bin->count++;
            }
    }
}

/* Returns where a map with so many vectors a column starts, or 0 if the device could not bind it. */
static uint32_t add_map(const tuss_probes *probes, uint32_t vectors, uint32_t *end) {
    uint32_t start = ROUND_UP(*end, vectors);
    uint32_t size = probes->field.columns * probes->field.rows * vectors;
    if (size == 0 || (start + size) * sizeof(float4) > probes->renderer->device->limits.binding_bytes)
        return 0;
    *end = start + size;
    return start;
}

static tuss_result fill_table(tuss_probes *probes) {
    tuss_device *device = probes->renderer->device;
    GpuTable *table = &probes->table;
    ProbeField *field = &probes->field;
    field->bins_at = PROBES_AT + probes->count * PROBE_VECTORS;
    uint32_t entries_at = field->bins_at + field->bin_columns * field->bin_rows;
    TRY(gpu_table_reserve(device, table, entries_at));
    gpu_table_append(table, entries_at);
    visit_bins(probes);
    uint32_t end = entries_at;
    for (ProbeRange *bin = (ProbeRange *)table->records + field->bins_at;
         bin < (ProbeRange *)table->records + entries_at; bin++) {
        uint32_t count = bin->count;
        *bin = (ProbeRange){end};
        end += count;
    }
    field->roofs_at = add_map(probes, 1, &end);
    field->ground_map_at = add_map(probes, PACKED_LIGHT_VECTORS, &end);
    TRY(gpu_table_reserve(device, table, end));
    gpu_table_append(table, end - entries_at);
    memcpy(table->records, field, sizeof *field);
    visit_bins(probes);
    return TUSS_OK;
}

static tuss_result start(tuss_probes *probes, const tuss_probes_desc *desc) {
    tuss_probes_desc *own = &probes->desc;
    own->box = choose_box(probes->renderer->scene, desc);
    own->spacing = desc->spacing > 0 ? desc->spacing : DEFAULT_SPACING;
    own->height = desc->height > 0 ? desc->height : DEFAULT_HEIGHT;
    own->directions = desc->directions > 0 ? desc->directions : DEFAULT_DIRECTIONS;
    own->placed = NULL;
    probes->field = (ProbeField){.height = own->height, .spacing = own->spacing, .bin_side = LEAST_LENGTH};
    choose_origin(probes, desc);
    if (!desc->no_grid)
        TRY(lay_grid(probes, desc->placed_count));

    probes->count = probes->grid_count + (uint32_t)desc->placed_count;
    if (!(probes->homes = host_allocate(&probes->renderer->device->host, desc->placed_count + 1, sizeof(float4))))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < desc->placed_count; i++) {
        const double *at = desc->placed[i].position;
        probes->homes[i] = make4((float)(at[0] - probes->origin[0]), (float)(at[1] - probes->origin[1]),
                                 (float)(at[2] - probes->origin[2]),
                                 desc->placed[i].radius > 0 ? desc->placed[i].radius : PROBE_RADIUS * own->spacing);
    }
    if (desc->placed_count > 0)
        lay_bins(probes);
    TRY(fill_table(probes));
    TRY(bake_box(probes, NULL));
    return renderer_add_feature(probes->renderer, &probes->feature);
}

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    return gpu_table_upload(renderer->device, &((tuss_probes *)feature)->table);
}

static void destroy(Feature *feature) {
    tuss_probes_destroy((tuss_probes *)feature);
}

tuss_result tuss_probes_create(tuss_renderer *renderer, const tuss_probes_desc *desc, tuss_probes **probes) {
    if (!renderer || !probes)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "tuss_probes_create: probes is NULL");
    const tuss_host *host = &renderer->device->host;
    if (renderer->light.probes)
        return FAIL(host, TUSS_ERROR_IN_USE, "the renderer has probes already");
    desc = desc ? desc : &(const tuss_probes_desc){0};
    TRY(check_desc(host, desc));
    tuss_probes *self = host_allocate(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_probes){.feature = {.begin_frame = begin_frame, .destroy = destroy},
                          .renderer = renderer,
                          .desc = *desc,
                          .table = GPU_TABLE_OF(float4, "vectors of probes", GPU_ACCOUNT_INSTANCES)};
    tuss_result result = start(self, desc);
    if (result != TUSS_OK) {
        tuss_probes_destroy(self);
        return result;
    }
    renderer->light.probes = &self->table;
    *probes = self;
    return TUSS_OK;
}

void tuss_probes_destroy(tuss_probes *probes) {
    if (!probes)
        return;
    tuss_device *device = probes->renderer->device;
    renderer_remove_feature(probes->renderer, &probes->feature);
    probes->renderer->light.probes = NULL;
    gpu_table_free(device, &probes->table);
    host_free(&device->host, probes->homes);
    host_free(&device->host, probes);
}

tuss_probes *tuss_renderer_get_probes(const tuss_renderer *renderer) {
    GpuTable *table = renderer ? renderer->light.probes : NULL;
    return table ? (tuss_probes *)((char *)table - offsetof(tuss_probes, table)) : NULL;
}

/* The scene may have grown up or down since the last bake. */
tuss_result tuss_probes_bake(tuss_probes *probes, const tuss_world_box *box) {
    if (!probes)
        return TUSS_ERROR_ARGUMENT;
    if (box)
        TRY(check_box(&probes->renderer->device->host, box));
    probes->desc.box = choose_box(probes->renderer->scene, &probes->desc);
    return bake_box(probes, box);
}
