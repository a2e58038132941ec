/* The GPU's copy of the heights. A page has the tiles under one node, and those that normals reach beyond it. */
#include "terrain/terrain.h"

#include <inttypes.h>

/* In samples of any level. */
enum { APRON = 2 };

typedef struct Description {
    HeightField field;
    TerrainLook look;
    HeightLevel levels[HEIGHT_LEVEL_LIMIT];
    TerrainLayer layers[TERRAIN_LAYER_LIMIT];
} Description;

_Static_assert(offsetof(Description, look) == 16 * PAGE_LOOK_AT &&
                   offsetof(Description, levels) == 16 * PAGE_LEVELS_AT &&
                   offsetof(Description, layers) == 16 * PAGE_LAYERS_AT && sizeof(TerrainLayer) == 16 * LAYER_VECTORS,
               "shaders find these by their places");

/* Returns its size in bytes. */
static uint64_t lay_out(const tuss_terrain *terrain, size_t index, HeightPage *page) {
    uint32_t columns = tree_columns(terrain->tree, terrain->page_level);
    PatchPlace place = patch_place(terrain->page_level, (uint32_t)(index % columns), (uint32_t)(index / columns));
    uint64_t words = 0;
    for (uint32_t level = 0; level < terrain->page_height_levels; level++) {
        Area cells = area_under(place, place.level + terrain->tree.patch_shift - level);
        Area samples = area_overlap(area_squares(cells, APRON, APRON, 0), heights_area(&terrain->heights, level));
        page->tiles[level] = area_squares(samples, 0, 0, TILE_SHIFT);
        words = heights_lay_out(&terrain->heights, page->tiles[level], level, words, &page->levels[level]);
    }
    return words * sizeof(uint32_t);
}

static bool pages_fit(tuss_terrain *terrain) {
    terrain->page_height_levels =
        MIN(terrain->heights.field.level_count, terrain->page_level + terrain->tree.patch_shift + 1);
    HeightPage page;
    for (size_t i = 0; i < area_size(tree_area(terrain, terrain->page_level)); i++)
        if (lay_out(terrain, i, &page) > terrain->renderer->device->limits.binding_bytes)
            return false;
    return true;
}

tuss_result pages_create(tuss_terrain *terrain) {
    tuss_device *device = terrain->renderer->device;
    for (terrain->page_level = terrain->tree.top_level; !pages_fit(terrain); terrain->page_level--)
        if (terrain->page_level == 0)
            return FAIL(&device->host, TUSS_ERROR_LIMIT,
                        "patch_cells is so large that one patch is past the binding limit of %" PRIu64 " bytes",
                        device->limits.binding_bytes);
    size_t count = area_size(tree_area(terrain, terrain->page_level));
    TRY(ARRAY_RESERVE(&device->host, terrain->pages, count));
    while (terrain->pages.count < count) {
        HeightPage *page = &terrain->pages.data[terrain->pages.count];
        *page = (HeightPage){.effect = {.kind = EFFECT_TERRAIN, .is_still = true}};
        uint64_t bytes = lay_out(terrain, terrain->pages.count++, page);
        GpuBuffer **tables = page->effect.tables;
        TRY(gpu_table_buffer_reserve(device, &tables[TABLE_TILES], GPU_ACCOUNT_MODELS, bytes, 0));
        TRY(gpu_table_buffer_reserve(device, &tables[TABLE_DESCRIPTION], GPU_ACCOUNT_MODELS, sizeof(Description), 0));
    }
    return TUSS_OK;
}

tuss_result pages_describe(const tuss_terrain *terrain) {
    Description description = {terrain->heights.field, terrain->look.record};
    description.field.level_count = terrain->page_height_levels;
    memcpy(description.layers, terrain->look.layers, sizeof description.layers);
    for (const HeightPage *page = terrain->pages.data; page < terrain->pages.data + terrain->pages.count; page++) {
        memcpy(description.levels, page->levels, sizeof description.levels);
        TRY(gpu_buffer_write(terrain->renderer->device, page->effect.tables[TABLE_DESCRIPTION], 0, &description,
                             sizeof description));
    }
    return TUSS_OK;
}

static tuss_result upload_tiles(const tuss_terrain *terrain, const HeightPage *page, uint32_t level, Area tiles) {
    HeightLevel source = terrain->heights.levels[level];
    uint32_t row_words = (tiles.end_x - tiles.x) * source.tile_words;
    uint32_t rows_at_once = row_words == source.row_words ? tiles.end_z - tiles.z : 1;
    for (uint32_t z = tiles.z; z < tiles.end_z; z += rows_at_once) {
        uint32_t from = height_tile_at(source, tiles.x * HEIGHT_TILE, z * HEIGHT_TILE);
        uint32_t to = height_tile_at(page->levels[level], tiles.x * HEIGHT_TILE, z * HEIGHT_TILE);
        TRY(gpu_buffer_write(terrain->renderer->device, page->effect.tables[TABLE_TILES], to * sizeof(uint32_t),
                             terrain->heights.words + from, sizeof(uint32_t) * row_words * rows_at_once));
    }
    return TUSS_OK;
}

tuss_result pages_upload(const tuss_terrain *terrain, Area samples) {
    for (uint32_t level = 0; level < terrain->page_height_levels; level++) {
        Area kept = heights_kept(&terrain->heights, samples, level);
        for (size_t i = 0; i < terrain->pages.count && !area_is_empty(kept); i++) {
            /* A sample is also in the bounds of the block before it. */
            Area tiles = area_overlap(area_squares(kept, 1, 0, TILE_SHIFT), terrain->pages.data[i].tiles[level]);
            if (!area_is_empty(tiles))
                TRY(upload_tiles(terrain, &terrain->pages.data[i], level, tiles));
        }
    }
    return TUSS_OK;
}

void pages_free(tuss_terrain *terrain) {
    for (size_t i = 0; i < terrain->pages.count; i++)
        for (size_t table = 0; table < EFFECT_TABLES; table++)
            gpu_buffer_destroy(terrain->renderer->device, &terrain->pages.data[i].effect.tables[table]);
    ARRAY_FREE(terrain_host(terrain), terrain->pages);
}
