/* The screen of tiers 2 and 3. The library leaves OpenGL's state as it first was, but for what is bound. */
#include "viewer/screen.h"

#include <tussock/gles.h>

#include <GLES2/gl2ext.h>
#include <GLFW/glfw3.h>
#include <stdlib.h>

#define FOR_EACH_FUNCTION(VISIT)     \
    VISIT(glAttachShader)            \
    VISIT(glBindBuffer)              \
    VISIT(glBindFramebuffer)         \
    VISIT(glBindTexture)             \
    VISIT(glBindVertexArray)         \
    VISIT(glBlendFuncSeparate)       \
    VISIT(glBufferData)              \
    VISIT(glClear)                   \
    VISIT(glClearColor)              \
    VISIT(glCompileShader)           \
    VISIT(glCreateProgram)           \
    VISIT(glCreateShader)            \
    VISIT(glDisable)                 \
    VISIT(glDrawArrays)              \
    VISIT(glEnable)                  \
    VISIT(glEnableVertexAttribArray) \
    VISIT(glGenBuffers)              \
    VISIT(glGenTextures)             \
    VISIT(glGenVertexArrays)         \
    VISIT(glGetUniformLocation)      \
    VISIT(glLinkProgram)             \
    VISIT(glScissor)                 \
    VISIT(glShaderSource)            \
    VISIT(glTexImage2D)              \
    VISIT(glTexParameteri)           \
    VISIT(glUniform2f)               \
    VISIT(glUseProgram)              \
    VISIT(glVertexAttribPointer)     \
    VISIT(glViewport)

/* Its objects go with the window's context. */
typedef struct GlesScreen {
    Screen screen;
#define DECLARE(name) __typeof__ (&(name))(name);
    FOR_EACH_FUNCTION(DECLARE)
#undef DECLARE
    GLuint program, vertex_array, vertices, atlas;
    uint64_t atlas_version;
    tuss_target *target;
    uint32_t width, height; /* of the target */
} GlesScreen;

static const char vertex_source[] =
    "#version 300 es\n"
    "uniform vec2 size;\n"
    "layout(location = 0) in vec4 place_and_uv;\n"
    "layout(location = 1) in vec4 given_color;\n"
    "out vec2 uv;\n"
    "out vec4 tint;\n"
    "void main() {\n"
    "    uv = place_and_uv.zw;\n"
    "    tint = given_color;\n"
    "    gl_Position = vec4((2.0 * place_and_uv.xy / size - 1.0) * vec2(1, -1), 0, 1);\n"
    "}\n";

static const char fragment_source[] = "#version 300 es\n"
                                      "precision highp float;\n"
                                      "uniform sampler2D atlas;\n"
                                      "in vec2 uv;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 color;\n"
                                      "void main() {\n"
                                      "    color = tint * texture(atlas, uv);\n"
                                      "}\n";

static void attach(const GlesScreen *self, GLenum stage, const char *source) {
    GLuint shader = self->glCreateShader(stage);
    self->glShaderSource(shader, 1, &source, NULL);
    self->glCompileShader(shader);
    self->glAttachShader(self->program, shader);
}

static void create_objects(GlesScreen *self) {
    self->program = self->glCreateProgram();
    attach(self, GL_VERTEX_SHADER, vertex_source);
    attach(self, GL_FRAGMENT_SHADER, fragment_source);
    self->glLinkProgram(self->program);

    self->glGenVertexArrays(1, &self->vertex_array);
    self->glGenBuffers(1, &self->vertices);
    self->glBindVertexArray(self->vertex_array);
    self->glBindBuffer(GL_ARRAY_BUFFER, self->vertices);
    self->glEnableVertexAttribArray(0);
    self->glEnableVertexAttribArray(1);
    self->glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(UiVertex), NULL);
    self->glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(UiVertex),
                                (void *)offsetof(UiVertex, color)); /* NOLINT(performance-no-int-to-ptr) */
    self->glBindVertexArray(0);

    self->glGenTextures(1, &self->atlas);
    self->glBindTexture(GL_TEXTURE_2D, self->atlas);
    self->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    self->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static bool draw_view(GlesScreen *self, const ScreenFrame *frame) {
    if (!self->target || self->width != frame->width || self->height != frame->height) {
        tuss_target_destroy(self->target);
        self->target = NULL;
        self->width = frame->width;
        self->height = frame->height;
        if (tuss_gles_create_target(self->screen.device, &(tuss_gles_target_desc){0, frame->width, frame->height},
                                    &self->target) != TUSS_OK)
            return false;
    }
    return tuss_renderer_draw(frame->renderer, &frame->view, 1) == TUSS_OK &&
           tuss_renderer_present(frame->renderer, frame->view, self->target, 0, 0) == TUSS_OK;
}

