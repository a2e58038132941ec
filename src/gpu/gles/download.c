/* Reads textures back. OpenGL ES can read only colours of a few formats, so depths and integers are first drawn, a word
 * at a time, as the four bytes of a colour. */
#include "gpu/gles/context.h"

#include "shared/download.h"

extern const GpuShader shader_whole_image, shader_download_depth, shader_download_words;

static void read_pixels(const Gles *gles, GpuRect rect, GpuBuffer *target, uint64_t offset) {
    gles_pack_tightly(gles);
    gles->api.glBindBuffer(GL_PIXEL_PACK_BUFFER, gles_buffer_name(target));
    gles->api.glReadPixels((GLint)rect.x, (GLint)rect.y, (GLsizei)rect.width, (GLsizei)rect.height, GL_RGBA,
                           GL_UNSIGNED_BYTE, gles_offset(offset));
    gles->api.glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

/* The bytes' image is as wide as the rectangle, and has a row of it for each word of a pixel. */
static tuss_result draw_bytes(Gles *gles, GpuTexture *texture, GpuRect rect, GpuTexture *bytes) {
    const DownloadParameters parameters = {rect.x, rect.y, rect.width, gpu_format_size(texture->desc.format) / 4};
    GpuArguments arguments = {{{GPU_SAMPLE, .texture = texture}}, &parameters, sizeof parameters};
    TRY(gles_pass_begin(&gles->base, &(GpuPass){.colors = {bytes}, .clear = true}));
    bool is_float = texture->desc.format == GPU_FORMAT_DEPTH32 || texture->desc.format == GPU_FORMAT_R32_FLOAT;
    Program *program;
    TRY(gles_use_program(gles, &shader_whole_image, is_float ? &shader_download_depth : &shader_download_words,
                         &arguments, &program));
    for (GLuint i = 0; i < GPU_MAX_ATTRIBUTES; i++)
        gles->api.glDisableVertexAttribArray(i);
    gles->api.glDisable(GL_CULL_FACE);
    gles->api.glViewport(0, 0, (GLsizei)bytes->desc.width, (GLsizei)bytes->desc.height);
    gles->api.glDrawArrays(GL_TRIANGLES, 0, 3);
    return TUSS_OK;
}

static tuss_result download(Gles *gles, GpuTexture *texture, GpuRect rect, GpuBuffer *target) {
    GpuFormat format = texture->desc.format;
    if (format == GPU_FORMAT_RGBA8 || format == GPU_FORMAT_RGBA8_SRGB) {
        TRY(gles_pass_begin(&gles->base, &(GpuPass){.colors = {texture}}));
        read_pixels(gles, rect, target, 0);
        return TUSS_OK;
    }
    uint32_t words = gpu_format_size(format) / 4;
    uint32_t strip = MIN(rect.height, gles->base.limits.texture_side / words);
    GpuTexture *bytes;
    TRY(gles_texture_create(
        &gles->base, &(GpuTextureDesc){GPU_USAGE_TARGET, GPU_FORMAT_RGBA8, rect.width, strip * words, 1}, &bytes));
    tuss_result result = TUSS_OK;
    for (uint32_t row = 0; row < rect.height && result == TUSS_OK; row += strip) {
        uint32_t rows = MIN(strip, rect.height - row);
        result = draw_bytes(gles, texture, (GpuRect){rect.x, rect.y + row, rect.width, rows}, bytes);
        if (result == TUSS_OK)
            read_pixels(gles, (GpuRect){0, 0, rect.width, rows * words}, target,
                        (uint64_t)row * rect.width * words * 4);
    }
    gles_texture_destroy(&gles->base, bytes);
    return result;
}

tuss_result gles_depth_flatten(tuss_device *device, GpuTexture *samples, GpuTexture *flat) {
    tuss_result result = gles_pass_begin(device, &(GpuPass){.depth = samples});
    if (result == TUSS_OK)
        result = gles_resolve((Gles *)device, &(GpuPass){.depth = flat});
    gles_pass_end(device);
    return result;
}

static tuss_result download_one_sample(Gles *gles, GpuTexture *depths, GpuRect rect, GpuBuffer *target) {
    GpuTextureDesc desc = depths->desc;
    desc.is_multisampled = false;
    GpuTexture *single;
    TRY(gles_texture_create(&gles->base, &desc, &single));
    tuss_result result = gles_depth_flatten(&gles->base, depths, single);
    if (result == TUSS_OK)
        result = download(gles, single, rect, target);
    gles_texture_destroy(&gles->base, single);
    return result;
}

void gles_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target) {
    if (device->failure == TUSS_OK)
        device->failure =
            (texture->desc.is_multisampled ? download_one_sample : download)(gles_enter(device), texture, rect, target);
    gles_pass_end(device);
}
