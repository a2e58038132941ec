/* Saves what tuss_renderer_read gave. Part of the tussock-io library. */
#ifndef TUSSOCK_IMAGE_H
#define TUSSOCK_IMAGE_H

#include <tussock/renderer.h>

typedef struct tuss_image {
    tuss_output output;     /* says what the pixels are */
    uint32_t width, height; /* from 1 to TUSS_VIEW_SIZE_LIMIT */
    const void *pixels;
} tuss_image;

/* A path that ends in ".npy" gets the exact values as a NumPy array, the top row first. One that ends in ".png" gets a
 * picture: colour as it is, depth from white at the nearest to dark grey at the farthest, normals as colours, and a
 * colour for each id, with black where nothing is. The ending may be in either case. The file appears whole or not at
 * all. `host` may be NULL. Several threads may save at once. */
TUSS_API tuss_result tuss_image_save(const tuss_host *host, const tuss_image *image, const char *path);

/* Writes any bytes in the same way, such as the labels that go with an image. */
TUSS_API tuss_result tuss_file_save(const tuss_host *host, const void *data, size_t size, const char *path);

#endif
