/* Writes small glTF files. Each starts as one scene of one node that shows one triangle, whose corners are the unit
 * points of X, Y and Z (accessors[0], in bufferViews[0]). */
#ifndef TESTS_IO_BUILDER_H
#define TESTS_IO_BUILDER_H

#include "io/recorder.h"

#define GLTF_TEST(function) cmocka_unit_test_setup_teardown(function, builder_enter, builder_leave)
int builder_enter(void **state);
int builder_leave(void **state);

enum { INT8 = 5120, UINT8 = 5121, INT16 = 5122, UINT16 = 5123, UINT32 = 5125, FLOAT = 5126 };

#define PRIMITIVE "meshes.0.primitives.0."

/* In a quaternion, this on an axis and in w is a quarter turn. */
#define HALF_ROOT "0.7071067811865476"

/* Starts again from the triangle. */
void build_triangle(void);

/* Takes edits such as "nodes.0.scale=[1, 2, 3]; nodes.0.name='x'; scene=". Single quotes stand for double ones, what is
 * missing on the way is made, and an empty value removes the member. */
void edit(const char *format, ...) PRINTF_LIKE(1);

/* Each returns the index of what it adds. Nothing is padded, so what follows an odd size is misaligned. */
int add_view(const void *data, size_t size);
int add_accessor(int component, const char *type, const void *data, size_t size);

#define BYTES_OF(Type, ...) (const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__})
#define ADD_FLOATS(type, ...) add_accessor(FLOAT, type, BYTES_OF(float, __VA_ARGS__))

/* The JSON, which the caller frees, and the one buffer. */
char *built_json(void);
const uint8_t *built_binary(size_t *size);

typedef enum Padding { PADDING_SPACES, PADDING_ZEROS, PADDING_UNCOUNTED, PADDING_NONE } Padding;

void save_glb(const char *path, Padding padding);
void save_gltf(const char *path);

/* Saves "model.glb" and records it. The first also asserts that nothing is logged. */
void load_built(void);
tuss_result try_built(void);

/* The call failed with one line that names the file and holds `fragment`, and said nothing else. */
void assert_refused(tuss_result actual, tuss_result expected, const char *fragment);

#endif
