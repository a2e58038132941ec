// Hands the slots of the queued cells to the includer's cull_slot. A workgroup takes a cell, and a thread a slot.
#ifndef CULL_QUEUED_GLSL
#define CULL_QUEUED_GLSL

#include "cull/candidate.glsl"

layout(binding = 3, std430) restrict buffer History {
    uint history[];
};

void cull_slot(uint view_index, uint slot, bool was_visible);

bool refreshes_history(View view, Candidate candidate) {
    return is_last_pass() && view_has(view, VIEW_KEEPS_HISTORY) &&
           view_tests_occlusion(view, candidate.model_and_flags);
}

// As may_be_seen, and the last pass records the answer.
bool judge(View view, inout Candidate candidate, uint slot, bool was_visible) {
    bool is_visible = may_be_seen(view, candidate);
    if (refreshes_history(view, candidate) && is_visible != was_visible)
        atomicXor(history[view.history_slot * parameters.history_stride + slot / 32u], 1u << (slot % 32u));
    return is_visible;
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint cell_count = work[parameters.queue_head_at + 3u];
    if (gl_GlobalInvocationID.x == 0u && !is_counting())
        counts[parameters.pass].tested_cells += cell_count;
    for (uint entry = gl_WorkGroupID.x; entry < cell_count; entry += gl_NumWorkGroups.x) {
        uint at = parameters.queue_at + entry * QUEUE_ENTRY_WORDS;
        bool was_visible = (work[at + 2u + thread / 32u] >> (thread % 32u) & 1u) != 0u;
        cull_slot(work[at + 1u], work[at] * CELL_INSTANCES + thread, was_visible);
    }
}

#endif
