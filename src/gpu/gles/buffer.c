/* Buffers. OpenGL itself keeps a deleted one alive for the frames in flight. */
#include "gpu/gles/context.h"

#include "base/copy.h"

#include <string.h>

tuss_result gles_check_allocation(Gles *gles, uint64_t bytes) {
    if (gles->api.glGetError() == GL_NO_ERROR)
        return TUSS_OK;
    return FAIL(&gles->base.host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory for %.0f bytes", (double)bytes);
}

tuss_result gles_buffer_create(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer) {
    Gles *gles = gles_enter(device);
    bool is_readback = account == GPU_ACCOUNT_READBACK;
    GlesBuffer *self = host_allocate(&device->host, 1, sizeof *self + (is_readback ? size : 0));
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (GlesBuffer){.base = {.size = size, .account = account}, .copy = self + 1};
    GLenum usage = is_readback ? GL_STREAM_READ : account == GPU_ACCOUNT_MODELS ? GL_STATIC_DRAW : GL_DYNAMIC_COPY;
    gles->api.glGenBuffers(1, &self->name);
    gles->api.glBindBuffer(GL_COPY_WRITE_BUFFER, self->name);
    gles->api.glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, usage);
    tuss_result result = gles_check_allocation(gles, size);
    if (result == TUSS_OK)
        *buffer = &self->base;
    else
        gles_buffer_destroy(device, &self->base);
    return result;
}

void gles_buffer_destroy(tuss_device *device, GpuBuffer *buffer) {
    gles_enter(device)->api.glDeleteBuffers(1, &((GlesBuffer *)buffer)->name);
    host_free(&device->host, buffer);
}

static void copy_range(const GlesApi *api, GLuint source, GpuRange range, GLuint target, uint64_t offset) {
    api->glBindBuffer(GL_COPY_READ_BUFFER, source);
    api->glBindBuffer(GL_COPY_WRITE_BUFFER, target);
    api->glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)range.offset, (GLintptr)offset,
                             (GLsizeiptr)range.size);
}

/* NVIDIA's driver lets glBufferSubData overtake the dispatches and copies before it. A copy keeps its turn. */
static tuss_result write_in_turn(Gles *gles, GpuBuffer *target, GpuRange range, const void *data) {
    const GlesApi *api = &gles->api;
    GLuint staging;
    api->glGenBuffers(1, &staging);
    api->glBindBuffer(GL_COPY_READ_BUFFER, staging);
    api->glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)range.size, data, GL_STREAM_DRAW);
    tuss_result result = gles_check_allocation(gles, range.size);
    if (result == TUSS_OK)
        copy_range(api, staging, (GpuRange){0, range.size}, gles_buffer_use(gles, target), range.offset);
    api->glDeleteBuffers(1, &staging);
    return result;
}

tuss_result gles_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                              const GpuRange *ranges, size_t count) {
    Gles *gles = gles_enter(device);
    bool is_in_use = !gpu_has_finished(device, ((GlesBuffer *)buffer)->used_frame, false);
    gles_barrier(gles, GL_BUFFER_UPDATE_BARRIER_BIT);
    gles->api.glBindBuffer(GL_COPY_WRITE_BUFFER, gles_buffer_name(buffer));
    for (size_t i = 0; i < count; i++) {
        GpuRange range = {offset + ranges[i].offset, ranges[i].size};
        const char *bytes = (const char *)data + ranges[i].offset;
        if (is_in_use)
            TRY(write_in_turn(gles, buffer, range, bytes));
        else
            gles->api.glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)range.offset, (GLsizeiptr)range.size, bytes);
    }
    return TUSS_OK;
}

void gles_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset) {
    Gles *gles = gles_enter(device);
    gles_barrier(gles, GL_BUFFER_UPDATE_BARRIER_BIT);
    copy_range(&gles->api, gles_buffer_use(gles, source), range, gles_buffer_use(gles, target), offset);
}

void gles_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range) {
    GpuBuffer *zeros = ((Gles *)device)->zeros;
    for (uint64_t done = 0; done < range.size; done += zeros->size)
        gles_buffer_copy(device, zeros, (GpuRange){0, MIN(range.size - done, zeros->size)}, buffer,
                         range.offset + done);
}

tuss_result tuss_gles_get_buffer(tuss_device *device, const tuss_buffer *buffer, GLuint *name) {
    TRY(gles_check_device(device, buffer && name));
    gles_enter(device);
    *name = gles_buffer_name((const GpuBuffer *)buffer);
    return TUSS_OK;
}

void gles_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer) {
    gles_buffer_use((Gles *)device, buffer);
    ((Gles *)device)->unsynchronised = GL_ALL_BARRIER_BITS;
}

/* A buffer cannot be used while it is mapped, so its bytes are copied out. */
const void *gles_buffer_view(tuss_device *device, GpuBuffer *buffer) {
    Gles *gles = gles_enter(device);
    GlesBuffer *self = (GlesBuffer *)buffer;
    gles->api.glBindBuffer(GL_COPY_READ_BUFFER, self->name);
    const void *mapped = gles->api.glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)buffer->size, GL_MAP_READ_BIT);
    if (!mapped) {
        device->failure = gles->api.glGetError() == GL_OUT_OF_MEMORY
                              ? FAIL(&device->host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory to map a buffer")
                              : FAIL(&device->host, TUSS_ERROR_DEVICE_LOST, "the driver cannot map a buffer");
        return memset(self->copy, 0, buffer->size);
    }
    copy_in_jobs(&device->host, self->copy, mapped, buffer->size);
    gles->api.glUnmapBuffer(GL_COPY_READ_BUFFER);
    return self->copy;
}
