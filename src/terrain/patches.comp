// Chooses and culls a terrain's patches, in every pass. A workgroup takes a cell, and a thread takes a node.
//
// Patches have no history. The first pass draws what the last frame's pyramid does not hide, and marks it.
#version 450

#include "cull/candidate.glsl"
#include "shared/terrain.h"

TABLE(10, PatchTree, tree_at)
TABLE(11, PatchNode, node_at)

#include "terrain/choice.h"

bool was_hidden(View view, Candidate candidate) {
    Model bounds = candidate.bounds;
    view.clip_from_world = view.last_clip_from_world;
    Clipper clipper = clipper_for_model(view, candidate.world_from_model, 1.0, bounds.sphere);
    return is_hidden(view, box_footprint(view, clipper, bounds.box_center.xyz, bounds.box_extent.xyz));
}

// Patches are all of about one size in the picture. So without a pyramid, the near ones go first: each is taken to be
// as large as the finest.
bool is_patch_due(View view, PatchTree tree, Candidate candidate) {
    if (!view_tests_occlusion(view, tree.flags))
        return is_first_pass();
    if (is_last_pass())
        return true;
    if (view_has(view, VIEW_WARM) && !is_first_pass())
        return false;
    if (view_has(view, VIEW_HAS_PYRAMID))
        return !was_hidden(view, candidate);
    float radius = float(1u << tree.patch_shift) * 0.5 * length(vec2(tree.field.spacing_x, tree.field.spacing_z));
    return size_in_view(view, radius, distance_to(candidate)) >= parameters.least_size;
}

void cull_patch(CellRun run, uint number) {
    View view = view_for_pass(run.view);
    PatchTree tree = tree_at(0u);
    PatchPlace place = patch_in_cell(run.first_cell, number);
    uint mark_at = parameters.marks_at + run.place * CELL_MARK_WORDS + number / 32u;
    uint mark = 1u << number % 32u;
    if (!tree_has(tree, place) || (is_counting() && view.triangle_budget == 0u) ||
        (!is_first_pass() && (!view_has(view, VIEW_OCCLUSION) || (work[mark_at] & mark) != 0u)))
        return;

    Sight sight = make_sight(tree, view);
    if (!is_counting() && view.triangle_budget > 0u)
        sight.lod_error *= budget_factor(lod_word(view.lod_at + LOD_STEP_AT));
    Patch judged = patch_judge(sight, tree_first_node(tree, place.level), place);
    if (!(is_counting() ? patch_may_be_chosen(judged) : patch_is_chosen(judged)))
        return;

    Traits traits = default_traits();
    traits.layers = tree.layers;
    Candidate candidate = make_candidate(patch_transform(sight), judged.node.model | tree.flags, traits);
    candidate.bounds = model_with_bounds(candidate.bounds, patch_box(sight, place, judged.node));
    if (!is_patch_due(view, tree, candidate) || !may_be_seen(view, candidate))
        return;
    if (is_counting()) {
        budget_add_span(view, patch_budget_span(tree, judged));
        return;
    }
    atomicOr(work[mark_at], mark);
    PatchWords words = patch_words(sight, judged);
    candidate.effect_words = uvec3(words.morphs, words.anchor, words.reach);
    draw_candidate(view, run.view, candidate, patch_id(tree, place), patch_key(place));
}

void main() {
    for (uint i = gl_WorkGroupID.x; i < parameters.run_count; i += gl_NumWorkGroups.x) {
        CellRun run = run_at(parameters.first_run + i);
        if (run.cell_count == 0u)
            continue;
        if (gl_LocalInvocationID.x == 0u && !is_counting())
            atomicAdd(counts[parameters.pass].tested_cells, 1u);
        cull_patch(run, gl_LocalInvocationID.x);
    }
}
