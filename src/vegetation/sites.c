/* Finds a layer's plants on the CPU, and the points that regions hold. */
#include "vegetation/generate.h"
#include "vegetation/vegetation.h"

#include "base/check.h"

bool sites_find(const tuss_vegetation *vegetation, const Layer *layer, Site site, uint32_t paint, Found *found) {
    const PlantLayer *record = layer_record(layer);
    const HeightField *field = &land_of(vegetation)->field;
    Soil soil = land_soil(vegetation, layer);
    if (!site_takes(*record, site, FULL_DENSITY))
        return false;
    uint32_t density = site_density(&soil, *record, site, paint);
    Footing footing = footing_place(*field, site);
    if (!site_takes(*record, site, density) || !footing.is_there || !site_has_room(*record, site))
        return false;
    HeightLevel finest = vegetation->terrain ? ground_of(vegetation->terrain)->finest : (HeightLevel){0};
    footing = footing_read(&soil, *field, finest, *record, site, footing);
    *found = (Found){site,
                     sprout_at(&soil, *record, site, layer->is_generated ? site_vigour(density) : 1),
                     {metres_of(site.x), land_zero(vegetation) + footing.height, metres_of(site.z)}};
    return footing.is_there;
}

static uint32_t site_near(const PlantLayer *layer, uint32_t steps) {
    return (uint32_t)((uint64_t)steps * layer->sites / TILE_STEPS);
}

Area sites_in(const PlantLayer *layer, Area steps) {
    steps = area_overlap(steps, layer_area(layer));
    if (area_is_empty(steps))
        return (Area){0};
    return (Area){site_near(layer, steps.x), site_near(layer, steps.z), site_near(layer, steps.end_x) + 1,
                  site_near(layer, steps.end_z) + 1};
}

tuss_result region_check(const tuss_host *host, const tuss_region *region) {
    if (!region)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "region is NULL");
    for (int i = 0; i < 2; i++)
        if (!(fabs(region->center[i]) <= TUSS_WORLD_LIMIT && region->size[i] > 0 && isfinite(region->size[i])))
            return FAIL(host, TUSS_ERROR_ARGUMENT,
                        "the region's center[%d] and size[%d] are %g and %g, but must be in the world, and positive", i,
                        i, region->center[i], region->size[i]);
    return check_floats(host, "the region's heading", &region->heading, 1, -FLT_MAX, FLT_MAX);
}

/* With a texel of paint to spare. */
Area region_area(const tuss_region *region) {
    const double spare = PAINT_STEPS * (double)GRID_STEP;
    double cosine = fabs(cos((double)region->heading)) / 2;
    double sine = fabs(sin((double)region->heading)) / 2;
    double x = cosine * region->size[0] + sine * region->size[1] + spare;
    double z = sine * region->size[0] + cosine * region->size[1] + spare;
    return area_of_metres((double[]){region->center[0] - x, region->center[1] - z},
                          (double[]){region->center[0] + x, region->center[1] + z});
}

Outline region_outline(const tuss_region *region) {
    double cosine = 2 * cos((double)region->heading);
    double sine = 2 * sin((double)region->heading);
    return (Outline){{region->center[0], region->center[1]},
                     {cosine / region->size[0], -sine / region->size[0]},
                     {sine / region->size[1], cosine / region->size[1]},
                     region->is_round};
}

/* The least distance along an axis, from the centre to a square; the outline is at 1. */
static double gap_along(const Outline *outline, const double axis[2], double x, double z, double half) {
    double middle = fabs((x - outline->center[0]) * axis[0] + (z - outline->center[1]) * axis[1]);
    return fmax(middle - half * (fabs(axis[0]) + fabs(axis[1])), 0);
}

bool outline_may_touch(const Outline *outline, double x, double z, double half) {
    double across = gap_along(outline, outline->across, x, z, half);
    double down = gap_along(outline, outline->down, x, z, half);
    return outline->is_round ? across * across + down * down <= 1 : across <= 1 && down <= 1;
}

bool outline_holds(const Outline *outline, double x, double z) {
    return outline_may_touch(outline, x, z, 0);
}

bool outline_paints(const Outline *outline, uint32_t x, uint32_t z) {
    return outline_holds(outline, metres_of(x - x % PAINT_STEPS + PAINT_STEPS / 2),
                         metres_of(z - z % PAINT_STEPS + PAINT_STEPS / 2));
}

static tuss_plant describe(const tuss_vegetation *vegetation, const Found *found, uint32_t id) {
    uint32_t species = found->sprout.choice.species;
    return (tuss_plant){{found->position[0], found->position[2]},
                        species,
                        found->sprout.scale * vegetation->species.data[species].height,
                        found->sprout.heading,
                        id};
}

typedef struct Finds {
    Outline outline;
    tuss_plant *plants;
    size_t capacity, count;
} Finds;

static void find_generated(const tuss_vegetation *vegetation, const Layer *layer, Area sites, Finds *finds) {
    const PlantLayer *record = layer_record(layer);
    Soil soil = land_soil(vegetation, layer);
    for (uint32_t row = sites.z; row < sites.end_z; row++)
        for (uint32_t column = sites.x; column < sites.end_x; column++) {
            Site site = site_at(*record, column, row);
            Found found;
            if (site_is_in_layer(*record, site) &&
                outline_holds(&finds->outline, metres_of(site.x), metres_of(site.z)) &&
                sites_find(vegetation, layer, site, paint_at(&soil, *record, site), &found) &&
                finds->count++ < finds->capacity)
                finds->plants[finds->count - 1] = describe(vegetation, &found, record->id);
        }
}

static tuss_result find_stored(const tuss_vegetation *vegetation, uint32_t number, Area sites, Finds *finds) {
    const Layer *layer = &vegetation->layers.data[number];
    Soil soil = land_soil(vegetation, layer);
    for (size_t i = 0; i < vegetation->standing.count; i++) {
        const Standing *plant = &vegetation->standing.data[i];
        if (plant->layer != number || !area_holds(sites, plant->column, plant->row))
            continue;
        Site site = site_at(*layer_record(layer), plant->column, plant->row);
        Found found = {
            site, sprout_at(&soil, *layer_record(layer), site, 1), {metres_of(site.x), 0, metres_of(site.z)}};
        if (!outline_holds(&finds->outline, found.position[0], found.position[2]) || finds->count++ >= finds->capacity)
            continue;
        tuss_instance_desc instance;
        TRY(tuss_instance_get(vegetation->renderer->scene, vegetation->instances.data[i], &instance));
        finds->plants[finds->count - 1] = describe(vegetation, &found, instance.id);
    }
    return TUSS_OK;
}

tuss_result tuss_vegetation_find(const tuss_vegetation *vegetation, uint32_t layer, const tuss_region *region,
                                 tuss_plant *plants, size_t capacity, size_t *count) {
    if (!vegetation || !count || (capacity > 0 && !plants))
        return FAIL(vegetation ? vegetation->host : NULL, TUSS_ERROR_ARGUMENT, "plants or count is NULL");
    TRY(layer_check_number(vegetation, layer));
    TRY(region_check(vegetation->host, region));
    const Layer *chosen = &vegetation->layers.data[layer];
    Area sites = sites_in(layer_record(chosen), region_area(region));
    Finds finds = {region_outline(region), plants, capacity};
    if (chosen->is_generated)
        find_generated(vegetation, chosen, sites, &finds);
    else
        TRY(find_stored(vegetation, layer, sites, &finds));
    *count = finds.count;
    return TUSS_OK;
}
