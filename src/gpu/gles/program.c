/* Links a program when a command first needs it, and binds what it sees.
 *
 * ESSL 3.00 cannot number its bindings, so the sampler at binding n is named binding_n. Parameters are the array
 * pushed.words. */
#include "gpu/gles/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void attach(const Gles *gles, GLuint program, GLenum stage, const GpuShader *source, uint32_t variant,
                   char log[512]) {
    char definition[64];
    (void)snprintf(definition, sizeof definition, "\n#define SPIRV_CROSS_CONSTANT_ID_0 %" PRIu32 "u", variant);
    GLint version_length = (GLint)strcspn(source->essl, "\n");
    const GLchar *pieces[] = {source->essl, definition, source->essl + version_length};
    GLuint shader = gles->api.glCreateShader(stage);
    gles->api.glShaderSource(shader, 3, pieces, (const GLint[]){version_length, -1, -1});
    gles->api.glCompileShader(shader);
    if (!log[0])
        gles->api.glGetShaderInfoLog(shader, 512, NULL, log);
    gles->api.glAttachShader(program, shader);
    gles->api.glDeleteShader(shader);
}

static tuss_result link_program(Gles *gles, Program *program) {
    const GlesApi *api = &gles->api;
    char compile_log[512] = "";
    program->name = api->glCreateProgram();
    attach(gles, program->name, program->shaders[1] ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, program->shaders[0],
           program->variant, compile_log);
    if (program->shaders[1])
        attach(gles, program->name, GL_FRAGMENT_SHADER, program->shaders[1], program->variant, compile_log);
    api->glLinkProgram(program->name);
    GLint is_linked = GL_FALSE;
    api->glGetProgramiv(program->name, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char link_log[512] = "";
        api->glGetProgramInfoLog(program->name, sizeof link_log, NULL, link_log);
        api->glDeleteProgram(program->name);
        return FAIL(&gles->base.host, TUSS_ERROR_UNSUPPORTED, "the driver refuses the shader %s: %s %s",
                    program->shaders[0]->name, compile_log, link_log);
    }

    if (gles->base.has_names)
        api->glObjectLabelKHR(GL_PROGRAM_KHR, program->name, -1, program->shaders[program->shaders[1] != NULL]->name);
    api->glUseProgram(program->name);
    gles->program = program->name;
    program->parameter_location = api->glGetUniformLocation(program->name, "pushed.words");
    for (int binding = 0; program->shaders[1] && binding < GPU_MAX_BINDINGS; binding++) {
        char name[24];
        (void)snprintf(name, sizeof name, "binding_%d", binding);
        api->glUniform1i(api->glGetUniformLocation(program->name, name), binding);
    }
    return TUSS_OK;
}

static tuss_result find(Gles *gles, Program wanted, Program **program) {
    for (size_t i = 0; i < gles->programs.count; i++) {
        *program = &gles->programs.data[i];
        if ((*program)->shaders[0] == wanted.shaders[0] && (*program)->shaders[1] == wanted.shaders[1] &&
            (*program)->variant == wanted.variant)
            return TUSS_OK;
    }
    TRY(ARRAY_RESERVE(&gles->base.host, gles->programs, gles->programs.count + 1));
    TRY(link_program(gles, &wanted));
    *program = &gles->programs.data[gles->programs.count++];
    **program = wanted;
    return TUSS_OK;
}

static void bind_slot(Gles *gles, GLuint slot, const GpuBinding *binding) {
    const GlesApi *api = &gles->api;
    GLuint texture = gles_texture_name(binding->texture);
    GLuint sampler = binding->access == GPU_COMPARE ? gles->comparing_sampler : 0;
    bool samples = binding->access == GPU_SAMPLE || binding->access == GPU_COMPARE;
    if (samples && gles->textures[slot] != texture) {
        api->glActiveTexture(GL_TEXTURE0 + slot);
        api->glBindTexture(((const GlesTexture *)binding->texture)->target, texture);
        gles->textures[slot] = texture;
    }
    if (samples && gles->samplers[slot] != sampler) {
        api->glBindSampler(slot, sampler);
        gles->samplers[slot] = sampler;
    }
    if (binding->access == GPU_IMAGE)
        api->glBindImageTexture(slot, texture, 0, GL_FALSE, 0, GL_READ_WRITE,
                                gles_internal_format(binding->texture->desc.format));
    if (binding->buffer)
        api->glBindBufferRange(GL_SHADER_STORAGE_BUFFER, slot, gles_buffer_use(gles, binding->buffer),
                               (GLintptr)binding->range.offset, (GLsizeiptr)gpu_binding_size(&gles->base, binding));
}

/* Sends only as many vectors as reach the last word that has changed. */
void gles_set_parameters(Gles *gles, Program *program, const void *parameters, size_t size) {
    const size_t vector = 4 * sizeof(uint32_t);
    while (size > 0 &&
           memcmp((char *)program->parameters + size - vector, (const char *)parameters + size - vector, vector) == 0)
        size -= vector;
    if (size == 0)
        return;
    memcpy(program->parameters, parameters, size);
    gles->api.glUniform4uiv(program->parameter_location, (GLsizei)(size / vector), program->parameters);
}

tuss_result gles_use_program(Gles *gles, const GpuShader *first, const GpuShader *second, const GpuArguments *arguments,
                             Program **program) {
    TRY(find(gles, (Program){{first, second}, arguments->variant}, program));
    if (gles->program != (*program)->name)
        gles->api.glUseProgram((*program)->name);
    gles->program = (*program)->name;
    for (GLuint slot = 0; slot < GPU_MAX_BINDINGS; slot++)
        bind_slot(gles, slot, &arguments->bindings[slot]);
    gles_set_parameters(gles, *program, arguments->parameters, arguments->parameter_bytes);
    return TUSS_OK;
}
