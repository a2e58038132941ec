/* Dispatches, passes and draws.
 *
 * OpenGL counts rows from the bottom and clip space has y down, so images lie in memory with their top row first, and
 * triangles wind the other way round. */
#include "gpu/gles/context.h"

#include "base/bits.h"

#include <string.h>

#define SHADER_ACCESS                                                                                    \
    (GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | \
     GL_COMMAND_BARRIER_BIT)

tuss_result gles_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    Gles *gles = gles_enter(device);
    Program *program;
    gles_begin_command(gles, false);
    TRY(gles_use_program(gles, dispatch->shader, NULL, &dispatch->arguments, &program));
    /* Even with no write to wait for: its own writes may otherwise overtake the reads of earlier draws and copies. */
    gles->api.glMemoryBarrier(SHADER_ACCESS);
    if (dispatch->indirect) {
        gles->api.glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gles_buffer_name(dispatch->indirect));
        gles->api.glDispatchComputeIndirect((GLintptr)dispatch->indirect_offset);
    } else {
        gles->api.glDispatchCompute(dispatch->groups[0], MAX(dispatch->groups[1], 1), MAX(dispatch->groups[2], 1));
    }
    gles->unsynchronised = GL_ALL_BARRIER_BITS;
    gles_end_command(gles);
    return TUSS_OK;
}

static void attach(const Gles *gles, GLenum point, const GlesTexture *texture) {
    if (texture && texture->target == GL_RENDERBUFFER)
        gles->api.glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, texture->name);
    else if (texture)
        gles->api.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, texture->target, texture->name, 0);
}

static tuss_result bind_framebuffer(Gles *gles, GLenum target, const GpuPass *pass) {
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT};
    const GlesApi *api = &gles->api;
    const GlesTexture *first = (const GlesTexture *)pass->colors[0];
    if (first && first->target == GL_FRAMEBUFFER) {
        api->glBindFramebuffer(target, first->name);
        return TUSS_OK;
    }
    GlesFramebuffer wanted = {.textures = {pass->colors[0], pass->colors[1], pass->depth}};
    for (size_t i = 0; i < gles->framebuffers.count; i++)
        if (memcmp(gles->framebuffers.data[i].textures, wanted.textures, sizeof wanted.textures) == 0) {
            api->glBindFramebuffer(target, gles->framebuffers.data[i].name);
            return TUSS_OK;
        }
    TRY(ARRAY_RESERVE(&gles->base.host, gles->framebuffers, gles->framebuffers.count + 1));
    api->glGenFramebuffers(1, &wanted.name);
    api->glBindFramebuffer(target, wanted.name);
    for (size_t i = 0; i < COUNT_OF(points); i++)
        attach(gles, points[i], (const GlesTexture *)wanted.textures[i]);
    api->glDrawBuffers((pass->colors[0] != NULL) + (pass->colors[1] != NULL), points);
    gles->framebuffers.data[gles->framebuffers.count++] = wanted;
    return TUSS_OK;
}

void gles_forget_framebuffers(Gles *gles, const GpuTexture *texture) {
    for (size_t i = gles->framebuffers.count; i-- > 0;) {
        GlesFramebuffer *framebuffer = &gles->framebuffers.data[i];
        if (framebuffer->textures[0] == texture || framebuffer->textures[1] == texture ||
            framebuffer->textures[2] == texture) {
            gles->api.glDeleteFramebuffers(1, &framebuffer->name);
            *framebuffer = gles->framebuffers.data[--gles->framebuffers.count];
        }
    }
}

tuss_result gles_pass_begin(tuss_device *device, const GpuPass *pass) {
    Gles *gles = gles_enter(device);
    gles_barrier(gles, SHADER_ACCESS);
    gles_begin_command(gles, true);
    TRY(bind_framebuffer(gles, GL_FRAMEBUFFER, pass));
    if (pass->clear && pass->colors[0])
        gles->api.glClearBufferfv(GL_COLOR, 0, pass->clear_color);
    if (pass->clear && pass->colors[1])
        gles->api.glClearBufferuiv(GL_COLOR, 1, (const GLuint[4]){0});
    if (pass->clear && pass->depth)
        gles->api.glClearBufferfv(GL_DEPTH, 0, &(const GLfloat){0});
    gles->pass = *pass;
    return TUSS_OK;
}

tuss_result gles_resolve(Gles *gles, const GpuPass *target) {
    const GpuTextureDesc *desc = &(target->depth ? target->depth : target->colors[0])->desc;
    GLint width = (GLint)desc->width;
    GLint height = (GLint)desc->height;
    TRY(bind_framebuffer(gles, GL_DRAW_FRAMEBUFFER, target));
    gles->api.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                                target->depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return TUSS_OK;
}

