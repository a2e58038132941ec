/* The whole renderer on a host's Vulkan device. */
#include "embed/host.h"

#include <string.h>

static tuss_renderer *renderer;
static tuss_view *view;

static int finish(void **state) {
    app_wait(&host.app);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    view = NULL;
    renderer = NULL;
    return host_take_back(state);
}

/* A textured box, 10 m away, in the upper left of the picture. */
static void start(bool with_queue, tuss_renderer_desc desc) {
    enum { TEXTURE_SIDE = 600 }; /* it takes several staging buffers */
    host_lend(with_queue, 0);
    desc.still_samples = 3;
    assert_ok(tuss_renderer_create(host.scene, &desc, &renderer));
    uint8_t *texels = memset(scratch(TEXTURE_SIDE * TEXTURE_SIDE, 4), 255, 4 * TEXTURE_SIDE * TEXTURE_SIDE);
    tuss_material_desc paint = {.color = {0.8f, 0.1f, 0.02f, 1}, .unlit = true};
    assert_ok(tuss_texture_create(renderer, &(tuss_texture_desc){texels, TEXTURE_SIDE, TEXTURE_SIDE}, 1,
                                  &paint.maps[0].texture));
    tuss_material material;
    assert_ok(tuss_material_create(renderer, &paint, &material));
    tuss_mesh_desc mesh = shape_describe(shape_box(1), material);
    tuss_instance_desc instance = {placed(vector(-2, 2, -12), 2)};
    assert_ok(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &instance.model));
    assert_ok(tuss_instance_add(host.scene, &instance, 0, 1, NULL));
    assert_ok(tuss_view_create(host.scene, &(tuss_view_desc){WIDTH, HEIGHT}, &view));
}

static Lens present_frames(int count) {
    Lens lens = host_lens(vector(0, 0, 0), false);
    assert_ok(
        tuss_view_set(view, &(tuss_view_desc){WIDTH, HEIGHT, lens.camera, .shadows = {.cascades = 1, .size = 64}}));
    for (int frame = 0; frame < count; frame++) {
        host_begin_frame();
        assert_ok(tuss_renderer_draw(renderer, &view, 1));
        assert_ok(tuss_renderer_present(renderer, view, host.target, 0, 0));
        host_end_frame();
    }
    return lens;
}

/* The host draws a box of its own over the whole picture, from a second scene. */
static void draw_sheet(const Lens *lens, double depth) {
    tuss_scene *scene;
    tuss_culler *culler;
    tuss_view *own;
    tuss_instance_desc sheet = {stretched(vector(0, 0, -depth - 0.01), vector(50, 50, 0.01)), .id = 1};
    const tuss_range_part part = {&(tuss_range){BOX_INDICES, 0, FIRST_BOX_VERTEX}, 1, 0, 255};
    assert_ok(tuss_scene_create(host.device, &scene));
    assert_ok(tuss_culler_create(scene, NULL, &culler));
    assert_ok(
        tuss_culler_add_models(culler, &(tuss_range_model){{{-1, -1, -1}, {1, 1, 1}}, 0, &part, 1}, 1, &sheet.model));
    assert_ok(tuss_instance_add(scene, &sheet, 0, 1, NULL));
    assert_ok(tuss_view_create(scene, &(tuss_view_desc){WIDTH, HEIGHT, lens->camera, TUSS_CULLING_NONE}, &own));

    tuss_draws draws = {0};
    host_begin_frame();
    assert_ok(tuss_culler_early(culler, &(tuss_culler_view){own}, 1));
    assert_true(tuss_culler_next_draws(culler, own, TUSS_PASS_EARLY, 0, &draws));
    host_begin_drawing(lens, false);
    vkCmdSetFrontFace(host.app.commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    assert_ok(tuss_vulkan_draw(host.device, host.layout, 0, &draws));
    vkCmdEndRendering(host.app.commands);
    host_end_frame();
    tuss_view_destroy(own);
    tuss_culler_destroy(culler);
    tuss_scene_destroy(scene);
}

static void check_drawing_on_top(void) {
    enum { BOX_ROW = HEIGHT / 2 - 7, BOX_COLUMN = WIDTH / 2 - 7 };
    static Pixels pixels;
    Lens lens = present_frames(4);
    draw_sheet(&lens, 10.2);
    app_read_colors(&host.app, &host.framebuffer, pixels);
    assert_near(pixels[BOX_ROW][BOX_COLUMN][0], srgb_from_linear(0.8), 1.5);
    assert_near(pixels[BOX_ROW][BOX_COLUMN][1], srgb_from_linear(0.1), 1.5);
    assert_int_equal(pixels[HEIGHT - 1 - BOX_ROW][BOX_COLUMN][1], 255);
    draw_sheet(&lens, 9.8);
    app_read_colors(&host.app, &host.framebuffer, pixels);
    assert_int_equal(pixels[BOX_ROW][BOX_COLUMN][1], 255);
}

static void the_host_draws_among_what_was_presented(void **state) {
    const Framebuffer kinds[] = {
        {.color_format = VK_FORMAT_R8G8B8A8_SRGB, .depth_format = VK_FORMAT_D32_SFLOAT, .reversed_depth = true},
        {.depth_format = VK_FORMAT_D16_UNORM, .samples = VK_SAMPLE_COUNT_4_BIT, .flips_viewport = true},
    };
    for (tuss_path path = TUSS_PATH_AUTO; path <= TUSS_PATH_LISTS; path++) {
        start(false, (tuss_renderer_desc){path, .keeps_depth = true});
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            set_context("path %d, kind %zu", path, i);
            assert_true(host_use(kinds[i]));
            check_drawing_on_top();
        }
        set_context("%s", "");
        assert_int_equal(finish(state), 0);
    }
}

