#include "io/encoders.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <png.h>

Encoded encode_png(PngForm form, const void *rows) {
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, form.width, form.height, form.bit_depth, form.color_type, form.interlaced, 0, 0);
    png_set_gAMA(png, info, 1);
    if (form.color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (const png_color[]){{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}, 3);
        png_set_tRNS(png, info, (const png_byte[]){255, 255, 0}, 3, NULL);
    }
    png_write_info(png, info);
    if (rows) {
        size_t row_count = (size_t)png_set_interlace_handling(png) * form.height;
        for (size_t row = 0; row < row_count; row++)
            png_write_row(png, (const uint8_t *)rows + row % form.height * png_get_rowbytes(png, info));
        png_write_end(png, info);
    } else {
        png_write_chunk(png, (const png_byte *)"IDAT", NULL, 0);
    }
    png_destroy_write_struct(&png, &info);
    (void)fclose(stream);
    return (Encoded){(uint8_t *)data, size};
}

Encoded encode_jpeg(const uint8_t *color, int channels, bool progressive) {
    enum { SIDE = 16 };
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&encoder);
    uint8_t *data = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &data, &size);
    encoder.image_width = encoder.image_height = SIDE;
    encoder.input_components = channels;
    encoder.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    uint8_t row[SIDE * 3];
    for (int i = 0; i < SIDE * channels; i++)
        row[i] = color[i % channels];
    for (int i = 0; i < SIDE; i++)
        jpeg_write_scanlines(&encoder, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return (Encoded){data, size};
}
