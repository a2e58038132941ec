/* Photographs and splat maps. */
#include "io/maps/mosaic.h"
#include "io/maps/tiff_file.h"
#include "io/picture.h"

#include <math.h>
#include <string.h>

struct tuss_drape {
    tuss_host host;
    uint8_t *pixels;
    tuss_terrain_image image;
};

typedef struct Draping {
    tuss_drape *drape;
    Raster raster;
    const tuss_heightmap *heightmap;
    uint32_t rows_per_job;
} Draping;

static tuss_result find_extent(Draping *draping) {
    const tuss_heightmap *heightmap = draping->heightmap;
    const Raster *raster = &draping->raster;
    const Georeference *place = &raster->place;
    const Mosaic *mosaic = &heightmap->mosaic;
    const tuss_heightmap_info *info = &heightmap->info;
    TRY(sidecar_read(&draping->raster));
    if (!place->is_known || !info->has_coordinates)
        return TUSS_OK;
    TRY(check_same_system(raster->verdict, raster->path, place, mosaic->rasters.data->path, &mosaic->place));
    const double pixels[] = {raster->width, raster->height};
    const double samples[] = {info->width, info->height};
    double middle[2];
    for (int i = 0; i < 2; i++)
        middle[i] = place->first[i] + place->step[i] * (pixels[i] - 1) / 2;
    tuss_heightmap_locate(heightmap, middle, middle);
    tuss_terrain_image *image = &draping->drape->image;
    for (int i = 0; i < 2; i++) {
        double half = fabs(place->step[i] / mosaic->place.step[i]) * info->spacing[i] * pixels[i] / 2;
        image->min[i] = middle[i] - half;
        image->max[i] = middle[i] + half;
        if (!(image->max[i] > 0 && image->min[i] < info->spacing[i] * (samples[i] - 1)))
            return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, "by its coordinates it lies wholly outside %s",
                               mosaic->rasters.data->path);
    }
    return TUSS_OK;
}

static tuss_result make_room(Draping *draping, uint32_t width, uint32_t height) {
    tuss_drape *drape = draping->drape;
    if ((uint64_t)width * height > TUSS_DRAPE_PIXEL_LIMIT)
        return RASTER_FAIL(&draping->raster, TUSS_ERROR_LIMIT, "its %ux%u pixels are past the limit of 2^30", width,
                           height);
    drape->image.width = draping->raster.width = width;
    drape->image.height = draping->raster.height = height;
    TRY(find_extent(draping));
    drape->image.pixels = drape->pixels = host_allocate(&drape->host, (size_t)width * height, 4);
    return drape->pixels ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
}

static tuss_result read_picture(Draping *draping, Bytes file) {
    Picture picture = {0};
    tuss_result result = picture_decode(&draping->drape->host, file, &picture);
    if (result == TUSS_OK) {
        TRY(make_room(draping, picture.width, picture.height));
        picture.pixels = draping->drape->pixels;
        result = picture_decode(&draping->drape->host, file, &picture);
    }
    return result == TUSS_ERROR_FORMAT ? RASTER_FAIL(&draping->raster, result, "%s", picture.problem) : result;
}

/* libtiff takes any fourth band, infrared too, for alpha, and multiplies the colours by a true one. */
static void mend_alpha(const Raster *raster, uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        if (!raster->alpha_channel)
            pixel[3] = UINT8_MAX;
        for (int i = 0; i < 3 && pixel[3] > 0 && pixel[3] < UINT8_MAX; i++)
            pixel[i] = (uint8_t)MIN(pixel[i] * UINT8_MAX / pixel[3], UINT8_MAX);
        if (raster->has_no_data && pixel[0] == raster->no_data && pixel[1] == pixel[0] && pixel[2] == pixel[0])
            pixel[3] = 0;
    }
}

static tuss_result apply_mask(const TiffFile *image, TiffFile *mask, uint32_t first, uint32_t end, uint8_t *pixels) {
    TRY(tiff_open_mask(image, mask));
    for (size_t top = first; mask->tiff && top < end; top += image->block_height)
        for (size_t left = 0; left < image->width; left += image->block_width)
            for (size_t row = top; row < MIN(top + image->block_height, end); row++) {
                const uint8_t *bits;
                TRY(tiff_read_row(mask, (uint32_t)left, (uint32_t)row, &bits));
                for (size_t i = 0; i < MIN(image->block_width, image->width - left); i++)
                    if (!bits || !mask_has(bits, i))
                        pixels[4 * (row * image->width + left + i) + 3] = 0;
            }
    return TUSS_OK;
}

