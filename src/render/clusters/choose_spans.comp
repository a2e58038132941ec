// A workgroup takes a span, and a thread takes a cluster.
#version 460

#include "render/clusters/emit.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

void main() {
    uint count = min(counts[parameters.pass].spans.count, parameters.span_capacity);
    uint index = gl_WorkGroupID.x;
    if (index >= count)
        return;
    do {
        ClusterSpan span = span_pointer(index).value;
        for (uint i = gl_LocalInvocationID.x; i < span.cluster_count; i += CULL_GROUP_SIZE) {
            Subject subject = load_subject(span.visible);
            if (span.tests_nodes == 0u || node_may_be_drawn(subject, span.first_cluster + i))
                consider_cluster(subject, span.first_cluster + i);
        }
        index += gl_NumWorkGroups.x;
    } while (index < count);
}
