/* Decodes PNG, JPEG and WebP, told apart by their first bytes. Gamma and colour profiles are ignored. */
#ifndef IO_PICTURE_H
#define IO_PICTURE_H

#include "io/files.h"

#include <png.h>

typedef struct Picture {
    uint32_t width, height;
    uint8_t *pixels;   /* red, green, blue and straight alpha; the top row first */
    char problem[200]; /* why a call gave TUSS_ERROR_FORMAT */
} Picture;

/* While `pixels` is NULL this only finds the size. Called again with room for that size, it fills it. */
tuss_result picture_decode(const tuss_host *host, Bytes file, Picture *picture);

/* Gets a PNG whose header has been read. libpng may leave it by a long jump. */
typedef void PngReader(png_structp png, png_infop info, void *context);

/* For other layouts of pixels. Of `picture`, only the problem is set. */
tuss_result picture_read_png(const tuss_host *host, Bytes file, Picture *picture, PngReader *reader, void *context);

#endif