static void draw_panels(GlesScreen *self, const ScreenFrame *frame) {
    const UiPicture *panels = &frame->panels;
    self->glViewport(0, 0, (GLsizei)frame->width, (GLsizei)frame->height);
    self->glUseProgram(self->program);
    self->glUniform2f(self->glGetUniformLocation(self->program, "size"), (float)frame->width, (float)frame->height);
    self->glBindTexture(GL_TEXTURE_2D, self->atlas);
    if (self->atlas_version != panels->atlas_version)
        self->glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)panels->atlas_width, (GLsizei)panels->atlas_height, 0,
                           GL_RGBA, GL_UNSIGNED_BYTE, panels->atlas);
    self->atlas_version = panels->atlas_version;
    self->glBindVertexArray(self->vertex_array);
    self->glBindBuffer(GL_ARRAY_BUFFER, self->vertices);
    self->glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(panels->vertex_count * sizeof(UiVertex)), panels->vertices,
                       GL_STREAM_DRAW);
    self->glEnable(GL_BLEND);
    self->glEnable(GL_SCISSOR_TEST);
    self->glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (const UiDraw *draw = panels->draws; draw < panels->draws + panels->draw_count; draw++) {
        self->glScissor((GLint)draw->x, (GLint)(frame->height - draw->y - draw->height), (GLsizei)draw->width,
                        (GLsizei)draw->height);
        self->glDrawArrays(GL_TRIANGLES, (GLint)draw->first, (GLsizei)draw->count);
    }
    self->glDisable(GL_BLEND);
    self->glDisable(GL_SCISSOR_TEST);
    self->glBindVertexArray(0);
}

static bool show(Screen *screen, const ScreenFrame *frame) {
    GlesScreen *self = (GlesScreen *)screen;
    if (frame->renderer && !draw_view(self, frame))
        return false;
    self->glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!frame->renderer) {
        self->glClearColor(SCREEN_BACKGROUND);
        self->glClear(GL_COLOR_BUFFER_BIT);
    }
    draw_panels(self, frame);
    glfwSwapBuffers(screen->window);
    return true;
}

static void destroy(Screen *screen) {
    tuss_target_destroy(((GlesScreen *)screen)->target);
    tuss_device_destroy(screen->device);
    free(screen);
}

static void GL_APIENTRY report(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                               const GLchar *message, const void *screen) {
    (void)source;
    (void)id;
    (void)severity;
    (void)length;
    if (type == GL_DEBUG_TYPE_ERROR_KHR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR_KHR)
        console_fail(((const Screen *)screen)->console, "validation: %s", message);
}

static bool validate(const GlesScreen *self) {
    if (!glfwExtensionSupported("GL_KHR_debug"))
        return console_fail(self->screen.console, "--validate needs GL_KHR_debug, which the window's context lacks");
    self->glEnable(GL_DEBUG_OUTPUT_KHR);
    self->glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
    ((PFNGLDEBUGMESSAGECALLBACKKHRPROC)glfwGetProcAddress("glDebugMessageCallbackKHR"))(report, self);
    return true;
}

Screen *screen_open_gles(Console *console, GLFWwindow *window, const tuss_device_desc *desc) {
    GlesScreen *self = calloc(1, sizeof *self);
    if (!self) {
        console_fail(console, "out of memory for the window");
        return NULL;
    }
    self->screen = (Screen){show, destroy, console, window};
#define LOAD(name) self->name = (__typeof__(&(name)))glfwGetProcAddress(#name);
    FOR_EACH_FUNCTION(LOAD)
#undef LOAD
    bool validates = desc->validate || (IS_DEBUG_BUILD && glfwExtensionSupported("GL_KHR_debug"));
    if ((validates && !validate(self)) ||
        tuss_gles_borrow(&(tuss_gles_desc){*desc, glfwGetProcAddress}, &self->screen.device) != TUSS_OK) {
        free(self);
        return NULL;
    }
    create_objects(self);
    return &self->screen;
}
