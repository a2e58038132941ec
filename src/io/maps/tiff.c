/* TIFF heightmaps. Heights are the first band of the image at full size. */
#include "io/maps/tiff_file.h"

static tuss_result read_type(const TiffFile *file, Raster *raster) {
    static const uint16_t formats[] = {[SAMPLE_UINT8] = SAMPLEFORMAT_UINT,   [SAMPLE_INT8] = SAMPLEFORMAT_INT,
                                       [SAMPLE_UINT16] = SAMPLEFORMAT_UINT,  [SAMPLE_INT16] = SAMPLEFORMAT_INT,
                                       [SAMPLE_UINT32] = SAMPLEFORMAT_UINT,  [SAMPLE_INT32] = SAMPLEFORMAT_INT,
                                       [SAMPLE_HALF] = SAMPLEFORMAT_IEEEFP,  [SAMPLE_FLOAT] = SAMPLEFORMAT_IEEEFP,
                                       [SAMPLE_DOUBLE] = SAMPLEFORMAT_IEEEFP};
    unsigned format = tiff_short(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    unsigned bits = tiff_short(file, TIFFTAG_BITSPERSAMPLE, 1);
    for (raster->type = 0; raster->type < COUNT_OF(formats); raster->type++)
        if (formats[raster->type] == format && 8 * sample_size(raster->type) == bits)
            return TUSS_OK;
    return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED,
                       "its samples have %u bits in format %u; integers of 8, 16 or 32 bits and floats are read", bits,
                       format);
}

static tuss_result read_layout(const TiffFile *file, Raster *raster) {
    raster->width = file->width;
    raster->height = file->height;
    raster->band_rows = file->block_height;
    TRY(read_type(file, raster));
    unsigned meaning = tiff_short(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    bool is_planar = tiff_short(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    raster->channels = is_planar ? 1 : tiff_short(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    raster->alpha_channel = is_planar ? 0 : tiff_alpha_channel(file);
    raster->is_colour = meaning == PHOTOMETRIC_RGB;
    if (meaning > PHOTOMETRIC_PALETTE || (raster->is_colour && raster->channels < 3))
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, NOT_GREY);
    return TUSS_OK;
}

/* A file that is cut short is refused before a grid is made for it. */
static tuss_result survey_blocks(const TiffFile *file, Raster *raster) {
    uint32_t count = TIFFIsTiled(file->tiff) ? TIFFNumberOfTiles(file->tiff) : TIFFNumberOfStrips(file->tiff);
    for (uint32_t block = 0; block < count; block++) {
        int error = 0;
        uint64_t bytes = TIFFGetStrileByteCountWithErr(file->tiff, block, &error);
        if (error || bytes > raster->file_size || TIFFGetStrileOffset(file->tiff, block) > raster->file_size - bytes)
            return tiff_refuse(file);
        raster->has_mask |= bytes == 0;
    }
    return TUSS_OK;
}

static tuss_result probe_images(Raster *raster, TiffFile *image, TiffFile *mask) {
    TRY(tiff_open(raster->verdict, raster->path, image));
    TRY(read_layout(image, raster));
    TRY(check_extent(raster, raster->width, raster->height));
    TRY(tiff_open_mask(image, mask));
    raster->has_mask = mask->tiff || raster->alpha_channel;
    TRY(survey_blocks(image, raster));
    return geotiff_read(image, raster);
}

static tuss_result probe(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    (void)file;
    (void)desc;
    TiffFile image = {0};
    TiffFile mask = {0};
    tuss_result result = probe_images(raster, &image, &mask);
    tiff_close(&image);
    tiff_close(&mask);
    return result;
}

static tuss_result decode_blocks(const Raster *raster, TiffFile files[2], uint32_t first, uint32_t end,
                                 const Grid *grid) {
    TiffFile *image = &files[0];
    TiffFile *mask = &files[1];
    Raster found = *raster;
    TRY(tiff_open(raster->verdict, raster->path, image));
    TRY(read_layout(image, &found));
    if (!raster_has_same_layout(&found, raster))
        return tiff_refuse(image);
    if (raster->has_mask)
        TRY(tiff_open_mask(image, mask));
    for (uint32_t top = first; top < end; top += MIN(image->block_height, end - top))
        for (uint32_t left = 0; left < image->width; left += MIN(image->block_width, image->width - left))
            for (uint32_t row = top; row < end && row - top < image->block_height; row++) {
                Span span = {.column = left, .row = row, .count = MIN(image->block_width, image->width - left)};
                TRY(tiff_read_row(image, left, row, &span.samples));
                TRY(tiff_read_row(mask, left, row, &span.mask));
                if (span.samples && (span.mask || !mask->tiff))
                    TRY(grid_store(grid, raster, span));
            }
    return TUSS_OK;
}

static tuss_result decode(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid) {
    (void)file;
    TiffFile files[2] = {0};
    tuss_result result = decode_blocks(raster, files, first, first + count, grid);
    tiff_close(&files[0]);
    tiff_close(&files[1]);
    return result;
}

const RasterFormat tiff_format = {probe, decode};
