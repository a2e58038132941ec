#include "io/maps/tiff_file.h"

#include <stdio.h>

/* Masks follow their image, or its overviews. */
enum { DIRECTORY_LIMIT = 64, BLOCK_BYTE_LIMIT = 1 << 30 };

static int on_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    TiffFile *file = context;
    if (file)
        (void)vsnprintf(file->problem, sizeof file->problem, format, arguments);
    return 1;
}

static tmsize_t on_read(thandle_t handle, void *memory, tmsize_t size) {
    TiffFile *file = handle;
    if (file->position >= file->contents.size)
        return 0;
    size_t count = (size_t)MIN((uint64_t)size, file->contents.size - file->position);
    memcpy(memory, file->contents.data + file->position, count);
    file->position += count;
    return (tmsize_t)count;
}

static tmsize_t on_write(thandle_t handle, void *memory, tmsize_t size) {
    (void)handle;
    (void)memory;
    (void)size;
    return -1;
}

static toff_t on_size(thandle_t handle) {
    return ((const TiffFile *)handle)->contents.size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int origin) {
    TiffFile *file = handle;
    file->position = offset + (origin == SEEK_CUR ? file->position : origin == SEEK_END ? on_size(file) : 0);
    return file->position;
}

static int on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

static int on_map(thandle_t handle, void **base, toff_t *size) {
    *base = ((const TiffFile *)handle)->contents.data;
    *size = on_size(handle);
    return 1;
}

tuss_result tiff_refuse(const TiffFile *file) {
    verdict_fail(file->verdict, file->path, TUSS_ERROR_FORMAT, "the TIFF is damaged or truncated%s%s",
                 *file->problem ? ": " : "", file->problem);
    return TUSS_ERROR_FORMAT;
}

uint16_t tiff_short(const TiffFile *file, uint32_t tag, uint16_t fallback) {
    TIFFGetField(file->tiff, tag, &fallback);
    return fallback;
}

uint32_t tiff_alpha_channel(const TiffFile *file) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (uint32_t i = 0; i < count; i++)
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED)
            return tiff_short(file, TIFFTAG_SAMPLESPERPIXEL, 1) - count + i;
    return 0;
}

static void measure(TiffFile *file) {
    TIFFGetField(file->tiff, TIFFTAG_IMAGEWIDTH, &file->width);
    TIFFGetField(file->tiff, TIFFTAG_IMAGELENGTH, &file->height);
    if (TIFFIsTiled(file->tiff)) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &file->block_width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &file->block_height);
    } else {
        TIFFGetFieldDefaulted(file->tiff, TIFFTAG_ROWSPERSTRIP, &file->block_height);
        file->block_width = file->width;
        file->block_height = MIN(file->block_height, file->height);
    }
}

static uint32_t kind_of(const TiffFile *file) {
    uint32_t kind = 0;
    TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

static bool seek_kind(TiffFile *file, uint32_t kind) {
    for (int i = 0; kind_of(file) != kind; i++)
        if (i == DIRECTORY_LIMIT || !TIFFReadDirectory(file->tiff))
            return false;
    return true;
}

tuss_result tiff_open(Verdict *verdict, const char *path, TiffFile *file) {
    *file = (TiffFile){.verdict = verdict, .path = path};
    TRY(verdict_load(verdict, path, &file->contents));
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL(verdict->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", path);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
    file->tiff =
        TIFFClientOpenExt(path, "rO", file, on_read, on_write, on_seek, on_close, on_size, on_map, NULL, options);
    TIFFOpenOptionsFree(options);
    /* A thumbnail may come first. A file of overviews has nothing else. */
    if (!file->tiff || (!seek_kind(file, 0) && !TIFFSetDirectory(file->tiff, 0)))
        return tiff_refuse(file);
    measure(file);
    if (!file->width || !file->height || !file->block_width || !file->block_height ||
        (TIFFIsTiled(file->tiff) ? TIFFTileSize64(file->tiff) : TIFFScanlineSize64(file->tiff)) > BLOCK_BYTE_LIMIT)
        return tiff_refuse(file);
    uint16_t compression = tiff_short(file, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression))
        return TUSS_OK;
    verdict_fail(verdict, path, TUSS_ERROR_UNSUPPORTED, "this libtiff lacks its compression, number %u", compression);
    return TUSS_ERROR_UNSUPPORTED;
}

tuss_result tiff_open_mask(const TiffFile *image, TiffFile *mask) {
    TRY(tiff_open(image->verdict, image->path, mask));
    if (!seek_kind(mask, FILETYPE_MASK)) {
        tiff_close(mask);
        return TUSS_OK;
    }
    measure(mask);
    if (mask->width == image->width && mask->height == image->height && mask->block_width == image->block_width &&
        mask->block_height == image->block_height && tiff_short(mask, TIFFTAG_BITSPERSAMPLE, 1) == 1)
        return TUSS_OK;
    verdict_fail(image->verdict, image->path, TUSS_ERROR_UNSUPPORTED,
                 "its mask is not one bit a sample in the image's own blocks; rewrite it with gdal_translate");
    return TUSS_ERROR_UNSUPPORTED;
}

void tiff_close(TiffFile *file) {
    if (file->tiff)
        TIFFClose(file->tiff);
    if (file->verdict) {
        host_free(file->verdict->host, file->buffer);
        contents_free(file->verdict->host, &file->contents);
    }
    *file = (TiffFile){0};
}

tuss_result tiff_read_row(TiffFile *file, uint32_t column, uint32_t row, const uint8_t **samples) {
    TIFF *tiff = file->tiff;
    *samples = NULL;
    if (!tiff)
        return TUSS_OK;
    bool is_tiled = TIFFIsTiled(tiff);
    uint32_t block = is_tiled ? TIFFComputeTile(tiff, column, row, 0, 0) : TIFFComputeStrip(tiff, row, 0);
    int error = 0;
    if (TIFFGetStrileByteCountWithErr(tiff, block, &error) == 0)
        return error ? tiff_refuse(file) : TUSS_OK;
    size_t row_bytes = (size_t)(is_tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff));
    if (!file->buffer)
        file->buffer = host_allocate_zeroed(file->verdict->host, is_tiled ? file->block_height : 1, row_bytes);
    if (!file->buffer)
        return TUSS_ERROR_HOST_MEMORY;
    if (!is_tiled && TIFFReadScanline(tiff, file->buffer, row, 0) < 0)
        return tiff_refuse(file);
    if (is_tiled && file->loaded != block + 1 &&
        TIFFReadEncodedTile(tiff, block, file->buffer, (tmsize_t)(row_bytes * file->block_height)) < 0)
        return tiff_refuse(file);
    file->loaded = block + 1;
    *samples = file->buffer + (is_tiled ? row % file->block_height * row_bytes : 0);
    return TUSS_OK;
}
