/* It stands between the library and its back end, and fails whatever may need memory there: buffers, images, the
 * staging of uploads, framebuffers, and the pipeline of each command as if that were new. On OpenGL ES the driver's own
 * calls fail too. For Vulkan's, see tests/embed/allocations.c. */
#include "faults/saboteur.h"

#include "faults/sweep.h"
#include "gpu/gles/context.h"

static const GpuBackend *real;
static GpuBackend backend;
static GlesApi gl;
static bool has_gl_error;

typedef struct Seen {
    const void *what;
    uint32_t variant;
} Seen;

static Seen seen[512];
static size_t seen_count;
static long seen_attempt;

static tuss_result allocate(const tuss_device *device) {
    return sweep_strikes() ? FAIL(&device->host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory, by sabotage") : TUSS_OK;
}

static tuss_result allocate_once(const tuss_device *device, const void *what, uint32_t variant) {
    seen_count = seen_attempt == sweep_attempts() ? seen_count : 0;
    seen_attempt = sweep_attempts();
    for (size_t i = 0; i < seen_count; i++)
        if (seen[i].what == what && seen[i].variant == variant)
            return TUSS_OK;
    assert_true(seen_count < COUNT_OF(seen));
    seen[seen_count++] = (Seen){what, variant};
    return allocate(device);
}

static tuss_result buffer_create(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer) {
    TRY(allocate(device));
    return real->buffer_create(device, account, size, buffer);
}

static tuss_result buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                const GpuRange *ranges, size_t count) {
    TRY(allocate(device));
    return real->buffer_write(device, buffer, offset, data, ranges, count);
}

static tuss_result texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture) {
    TRY(allocate(device));
    return real->texture_create(device, desc, texture);
}

static tuss_result texture_write(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels) {
    TRY(allocate(device));
    return real->texture_write(device, texture, rect, pixels);
}

static tuss_result dispatch(tuss_device *device, const GpuDispatch *command) {
    TRY(allocate_once(device, command->shader, command->arguments.variant));
    return real->dispatch(device, command);
}

static tuss_result pass_begin(tuss_device *device, const GpuPass *pass) {
    TRY(allocate_once(device, pass->colors[0] ? pass->colors[0] : pass->depth, 0));
    return real->pass_begin(device, pass);
}

static tuss_result draw(tuss_device *device, const GpuDraw *command) {
    TRY(allocate_once(device, command->fragment, command->arguments.variant));
    return real->draw(device, command);
}

static bool gl_has_memory(void) {
    bool strikes = sweep_strikes();
    has_gl_error |= strikes;
    return !strikes;
}

static GLenum GL_APIENTRY get_error(void) {
    GLenum error = has_gl_error ? GL_OUT_OF_MEMORY : gl.glGetError();
    has_gl_error = false;
    return error;
}

static void GL_APIENTRY buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    if (gl_has_memory())
        gl.glBufferData(target, size, data, usage);
}

static void GL_APIENTRY texture_storage(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
    if (gl_has_memory())
        gl.glTexStorage2D(target, levels, format, width, height);
}

static void GL_APIENTRY texture_samples(GLenum target, GLsizei samples, GLenum format, GLsizei width, GLsizei height,
                                        GLboolean are_fixed) {
    if (gl_has_memory())
        gl.glTexStorage2DMultisample(target, samples, format, width, height, are_fixed);
}

static void GL_APIENTRY renderbuffer_samples(GLenum target, GLsizei samples, GLenum format, GLsizei width,
                                             GLsizei height) {
    if (gl_has_memory())
        gl.glRenderbufferStorageMultisample(target, samples, format, width, height);
}

static void *GL_APIENTRY map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    return gl_has_memory() ? gl.glMapBufferRange(target, offset, size, access) : NULL;
}

void saboteur_enter(tuss_device *device) {
    real = device->backend;
    backend = *real;
    device->backend = &backend;
    device->host = swept_host;
    backend.dispatch = dispatch;
    backend.pass_begin = pass_begin;
    backend.draw = draw;
    if (device->info.tier < 2) {
        backend.buffer_create = buffer_create;
        backend.buffer_write = buffer_write;
        backend.texture_create = texture_create;
        backend.texture_write = texture_write;
        return;
    }
    GlesApi *api = &((Gles *)device)->api;
    gl = *api;
    api->glGetError = get_error;
    api->glBufferData = buffer_data;
    api->glTexStorage2D = texture_storage;
    api->glTexStorage2DMultisample = texture_samples;
    api->glRenderbufferStorageMultisample = renderbuffer_samples;
    api->glMapBufferRange = map_buffer;
}

void saboteur_leave(tuss_device *device) {
    if (!device || device->backend != &backend)
        return;
    device->backend = real;
    if (device->info.tier >= 2)
        ((Gles *)device)->api = gl;
}
