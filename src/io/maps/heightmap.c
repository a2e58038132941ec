/* Runs the stages of a mosaic, and settles what its values mean in metres. */
#include "io/maps/mosaic.h"

#include <inttypes.h>
#include <math.h>

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

/* WGS 84. */
#define EARTH_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

/* Of the longer side: the range of an image's heights, where nothing says what it is. */
#define DEFAULT_RELIEF 0.125

/* Generators and filters stray a little past 0 and 1. */
#define UNIT_SLACK 0.25

#define SPACING_SETTING SETTING("spacing", "spacing")
#define RANGE_SETTING SETTING("height-range", "height_range")

static tuss_result check_desc(const tuss_heightmap_desc *desc) {
    const tuss_host *host = &desc->host;
    const double *range = desc->height_range;
    if (!desc->paths || desc->path_count == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "a heightmap needs at least one path");
    for (size_t i = 0; i < desc->path_count; i++)
        if (!desc->paths[i])
            return FAIL(host, TUSS_ERROR_ARGUMENT, "paths[%zu] is NULL", i);
    if ((unsigned)desc->byte_order > TUSS_BYTE_ORDER_BIG || (unsigned)desc->voids > TUSS_VOIDS_HOLE)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "byte_order is %d and voids %d, and one is no enumerator",
                    desc->byte_order, desc->voids);
    if (!(desc->spacing[0] >= 0 && desc->spacing[1] >= 0) || (desc->spacing[0] == 0 && desc->spacing[1] != 0))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "spacing is %g by %g, but must be positive", desc->spacing[0],
                    desc->spacing[1]);
    if ((range[0] != 0 || range[1] != 0) && !(range[0] < range[1] && isfinite(range[1] - range[0])))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "height_range is %g to %g, but must rise", range[0], range[1]);
    return TUSS_OK;
}

/* Metres on the ground to a unit of the map, eastward and northward, in the middle of the grid. */
static tuss_result measure_units(const Mosaic *mosaic, double metres[2]) {
    const Georeference *place = &mosaic->place;
    const Raster *first = mosaic->rasters.data;
    double middle = place->first[1] + place->step[1] * (mosaic->grid.height - 1) / 2;
    metres[0] = metres[1] = place->metres_per_unit > 0 ? place->metres_per_unit : 1;
    if (!place->is_angular && place->metres_per_unit == 0)
        raster_notice(first,
                      "it names no unit, so its coordinates are read as metres; " SPACING_SETTING " overrides that");
    if (place->epsg == EPSG_WEB_MERCATOR)
        metres[0] = metres[1] = 1 / cosh(middle / EARTH_RADIUS);
    if (!place->is_angular)
        return TUSS_OK;
    if (!(fabs(middle) < 90))
        return RASTER_FAIL(first, TUSS_ERROR_FORMAT, "its coordinates are said to be degrees, but its latitude is %g",
                           middle);
    double shrink = 1 - ECCENTRICITY_SQUARED * pow(sin(middle * RADIANS_A_DEGREE), 2);
    double prime_vertical = EARTH_RADIUS / sqrt(shrink);
    metres[0] = RADIANS_A_DEGREE * prime_vertical * cos(middle * RADIANS_A_DEGREE);
    metres[1] = RADIANS_A_DEGREE * prime_vertical * (1 - ECCENTRICITY_SQUARED) / shrink;
    return TUSS_OK;
}

