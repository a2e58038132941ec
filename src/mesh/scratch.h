/* The short-lived arrays of one job, which are freed together. */
#ifndef MESH_SCRATCH_H
#define MESH_SCRATCH_H

#include "base/host.h"

typedef struct Scratch {
    const tuss_host *host;
    void *newest; /* each allocation starts with a pointer to the one before it */
} Scratch;

/* Points `pointer` at `count` zeroed elements, and evaluates to a tuss_result. */
#define SCRATCH_NEW(scratch, pointer, count) \
    (((pointer) = scratch_allocate(scratch, count, sizeof *(pointer))) ? TUSS_OK : TUSS_ERROR_HOST_MEMORY)

void *scratch_allocate(Scratch *scratch, size_t count, size_t size);
void scratch_free(Scratch *scratch);

#endif
