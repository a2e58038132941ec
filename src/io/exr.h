/* OpenEXR files of one flat image, for C. The library's own memory comes from the C++ allocator. */
#ifndef IO_EXR_H
#define IO_EXR_H

#include <tussock/base.h>

#define EXR_SIGNATURE "v/1\x01"

/* A multiple of the rows that any compression keeps together. */
enum { EXR_BAND_ROWS = 256 };

typedef struct Exr {
    const uint8_t *data;
    size_t size;
    uint32_t width, height;
    char problem[200]; /* why a call failed; nothing is logged */
} Exr;

/* Sets the width and the height, from the header alone. */
TUSS_API tuss_result exr_measure(Exr *exr);

/* Gives `count` floats a pixel, of `rows` rows from `first`. Each comes from the first channel that has one of the
 * letters of its choice for a name, which may have a layer's before it; or else from the last channel. The file must
 * still have the size that was measured. */
TUSS_API tuss_result exr_read(Exr *exr, const char *const *choices, size_t count, uint32_t first, uint32_t rows,
                              float *values);

#endif
