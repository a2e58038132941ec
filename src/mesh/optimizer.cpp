#include "mesh/optimizer.h"

#include <new>

extern "C" {
#include "base/host.h"
}

namespace {

constexpr size_t position_size = 3 * sizeof(float);

template <typename Call> tuss_result guarded(const tuss_host *host, Call call) {
    try {
        call();
        return TUSS_OK;
    } catch (const std::bad_alloc &) {
        return FAIL(host, TUSS_ERROR_HOST_MEMORY, "out of memory in meshoptimizer");
    }
}

} // namespace

tuss_result optimizer_order_for_cache(const tuss_host *host, uint32_t *indices, size_t index_count,
                                      size_t vertex_count) {
    return guarded(host, [&] { meshopt_optimizeVertexCache(indices, indices, index_count, vertex_count); });
}

tuss_result optimizer_build_meshlets(const tuss_host *host, const uint32_t *indices, size_t index_count,
                                     const float3 *positions, size_t vertex_count, Meshlets *meshlets) {
    return guarded(host, [&] {
        meshlets->count = meshopt_buildMeshlets(meshlets->list, meshlets->vertices, meshlets->corners, indices,
                                                index_count, reinterpret_cast<const float *>(positions), vertex_count,
                                                position_size, meshlets->most_vertices, meshlets->most_triangles, 0);
    });
}

tuss_result optimizer_partition(const tuss_host *host, const PointSets *sets, size_t group_size, uint32_t *groups,
                                size_t *group_count) {
    return guarded(host, [&] {
        *group_count = meshopt_partitionClusters(groups, sets->points, sets->point_count, sets->sizes, sets->set_count,
                                                 reinterpret_cast<const float *>(sets->positions), sets->position_count,
                                                 position_size, group_size);
    });
}