static tuss_result settle_spacing(tuss_heightmap *heightmap, const double given[2]) {
    const Mosaic *mosaic = &heightmap->mosaic;
    const Raster *first = mosaic->rasters.data;
    double *spacing = heightmap->info.spacing;
    if (given[0] > 0) {
        spacing[0] = given[0];
        spacing[1] = given[1] > 0 ? given[1] : given[0];
    } else if (mosaic->place.step[0] > 0) {
        TRY(measure_units(mosaic, spacing));
        spacing[0] *= mosaic->place.step[0];
        spacing[1] *= -mosaic->place.step[1];
    } else {
        spacing[0] = spacing[1] = 1;
        raster_notice(first, "it gives no spacing, so the default of 1 m applies; " SPACING_SETTING " sets it");
    }
    double reach = fmax(spacing[0] * (mosaic->grid.width - 1), spacing[1] * (mosaic->grid.height - 1));
    if (!(reach <= TUSS_WORLD_LIMIT))
        return RASTER_FAIL(first, TUSS_ERROR_LIMIT, "it is %.0f m across, past the limit of %.0f m", reach,
                           TUSS_WORLD_LIMIT);
    return TUSS_OK;
}

/* Makes the values `least` and `most` stand for the ends of the range. */
static void stretch(tuss_heights *heights, double least, double most, const double range[2]) {
    heights->scale = (range[1] - range[0]) / (most > least ? most - least : 1);
    heights->offset = range[0] - heights->scale * least;
}

static void settle_heights(tuss_heightmap *heightmap, const double given[2]) {
    const Raster *first = heightmap->mosaic.rasters.data;
    const Survey *survey = &heightmap->survey;
    tuss_heights *heights = &heightmap->heights;
    const double *spacing = heightmap->info.spacing;
    bool is_unit = first->type >= SAMPLE_HALF && survey->least >= -UNIT_SLACK && survey->most <= 1 + UNIT_SLACK;
    double full_scale = is_unit ? 1 : raster_full_scale(first);
    if (given[0] < given[1]) {
        stretch(heights, full_scale > 0 ? 0 : survey->least, full_scale > 0 ? full_scale : survey->most, given);
    } else if (first->has_unit && is_unit) {
        raster_notice(first,
                      "its heights are all near 0 to 1 m; if they are shares of a range, " RANGE_SETTING " sets it");
    } else if (full_scale > 0) {
        double top = DEFAULT_RELIEF * fmax(spacing[0] * (heights->width - 1), spacing[1] * (heights->height - 1));
        stretch(heights, 0, full_scale, (const double[]){0, top});
        raster_notice(first,
                      "it gives no height range, so by default its values 0 to %g are 0 to %g m, an eighth of its "
                      "length; " RANGE_SETTING " sets it",
                      full_scale, top);
    } else if (!first->has_unit || first->guesses_unit) {
        raster_notice(first,
                      "it names no unit for its heights, so they are read as %s; " RANGE_SETTING " overrides that",
                      first->guesses_unit ? "feet, like its coordinates" : "metres");
    }
}

static tuss_result summarise(tuss_heightmap *heightmap) {
    const Mosaic *mosaic = &heightmap->mosaic;
    const Georeference *place = &mosaic->place;
    const Survey *survey = &heightmap->survey;
    tuss_heightmap_info *info = &heightmap->info;
    info->width = mosaic->grid.width;
    info->height = mosaic->grid.height;
    info->height_min = heightmap->heights.offset + heightmap->heights.scale * survey->least;
    info->height_max = heightmap->heights.offset + heightmap->heights.scale * survey->most;
    info->files = (uint32_t)mosaic->rasters.count;
    info->filled_samples = survey->filled_samples;
    info->hole_samples = survey->hole_samples;
    info->has_coordinates = place->is_known;
    if (place->is_known) {
        info->epsg = place->epsg;
        info->map_min[0] = place->first[0];
        info->map_max[1] = place->first[1];
        info->map_max[0] = place->first[0] + place->step[0] * (info->width - 1);
        info->map_min[1] = place->first[1] + place->step[1] * (info->height - 1);
    }
    if (!(info->height_min >= -TUSS_WORLD_LIMIT && info->height_max <= TUSS_WORLD_LIMIT))
        return RASTER_FAIL(mosaic->rasters.data, TUSS_ERROR_LIMIT,
                           "its heights run from %g to %g m, past the limit of %.0f m; if one of those stands for no "
                           "data, name it with " SETTING("no-data", "no_data"),
                           info->height_min, info->height_max, TUSS_WORLD_LIMIT);
    if (survey->filled_samples || survey->hole_samples)
        raster_notice(mosaic->rasters.data,
                      "of the samples with no data, %" PRIu64 " are filled and %" PRIu64
                      " are holes; " SETTING("voids", "voids") " chooses",
                      survey->filled_samples, survey->hole_samples);
    return TUSS_OK;
}

