#include "support/host_shader.h"

#include "base/platform.h"
#include "host_compute.h"

#include <EGL/egl.h>
#include <GLES3/gl31.h>
#include <tussock/gles.h>

#define GL(Type, name) ((Type)gles.find(#name))

static struct {
    PFNEGLGETPROCADDRESSPROC find;
    const tuss_buffer *buffer;
    GLuint program, groups;
} gles;

static bool is_on_vulkan(void) {
    return tuss_device_get_info(stage.device)->tier < 2;
}

static GLuint enter_gles(void) {
    GLuint name;
    assert_ok(tuss_gles_get_buffer(stage.device, gles.buffer, &name));
    return name;
}

void host_shader_open(const GpuShader *shader, const tuss_buffer *buffer, uint32_t groups) {
    if (is_on_vulkan()) {
        host_compute_open(stage.device, shader->portable_spirv, buffer, groups);
        return;
    }
    gles.find = (PFNEGLGETPROCADDRESSPROC)platform_find_function("EGL", 1, "eglGetProcAddress");
    gles.buffer = buffer;
    gles.groups = groups;
    enter_gles();
    gles.program = GL(PFNGLCREATESHADERPROGRAMVPROC, glCreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &shader->essl);
}

void host_shader_run(void) {
    if (is_on_vulkan()) {
        host_compute_run();
        return;
    }
    GLuint name = enter_gles();
    GL(PFNGLUSEPROGRAMPROC, glUseProgram)(gles.program);
    GL(PFNGLBINDBUFFERBASEPROC, glBindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, name);
    GL(PFNGLMEMORYBARRIERPROC, glMemoryBarrier)(GL_SHADER_STORAGE_BARRIER_BIT);
    GL(PFNGLDISPATCHCOMPUTEPROC, glDispatchCompute)(gles.groups, 1, 1);
}

void host_shader_close(void) {
    if (is_on_vulkan()) {
        host_compute_close();
        return;
    }
    enter_gles();
    GL(PFNGLDELETEPROGRAMPROC, glDeleteProgram)(gles.program);
}
