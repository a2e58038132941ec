/* Debug names, through GL_KHR_debug. */
#include "gpu/gles/context.h"

void gles_name_object(tuss_device *device, GpuBuffer *buffer, GpuTexture *texture, const char *name) {
    bool is_renderbuffer = texture && ((const GlesTexture *)texture)->target == GL_RENDERBUFFER;
    GLenum kind = buffer ? GL_BUFFER_KHR : is_renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE;
    GpuName spelled = gpu_spell_name(name);
    gles_enter(device)->api.glObjectLabelKHR(kind, buffer ? gles_buffer_name(buffer) : gles_texture_name(texture), -1,
                                             spelled.text);
}

void gles_group_begin(tuss_device *device, GpuName name) {
    gles_enter(device)->api.glPushDebugGroupKHR(GL_DEBUG_SOURCE_THIRD_PARTY_KHR, 0, -1, name.text);
}

void gles_group_end(tuss_device *device) {
    gles_enter(device)->api.glPopDebugGroupKHR();
}
