/* Decodes PNG, JPEG and WebP, told apart by their first bytes. Gamma and colour profiles are ignored. */
#ifndef IO_PICTURE_H
#define IO_PICTURE_H

#include "io/files.h"

typedef struct Picture {
    uint32_t width, height;
    uint8_t *pixels;   /* red, green, blue and straight alpha; the top row first */
    char problem[200]; /* why a call gave TUSS_ERROR_FORMAT */
} Picture;

/* While `pixels` is NULL this only finds the size. Called again with room for that size, it fills it. */
tuss_result picture_decode(const tuss_host *host, Bytes file, Picture *picture);

#endif
