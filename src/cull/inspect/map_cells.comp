// Puts the cells of stored instances on a map. A workgroup takes a run, and a thread takes a cell.
#version 450

#include "cull/inspect/judge.glsl"

TABLE(10, Cell, cell_at)

void map_cell(View view, Cell cell) {
    if ((cell.flags & (CELL_LIVE | CELL_UNBOUNDED)) != CELL_LIVE)
        return;
    Notes notes = notes_of(view);
    View judge = as_judge(view, notes, view);
    Volume box = cell_volume(judge, cell);
    uint verdict = is_cell_in_view(judge, cell) ? VERDICT_DRAWN : VERDICT_OUTSIDE;
    if (verdict == VERDICT_DRAWN && view_tests_occlusion(judge, cell.flags) &&
        is_hidden(judge, box_footprint(judge, clipper_for_cell(judge, box), box.center, box.extent)))
        verdict = VERDICT_HIDDEN;
    note_on_map(view, notes, box, KIND_OF_CELLS, verdict);
}

void main() {
    for (uint i = gl_WorkGroupID.x; i < parameters.run_count; i += gl_NumWorkGroups.x) {
        CellRun run = run_at(parameters.first_run + i);
        if (gl_LocalInvocationID.x < run.cell_count)
            map_cell(view_at(run.view), cell_at(run.first_cell + gl_LocalInvocationID.x));
    }
}
