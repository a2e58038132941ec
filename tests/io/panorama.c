/* Radiance and OpenEXR panoramas. */
#include "io/encoders.h"
#include "io/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/panorama.h>

enum { WIDTH = 8, HEIGHT = 4, PIXELS = WIDTH * HEIGHT };

/* Red counts the columns and green the rows, from 1, and blue is 100. */
static void assert_pattern(const char *path) {
    tuss_panorama panorama;
    keep_seed_of_maps(path);
    assert_result(tuss_panorama_load(&test_host, path, &panorama), TUSS_OK);
    assert_quiet();
    assert_true(panorama.width == WIDTH && panorama.height == HEIGHT);
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            assert_values(panorama.pixels + 3 * (size_t)(row * WIDTH + column), 0, column + 1, row + 1, 100);
    tuss_panorama_free(&test_host, &panorama);
    assert_null(panorama.pixels);
}

/* With an exponent of 136, a byte is its own value. Returns the size. */
static size_t encode_radiance(uint8_t *bytes, bool has_runs) {
    uint8_t *next =
        bytes + snprintf((char *)bytes, 100, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    for (uint8_t row = 1; row <= (uint8_t)HEIGHT; row++) {
        const uint8_t runs[] = {2, 2, 0, WIDTH,       WIDTH, 1,           2,   3,           4,  5,
                                6, 7, 8, 128 + WIDTH, row,   128 + WIDTH, 100, 128 + WIDTH, 136};
        if (has_runs)
            next = (uint8_t *)memcpy(next, runs, sizeof runs) + sizeof runs;
        for (int column = 1; column <= WIDTH && !has_runs; column++)
            next = (uint8_t *)memcpy(next, (const uint8_t[]){(uint8_t)column, row, 100, 136}, 4) + 4;
    }
    return (size_t)(next - bytes);
}

static void assert_bytes_refused(const void *bytes, size_t size, tuss_result result, const char *fragment) {
    write_file("bad.hdr", bytes, size);
    assert_result(tuss_panorama_load(&test_host, "bad.hdr", &(tuss_panorama){0}), result);
    assert_logged(TUSS_LOG_ERROR, fragment);
    forget_log();
}

static void radiance_files_are_read_whole_or_refused(void **state) {
    (void)state;
    for (int has_runs = 0; has_runs < 2; has_runs++) {
        uint8_t bytes[400];
        size_t size = encode_radiance(bytes, has_runs);
        write_file("sky.hdr", bytes, size);
        assert_pattern("sky.hdr");
        while (size-- > 0)
            assert_bytes_refused(bytes, size, TUSS_ERROR_FORMAT, "bad.hdr");
    }
}

static void save_exr(ExrForm form) {
    float values[PIXELS][3];
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            memcpy(values[row * WIDTH + column], (const float[]){(float)column + 1, (float)row + 1, 100},
                   sizeof *values);
    write_exr("sky.exr", form, values[0]);
}

static void exr_files_are_read_in_either_order_of_rows(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        save_exr((ExrForm){WIDTH, HEIGHT, "RGB", .compression = i, .is_half = i % 2, .is_bottom_up = i / 2});
        assert_pattern("sky.exr");
    }
    size_t size;
    uint8_t *bytes = read_file("sky.exr", &size);
    assert_bytes_refused(bytes, size - 20, TUSS_ERROR_FORMAT, "bad.hdr");
    assert_bytes_refused(bytes, 40, TUSS_ERROR_FORMAT, "bad.hdr");
    free(bytes);
}

static void a_grey_exr_fills_all_colours(void **state) {
    (void)state;
    write_exr("sky.exr", (ExrForm){2, 1, "AY"}, (const float[]){1, 5, 1, 7e5f});
    tuss_panorama panorama;
    assert_result(tuss_panorama_load(&test_host, "sky.exr", &panorama), TUSS_OK);
    assert_values(panorama.pixels, 0, 5, 5, 5, 7e5, 7e5, 7e5);
    tuss_panorama_free(&test_host, &panorama);
}

static void other_files_are_refused_by_their_cause(void **state) {
    (void)state;
    const char huge[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 50000 +X 100000\n";
    const char hollow[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n";
    assert_bytes_refused(huge, sizeof huge, TUSS_ERROR_LIMIT, "100000x50000");
    assert_bytes_refused(hollow, sizeof hollow, TUSS_ERROR_FORMAT, "truncated");
    assert_bytes_refused("\x89PNG\r\n\x1a\n....", 12, TUSS_ERROR_FORMAT, "neither");
    assert_result(tuss_panorama_load(&test_host, "absent.hdr", &(tuss_panorama){0}), TUSS_ERROR_FILE);
    assert_logged(TUSS_LOG_ERROR, "absent.hdr");
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(radiance_files_are_read_whole_or_refused),
                                       SCRATCH_TEST(exr_files_are_read_in_either_order_of_rows),
                                       SCRATCH_TEST(a_grey_exr_fills_all_colours),
                                       SCRATCH_TEST(other_files_are_refused_by_their_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
