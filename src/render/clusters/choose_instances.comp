// A thread takes one of the pass's visible instances, and finds the levels that its cut can touch. A distant instance
// has only a few clusters in them, which the thread deals with itself. Others are cut into spans.
#version 460

#include "render/clusters/emit.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

const uint DIRECT_CLUSTERS = 3u;

void queue_spans(uint visible, uvec2 range) {
    uint count = (range.y - range.x + SPAN_CLUSTERS - 1u) / SPAN_CLUSTERS;
    uint first;
    TAKE_NUMBERS(counts[parameters.pass].spans.count, count, first);
    if (first + count > parameters.span_capacity) {
        atomicMin(counts[parameters.pass].spans.count, parameters.span_capacity); // so that it cannot wrap
        spill(visible);
        range.y = range.x;
    }
    uint groups = (first + count + GROUP_STEP - 1u) / GROUP_STEP * GROUP_STEP;
    if (groups - GROUP_STEP >= first && first < CULL_MAX_GROUPS)
        atomicMax(counts[parameters.pass].spans.groups_x, min(groups, CULL_MAX_GROUPS));
    for (uint i = 0u; i < count && first + i < parameters.span_capacity; i++) {
        uint cluster = min(range.x + i * SPAN_CLUSTERS, range.y);
        span_pointer(first + i).value =
            ClusterSpan(visible, cluster, min(range.y - cluster, SPAN_CLUSTERS), uint(count > 2u));
    }
}

void main() {
    uint first = parameters.first_visible;
    for (uint pass = 0u; pass < parameters.pass; pass++)
        first += cull_counts[pass].visibles;
    uint visibles = cull_counts[parameters.pass].visibles;
    bool takes_deferred =
        parameters.pass > 0u && parameters.pass == parameters.last_pass && parameters.first_visible == 0u;
    uint deferred = takes_deferred ? min(counts[0].deferred, parameters.deferred_capacity) : 0u;

    for (uint i = gl_GlobalInvocationID.x; i < visibles + deferred; i += gl_NumWorkGroups.x * CULL_GROUP_SIZE) {
        uvec2 item = i < visibles ? uvec2(first + i, 0u) : deferred_pointer(i - visibles).value;
        Subject subject = load_subject(item.x);
        uvec2 range = i < visibles ? cluster_range(subject) : uvec2(item.y, item.y + 1u);
        if (range.y - range.x > DIRECT_CLUSTERS)
            queue_spans(item.x, range);
        else
            for (uint cluster = range.x; cluster < range.y; cluster++)
                consider_cluster(subject, cluster);
    }
}
