/* The renderer in a host's OpenGL ES context, whose state is the worst that it could be. */
#include "support/harness.h"
#include "support/shapes.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>
#include <tussock/gles.h>
#include <tussock/tussock.h>

enum { WIDTH = 40, HEIGHT = 30, UNITS = 22 };

static const GLenum switches[] = {GL_BLEND,        GL_CULL_FACE,    GL_DEPTH_TEST,         GL_POLYGON_OFFSET_FILL,
                                  GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE};

static GLuint framebuffer;

static int create_context(void **state) {
    (void)state;
    EGLDeviceEXT device;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = count > 0 ? eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL) : EGL_NO_DISPLAY;
    if (!eglInitialize(display, NULL, NULL))
        return 1;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return 1;
    GLuint image;
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2 * WIDTH, 2 * HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
    return 0;
}

static void spoil_state(void) {
    static GLuint sampler;
    static GLuint buffer;
    if (!sampler) {
        glGenSamplers(1, &sampler);
        glGenBuffers(1, &buffer);
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        glEnable(switches[i]);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindSampler(unit, sampler);
    }
    glScissor(0, 0, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glDepthRangef(1, 0);
    glCullFace(GL_FRONT_AND_BACK);
    glUseProgram(0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
}

static void assert_initial_state(void) {
    const struct {
        GLenum name;
        GLint value;
    } values[] = {{GL_DEPTH_FUNC, GL_LESS},          {GL_DEPTH_WRITEMASK, GL_TRUE},
                  {GL_ACTIVE_TEXTURE, GL_TEXTURE0},  {GL_VERTEX_ARRAY_BINDING, 0},
                  {GL_PIXEL_PACK_BUFFER_BINDING, 0}, {GL_BLEND_DST_RGB, GL_ZERO},
                  {GL_FRONT_FACE, GL_CCW},           {GL_FRAMEBUFFER_BINDING, (GLint)framebuffer}};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        assert_false(glIsEnabled(switches[i]));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        GLint value;
        glGetIntegerv(values[i].name, &value);
        assert_int_equal(value, values[i].value);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void add_textured_quads(tuss_renderer *renderer, void (*meddle)(void)) {
    const uint8_t corners[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    tuss_material_desc paint = {0};
    tuss_material material;
    meddle();
    assert_ok(
        tuss_texture_create(renderer, &(tuss_texture_desc){corners, 2, 2, .nearest = true}, 1, &paint.maps[0].texture));
    assert_ok(tuss_material_create(renderer, &paint, &material));
    tuss_mesh_desc mesh = shape_describe(shape_quad(), material);
    tuss_instance_desc instances[] = {{placed(vector(0, 0, -8), 4)}, {placed(vector(-1, 1, -6), 1)}};
    meddle();
    assert_ok(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &instances[0].model));
    instances[1].model = instances[0].model;
    assert_ok(tuss_instance_add(tuss_renderer_get_scene(renderer), instances, 0, 2, NULL));
}

/* Presents at the framebuffer's lower right, and checks that against what the renderer itself reads. */
static void draw_picture(int tier, void (*meddle)(void), uint8_t read[HEIGHT][WIDTH][4]) {
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_target *target;
    meddle();
    assert_ok(tuss_gles_borrow(&(tuss_gles_desc){{watched_host, .forces_tier = true, .tier = tier}, eglGetProcAddress},
                               &device));
    assert_ok(tuss_gles_create_target(device, &(tuss_gles_target_desc){framebuffer, 2 * WIDTH, 2 * HEIGHT}, &target));
    assert_ok(tuss_scene_create(device, &scene));
    assert_ok(tuss_renderer_create(scene, NULL, &renderer));
    assert_ok(
        tuss_view_create(scene, &(tuss_view_desc){WIDTH, HEIGHT, .shadows = {.cascades = 1, .distance = 12}}, &view));
    add_textured_quads(renderer, meddle);
    for (int frame = 0; frame < 5; frame++) {
        meddle();
        assert_ok(tuss_renderer_draw(renderer, &view, 1));
    }
    meddle();
    assert_ok(tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, read, 4 * WIDTH * HEIGHT));
    meddle();
    assert_ok(tuss_renderer_present(renderer, view, target, WIDTH, HEIGHT));
    assert_initial_state();

    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    for (int row = 0; row < HEIGHT; row++) {
        uint8_t presented[WIDTH][4];
        glReadPixels(WIDTH, HEIGHT - 1 - row, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, presented);
        assert_memory_equal(presented, read[row], sizeof presented);
    }
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_target_destroy(target);
    tuss_device_destroy(device);
    assert_int_equal(watch.live_blocks, 0);
}

static void leave_state(void) {
}

static void the_hosts_state_changes_nothing(void **state) {
    (void)state;
    static uint8_t pictures[2][HEIGHT][WIDTH][4];
    draw_picture(2, leave_state, pictures[0]);
    assert_true(pictures[0][5][10][0] > 2 * pictures[0][5][10][2]);
    for (int tier = 2; tier < TUSS_TIER_COUNT; tier++) {
        draw_picture(tier, spoil_state, pictures[1]);
        assert_memory_equal(pictures[0], pictures[1], sizeof pictures[0]);
    }
}

static int finishes;

static void GL_APIENTRY count_finish(void) {
    finishes++;
    glFinish();
}

static tuss_gles_function *find_watched(const char *name) {
    return strcmp(name, "glFinish") == 0 ? count_finish : eglGetProcAddress(name);
}

static void growing_geometry_waits_for_nothing(void **state) {
    (void)state;
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    assert_ok(tuss_gles_borrow(&(tuss_gles_desc){{watched_host}, find_watched}, &device));
    assert_ok(tuss_scene_create(device, &scene));
    assert_ok(tuss_renderer_create(scene, NULL, &renderer));
    int growths = 0;
    for (uint32_t cuts = 2; cuts <= 32; cuts *= 2) {
        uint64_t before = tuss_device_get_memory(device).models;
        tuss_mesh_desc mesh = shape_describe(shape_box(cuts), (tuss_material){0});
        assert_ok(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &(tuss_model){0}));
        assert_ok(tuss_scene_commit(scene));
        growths += before > 0 && tuss_device_get_memory(device).models > before;
    }
    assert_true(growths > 0 && finishes == 0);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_device_destroy(device);
}

static void there_must_be_a_context(void **state) {
    (void)state;
    tuss_device *device;
    assert_true(eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    assert_refused(tuss_gles_borrow(&(tuss_gles_desc){{watched_host}, eglGetProcAddress}, &device),
                   TUSS_ERROR_UNSUPPORTED, "context is none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(the_hosts_state_changes_nothing),
        UNIT_TEST(growing_geometry_waits_for_nothing),
        UNIT_TEST(there_must_be_a_context),
    };
    return cmocka_run_group_tests(tests, create_context, NULL);
}