static void with_a_queue_it_reads_between_frames(void **state) {
    (void)state;
    static Pixels read;
    static Pixels presented;
    start(true, (tuss_renderer_desc){TUSS_PATH_LISTS, .data_outputs = true});
    assert_true(host_use((Framebuffer){.depth_format = VK_FORMAT_D32_SFLOAT}));
    present_frames(3);
    assert_ok(tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, read, sizeof read));
    app_read_colors(&host.app, &host.framebuffer, presented);
    assert_memory_equal(read, presented, sizeof read);

    tuss_frame_stats stats;
    assert_true(tuss_renderer_take_stats(renderer, &stats));
    assert_int_equal(stats.visible_instances, 1);
    tuss_verification found;
    assert_ok(tuss_renderer_verify(renderer, &view, 1, &found));
    assert_int_equal(found.different_depths, 0);

    host_begin_frame();
    assert_refused(tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, read, sizeof read), TUSS_ERROR_UNSUPPORTED,
                   "between frames");
    host_end_frame();
}

static void bad_presents_are_refused(void **state) {
    (void)state;
    start(true, (tuss_renderer_desc){TUSS_PATH_LISTS, .plain = true});
    assert_true(host_use((Framebuffer){.depth_format = VK_FORMAT_D32_SFLOAT}));
    assert_refused(tuss_renderer_present(renderer, view, host.target, 0, 0), TUSS_ERROR_ARGUMENT, "last frame");
    assert_ok(tuss_renderer_draw(renderer, &view, 1));
    assert_refused(tuss_renderer_present(renderer, view, NULL, 0, 0), TUSS_ERROR_ARGUMENT, "target");
    assert_refused(tuss_renderer_present(renderer, view, host.target, 0, 1), TUSS_ERROR_ARGUMENT, "does not fit");
    assert_refused(tuss_renderer_present(renderer, view, host.target, 0, 0), TUSS_ERROR_ARGUMENT, "keeps_depth");
}

/* The host's loader, but for a queue that reports the device lost when `is_lost` is set. */
static bool is_lost;

static VKAPI_ATTR VkResult VKAPI_CALL submit_or_fail(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                                                     VkFence fence) {
    return is_lost ? VK_ERROR_DEVICE_LOST : vkQueueSubmit(queue, count, submits, fence);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name) {
    return strcmp(name, "vkQueueSubmit") == 0 ? (PFN_vkVoidFunction)submit_or_fail : vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char *name) {
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)find_for_device
                                                    : vkGetInstanceProcAddr(instance, name);
}

static void a_lost_device_is_an_error_and_can_be_destroyed(void **state) {
    (void)state;
    static Pixels pixels;
    host.lent.handles.get_instance_proc_addr = find_for_instance;
    start(true, (tuss_renderer_desc){TUSS_PATH_LISTS, .plain = true});
    host.lent.handles.get_instance_proc_addr = vkGetInstanceProcAddr;
    assert_ok(tuss_renderer_draw(renderer, &view, 1));
    is_lost = true;
    assert_refused(tuss_renderer_draw(renderer, &view, 1), TUSS_ERROR_DEVICE_LOST, "vkQueueSubmit");
    assert_result(tuss_renderer_draw(renderer, &view, 1), TUSS_ERROR_DEVICE_LOST);
    assert_result(tuss_device_wait(host.device), TUSS_ERROR_DEVICE_LOST);
    assert_int_not_equal(tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, pixels, sizeof pixels), TUSS_OK);
    watch.complaints = 0;
    is_lost = false;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_host_draws_among_what_was_presented, finish),
        cmocka_unit_test_teardown(with_a_queue_it_reads_between_frames, finish),
        cmocka_unit_test_teardown(bad_presents_are_refused, finish),
        cmocka_unit_test_teardown(a_lost_device_is_an_error_and_can_be_destroyed, finish),
    };
    return cmocka_run_group_tests(tests, host_start, host_stop);
}
