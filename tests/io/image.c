#include "io/support.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tussock/image.h>

enum { WIDTH = 61, HEIGHT = 17, NOISE_SIZE = WIDTH * HEIGHT * 12 };

static _Alignas(float) uint8_t noise[NOISE_SIZE];

static tuss_result save(tuss_output output, uint32_t width, uint32_t height, const void *pixels, const char *path) {
    forget_log();
    return tuss_image_save(&test_host, &(tuss_image){output, width, height, pixels}, path);
}

/* Gives four bytes a pixel, which the next call overwrites. */
static const uint8_t *round_trip(tuss_output output, uint32_t width, uint32_t height, const void *pixels,
                                 png_uint_32 format) {
    static uint8_t decoded[WIDTH * HEIGHT * 4];
    assert_result(save(output, width, height, pixels, "picture.PNG"), TUSS_OK);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, "picture.PNG"));
    assert_true(png.width == width && png.height == height);
    assert_int_equal(png.format, format);
    png.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&png, NULL, decoded, 0, NULL));
    assert_int_equal(count_files("."), 1);
    return decoded;
}

static void colour_is_exact_and_has_alpha_only_if_it_needs_it(void **state) {
    (void)state;
    assert_memory_equal(round_trip(TUSS_OUTPUT_COLOR, WIDTH, HEIGHT, noise, PNG_FORMAT_RGBA), noise,
                        WIDTH * HEIGHT * 4);
    const uint8_t opaque[] = {1, 2, 3, 255, 4, 5, 6, 255};
    assert_memory_equal(round_trip(TUSS_OUTPUT_COLOR, 1, 2, opaque, PNG_FORMAT_RGB), opaque, sizeof opaque);
}

static void depth_darkens_with_distance(void **state) {
    (void)state;
    const uint8_t *grey = round_trip(TUSS_OUTPUT_DEPTH, 5, 1, (const float[]){-2, 1, 10, 0, NAN}, PNG_FORMAT_GRAY);
    assert_values(((uint8_t[]){grey[0], grey[4], grey[8], grey[12], grey[16]}), 0, 255, 143, 32, 0, 0);
    assert_int_equal(round_trip(TUSS_OUTPUT_DEPTH, 2, 1, (const float[]){7, 7}, PNG_FORMAT_GRAY)[0], 255);
    assert_int_equal(round_trip(TUSS_OUTPUT_DEPTH, 1, 1, (const float[]){0}, PNG_FORMAT_GRAY)[0], 0);
}

static void normals_are_colours(void **state) {
    (void)state;
    const uint8_t *colors = round_trip(TUSS_OUTPUT_NORMAL, 2, 1, (const float[]){1, 0, -1, 0, 0, 0}, PNG_FORMAT_RGB);
    assert_values(colors, 0, 255, 128, 0, 255, 0, 0, 0, 255);
}

static void neighbouring_ids_look_different(void **state) {
    (void)state;
    uint32_t ids[WIDTH * HEIGHT];
    for (uint32_t i = 0; i < COUNT_OF(ids); i++)
        ids[i] = i;
    const uint8_t *colors = round_trip(TUSS_OUTPUT_ID, WIDTH, HEIGHT, ids, PNG_FORMAT_RGB);
    assert_values(colors, 0, 0, 0, 0);
    for (size_t i = 1; i < COUNT_OF(ids); i++)
        assert_true(colors[4 * i] >= 48 && abs(colors[4 * i] - colors[4 * i - 4]) > 40);
}

