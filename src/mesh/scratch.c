#include "mesh/scratch.h"

enum { ALIGNMENT = 16 };

void *scratch_allocate(Scratch *scratch, size_t count, size_t size) {
    void **memory = host_allocate_zeroed(scratch->host, count + DIVIDE_UP(ALIGNMENT, size), size);
    if (!memory)
        return NULL;
    *memory = scratch->newest;
    scratch->newest = memory;
    return (char *)memory + ALIGNMENT;
}

void scratch_free(Scratch *scratch) {
    while (scratch->newest) {
        void **memory = scratch->newest;
        scratch->newest = *memory;
        host_free(scratch->host, memory);
    }
}
