/* Paints densities on layers. A tile that is all one value takes a word, and any other a page of bytes. */
#include "vegetation/vegetation.h"

#include "base/check.h"

#include <string.h>

enum { PAGE_WORDS = PAINT_SIDE * PAINT_SIDE / sizeof(uint32_t) };

typedef enum Cover { COVER_NONE, COVER_SOME, COVER_ALL } Cover;

/* A region is convex, so it holds a tile whose four corners it holds. */
static Cover cover_of(const Stroke *stroke, uint32_t tile_x, uint32_t tile_z) {
    uint32_t x = tile_x * TILE_STEPS;
    uint32_t z = tile_z * TILE_STEPS;
    uint32_t held = 0;
    for (uint32_t corner = 0; corner < 4; corner++)
        held += outline_paints(&stroke->outline, x + corner % 2 * (TILE_STEPS - 1), z + corner / 2 * (TILE_STEPS - 1));
    if (held > 0)
        return held == 4 ? COVER_ALL : COVER_SOME;
    return outline_may_touch(&stroke->outline, metres_of(x + TILE_STEPS / 2), metres_of(z + TILE_STEPS / 2),
                             TILE_METRES / 2)
               ? COVER_SOME
               : COVER_NONE;
}

static Area tiles_under(const Layer *layer, const Stroke *stroke) {
    return area_tiles(area_overlap(stroke->area, layer_area(layer_record(layer))));
}

static uint32_t *edit_entry(Layer *layer, uint32_t x, uint32_t z) {
    return gpu_table_edit(&layer->words, paint_entry_at(*layer_record(layer), x, z), 1);
}

/* Gives pages to the tiles that will need them, which changes no density. */
static tuss_result prime(tuss_device *device, Layer *layer, const Stroke *stroke) {
    Area tiles = tiles_under(layer, stroke);
    uint32_t first;
    if (!area_is_empty(tiles) && layer_record(layer)->paint_at == 0) {
        TRY(table_add_words(device, &layer->words, area_size(area_tiles(layer_area(layer_record(layer)))), &first));
        ((PlantLayer *)gpu_table_edit(&layer->words, 0, LAYER_CHOICES_AT))->paint_at = first;
    }
    for (uint32_t z = tiles.z; z < tiles.end_z; z++)
        for (uint32_t x = tiles.x; x < tiles.end_x; x++) {
            uint32_t entry = *edit_entry(layer, x, z);
            if (entry >= PAINT_FIRST_PAGE || entry == stroke->paint || cover_of(stroke, x, z) != COVER_SOME)
                continue;
            TRY(table_add_words(device, &layer->words, PAGE_WORDS, &first));
            memset((uint32_t *)layer->words.records + first, (int)entry, PAGE_WORDS * sizeof(uint32_t));
            *edit_entry(layer, x, z) = PAINT_FIRST_PAGE + first;
        }
    return TUSS_OK;
}

static void lay_on(Layer *layer, const Stroke *stroke) {
    Area tiles = tiles_under(layer, stroke);
    for (uint32_t z = tiles.z; z < tiles.end_z; z++)
        for (uint32_t x = tiles.x; x < tiles.end_x; x++) {
            uint32_t *entry = edit_entry(layer, x, z);
            Cover cover = cover_of(stroke, x, z);
            if (*entry < PAINT_FIRST_PAGE || cover == COVER_NONE) {
                *entry = cover == COVER_ALL ? stroke->paint : *entry;
                continue;
            }
            uint32_t *words = gpu_table_edit(&layer->words, *entry - PAINT_FIRST_PAGE, PAGE_WORDS);
            for (uint32_t i = 0; i < PAINT_SIDE * PAINT_SIDE; i++)
                if (outline_paints(&stroke->outline, x * TILE_STEPS + i % PAINT_SIDE * PAINT_STEPS,
                                   z * TILE_STEPS + i / PAINT_SIDE * PAINT_STEPS))
                    put_layer_byte(words, i, stroke->paint);
        }
}

static Stroke make_stroke(const tuss_region *region, float density) {
    uint32_t paint = density < 0 ? 0 : MIN(1 + (uint32_t)(density * FULL_DENSITY + 0.5f), FULL_DENSITY);
    return (Stroke){region_outline(region), region_area(region), paint};
}

tuss_result tuss_vegetation_paint(tuss_vegetation *vegetation, uint32_t layer, const tuss_region *region,
                                  float density) {
    if (!vegetation)
        return TUSS_ERROR_ARGUMENT;
    TRY(layer_check_number(vegetation, layer));
    TRY(region_check(vegetation->host, region));
    if (density != TUSS_UNPAINTED)
        TRY(check_floats(vegetation->host, "density", &density, 1, 0, 1));
    Layer *painted = &vegetation->layers.data[layer];
    Stroke stroke = make_stroke(region, density);
    TRY(prime(vegetation->renderer->device, painted, &stroke));
    if (!painted->is_generated) {
        size_t before = vegetation->standing.count;
        TRY(standing_sow(vegetation, layer, &stroke));
        tuss_result result = standing_fell(vegetation, layer, &stroke);
        if (result != TUSS_OK)
            standing_take_back(vegetation, before);
        TRY(result);
    }
    lay_on(painted, &stroke);
    return TUSS_OK;
}

tuss_result tuss_vegetation_clear(tuss_vegetation *vegetation, const tuss_region *region) {
    if (!vegetation)
        return TUSS_ERROR_ARGUMENT;
    TRY(region_check(vegetation->host, region));
    Stroke stroke = make_stroke(region, 0);
    for (size_t i = 0; i < vegetation->layers.count; i++)
        TRY(prime(vegetation->renderer->device, &vegetation->layers.data[i], &stroke));
    TRY(standing_fell(vegetation, NO_LAYER, &stroke));
    for (size_t i = 0; i < vegetation->layers.count; i++)
        lay_on(&vegetation->layers.data[i], &stroke);
    return TUSS_OK;
}
