#include "io/picture.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>
#include <webp/decode.h>

/* Each scan of a progressive JPEG visits the whole image. Encoders write about ten. */
enum { JPEG_SCAN_LIMIT = 500 };

typedef struct PngSource {
    const tuss_host *host;
    Bytes rest;
    Picture *picture;
    bool out_of_memory;
} PngSource;

typedef struct JpegSource {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Picture *picture;
} JpegSource;

static tuss_result refuse(Picture *picture, const char *problem) {
    (void)snprintf(picture->problem, sizeof picture->problem, "%s", problem);
    return TUSS_ERROR_FORMAT;
}

/* Returns whether pixels are to be decoded. A mapped file that changes between the two calls must not overrun them. */
static bool take_size(Picture *picture, uint32_t width, uint32_t height) {
    if (picture->pixels)
        return width == picture->width && height == picture->height;
    picture->width = width;
    picture->height = height;
    return false;
}

static void on_png_error(png_structp png, png_const_charp message) {
    PngSource *source = png_get_error_ptr(png);
    refuse(source->picture, message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_voidp on_png_allocate(png_structp png, png_alloc_size_t size) {
    PngSource *source = png_get_mem_ptr(png);
    void *memory = host_allocate(source->host, size, 1);
    source->out_of_memory |= !memory;
    return memory;
}

static void on_png_free(png_structp png, png_voidp memory) {
    const PngSource *source = png_get_mem_ptr(png);
    host_free(source->host, memory);
}

static void on_png_read(png_structp png, png_bytep bytes, size_t size) {
    PngSource *source = png_get_io_ptr(png);
    if (size > source->rest.size)
        png_error(png, "the PNG is truncated");
    memcpy(bytes, source->rest.data, size);
    source->rest = (Bytes){source->rest.data + size, source->rest.size - size};
}

/* libpng's one-call reader would apply gamma, and take 16-bit samples as linear. */
static void read_png(png_structp png, png_infop info, void *context) {
    Picture *picture = context;
    if (!take_size(picture, png_get_image_width(png, info), png_get_image_height(png, info)))
        return;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < picture->height; row++)
            png_read_row(png, picture->pixels + row * picture->width * 4, NULL);
}

static bool try_png(png_structp png, png_infop info, PngSource *source, PngReader *reader, void *context) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, source, on_png_read);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    reader(png, info, context);
    return true;
}

tuss_result picture_read_png(const tuss_host *host, Bytes file, Picture *picture, PngReader *reader, void *context) {
    PngSource source = {.host = host, .rest = file, .picture = picture};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &source, on_png_error, on_png_warning, &source,
                                               on_png_allocate, on_png_free);
    png_infop info = png_create_info_struct(png);
    bool done = info && try_png(png, info, &source, reader, context);
    png_destroy_read_struct(&png, &info, NULL);
    if (source.out_of_memory)
        return TUSS_ERROR_HOST_MEMORY;
    return done ? TUSS_OK : TUSS_ERROR_FORMAT;
}

static void on_jpeg_error(j_common_ptr decoder) {
    JpegSource *source = decoder->client_data;
    char message[JMSG_LENGTH_MAX];
    decoder->err->format_message(decoder, message);
    refuse(source->picture, message);
    longjmp(source->escape, 1);
}

/* Other warnings, such as stray bytes between markers, are common in files that decode well. */
static void on_jpeg_warning(j_common_ptr decoder, int level) {
    const JpegSource *source = decoder->client_data;
    bool pixels_missing = source->decoder.output_scanline < source->decoder.image_height;
    if (level < 0 && decoder->err->msg_code == JWRN_HIT_MARKER && pixels_missing)
        on_jpeg_error(decoder);
}

static void on_jpeg_progress(j_common_ptr decoder) {
    JpegSource *source = decoder->client_data;
    if (source->decoder.input_scan_number > JPEG_SCAN_LIMIT) {
        refuse(source->picture, "the JPEG has too many scans");
        longjmp(source->escape, 1);
    }
}

static bool try_jpeg(JpegSource *source, Bytes file) {
    if (setjmp(source->escape))
        return false;
    j_decompress_ptr decoder = &source->decoder;
    jpeg_create_decompress(decoder);
    decoder->progress = &source->progress;
    jpeg_mem_src(decoder, file.data, file.size);
    jpeg_read_header(decoder, TRUE);
    if (!take_size(source->picture, decoder->image_width, decoder->image_height))
        return true;
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = source->picture->pixels + (size_t)decoder->output_scanline * decoder->output_width * 4;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    return true;
}

static tuss_result decode_jpeg(Bytes file, Picture *picture) {
    JpegSource source = {.picture = picture, .progress.progress_monitor = on_jpeg_progress};
    source.decoder.err = jpeg_std_error(&source.errors);
    source.decoder.client_data = &source;
    source.errors.error_exit = on_jpeg_error;
    source.errors.emit_message = on_jpeg_warning;
    bool done = try_jpeg(&source, file);
    jpeg_destroy_decompress(&source.decoder);
    return done ? TUSS_OK : TUSS_ERROR_FORMAT;
}

static tuss_result decode_webp(Bytes file, Picture *picture) {
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(file.data, file.size, &width, &height))
        return refuse(picture, "the WebP's header is damaged");
    if (take_size(picture, (uint32_t)width, (uint32_t)height) &&
        !WebPDecodeRGBAInto(file.data, file.size, picture->pixels, (size_t)width * (size_t)height * 4, width * 4))
        return refuse(picture, "the WebP is damaged or animated");
    return TUSS_OK;
}

static bool has_mark(Bytes file, size_t offset, const char *mark) {
    return file.size >= offset + strlen(mark) && memcmp(file.data + offset, mark, strlen(mark)) == 0;
}

tuss_result picture_decode(const tuss_host *host, Bytes file, Picture *picture) {
    if (has_mark(file, 0, "\x89PNG"))
        return picture_read_png(host, file, picture, read_png, picture);
    if (has_mark(file, 0, "\xff\xd8"))
        return decode_jpeg(file, picture);
    if (has_mark(file, 0, "RIFF") && has_mark(file, 8, "WEBP"))
        return decode_webp(file, picture);
    return refuse(picture, "it is not PNG, JPEG or WebP");
}