static void arrays_are_exact(void **state) {
    (void)state;
    const struct {
        tuss_output output;
        const char *dictionary;
        size_t pixel_size;
    } cases[] = {
        {TUSS_OUTPUT_COLOR, "{'descr': '|u1', 'fortran_order': False, 'shape': (17, 61, 4), }", 4},
        {TUSS_OUTPUT_DEPTH, "{'descr': '<f4', 'fortran_order': False, 'shape': (17, 61), }", 4},
        {TUSS_OUTPUT_NORMAL, "{'descr': '<f4', 'fortran_order': False, 'shape': (17, 61, 3), }", 12},
        {TUSS_OUTPUT_ID, "{'descr': '<u4', 'fortran_order': False, 'shape': (17, 61), }", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_result(save(cases[i].output, WIDTH, HEIGHT, noise, "array.Npy"), TUSS_OK);
        size_t size;
        uint8_t *bytes = read_file("array.Npy", &size);
        size_t start = 10u + bytes[8] + 256u * bytes[9];
        size_t padding = 10 + strlen(cases[i].dictionary);
        assert_memory_equal(bytes, "\x93NUMPY\x01\x00", 8);
        assert_memory_equal(bytes + 10, cases[i].dictionary, strlen(cases[i].dictionary));
        assert_int_equal(padding + strspn((const char *)bytes + padding, " "), start - 1);
        assert_true(start % 64 == 0 && bytes[start - 1] == '\n');
        assert_int_equal(size - start, WIDTH * HEIGHT * cases[i].pixel_size);
        assert_memory_equal(bytes + start, noise, size - start);
        free(bytes);
    }
}

static void a_file_gets_the_usual_permissions_and_any_legal_name(void **state) {
    (void)state;
    char name[256] = "";
    memset(name, 'a', 251);
    memcpy(name + 251, ".png", 5);
    mode_t before = umask(022);
    assert_result(tuss_image_save(NULL, &(tuss_image){TUSS_OUTPUT_ID, 1, 1, noise}, name), TUSS_OK);
    umask(before);
    struct stat status;
    assert_int_equal(stat(name, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0644);
}

static void a_full_disk_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    write_file("old.png", "old", 3);
    const char *const paths[] = {"old.png", "new.npy"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        limit_file_size(1000);
        tuss_result result = save(TUSS_OUTPUT_COLOR, WIDTH, HEIGHT, noise, paths[i]);
        limit_file_size(0);
        assert_result(result, TUSS_ERROR_FILE);
        assert_logged(TUSS_LOG_ERROR, paths[i]);
    }
    assert_int_equal(count_files("."), 1);
    size_t size;
    free(read_file("old.png", &size));
    assert_int_equal(size, 3);
}

static void bad_requests_are_named_and_leave_nothing(void **state) {
    (void)state;
    const struct {
        tuss_image image;
        const char *path;
        tuss_result result;
        const char *message;
    } cases[] = {
        {{TUSS_OUTPUT_ID, 1, 1, noise}, "a.jpg", TUSS_ERROR_ARGUMENT, "a.jpg: the name ends in neither .png nor .npy"},
        {{TUSS_OUTPUT_ID, 1, 1, noise}, "", TUSS_ERROR_ARGUMENT, "neither"},
        {{TUSS_OUTPUT_ID, 1, 1, NULL}, "a.png", TUSS_ERROR_ARGUMENT, "NULL"},
        {{(tuss_output)9, 1, 1, noise}, "a.png", TUSS_ERROR_ARGUMENT, "the output 9"},
        {{TUSS_OUTPUT_ID, 0, 1, noise}, "a.png", TUSS_ERROR_ARGUMENT, "0 x 1"},
        {{TUSS_OUTPUT_ID, 1, 16385, noise}, "a.npy", TUSS_ERROR_LIMIT, "1 x 16385"},
        {{TUSS_OUTPUT_ID, 1, 1, noise}, "absent/a.png", TUSS_ERROR_FILE, "absent/a.png: cannot be written: No such"},
        {{TUSS_OUTPUT_ID, 1, 1, noise}, "folder.png", TUSS_ERROR_FILE, "Is a directory"},
    };
    assert_int_equal(mkdir("folder.png", 0700), 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        forget_log();
        assert_result(tuss_image_save(&test_host, &cases[i].image, cases[i].path), cases[i].result);
        assert_logged(TUSS_LOG_ERROR, cases[i].message);
    }
    observed.failing_allocation = observed.allocations + 1;
    assert_result(save(TUSS_OUTPUT_ID, 1, 1, noise, "a.png"), TUSS_ERROR_HOST_MEMORY);
    assert_int_equal(count_files("."), 1);
}

int main(void) {
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)next_random(&seed);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(colour_is_exact_and_has_alpha_only_if_it_needs_it),
        SCRATCH_TEST(depth_darkens_with_distance),
        SCRATCH_TEST(normals_are_colours),
        SCRATCH_TEST(neighbouring_ids_look_different),
        SCRATCH_TEST(arrays_are_exact),
        SCRATCH_TEST(a_file_gets_the_usual_permissions_and_any_legal_name),
        SCRATCH_TEST(a_full_disk_leaves_the_old_file_and_nothing_else),
        SCRATCH_TEST(bad_requests_are_named_and_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
