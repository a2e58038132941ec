/* Brings the last frame's images to the CPU. */
#include "render/renderer.h"

#include "shared/packing.h"

#include <string.h>

static size_t pixels_in(GpuRect rect) {
    return (size_t)rect.width * rect.height;
}

/* The pixels last until the next call. */
static tuss_result fetch(tuss_renderer *renderer, Plane plane, GpuRect rect, const void **pixels) {
    tuss_device *device = renderer->device;
    GpuTexture *image = renderer->images[plane];
    TRY(gpu_buffer_reserve(device, &renderer->readback, GPU_ACCOUNT_READBACK,
                           pixels_in(rect) * gpu_format_size(image->desc.format), 0, 0));
    gpu_texture_copy(device, image, rect, renderer->readback);
    TRY(tuss_device_wait(device));
    *pixels = gpu_buffer_view(device, renderer->readback);
    return TUSS_OK;
}

static inline void unproject(const DrawnView *drawn, uint32_t column, uint32_t row, float depth, double point[3]) {
    const double *inverse = drawn->view_from_clip;
    double x = (2.0 * column + 1) * (1.0 / drawn->rect.width) - 1;
    double y = (2.0 * row + 1) * (1.0 / drawn->rect.height) - 1;
    double w = inverse[3] * x + inverse[7] * y + inverse[11] * depth + inverse[15];
    for (int i = 0; i < 3; i++)
        point[i] = (inverse[i] * x + inverse[4 + i] * y + inverse[8 + i] * depth + inverse[12 + i]) / w;
}

void drawn_view_unproject(const DrawnView *drawn, uint32_t column, uint32_t row, float depth, double point[3]) {
    unproject(drawn, column, row, depth, point);
}

static void convert_depths(const DrawnView *drawn, const float *depths, float *metres) {
    for (uint32_t row = 0; row < drawn->rect.height; row++)
        for (uint32_t column = 0; column < drawn->rect.width; column++, depths++) {
            double point[3];
            unproject(drawn, column, row, *depths, point);
            *metres++ = *depths > 0 ? (float)-point[2] : 0;
        }
}

static void convert(const DrawnView *drawn, tuss_output output, const void *fetched, void *pixels) {
    const DataPixel *data = fetched;
    size_t count = pixels_in(drawn->rect);
    if (output == TUSS_OUTPUT_COLOR)
        memcpy(pixels, fetched, count * tuss_output_pixel_size(output));
    if (output == TUSS_OUTPUT_DEPTH)
        convert_depths(drawn, fetched, pixels);
    for (size_t i = 0; output == TUSS_OUTPUT_ID && i < count; i++)
        ((uint32_t *)pixels)[i] = data[i].id;
    for (size_t i = 0; output == TUSS_OUTPUT_NORMAL && i < count; i++)
        ((float3 *)pixels)[i] = data[i].normal == NO_DIRECTION ? make3(0, 0, 0) : unpack_direction(data[i].normal);
}

size_t tuss_output_pixel_size(tuss_output output) {
    return output == TUSS_OUTPUT_NORMAL ? 3 * sizeof(float) : 4;
}

tuss_result tuss_renderer_read(tuss_renderer *renderer, const tuss_view *view, tuss_output output, void *pixels,
                               size_t size) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    const tuss_host *host = &renderer->device->host;
    if ((unsigned)output > TUSS_OUTPUT_ID)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "output is %d, which is no tuss_output", (int)output);
    Plane plane = output == TUSS_OUTPUT_COLOR ? PLANE_COLOR : output == TUSS_OUTPUT_DEPTH ? PLANE_DEPTH : PLANE_DATA;
    if (plane != PLANE_COLOR && !renderer->desc.data_outputs)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "depths, normals and ids need a renderer with data_outputs");
    size_t index = 0;
    while (index < renderer->drawn.count && renderer->drawn.data[index].view != view)
        index++;
    if (index == renderer->drawn.count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the view was not in the last frame");

    const DrawnView *drawn = &renderer->drawn.data[index];
    size_t needed = pixels_in(drawn->rect) * tuss_output_pixel_size(output);
    if (needed == 0)
        return TUSS_OK;
    if (!pixels || size < needed)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "pixels has %zu bytes, but the image needs %zu", pixels ? size : 0,
                    needed);
    const void *fetched;
    TRY(fetch(renderer, plane, drawn->rect, &fetched));
    convert(drawn, output, fetched, pixels);
    return TUSS_OK;
}
