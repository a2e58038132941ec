/* Runs programs as a user would, in a scratch folder, and reads what they leave there. */
#ifndef TESTS_TOOL_SUPPORT_H
#define TESTS_TOOL_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each test gets an empty working folder that holds scene.gltf; see write_scene. */
int enter_folder(void **state);
int leave_folder(void **state);
#define TOOL_TEST(function) cmocka_unit_test_setup_teardown(function, enter_folder, leave_folder)

typedef struct Run {
    int status;
    char out[16384], error[16384];
} Run;

/* Runs a shell command, in which $BUILD is the folder two above this program and `tussock` is the tool in it. The
 * result lasts until the next call. */
const Run *shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Before a command, these hide the drivers of one API. */
#define NO_VULKAN "VK_DRIVER_FILES=absent.json VK_ADD_DRIVER_FILES= "
#define NO_GLES "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json "

void assert_status(const Run *run, int status);
void assert_contains(const char *text, const char *part);

/* The status, nothing on standard output, and one line on standard error that has `part` in it. */
void assert_refused(const Run *run, int status, const char *part);

/* The one object that a command printed. It lasts until the next call. */
json_t *parse_report(const Run *run);

/* A member that must be a number. `path` is its key, or "key.key". */
double number_at(const json_t *object, const char *path);
void assert_near(double value, double expected, double tolerance);
void assert_text_at(const json_t *object, const char *key, const char *expected);

bool exists(const char *path);

/* Skips the test unless $TUSSOCK_TEST_DATA holds that folder, or fails it if $CI is set. */
void need_data(const char *name);

/* Writes scene.gltf and scene.bin, with every length multiplied by `scale`. Its three squares face +Z:
 *
 *     id 1: 2 m wide at the origin      id 2: 0.5 m wide at (0, 0, -3)      id 3: 1 m wide at (5, 2.5, -1)
 *
 * The camera "eye" sees 90 degrees, from z = 4 + the frame's number, in frames 0 to 6. The orthographic camera "flat"
 * sees 8 m from z = 6. A second scene, "bare", has the first square and no camera. */
void write_scene(double scale, bool is_animated);

/* Single quotes become double ones. */
void write_text(const char *path, const char *text);

/* Asserts the type and shape of a .npy file, such as "<f4" and "(32, 64)", and that it holds `size` bytes of values. */
void read_array(const char *path, const char *type, const char *shape, void *values, size_t size);

/* Asserts the size of a .png file, and reads 4 bytes a pixel. */
void read_picture(const char *path, uint32_t width, uint32_t height, void *pixels);

#endif
