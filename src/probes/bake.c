/* A bake, from start to end: stand the probes on the ground, cut them into tiles, push them out of geometry by a few
 * directions, and expose them to all. The table changes only when all that has succeeded. */
#include "probes/fit.h"
#include "probes/probes.h"

enum { PUSH_DIRECTIONS = 64, MOST_LAYERS_BY_DEFAULT = 8 };

typedef struct Bake {
    Oven oven;
    ARRAY(Sprout) sprouts;
    float tallest;
} Bake;

typedef tuss_result TileWork(Bake *bake, Tile tile);

/* Its texel is that of the probe with the least radius. */
static Tile measure_tile(Sprout *sprouts, size_t count) {
    float3 low = xyz(sprouts->probe.place);
    float3 high = low;
    Tile tile = {sprouts, count, .texel = INFINITY};
    for (const Sprout *sprout = sprouts; sprout < sprouts + count; sprout++) {
        float4 place = sprout->probe.place;
        low = make3(smaller(low.x, place.x), smaller(low.y, place.y), smaller(low.z, place.z));
        high = make3(larger(high.x, place.x), larger(high.y, place.y), larger(high.z, place.z));
        tile.radius = larger(tile.radius, place.w);
        tile.texel = smaller(tile.texel, PROBE_TEXEL * place.w);
    }
    tile.center = scale3(add3(low, high), 0.5f);
    float push = LONGEST_PUSH * tile.radius;
    tile.extent = add3(scale3(sub3(high, low), 0.5f), make3(push, push, push));
    return tile;
}

/* Puts those before the middle of its longest axis first, and returns how many they are: never none, or all. */
static size_t halve(Tile tile) {
    float3 extent = tile.extent;
    float3 axis = extent.y > larger(extent.x, extent.z) ? make3(0, 1, 0)
                  : extent.x > extent.z                 ? make3(1, 0, 0)
                                                        : make3(0, 0, 1);
    size_t count = 0;
    for (size_t i = 0; i < tile.count; i++) {
        Sprout sprout = tile.sprouts[i];
        if (dot3(xyz(sprout.probe.place), axis) < dot3(tile.center, axis)) {
            tile.sprouts[i] = tile.sprouts[count];
            tile.sprouts[count++] = sprout;
        }
    }
    return count > 0 && count < tile.count ? count : tile.count / 2;
}

static bool is_too_large(const Oven *oven, const Tile *tile) {
    return tile->count > exposure_limit(oven) || 2 * exposure_map_side(tile) > oven->image_side;
}

/* Halves the sprouts until each part is a tile. `ends` has those of the parts that are still to come. */
static tuss_result for_each_tile(Bake *bake, TileWork *work) {
    const tuss_host *host = &bake->oven.renderer->device->host;
    ARRAY(size_t) ends = {0};
    tuss_result result = bake->sprouts.count > 0 ? ARRAY_PUSH(host, ends, bake->sprouts.count) : TUSS_OK;
    for (size_t first = 0; ends.count > 0 && result == TUSS_OK;) {
        Tile tile = measure_tile(bake->sprouts.data + first, ends.data[ends.count - 1] - first);
        if (tile.count > 1 && is_too_large(&bake->oven, &tile)) {
            size_t middle = first + halve(tile);
            result = ARRAY_PUSH(host, ends, middle);
        } else {
            result = work(bake, tile);
            first = ends.data[--ends.count];
        }
    }
    ARRAY_FREE(host, ends);
    return result;
}

static tuss_result survey(Bake *bake, Tile tile) {
    return survey_ground(&bake->oven, &tile, &bake->tallest);
}

static tuss_result bake_tile(Bake *bake, Tile tile) {
    Oven *oven = &bake->oven;
    uint32_t directions = oven->probes->desc.directions;
    TRY(survey_colors(oven, &tile));
    TRY(expose_tile(oven, &tile, PUSH_DIRECTIONS));
    for (size_t i = 0; i < tile.count; i++)
        tile.sprouts[i].way_out = fit_push(&tile.sprouts[i].probe, oven->vectors.data + i * SUM_VECTORS,
                                           PUSH_DIRECTIONS, exposure_taps(PUSH_DIRECTIONS));
    TRY(expose_tile(oven, &tile, directions));
    for (size_t i = 0; i < tile.count; i++)
        fit_finish(&tile.sprouts[i].probe, tile.sprouts[i].way_out, oven->vectors.data + i * SUM_VECTORS, directions,
                   exposure_taps(directions));
    return TUSS_OK;
}

static bool box_holds(const tuss_probes *probes, const tuss_world_box *box, float4 place, bool at_any_height) {
    const double point[3] = {probes->origin[0] + place.x, probes->origin[1] + place.y, probes->origin[2] + place.z};
    bool holds = true;
    for (int i = 0; i < 3 && box; i++)
        holds &= (i == 1 && at_any_height) || (point[i] >= box->min[i] && point[i] <= box->max[i]);
    return holds;
}

