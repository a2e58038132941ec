/* Tussock in a host's OpenGL ES context, and the host's own work in Tussock's. docs/embedding.md says which state the
 * library leaves behind. */
#ifndef TUSSOCK_GLES_H
#define TUSSOCK_GLES_H

#include <tussock/scene.h>
#include <tussock/target.h>

#include <GLES3/gl3.h>

/* Also makes the device's context current. Between frames the host may change the program, and the bindings of buffers,
 * images and textures. The next frame has its own memory barrier. */
TUSS_API tuss_result tuss_gles_get_buffer(tuss_device *device, const tuss_buffer *buffer, GLuint *name);

typedef void tuss_gles_function(void);

typedef struct tuss_gles_desc {
    tuss_device_desc device;                                   /* but for `number` and `validate` */
    tuss_gles_function *(*get_proc_address)(const char *name); /* such as eglGetProcAddress */
} tuss_gles_desc;

/* Uses the current context, of OpenGL ES 3.0 or later. It must be current in every later call too, tuss_device_destroy
 * included, and have no error pending. */
TUSS_API tuss_result tuss_gles_borrow(const tuss_gles_desc *desc, tuss_device **device);

typedef struct tuss_gles_target_desc {
    GLuint framebuffer; /* 0 is the window's */
    uint32_t width, height;
    bool takes_linear;   /* its colour is sRGB or float; any other gets sRGB values */
    bool has_depth;      /* which is to be written */
    bool reversed_depth; /* the near plane is at 1 */
} tuss_gles_target_desc;

TUSS_API tuss_result tuss_gles_create_target(tuss_device *device, const tuss_gles_target_desc *desc,
                                             tuss_target **target);

#endif
