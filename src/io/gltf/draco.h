/* The Draco decoder, for C. Its own memory comes from the C++ allocator. */
#ifndef IO_GLTF_DRACO_H
#define IO_GLTF_DRACO_H

#include <tussock/base.h>

typedef struct DracoMesh DracoMesh;

/* What a stream says of itself. The decoder makes room for that before it reads on. */
typedef struct DracoCounts {
    uint32_t triangles;
    uint32_t vertices;          /* seams may add more, up to three a triangle */
    uint32_t seamed_attributes; /* each has a table of corners */
} DracoCounts;

/* Gives TUSS_ERROR_FORMAT, or TUSS_ERROR_UNSUPPORTED for all but a mesh of the versions 2.0 to 2.2. */
tuss_result draco_read_counts(const uint8_t *data, size_t size, DracoCounts *counts);

/* For a stream whose counts are credible. Gives TUSS_ERROR_FORMAT or TUSS_ERROR_HOST_MEMORY on failure. */
TUSS_API tuss_result draco_decode(const uint8_t *data, size_t size, size_t most_attributes, DracoMesh **mesh);
TUSS_API void draco_free(DracoMesh *mesh);

TUSS_API size_t draco_vertex_count(const DracoMesh *mesh);
TUSS_API size_t draco_triangle_count(const DracoMesh *mesh);
TUSS_API void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices);

/* 0 if the mesh has no attribute with that id. */
TUSS_API uint32_t draco_attribute_width(const DracoMesh *mesh, uint32_t id);

/* Writes `width` floats a vertex, of which those past the attribute's own are 1. Returns false for damaged data. */
TUSS_API bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, bool normalized, uint32_t width, float *values);

#endif