/* Leaves a sprout for each column in the box, with its ground. The index is the column's. */
static tuss_result survey_columns(Bake *bake, const tuss_world_box *box) {
    const tuss_probes *probes = bake->oven.probes;
    const ProbeField *field = &probes->field;
    for (uint32_t row = 0; row < field->rows; row++)
        for (uint32_t column = 0; column < field->columns; column++) {
            float4 place = make4(field->first_x + (float)column * field->spacing, 0,
                                 field->first_z + (float)row * field->spacing, PROBE_RADIUS * field->spacing);
            if (box_holds(probes, box, place, true))
                TRY(ARRAY_PUSH(&probes->renderer->device->host, bake->sprouts,
                               (Sprout){{place}, row * field->columns + column}));
        }
    return for_each_tile(bake, survey);
}

/* Turns the columns into their probes, and adds the placed. Those without ground end up past the count, up to `end`. */
static tuss_result raise_sprouts(Bake *bake, const tuss_world_box *box, size_t *end) {
    const tuss_probes *probes = bake->oven.probes;
    const ProbeField *field = &probes->field;
    size_t columns = bake->sprouts.count;
    *end = columns * field->layers;
    TRY(ARRAY_RESERVE(&probes->renderer->device->host, bake->sprouts, *end + probes->count - probes->grid_count));
    Sprout *sprouts = bake->sprouts.data;
    for (size_t i = *end; i-- > 0;) {
        uint32_t layer = (uint32_t)(i % field->layers);
        sprouts[i] = sprouts[i / field->layers];
        sprouts[i].index = sprouts[i].index * field->layers + layer;
        if (sprouts[i].probe.ground != NO_GROUND) {
            sprouts[i].probe.place.y = sprouts[i].probe.ground + field->height + (float)layer * field->spacing;
            sprouts[i].probe.flags = PROBE_EXISTS;
        }
    }
    for (uint32_t index = probes->grid_count; index < probes->count; index++)
        if (box_holds(probes, box, probes->homes[index - probes->grid_count], false))
            sprouts[(*end)++] = (Sprout){{probes->homes[index - probes->grid_count], .flags = PROBE_EXISTS}, index};

    bake->sprouts.count = 0;
    for (size_t i = 0; i < *end; i++)
        if (sprouts[i].probe.flags & PROBE_EXISTS) {
            Sprout kept = sprouts[i];
            sprouts[i] = sprouts[bake->sprouts.count];
            sprouts[bake->sprouts.count++] = kept;
        }
    return TUSS_OK;
}

/* Around the sprouts, while they stand for columns. */
static GridArea area_of_columns(const Bake *bake) {
    uint32_t columns = bake->oven.probes->field.columns;
    GridArea area = {UINT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < bake->sprouts.count; i++) {
        uint32_t column = bake->sprouts.data[i].index % columns;
        uint32_t row = bake->sprouts.data[i].index / columns;
        area = (GridArea){MIN(area.first_column, column), MIN(area.first_row, row), MAX(area.end_column, column + 1),
                          MAX(area.end_row, row + 1)};
    }
    return area;
}

static void store(tuss_probes *probes, const Sprout *sprout) {
    const ProbeField *field = &probes->field;
    *(Probe *)gpu_table_edit(&probes->table, PROBES_AT + (size_t)sprout->index * PROBE_VECTORS, PROBE_VECTORS) =
        sprout->probe;
    if (field->roofs_at > 0 && sprout->index < probes->grid_count)
        *(Roofs *)gpu_table_edit(&probes->table, field->roofs_at + sprout->index / field->layers, 1) = sprout->roofs;
}

static tuss_result run_bake(Bake *bake, const tuss_world_box *box) {
    tuss_probes *probes = bake->oven.probes;
    size_t end;
    TRY(survey_columns(bake, box));
    GridArea area = area_of_columns(bake);
    TRY(raise_sprouts(bake, box, &end));
    bake->oven.total = bake->sprouts.count * (PUSH_DIRECTIONS + probes->desc.directions);
    TRY(for_each_tile(bake, bake_tile));
    for (size_t i = 0; i < end; i++)
        store(probes, &bake->sprouts.data[i]);
    ground_map_update(probes, area);
    if (bake->oven.total > 0)
        host_progress(&probes->renderer->device->host, "baking probes", bake->oven.total, bake->oven.total);
    return TUSS_OK;
}

/* After a failure, the commands that are left must not spoil the next frame. */
static tuss_result finish(Bake *bake, tuss_result result) {
    tuss_device *device = bake->oven.renderer->device;
    oven_close(&bake->oven);
    ARRAY_FREE(&device->host, bake->sprouts);
    if (result != TUSS_OK)
        (void)gpu_submit(device);
    return result;
}

tuss_result bake_box(tuss_probes *probes, const tuss_world_box *box) {
    Bake bake = {0};
    oven_open(&bake.oven, probes);
    return finish(&bake, run_bake(&bake, box));
}

/* The top layer is above the tallest thing, whose roof would otherwise count as the inside of its walls. */
tuss_result bake_count_layers(tuss_probes *probes, uint32_t *layers) {
    Bake bake = {0};
    oven_open(&bake.oven, probes);
    TRY(finish(&bake, survey_columns(&bake, NULL)));
    float above = (bake.tallest - probes->field.height) / probes->field.spacing;
    *layers = 1 + (uint32_t)clamped(ceilf(above), 0, MOST_LAYERS_BY_DEFAULT - 1);
    return TUSS_OK;
}
