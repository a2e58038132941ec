/* The examples that embed the library, run as their users would. */
#include "tool/support.h"

#include <stdlib.h>

#define EXAMPLES "\"$BUILD/examples\"/"

static void the_engines_picture_is_the_same_with_gpu_culling(void **state) {
    (void)state;
    const Run *run = shell(EXAMPLES "engine --small --validate --full-detail && mv engine.ppm own.ppm");
    assert_status(run, 0);
    assert_contains(run->out, "ms a frame");
    assert_status(shell(EXAMPLES "engine --small --validate --full-detail --tussock && cmp own.ppm engine.ppm"), 0);
    assert_status(shell("test \"$(tail -c 43200 engine.ppm | od -An -v -tx1 -w3 | sort -u | wc -l)\" -gt 20"), 0);
}

static void the_engine_links_neither_the_renderer_nor_a_file_format(void **state) {
    (void)state;
    const Run *run = shell("nm " EXAMPLES "engine | grep -o ' tuss_[a-z]*' | sort -u");
    assert_contains(run->out, "tuss_culler");
    assert_status(shell("nm " EXAMPLES "engine | grep -E ' (tuss_(renderer|gltf|model)_|png_|jpeg_)'"), 1);
}

/* The scene's quad is 4 m from the camera, in front of the sheet. */
static void the_overlay_draws_among_the_scene(void **state) {
    (void)state;
    static uint8_t pixels[180][320][4];
    const char *versions[] = {"3.0", "3.1"};
    for (size_t i = 0; i < 2; i++) {
        assert_status(shell("MESA_DEBUG=1 MESA_GLES_VERSION_OVERRIDE=%s " EXAMPLES "overlay scene.gltf", versions[i]),
                      0);
        read_picture("overlay.png", 320, 180, pixels);
        assert_true(pixels[90][160][0] > 2 * pixels[90][160][1]);
        assert_memory_equal(pixels[90][60], ((uint8_t[]){0, 255, 0}), 3);
        assert_true(pixels[10][10][2] > pixels[10][10][0]);
    }
}

static void the_toon_look_has_flat_bands(void **state) {
    (void)state;
    static uint8_t pixels[360][640][4];
    assert_status(shell(EXAMPLES "toon scene.gltf"), 0);
    read_picture("toon.png", 640, 360, pixels);
    size_t red = 0;
    size_t fogged = 0;
    for (size_t row = 0; row < 360; row++)
        for (size_t column = 0; column < 640; column++) {
            const uint8_t *pixel = pixels[row][column];
            red += pixel[0] > 2 * pixel[2];
            fogged += pixel[2] > pixel[0] && pixel[2] < 90;
        }
    assert_true(red > 100 && fogged > 100);
}

static void the_code_of_the_manual_does_what_it_says(void **state) {
    (void)state;
    assert_status(shell(EXAMPLES "manual"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(the_code_of_the_manual_does_what_it_says),
        TOOL_TEST(the_engines_picture_is_the_same_with_gpu_culling),
        TOOL_TEST(the_engine_links_neither_the_renderer_nor_a_file_format),
        TOOL_TEST(the_overlay_draws_among_the_scene),
        TOOL_TEST(the_toon_look_has_flat_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
