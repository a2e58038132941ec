/* Runs a compute shader on the stage's device as a host would, through vulkan.h or gles.h. */
#ifndef TESTS_SUPPORT_HOST_SHADER_H
#define TESTS_SUPPORT_HOST_SHADER_H

#include "gpu/gpu.h"
#include "support/fixture.h"

/* The shader is PORTABLE, and has one storage buffer, at binding 0. */
void host_shader_open(const GpuShader *shader, const tuss_buffer *buffer, uint32_t groups);

/* Submits one dispatch, and does not wait. */
void host_shader_run(void);

void host_shader_close(void);

#endif
