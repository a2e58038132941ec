#include "io/maps/mosaic.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In samples: how far a tile may be off the grid. Coordinates are often stored with few digits. */
#define GRID_TOLERANCE 0.05

/* A mosaic this large that is nearly empty is a mistake, and would take long to show it. */
enum { SPARSE_SAMPLES = 1 << 26, SPARSE_RATIO = 16 };

typedef struct Listing {
    Mosaic *mosaic;
    const char *folder;
    tuss_result result;
} Listing;

typedef struct Band {
    const Raster *raster;
    uint32_t first, count;
} Band;

typedef struct Decoding {
    Mosaic *mosaic;
    ARRAY(Band) bands;
    uint32_t rows_per_job;
} Decoding;

static tuss_result add_path(Mosaic *mosaic, const char *folder, const char *name) {
    const tuss_host *host = mosaic->verdict.host;
    if (mosaic->rasters.count == TUSS_HEIGHTMAP_FILE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%s: a heightmap has a limit of %d files", *folder ? folder : name,
                    TUSS_HEIGHTMAP_FILE_LIMIT);
    TRY(ARRAY_RESERVE(host, mosaic->rasters, mosaic->rasters.count + 1));
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = host_allocate(host, size, 1);
    if (!path)
        return TUSS_ERROR_HOST_MEMORY;
    (void)snprintf(path, size, "%s%s%s", folder, *folder && !ends_with_any_case(folder, "/") ? "/" : "", name);
    mosaic->rasters.data[mosaic->rasters.count++] = (Raster){.path = path, .verdict = &mosaic->verdict};
    return TUSS_OK;
}

/* macOS leaves a ._ file beside each one that it copies. */
static bool add_entry(void *context, const FolderEntry *entry) {
    Listing *listing = context;
    const char *name = entry->name;
    if (*name != '.' &&
        (ends_with_any_case(name, ".tif") || ends_with_any_case(name, ".tiff") || ends_with_any_case(name, ".hgt")))
        listing->result = add_path(listing->mosaic, listing->folder, name);
    return listing->result == TUSS_OK;
}

static int compare_paths(const void *one, const void *other) {
    return strcmp(((const Raster *)one)->path, ((const Raster *)other)->path);
}

static tuss_result add_file_or_folder(Mosaic *mosaic, const char *path) {
    size_t before = mosaic->rasters.count;
    Listing listing = {.mosaic = mosaic, .folder = path};
    if (host_lends_files(mosaic->verdict.host) || folder_list(path, add_entry, &listing) != 0)
        return add_path(mosaic, "", path);
    TRY(listing.result);
    if (mosaic->rasters.count == before)
        return FAIL(mosaic->verdict.host, TUSS_ERROR_FILE, "%s: the folder holds no .tif, .tiff or .hgt file", path);
    qsort(mosaic->rasters.data + before, mosaic->rasters.count - before, sizeof(Raster), compare_paths);
    for (size_t i = before; i < mosaic->rasters.count; i++)
        TRY(verdict_check_found(&mosaic->verdict, path, mosaic->rasters.data[i].path));
    return TUSS_OK;
}

tuss_result mosaic_list(Mosaic *mosaic, const tuss_heightmap_desc *desc) {
    for (size_t i = 0; i < desc->path_count; i++)
        TRY(add_file_or_folder(mosaic, desc->paths[i]));
    for (size_t i = 0; i < mosaic->rasters.count; i++)
        TRY(raster_probe(&mosaic->rasters.data[i], desc));
    return TUSS_OK;
}

void place_find(const Georeference *place, double middle_column, const double map[2], double sample[2]) {
    double east = map[0] - place->first[0];
    if (place->is_angular)
        east -= 360 * round((east - middle_column * place->step[0]) / 360);
    sample[0] = east / place->step[0];
    sample[1] = (map[1] - place->first[1]) / place->step[1];
}

static Georeference with_north_up(const Raster *raster) {
    Georeference place = raster->place;
    place.first[1] += fmax(place.step[1], 0) * (raster->height - 1);
    place.step[1] = -fabs(place.step[1]);
    return place;
}

