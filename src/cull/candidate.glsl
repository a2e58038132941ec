// The fate of one instance in one view and pass, whichever producer it came from.
#ifndef CULL_CANDIDATE_GLSL
#define CULL_CANDIDATE_GLSL

#include "cull/inspect/judge.glsl"
#include "cull/lod.glsl"

OUTPUT_TABLE(1, Visible, put_visible)
TABLE(7, Model, model_at)

struct Candidate {
    Affine world_from_model;
    float stretch;
    uint model_and_flags;
    Traits traits;
    Model bounds; // its model's, or its own
    float nearest_depth;
    uvec3 effect_words; // as in Visible
};

Candidate make_candidate(Affine world_from_model, uint model_and_flags, Traits traits) {
    return Candidate(world_from_model, affine_stretch(world_from_model), model_and_flags, traits,
                     model_at(model_and_flags & INSTANCE_MODEL_MASK), 1.0, uvec3(0u));
}

float distance_to(Candidate candidate) {
    return length3(affine_point(candidate.world_from_model, candidate.bounds.box_center.xyz));
}

// Each instance is due in exactly one pass. All passes run the same code on the same numbers, so they agree on which.
bool is_due(View view, Candidate candidate, bool was_visible) {
    if (!view_tests_occlusion(view, candidate.model_and_flags))
        return is_first_pass();
    if (view_has(view, VIEW_WARM))
        return was_visible ? is_first_pass() : is_last_pass();
    float size = size_in_view(view, candidate.bounds.sphere.w * candidate.stretch, distance_to(candidate));
    return !(size < parameters.least_size) && (is_first_pass() || size < parameters.drawn_size);
}

bool may_be_seen(View view, inout Candidate candidate) {
    Model bounds = candidate.bounds;
    Clipper clipper = clipper_for_model(view, candidate.world_from_model, candidate.stretch, bounds.sphere);
    if (!view_admits(view, candidate.traits, distance_to(candidate)) ||
        (view_tests_frustum(view, candidate.model_and_flags) &&
         is_model_outside_frustum(clipper, bounds.sphere, bounds.box_center.xyz, bounds.box_extent.xyz)))
        return false;
    bool tests_occlusion = !is_first_pass() && view_tests_occlusion(view, candidate.model_and_flags);
    if (!tests_occlusion && (VARIANT & CULL_BOUNDS_DEPTH) == 0u)
        return true;
    Footprint footprint = intersect(sphere_footprint(view, clipper, bounds.sphere),
                                    box_footprint(view, clipper, bounds.box_center.xyz, bounds.box_extent.xyz));
    candidate.nearest_depth = footprint.nearest;
    return !tests_occlusion || !is_hidden(view, footprint);
}

// Its far side allows much more error than its near one, so no one level stands for it. Blended parts are no clusters,
// and would go uncounted.
bool is_near(View view, LodSubject subject, Lod lod) {
    vec4 sphere = lod_part(subject.model.first_part).sphere;
    return (subject.model.flags & MODEL_IS_CONTINUOUS) != 0u && subject.model.coarsest_error > 0.0 &&
           subject.model.flags >> MODEL_BLENDED_SHIFT == 0u &&
           lod_allows(view, subject, lod.pose, vec4(sphere.xyz, -sphere.w)) >
               1.25 * lod_allows(view, subject, lod.pose, sphere);
}

// As in Visible.
vec4 lod_for_clusters(View view, LodSubject subject, Lod lod) {
    if (parameters.batch_count > 0u || (subject.model.flags & MODEL_IS_CONTINUOUS) != 0u)
        return lod.pose;
    vec4 sphere = lod_part(subject.model.first_part).sphere;
    return vec4(lod_allows(view, subject, lod.pose, sphere), lod_allows(view, subject, lod.old_pose, sphere), 0.0, 0.0);
}

// `key` is the same in every frame, and hashed.
void draw_candidate(View view, uint view_index, Candidate candidate, uint id, uint key) {
    LodSubject subject = LodSubject(candidate.world_from_model, candidate.stretch, key,
                                    model_at(candidate.model_and_flags & INSTANCE_MODEL_MASK));
    if (view_has(view, VIEW_SKIPS_FOLIAGE) && (subject.model.flags & MODEL_IS_FOLIAGE) != 0u)
        return;
    Lod lod = (VARIANT & CULL_USES_LOD_MEMORY) != 0u ? lod_recall(view, subject) : lod_fresh(view, subject);
    bool is_deferred = (VARIANT & CULL_DEFERS_NEAR) != 0u && is_near(view, subject, lod);
    if (is_counting() && !is_deferred) {
        budget_count(view, subject, lod);
        return;
    }
    if ((VARIANT & CULL_USES_LOD_MEMORY) != 0u && !is_deferred) {
        lod_keep(view, subject, lod);
        lod = lod_within_budget(view, lod);
    }
    if ((VARIANT & CULL_INSPECTS) != 0u) {
        candidate.traits.tint =
            inspect(view, subject, lod, candidate.bounds, candidate.traits, id, candidate.model_and_flags);
        candidate.model_and_flags &= ~INSTANCE_HIDDEN;
        if (candidate.traits.tint == NOT_DRAWN)
            return;
    }

    uint visible = is_deferred ? atomicAdd(counts[0].picks, 1u) : atomicAdd(counts[parameters.pass].visibles, 1u);
    for (uint pass = 0u; pass < parameters.pass; pass++)
        visible += counts[pass].visibles;
    put_visible(visible, Visible(candidate.world_from_model, id, candidate.model_and_flags, view_index,
                                 candidate.stretch, lod_for_clusters(view, subject, lod), lod.progress,
                                 candidate.nearest_depth, candidate.traits.tint, candidate.traits.user_value, key,
                                 candidate.effect_words.x, candidate.effect_words.y, candidate.effect_words.z));
    if (parameters.batch_count > 0u)
        lod_pick(view, subject, lod, visible,
                 list_of(view_index - parameters.first_view, parameters.view_lists, candidate.model_and_flags),
                 parameters.batch_count);
}

#endif
