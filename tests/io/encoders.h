/* Makes compressed data for the tests to read. The caller frees what is returned. */
#ifndef TESTS_IO_ENCODERS_H
#define TESTS_IO_ENCODERS_H

#include <tussock/base.h>

typedef struct Encoded {
    uint8_t *data;
    size_t size;
} Encoded;

typedef struct PngForm {
    uint32_t width, height;
    int color_type, bit_depth;
    bool interlaced;
} PngForm;

/* Rows are packed as PNG packs them; NULL writes only the header. Every file claims a gamma of 1. A palette is red,
 * green and a transparent blue. */
TUSS_API Encoded encode_png(PngForm form, const void *rows);

/* 16 x 16 pixels of one colour, of 1 or 3 channels. */
TUSS_API Encoded encode_jpeg(const uint8_t *color, int channels, bool progressive);

/* One triangle, without loss. Attribute 0 is the positions, and 1 the colours, which are not marked as normalised. */
TUSS_API Encoded encode_draco(const float positions[9], const uint8_t colors[9]);

/* A bumpy square of `side` cells of 1 m a side in X and Z, with metadata. Attributes 0, 1 and 2 are its positions, UVs
 * and normals. Speed 10 is sequential, and the lower ones predict ever more. */
TUSS_API Encoded encode_draco_grid(uint32_t side, int speed);

/* The compressions count from none, and those past the lossless ones are PXR24, B44, B44A, DWAA and DWAB. */
enum { EXR_LOSSLESS_COMPRESSIONS = 5, EXR_COMPRESSIONS = 10 };

typedef struct ExrForm {
    int width, height;
    const char *channels; /* a letter each */
    int compression;
    bool is_half, is_bottom_up;
    uint32_t tile;
    int corner; /* moves the data window */
} ExrForm;

/* The channels of `values` are interleaved. */
TUSS_API void write_exr(const char *path, ExrForm form, const float *values);

#endif
