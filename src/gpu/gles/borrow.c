/* Works in a host's context, and draws into its framebuffers. */
#include "gpu/gles/context.h"

#include <string.h>

static tuss_result examine(const tuss_gles_desc *desc, Gles *gles) {
    gles->base.is_borrowed = true;
    gles_load(&gles->api, desc->get_proc_address);
    const char *version = gles->api.glGetString ? (const char *)gles->api.glGetString(GL_VERSION) : NULL;
    if (!version || strncmp(version, "OpenGL ES ", strlen("OpenGL ES ")) != 0 || version[strlen("OpenGL ES ")] < '3')
        return FAIL(&gles->base.host, TUSS_ERROR_UNSUPPORTED, "the current context is %s, and not OpenGL ES 3",
                    version ? version : "none");
    gles_examine(gles, &gles->base.info);
    return gpu_settle_tier(&desc->device, &gles->base);
}

tuss_result tuss_gles_borrow(const tuss_gles_desc *desc, tuss_device **device) {
    if (!desc || !desc->get_proc_address || !device)
        return FAIL(desc ? &desc->device.host : NULL, TUSS_ERROR_ARGUMENT, "get_proc_address or device is NULL");
    Gles *gles = gles_allocate(&desc->device.host);
    if (!gles)
        return TUSS_ERROR_HOST_MEMORY;
    tuss_result result = examine(desc, gles);
    if (result == TUSS_OK)
        return gpu_start(&desc->device, &gles->base, 0, device);
    tuss_device_destroy(&gles->base);
    return result;
}

static tuss_result wrap(const tuss_target *target, GLuint framebuffer, GpuFormat format, GpuTexture **texture) {
    GlesTexture *self = host_allocate(&target->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (GlesTexture){{{GPU_USAGE_TARGET, format, target->width, target->height, 1}}, framebuffer, GL_FRAMEBUFFER};
    *texture = &self->base;
    return TUSS_OK;
}

tuss_result tuss_gles_create_target(tuss_device *device, const tuss_gles_target_desc *desc, tuss_target **target) {
    TRY(gles_check_device(device, desc && target));
    tuss_target *self;
    TRY(gpu_target_create((tuss_target){device, desc->width, desc->height, 1, .takes_linear = desc->takes_linear,
                                        .reversed_depth = desc->reversed_depth, .is_bottom_up = true},
                          &self));
    tuss_result result = wrap(self, desc->framebuffer, GPU_FORMAT_RGBA8, &self->color);
    if (result == TUSS_OK && desc->has_depth)
        result = wrap(self, desc->framebuffer, GPU_FORMAT_DEPTH32, &self->depth);
    if (result == TUSS_OK)
        *target = self;
    else
        tuss_target_destroy(self);
    return result;
}
