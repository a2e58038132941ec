/* Fences between frames, and GPU timestamps. */
#include "gpu/gles/context.h"

#include "base/platform.h"

typedef struct GlesStopwatch {
    GpuStopwatch base;
    GLuint queries[GPU_MAX_MARKS];
} GlesStopwatch;

tuss_result gles_retire(tuss_device *device, uint64_t frame, bool wait) {
    const GLuint64 second = 1000000000;
    Gles *gles = gles_enter(device);
    while (device->finished_frame < MIN(frame, device->frame - 1)) {
        GLsync *fence = &gles->fences[(device->finished_frame + 1) % GPU_FRAMES_IN_FLIGHT];
        double start = platform_seconds();
        GLenum status = *fence ? gles->api.glClientWaitSync(*fence, 0, wait ? second : 0) : GL_ALREADY_SIGNALED;
        device->counters.waited_seconds += platform_seconds() - start;
        if (status == GL_WAIT_FAILED)
            return FAIL(&device->host, TUSS_ERROR_DEVICE_LOST, "the device was lost");
        if (status == GL_TIMEOUT_EXPIRED && !wait)
            break;
        if (status != GL_TIMEOUT_EXPIRED) {
            gles->api.glDeleteSync(*fence);
            *fence = NULL;
            device->finished_frame++;
        }
    }
    return TUSS_OK;
}

tuss_result gles_submit(tuss_device *device) {
    Gles *gles = gles_enter(device);
    /* The host paces its own frames. A fence that replaces an older one speaks for that too. */
    TRY(gles_retire(device, device->frame - MIN(device->frame, GPU_FRAMES_IN_FLIGHT), !device->is_borrowed));
    GLsync *fence = &gles->fences[device->frame++ % GPU_FRAMES_IN_FLIGHT];
    gles->api.glDeleteSync(*fence);
    *fence = gles->api.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gles->api.glFlush();
    gles_forget_bindings(gles); /* the host may change them between frames */

    GLenum error = gles->api.glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return FAIL(&device->host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory during a frame");
    return error == GL_NO_ERROR
               ? TUSS_OK
               : FAIL(&device->host, TUSS_ERROR_DEVICE_LOST, "the OpenGL ES driver failed with error 0x%x", error);
}

tuss_result gles_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch) {
    GlesStopwatch *self = host_allocate_zeroed(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    gles_enter(device)->api.glGenQueries(GPU_MAX_MARKS, self->queries);
    *stopwatch = &self->base;
    return TUSS_OK;
}

void gles_stopwatch_destroy(tuss_device *device, GpuStopwatch *stopwatch) {
    gles_enter(device)->api.glDeleteQueries(GPU_MAX_MARKS, ((GlesStopwatch *)stopwatch)->queries);
    host_free(&device->host, stopwatch);
}

void gles_stopwatch_stamp(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark) {
    gles_enter(device)->api.glQueryCounterEXT(((GlesStopwatch *)stopwatch)->queries[mark], GL_TIMESTAMP_EXT);
}

bool gles_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds) {
    Gles *gles = gles_enter(device);
    GLuint64 latest = 0;
    for (uint32_t mark = 0; mark < stopwatch->mark_count; mark++) {
        GLuint64 nanoseconds = 0;
        gles->api.glGetQueryObjectui64vEXT(((GlesStopwatch *)stopwatch)->queries[mark], GL_QUERY_RESULT, &nanoseconds);
        nanoseconds = MAX(nanoseconds, latest);
        if (mark > 0)
            milliseconds[mark - 1] = 1e-6 * (double)(nanoseconds - latest);
        latest = nanoseconds;
    }
    GLint is_disjoint = 0;
    gles->api.glGetIntegerv(GL_GPU_DISJOINT_EXT, &is_disjoint);
    return !is_disjoint;
}
