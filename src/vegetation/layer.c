/* Turns a layer's descriptor into its table. */
#include "vegetation/vegetation.h"

#include "base/check.h"

_Static_assert(sizeof(PlantLayer) == LAYER_CHOICES_AT * sizeof(uint32_t), "the choices follow the layer");

enum { SAMPLE_SIDE = 96, MAP_SIDE_LIMIT = 32768, MOST_SITES = 256, ALL_FLAGS = 31 };

/* A plot with no more sites along it than this is doubled, if more than so many are in reach in each direction. */
enum { SPARSE_SITES = 16, FAR_PLOTS = 8 };

/* Stored plants take about this share of their sites, so that no rows show among them. */
#define STORED_FILL 0.3f

#define DEFAULT_HEIGHTS_AWAY 250.0f
#define RIGHT_ANGLE 1.5707964f

tuss_result layer_check_number(const tuss_vegetation *vegetation, uint32_t layer) {
    if (layer < vegetation->layers.count)
        return TUSS_OK;
    return FAIL(vegetation->host, TUSS_ERROR_ARGUMENT, "layer is %u, but there are %zu layers", layer,
                vegetation->layers.count);
}

static tuss_result check_species(const tuss_vegetation *vegetation, const tuss_layer_desc *desc) {
    const tuss_host *host = vegetation->host;
    if (!desc->species || desc->species_count == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the layer has no species");
    if (desc->species_count > TUSS_LAYER_SPECIES_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "species_count is %zu, past the limit of %d", desc->species_count,
                    TUSS_LAYER_SPECIES_LIMIT);
    for (size_t i = 0; i < desc->species_count; i++)
        if (desc->species[i] >= vegetation->species.count)
            return FAIL(host, TUSS_ERROR_ARGUMENT, "species[%zu] is %u, but there are %zu species", i, desc->species[i],
                        vegetation->species.count);
    return desc->weights ? check_floats(host, "weights", desc->weights, desc->species_count, 1e-12f, 1e12f) : TUSS_OK;
}

static tuss_result check_band(const tuss_host *host, const char *name, tuss_band band, float least, float most) {
    TRY(check_floats(host, name, &band.min, 1, least, most));
    TRY(check_floats(host, name, &band.max, 1, band.min, most));
    return check_floats(host, name, &band.blend, 1, 0, most);
}

static tuss_result check_desc(const tuss_vegetation *vegetation, const tuss_layer_desc *desc) {
    const tuss_host *host = vegetation->host;
    TRY(check_species(vegetation, desc));
    TRY(check_floats(host, "density", &desc->density, 1, 1e-9f, TUSS_LAYER_DENSITY_LIMIT));
    TRY(check_floats(host, "spacing", &desc->spacing, 1, 0, TUSS_LAYER_SPACING_LIMIT));
    TRY(check_floats(host, "patch_size", &desc->patch_size, 1, 0, 1e5f));
    TRY(check_floats(host, "patch_share", &desc->patch_share, 1, 0, 1));
    TRY(check_band(host, "heights", desc->heights, -FLT_MAX, FLT_MAX));
    TRY(check_band(host, "slopes", desc->slopes, 0, 2 * RIGHT_ANGLE));
    if (desc->scale[0] != 0 || desc->scale[1] != 0) {
        TRY(check_floats(host, "scale[0]", &desc->scale[0], 1, 1e-6f, 1e6f));
        TRY(check_floats(host, "scale[1]", &desc->scale[1], 1, desc->scale[0], 1e6f));
    }
    TRY(check_floats(host, "color_spread", &desc->color_spread, 1, 0, 1));
    TRY(check_floats(host, "ground_blend", &desc->ground_blend, 1, 0, 1));
    TRY(check_floats(host, "draw_distance", &desc->draw_distance, 1, 0, FLT_MAX));
    if (desc->flags > ALL_FLAGS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "flags is %u, which is no set of tuss_instance_flags", desc->flags);
    const tuss_density_map *map = &desc->map;
    if (map->values && (MIN(map->width, map->height) == 0 || MAX(map->width, map->height) > MAP_SIDE_LIMIT))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the map is %u x %u, but must be from 1 to %d a side", map->width,
                    map->height, MAP_SIDE_LIMIT);
    return TUSS_OK;
}

