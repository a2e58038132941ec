/* PNG heightmaps. Gamma and colour profiles are ignored. */
#include "io/maps/raster.h"
#include "io/picture.h"

/* No deflate stream expands by more. */
enum { DEFLATE_RATIO_LIMIT = 1032 };

typedef struct Reading {
    Raster found;
    const Raster *raster;
    const Grid *grid; /* NULL to read only the header */
    uint8_t *rows;
    tuss_result result;
} Reading;

static void read_rows(png_structp png, Reading *reading, int passes, size_t row_bytes) {
    const Raster *raster = reading->raster;
    size_t stride = passes > 1 ? row_bytes : 0;
    reading->rows = host_allocate(raster->verdict->host, passes > 1 ? raster->height : 1, row_bytes);
    reading->result = reading->rows ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t row = 0; row < raster->height && reading->result == TUSS_OK; row++) {
            uint8_t *samples = reading->rows + row * stride;
            png_read_row(png, samples, NULL);
            if (pass == passes - 1)
                reading->result = grid_store(reading->grid, raster, (Span){samples, NULL, 0, row, raster->width});
        }
}

static void read_png(png_structp png, png_infop info, void *context) {
    Reading *reading = context;
    Raster *found = &reading->found;
    found->width = png_get_image_width(png, info);
    found->height = found->band_rows = png_get_image_height(png, info);
    if (MAX(found->width, found->height) > TUSS_TERRAIN_SIDE_LIMIT)
        return;
    if ((uint64_t)png_get_rowbytes(png, info) * found->height / DEFLATE_RATIO_LIMIT > found->file_size)
        png_error(png, "the PNG is truncated");
    png_set_expand(png);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    found->type = png_get_bit_depth(png, info) == 16 ? SAMPLE_UINT16 : SAMPLE_UINT8;
    found->channels = png_get_channels(png, info);
    found->is_colour = found->channels >= 3;
    found->has_mask = found->channels % 2 == 0;
    found->alpha_channel = found->has_mask ? found->channels - 1 : 0;
    if (!reading->grid)
        return;
    if (!raster_has_same_layout(found, reading->raster))
        png_error(png, "it changed while it was read");
    read_rows(png, reading, passes, png_get_rowbytes(png, info));
}

static tuss_result run(Reading *reading, Bytes file) {
    const tuss_host *host = reading->raster->verdict->host;
    Picture picture = {0};
    tuss_result result = picture_read_png(host, file, &picture, read_png, reading);
    host_free(host, reading->rows);
    if (result == TUSS_ERROR_FORMAT)
        return RASTER_FAIL(reading->raster, TUSS_ERROR_FORMAT, "%s", picture.problem);
    return result == TUSS_OK ? reading->result : result;
}

static tuss_result probe(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    (void)desc;
    Reading reading = {.found = *raster, .raster = raster};
    TRY(run(&reading, file));
    *raster = reading.found;
    return TUSS_OK;
}

static tuss_result decode(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid) {
    (void)first;
    (void)count;
    return run(&(Reading){.found = *raster, .raster = raster, .grid = grid}, file);
}

const RasterFormat png_format = {probe, decode};
