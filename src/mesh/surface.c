#include "mesh/surface.h"

#include <string.h>

tuss_result welder_create(const tuss_host *host, size_t most_records, size_t size, Welder *welder) {
    size_t slot_count = 16;
    while (slot_count < most_records + most_records / 2)
        slot_count *= 2;
    *welder = (Welder){host_allocate(host, slot_count, sizeof(uint32_t)), slot_count - 1, size};
    if (!welder->slots)
        return TUSS_ERROR_HOST_MEMORY;
    memset(welder->slots, 0xff, slot_count * sizeof(uint32_t));
    return TUSS_OK;
}

uint32_t welder_add(Welder *welder, void *records, size_t *count, const void *record) {
    uint64_t hash = 0;
    for (size_t offset = 0; offset < welder->size; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)record + offset, sizeof word);
        hash = (hash + word) * 0x9e3779b97f4a7c15u;
    }
    size_t slot = (size_t)((hash ^ hash >> 29) * 0x9e3779b97f4a7c15u >> 32) & welder->mask;
    for (; welder->slots[slot] != NONE; slot = (slot + 1) & welder->mask)
        if (memcmp((char *)records + welder->slots[slot] * welder->size, record, welder->size) == 0)
            return welder->slots[slot];
    memcpy((char *)records + *count * welder->size, record, welder->size);
    welder->slots[slot] = (uint32_t)(*count)++;
    return welder->slots[slot];
}

void surface_free(const tuss_host *host, Surface *surface) {
    ARRAY_FREE(host, surface->vertices);
    ARRAY_FREE(host, surface->indices);
    ARRAY_FREE(host, surface->samples);
    ARRAY_FREE(host, surface->sample_starts);
}
