/* The OpenGL ES objects behind a device of tier 2, for a host that runs compute shaders of its own in its context. */
#ifndef TUSSOCK_GLES_H
#define TUSSOCK_GLES_H

#include <tussock/scene.h>

#include <GLES3/gl3.h>

/* Also makes the device's context current. Between frames the host may change the program, and the bindings of buffers,
 * images and textures. The next frame has its own memory barrier. */
TUSS_API tuss_result tuss_gles_get_buffer(tuss_device *device, const tuss_buffer *buffer, GLuint *name);

#endif
