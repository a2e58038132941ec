/* Triangles as they pass from one stage of preparation to the next. */
#ifndef MESH_SURFACE_H
#define MESH_SURFACE_H

#include "base/array.h"
#include "mesh/mesh.h"

#include <string.h>

#define NONE UINT32_MAX

/* Two vertices are the same when all their bits are. The three of a triangle have the same part. */
typedef struct SurfaceVertex {
    Vertex vertex;
    float4 uvs;
    uint32_t tangent;
    uint32_t color;
    uint32_t part;
    uint32_t point; /* numbers the model's positions, and so connects triangles across seams and hard edges */
    Anchorage anchorage;
} SurfaceVertex;

/* A spot on the source's triangles. Every level is fitted to these and measured by them, so errors do not add up. */
typedef struct Sample {
    float3 position; /* in unit space */
    float3 normal;
    float weight;     /* the area that it stands for */
    float distortion; /* in the level that holds it */
    uint32_t part;
    uint32_t anchors[3]; /* of its triangle's corners, the nearest first */
} Sample;

/* The barycentric weight of a sample's nearest corner. The other two share the rest. */
#define SAMPLE_WEIGHT (2.0f / 3)

typedef struct Surface {
    ARRAY(SurfaceVertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(Sample) samples;         /* by the triangle that they are nearest to; none at full detail */
    ARRAY(uint32_t) sample_starts; /* one a triangle, and one for the end */
} Surface;

/* A run of a surface's triangles. */
typedef struct Stretch {
    const Surface *surface;
    uint32_t first, count;
} Stretch;

/* Finds records by their bits. The records lie in an array of the caller's. */
typedef struct Welder {
    uint32_t *slots;
    size_t mask;
    size_t size; /* of a record, a multiple of 4 */
} Welder;

tuss_result welder_create(const tuss_host *host, size_t most_records, size_t size, Welder *welder);

static inline bool welder_equates(const Welder *welder, const void *a, const void *b) {
    return memcmp(a, b, welder->size) == 0;
}

/* Returns the index of the record that equals `record`. If there is none, it is appended, for which there must be room.
 */
uint32_t welder_add(Welder *welder, void *records, size_t *count, const void *record);

static inline float3 vertex_position(const Vertex *vertex) {
    return make3(vertex->x, vertex->y, vertex->z);
}

static inline VertexExtra vertex_extra(const SurfaceVertex *vertex) {
    return (VertexExtra){vertex->uvs, vertex->tangent, vertex->color, vertex->anchorage.anchor, vertex->anchorage.note};
}

static inline size_t surface_triangle_count(const Surface *surface) {
    return surface->indices.count / 3;
}

static inline uint32_t surface_part(const Surface *surface, size_t triangle) {
    return surface->vertices.data[surface->indices.data[3 * triangle]].part;
}

static inline float3 surface_position(const Surface *surface, size_t corner) {
    return vertex_position(&surface->vertices.data[surface->indices.data[corner]].vertex);
}

/* Triangle i becomes the one that was `order[i]`. */
tuss_result surface_reorder(const tuss_host *host, Surface *surface, const uint32_t *order);

/* Copies the stretches into a zeroed surface, and welds them where they meet. */
tuss_result surface_gather(const tuss_host *host, const Stretch *stretches, size_t count, Surface *surface);

/* Numbers from 0, in the order of first use, the vertices that `indices` name, and rewrites `indices` so. `vertices`
 * gets their old numbers, and their count is returned. `marks` has a 0 for every old number, before and after. */
uint32_t renumber_vertices(uint32_t *indices, size_t count, uint32_t *marks, uint32_t *vertices);

void surface_free(const tuss_host *host, Surface *surface);

#endif
