#include "io/png_writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tussock/image.h>

typedef struct Layout {
    const char *type;     /* as NumPy names it */
    const char *channels; /* the end of the shape */
    size_t pixel_size;
} Layout;

static const Layout LAYOUTS[] = {
    [TUSS_OUTPUT_COLOR] = {"|u1", ", 4", 4},
    [TUSS_OUTPUT_DEPTH] = {"<f4", "", 4},
    [TUSS_OUTPUT_NORMAL] = {"<f4", ", 3", 12},
    [TUSS_OUTPUT_ID] = {"<u4", "", 4},
};

static size_t pixel_count(const tuss_image *image) {
    return (size_t)image->width * image->height;
}

static tuss_result save_pieces(const tuss_host *host, const char *path, const Bytes *pieces, size_t count) {
    int error = file_save(path, pieces, count);
    return error ? FAIL(host, TUSS_ERROR_FILE, "%s: cannot be written: %s", path, file_error_text(error)) : TUSS_OK;
}

tuss_result tuss_file_save(const tuss_host *host, const void *data, size_t size, const char *path) {
    if (!path || (!data && size > 0))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the data to save or its path is NULL");
    return save_pieces(host, path, &(Bytes){data, size}, 1);
}

/* Version 1.0 of the format: a mark, the length of a dictionary, and the dictionary, padded to a multiple of 64. */
static tuss_result save_array(const tuss_host *host, const tuss_image *image, const char *path) {
    enum { HEADER_SIZE = 128, PREFIX_SIZE = 10 };
    const Layout *layout = &LAYOUTS[image->output];
    uint8_t header[HEADER_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREFIX_SIZE, 0};
    size_t length = (size_t)snprintf((char *)header + PREFIX_SIZE, HEADER_SIZE - PREFIX_SIZE,
                                     "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s), }", layout->type,
                                     image->height, image->width, layout->channels);
    memset(header + PREFIX_SIZE + length, ' ', HEADER_SIZE - PREFIX_SIZE - length);
    header[HEADER_SIZE - 1] = '\n';
    const Bytes pieces[] = {{header, sizeof header}, {image->pixels, pixel_count(image) * layout->pixel_size}};
    return save_pieces(host, path, pieces, COUNT_OF(pieces));
}

static uint8_t to_byte(double value) {
    return (uint8_t)(value > 0 ? MIN(value, 1) * 255 + 0.5 : 0);
}

/* Each painter fills up to four bytes a pixel, and returns how many. */

static uint32_t paint_color(const uint8_t *colors, size_t count, uint8_t *painted) {
    uint8_t alpha = 255;
    for (size_t i = 0; i < count; i++) {
        memcpy(painted + 3 * i, colors + 4 * i, 4); /* one move; the next pixel overwrites the alpha */
        alpha &= colors[4 * i + 3];
    }
    if (alpha == 255)
        return 3;
    memcpy(painted, colors, 4 * count);
    return 4;
}

static bool is_surface(float depth) {
    return depth != 0 && isfinite(depth);
}

/* From white at the nearest to dark grey at the farthest. The square root gives the foreground more of the shades. */
static uint32_t paint_depth(const float *depths, size_t count, uint8_t *painted) {
    double nearest = INFINITY;
    double farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (is_surface(depths[i])) {
            nearest = MIN(nearest, depths[i]);
            farthest = MAX(farthest, depths[i]);
        }
    }
    double range = farthest > nearest ? farthest - nearest : 1;
    for (size_t i = 0; i < count; i++)
        painted[i] = is_surface(depths[i]) ? to_byte(1 - 0.875 * sqrt((depths[i] - nearest) / range)) : 0;
    return 1;
}

static uint32_t paint_normals(const float *normals, size_t count, uint8_t *painted) {
    for (size_t i = 0; i < count; i++) {
        const float *normal = normals + 3 * i;
        bool covered = normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
        for (size_t axis = 0; axis < 3; axis++)
            painted[3 * i + axis] = covered ? to_byte(0.5 + 0.5 * normal[axis]) : 0;
    }
    return 3;
}

/* Each channel steps round its range by an irrational share of it, so that near ids get far colours. None is black. */
static uint32_t paint_ids(const uint32_t *ids, size_t count, uint8_t *painted) {
    static const uint32_t steps[3] = {0x9e3779b9, 0x6a09e667, 0xbb67ae85}; /* the golden ratio, root 2 and root 3 */
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            painted[3 * i + channel] = ids[i] ? (uint8_t)(48 + (ids[i] * steps[channel] >> 16) * 208 / 65536) : 0;
    return 3;
}

static uint32_t paint(const tuss_image *image, uint8_t *painted) {
    switch (image->output) {
    case TUSS_OUTPUT_DEPTH:
        return paint_depth(image->pixels, pixel_count(image), painted);
    case TUSS_OUTPUT_NORMAL:
        return paint_normals(image->pixels, pixel_count(image), painted);
    case TUSS_OUTPUT_ID:
        return paint_ids(image->pixels, pixel_count(image), painted);
    default:
        return paint_color(image->pixels, pixel_count(image), painted);
    }
}

static tuss_result save_picture(const tuss_host *host, const tuss_image *image, const char *path) {
    PngRows rows = {image->width, image->height,
                    .bytes = host_allocate(host, 4 * pixel_count(image) + image->height, 1)};
    if (!rows.bytes)
        return TUSS_ERROR_HOST_MEMORY;
    rows.channels = paint(image, rows.bytes);
    Contents file = {0};
    tuss_result result = png_encode(host, rows, &file);
    host_free(host, rows.bytes);
    if (result == TUSS_OK)
        result = tuss_file_save(host, file.data, file.size, path);
    contents_free(host, &file);
    return result;
}

tuss_result tuss_image_save(const tuss_host *host, const tuss_image *image, const char *path) {
    if (!image || !image->pixels || !path)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the image to save, its pixels or its path is NULL");
    if ((size_t)image->output >= COUNT_OF(LAYOUTS))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: the output %d is not a tuss_output", path, (int)image->output);
    if (image->width == 0 || image->height == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: an image of %u x %u has no pixels", path, image->width,
                    image->height);
    if (image->width > TUSS_VIEW_SIZE_LIMIT || image->height > TUSS_VIEW_SIZE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%s: an image of %u x %u is past the limit of %d a side", path,
                    image->width, image->height, TUSS_VIEW_SIZE_LIMIT);
    if (ends_with_any_case(path, ".npy"))
        return save_array(host, image, path);
    if (ends_with_any_case(path, ".png"))
        return save_picture(host, image, path);
    return FAIL(host, TUSS_ERROR_ARGUMENT, "%s: the name ends in neither .png nor .npy", path);
}