static tuss_result find_area(const tuss_vegetation *vegetation, const tuss_layer_desc *desc, Area *area) {
    *area = vegetation->extent;
    if (desc->min[0] == 0 && desc->min[1] == 0 && desc->max[0] == 0 && desc->max[1] == 0)
        return TUSS_OK;
    TRY(check_rectangle(vegetation->host, desc->min, desc->max));
    *area = area_of_metres(desc->min, desc->max);
    if (area_size(area_overlap(*area, vegetation->extent)) < area_size(*area))
        return FAIL(vegetation->host, TUSS_ERROR_ARGUMENT,
                    "the layer runs from %.9g, %.9g to %.9g, %.9g, which is not all within the vegetation",
                    desc->min[0], desc->min[1], desc->max[0], desc->max[1]);
    return TUSS_OK;
}

/* Spacing takes its share of the sites, which a sample measures, and chance takes the rest. */
static void choose_sites(const tuss_layer_desc *desc, bool is_generated, PlantLayer *layer) {
    float wanted = desc->density * TILE_METRES * TILE_METRES;
    float sites = ceilf(sqrtf(wanted / (is_generated && desc->spacing == 0 ? 1 : STORED_FILL)));
    uint32_t spacing = (uint32_t)ceilf(desc->spacing / GRID_STEP);
    layer->sites = MIN((uint32_t)MIN(sites, MOST_SITES), TILE_STEPS / MAX(spacing, 1));
    layer->spacing_squared = spacing * spacing;
    uint32_t roomy = 1;
    for (uint32_t i = 1; i < SAMPLE_SIDE * SAMPLE_SIDE; i++)
        roomy += site_has_room(*layer, site_at(*layer, 1 + i % SAMPLE_SIDE, 1 + i / SAMPLE_SIDE));
    float most = (float)(layer->sites * layer->sites * roomy) / (SAMPLE_SIDE * SAMPLE_SIDE);
    layer->chance = (uint32_t)(MIN(wanted / most, 1) * FULL_CHANCE + 0.5f);
}

/* The CPU looks at every plot in reach, so a sparse layer that is seen from afar has large ones. */
static void choose_plots(PlantLayer *layer) {
    while (layer->plot_shift + 1 < PLOT_SHIFTS && layer->sites << layer->plot_shift <= SPARSE_SITES &&
           layer->draw_distance > TILE_METRES * (float)(FAR_PLOTS << layer->plot_shift))
        layer->plot_shift++;
}

/* The level at which patches cover their share of a sample. */
static void choose_patches(const tuss_layer_desc *desc, PlantLayer *layer) {
    if (desc->patch_size == 0)
        return;
    layer->patch_steps = MAX((uint32_t)(desc->patch_size / GRID_STEP), 4);
    uint32_t counts[FULL_DENSITY + 1] = {0};
    uint32_t step = layer->patch_steps * 13 / 21;
    for (uint32_t i = 0; i < SAMPLE_SIDE * SAMPLE_SIDE; i++)
        counts[patch_noise(*layer, i % SAMPLE_SIDE * step, i / SAMPLE_SIDE * step)]++;
    double wanted = (desc->patch_share > 0 ? desc->patch_share : 0.5) * SAMPLE_SIDE * SAMPLE_SIDE * FULL_DENSITY;
    for (uint32_t covered = 0; covered < wanted;) {
        layer->patch_level++;
        covered = 0;
        for (uint32_t noise = 0; noise <= FULL_DENSITY; noise++)
            covered += counts[noise] * patch_density(noise, layer->patch_level);
    }
}

static float4 describe_heights(tuss_band band, double zero) {
    if (band.min == 0 && band.max == 0)
        return make4(-FLT_MAX, FLT_MAX, 0, 0);
    return make4((float)(band.min - zero), (float)(band.max - zero), band.blend, band.blend);
}

