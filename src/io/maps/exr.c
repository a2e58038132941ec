/* OpenEXR heightmaps, through tinyexr. */
#include "io/maps/raster.h"
#include "io/picture.h"

#include <string.h>
#include <tinyexr.h>

/* tinyexr holds every channel of the whole image, and counts bytes in an int. */
#define VALUE_LIMIT (UINT64_C(1) << 29)

static tuss_result refuse(const Raster *raster, const char *problem) {
    verdict_fail(raster->verdict, raster->path, TUSS_ERROR_FORMAT, "the EXR cannot be read: %.*s",
                 problem ? (int)strcspn(problem, "\n") : 100, problem ? problem : "it is damaged or truncated");
    FreeEXRErrorMessage(problem);
    return TUSS_ERROR_FORMAT;
}

/* Channels are sorted by name, so alpha tends to come first. A name may have a layer's before it. */
static int find_heights(const EXRHeader *header) {
    for (const char *wanted = "YRVZ"; *wanted; wanted++)
        for (int i = 0; i < header->num_channels; i++) {
            const char *dot = strrchr(header->channels[i].name, '.');
            const char *name = dot ? dot + 1 : header->channels[i].name;
            if (name[0] == *wanted && !name[1])
                return i;
        }
    return header->num_channels - 1;
}

static tuss_result read_header(Raster *raster, Bytes file, EXRHeader *header) {
    EXRVersion version;
    const char *problem = NULL;
    if (!exr_header_is_sound(file) || ParseEXRVersionFromMemory(&version, file.data, file.size) != TINYEXR_SUCCESS)
        return refuse(raster, NULL);
    if (version.multipart || version.non_image)
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "it is a deep or multi-part EXR; save it as a plain one");
    if (ParseEXRHeaderFromMemory(header, &version, file.data, file.size, &problem) != TINYEXR_SUCCESS)
        return refuse(raster, problem);
    int64_t width = (int64_t)header->data_window.max_x - header->data_window.min_x + 1;
    int64_t height = (int64_t)header->data_window.max_y - header->data_window.min_y + 1;
    if (width < 1 || height < 1 || header->num_channels < 1)
        return refuse(raster, NULL);
    if ((double)width * (double)height * header->num_channels > VALUE_LIMIT)
        return RASTER_FAIL(raster, TUSS_ERROR_LIMIT,
                           "its %.0fx%.0f pixels of %d channels are past an EXR's limit of 2^29 values", (double)width,
                           (double)height, header->num_channels);
    raster->width = (uint32_t)width;
    raster->height = raster->band_rows = (uint32_t)height;
    raster->type = header->pixel_types[find_heights(header)] == TINYEXR_PIXELTYPE_UINT   ? SAMPLE_UINT32
                   : header->pixel_types[find_heights(header)] == TINYEXR_PIXELTYPE_HALF ? SAMPLE_HALF
                                                                                         : SAMPLE_FLOAT;
    return TUSS_OK;
}

static tuss_result probe(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    (void)desc;
    EXRHeader header = {0};
    tuss_result result = read_header(raster, file, &header);
    FreeEXRHeader(&header);
    return result;
}

/* `corner` has the block's first sample, and its width. */
static tuss_result store_block(const Raster *raster, Span corner, uint32_t rows, const Grid *grid) {
    if (corner.column >= raster->width || corner.row >= raster->height)
        return refuse(raster, NULL);
    Span span = corner;
    span.count = MIN(corner.count, raster->width - corner.column);
    for (; span.row < MIN(corner.row + rows, raster->height); span.row++) {
        TRY(grid_store(grid, raster, span));
        span.samples += corner.count * sample_size(raster->type);
    }
    return TUSS_OK;
}

static tuss_result read_image(const Raster *raster, Bytes file, EXRHeader *header, EXRImage *image, const Grid *grid) {
    Raster found = *raster;
    TRY(read_header(&found, file, header));
    if (!raster_has_same_layout(&found, raster))
        return refuse(raster, NULL);
    /* Each block names its rows, yet tinyexr turns a file over whose blocks are stored from the bottom up. */
    header->line_order = 0;
    image->num_channels = header->num_channels; /* or after a failure it frees none of them */
    const char *problem = NULL;
    if (LoadEXRImageFromMemory(image, header, file.data, file.size, &problem) != TINYEXR_SUCCESS) {
        *image = (EXRImage){0}; /* tinyexr has freed it */
        return refuse(raster, problem);
    }
    int channel = find_heights(header);
    if (image->images)
        return store_block(raster, (Span){image->images[channel], .count = raster->width}, raster->height, grid);
    uint32_t width = (uint32_t)header->tile_size_x;
    uint32_t height = (uint32_t)header->tile_size_y;
    for (const EXRTile *tile = image->tiles; tile < image->tiles + image->num_tiles; tile++) {
        Span corner = {tile->images[channel], NULL, (uint32_t)tile->offset_x * width, (uint32_t)tile->offset_y * height,
                       width};
        TRY(store_block(raster, corner, height, grid));
    }
    return TUSS_OK;
}

static tuss_result decode(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid) {
    (void)first;
    (void)count;
    EXRHeader header = {0};
    EXRImage image = {0};
    tuss_result result = read_image(raster, file, &header, &image, grid);
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    return result;
}

const RasterFormat exr_format = {probe, decode};
