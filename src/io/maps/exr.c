/* OpenEXR heightmaps. */
#include "io/exr.h"
#include "io/maps/raster.h"

static tuss_result report(const Raster *raster, const Exr *exr, tuss_result result) {
    return result == TUSS_OK ? result : RASTER_FAIL(raster, result, "the EXR cannot be read: %s", exr->problem);
}

static tuss_result probe(Raster *raster, Bytes file, const tuss_heightmap_desc *desc) {
    (void)desc;
    Exr exr = {file.data, file.size};
    TRY(report(raster, &exr, exr_measure(&exr)));
    raster->width = exr.width;
    raster->height = exr.height;
    raster->band_rows = EXR_BAND_ROWS;
    raster->type = SAMPLE_FLOAT;
    return TUSS_OK;
}

static tuss_result decode(const Raster *raster, Bytes file, uint32_t first, uint32_t count, const Grid *grid) {
    float *values = host_allocate(raster->verdict->host, (size_t)raster->width * count, sizeof *values);
    if (!values)
        return TUSS_ERROR_HOST_MEMORY;
    Exr exr = {file.data, file.size, raster->width, raster->height};
    tuss_result result = report(raster, &exr, exr_read(&exr, (const char *[]){"YRVZ"}, 1, first, count, values));
    for (uint32_t row = 0; row < count && result == TUSS_OK; row++) {
        Span span = {(const uint8_t *)(values + (size_t)row * raster->width), .row = first + row, raster->width};
        result = grid_store(grid, raster, span);
    }
    host_free(raster->verdict->host, values);
    return result;
}

const RasterFormat exr_format = {probe, decode};
