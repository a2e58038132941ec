/* The state of the OpenGL ES back end, and what its files offer each other. */
#ifndef GPU_GLES_CONTEXT_H
#define GPU_GLES_CONTEXT_H

#include "base/array.h"
#include "gpu/backend.h"
#include "gpu/gles/api.h"

#include <tussock/gles.h>

enum { PARAMETER_WORDS = GPU_MAX_PARAMETER_BYTES / 4 };

/* Where the back end binds a texture that no shader is to see. */
enum { SPARE_UNIT = GPU_MAX_BINDINGS };

typedef struct GlesBuffer {
    GpuBuffer base;
    GLuint name;
    void *copy;          /* of a readback buffer */
    uint64_t used_frame; /* the last in which a copy or a shader had it */
} GlesBuffer;

typedef struct GlesTexture {
    GpuTexture base;
    GLuint name;
    GLenum target; /* GL_RENDERBUFFER for a multisampled image on ES 3.0, and GL_FRAMEBUFFER for the host's */
} GlesTexture;

typedef struct Program {
    const GpuShader *shaders[2]; /* compute, or vertex and fragment */
    uint32_t variant;
    GLuint name;
    GLint parameter_location;
    uint32_t parameters[PARAMETER_WORDS]; /* as the program holds them */
} Program;

typedef struct GlesFramebuffer {
    GLuint name;
    const GpuTexture *textures[GPU_MAX_COLORS + 1]; /* depth last */
} GlesFramebuffer;

typedef struct Gles {
    tuss_device base;
    GlesApi api;
    bool validates;
    EGLDisplay displays[GPU_MAX_DEVICES];
    EGLDisplay display;
    EGLContext context;

    GLsync fences[GPU_FRAMES_IN_FLIGHT];
    GLbitfield unsynchronised; /* the ways of access that have not yet waited for the last dispatch */
    float anisotropy;
    GpuBuffer *zeros;
    ARRAY(Program) programs;
    ARRAY(GlesFramebuffer) framebuffers;
    GLuint vertex_array;
    GLuint comparing_sampler;

    /* What is bound, to spare the driver calls that change nothing. */
    GLuint program;
    GLuint textures[GPU_MAX_BINDINGS];
    GLuint samplers[GPU_MAX_BINDINGS];
    bool has_drawing_state;
    GpuDepthMode depth_mode;
    GpuColorMode color_mode;

    GpuPass pass; /* the one that is being recorded */
} Gles;

/* device.c: NULL if memory has run out. */
Gles *gles_allocate(const tuss_host *host);

static inline tuss_result gles_check_device(const tuss_device *device, bool has_arguments) {
    if (!device || !has_arguments)
        return FAIL(device ? &device->host : NULL, TUSS_ERROR_ARGUMENT, "an argument of a call for OpenGL ES is NULL");
    if (device->backend->first_tier != gles_backend.first_tier)
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED, "the device runs on %s, not on OpenGL ES", device->info.api);
    return TUSS_OK;
}

/* state.c */
void gles_forget_bindings(Gles *gles);
/* Around a dispatch, a pass, or work on a texture. */
void gles_begin_command(Gles *gles, bool draws);
void gles_end_command(Gles *gles);
void gles_set_modes(Gles *gles, GpuDepthMode depth, GpuColorMode color);
/* Before pixels are written or read. */
void gles_pack_tightly(const Gles *gles);

/* display.c */
void gles_load(GlesApi *api, tuss_gles_function *(*find)(const char *name));
bool gles_has_extension(const Gles *gles, const char *name);
void gles_examine(const Gles *gles, tuss_device_info *info);
void gles_survey(Gles *gles, GpuSurvey *survey);
tuss_result gles_context_create(Gles *gles);
void gles_context_destroy(Gles *gles);

/* Makes the device's context current, since the thread may have several. */
static inline Gles *gles_enter(tuss_device *device) {
    Gles *gles = (Gles *)device;
    if (!device->is_borrowed && gles->api.eglGetCurrentContext() != gles->context)
        gles->api.eglMakeCurrent(gles->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gles->context);
    return gles;
}

/* Waits, for these ways of access, until what compute shaders wrote can be seen. */
static inline void gles_barrier(Gles *gles, GLbitfield access) {
    if (gles->unsynchronised & access)
        gles->api.glMemoryBarrier(access);
    gles->unsynchronised &= ~access;
}

/* buffer.c */
tuss_result gles_check_allocation(Gles *gles, uint64_t bytes);
tuss_result gles_buffer_create(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer);
void gles_buffer_destroy(tuss_device *device, GpuBuffer *buffer);
tuss_result gles_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                              const GpuRange *ranges, size_t count);
void gles_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range);
void gles_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset);
void gles_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer);
const void *gles_buffer_view(tuss_device *device, GpuBuffer *buffer);

static inline GLuint gles_buffer_name(const GpuBuffer *buffer) {
    return buffer ? ((const GlesBuffer *)buffer)->name : 0;
}

/* Returns its name, for a copy or a shader of this frame. */
static inline GLuint gles_buffer_use(const Gles *gles, GpuBuffer *buffer) {
    ((GlesBuffer *)buffer)->used_frame = gles->base.frame;
    return gles_buffer_name(buffer);
}

/* OpenGL takes offsets into buffers as pointers. */
static inline void *gles_offset(uint64_t offset) {
    return (void *)(uintptr_t)offset; /* NOLINT(performance-no-int-to-ptr) */
}

/* texture.c */
GLenum gles_internal_format(GpuFormat format);
tuss_result gles_texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture);
void gles_texture_destroy(tuss_device *device, GpuTexture *texture);
tuss_result gles_texture_write(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels);

static inline GLuint gles_texture_name(const GpuTexture *texture) {
    return texture ? ((const GlesTexture *)texture)->name : 0;
}

/* names.c */
void gles_name_object(tuss_device *device, GpuBuffer *buffer, GpuTexture *texture, const char *name);
void gles_group_begin(tuss_device *device, GpuName name);
void gles_group_end(tuss_device *device);

/* download.c */
tuss_result gles_depth_flatten(tuss_device *device, GpuTexture *samples, GpuTexture *flat);
void gles_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target);

/* program.c: makes the program current, with its bindings and parameters. The pointer lasts until the next call. */
tuss_result gles_use_program(Gles *gles, const GpuShader *first, const GpuShader *second, const GpuArguments *arguments,
                             Program **program);
void gles_set_parameters(Gles *gles, Program *program, const void *parameters, size_t size);

/* commands.c */
tuss_result gles_dispatch(tuss_device *device, const GpuDispatch *dispatch);
tuss_result gles_pass_begin(tuss_device *device, const GpuPass *pass);
tuss_result gles_draw(tuss_device *device, const GpuDraw *draw);
void gles_pass_end(tuss_device *device);
void gles_forget_framebuffers(Gles *gles, const GpuTexture *texture);
/* Copies the bound framebuffer's colour or depth, averaging or picking among its samples. */
tuss_result gles_resolve(Gles *gles, const GpuPass *target);

/* frame.c */
tuss_result gles_submit(tuss_device *device);
tuss_result gles_retire(tuss_device *device, uint64_t frame, bool wait);
tuss_result gles_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch);
void gles_stopwatch_destroy(tuss_device *device, GpuStopwatch *stopwatch);
void gles_stopwatch_stamp(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark);
bool gles_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds);

#endif
