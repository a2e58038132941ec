/* What vegetation knows of the ground: its heights, its colours and its edits. */
#include "vegetation/vegetation.h"

#include <string.h>

enum { MAP_SIDE = 2048 };

/* In metres. Crowns reach past the plants' own rectangle. */
#define FINEST_TEXEL 1.0
#define MAP_MARGIN 16.0

/* The canopy's heights count from this far below the lowest ground, which leaves room for digging. */
#define CANOPY_BELOW 1000.0

_Static_assert(sizeof(Land) == LAND_PAGES_AT * sizeof(float4), "the pages follow the land");
_Static_assert(sizeof(CanopyMap) == CANOPY_FIRST_WORD * sizeof(uint32_t), "the texels follow the map");

static CanopyMap lay_map(const tuss_vegetation *vegetation, double lowest) {
    Area extent = vegetation->extent;
    double width = (extent.end_x - extent.x) * (double)GRID_STEP + 2 * MAP_MARGIN;
    double depth = (extent.end_z - extent.z) * (double)GRID_STEP + 2 * MAP_MARGIN;
    double most = MIN(MAP_SIDE, sqrt((double)vegetation->renderer->device->limits.binding_bytes / 4) - 6);
    double texel = MAX(FINEST_TEXEL, MAX(width, depth) / most);
    return (CanopyMap){
        .grid_x = grid_of(extent.x) - (int)(MAP_MARGIN / GRID_STEP),
        .grid_y = (int)((lowest - CANOPY_BELOW) / GRID_STEP),
        .grid_z = grid_of(extent.z) - (int)(MAP_MARGIN / GRID_STEP),
        .texels_a_metre = (float)(1 / texel),
        .columns = 2 * (uint32_t)(width / texel / 2 + 2),
        .rows = 2 * (uint32_t)(depth / texel / 2 + 2),
    };
}

static Land describe_land(const tuss_vegetation *vegetation, double ground_height) {
    if (vegetation->terrain) {
        const Ground *ground = ground_of(vegetation->terrain);
        return (Land){ground->field, lay_map(vegetation, tuss_terrain_get_info(vegetation->terrain).bounds_min[1]),
                      ground->page_shift, ground->page_columns, .has_colors = true};
    }
    const float *color = vegetation->ground_color;
    HeightField level = {.grid_y = (int)(ground_height / GRID_STEP), .spacing_x = 1, .spacing_z = 1};
    level.grid_offset.y = (float)(ground_height - level.grid_y * (double)GRID_STEP);
    return (Land){level, lay_map(vegetation, ground_height), .has_colors = color[0] + color[1] + color[2] > 0};
}

tuss_result land_lay_out(tuss_vegetation *vegetation, double ground_height) {
    tuss_device *device = vegetation->renderer->device;
    const Ground *ground = vegetation->terrain ? ground_of(vegetation->terrain) : NULL;
    Land land = describe_land(vegetation, ground_height);
    size_t pages = ground ? (size_t)ground->page_columns * ground->page_rows : 1;
    uint64_t texels = (uint64_t)land.map.columns * land.map.rows;
    uint32_t first;
    TRY(table_add_words(device, &vegetation->land, 4 * (LAND_PAGES_AT + pages), &first));
    TRY(table_add_words(device, &vegetation->land, texels / 4, &land.texels_at));
    TRY(table_add_words(device, &vegetation->canopy, CANOPY_FIRST_WORD + texels, &first));
    *(Land *)vegetation->land.records = land;
    *(CanopyMap *)vegetation->canopy.records = land.map;
    for (size_t i = 0; ground && i < pages; i++)
        ((HeightLevel *)vegetation->land.records)[LAND_PAGES_AT + i] = ground->pages[i].finest;
    vegetation->seen_edits = ground ? ground->edit_count : 0;
    vegetation->stale_colors = vegetation->extent;
    return TUSS_OK;
}

Soil land_soil(const tuss_vegetation *vegetation, const Layer *layer) {
    return (Soil){layer->words.records, vegetation->land.records,
                  vegetation->terrain ? ground_of(vegetation->terrain)->words : NULL};
}

double land_zero(const tuss_vegetation *vegetation) {
    const HeightField *field = &land_of(vegetation)->field;
    return field->grid_y * (double)GRID_STEP + field->grid_offset.y;
}

bool land_find_ground(const tuss_vegetation *vegetation, double x, double z, double *height) {
    tuss_ground ground = {.position[1] = land_zero(vegetation)};
    bool is_there = !vegetation->terrain || tuss_terrain_get_ground(vegetation->terrain, x, z, &ground);
    *height = ground.position[1];
    return is_there;
}

/* The block that some steps are in, with a cell to spare for rounding. */
static uint32_t block_at(const Ground *ground, int axis, uint32_t steps, double spare) {
    double cell = (metres_of(steps) - ground->origin[2 * axis]) / ground->spacing[axis] + spare;
    return (uint32_t)MIN(MAX(cell, 0), (axis ? ground->field.last_row : ground->field.last_column) - 1) / HEIGHT_BLOCK;
}