/* Gives the raster's north-west sample, counted from the first raster's. */
static tuss_result find_corner(Mosaic *mosaic, const Raster *raster, double corner[2]) {
    const Raster *first = mosaic->rasters.data;
    if (!raster->place.is_known)
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT,
                           "it has no map coordinates, and cannot be joined to other files; a GeoTIFF has them, and a "
                           ".hgt in a name such as N44W072");
    TRY(check_same_system(&mosaic->verdict, raster->path, &raster->place, first->path, &first->place));
    if (raster_full_scale(raster) != raster_full_scale(first))
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "its values are not on the same scale as those of %s",
                           first->path);
    Georeference grid = with_north_up(first);
    Georeference own = with_north_up(raster);
    place_find(&grid, (first->width - (double)raster->width) / 2, own.first, corner);
    for (int i = 0; i < 2; i++) {
        if (fabs(own.step[i] / grid.step[i] - 1) * (i ? raster->height : raster->width) > GRID_TOLERANCE)
            return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED,
                               "its samples are %.9g apart, and those of %s %.9g; resample it, for example with "
                               "gdalwarp -tr",
                               fabs(own.step[i]), first->path, fabs(grid.step[i]));
        if (fabs(corner[i] - round(corner[i])) > GRID_TOLERANCE)
            return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED,
                               "it lies %.2f of a sample off the grid of %s; resample both, for example with gdalwarp "
                               "-tap",
                               fabs(corner[i] - round(corner[i])), first->path);
        corner[i] = round(corner[i]);
    }
    return TUSS_OK;
}

static tuss_result join(Mosaic *mosaic) {
    Raster *rasters = mosaic->rasters.data;
    double least[2] = {0};
    double most[2] = {0};
    double covered = 0;
    double corner[2];
    for (Raster *raster = rasters; raster < rasters + mosaic->rasters.count; raster++) {
        TRY(find_corner(mosaic, raster, corner));
        for (int i = 0; i < 2; i++) {
            least[i] = fmin(least[i], corner[i]);
            most[i] = fmax(most[i], corner[i] + (i ? raster->height : raster->width));
        }
        covered += (double)raster->width * raster->height;
        TRY(check_extent(raster, most[0] - least[0], most[1] - least[1]));
    }
    mosaic->grid.width = (uint32_t)(most[0] - least[0]);
    mosaic->grid.height = (uint32_t)(most[1] - least[1]);
    if ((double)mosaic->grid.width * mosaic->grid.height > fmax(SPARSE_SAMPLES, SPARSE_RATIO * covered))
        return RASTER_FAIL(rasters, TUSS_ERROR_LIMIT,
                           "the files lie far apart: they span %ux%u samples, and cover less than 1/%d of them",
                           mosaic->grid.width, mosaic->grid.height, SPARSE_RATIO);
    for (Raster *raster = rasters; raster < rasters + mosaic->rasters.count; raster++) {
        TRY(find_corner(mosaic, raster, corner));
        raster->column = (uint32_t)(corner[0] - least[0]);
        raster->row = (uint32_t)(corner[1] - least[1]);
    }
    for (int i = 0; i < 2; i++)
        mosaic->place.first[i] += least[i] * mosaic->place.step[i];
    return TUSS_OK;
}

static tuss_height_format format_of(const Raster *raster) {
    if (raster->type > SAMPLE_INT16 || !(raster->scale > 0))
        return TUSS_HEIGHT_FLOAT;
    return raster->type == SAMPLE_UINT8 || raster->type == SAMPLE_UINT16 ? TUSS_HEIGHT_UINT16 : TUSS_HEIGHT_INT16;
}

/* Integers stay integers if all files mean the same by them. */
static void choose_format(Mosaic *mosaic) {
    const Raster *first = mosaic->rasters.data;
    Grid *grid = &mosaic->grid;
    grid->format = format_of(first);
    for (const Raster *raster = first; raster < first + mosaic->rasters.count; raster++)
        if (format_of(raster) != grid->format || raster->scale != first->scale || raster->offset != first->offset)
            grid->format = TUSS_HEIGHT_FLOAT;
    mosaic->scale = grid->format == TUSS_HEIGHT_FLOAT ? 1 : first->scale;
    mosaic->offset = grid->format == TUSS_HEIGHT_FLOAT ? 0 : first->offset;
    grid->has_void_code =
        mosaic->rasters.count > 1 || first->has_no_data || first->has_mask || raster_full_scale(first) == 0;
    bool is_own_code = first->has_no_data && first->no_data >= 0 && first->no_data <= UINT16_MAX;
    grid->void_code = (uint16_t)(is_own_code ? first->no_data : UINT16_MAX);
    if (grid->format == TUSS_HEIGHT_INT16)
        grid->void_code = (uint16_t)INT16_MIN;
}

