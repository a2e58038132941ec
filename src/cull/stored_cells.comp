// Queues the cells that have work in this pass. A workgroup takes a run, and a thread takes a cell.
#version 450

#include "cull/culling.glsl"

layout(binding = 3, std430) restrict buffer History {
    uvec2 history[];
};

TABLE(10, Cell, cell_at)

bool has_work(View view, Cell cell, uvec2 was_visible) {
    if (is_counting())
        return view.triangle_budget > 0u;
    if (!view_has(view, VIEW_OCCLUSION))
        return is_first_pass();
    if (is_last_pass() || (is_first_pass() && !view_tests_occlusion(view, cell.flags)))
        return true;
    if (view_has(view, VIEW_WARM))
        return is_first_pass() && was_visible != uvec2(0u);
    // The margins keep this above any instance's own size, however the two are rounded.
    Volume box = cell_volume(view, cell);
    float nearest = length(max(abs(box.center) - 1.001 * box.extent, 0.0));
    return (cell.flags & CELL_UNBOUNDED) != 0u ||
           !(1.01 * size_in_view(view, cell.largest_radius, nearest) < parameters.least_size);
}

bool may_be_seen(View view, Cell cell) {
    if (!is_cell_in_view(view, cell))
        return false;
    if (is_first_pass() || (cell.flags & CELL_UNBOUNDED) != 0u)
        return true;
    Volume box = cell_volume(view, cell);
    return !is_hidden(view, box_footprint(view, clipper_for_cell(view, box), box.center, box.extent));
}

void enqueue(uint cell, uint view, uvec2 was_visible) {
    uint head = parameters.queue_head_at;
    uint entry = atomicAdd(work[head + 3u], 1u);
    if (entry < CULL_MAX_GROUPS)
        atomicAdd(work[head], 1u);
    if (entry == 0u)
        work[head + 1u] = work[head + 2u] = 1u;
    uint at = parameters.queue_at + entry * QUEUE_ENTRY_WORDS;
    work[at] = cell;
    work[at + 1u] = view;
    work[at + 2u] = was_visible.x;
    work[at + 3u] = was_visible.y;
}

void cull_cell(CellRun run, uint index) {
    View view = view_for_pass(run.view);
    Cell cell = cell_at(index);
    uint history_at = view.history_slot * parameters.history_stride / 2u + index;
    uvec2 was_visible = view_has(view, VIEW_KEEPS_HISTORY) ? history[history_at] : uvec2(0u);
    if (!has_work(view, cell, was_visible))
        return;
    if (may_be_seen(view, cell))
        enqueue(index, run.view, was_visible);
    else if (is_last_pass() && !is_counting() && was_visible != uvec2(0u))
        history[history_at] = uvec2(0u);
}

void main() {
    for (uint i = gl_WorkGroupID.x; i < parameters.run_count; i += gl_NumWorkGroups.x) {
        CellRun run = run_at(parameters.first_run + i);
        if (gl_LocalInvocationID.x < run.cell_count)
            cull_cell(run, run.first_cell + gl_LocalInvocationID.x);
    }
}
