// Culls the instances of the queued cells, in every pass. A workgroup takes a cell, and a thread takes an instance.
#version 450

#include "cull/candidate.glsl"

layout(binding = 3, std430) restrict buffer History {
    uint history[];
};

TABLE(11, Instance, instance_at)
WORD_TABLE(12, id_at)
TABLE(13, Affine, affine_at)

Affine place_in_view(View view, Instance instance) {
    bool is_packed = (instance.model_and_flags & INSTANCE_AFFINE) == 0u;
    return view_place(view, instance, is_packed ? instance_affine(instance) : affine_at(instance.rotation_low));
}

void cull_instance(uint view_index, uint slot, bool was_visible) {
    View view = view_at(view_index);
    Instance instance = instance_at(slot);
    if (!view_takes(view, instance.model_and_flags))
        return;

    Candidate candidate = make_candidate(place_in_view(view, instance), instance.model_and_flags);
    bool due = is_due(view, candidate, was_visible);
    bool refreshes =
        is_last_pass() && view_has(view, VIEW_KEEPS_HISTORY) && view_tests_occlusion(view, candidate.model_and_flags);
    if (!due && !refreshes)
        return;

    bool is_visible = may_be_seen(view, candidate);
    if (refreshes && is_visible != was_visible)
        atomicXor(history[view.history_slot * parameters.history_stride + slot / 32u], 1u << (slot % 32u));
    if (due && is_visible)
        draw_candidate(view, view_index, candidate, id_at(slot));
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint cell_count = work[parameters.queue_head_at + 3u];
    if (gl_GlobalInvocationID.x == 0u)
        counts[parameters.pass].tested_cells += cell_count;
    for (uint entry = gl_WorkGroupID.x; entry < cell_count; entry += gl_NumWorkGroups.x) {
        uint at = parameters.queue_at + entry * QUEUE_ENTRY_WORDS;
        bool was_visible = (work[at + 2u + thread / 32u] >> (thread % 32u) & 1u) != 0u;
        cull_instance(work[at + 1u], work[at] * CELL_INSTANCES + thread, was_visible);
    }
}
