// The fate of one instance in one view and pass, whichever producer it came from.
#ifndef CULL_CANDIDATE_GLSL
#define CULL_CANDIDATE_GLSL

#include "cull/culling.glsl"

OUTPUT_TABLE(1, Visible, put_visible)

layout(binding = 2, std430) restrict writeonly buffer Picks {
    uvec2 picks[];
};

TABLE(7, Model, model_at)
TABLE(8, Part, part_at)
TABLE(9, Level, level_at)

struct Candidate {
    Affine world_from_model;
    float stretch;
    uint model_and_flags;
    Model model;
    float nearest_depth;
};

Candidate make_candidate(Affine world_from_model, uint model_and_flags) {
    return Candidate(world_from_model, affine_stretch(world_from_model), model_and_flags,
                     model_at(model_and_flags & INSTANCE_MODEL_MASK), 1.0);
}

// Each instance is due in exactly one pass. All passes run the same code on the same numbers, so they agree on which.
bool is_due(View view, Candidate candidate, bool was_visible) {
    if (!view_tests_occlusion(view, candidate.model_and_flags))
        return is_first_pass();
    if (view_has(view, VIEW_WARM))
        return was_visible ? is_first_pass() : is_last_pass();
    float eye_distance = length(affine_point(candidate.world_from_model, candidate.model.box_center.xyz));
    float size = size_in_view(view, candidate.model.sphere.w * candidate.stretch, eye_distance);
    return !(size < parameters.least_size) && (is_first_pass() || size < parameters.drawn_size);
}

bool may_be_seen(View view, inout Candidate candidate) {
    Model model = candidate.model;
    Clipper clipper = clipper_for_model(view, candidate.world_from_model, candidate.stretch, model.sphere);
    if (view_tests_frustum(view, candidate.model_and_flags) &&
        is_model_outside_frustum(clipper, model.sphere, model.box_center.xyz, model.box_extent.xyz))
        return false;
    bool tests_occlusion = !is_first_pass() && view_tests_occlusion(view, candidate.model_and_flags);
    if (!tests_occlusion && VARIANT != CULL_BOUNDS_DEPTH)
        return true;
    Footprint footprint = intersect(sphere_footprint(view, clipper, model.sphere),
                                    box_footprint(view, clipper, model.box_center.xyz, model.box_extent.xyz));
    candidate.nearest_depth = footprint.nearest;
    return !tests_occlusion || !is_hidden(view, footprint);
}

uint choose_level(Part part, float allowed_error) {
    LevelSearch search = start_level_search(part);
    while (search.count > 1u)
        search = narrow_level_search(search, level_at(level_to_try(search)).error, allowed_error);
    return search.first;
}

void pick_levels(View view, uint view_index, Candidate candidate, uint visible) {
    Model model = candidate.model;
    float allowed_error = view_allowed_error(view, candidate.world_from_model, candidate.stretch, model.sphere);
    uint list = 2u * (view_index - parameters.first_view) + uint((candidate.model_and_flags & INSTANCE_MIRRORED) != 0u);
    for (uint i = 0u; i < model.part_count; i++) {
        uint batch = level_at(choose_level(part_at(model.first_part + i), allowed_error)).batch;
        if (batch == NO_BATCH)
            continue;
        batch += list * parameters.batch_count;
        atomicAdd(work[parameters.item_counts_at + batch], 1u);
        picks[atomicAdd(counts[parameters.pass].picks, 1u)] = uvec2(visible, batch);
    }
}

void draw_candidate(View view, uint view_index, Candidate candidate, uint id) {
    uint visible = atomicAdd(counts[parameters.pass].visibles, 1u);
    for (uint pass = 0u; pass < parameters.pass; pass++)
        visible += counts[pass].visibles;
    put_visible(visible, Visible(candidate.world_from_model, id, candidate.model_and_flags, view_index,
                                 candidate.stretch, candidate.nearest_depth, 0u, 0u, 0u));
    if (parameters.batch_count > 0u)
        pick_levels(view, view_index, candidate, visible);
}

#endif
