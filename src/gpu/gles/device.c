/* The device's life, and the table that makes it a back end. */
#include "gpu/gles/context.h"

enum { ZERO_BYTES = 256 << 10 };

Gles *gles_allocate(const tuss_host *host) {
    Gles *gles = host_allocate(host, 1, sizeof *gles);
    if (gles)
        *gles = (Gles){.base = {.backend = &gles_backend, .host = *host, .frame = 1}};
    return gles;
}

static tuss_result open_api(const tuss_device_desc *desc, tuss_device **device, GpuSurvey *survey) {
    Gles *gles = gles_allocate(&desc->host);
    if (!gles)
        return TUSS_ERROR_HOST_MEMORY;
    gles->validates = desc->validate;
    gles_survey(gles, survey);
    *device = &gles->base;
    return TUSS_OK;
}

static void find_limits(Gles *gles) {
    const GlesApi *api = &gles->api;
    GLint texture_side = 0;
    GLint renderbuffer_side = 0;
    GLint viewport[2] = {0};
    GLint64 greatest_index = 0;
    GLint64 binding_bytes = INT32_MAX;
    api->glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_side);
    api->glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer_side);
    api->glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    api->glGetInteger64v(GL_MAX_ELEMENT_INDEX, &greatest_index);
    if (gpu_can(&gles->base, TUSS_CAPABILITY_COMPUTE))
        api->glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &binding_bytes);
    if (gpu_can(&gles->base, TUSS_CAPABILITY_ANISOTROPY))
        api->glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &gles->anisotropy);
    gles->anisotropy = MIN(gles->anisotropy, (float)GPU_ANISOTROPY);
    GLint side = MIN(MIN(texture_side, renderbuffer_side), MIN(viewport[0], viewport[1]));
    gles->base.limits =
        (GpuLimits){(uint64_t)binding_bytes, (uint32_t)side, (uint32_t)MIN(greatest_index, UINT32_MAX), PTRDIFF_MAX};
}

/* OpenGL ES cannot clear a buffer, only copy into it. */
static tuss_result create_zeros(Gles *gles) {
    TRY(gles_buffer_create(&gles->base, GPU_ACCOUNT_LISTS, ZERO_BYTES, &gles->zeros));
    void *zeros = host_allocate_zeroed(&gles->base.host, ZERO_BYTES, 1);
    tuss_result result = zeros ? gles_buffer_write(&gles->base, gles->zeros, 0, zeros, &(GpuRange){0, ZERO_BYTES}, 1)
                               : TUSS_ERROR_HOST_MEMORY;
    host_free(&gles->base.host, zeros);
    return result;
}

static tuss_result start(tuss_device *device, size_t index) {
    Gles *gles = (Gles *)device;
    const GlesApi *api = &gles->api;
    gles->display = gles->displays[index];
    if (!device->is_borrowed)
        TRY(gles_context_create(gles));
    find_limits(gles);
    device->has_names = device->has_names && gles_has_extension(gles, "GL_KHR_debug");
    api->glGenVertexArrays(1, &gles->vertex_array);
    api->glGenSamplers(1, &gles->comparing_sampler);
    api->glSamplerParameteri(gles->comparing_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    api->glSamplerParameteri(gles->comparing_sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    api->glSamplerParameteri(gles->comparing_sampler, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    return gpu_can(device, TUSS_CAPABILITY_COMPUTE) ? create_zeros(gles) : TUSS_OK;
}

static void delete_objects(Gles *gles) {
    const GlesApi *api = &gles->api;
    for (size_t i = 0; i < gles->programs.count; i++)
        api->glDeleteProgram(gles->programs.data[i].name);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        api->glDeleteSync(gles->fences[i]);
    api->glDeleteSamplers(1, &gles->comparing_sampler);
    api->glDeleteVertexArrays(1, &gles->vertex_array);
    if (gles->zeros)
        gles_buffer_destroy(&gles->base, gles->zeros);
}

static void destroy(tuss_device *device) {
    Gles *gles = (Gles *)device;
    const tuss_host host = device->host;
    if (gles->context)
        gles_enter(device)->api.glFinish();
    if (gles->vertex_array)
        delete_objects(gles);
    gles_context_destroy(gles);
    ARRAY_FREE(&host, gles->programs);
    ARRAY_FREE(&host, gles->framebuffers);
    host_free(&host, gles);
}

const GpuBackend gles_backend = {
    .first_tier = 2,
    .open = open_api,
    .start = start,
    .destroy = destroy,
    .buffer_create = gles_buffer_create,
    .buffer_destroy = gles_buffer_destroy,
    .buffer_write = gles_buffer_write,
    .buffer_clear = gles_buffer_clear,
    .buffer_copy = gles_buffer_copy,
    .buffer_expect_writes = gles_buffer_expect_writes,
    .buffer_view = gles_buffer_view,
    .texture_create = gles_texture_create,
    .texture_destroy = gles_texture_destroy,
    .texture_write = gles_texture_write,
    .texture_copy = gles_texture_copy,
    .depth_flatten = gles_depth_flatten,
    .dispatch = gles_dispatch,
    .pass_begin = gles_pass_begin,
    .draw = gles_draw,
    .pass_end = gles_pass_end,
    .stopwatch_create = gles_stopwatch_create,
    .stopwatch_destroy = gles_stopwatch_destroy,
    .stopwatch_stamp = gles_stopwatch_stamp,
    .stopwatch_read = gles_stopwatch_read,
    .name_object = gles_name_object,
    .group_begin = gles_group_begin,
    .group_end = gles_group_end,
    .submit = gles_submit,
    .retire = gles_retire,
};
