/* The host's own images, and its conventions. vulkan.h and gles.h make targets. */
#ifndef TUSSOCK_TARGET_H
#define TUSSOCK_TARGET_H

#include <tussock/device.h>

/* A colour image, a depth image or both, which stay the host's. */
typedef struct tuss_target tuss_target;

/* Frames in flight may still use the images. Destroy a target before its device. */
TUSS_API void tuss_target_destroy(tuss_target *target);

#endif
