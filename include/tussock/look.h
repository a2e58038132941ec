/* The user's own vertex, surface and lighting functions. The CMake function tussock_add_look compiles them, with the
 * library's shaders, for every tier and both paths. tussock/look.glsl says what they see. */
#ifndef TUSSOCK_LOOK_H
#define TUSSOCK_LOOK_H

#include <tussock/material.h>
#include <tussock/shader.h>

#define TUSS_LOOK_PARAMETER_LIMIT 4000
#define TUSS_LOOK_TEXTURE_COUNT 2

/* Only tussock_add_look fills one in. It serves the version of the library that it was built with. */
struct tuss_look {
    const char *version;
    bool moves_vertices;
    const tuss_shader *const *shaders;
    size_t shader_count;
};

/* Sets what tuss_parameter(first) and those after it give, from the next frame on. They start as zeros. */
TUSS_API tuss_result tuss_look_set_parameters(tuss_renderer *renderer, size_t first, const float (*parameters)[4],
                                              size_t count);

/* Sets what tuss_texture(index, ...) reads. With the zero id, as at the start, that is white. */
TUSS_API tuss_result tuss_look_set_texture(tuss_renderer *renderer, uint32_t index, tuss_texture texture);

#endif