tuss_result mosaic_arrange(Mosaic *mosaic) {
    const Raster *first = mosaic->rasters.data;
    mosaic->place = with_north_up(first);
    mosaic->grid = (Grid){.width = first->width, .height = first->height};
    if (mosaic->rasters.count > 1)
        TRY(join(mosaic));
    if (mosaic->grid.width < 2 || mosaic->grid.height < 2)
        return RASTER_FAIL(first, TUSS_ERROR_FORMAT, "it has %ux%u samples, and ground needs at least 2x2",
                           mosaic->grid.width, mosaic->grid.height);
    choose_format(mosaic);
    return TUSS_OK;
}

/* Where files overlap, the later one wins. Gives the number of waves. */
static uint32_t plan_waves(Raster *rasters, size_t count) {
    uint32_t waves = 0;
    for (Raster *later = rasters; later < rasters + count; later++) {
        for (const Raster *other = rasters; other < later; other++)
            if (later->column < other->column + other->width && other->column < later->column + later->width &&
                later->row < other->row + other->height && other->row < later->row + later->height)
                later->wave = MAX(later->wave, other->wave + 1);
        waves = MAX(waves, later->wave + 1);
    }
    return waves;
}

static void clear_job(void *context, size_t job) {
    const Decoding *decoding = context;
    const Grid *grid = &decoding->mosaic->grid;
    uint32_t first = (uint32_t)job * decoding->rows_per_job;
    grid_clear_rows(grid, first, MIN(decoding->rows_per_job, grid->height - first));
}

static void decode_job(void *context, size_t job) {
    const Decoding *decoding = context;
    const Band *band = &decoding->bands.data[job];
    Verdict *verdict = &decoding->mosaic->verdict;
    if (verdict->result == TUSS_OK)
        verdict_keep(verdict, raster_decode(band->raster, band->first, band->count, &decoding->mosaic->grid));
}

static tuss_result decode_wave(Decoding *decoding, uint32_t wave) {
    Mosaic *mosaic = decoding->mosaic;
    decoding->bands.count = 0;
    for (size_t i = 0; i < mosaic->rasters.count; i++) {
        const Raster *raster = &mosaic->rasters.data[i];
        uint64_t rows = ROUND_UP((uint64_t)SAMPLES_PER_JOB / raster->width, raster->band_rows);
        for (uint64_t first = 0; raster->wave == wave && first < raster->height; first += rows) {
            Band band = {raster, (uint32_t)first, (uint32_t)MIN(rows, raster->height - first)};
            TRY(ARRAY_PUSH(mosaic->verdict.host, decoding->bands, band));
        }
    }
    host_run_jobs(mosaic->verdict.host, decode_job, decoding, decoding->bands.count);
    return mosaic->verdict.result;
}

static tuss_result use_in_place(Mosaic *mosaic) {
    const Raster *raster = mosaic->rasters.data;
    TRY(verdict_load(&mosaic->verdict, raster->path, &mosaic->contents));
    mosaic->grid.values = mosaic->contents.data;
    return raster_check_size(raster, mosaic->contents.size);
}

tuss_result mosaic_decode(Mosaic *mosaic) {
    const tuss_host *host = mosaic->verdict.host;
    const Raster *first = mosaic->rasters.data;
    Grid *grid = &mosaic->grid;
    if (first->format == &raw_format && first->type == SAMPLE_UINT16 && !first->is_big_endian && !grid->has_void_code)
        return use_in_place(mosaic);
    grid->values = mosaic->contents.data = host_allocate(host, grid->height, grid->width * grid_sample_size(grid));
    if (!grid->values)
        return TUSS_ERROR_HOST_MEMORY;
    Decoding decoding = {.mosaic = mosaic, .rows_per_job = SAMPLES_PER_JOB / grid->width};
    host_run_jobs(host, clear_job, &decoding, DIVIDE_UP(grid->height, decoding.rows_per_job));
    uint32_t waves = plan_waves(mosaic->rasters.data, mosaic->rasters.count);
    tuss_result result = TUSS_OK;
    for (uint32_t wave = 0; wave < waves && result == TUSS_OK; wave++) {
        result = decode_wave(&decoding, wave);
        if (waves > 1)
            host_progress(host, "reading heights", result == TUSS_OK ? wave + 1 : waves, waves);
    }
    ARRAY_FREE(host, decoding.bands);
    return result;
}

void mosaic_free(Mosaic *mosaic) {
    const tuss_host *host = mosaic->verdict.host;
    for (size_t i = 0; i < mosaic->rasters.count; i++)
        host_free(host, (char *)mosaic->rasters.data[i].path);
    ARRAY_FREE(host, mosaic->rasters);
    contents_free(host, &mosaic->contents);
}
