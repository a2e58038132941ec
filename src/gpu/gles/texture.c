/* Textures, which carry their own sampling state. */
#include "gpu/gles/context.h"

GLenum gles_internal_format(GpuFormat format) {
    static const GLenum formats[] = {
        [GPU_FORMAT_RGBA8] = GL_RGBA8,
        [GPU_FORMAT_RGBA8_SRGB] = GL_SRGB8_ALPHA8,
        [GPU_FORMAT_RGBA16_FLOAT] = GL_RGBA16F,
        [GPU_FORMAT_R32_UINT] = GL_R32UI,
        [GPU_FORMAT_R32_FLOAT] = GL_R32F,
        [GPU_FORMAT_RG32_UINT] = GL_RG32UI,
        [GPU_FORMAT_RGBA32_UINT] = GL_RGBA32UI,
        [GPU_FORMAT_RGBA32_FLOAT] = GL_RGBA32F,
        [GPU_FORMAT_DEPTH32] = GL_DEPTH_COMPONENT32F,
    };
    return formats[format];
}

static void bind_spare(const Gles *gles, const GpuTexture *texture) {
    gles->api.glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    gles->api.glBindTexture(((const GlesTexture *)texture)->target, gles_texture_name(texture));
}

/* The CPU writes only tables, halves and bytes. */
static void write_level(const Gles *gles, const GpuTexture *texture, uint32_t level, GpuRect rect, const void *pixels) {
    bool is_table = texture->desc.usage == GPU_USAGE_TABLE;
    GLenum type = texture->desc.format == GPU_FORMAT_RGBA16_FLOAT ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE;
    gles_pack_tightly(gles);
    gles->api.glTexSubImage2D(GL_TEXTURE_2D, (GLint)level, (GLint)rect.x, (GLint)rect.y, (GLsizei)rect.width,
                              (GLsizei)rect.height, is_table ? GL_RGBA_INTEGER : GL_RGBA,
                              is_table ? GL_UNSIGNED_INT : type, pixels);
}

static void set_sampling(const Gles *gles, const GpuTextureDesc *desc) {
    static const GLint modes[] = {
        [GPU_WRAP_REPEAT] = GL_REPEAT, [GPU_WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [GPU_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    const GlesApi *api = &gles->api;
    bool filters = desc->usage == GPU_USAGE_MATERIAL || desc->usage == GPU_USAGE_FILTERED;
    bool smooth = filters && !desc->nearest;
    api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filters ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST);
    api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, modes[desc->wrap_u]);
    api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, modes[desc->wrap_v]);
    if (smooth && gpu_can(&gles->base, TUSS_CAPABILITY_ANISOTROPY))
        api->glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, gles->anisotropy);
}

static void allocate(const Gles *gles, GlesTexture *texture) {
    const GlesApi *api = &gles->api;
    const GpuTextureDesc *desc = &texture->base.desc;
    GLenum format = gles_internal_format(desc->format);
    GLsizei width = (GLsizei)desc->width;
    GLsizei height = (GLsizei)desc->height;
    if (desc->is_multisampled && !gpu_can(&gles->base, TUSS_CAPABILITY_COMPUTE)) {
        texture->target = GL_RENDERBUFFER;
        api->glGenRenderbuffers(1, &texture->name);
        api->glBindRenderbuffer(GL_RENDERBUFFER, texture->name);
        api->glRenderbufferStorageMultisample(GL_RENDERBUFFER, GPU_SAMPLES, format, width, height);
        return;
    }
    texture->target = desc->is_multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    api->glGenTextures(1, &texture->name);
    bind_spare(gles, &texture->base);
    if (desc->is_multisampled) {
        api->glTexStorage2DMultisample(texture->target, GPU_SAMPLES, format, width, height, GL_TRUE);
    } else {
        api->glTexStorage2D(texture->target, (GLsizei)desc->levels, format, width, height);
        set_sampling(gles, desc);
    }
}

tuss_result gles_texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture) {
    Gles *gles = gles_enter(device);
    GlesTexture *self = host_allocate(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (GlesTexture){.base = {.desc = *desc, .bytes = gpu_level_offset(desc, desc->levels)}};
    allocate(gles, self);
    tuss_result result = gles_check_allocation(gles, self->base.bytes);
    for (uint32_t level = 0; result == TUSS_OK && desc->pixels && level < desc->levels; level++)
        write_level(gles, &self->base, level, gpu_level_rect(desc, level),
                    (const char *)desc->pixels + gpu_level_offset(desc, level));
    gles_end_command(gles);
    if (result == TUSS_OK)
        *texture = &self->base;
    else
        gles_texture_destroy(device, &self->base);
    return result;
}

void gles_texture_destroy(tuss_device *device, GpuTexture *texture) {
    Gles *gles = gles_enter(device);
    GLuint name = gles_texture_name(texture);
    for (size_t unit = 0; unit < GPU_MAX_BINDINGS; unit++)
        if (gles->textures[unit] == name)
            gles->textures[unit] = 0;
    gles_forget_framebuffers(gles, texture);
    GLenum target = ((GlesTexture *)texture)->target;
    if (target != GL_FRAMEBUFFER)
        (target == GL_RENDERBUFFER ? gles->api.glDeleteRenderbuffers : gles->api.glDeleteTextures)(1, &name);
    host_free(&device->host, texture);
}

tuss_result gles_texture_write(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels) {
    Gles *gles = gles_enter(device);
    gles_barrier(gles, GL_TEXTURE_UPDATE_BARRIER_BIT);
    bind_spare(gles, texture);
    write_level(gles, texture, 0, rect, pixels);
    gles_end_command(gles);
    return TUSS_OK;
}
