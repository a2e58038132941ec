/* OpenEXR heightmaps, through tinyexr. */
#include "io/exr.h"
#include "io/maps/raster.h"

#include <string.h>

/* tinyexr holds every channel of the whole image, and counts bytes in an int. */
#define VALUE_LIMIT (UINT64_C(1) << 29)

static tuss_result refuse(const Raster *raster, const char *problem) {
    verdict_fail(raster->verdict, raster->path, TUSS_ERROR_FORMAT, "the EXR cannot be read: %.*s",
                 problem ? (int)strcspn(problem, "\n") : 100, problem ? problem : "it is damaged or truncated");
    FreeEXRErrorMessage(problem);
    return TUSS_ERROR_FORMAT;
}

static int find_heights(const EXRHeader *header) {
    return exr_find_channel(header, "YRVZ");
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
    const char *problem = NULL;
    if (!exr_decode(file, header, image, &problem))
        return refuse(raster, problem);
    ExrBlock block;
    for (int i = 0; exr_get_block(header, image, i, &block); i++) {
        Span corner = {block.channels[find_heights(header)], NULL, block.column, block.row, block.width};
        TRY(store_block(raster, corner, block.height, grid));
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
