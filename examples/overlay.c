/* overlay SCENE.gltf: an OpenGL ES program that lets Tussock draw a scene into its framebuffer, and then draws a green
 * sheet of its own through it, 5 m before the camera. It writes overlay.png. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <tussock/gles.h>
#include <tussock/gltf.h>
#include <tussock/image.h>

enum { WIDTH = 320, HEIGHT = 180 };

#define MUST(call) must((int)(call), #call)

static void must(int result, const char *call) {
    if (result == 0)
        return;
    fprintf(stderr, "%s failed with %d\n", call, result);
    _Exit(EXIT_FAILURE);
}

static void print(void *stream, tuss_log_level level, const char *message) {
    (void)level;
    fprintf(stream, "%s\n", message);
}

/* A program with a window would get its context and framebuffer from GLFW or SDL. */
static void create_context(void) {
    EGLDeviceEXT device;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    MUST(count == 0);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    MUST(!eglInitialize(display, NULL, NULL));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    MUST(!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

static GLuint create_framebuffer(void) {
    const GLenum formats[] = {GL_RGBA8, GL_DEPTH24_STENCIL8};
    const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    GLuint framebuffer;
    GLuint images[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, images);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, images[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[i], WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, images[i]);
    }
    return framebuffer;
}

static GLuint create_sheet_program(void) {
    const char *sources[] = {
        "#version 300 es\n"
        "uniform mat4 clip_from_view;\n"
        "void main() {\n"
        "    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);\n"
        "    gl_Position = clip_from_view * vec4(8.0 * corner.x - 4.0, 0.5 * corner.y - 0.25, -5.0, 1.0);\n"
        "}\n",
        "#version 300 es\n"
        "out mediump vec4 color;\n"
        "void main() { color = vec4(0.0, 1.0, 0.0, 1.0); }\n"};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void save_picture(const tuss_host *host) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int row = 0; row < HEIGHT; row++)
        glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels[row]);
    MUST(glGetError());
    MUST(tuss_image_save(host, &(tuss_image){TUSS_OUTPUT_COLOR, WIDTH, HEIGHT, pixels}, "overlay.png"));
}

int main(int count, char **arguments) {
    /* The program's own camera: at z = 4, with OpenGL's usual projection from 0.1 m to 100 m. */
    const float view_from_world[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -4, 1};
    const float clip_from_view[16] = {2.0f * HEIGHT / WIDTH, 0,  0, 0, 0,           2, 0, 0, 0, 0,
                                      -100.1f / 99.9f,       -1, 0, 0, -20 / 99.9f, 0};
    create_context();
    GLuint framebuffer = create_framebuffer();
    GLuint program = create_sheet_program();

    tuss_host host = {.user = stderr, .log = print};
    tuss_gltf *gltf;
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_target *target;
    tuss_camera camera =
        tuss_camera_from_matrices(view_from_world, clip_from_view, TUSS_CLIP_Y_UP | TUSS_CLIP_SIGNED_DEPTH);
    MUST(tuss_gltf_open(&(tuss_gltf_desc){host, .path = count > 1 ? arguments[1] : "scene.glb"}, &gltf));
    MUST(tuss_gles_borrow(&(tuss_gles_desc){{host}, eglGetProcAddress}, &device));
    MUST(tuss_gles_create_target(device, &(tuss_gles_target_desc){framebuffer, WIDTH, HEIGHT, .has_depth = true},
                                 &target));
    MUST(tuss_scene_create(device, &scene));
    MUST(tuss_renderer_create(scene, &(tuss_renderer_desc){.keeps_depth = true}, &renderer));
    MUST(tuss_gltf_import(gltf, renderer));
    MUST(tuss_view_create(scene, &(tuss_view_desc){WIDTH, HEIGHT, camera}, &view));

    for (int frame = 0; frame < 3; frame++) {
        MUST(tuss_renderer_draw(renderer, &view, 1));
        MUST(tuss_renderer_present(renderer, view, target, 0, 0));

        glEnable(GL_DEPTH_TEST);
        glUseProgram(program);
        glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_view"), 1, GL_FALSE, clip_from_view);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    save_picture(&host);

    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_target_destroy(target);
    tuss_device_destroy(device);
    tuss_gltf_close(gltf);
    return 0;
}