static tuss_result read_files(tuss_heightmap *heightmap, const tuss_heightmap_desc *desc) {
    Mosaic *mosaic = &heightmap->mosaic;
    TRY(mosaic_list(mosaic, desc));
    TRY(mosaic_arrange(mosaic));
    const Grid *grid = &mosaic->grid;
    if ((desc->size[0] || desc->size[1]) && (desc->size[0] != grid->width || desc->size[1] != grid->height))
        return RASTER_FAIL(mosaic->rasters.data, TUSS_ERROR_FORMAT,
                           "it has %ux%u samples, but " SETTING("map-size", "map_size") " says %ux%u", grid->width,
                           grid->height, desc->size[0], desc->size[1]);
    TRY(settle_spacing(heightmap, desc->spacing));
    TRY(mosaic_decode(mosaic));
    TRY(mosaic_mend(mosaic, desc->voids, &heightmap->survey));
    heightmap->heights = (tuss_heights){.values = grid->values,
                                        .format = grid->format,
                                        .width = grid->width,
                                        .height = grid->height,
                                        .scale = mosaic->scale,
                                        .offset = mosaic->offset,
                                        .holes = heightmap->survey.holes};
    settle_heights(heightmap, desc->height_range);
    return summarise(heightmap);
}

tuss_result tuss_heightmap_open(const tuss_heightmap_desc *desc, tuss_heightmap **heightmap) {
    if (!desc || !heightmap)
        return FAIL(desc ? &desc->host : NULL, TUSS_ERROR_ARGUMENT, "the place for the heightmap is NULL");
    *heightmap = NULL;
    TRY(check_desc(desc));
    size_t root_size = desc->asset_root ? strlen(desc->asset_root) + 1 : 0;
    tuss_heightmap *made = host_allocate_zeroed(&desc->host, 1, sizeof *made + root_size);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    made->host = desc->host;
    made->mosaic.verdict.host = &made->host;
    made->mosaic.verdict.asset_root = root_size ? memcpy(made->asset_root, desc->asset_root, root_size) : NULL;
    tuss_result result = read_files(made, desc);
    if (result == TUSS_OK)
        *heightmap = made;
    else
        tuss_heightmap_close(made);
    return result;
}

void tuss_heightmap_close(tuss_heightmap *heightmap) {
    if (!heightmap)
        return;
    tuss_host host = heightmap->host;
    mosaic_free(&heightmap->mosaic);
    host_free(&host, heightmap->survey.holes);
    host_free(&host, heightmap);
}

tuss_heightmap_info tuss_heightmap_get_info(const tuss_heightmap *heightmap) {
    return heightmap ? heightmap->info : (tuss_heightmap_info){0};
}

tuss_terrain_desc tuss_heightmap_describe(const tuss_heightmap *heightmap) {
    if (!heightmap)
        return (tuss_terrain_desc){0};
    const double *spacing = heightmap->info.spacing;
    return (tuss_terrain_desc){.heights = heightmap->heights, .spacing = {spacing[0], spacing[1]}};
}

bool tuss_heightmap_locate(const tuss_heightmap *heightmap, const double map[2], double metres[2]) {
    if (!heightmap || !map || !metres || !heightmap->info.has_coordinates)
        return false;
    place_find(&heightmap->mosaic.place, heightmap->info.width / 2.0, map, metres);
    for (int i = 0; i < 2; i++)
        metres[i] *= heightmap->info.spacing[i];
    return true;
}
