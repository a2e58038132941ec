/* Turns layers into the records that the surface function reads, and chooses layers for a terrain that has none. */
#include "terrain/terrain.h"

#define DEGREES (3.14159265f / 180)

/* Past any height or slope. */
#define FAR 1e9f

/* The default layers spread over at least so many metres of height, so that low hills get no snow. */
#define LEAST_CLIMATE 1700.0f

/* Hollows are found among cells of about this many metres, and of no fewer than eight of the finest. */
#define RELIEF_METRES 150.0
enum { LEAST_RELIEF_LEVEL = 3 };

/* The heights of these are shares of the terrain's range. */
static const tuss_terrain_layer default_layers[] = {
    /* Meadow */
    {{0.125f, 0.185f, 0.065f}, {0.235f, 0.235f, 0.100f}, .bumpiness = 0.35f},
    /* Dry upland grass */
    {{0.185f, 0.190f, 0.095f}, {0.290f, 0.240f, 0.140f}, .bumpiness = 0.4f, .heights = {0.52f, FAR, 0.5f}},
    /* Forest and scrub */
    {{0.050f, 0.092f, 0.048f},
     {0.100f, 0.140f, 0.060f},
     .bumpiness = 0.8f,
     .heights = {-FAR, 0.52f, 0.45f},
     .slopes = {10 * DEGREES, 36 * DEGREES, 24 * DEGREES}},
    /* Scree */
    {{0.235f, 0.200f, 0.155f}, {0.320f, 0.285f, 0.235f}, .bumpiness = 0.6f, .heights = {0.74f, FAR, 0.35f}},
    /* Rock */
    {{0.145f, 0.135f, 0.128f},
     {0.310f, 0.270f, 0.220f},
     .smoothness = 0.1f,
     .bumpiness = 1,
     .slopes = {39 * DEGREES, FAR, 18 * DEGREES}},
    /* Snow */
    {{0.58f, 0.62f, 0.70f},
     {0.68f, 0.70f, 0.74f},
     .smoothness = 0.3f,
     .bumpiness = 0.22f,
     .heights = {0.82f, FAR, 0.25f},
     .slopes = {-FAR, 37 * DEGREES, 22 * DEGREES}},
};

/* The map of a layer that has a texture, which it shares with earlier layers that have the same. */
static uint32_t map_for(const Look *look, tuss_texture texture) {
    uint32_t map = FIRST_LAYER_MAP;
    while (look->maps[map].texture.generation != 0 && look->maps[map].texture.index != texture.index)
        map++;
    return map;
}

static float3 mean_color(const Thumbnail *thumbnail) {
    size_t count = (size_t)thumbnail->width * thumbnail->height;
    float3 sum = make3(0, 0, 0);
    for (size_t i = 0; i < count; i++)
        sum = add3(sum, xyz(unpack_color(thumbnail->texels[i])));
    return count > 0 ? scale3(sum, 1 / (float)count) : make3(1, 1, 1);
}

void look_take_maps(tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    Look *look = &terrain->look;
    srgb_tables_fill(&look->srgb);
    for (size_t i = 0; i < desc->layer_count; i++) {
        tuss_texture texture = desc->layers[i].texture;
        if (texture.generation == 0)
            continue;
        uint32_t map = map_for(look, texture);
        look->maps[map].texture = texture;
        look->mean_colors[map] = mean_color(&terrain->renderer->materials.textures.data[texture.index].thumbnail);
    }
}

static bool is_zero(const float values[3]) {
    return values[0] == 0 && values[1] == 0 && values[2] == 0;
}

/* An end that is at or past `least` or `most` is no edge, and so is not soft. */
static float4 describe_band(tuss_band band, float least, float most, double shift) {
    if (band.min == 0 && band.max == 0)
        return make4(-FAR, 1, FAR, 1);
    float sharpness = 1 / MAX(band.blend, 1e-6f);
    return make4(band.min > least ? (float)(band.min + shift) : -FAR, sharpness,
                 band.max < most ? (float)(band.max + shift) : FAR, sharpness);
}

static float fraction_of(double value) {
    return (float)(value - floor(value));
}

static TerrainLayer describe_layer(const tuss_terrain *terrain, const tuss_terrain_layer *layer) {
    static const float white[3] = {1, 1, 1};
    const Heights *heights = &terrain->heights;
    const float *color = is_zero(layer->color) ? white : layer->color;
    const float *mottle = is_zero(layer->mottle) ? color : layer->mottle;
    double repeats = 1 / (layer->texture_size != 0 ? (double)layer->texture_size : 4);
    return (TerrainLayer){
        .color = make4(color[0], color[1], color[2], 1 - layer->smoothness),
        .mottle = make4(mottle[0], mottle[1], mottle[2], layer->bumpiness),
        .heights = describe_band(layer->heights, -FAR, FAR, -heights->origin[1]),
        .slopes = describe_band(layer->slopes, 0, 89.9f * DEGREES, 0),
        .repeats = (float)repeats,
        .anchor_shift_x = fraction_of(ANCHOR_CELLS * heights->spacing[0] * repeats),
        .anchor_shift_z = fraction_of(ANCHOR_CELLS * heights->spacing[1] * repeats),
        .map_and_channel =
            (layer->texture.generation != 0 ? map_for(&terrain->look, layer->texture) : 0) | layer->channel << 8,
    };
}

static tuss_terrain_layer default_layer(const tuss_terrain *terrain, size_t index) {
    const PatchNode *root = terrain_node(terrain, tree_root(terrain));
    float low = (float)terrain->heights.origin[1] + root->low;
    float range = MAX(root->high - root->low, LEAST_CLIMATE);
    tuss_terrain_layer layer = default_layers[index];
    tuss_band shares = layer.heights;
    if (shares.max != 0)
        layer.heights = (tuss_band){low + shares.min * range, low + shares.max * range, shares.blend * range};
    return layer;
}

void look_describe(tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    TerrainLook *record = &terrain->look.record;
    double spacing = MAX(terrain->heights.spacing[0], terrain->heights.spacing[1]);
    record->layer_count = (uint32_t)(desc->layer_count > 0 ? desc->layer_count : COUNT_OF(default_layers));
    record->patch_shift = terrain->tree.patch_shift;
    uint32_t wanted = (uint32_t)MAX(round(log2(RELIEF_METRES / spacing)), LEAST_RELIEF_LEVEL);
    record->relief_level = MIN(wanted, terrain->page_height_levels - MIN(terrain->page_height_levels, 4));
    for (size_t i = 0; i < record->layer_count; i++) {
        tuss_terrain_layer layer = desc->layer_count > 0 ? desc->layers[i] : default_layer(terrain, i);
        terrain->look.layers[i] = describe_layer(terrain, &layer);
    }
}
