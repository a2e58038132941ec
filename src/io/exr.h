/* What skies and heightmaps both need of tinyexr. */
#ifndef IO_EXR_H
#define IO_EXR_H

#include "io/picture.h"

#include <tinyexr.h>

/* A tile, or all rows of an image that has none. It may reach past the image, or in a damaged file lie outside it. */
typedef struct ExrBlock {
    uint8_t *const *channels;
    uint32_t column, row, width, height;
} ExrBlock;

/* tinyexr aborts, or reads astray, if one of two attributes has the wrong size. Ask this before it sees a header. */
bool exr_header_is_sound(Bytes file);

/* The first channel that has one of some letters for its name, which may have a layer's before it; or else the last. */
int exr_find_channel(const EXRHeader *header, const char *letters);

/* `image` starts as zeros, and is for FreeEXRImage whether this succeeds or not. */
bool exr_decode(Bytes file, EXRHeader *header, EXRImage *image, const char **problem);

/* Returns false past the last. */
bool exr_get_block(const EXRHeader *header, const EXRImage *image, int index, ExrBlock *block);

#endif
