/* The context's state. In a borrowed context the host may have changed any of it, so each command sets what it relies
 * on, and puts OpenGL's initial values back. */
#include "gpu/gles/context.h"

#include <string.h>

static const GLenum unused_switches[] = {
    GL_BLEND,           GL_CULL_FACE,    GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST};

void gles_forget_bindings(Gles *gles) {
    gles->program = 0;
    memset(gles->textures, 0, sizeof gles->textures);
    if (gles->base.is_borrowed)
        memset(gles->samplers, 0xff, sizeof gles->samplers);
}

void gles_set_modes(Gles *gles, GpuDepthMode depth, GpuColorMode color) {
    static const GLenum tests[] = {[GPU_DEPTH_WRITE] = GL_GREATER,
                                   [GPU_DEPTH_TEST] = GL_GEQUAL,
                                   [GPU_DEPTH_REPLACE] = GL_ALWAYS,
                                   [GPU_DEPTH_IGNORE] = GL_ALWAYS};
    const GlesApi *api = &gles->api;
    if (depth != gles->depth_mode) {
        api->glDepthMask(depth == GPU_DEPTH_WRITE || depth == GPU_DEPTH_REPLACE);
        api->glDepthFunc(tests[depth]);
    }
    if (color != gles->color_mode) {
        GLboolean is_kept = color != GPU_COLOR_DROP;
        bool erases = color == GPU_COLOR_ERASE;
        api->glColorMask(is_kept, is_kept, is_kept, color == GPU_COLOR_WRITE);
        (color == GPU_COLOR_COVER || erases ? api->glEnable : api->glDisable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
        (color == GPU_COLOR_BLEND || erases ? api->glEnable : api->glDisable)(GL_BLEND);
        api->glBlendFunc(erases ? GL_ZERO : GL_ONE, erases ? GL_ZERO : GL_ONE_MINUS_SRC_ALPHA);
    }
    gles->depth_mode = depth;
    gles->color_mode = color;
}

/* Either that in which a pass begins, or OpenGL's initial state. */
static void set_drawing_state(Gles *gles, bool is_own) {
    const GlesApi *api = &gles->api;
    for (size_t i = 0; i < COUNT_OF(unused_switches); i++)
        api->glDisable(unused_switches[i]);
    (is_own ? api->glEnable : api->glDisable)(GL_DEPTH_TEST);
    (is_own ? api->glDisable : api->glEnable)(GL_DITHER);
    api->glBindVertexArray(is_own ? gles->vertex_array : 0);
    api->glBlendEquation(GL_FUNC_ADD);
    api->glBlendFunc(GL_ONE, is_own ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO);
    api->glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    api->glCullFace(GL_BACK);
    api->glFrontFace(GL_CCW);
    api->glDepthFunc(is_own ? GL_GREATER : GL_LESS);
    api->glDepthMask(GL_TRUE);
    api->glDepthRangef(0, 1);
    if (gpu_can(&gles->base, TUSS_CAPABILITY_CLIP_CONTROL))
        api->glClipControlEXT(GL_LOWER_LEFT_EXT, is_own ? GL_ZERO_TO_ONE_EXT : GL_NEGATIVE_ONE_TO_ONE_EXT);
    gles->depth_mode = GPU_DEPTH_WRITE;
    gles->color_mode = GPU_COLOR_WRITE;
    gles->has_drawing_state = is_own;
}

void gles_begin_command(Gles *gles, bool draws) {
    if (gles->base.is_borrowed)
        gles_forget_bindings(gles);
    if (draws && !gles->has_drawing_state)
        set_drawing_state(gles, true);
    else if (draws)
        gles_set_modes(gles, GPU_DEPTH_WRITE, GPU_COLOR_WRITE);
}

void gles_end_command(Gles *gles) {
    if (!gles->base.is_borrowed)
        return;
    if (gles->has_drawing_state)
        set_drawing_state(gles, false);
    for (GLuint unit = 0; unit < GPU_MAX_BINDINGS; unit++)
        if (gles->samplers[unit] == gles->comparing_sampler)
            gles->api.glBindSampler(unit, 0);
    gles->api.glActiveTexture(GL_TEXTURE0);
}

void gles_pack_tightly(const Gles *gles) {
    static const GLenum zeros[] = {GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,
                                   GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    if (!gles->base.is_borrowed)
        return;
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        gles->api.glPixelStorei(zeros[i], 0);
    gles->api.glPixelStorei(GL_PACK_ALIGNMENT, 4);
    gles->api.glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gles->api.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}
