/* Finds EGL's devices, and makes contexts on them that need no surface. */
#include "gpu/gles/context.h"

#include "base/platform.h"

#include <stdio.h>
#include <string.h>

#define LOAD(name, Type) api->name = (Type)find(#name);

void gles_load(GlesApi *api, tuss_gles_function *(*find)(const char *name)) {
    FOR_EACH_GL_FUNCTION(LOAD)
}

static bool load(GlesApi *api) {
    PFNEGLGETPROCADDRESSPROC find = (PFNEGLGETPROCADDRESSPROC)platform_find_function("EGL", 1, "eglGetProcAddress");
    if (!find)
        return false;
    FOR_EACH_EGL_FUNCTION(LOAD)
    gles_load(api, find);
    return api->eglInitialize && api->glGetStringi;
}

bool gles_has_extension(const Gles *gles, const char *name) {
    GLint count = 0;
    gles->api.glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)gles->api.glGetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

/* EGL gives the newest version that is compatible with 3.0. */
static bool make_context(Gles *gles) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                                 gles->validates || GPU_IS_DEBUG_BUILD ? EGL_CONTEXT_OPENGL_DEBUG : EGL_NONE, EGL_TRUE,
                                 EGL_NONE};
    const GlesApi *api = &gles->api;
    EGLConfig config;
    EGLint count = 0;
    if (!api->eglBindAPI(EGL_OPENGL_ES_API) || !api->eglChooseConfig(gles->display, wanted, &config, 1, &count) ||
        count == 0)
        return false;
    gles->context = api->eglCreateContext(gles->display, config, EGL_NO_CONTEXT, attributes);
    return gles->context && api->eglMakeCurrent(gles->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gles->context);
}

/* The display stays initialised: the host, or another device, may be using it. */
void gles_context_destroy(Gles *gles) {
    if (!gles->context)
        return;
    gles->api.eglMakeCurrent(gles->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    gles->api.eglDestroyContext(gles->display, gles->context);
    gles->context = EGL_NO_CONTEXT;
}

/* OpenGL has no way to ask, so this goes by the names that such drivers give themselves. */
static bool is_software(const char *renderer) {
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") || strstr(renderer, "SwiftShader");
}

/* Shaders that compute read the samples of depth images, but ES 3.1 lets textures have only one. */
static bool has_sampled_textures(const GlesApi *api) {
    GLint colors = 0;
    GLint depths = 0;
    api->glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &colors);
    api->glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depths);
    return MIN(colors, depths) >= GPU_SAMPLES;
}

/* The extension may come with a counter of no bits. */
static bool has_timestamps(const Gles *gles) {
    GLint bits = 0;
    if (gles_has_extension(gles, "GL_EXT_disjoint_timer_query"))
        gles->api.glGetQueryivEXT(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
    return bits > 0;
}

void gles_examine(const Gles *gles, tuss_device_info *info) {
    const GlesApi *api = &gles->api;
    GLint major = 0;
    GLint minor = 0;
    api->glGetIntegerv(GL_MAJOR_VERSION, &major);
    api->glGetIntegerv(GL_MINOR_VERSION, &minor);
    const char *renderer = (const char *)api->glGetString(GL_RENDERER);
    *info = (tuss_device_info){
        .capabilities =
            ((major > 3 || minor > 0) && has_sampled_textures(api) ? TUSS_CAPABILITY_COMPUTE : 0u) |
            (gles_has_extension(gles, "GL_EXT_clip_control") ? TUSS_CAPABILITY_CLIP_CONTROL : 0u) |
            (gles_has_extension(gles, "GL_EXT_texture_filter_anisotropic") ? TUSS_CAPABILITY_ANISOTROPY : 0u) |
            (has_timestamps(gles) ? TUSS_CAPABILITY_TIMESTAMPS : 0u),
        .is_software = is_software(renderer),
    };
    (void)snprintf(info->name, sizeof info->name, "%s", renderer);
    (void)snprintf(info->driver, sizeof info->driver, "%s", (const char *)api->glGetString(GL_VERSION));
    (void)snprintf(info->api, sizeof info->api, "OpenGL ES %d.%d", major % 100, minor % 100);
}

/* NVIDIA's Vulkan driver terminates the plain display with its last instance, and every context with it. One that
 * counts its users is another display. */
static EGLDisplay display_of(const GlesApi *api, EGLDeviceEXT device) {
    const EGLint counted[] = {EGL_TRACK_REFERENCES_KHR, EGL_TRUE, EGL_NONE};
    EGLDisplay display = api->eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, counted);
    return display ? display : api->eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
}

void gles_survey(Gles *gles, GpuSurvey *survey) {
    const GlesApi *api = &gles->api;
    survey->count = 0;
    if (!load(&gles->api))
        return;
    /* A phone has no list of devices, only the default display. */
    EGLDeviceEXT devices[GPU_MAX_DEVICES];
    EGLint count = 0;
    bool has_list = api->eglQueryDevicesEXT && api->eglQueryDevicesEXT(GPU_MAX_DEVICES, devices, &count) && count > 0;
    for (EGLint i = 0; i < MAX(count, 1); i++) {
        gles->display = has_list ? display_of(api, devices[i]) : api->eglGetDisplay(EGL_DEFAULT_DISPLAY);
        if (gles->display && api->eglInitialize(gles->display, NULL, NULL) && make_context(gles)) {
            gles->displays[survey->count] = gles->display;
            gles_examine(gles, &survey->infos[survey->count++]);
        }
        gles_context_destroy(gles);
    }
}

static void GL_APIENTRY report(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                               const GLchar *message, const void *host) {
    (void)source;
    (void)severity;
    (void)length;
    if (type == GL_DEBUG_TYPE_ERROR_KHR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR_KHR ||
        type == GL_DEBUG_TYPE_PORTABILITY_KHR)
        host_log(host, TUSS_LOG_ERROR, "validation: %u: %s", id, message);
}

tuss_result gles_context_create(Gles *gles) {
    const tuss_host *host = &gles->base.host;
    if (!make_context(gles))
        return FAIL(host, TUSS_ERROR_DEVICE_LOST, "EGL cannot make a context on %s", gles->base.info.name);
    if (!gles->validates && !(GPU_IS_DEBUG_BUILD && gles_has_extension(gles, "GL_KHR_debug")))
        return TUSS_OK;
    if (!gles_has_extension(gles, "GL_KHR_debug"))
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "validate is set, but %s lacks GL_KHR_debug", gles->base.info.name);
    gles->api.glDebugMessageCallbackKHR(report, host);
    gles->api.glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
    return TUSS_OK;
}
