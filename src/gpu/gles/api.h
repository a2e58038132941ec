/* The entry points of EGL and OpenGL ES that the back end uses. They are loaded at run time, so that the library starts
 * on a machine without them. */
#ifndef GPU_GLES_API_H
#define GPU_GLES_API_H

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#define GL_GLES_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>

#include <GLES2/gl2ext.h>

#define FOR_EACH_EGL_FUNCTION(VISIT)                                 \
    VISIT(eglBindAPI, PFNEGLBINDAPIPROC)                             \
    VISIT(eglChooseConfig, PFNEGLCHOOSECONFIGPROC)                   \
    VISIT(eglCreateContext, PFNEGLCREATECONTEXTPROC)                 \
    VISIT(eglDestroyContext, PFNEGLDESTROYCONTEXTPROC)               \
    VISIT(eglGetCurrentContext, PFNEGLGETCURRENTCONTEXTPROC)         \
    VISIT(eglGetDisplay, PFNEGLGETDISPLAYPROC)                       \
    VISIT(eglGetPlatformDisplayEXT, PFNEGLGETPLATFORMDISPLAYEXTPROC) \
    VISIT(eglInitialize, PFNEGLINITIALIZEPROC)                       \
    VISIT(eglMakeCurrent, PFNEGLMAKECURRENTPROC)                     \
    VISIT(eglQueryDevicesEXT, PFNEGLQUERYDEVICESEXTPROC)

