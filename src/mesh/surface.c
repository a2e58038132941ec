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
        if (welder_equates(welder, (char *)records + welder->slots[slot] * welder->size, record))
            return welder->slots[slot];
    memcpy((char *)records + *count * welder->size, record, welder->size);
    welder->slots[slot] = (uint32_t)(*count)++;
    return welder->slots[slot];
}

static size_t sample_count(Stretch stretch) {
    const uint32_t *starts = stretch.surface->sample_starts.data;
    return starts ? starts[stretch.first + stretch.count] - starts[stretch.first] : 0;
}

static tuss_result reserve_triangles(const tuss_host *host, Surface *surface, size_t triangles, size_t samples) {
    TRY(ARRAY_RESERVE(host, surface->indices, 3 * triangles));
    if (samples == 0)
        return TUSS_OK;
    TRY(ARRAY_RESERVE(host, surface->samples, samples));
    TRY(ARRAY_RESERVE(host, surface->sample_starts, triangles + 1));
    return ARRAY_PUSH(host, surface->sample_starts, 0);
}

/* There is room for them. */
static void append_samples(Surface *surface, Stretch stretch) {
    const uint32_t *starts = stretch.surface->sample_starts.data;
    if (!surface->sample_starts.data)
        return;
    for (uint32_t triangle = stretch.first; triangle < stretch.first + stretch.count; triangle++) {
        for (uint32_t at = starts ? starts[triangle] : 0; starts && at < starts[triangle + 1]; at++)
            surface->samples.data[surface->samples.count++] = stretch.surface->samples.data[at];
        surface->sample_starts.data[surface->sample_starts.count++] = (uint32_t)surface->samples.count;
    }
}

tuss_result surface_reorder(const tuss_host *host, Surface *surface, const uint32_t *order) {
    Surface ordered = {0};
    size_t count = surface_triangle_count(surface);
    tuss_result result = reserve_triangles(host, &ordered, count, surface->samples.count);
    if (result != TUSS_OK) {
        surface_free(host, &ordered);
        return result;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++)
            ordered.indices.data[ordered.indices.count++] = surface->indices.data[3 * (size_t)order[i] + k];
        append_samples(&ordered, (Stretch){surface, order[i], 1});
    }
    ordered.vertices = surface->vertices;
    surface->vertices.data = NULL;
    surface_free(host, surface);
    *surface = ordered;
    return TUSS_OK;
}

static tuss_result append_triangles(const tuss_host *host, Surface *surface, Welder *welder, Stretch stretch) {
    /* Most vertices were seen a few triangles ago, and looking those up is cheaper than hashing them. */
    enum { RECENT = 256 };
    uint32_t recent[RECENT][2];
    memset(recent, 0xff, sizeof recent);
    const uint32_t *indices = stretch.surface->indices.data + 3 * (size_t)stretch.first;
    for (size_t i = 0; i < 3 * (size_t)stretch.count; i++) {
        uint32_t *pair = recent[indices[i] % RECENT];
        if (pair[0] != indices[i]) {
            TRY(ARRAY_RESERVE(host, surface->vertices, surface->vertices.count + 1));
            pair[0] = indices[i];
            pair[1] = welder_add(welder, surface->vertices.data, &surface->vertices.count,
                                 &stretch.surface->vertices.data[indices[i]]);
        }
        surface->indices.data[surface->indices.count++] = pair[1];
    }
    append_samples(surface, stretch);
    return TUSS_OK;
}

tuss_result surface_gather(const tuss_host *host, const Stretch *stretches, size_t count, Surface *surface) {
    size_t triangles = 0;
    size_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        triangles += stretches[i].count;
        samples += sample_count(stretches[i]);
    }
    TRY(reserve_triangles(host, surface, triangles, samples));
    TRY(ARRAY_RESERVE(host, surface->vertices, triangles * 5 / 8));
    Welder welder;
    tuss_result result = welder_create(host, 3 * triangles, sizeof(SurfaceVertex), &welder);
    for (size_t i = 0; i < count && result == TUSS_OK; i++)
        result = append_triangles(host, surface, &welder, stretches[i]);
    host_free(host, welder.slots);
    return result;
}

uint32_t renumber_vertices(uint32_t *indices, size_t count, uint32_t *marks, uint32_t *vertices) {
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (marks[indices[i]] == 0) {
            vertices[vertex_count++] = indices[i];
            marks[indices[i]] = vertex_count;
        }
        indices[i] = marks[indices[i]] - 1;
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        marks[vertices[i]] = 0;
    return vertex_count;
}

void surface_free(const tuss_host *host, Surface *surface) {
    ARRAY_FREE(host, surface->vertices);
    ARRAY_FREE(host, surface->indices);
    ARRAY_FREE(host, surface->samples);
    ARRAY_FREE(host, surface->sample_starts);
}
