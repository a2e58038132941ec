// The counters of the cluster path, and the lists that they count.
#ifndef RENDER_CLUSTERS_QUEUES_GLSL
#define RENDER_CLUSTERS_QUEUES_GLSL

#include "render/clusters/memory.glsl"

#ifdef COUNTS_ARE_CONSTANT
#define COUNTS_ACCESS readonly
#else
#define COUNTS_ACCESS
#endif

layout(binding = 5, std430) COUNTS_ACCESS buffer Counts {
    ClusterCounts counts[CULL_MAX_PASSES + 1u];
};

#ifndef COUNTS_ARE_CONSTANT
// The slice whose visibles are being chosen from; otherwise the first. Any of them can keep the statistics.
layout(binding = 7, std430) buffer CullWork {
    PassCounts cull_counts[CULL_MAX_PASSES];
};

layout(binding = 7, std430) buffer WideCullWork {
    uint64_t wide_cull_counts[];
};

void count_drawn(uint clusters, uint triangles) {
    const uint COUNTS_SIZE = 6u;
    const uint TRIANGLES_AT = 4u;
    if (clusters > 0u)
        atomicAdd(cull_counts[parameters.pass].clusters, clusters);
    if (triangles > 0u)
        atomicAdd(wide_cull_counts[parameters.pass * COUNTS_SIZE + TRIANGLES_AT], uint64_t(triangles));
}
#endif

POINTER(SpanPointer, ClusterSpan, 16);
POINTER(LargePointer, LargeTriangle, 16);
POINTER(PlanesPointer, MaskPlanes, 16);
POINTER(DeferredPointer, uvec2, 8);

SpanPointer span_pointer(uint index) {
    uint draws = parameters.memory.compute_capacity + parameters.memory.hardware_capacity;
    return SpanPointer(element(uint64_t(draw_pointer(draws)), index, 16u));
}

LargePointer large_pointer(uint index) {
    return LargePointer(element(uint64_t(span_pointer(parameters.span_capacity)), index, parameters.large_size));
}

PlanesPointer planes_pointer(uint index) {
    return PlanesPointer(element(uint64_t(large_pointer(index)), uint(WORDS_LargeTriangle), 4u));
}

// A visible's number and a cluster.
DeferredPointer deferred_pointer(uint index) {
    return DeferredPointer(element(uint64_t(large_pointer(parameters.large_capacity)), index, 8u));
}

WordPointer spill_pointer(uint index) {
    return WordPointer(element(uint64_t(deferred_pointer(parameters.deferred_capacity)), index, 4u));
}

// Loops over these lists test at the bottom. A driver on the CPU runs a loop's body once more with every thread off,
// and still follows the pointers that all threads share.

// Draws and spills stay for the whole frame, so each pass appends to those before it.
struct ListStarts {
    uint compute, hardware, spill;
};

ListStarts list_starts(uint pass) {
    ClusterMemory memory = parameters.memory;
    ListStarts starts = ListStarts(0u, 0u, 0u);
    for (uint i = 0u; i < pass; i++) {
        starts.compute += min(counts[i].compute_draws.count, memory.compute_capacity - starts.compute);
        starts.hardware += min(counts[i].hardware_draws.count, memory.hardware_capacity - starts.hardware);
        starts.spill += counts[i].spills.count;
    }
    return starts;
}

#endif
