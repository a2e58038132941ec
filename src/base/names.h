/* Finds a user's word among names, or says which there are. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/host.h"

typedef struct Names {
    const char *kind;  /* singular, such as "clip" */
    const void *first; /* a `const char *`, which may be NULL; the others lie `stride` bytes apart */
    size_t stride, count;
} Names;

/* Logs an error that lists the names. `owner` is what has them. */
void names_refuse(const tuss_host *host, Names names, const char *owner, const char *wanted);

/* A name goes before a number, which counts from 0. */
tuss_result names_find(const tuss_host *host, Names names, const char *owner, const char *wanted, uint32_t *index);

#endif
