/* Keeps the bounds and errors of the quadtree's nodes, as choice.h needs them. */
#include "terrain/terrain.h"

/* No view allows this. */
#define ALWAYS_SPLIT 1e30f

enum { DEFAULT_PATCH_SHIFT = 5 };

tuss_result tree_create(tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    tuss_device *device = terrain->renderer->device;
    PatchTree *tree = &terrain->tree;
    *tree = (PatchTree){
        .field = terrain->heights.field,
        .patch_shift = DEFAULT_PATCH_SHIFT,
        .id = desc->patch_ids ? 0 : terrain->id,
        .flags = INSTANCE_LIVE | desc->flags << INSTANCE_MODEL_BITS,
        .error_factor = desc->error_factor != 0 ? desc->error_factor : 1,
        .layers = desc->layer_mask ? desc->layer_mask : 1,
    };
    while (1u << tree->patch_shift < desc->patch_cells)
        tree->patch_shift++;
    while (area_size(tree_area(terrain, tree->top_level)) > 1)
        tree->top_level++;
    for (uint32_t level = 0; level <= tree->top_level; level++)
        terrain->first_nodes[level] = tree_first_node(*tree, level);

    size_t count = terrain->first_nodes[tree->top_level] + 1;
    terrain->tree_table = GPU_TABLE_OF(PatchTree, "quadtrees", GPU_ACCOUNT_MODELS);
    terrain->nodes = GPU_TABLE_OF(PatchNode, "nodes of a terrain's quadtree", GPU_ACCOUNT_MODELS);
    TRY(gpu_table_reserve(device, &terrain->tree_table, 1));
    TRY(gpu_table_reserve(device, &terrain->nodes, count));
    *(PatchTree *)gpu_table_append(&terrain->tree_table, 1) = *tree;
    gpu_table_append(&terrain->nodes, count);
    terrain->measures = host_allocate_zeroed(&device->host, count, sizeof *terrain->measures);
    return terrain->measures ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
}

static Area descendants(const tuss_terrain *terrain, PatchPlace place, uint32_t down) {
    return area_overlap(area_under(place, down), tree_area(terrain, place.level - down));
}

static float splitting_error(const PatchNode *node) {
    return MAX(node->error, node->wide_error);
}

static void gather_children(const tuss_terrain *terrain, PatchPlace place, PatchNode *node, Measures *measures) {
    Area own = area_under(place, 1);
    Area near = area_overlap(area_squares(own, 1, 1, 0), tree_area(terrain, place.level - 1));
    measures->has_holes = measures->has_ground = false;
    for (uint32_t z = near.z; z < near.end_z; z++)
        for (uint32_t x = near.x; x < near.end_x; x++) {
            bool shares_column = x / 2 == place.x;
            bool shares_row = z / 2 == place.z;
            if (!shares_column && !shares_row)
                continue;
            PatchPlace below = patch_place(place.level - 1, x, z);
            const PatchNode *child = terrain_node(terrain, below);
            const Measures *measured = &terrain->measures[node_index(terrain, below)];
            node->wide_low = MIN(node->wide_low, child->wide_low);
            node->wide_high = MAX(node->wide_high, child->wide_high);
            node->wide_error = MAX(node->wide_error, ERROR_GROWTH * splitting_error(child));
            if (measured->has_ground)
                node->wide_error = MAX(node->wide_error, measured->seam + child->error);
            if (!shares_column || !shares_row)
                continue;
            node->low = MIN(node->low, child->low);
            node->high = MAX(node->high, child->high);
            measures->has_holes |= measured->has_holes;
            measures->has_ground |= measured->has_ground;
        }
}

/* Exact for the first few levels. Above those it is a bound, which spares an edit from visiting all that is under the
 * node. */
static float error_of(const tuss_terrain *terrain, PatchPlace place) {
    uint32_t down = MIN(place.level, MEASURED_LEVELS);
    Area area = descendants(terrain, place, down);
    float error = 0;
    for (uint32_t z = area.z; z < area.end_z; z++)
        for (uint32_t x = area.x; x < area.end_x; x++) {
            PatchPlace below = patch_place(place.level - down, x, z);
            const Measures *measured = &terrain->measures[node_index(terrain, below)];
            if (measured->has_ground)
                error = MAX(error, measured->deviations[down - 1] + terrain_node(terrain, below)->error);
        }
    return error;
}

static float finer_error_of(const tuss_terrain *terrain, PatchPlace place) {
    uint32_t down = CELL_SIDE_SHIFT - 1;
    Area area = descendants(terrain, place, down);
    float error = 0;
    for (uint32_t z = area.z; z < area.end_z; z++)
        for (uint32_t x = area.x; x < area.end_x; x++)
            error = MAX(error, splitting_error(terrain_node(terrain, patch_place(place.level - down, x, z))));
    return error;
}

static void fit_node(const tuss_terrain *terrain, PatchPlace place) {
    Measures *measures = &terrain->measures[node_index(terrain, place)];
    PatchNode node = {measures->low, measures->high, .wide_low = measures->low, .wide_high = measures->high};
    if (place.level > 0) {
        gather_children(terrain, place, &node, measures);
        node.error = error_of(terrain, place);
    }
    if (place.level >= CELL_SIDE_SHIFT)
        node.finer_error = finer_error_of(terrain, place);
    const Sheet *sheet = sheet_of(terrain, place);
    node.error = sheet ? node.error : ALWAYS_SPLIT;
    node.model = sheet && measures->has_ground ? sheet->models[measures->has_holes ? FINISH_HOLED : FINISH_SOLID].index
                                               : NO_PATCH_MODEL;
    ((PatchNode *)terrain->nodes.records)[node_index(terrain, place)] = node;
}

typedef struct Update {
    const tuss_terrain *terrain;
    uint32_t level;
    Area changed;  /* nodes that have new samples */
    Area affected; /* those, and the nodes that take something from them */
} Update;

static void update_row(void *context, size_t index) {
    const Update *update = context;
    const tuss_terrain *terrain = update->terrain;
    uint32_t z = update->affected.z + (uint32_t)index;
    for (uint32_t x = update->affected.x; x < update->affected.end_x; x++) {
        PatchPlace place = patch_place(update->level, x, z);
        if (!area_is_empty(area_overlap(update->changed, area_under(place, 0))))
            terrain->measures[node_index(terrain, place)] =
                measure_node(&terrain->heights, terrain->tree.patch_shift, place);
        fit_node(terrain, place);
    }
}

void tree_update(tuss_terrain *terrain, Area samples) {
    uint32_t shift = terrain->tree.patch_shift;
    Update update = {terrain};
    for (; update.level <= terrain->tree.top_level; update.level++) {
        Area all = tree_area(terrain, update.level);
        Area kept = heights_kept(&terrain->heights, samples, update.level);
        update.changed = area_is_empty(kept) ? (Area){0} : area_overlap(area_squares(kept, 1, 0, shift), all);
        update.affected =
            update.level == 0 ? update.changed : area_overlap(area_squares(update.affected, 1, 1, 1), all);
        Area area = update.affected;
        for (uint32_t z = area.z; z < area.end_z; z++)
            gpu_table_edit(&terrain->nodes, node_index(terrain, patch_place(update.level, area.x, z)),
                           area.end_x - area.x);
        run_rows(terrain_host(terrain), update_row, &update, area.end_z - area.z,
                 area_size(update.changed) << 2 * shift);
    }
}
