/* Runs one compute shader on the library's Vulkan device, as a host would. A failure ends the program. */
#ifndef BENCH_HOST_COMPUTE_H
#define BENCH_HOST_COMPUTE_H

#include <tussock/scene.h>
#include <tussock/shader.h>

/* The shader has one storage buffer, at binding 0. */
void host_compute_open(const tuss_device *device, tuss_spirv code, const tuss_buffer *buffer, uint32_t groups);

/* Submits one dispatch, and does not wait. */
void host_compute_run(void);

void host_compute_close(void);

#endif
