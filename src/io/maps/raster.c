/* Tells a file's format, and runs its reader. */
#include "io/maps/raster.h"

#include "io/assets.h"
#include "io/exr.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void verdict_fail(Verdict *verdict, const char *path, tuss_result result, const char *format, ...) {
    if (!atomic_compare_exchange_strong(&verdict->result, &(tuss_result){TUSS_OK}, result))
        return;
    va_list arguments;
    va_start(arguments, format);
    log_with_path(verdict->host, TUSS_LOG_ERROR, path, format, arguments);
    va_end(arguments);
}

void verdict_keep(Verdict *verdict, tuss_result result) {
    atomic_compare_exchange_strong(&verdict->result, &(tuss_result){TUSS_OK}, result);
}

void raster_notice(const Raster *raster, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_with_path(raster->verdict->host, TUSS_LOG_NOTICE, raster->path, format, arguments);
    va_end(arguments);
}

tuss_result verdict_load(Verdict *verdict, const char *path, Contents *contents) {
    int error = file_load(verdict->host, path, contents);
    if (error == FILE_ERROR_ALLOCATION)
        return TUSS_ERROR_HOST_MEMORY;
    if (error)
        verdict_fail(verdict, path, TUSS_ERROR_FILE, "cannot be read: %s", file_error_text(error));
    return error ? TUSS_ERROR_FILE : TUSS_OK;
}

tuss_result verdict_check_found(Verdict *verdict, const char *owner, const char *path) {
    Problem problem;
    tuss_result result = assets_check_found(verdict->host, path, verdict->asset_root, &problem);
    if (result != TUSS_OK)
        verdict_fail(verdict, owner, result, "%s", problem.text);
    return result;
}

static bool has_signature(Bytes file, const char signature[4]) {
    return file.size >= 4 && memcmp(file.data, signature, 4) == 0;
}

bool is_tiff(Bytes file) {
    return has_signature(file, "II*") || has_signature(file, "MM\0*") || has_signature(file, "II+") ||
           has_signature(file, "MM\0+");
}

size_t sample_size(SampleType type) {
    static const uint8_t sizes[] = {
        [SAMPLE_UINT8] = 1, [SAMPLE_INT8] = 1, [SAMPLE_UINT16] = 2, [SAMPLE_INT16] = 2, [SAMPLE_UINT32] = 4,
        [SAMPLE_INT32] = 4, [SAMPLE_HALF] = 2, [SAMPLE_FLOAT] = 4,  [SAMPLE_DOUBLE] = 8};
    return sizes[type];
}

double raster_full_scale(const Raster *raster) {
    if (raster->has_unit)
        return 0;
    return raster->type == SAMPLE_UINT8 ? UINT8_MAX : raster->type == SAMPLE_UINT16 ? UINT16_MAX : 0;
}

bool raster_has_same_layout(const Raster *raster, const Raster *other) {
    return raster->width == other->width && raster->height == other->height && raster->type == other->type &&
           raster->channels == other->channels;
}

tuss_result raster_check_size(const Raster *raster, size_t file_size) {
    return file_size == raster->file_size ? TUSS_OK
                                          : RASTER_FAIL(raster, TUSS_ERROR_FILE, "it changed while it was read");
}

tuss_result check_extent(const Raster *raster, double width, double height) {
    if (width <= TUSS_TERRAIN_SIDE_LIMIT && height <= TUSS_TERRAIN_SIDE_LIMIT &&
        width * height <= TUSS_TERRAIN_SAMPLE_LIMIT)
        return TUSS_OK;
    return RASTER_FAIL(raster, TUSS_ERROR_LIMIT, "%.0fx%.0f samples are past the limit of %d a side, and 2^31 in all",
                       width, height, TUSS_TERRAIN_SIDE_LIMIT);
}

/* Files with no header can start with any bytes, so only their names tell. */
static const RasterFormat *format_by_name(const char *path) {
    static const char *const raw_endings[] = {".raw", ".r8", ".r16", ".r32"};
    for (size_t i = 0; i < COUNT_OF(raw_endings); i++)
        if (ends_with_any_case(path, raw_endings[i]))
            return &raw_format;
    return ends_with_any_case(path, ".hgt") ? &hgt_format : NULL;
}

