/* Radiance pictures through stb_image, and OpenEXR. */
#include "io/exr.h"
#include "io/files.h"

/* A copy of our own, since a host's has global settings, such as to turn every picture over. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>

#include <stdlib.h>
#include <string.h>
#include <tussock/panorama.h>

#define TRUNCATED "it is truncated"

enum { PIXEL_BYTES = 4 };

typedef struct Loading {
    const tuss_host *host;
    const char *path;
    Bytes file;
    size_t position;
    bool is_truncated;
    tuss_panorama panorama;
} Loading;

static tuss_result refuse(const Loading *loading, tuss_result result, const char *problem) {
    return FAIL(loading->host, result, "%s: the sky cannot be read: %s", loading->path, problem);
}

static tuss_result take_size(Loading *loading, int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return refuse(loading, TUSS_ERROR_FORMAT, "it has no pixels");
    if (width > TUSS_PANORAMA_SIDE_LIMIT || height > TUSS_PANORAMA_SIDE_LIMIT / 2)
        return FAIL(loading->host, TUSS_ERROR_LIMIT, "%s: its %.0fx%.0f pixels are past a sky's limit of %dx%d",
                    loading->path, (double)width, (double)height, TUSS_PANORAMA_SIDE_LIMIT,
                    TUSS_PANORAMA_SIDE_LIMIT / 2);
    loading->panorama = (tuss_panorama){.width = (uint32_t)width, .height = (uint32_t)height};
    return TUSS_OK;
}

static size_t value_count(const Loading *loading) {
    return (size_t)loading->panorama.width * loading->panorama.height * 3;
}

static float *make_room(Loading *loading) {
    float *pixels = host_allocate(loading->host, value_count(loading), sizeof *pixels);
    loading->panorama.pixels = pixels;
    return pixels;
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

static tuss_result take_values(Loading *loading, const float *values) {
    if (loading->is_truncated)
        return refuse(loading, TUSS_ERROR_FORMAT, TRUNCATED);
    if (!values)
        return refuse(loading, TUSS_ERROR_FORMAT, stbi_failure_reason());
    float *pixels = make_room(loading);
    if (pixels)
        memcpy(pixels, values, value_count(loading) * sizeof *pixels);
    return pixels ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
}

static tuss_result decode_radiance(Loading *loading) {
    const uint64_t most_pixels_a_byte = 16;
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(loading->file.data, (int)MIN(loading->file.size, 1 << 20), &width, &height, NULL))
        return refuse(loading, TUSS_ERROR_FORMAT, "its header is damaged, or is not that of RGBE with -Y +X rows");
    TRY(take_size(loading, width, height));
    if ((uint64_t)width * (uint64_t)height / most_pixels_a_byte > loading->file.size)
        return refuse(loading, TUSS_ERROR_FORMAT, TRUNCATED);
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    float *values = stbi_loadf_from_callbacks(&callbacks, loading, &width, &height, NULL, 3);
    loading->is_truncated |= values && (size_t)width * (size_t)height * 3 != value_count(loading);
    tuss_result result = take_values(loading, values);
    free(values);
    return result;
}

static tuss_result decode_exr(Loading *loading) {
    if (!bytes_start_with(loading->file, EXR_SIGNATURE))
        return refuse(loading, TUSS_ERROR_FORMAT, "it is neither a Radiance .hdr nor an OpenEXR file");
    Exr exr = {loading->file.data, loading->file.size};
    tuss_result result = exr_measure(&exr);
    if (result != TUSS_OK)
        return refuse(loading, result, exr.problem);
    TRY(take_size(loading, exr.width, exr.height));
    float *pixels = make_room(loading);
    if (!pixels)
        return TUSS_ERROR_HOST_MEMORY;
    result = exr_read(&exr, (const char *[]){"RY", "GY", "BY"}, 3, 0, exr.height, pixels);
    return result == TUSS_OK ? result : refuse(loading, result, exr.problem);
}

tuss_result tuss_panorama_load(const tuss_host *host, const char *path, tuss_panorama *panorama) {
    if (!path || !panorama)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the panorama's path or the place for it is NULL");
    Contents contents;
    TRY(file_load_or_fail(host, path, &contents));
    Loading loading = {host, path, {contents.data, contents.size}};
    tuss_result result = bytes_start_with(loading.file, "#?") ? decode_radiance(&loading) : decode_exr(&loading);
    contents_free(host, &contents);
    if (result != TUSS_OK) {
        tuss_panorama_free(host, &loading.panorama);
        return result;
    }
    *panorama = loading.panorama;
    if (panorama->width != 2 * panorama->height)
        host_log(host, TUSS_LOG_WARNING, "%s: at %ux%u it is not twice as wide as high, and is stretched", path,
                 panorama->width, panorama->height);
    return TUSS_OK;
}

void tuss_panorama_free(const tuss_host *host, tuss_panorama *panorama) {
    if (!panorama)
        return;
    host_free(host, (void *)panorama->pixels);
    *panorama = (tuss_panorama){0};
}