void gles_pass_end(tuss_device *device) {
    Gles *gles = (Gles *)device;
    if (gles->pass.discards_depth)
        gles->api.glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(const GLenum){GL_DEPTH_ATTACHMENT});
    if (gles->pass.resolved && device->failure == TUSS_OK)
        device->failure = gles_resolve(gles, &(GpuPass){.colors = {gles->pass.resolved}});
    gles->pass = (GpuPass){0};
    gles_end_command(gles);
}

/* ES 3.0 has no base vertex, so the attributes are moved instead. */
static void point_attributes(const Gles *gles, const GpuVertexLayout *layout, int32_t first_vertex) {
    for (GLuint i = 0; i < GPU_MAX_ATTRIBUTES && layout->attributes[i].format; i++) {
        GpuFormat format = layout->attributes[i].format;
        GLint size = (GLint)gpu_format_size(format) / 4;
        const void *offset = gles_offset((uint64_t)first_vertex * layout->stride + layout->attributes[i].offset);
        if (format == GPU_FORMAT_RGBA32_FLOAT)
            gles->api.glVertexAttribPointer(i, size, GL_FLOAT, GL_FALSE, (GLsizei)layout->stride, offset);
        else
            gles->api.glVertexAttribIPointer(i, size, GL_UNSIGNED_INT, (GLsizei)layout->stride, offset);
    }
}

static void set_state(Gles *gles, const GpuDraw *draw) {
    const GlesApi *api = &gles->api;
    gles_set_modes(gles, draw->depth, draw->color);
    GpuRect viewport = draw->viewport;
    api->glViewport((GLint)viewport.x, (GLint)viewport.y, (GLsizei)viewport.width, (GLsizei)viewport.height);
    (draw->two_sided ? api->glDisable : api->glEnable)(GL_CULL_FACE);
    api->glFrontFace(draw->clockwise ? GL_CCW : GL_CW);
    api->glBindBuffer(GL_ARRAY_BUFFER, gles_buffer_name(draw->vertices));
    api->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gles_buffer_name(draw->indices));
    for (GLuint i = 0; i < GPU_MAX_ATTRIBUTES; i++)
        (draw->layout->attributes[i].format ? api->glEnableVertexAttribArray : api->glDisableVertexAttribArray)(i);
    if (!draw->cpu_commands) {
        point_attributes(gles, draw->layout, 0);
        api->glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gles_buffer_name(draw->commands));
    }
}

static void draw_vertices(Gles *gles, const GpuDraw *draw) {
    const GpuDrawCommand *command = draw->cpu_commands;
    gles->base.counters.draw_calls++;
    if (command)
        gles->api.glDrawArraysInstanced(GL_TRIANGLES, 0, (GLsizei)command->index_count,
                                        (GLsizei)command->instance_count);
    else
        gles->api.glDrawArraysIndirect(GL_TRIANGLES, gles_offset(draw->command_offset));
}

static uint32_t find_needed(const GpuDraw *draw, uint32_t command) {
    size_t first = draw->first_needed;
    return draw->needed
               ? (uint32_t)(bits_find(draw->needed, first + command, first + draw->command_count, true) - first)
               : command;
}

tuss_result gles_draw(tuss_device *device, const GpuDraw *draw) {
    Gles *gles = (Gles *)device;
    Program *program;
    TRY(gles_use_program(gles, draw->vertex, draw->fragment, &draw->arguments, &program));
    set_state(gles, draw);
    if (!draw->indices) {
        draw_vertices(gles, draw);
        return TUSS_OK;
    }
    uint32_t first_vector[4];
    memcpy(first_vector, draw->arguments.parameters, sizeof first_vector);
    const uint32_t first_word = first_vector[0];
    for (uint32_t i = 0; (i = find_needed(draw, i)) < draw->command_count; i++) {
        first_vector[0] = first_word + i;
        const GpuDrawCommand *command = draw->cpu_commands ? &draw->cpu_commands[i] : NULL;
        if (command && command->instance_count == 0)
            continue;
        gles_set_parameters(gles, program, first_vector, sizeof first_vector);
        device->counters.draw_calls++;
        if (!command) {
            gles->api.glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                             gles_offset(draw->command_offset + i * sizeof(GpuDrawCommand)));
            continue;
        }
        point_attributes(gles, draw->layout, command->first_vertex);
        gles->api.glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)command->index_count, GL_UNSIGNED_INT,
                                          gles_offset(command->first_index * sizeof(uint32_t)),
                                          (GLsizei)command->instance_count);
    }
    return TUSS_OK;
}
