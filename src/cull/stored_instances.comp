// Culls the instances of the queued cells, in every pass.
#version 450

#include "cull/queued.glsl"

TABLE(11, Affine, affine_at)
TABLE(12, Affine, driven_at)
TABLE(13, Instance, instance_at)
WORD_TABLE(14, id_at)
WORD_TABLE(15, owner_at)
TABLE(16, Traits, traits_at)
TABLE(17, Box, bounds_at)

Candidate load_candidate(View view, Instance instance, uint slot) {
    uint flags = instance.model_and_flags;
    Affine affine;
    if ((flags & INSTANCE_DRIVEN) != 0u) {
        affine = affine_moved(driven_at(instance.rotation_low), instance_offset(instance));
        flags |=
            INSTANCE_AFFINE | (dot(affine.x.xyz, cross(affine.y.xyz, affine.z.xyz)) < 0.0 ? INSTANCE_MIRRORED : 0u);
    } else {
        affine = (flags & INSTANCE_AFFINE) != 0u ? affine_at(instance.rotation_low) : instance_affine(instance);
    }
    Candidate candidate = make_candidate(view_place(view, instance, affine), flags,
                                         (flags & INSTANCE_HAS_TRAITS) != 0u ? traits_at(slot) : default_traits());
    if ((flags & INSTANCE_HAS_BOUNDS) != 0u) {
        candidate.bounds = model_with_bounds(candidate.bounds, bounds_at(slot));
        candidate.effect_words.x = uint(bounds_at(slot).center.w);
    }
    return candidate;
}

void cull_slot(uint view_index, uint slot, bool was_visible) {
    View view = view_for_pass(view_index);
    Instance instance = instance_at(slot);
    if (slot >= parameters.slot_count || !view_takes(view, instance.model_and_flags))
        return;

    Candidate candidate = load_candidate(view, instance, slot);
    bool due = is_due(view, candidate, was_visible);
    if ((due || refreshes_history(view, candidate)) && judge(view, candidate, slot, was_visible) && due) {
        uint owner = (instance.model_and_flags & INSTANCE_RESTLESS) != 0u ? owner_at(slot) : 0u;
        draw_candidate(view, view_index, candidate, id_at(slot), instance_key(instance, id_at(slot), owner));
    }
}
