/* Encodes PNG for speed: one filter for all rows, and libdeflate in place of zlib. */
#ifndef IO_PNG_WRITER_H
#define IO_PNG_WRITER_H

#include "io/files.h"

typedef struct PngRows {
    uint32_t width, height;
    uint32_t channels; /* 1, 3 or 4 bytes a pixel */
    uint8_t *bytes;    /* tightly packed, with room for one more byte a row; encoding overwrites them */
} PngRows;

/* Gives the whole file, in memory from the host. */
tuss_result png_encode(const tuss_host *host, PngRows rows, Contents *file);

#endif