static PlotHeights measure_plot(const Ground *ground, uint32_t side, uint32_t x, uint32_t z) {
    PlotHeights heights = {x, z, INFINITY, -INFINITY};
    uint32_t last_column = block_at(ground, 0, (x + 1) * side, 1);
    uint32_t last_row = block_at(ground, 1, (z + 1) * side, 1);
    for (uint32_t row = block_at(ground, 1, z * side, -1); row <= last_row; row++)
        for (uint32_t column = block_at(ground, 0, x * side, -1); column <= last_column; column++) {
            uint32_t tile = height_tile_at(ground->finest, column * HEIGHT_BLOCK, row * HEIGHT_BLOCK);
            uint32_t place = height_bounds_place(column * HEIGHT_BLOCK, row * HEIGHT_BLOCK);
            float scale = ground->field.scale;
            heights.least = smaller(heights.least, scale * height_value(ground->words, ground->field, tile, place));
            heights.most = larger(heights.most, scale * height_value(ground->words, ground->field, tile, place + 1));
        }
    return heights;
}

PlotHeights land_plot_heights(tuss_vegetation *vegetation, uint32_t shift, uint32_t x, uint32_t z) {
    PlotHeights *kept = &vegetation->plot_heights[shift][z % PLOT_CACHE_SIDE][x % PLOT_CACHE_SIDE];
    if (vegetation->terrain && (kept->x != x || kept->z != z))
        *kept = measure_plot(ground_of(vegetation->terrain), TILE_STEPS << shift, x, z);
    return *kept;
}

Area land_steps(const Ground *ground, Area samples) {
    double min[] = {ground->origin[0] + (samples.x - 1.0) * ground->spacing[0],
                    ground->origin[2] + (samples.z - 1.0) * ground->spacing[1]};
    double max[] = {ground->origin[0] + samples.end_x * ground->spacing[0],
                    ground->origin[2] + samples.end_z * ground->spacing[1]};
    return area_of_metres(min, max);
}

Area land_take_edits(tuss_vegetation *vegetation) {
    const Ground *ground = vegetation->terrain ? ground_of(vegetation->terrain) : NULL;
    if (!ground || ground->edit_count == vegetation->seen_edits)
        return (Area){0};
    Area edited = {0};
    if (ground->edit_count - vegetation->seen_edits > GROUND_EDITS_KEPT)
        edited = vegetation->extent;
    else
        for (uint64_t edit = vegetation->seen_edits; edit < ground->edit_count; edit++)
            edited = area_joined(edited, land_steps(ground, ground->edits[edit % GROUND_EDITS_KEPT]));
    vegetation->seen_edits = ground->edit_count;
    vegetation->stale_colors = area_joined(vegetation->stale_colors, edited);
    memset(vegetation->plot_heights, 0, sizeof vegetation->plot_heights);
    return edited;
}

static uint32_t texel_at(const CanopyMap *map, int axis, uint32_t steps, double spare) {
    double offset = metres_of(steps) - (axis ? map->grid_z : map->grid_x) * (double)GRID_STEP;
    return (uint32_t)MIN(MAX(offset * map->texels_a_metre + spare, 0), axis ? map->rows : map->columns);
}

Area land_texels(const tuss_vegetation *vegetation, Area steps) {
    const CanopyMap *map = &land_of(vegetation)->map;
    if (area_is_empty(steps))
        return (Area){0};
    return (Area){texel_at(map, 0, steps.x, -2) / 2 * 2, texel_at(map, 1, steps.z, -2) / 2 * 2,
                  texel_at(map, 0, steps.end_x, 4) / 2 * 2, texel_at(map, 1, steps.end_z, 4) / 2 * 2};
}

typedef struct Coloring {
    const tuss_vegetation *vegetation;
    Area texels; /* the land's */
} Coloring;

static void color_row(void *context, size_t index) {
    const Coloring *coloring = context;
    const tuss_vegetation *vegetation = coloring->vegetation;
    const Land *land = land_of(vegetation);
    size_t row = coloring->texels.z + index;
    uint32_t *words = (uint32_t *)vegetation->land.records + land->texels_at + row * (land->map.columns / 2);
    double texel = 2 / (double)land->map.texels_a_metre;
    float color[3];
    memcpy(color, vegetation->ground_color, sizeof color);
    for (uint32_t column = coloring->texels.x; column < coloring->texels.end_x; column++) {
        if (vegetation->terrain)
            tuss_terrain_get_color(vegetation->terrain, land->map.grid_x * (double)GRID_STEP + (column + 0.5) * texel,
                                   land->map.grid_z * (double)GRID_STEP + ((double)row + 0.5) * texel, (float)texel,
                                   color);
        float4 held = make4(clamped(color[0], 0, 1), clamped(color[1], 0, 1), clamped(color[2], 0, 1), 0);
        words[column] = (words[column] & 0xff000000u) | pack_color(held);
    }
}

void land_refresh_colors(tuss_vegetation *vegetation) {
    Area texels = land_texels(vegetation, vegetation->stale_colors);
    if (area_is_empty(texels))
        return;
    const Land *land = land_of(vegetation);
    Coloring coloring = {vegetation, {texels.x / 2, texels.z / 2, texels.end_x / 2, texels.end_z / 2}};
    for (size_t row = coloring.texels.z; row < coloring.texels.end_z; row++)
        gpu_table_edit(&vegetation->land, land->texels_at + row * (land->map.columns / 2) + coloring.texels.x,
                       coloring.texels.end_x - coloring.texels.x);
    host_run_jobs(vegetation->host, color_row, &coloring, coloring.texels.end_z - coloring.texels.z);
    vegetation->stale_colors = (Area){0};
}
