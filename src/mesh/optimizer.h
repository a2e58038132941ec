/* The calls into meshoptimizer that allocate. It does so with `new`, whose exception becomes an error here. */
#ifndef MESH_OPTIMIZER_H
#define MESH_OPTIMIZER_H

#include <meshoptimizer.h>
#include <tussock/base.h>

struct float3;

/* The arrays have the sizes that meshopt_buildMeshlets asks for. */
typedef struct Meshlets {
    size_t most_vertices, most_triangles;
    struct meshopt_Meshlet *list;
    uint32_t *vertices;
    uint8_t *corners;
    size_t count;
} Meshlets;

/* Sets of points, one after another. */
typedef struct PointSets {
    uint32_t *points;
    uint32_t *sizes;          /* one a set */
    struct float3 *positions; /* for each number in `points` */
    size_t point_count, set_count, position_count;
} PointSets;

TUSS_API tuss_result optimizer_order_for_cache(const tuss_host *host, uint32_t *indices, size_t index_count,
                                               size_t vertex_count);

TUSS_API tuss_result optimizer_build_meshlets(const tuss_host *host, const uint32_t *indices, size_t index_count,
                                              const struct float3 *positions, size_t vertex_count, Meshlets *meshlets);

/* Gives each set the number of a group of about `group_size` sets that share many points or lie close. */
TUSS_API tuss_result optimizer_partition(const tuss_host *host, const PointSets *sets, size_t group_size,
                                         uint32_t *groups, size_t *group_count);

#endif
