/* Keeps a crowd's cells around its units. The units stay in the host's order, and a table of slots follows Hilbert's
 * curve over the ground, so that any 64 in a row are close together. */
#include "crowd/figure.h"

#include "cull/sort.h"
#include "scene/slots.h"

#include <string.h>

enum {
    CURVE_BITS = 16,      /* an axis */
    MOVES_TO_A_SORT = 32, /* for each unit, so that sorting adds little to the mean cost of a move */
    BUSY_MOVES = 8192,    /* in a frame; fewer cost the CPU less to fit than a dispatch does */
    BUSY_FRAMES_TO_A_FIT = 16,
};

/* Slots are sorted again once the cells' girth has grown by this factor. */
#define LOOSENESS 1.5

tuss_result cells_create(tuss_crowd *crowd) {
    tuss_device *device = crowd->figure->renderer->device;
    size_t count = crowd->desc.count;
    size_t cell_count = DIVIDE_UP(count, CELL_INSTANCES);
    TRY(gpu_table_reserve(device, &crowd->order, cell_count * CELL_INSTANCES));
    TRY(gpu_table_reserve(device, &crowd->cells, cell_count));
    TRY(ARRAY_RESERVE(&device->host, crowd->blocks, DIVIDE_UP(cell_count, BLOCK_CELLS)));
    if (!(crowd->unit_cells = host_allocate(&device->host, count, sizeof *crowd->unit_cells)) ||
        !(crowd->girths = host_allocate_zeroed(&device->host, cell_count, sizeof *crowd->girths)) ||
        !(crowd->is_stale = host_allocate_zeroed(&device->host, cell_count, sizeof *crowd->is_stale)))
        return TUSS_ERROR_HOST_MEMORY;
    crowd->blocks.count = DIVIDE_UP(cell_count, BLOCK_CELLS);
    gpu_table_append(&crowd->cells, cell_count);
    uint32_t *order = gpu_table_append(&crowd->order, cell_count * CELL_INSTANCES);
    for (uint32_t slot = 0; slot < crowd->order.count; slot++)
        order[slot] = slot < count ? slot : NO_UNIT;
    for (uint32_t unit = 0; unit < count; unit++)
        crowd->unit_cells[unit] = unit / CELL_INSTANCES;
    crowd->moves = MOVES_TO_A_SORT * count;
    cells_note_changes(crowd, 0, count);
    return TUSS_OK;
}

void cells_note_changes(tuss_crowd *crowd, size_t first, size_t count) {
    crowd->moves += count;
    crowd->fresh_moves += count;
    crowd->has_stale |= count > 0;
    if (count >= crowd->desc.count / 8 + 1)
        memset(crowd->is_stale, true, crowd->cells.count);
    else
        for (size_t unit = first; unit < first + count; unit++)
            crowd->is_stale[crowd->unit_cells[unit]] = true;
}

/* This is most of what a move costs. Where all units look alike it reads only their places, as whole vectors. */
static UnitSpread spread_of_cell(const tuss_crowd *crowd, size_t cell) {
    const uint32_t *order = (const uint32_t *)crowd->order.records + cell * CELL_INSTANCES;
    const float4 *places = crowd->places.records;
    size_t count = MIN(crowd->desc.count - cell * CELL_INSTANCES, CELL_INSTANCES);
    UnitSpread spread = no_spread();
    if (crowd->outfits) {
        for (size_t i = 0; i < count; i++) {
            UnitOutfit outfit = crowd->outfits[order[i]];
            spread = spread_joined(spread, spread_of_unit(places[order[i]], outfit.scale, outfit.flags));
        }
        return spread;
    }
    float low[4] = {PLACE_REACH, PLACE_REACH, PLACE_REACH, PLACE_REACH};
    float high[4] = {-PLACE_REACH, -PLACE_REACH, -PLACE_REACH, -PLACE_REACH};
    for (size_t i = 0; i < count; i++) {
        float place[4];
        memcpy(place, &places[order[i]], sizeof place);
        for (size_t axis = 0; axis < 4; axis++) {
            low[axis] = smaller(low[axis], place[axis]);
            high[axis] = larger(high[axis], place[axis]);
        }
    }
    return (UnitSpread){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}, 1, CELL_LIVE};
}