static const RasterFormat *format_by_signature(Bytes file) {
    if (has_signature(file, "\x89PNG"))
        return &png_format;
    if (has_signature(file, EXR_SIGNATURE))
        return &exr_format;
    return is_tiff(file) ? &tiff_format : NULL;
}

static bool stop_listing(void *context, const FolderEntry *entry) {
    (void)context;
    (void)entry;
    return false;
}

bool tuss_heightmap_accepts(const char *path) {
    static const char *const endings[] = {".png", ".exr", ".tif", ".tiff",
                                          /* These are not read, but are better refused as heightmaps. */
                                          ".hgt.zip", ".hgt.gz", ".asc", ".bil", ".dem", ".img", ".jp2", ".vrt"};
    for (size_t i = 0; path && i < COUNT_OF(endings); i++)
        if (ends_with_any_case(path, endings[i]))
            return true;
    return path && (format_by_name(path) || folder_list(path, stop_listing, NULL) == 0);
}

static tuss_result probe_file(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    if (file.size == 0)
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, "it is empty");
    if (ends_with_any_case(raster->path, ".zip") || ends_with_any_case(raster->path, ".gz"))
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "it is a compressed archive; unpack it first");
    raster->format = format_by_name(raster->path) ? format_by_name(raster->path) : format_by_signature(file);
    if (!raster->format)
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT,
                           "it is not PNG, TIFF or EXR, and does not end in .hgt, .raw, .r8, .r16 or .r32; "
                           "gdal_translate makes a GeoTIFF of most other formats");
    raster->file_size = file.size;
    raster->channels = raster->band_rows = 1;
    raster->scale = 1;
    TRY(raster->format->probe(raster, file, desc));
    TRY(check_extent(raster, raster->width, raster->height));
    if (raster->format == &tiff_format || raster->format == &png_format)
        TRY(sidecar_read(raster));
    if (desc->has_no_data) {
        raster->has_no_data = true;
        raster->no_data = desc->no_data;
    }
    return TUSS_OK;
}

tuss_result raster_probe(Raster *raster, const tuss_heightmap_desc *desc) {
    Contents file;
    TRY(verdict_load(raster->verdict, raster->path, &file));
    tuss_result result = probe_file(raster, (Bytes){file.data, file.size}, desc);
    contents_free(raster->verdict->host, &file);
    return result;
}

/* Each call maps the file afresh, so that pages that are done with do not add up. */
tuss_result raster_decode(const Raster *raster, uint32_t first, uint32_t count, const Grid *grid) {
    Contents file;
    TRY(verdict_load(raster->verdict, raster->path, &file));
    tuss_result result = raster_check_size(raster, file.size);
    if (result == TUSS_OK)
        result = raster->format->decode(raster, (Bytes){file.data, file.size}, first, count, grid);
    contents_free(raster->verdict->host, &file);
    return result;
}

typedef struct SystemName {
    char text[48];
} SystemName;

static SystemName name_system(const Georeference *place) {
    SystemName name;
    if (place->epsg)
        (void)snprintf(name.text, sizeof name.text, "EPSG:%u", place->epsg);
    else
        (void)snprintf(name.text, sizeof name.text, "a system with no EPSG code");
    return name;
}

tuss_result check_same_system(Verdict *verdict, const char *path, const Georeference *place, const char *other_path,
                              const Georeference *other) {
    bool is_same = place->epsg == other->epsg && (place->epsg || place->definition == other->definition);
    bool is_unsaid = (!place->epsg && !place->definition) || (!other->epsg && !other->definition);
    if (place->is_angular == other->is_angular && (is_same || is_unsaid))
        return TUSS_OK;
    verdict_fail(verdict, path, TUSS_ERROR_UNSUPPORTED,
                 "its coordinate system (%s) is not that of %s (%s); reproject it, for example with gdalwarp -t_srs",
                 name_system(place).text, other_path, name_system(other).text);
    return TUSS_ERROR_UNSUPPORTED;
}