/* Level ground is no edge of a band that starts at 0, nor a cliff of one that ends upright. */
static float4 describe_slopes(tuss_band band) {
    bool has_end = band.max > 0 && band.max < RIGHT_ANGLE - 1e-3f;
    float least = tanf(MIN(band.min, RIGHT_ANGLE - 1e-3f));
    float most = has_end ? tanf(band.max) : FLT_MAX;
    return make4(least, most, band.min > 0 ? band.blend * (1 + least * least) : 0,
                 has_end ? band.blend * (1 + most * most) : 0);
}

static void add_choices(const tuss_vegetation *vegetation, const tuss_layer_desc *desc, Layer *layer) {
    PlantLayer *record = layer->words.records;
    double total = 0;
    for (size_t i = 0; i < desc->species_count; i++)
        total += desc->weights ? desc->weights[i] : 1;
    double sum = 0;
    for (size_t i = 0; i < desc->species_count; i++) {
        const SpeciesNotes *species = &vegetation->species.data[desc->species[i]];
        sum += desc->weights ? desc->weights[i] : 1;
        ((SpeciesChoice *)(record + 1))[i] = (SpeciesChoice){(uint32_t)(sum / total * FULL_CHANCE + 0.5),
                                                             desc->species[i], species->model.index, species->is_grass};
        const Model *model = scene_model(vegetation->renderer->scene, species->model.index);
        float3 corner = scale3(add3(abs3(xyz(model->box_center)), xyz(model->box_extent)), record->most_scale);
        layer->reach = MAX(layer->reach, hypotf(corner.x, corner.z));
        layer->rise = MAX(layer->rise, corner.y);
        layer->most_parts = MAX(layer->most_parts, model->part_count);
        record->tallest = MAX(record->tallest, species->height * record->most_scale);
    }
}

static tuss_result add_map(tuss_device *device, const tuss_density_map *map, Layer *layer) {
    size_t count = (size_t)map->width * map->height;
    uint32_t first;
    TRY(table_add_words(device, &layer->words, DIVIDE_UP(count, sizeof(uint32_t)), &first));
    PlantLayer *record = layer->words.records;
    record->map_at = first;
    record->map_columns = map->width;
    record->map_rows = map->height;
    record->map_scale_x = 256 * (float)map->width / (float)record->width;
    record->map_scale_z = 256 * (float)map->height / (float)record->depth;
    for (size_t i = 0; i < count; i++)
        put_layer_byte((uint32_t *)layer->words.records + first, i, map->values[i * MAX(map->stride, 1)]);
    return TUSS_OK;
}

static tuss_result fill_layer(const tuss_vegetation *vegetation, const tuss_layer_desc *desc, Area area, Layer *layer) {
    tuss_device *device = vegetation->renderer->device;
    uint32_t first;
    TRY(table_add_words(device, &layer->words, LAYER_CHOICES_AT + 4 * TUSS_LAYER_SPECIES_LIMIT, &first));
    PlantLayer *record = layer->words.records;
    bool is_scaled = desc->scale[1] != 0;
    *record = (PlantLayer){
        .x = area.x,
        .z = area.z,
        .width = area.end_x - area.x,
        .depth = area.end_z - area.z,
        .seed = hash_square(desc->seed, (uint32_t)vegetation->layers.count, 0),
        .heights = describe_heights(desc->heights, land_zero(vegetation)),
        .slopes = describe_slopes(desc->slopes),
        .least_scale = is_scaled ? desc->scale[0] : 1,
        .most_scale = is_scaled ? desc->scale[1] : 1,
        .color_spread = desc->color_spread,
        .ground_blend = desc->ground_blend,
        .id = desc->id,
        .flags = desc->flags << INSTANCE_MODEL_BITS | INSTANCE_LIVE,
        .layer_mask = desc->layer_mask ? desc->layer_mask : 1,
    };
    choose_sites(desc, layer->is_generated, record);
    choose_patches(desc, record);
    add_choices(vegetation, desc, layer);
    record->draw_distance = desc->draw_distance > 0
                                ? desc->draw_distance
                                : MIN(DEFAULT_HEIGHTS_AWAY * record->tallest, TUSS_LAYER_DISTANCE_LIMIT);
    choose_plots(record);
    return desc->map.values ? add_map(device, &desc->map, layer) : TUSS_OK;
}

