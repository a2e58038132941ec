/* Dispatches, passes and draws.
 *
 * OpenGL counts rows from the bottom and clip space has y down, so images lie in memory with their top row first, and
 * triangles wind the other way round. */
#include "gpu/gles/context.h"

#include <string.h>

#define SHADER_ACCESS                                                                                    \
    (GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | \
     GL_COMMAND_BARRIER_BIT)

tuss_result gles_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    Gles *gles = gles_enter(device);
    Program *program;
    TRY(gles_use_program(gles, dispatch->shader, NULL, &dispatch->arguments, &program));
    gles_barrier(gles, SHADER_ACCESS);
    if (dispatch->indirect) {
        gles->api.glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gles_buffer_name(dispatch->indirect));
        gles->api.glDispatchComputeIndirect((GLintptr)dispatch->indirect_offset);
    } else {
        gles->api.glDispatchCompute(dispatch->groups[0], MAX(dispatch->groups[1], 1), MAX(dispatch->groups[2], 1));
    }
    gles->unsynchronised = GL_ALL_BARRIER_BITS;
    return TUSS_OK;
}

static tuss_result bind_framebuffer(Gles *gles, const GpuPass *pass) {
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT};
    const GlesApi *api = &gles->api;
    GlesFramebuffer wanted = {.textures = {gles_texture_name(pass->colors[0]), gles_texture_name(pass->colors[1]),
                                           gles_texture_name(pass->depth)}};
    for (size_t i = 0; i < gles->framebuffers.count; i++)
        if (memcmp(gles->framebuffers.data[i].textures, wanted.textures, sizeof wanted.textures) == 0) {
            api->glBindFramebuffer(GL_FRAMEBUFFER, gles->framebuffers.data[i].name);
            return TUSS_OK;
        }
    TRY(ARRAY_RESERVE(&gles->base.host, gles->framebuffers, gles->framebuffers.count + 1));
    api->glGenFramebuffers(1, &wanted.name);
    api->glBindFramebuffer(GL_FRAMEBUFFER, wanted.name);
    for (size_t i = 0; i < COUNT_OF(points); i++)
        api->glFramebufferTexture2D(GL_FRAMEBUFFER, points[i], GL_TEXTURE_2D, wanted.textures[i], 0);
    api->glDrawBuffers((pass->colors[0] != NULL) + (pass->colors[1] != NULL), points);
    gles->framebuffers.data[gles->framebuffers.count++] = wanted;
    return TUSS_OK;
}

void gles_forget_framebuffers(Gles *gles, GLuint texture) {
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
    TRY(bind_framebuffer(gles, pass));
    if (pass->clear && pass->colors[0])
        gles->api.glClearBufferfv(GL_COLOR, 0, pass->clear_color);
    if (pass->clear && pass->colors[1])
        gles->api.glClearBufferuiv(GL_COLOR, 1, (const GLuint[4]){0});
    if (pass->clear && pass->depth)
        gles->api.glClearBufferfv(GL_DEPTH, 0, &(const GLfloat){0});
    gles->discards_depth = pass->discards_depth;
    return TUSS_OK;
}

void gles_pass_end(tuss_device *device) {
    Gles *gles = (Gles *)device;
    if (gles->discards_depth)
        gles->api.glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(const GLenum){GL_DEPTH_ATTACHMENT});
    gles->discards_depth = false;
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

static void set_state(const Gles *gles, const GpuDraw *draw) {
    const GlesApi *api = &gles->api;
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

tuss_result gles_draw(tuss_device *device, const GpuDraw *draw) {
    Gles *gles = (Gles *)device;
    Program *program;
    TRY(gles_use_program(gles, draw->vertex, draw->fragment, &draw->arguments, &program));
    set_state(gles, draw);
    uint32_t first_vector[4];
    memcpy(first_vector, draw->arguments.parameters, sizeof first_vector);
    for (uint32_t i = 0; i < draw->command_count; i++, first_vector[0]++) {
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
