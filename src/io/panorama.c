/* Radiance pictures through stb_image, and OpenEXR through tinyexr. */
#include "io/exr.h"

/* A copy of our own, since a host's has global settings, such as to turn every picture over. */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>

#include <stdlib.h>
#include <string.h>
#include <tussock/panorama.h>

enum { PIXEL_BYTES = 4 };

typedef struct Loading {
    const tuss_host *host;
    const char *path;
    Bytes file;
    size_t position;
    bool is_truncated;

    float *values; /* red, green and blue, from malloc */
    int width, height;
} Loading;

static tuss_result refuse(const Loading *loading, const char *problem) {
    problem = problem ? problem : "it is damaged";
    return FAIL(loading->host, TUSS_ERROR_FORMAT, "%s: the sky cannot be read: %.*s", loading->path,
                (int)strcspn(problem, "\n"), problem);
}

static tuss_result check_size(const Loading *loading, int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return refuse(loading, "it has no pixels");
    if (width > TUSS_PANORAMA_SIDE_LIMIT || height > TUSS_PANORAMA_SIDE_LIMIT / 2)
        return FAIL(loading->host, TUSS_ERROR_LIMIT, "%s: its %.0fx%.0f pixels are past a sky's limit of %dx%d",
                    loading->path, (double)width, (double)height, TUSS_PANORAMA_SIDE_LIMIT,
                    TUSS_PANORAMA_SIDE_LIMIT / 2);
    return TUSS_OK;
}

/* Past the end, stb_image would take zeros for ever, and say nothing. It stops at these bytes.
 * It asks for more than it needs, except for the rest of a pixel. */
static int read_bytes(void *context, char *data, int size) {
    Loading *loading = context;
    size_t count = MIN((size_t)size, loading->file.size - loading->position);
    memcpy(data, loading->file.data + loading->position, count);
    loading->position += count;
    loading->is_truncated |= count == 0 || (size <= PIXEL_BYTES && count < (size_t)size);
    if (count > 0)
        return (int)count;
    for (int i = 0; i < size; i++)
        data[i] = (char)(i % 2 ? '\n' : 2);
    return size;
}

static void skip_bytes(void *context, int count) {
    Loading *loading = context;
    loading->position = MIN(loading->position + (size_t)MAX(count, 0), loading->file.size);
}

static int is_at_end(void *context) {
    const Loading *loading = context;
    return loading->position == loading->file.size;
}

static tuss_result decode_radiance(Loading *loading) {
    const uint64_t most_pixels_a_byte = 16;
    const char *truncated = "it is truncated";
    int header_size = (int)MIN(loading->file.size, 1 << 20);
    if (!stbi_info_from_memory(loading->file.data, header_size, &loading->width, &loading->height, NULL))
        return refuse(loading, "its header is damaged, or is not that of RGBE with -Y +X rows");
    TRY(check_size(loading, loading->width, loading->height));
    if ((uint64_t)loading->width * (uint64_t)loading->height / most_pixels_a_byte > loading->file.size)
        return refuse(loading, truncated);
    loading->values = stbi_loadf_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, is_at_end}, loading,
                                                &loading->width, &loading->height, NULL, 3);
    if (loading->is_truncated)
        return refuse(loading, truncated);
    return loading->values ? TUSS_OK : refuse(loading, stbi_failure_reason());
}

static void store_block(Loading *loading, const EXRHeader *header, ExrBlock block) {
    size_t width = (size_t)loading->width;
    size_t end_column = MIN((size_t)block.column + block.width, width);
    size_t end_row = MIN((size_t)block.row + block.height, (size_t)loading->height);
    for (size_t color = 0; color < 3; color++) {
        const void *channel = block.channels[exr_find_channel(header, (const char *[]){"RY", "GY", "BY"}[color])];
        for (size_t row = block.row; row < end_row; row++)
            for (size_t column = block.column; column < end_column; column++)
                loading->values[3 * (row * width + column) + color] =
                    ((const float *)channel)[(row - block.row) * block.width + column - block.column];
    }
}

static tuss_result read_exr(Loading *loading, EXRHeader *header, EXRImage *image, const char **problem) {
    TRY(check_size(loading, (int64_t)header->data_window.max_x - header->data_window.min_x + 1,
                   (int64_t)header->data_window.max_y - header->data_window.min_y + 1));
    for (int i = 0; i < header->num_channels; i++)
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF)
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    if (header->num_channels < 1 || !exr_decode(loading->file, header, image, problem))
        return refuse(loading, *problem);
    loading->width = image->width;
    loading->height = image->height;
    loading->values = calloc((size_t)image->width * (size_t)image->height, 3 * sizeof *loading->values);
    if (!loading->values)
        return FAIL(loading->host, TUSS_ERROR_HOST_MEMORY, "%s: there is no memory for its pixels", loading->path);
    ExrBlock block;
    for (int i = 0; exr_get_block(header, image, i, &block); i++)
        store_block(loading, header, block);
    return TUSS_OK;
}

static tuss_result decode_exr(Loading *loading) {
    Bytes file = loading->file;
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.data, file.size) != TINYEXR_SUCCESS)
        return refuse(loading, "it is neither a Radiance .hdr nor an OpenEXR file");
    if (version.multipart || version.non_image)
        return refuse(loading, "it is a deep or multi-part EXR; save it as a plain one");
    if (!exr_header_is_sound(file))
        return refuse(loading, "the EXR is damaged or truncated");
    EXRHeader header = {0};
    EXRImage image = {0};
    const char *problem = NULL;
    tuss_result result = ParseEXRHeaderFromMemory(&header, &version, file.data, file.size, &problem) == TINYEXR_SUCCESS
                             ? read_exr(loading, &header, &image, &problem)
                             : refuse(loading, problem);
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    FreeEXRErrorMessage(problem);
    return result;
}

static tuss_result decode(Loading *loading, tuss_panorama *panorama) {
    if (loading->file.size < 2)
        return refuse(loading, "it is empty");
    TRY(memcmp(loading->file.data, "#?", 2) == 0 ? decode_radiance(loading) : decode_exr(loading));
    size_t width = (size_t)loading->width;
    size_t height = (size_t)loading->height;
    if (width != 2 * height)
        host_log(loading->host, TUSS_LOG_WARNING, "%s: at %zux%zu it is not twice as wide as high, and is stretched",
                 loading->path, width, height);
    float *pixels = host_allocate(loading->host, width * height, 3 * sizeof *pixels);
    if (!pixels)
        return TUSS_ERROR_HOST_MEMORY;
    memcpy(pixels, loading->values, width * height * 3 * sizeof *pixels);
    *panorama = (tuss_panorama){pixels, (uint32_t)width, (uint32_t)height};
    return TUSS_OK;
}

tuss_result tuss_panorama_load(const tuss_host *host, const char *path, tuss_panorama *panorama) {
    if (!path || !panorama)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the panorama's path or the place for it is NULL");
    Contents contents = {0};
    int error = file_load(host, path, &contents);
    if (error == FILE_ERROR_ALLOCATION)
        return TUSS_ERROR_HOST_MEMORY;
    if (error)
        return FAIL(host, TUSS_ERROR_FILE, "%s: %s", path, file_error_text(error));
    Loading loading = {host, path, {contents.data, contents.size}};
    tuss_result result = decode(&loading, panorama);
    free(loading.values);
    contents_free(host, &contents);
    return result;
}

void tuss_panorama_free(const tuss_host *host, tuss_panorama *panorama) {
    if (!panorama)
        return;
    host_free(host, (void *)panorama->pixels);
    *panorama = (tuss_panorama){0};
}