static tuss_result decode_rows(const Draping *draping, TiffFile *image, TiffFile *mask, uint32_t first) {
    const Raster *raster = &draping->raster;
    TRY(tiff_open(raster->verdict, raster->path, image));
    if (image->width != raster->width || image->height != raster->height)
        return tiff_refuse(image);
    char problem[1024] = "";
    TIFFRGBAImage decoder;
    if (!TIFFRGBAImageBegin(&decoder, image->tiff, 1, problem))
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "it is no picture that libtiff can show: %s", problem);
    uint32_t count = MIN(draping->rows_per_job, raster->height - first);
    uint8_t *pixels = draping->drape->pixels + (size_t)first * raster->width * 4;
    decoder.req_orientation = decoder.orientation;
    decoder.row_offset = (int)first;
    bool is_read = TIFFRGBAImageGet(&decoder, (uint32_t *)pixels, raster->width, count);
    TIFFRGBAImageEnd(&decoder);
    if (!is_read)
        return tiff_refuse(image);
    mend_alpha(raster, pixels, (size_t)count * raster->width);
    return apply_mask(image, mask, first, first + count, draping->drape->pixels);
}

static void decode_job(void *context, size_t job) {
    const Draping *draping = context;
    Verdict *verdict = draping->raster.verdict;
    TiffFile image = {0};
    TiffFile mask = {0};
    if (verdict->result == TUSS_OK)
        verdict_keep(verdict, decode_rows(draping, &image, &mask, (uint32_t)job * draping->rows_per_job));
    tiff_close(&image);
    tiff_close(&mask);
}

static void turn_over(tuss_drape *drape) {
    size_t row_bytes = (size_t)drape->image.width * 4;
    uint8_t *bottom = drape->pixels + (drape->image.height - 1) * row_bytes;
    for (uint8_t *top = drape->pixels; top < bottom; top += row_bytes, bottom -= row_bytes)
        for (size_t i = 0; i < row_bytes; i++) {
            uint8_t upper = top[i];
            top[i] = bottom[i];
            bottom[i] = upper;
        }
}

static tuss_result read_tiff(Draping *draping, TiffFile *image) {
    Raster *raster = &draping->raster;
    TRY(tiff_open(raster->verdict, raster->path, image));
    raster->alpha_channel = tiff_alpha_channel(image);
    TRY(geotiff_read(image, raster));
    TRY(make_room(draping, image->width, image->height));
    uint64_t rows = ROUND_UP((uint64_t)SAMPLES_PER_JOB / image->width + 1, image->block_height);
    draping->rows_per_job = (uint32_t)MIN(rows, image->height);
    host_run_jobs(raster->verdict->host, decode_job, draping, DIVIDE_UP(image->height, draping->rows_per_job));
    return raster->verdict->result;
}

tuss_result tuss_drape_open(const tuss_heightmap *heightmap, const char *path, tuss_drape **drape) {
    if (!heightmap || !path || !drape)
        return FAIL(heightmap ? &heightmap->host : NULL, TUSS_ERROR_ARGUMENT,
                    "the drape's path or the place for it is NULL");
    const tuss_host *host = &heightmap->host;
    *drape = NULL;
    Verdict verdict = {.host = host, .asset_root = heightmap->mosaic.verdict.asset_root};
    Draping draping = {
        host_allocate_zeroed(host, 1, sizeof(tuss_drape)), {.path = path, .verdict = &verdict}, heightmap};
    if (!draping.drape)
        return TUSS_ERROR_HOST_MEMORY;
    draping.drape->host = *host;
    Contents contents;
    TiffFile image = {0};
    tuss_result result = verdict_load(&verdict, path, &contents);
    Bytes file = {contents.data, contents.size};
    if (result == TUSS_OK)
        result = is_tiff(file) ? read_tiff(&draping, &image) : read_picture(&draping, file);
    if (result == TUSS_OK && draping.raster.place.step[1] > 0)
        turn_over(draping.drape);
    tiff_close(&image);
    contents_free(host, &contents);
    if (result == TUSS_OK)
        *drape = draping.drape;
    else
        tuss_drape_close(draping.drape);
    return result;
}

void tuss_drape_close(tuss_drape *drape) {
    if (!drape)
        return;
    tuss_host host = drape->host;
    host_free(&host, drape->pixels);
    host_free(&host, drape);
}

tuss_terrain_image tuss_drape_get(const tuss_drape *drape) {
    return drape ? drape->image : (tuss_terrain_image){0};
}