#define FOR_EACH_GL_FUNCTION(VISIT)                                                  \
    VISIT(glActiveTexture, PFNGLACTIVETEXTUREPROC)                                   \
    VISIT(glAttachShader, PFNGLATTACHSHADERPROC)                                     \
    VISIT(glBindBuffer, PFNGLBINDBUFFERPROC)                                         \
    VISIT(glBindBufferRange, PFNGLBINDBUFFERRANGEPROC)                               \
    VISIT(glBindFramebuffer, PFNGLBINDFRAMEBUFFERPROC)                               \
    VISIT(glBindImageTexture, PFNGLBINDIMAGETEXTUREPROC)                             \
    VISIT(glBindRenderbuffer, PFNGLBINDRENDERBUFFERPROC)                             \
    VISIT(glBindSampler, PFNGLBINDSAMPLERPROC)                                       \
    VISIT(glBindTexture, PFNGLBINDTEXTUREPROC)                                       \
    VISIT(glBindVertexArray, PFNGLBINDVERTEXARRAYPROC)                               \
    VISIT(glBlendEquation, PFNGLBLENDEQUATIONPROC)                                   \
    VISIT(glBlendFunc, PFNGLBLENDFUNCPROC)                                           \
    VISIT(glBlitFramebuffer, PFNGLBLITFRAMEBUFFERPROC)                               \
    VISIT(glBufferData, PFNGLBUFFERDATAPROC)                                         \
    VISIT(glBufferSubData, PFNGLBUFFERSUBDATAPROC)                                   \
    VISIT(glClearBufferfv, PFNGLCLEARBUFFERFVPROC)                                   \
    VISIT(glClearBufferuiv, PFNGLCLEARBUFFERUIVPROC)                                 \
    VISIT(glClientWaitSync, PFNGLCLIENTWAITSYNCPROC)                                 \
    VISIT(glClipControlEXT, PFNGLCLIPCONTROLEXTPROC)                                 \
    VISIT(glColorMask, PFNGLCOLORMASKPROC)                                           \
    VISIT(glCompileShader, PFNGLCOMPILESHADERPROC)                                   \
    VISIT(glCopyBufferSubData, PFNGLCOPYBUFFERSUBDATAPROC)                           \
    VISIT(glCreateProgram, PFNGLCREATEPROGRAMPROC)                                   \
    VISIT(glCreateShader, PFNGLCREATESHADERPROC)                                     \
    VISIT(glCullFace, PFNGLCULLFACEPROC)                                             \
    VISIT(glObjectLabelKHR, PFNGLOBJECTLABELKHRPROC)                                 \
    VISIT(glPopDebugGroupKHR, PFNGLPOPDEBUGGROUPKHRPROC)                             \
    VISIT(glPushDebugGroupKHR, PFNGLPUSHDEBUGGROUPKHRPROC)                           \
    VISIT(glDebugMessageCallbackKHR, PFNGLDEBUGMESSAGECALLBACKKHRPROC)               \
    VISIT(glDeleteBuffers, PFNGLDELETEBUFFERSPROC)                                   \
    VISIT(glDeleteFramebuffers, PFNGLDELETEFRAMEBUFFERSPROC)                         \
    VISIT(glDeleteProgram, PFNGLDELETEPROGRAMPROC)                                   \
    VISIT(glDeleteQueries, PFNGLDELETEQUERIESPROC)                                   \
    VISIT(glDeleteRenderbuffers, PFNGLDELETERENDERBUFFERSPROC)                       \
    VISIT(glDeleteSamplers, PFNGLDELETESAMPLERSPROC)                                 \
    VISIT(glDeleteShader, PFNGLDELETESHADERPROC)                                     \
    VISIT(glDeleteSync, PFNGLDELETESYNCPROC)                                         \
    VISIT(glDeleteTextures, PFNGLDELETETEXTURESPROC)                                 \
    VISIT(glDeleteVertexArrays, PFNGLDELETEVERTEXARRAYSPROC)                         \
    VISIT(glDepthFunc, PFNGLDEPTHFUNCPROC)                                           \
    VISIT(glDepthMask, PFNGLDEPTHMASKPROC)                                           \
    VISIT(glDepthRangef, PFNGLDEPTHRANGEFPROC)                                       \
    VISIT(glDisable, PFNGLDISABLEPROC)                                               \
    VISIT(glDisableVertexAttribArray, PFNGLDISABLEVERTEXATTRIBARRAYPROC)             \
    VISIT(glDispatchCompute, PFNGLDISPATCHCOMPUTEPROC)                               \
    VISIT(glDispatchComputeIndirect, PFNGLDISPATCHCOMPUTEINDIRECTPROC)               \
    VISIT(glDrawArrays, PFNGLDRAWARRAYSPROC)                                         \
    VISIT(glDrawArraysIndirect, PFNGLDRAWARRAYSINDIRECTPROC)                         \
    VISIT(glDrawArraysInstanced, PFNGLDRAWARRAYSINSTANCEDPROC)                       \
    VISIT(glDrawBuffers, PFNGLDRAWBUFFERSPROC)                                       \
    VISIT(glDrawElementsIndirect, PFNGLDRAWELEMENTSINDIRECTPROC)                     \
    VISIT(glDrawElementsInstanced, PFNGLDRAWELEMENTSINSTANCEDPROC)                   \
    VISIT(glEnable, PFNGLENABLEPROC)                                                 \
    VISIT(glEnableVertexAttribArray, PFNGLENABLEVERTEXATTRIBARRAYPROC)               \
    VISIT(glFenceSync, PFNGLFENCESYNCPROC)                                           \
    VISIT(glFinish, PFNGLFINISHPROC)                                                 \
    VISIT(glFlush, PFNGLFLUSHPROC)                                                   \
    VISIT(glFramebufferRenderbuffer, PFNGLFRAMEBUFFERRENDERBUFFERPROC)               \
    VISIT(glFramebufferTexture2D, PFNGLFRAMEBUFFERTEXTURE2DPROC)                     \
    VISIT(glFrontFace, PFNGLFRONTFACEPROC)                                           \
    VISIT(glGenBuffers, PFNGLGENBUFFERSPROC)                                         \
    VISIT(glGenFramebuffers, PFNGLGENFRAMEBUFFERSPROC)                               \
    VISIT(glGenQueries, PFNGLGENQUERIESPROC)                                         \
    VISIT(glGenRenderbuffers, PFNGLGENRENDERBUFFERSPROC)                             \
    VISIT(glGenSamplers, PFNGLGENSAMPLERSPROC)                                       \
    VISIT(glGenTextures, PFNGLGENTEXTURESPROC)                                       \
    VISIT(glGenVertexArrays, PFNGLGENVERTEXARRAYSPROC)                               \
    VISIT(glGetError, PFNGLGETERRORPROC)                                             \
    VISIT(glGetFloatv, PFNGLGETFLOATVPROC)                                           \
    VISIT(glGetInteger64v, PFNGLGETINTEGER64VPROC)                                   \
    VISIT(glGetIntegerv, PFNGLGETINTEGERVPROC)                                       \
    VISIT(glGetProgramInfoLog, PFNGLGETPROGRAMINFOLOGPROC)                           \
    VISIT(glGetProgramiv, PFNGLGETPROGRAMIVPROC)                                     \
    VISIT(glGetQueryObjectui64vEXT, PFNGLGETQUERYOBJECTUI64VEXTPROC)                 \
    VISIT(glGetQueryivEXT, PFNGLGETQUERYIVEXTPROC)                                   \
    VISIT(glGetShaderInfoLog, PFNGLGETSHADERINFOLOGPROC)                             \
    VISIT(glGetString, PFNGLGETSTRINGPROC)                                           \
    VISIT(glGetStringi, PFNGLGETSTRINGIPROC)                                         \
    VISIT(glGetUniformLocation, PFNGLGETUNIFORMLOCATIONPROC)                         \
    VISIT(glInvalidateFramebuffer, PFNGLINVALIDATEFRAMEBUFFERPROC)                   \
    VISIT(glLinkProgram, PFNGLLINKPROGRAMPROC)                                       \
    VISIT(glMapBufferRange, PFNGLMAPBUFFERRANGEPROC)                                 \
    VISIT(glMemoryBarrier, PFNGLMEMORYBARRIERPROC)                                   \
    VISIT(glPixelStorei, PFNGLPIXELSTOREIPROC)                                       \
    VISIT(glQueryCounterEXT, PFNGLQUERYCOUNTEREXTPROC)                               \
    VISIT(glReadPixels, PFNGLREADPIXELSPROC)                                         \
    VISIT(glRenderbufferStorageMultisample, PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC) \
    VISIT(glSamplerParameteri, PFNGLSAMPLERPARAMETERIPROC)                           \
    VISIT(glShaderSource, PFNGLSHADERSOURCEPROC)                                     \
    VISIT(glTexParameterf, PFNGLTEXPARAMETERFPROC)                                   \
    VISIT(glTexParameteri, PFNGLTEXPARAMETERIPROC)                                   \
    VISIT(glTexStorage2D, PFNGLTEXSTORAGE2DPROC)                                     \
    VISIT(glTexStorage2DMultisample, PFNGLTEXSTORAGE2DMULTISAMPLEPROC)               \
    VISIT(glTexSubImage2D, PFNGLTEXSUBIMAGE2DPROC)                                   \
    VISIT(glUniform1i, PFNGLUNIFORM1IPROC)                                           \
    VISIT(glUniform4uiv, PFNGLUNIFORM4UIVPROC)                                       \
    VISIT(glUnmapBuffer, PFNGLUNMAPBUFFERPROC)                                       \
    VISIT(glUseProgram, PFNGLUSEPROGRAMPROC)                                         \
    VISIT(glVertexAttribIPointer, PFNGLVERTEXATTRIBIPOINTERPROC)                     \
    VISIT(glVertexAttribPointer, PFNGLVERTEXATTRIBPOINTERPROC)                       \
    VISIT(glViewport, PFNGLVIEWPORTPROC)

/* Those of extensions and of ES 3.1 may be called only with their capability. */
typedef struct GlesApi {
#define DECLARE(name, Type) Type name;
    FOR_EACH_EGL_FUNCTION(DECLARE)
    FOR_EACH_GL_FUNCTION(DECLARE)
#undef DECLARE
} GlesApi;

#endif
