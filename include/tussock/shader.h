/* A compiled shader, as the build embeds it. */
#ifndef TUSSOCK_SHADER_H
#define TUSSOCK_SHADER_H

#include <tussock/base.h>

typedef struct tuss_spirv {
    const uint32_t *words;
    size_t bytes;
} tuss_spirv;

typedef struct tuss_shader {
    const char *name;
    tuss_spirv spirv;
    tuss_spirv portable_spirv; /* this and `essl` only if it runs on every tier */
    const char *essl;
} tuss_shader;

#endif