static void fit_block(tuss_crowd *crowd, size_t block) {
    Cell box = {0};
    size_t end = MIN((block + 1) * BLOCK_CELLS, crowd->cells.count);
    for (size_t index = block * BLOCK_CELLS; index < end; index++) {
        Cell *cell = (Cell *)crowd->cells.records + index;
        if (crowd->is_stale[index]) {
            UnitSpread spread = spread_of_cell(crowd, index);
            float girth = spread.flags ? spread.high.x - spread.low.x + spread.high.z - spread.low.z : 0;
            crowd->girth += (double)girth - crowd->girths[index];
            crowd->girths[index] = girth;
            crowd->is_stale[index] = false;
            *(Cell *)gpu_table_edit(&crowd->cells, index, 1) = cell_around_units(*crowd_head(crowd), spread);
        }
        if (!(box.flags & CELL_LIVE))
            box = *cell;
        else if (cell->flags & CELL_LIVE)
            cell_grow(&box, *cell);
    }
    crowd->blocks.data[block] = box;
}

static void fit_blocks(tuss_crowd *crowd) {
    for (size_t first = 0; first < crowd->cells.count; first += BLOCK_CELLS)
        if (memchr(crowd->is_stale + first, true, MIN(crowd->cells.count - first, BLOCK_CELLS)))
            fit_block(crowd, first / BLOCK_CELLS);
    crowd->has_stale = false;
}

static uint32_t place_on_curve(uint32_t x, uint32_t z) {
    uint32_t place = 0;
    for (int bit = CURVE_BITS - 1; bit >= 0; bit--) {
        uint32_t right = x >> bit & 1;
        uint32_t up = z >> bit & 1;
        place = place << 2 | ((3 * right) ^ up);
        uint32_t mirror = 0 - (right & ~up);
        uint32_t swap = (x ^ z) & (up - 1);
        x ^= swap ^ mirror;
        z ^= swap ^ mirror;
    }
    return place;
}

static tuss_result sort_slots(tuss_crowd *crowd) {
    const float4 *places = crowd->places.records;
    uint32_t count = (uint32_t)crowd->desc.count;
    tuss_pair *pairs = host_allocate(figure_host(crowd->figure), 2 * (size_t)count, sizeof *pairs);
    if (!pairs)
        return TUSS_ERROR_HOST_MEMORY;
    Span span = EMPTY_SPAN;
    for (uint32_t unit = 0; unit < count; unit++)
        span_add(&span, xyz(places[unit]));
    float steps = ((1 << CURVE_BITS) - 1) / MAX(MAX(span.high.x - span.low.x, span.high.z - span.low.z), 1e-6f);
    for (uint32_t unit = 0; unit < count; unit++)
        pairs[unit] = (tuss_pair){place_on_curve((uint32_t)(int32_t)((places[unit].x - span.low.x) * steps),
                                                 (uint32_t)(int32_t)((places[unit].z - span.low.z) * steps)),
                                  unit};
    sort_on_cpu(&(SortJob){.capacity = count, .key_bits = 2 * CURVE_BITS}, NULL, pairs, pairs + count);
    uint32_t *order = gpu_table_edit(&crowd->order, 0, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        order[slot] = pairs[slot].value;
        crowd->unit_cells[order[slot]] = slot / CELL_INSTANCES;
    }
    host_free(figure_host(crowd->figure), pairs);
    cells_note_changes(crowd, 0, count);
    fit_blocks(crowd);
    crowd->sorted_girth = crowd->girth;
    crowd->moves = 0;
    return TUSS_OK;
}

/* The cells stay stale. Now and then the CPU fits them after all, to see if they have grown loose. */
bool cells_leave_to_gpu(tuss_crowd *crowd) {
    const tuss_device *device = crowd->figure->renderer->device;
    if (!gpu_can(device, TUSS_CAPABILITY_COMPUTE) || !gpu_can(device, GPU_STORAGE_TABLES) ||
        crowd->fresh_moves < MAX(crowd->desc.count / 2, BUSY_MOVES) || crowd->busy_frames++ % BUSY_FRAMES_TO_A_FIT == 0)
        return false;
    memset(crowd->is_stale, true, crowd->cells.count);
    crowd->fresh_moves = 0;
    return true;
}

tuss_result cells_update(tuss_crowd *crowd) {
    bool is_resting = crowd->fresh_moves == 0;
    if (crowd->has_stale)
        fit_blocks(crowd);
    bool is_paid = crowd->moves >= (is_resting ? 1 : MOVES_TO_A_SORT) * crowd->desc.count;
    bool is_loose = crowd->cells.count > 1 && crowd->girth > LOOSENESS * crowd->sorted_girth + 1e-3;
    TRY(is_paid && is_loose ? sort_slots(crowd) : TUSS_OK);
    crowd->fresh_moves = 0;
    return TUSS_OK;
}