static void estimate_plants(const tuss_vegetation *vegetation, Layer *layer) {
    const PlantLayer *record = layer_record(layer);
    Area sites = sites_in(record, layer_area(record));
    uint32_t columns = MIN(sites.end_x - sites.x, 2 * SAMPLE_SIDE);
    uint32_t rows = MIN(sites.end_z - sites.z, 2 * SAMPLE_SIDE);
    uint64_t plants = 0;
    uint64_t triangles = 0;
    for (uint64_t i = 0; i < (uint64_t)columns * rows; i++) {
        Site site = site_at(*record, sites.x + (uint32_t)(i % columns * (sites.end_x - sites.x) / columns),
                            sites.z + (uint32_t)(i / columns * (sites.end_z - sites.z) / rows));
        Found found;
        if (site_is_in_layer(*record, site) && sites_find(vegetation, layer, site, 0, &found)) {
            plants++;
            triangles += vegetation->species.data[found.sprout.choice.species].triangles;
        }
    }
    double factor = (double)area_size(sites) / columns / rows;
    layer->plants = (uint64_t)(factor * (double)plants);
    layer->triangles = (uint64_t)MIN(factor * (double)triangles, 1e18);
}

static tuss_result check_size(const tuss_host *host, const tuss_layer_desc *desc, Area area, bool is_generated) {
    double plants = (double)area_size(area) * GRID_STEP * GRID_STEP * desc->density;
    if (!is_generated && plants > TUSS_LAYER_STORED_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the layer would store up to %.0f plants, past the limit of %d", plants,
                    TUSS_LAYER_STORED_LIMIT);
    if (is_generated && desc->draw_distance > TUSS_LAYER_DISTANCE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "draw_distance is %g, past a generated layer's limit of %g",
                    desc->draw_distance, TUSS_LAYER_DISTANCE_LIMIT);
    return TUSS_OK;
}

static void start_generating(tuss_vegetation *vegetation, Layer *layer) {
    PlantLayer *record = layer->words.records;
    record->id = record->id ? record->id : ++vegetation->renderer->scene->added_count;
    estimate_plants(vegetation, layer);
    vegetation->has_generated = true;
}

tuss_result tuss_vegetation_add_layer(tuss_vegetation *vegetation, const tuss_layer_desc *desc, uint32_t *layer) {
    if (!vegetation || !desc)
        return FAIL(vegetation ? vegetation->host : NULL, TUSS_ERROR_ARGUMENT, "desc is NULL");
    Area area;
    TRY(check_desc(vegetation, desc));
    TRY(find_area(vegetation, desc, &area));
    bool is_grass = true;
    for (size_t i = 0; i < desc->species_count; i++)
        is_grass &= vegetation->species.data[desc->species[i]].is_grass;
    TRY(check_size(vegetation->host, desc, area, is_grass || desc->is_generated));

    uint32_t number = (uint32_t)vegetation->layers.count;
    TRY(ARRAY_RESERVE(vegetation->host, vegetation->layers, number + 1));
    Layer *added = &vegetation->layers.data[number];
    *added = (Layer){GPU_TABLE_OF(uint32_t, "words of a layer's maps", GPU_ACCOUNT_INSTANCES),
                     is_grass || desc->is_generated, desc->draw_distance};
    tuss_result result = fill_layer(vegetation, desc, area, added);
    if (result == TUSS_OK && !added->is_generated)
        result = standing_sow(vegetation, number, NULL);
    if (result != TUSS_OK) {
        gpu_table_free(vegetation->renderer->device, &added->words);
        return result;
    }
    if (added->is_generated)
        start_generating(vegetation, added);
    vegetation->layers.count++;
    if (layer)
        *layer = number;
    return TUSS_OK;
}
