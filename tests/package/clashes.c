/* A host with its own VMA, volk, stb_image and meshoptimizer, and with functions named like the library's inner ones.
 */
#include <setjmp.h>
#include <stb_image.h>
#include <stdarg.h>
#include <string.h>
#include <tussock/panorama.h>
#include <tussock/tussock.h>

#include <cmocka.h>

#define assert_ok(call) assert_string_equal(tuss_result_name(call), "TUSS_OK")

static bool open_sky(void *user, const char *path, tuss_file *file) {
    (void)user;
    (void)path;
    static const char sky[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x80\x80\x81\x80\x80\x80\x82";
    *file = (tuss_file){sky, sizeof sky - 1};
    return true;
}

static void test_the_hosts_stb_settings_leave_a_sky_upright(void **state) {
    (void)state;
    stbi_set_flip_vertically_on_load(1);
    tuss_panorama panorama;
    assert_ok(tuss_panorama_load(&(tuss_host){.open_file = open_sky}, "sky.hdr", &panorama));
    assert_true(panorama.pixels[0] == 1 && panorama.pixels[3] == 2);
    tuss_panorama_free(NULL, &panorama);
}

static void test_a_mesh_is_prepared_and_drawn(void **state) {
    (void)state;
    static const float corners[] = {-9, -9, -2, 9, -9, -2, 0, 9, -2};
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_instance_desc instance = {0};
    tuss_mesh_desc mesh = {.positions = {corners}, .vertex_count = 3};
    assert_ok(tuss_device_create(NULL, &device));
    assert_ok(tuss_scene_create(device, &scene));
    assert_ok(tuss_renderer_create(
        scene, &(tuss_renderer_desc){.path = TUSS_PATH_LISTS, .plain = true, .data_outputs = true}, &renderer));
    assert_ok(tuss_model_create(renderer, &(tuss_model_desc){.meshes = &mesh, .mesh_count = 1}, 1, &instance.model));
    assert_ok(tuss_instance_add(scene, &instance, 0, 1, NULL));
    assert_ok(tuss_view_create(scene, &(tuss_view_desc){1, 1}, &view));
    assert_ok(tuss_renderer_draw(renderer, &view, 1));
    uint32_t id = 0;
    assert_ok(tuss_renderer_read(renderer, view, TUSS_OUTPUT_ID, &id, sizeof id));
    assert_int_equal(id, 1);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_hosts_stb_settings_leave_a_sky_upright),
        cmocka_unit_test(test_a_mesh_is_prepared_and_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
