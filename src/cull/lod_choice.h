/* Chooses an instance's levels: with hysteresis, a fade and a budget. Like src/shared, this is both C and GLSL.
 *
 * CONTEXT and WITH_CONTEXT are a first parameter and argument, or nothing. The includer defines them, and:
 *
 *     Part  lod_part(CONTEXT uint index)
 *     Level lod_level(CONTEXT uint index)
 *     uint  lod_word(CONTEXT uint at)
 *     void  lod_set_word(CONTEXT uint at, uint value)
 *     uint  lod_exchange_word(CONTEXT uint at, uint value)   atomic; returns the old value
 *     uint  lod_add_to_word(CONTEXT uint at, uint value)     likewise
 *     void  lod_add_pick(CONTEXT uint visible, uint batch) */
#ifndef CULL_LOD_CHOICE_H
#define CULL_LOD_CHOICE_H

#include "shared/cull.h"
#include "shared/lod.h"

/* A key has its entry within one bucket. Which instances find room in a full one depends on the order of threads, so
 * all of them are then forgotten, by a bit in their stamps. */
#define LOD_BUCKET 64u
#define LOD_CROWDED 0x80000000u

/* An instance is judged again once its allowed error has changed by this share. */
#define LOD_HYSTERESIS 0.08f

/* A budget's step comes down only if that leaves a tenth of the budget spare. */
#define BUDGET_SPARE 10u

/* One instance in one view. */
STRUCT(LodSubject) {
    Affine world_from_model;
    float stretch;
    uint key;
    Model model;
};

STRUCT(Lod) {
    float4 pose;
    float4 old_pose; /* what is fading out */
    float progress;  /* of the fade; 1 if there is none */
};

FUNCTION float lod_allows(View view, LodSubject subject, float4 pose, float4 sphere) {
    return lod_allowed_error(view, subject.model.flags, subject.world_from_model, subject.stretch, pose, sphere);
}

FUNCTION Lod lod_fresh(View view, LodSubject subject) {
    Lod lod;
    lod.pose = lod_present_pose(view, subject.model.flags, subject.stretch);
    lod.old_pose = lod.pose;
    lod.progress = 1.0f;
    return lod;
}

/* Most of what a view sees is far past its last level, and needs no memory. */
FUNCTION bool lod_is_worth_keeping(View view, LodSubject subject) {
    float allowed = lod_allows(view, subject, lod_fresh(view, subject).pose, subject.model.sphere);
    return view.lod_entries > 0u && allowed > 0.0f && allowed < 2.0f * subject.model.coarsest_error;
}

FUNCTION uint lod_entry_at(View view, uint stamp, uint key, uint probe) {
    uint entry = (key & (view.lod_entries - LOD_BUCKET)) + (key + probe) % LOD_BUCKET;
    return view.lod_at + LOD_TABLES_AT + (stamp % 2u * view.lod_entries + entry) * LOD_ENTRY_WORDS;
}

/* An entry keeps where the instance was. */
FUNCTION float4 lod_read_pose(CONTEXT uint at, float3 center) {
    float3 was = make3(float_from_bits(lod_word(WITH_CONTEXT at)), float_from_bits(lod_word(WITH_CONTEXT at + 1u)),
                       float_from_bits(lod_word(WITH_CONTEXT at + 2u)));
    return extend(sub3(was, center), float_from_bits(lod_word(WITH_CONTEXT at + 3u)));
}

FUNCTION void lod_write_pose(CONTEXT uint at, float4 pose, float3 center) {
    lod_set_word(WITH_CONTEXT at, bits_of_float(center.x + pose.x));
    lod_set_word(WITH_CONTEXT at + 1u, bits_of_float(center.y + pose.y));
    lod_set_word(WITH_CONTEXT at + 2u, bits_of_float(center.z + pose.z));
    lod_set_word(WITH_CONTEXT at + 3u, bits_of_float(pose.w));
}

/* Pieces have distances of their own, so for them it also counts if the eye has moved past the model. */
FUNCTION bool lod_has_changed(View view, LodSubject subject, float4 pose, float3 center) {
    float4 sphere = subject.model.sphere;
    float held = lod_allows(view, subject, pose, sphere);
    float present = lod_allows(view, subject, lod_fresh(view, subject).pose, sphere);
    float radius = sphere.w * subject.stretch;
    float reach = LOD_HYSTERESIS * larger(length3(center) - radius, radius / 200.0f);
    bool has_pieces = (subject.model.flags & MODEL_HAS_PIECES) != 0u && view.pixel_growth > 0.0f;
    return !(fabsf(present - held) <= LOD_HYSTERESIS * held) || (has_pieces && length3(xyz(pose)) > reach);
}

/* A fade runs to its end before the instance is judged again. */
FUNCTION Lod lod_advance(View view, LodSubject subject, Lod lod, float3 center) {
    if (lod.progress < 1.0f) {
        lod.progress = smaller(lod.progress + view.fade_step, 1.0f);
    } else if (lod_has_changed(view, subject, lod.pose, center)) {
        lod.old_pose = lod.pose;
        lod.pose = lod_fresh(view, subject).pose;
        lod.progress = smaller(view.fade_step, 1.0f);
    }
    if (lod.progress >= 1.0f || !view_has(view, VIEW_FADES) || (subject.model.flags & MODEL_IS_CONTINUOUS) != 0u) {
        lod.old_pose = lod.pose;
        lod.progress = 1.0f;
    }
    return lod;
}

/* It reads only what the last frame wrote, so the answer is the same in every pass, and with culling off. */
FUNCTION Lod lod_recall(CONTEXT View view, LodSubject subject) {
    Lod lod = lod_fresh(view, subject);
    if (!view_has(view, VIEW_RECALLS_LOD) || !lod_is_worth_keeping(view, subject))
        return lod;
    float3 center = affine_point(subject.world_from_model, xyz(subject.model.sphere));
    for (uint probe = 0u; probe < LOD_BUCKET; probe++) {
        uint at = lod_entry_at(view, view.lod_stamp - 1u, subject.key, probe);
        if (lod_word(WITH_CONTEXT at) != view.lod_stamp - 1u)
            break;
        if (lod_word(WITH_CONTEXT at + 1u) != subject.key)
            continue;
        lod.progress = float_from_bits(lod_word(WITH_CONTEXT at + 2u));
        lod.pose = lod_read_pose(WITH_CONTEXT at + 3u, center);
        lod.old_pose = lod_read_pose(WITH_CONTEXT at + 7u, center);
        return lod_advance(view, subject, lod, center);
    }
    return lod;
}

FUNCTION void lod_keep(CONTEXT View view, LodSubject subject, Lod lod) {
    if (!view_has(view, VIEW_KEEPS_LOD) || !lod_is_worth_keeping(view, subject))
        return;
    float3 center = affine_point(subject.world_from_model, xyz(subject.model.sphere));
    uint crowded = view.lod_stamp ^ LOD_CROWDED;
    for (uint probe = 0u; probe < LOD_BUCKET; probe++) {
        uint at = lod_entry_at(view, view.lod_stamp, subject.key, probe);
        uint found = lod_exchange_word(WITH_CONTEXT at, view.lod_stamp);
        if (found == view.lod_stamp)
            continue;
        if (found == crowded) {
            lod_exchange_word(WITH_CONTEXT at, crowded);
            return;
        }
        lod_set_word(WITH_CONTEXT at + 1u, subject.key);
        lod_set_word(WITH_CONTEXT at + 2u, bits_of_float(lod.progress));
        lod_write_pose(WITH_CONTEXT at + 3u, lod.pose, center);
        lod_write_pose(WITH_CONTEXT at + 7u, lod.old_pose, center);
        return;
    }
    for (uint probe = 0u; probe < LOD_BUCKET; probe++)
        lod_exchange_word(WITH_CONTEXT lod_entry_at(view, view.lod_stamp, subject.key, probe), crowded);
}

/* The same, as the budget has it drawn. */
FUNCTION Lod lod_within_budget(CONTEXT View view, Lod lod) {
    float factor = view.triangle_budget > 0u ? budget_factor(lod_word(WITH_CONTEXT view.lod_at + LOD_STEP_AT)) : 1.0f;
    lod.pose.w *= factor;
    lod.old_pose.w *= factor;
    return lod;
}

/* The coarsest level whose error is allowed. */
FUNCTION uint lod_choose_level(CONTEXT Part part, float allowed_error) {
    uint first = part.first_level;
    for (uint count = part.level_count; count > 1u; count -= count / 2u)
        first += lod_level(WITH_CONTEXT first + count / 2u).error <= allowed_error ? count / 2u : 0u;
    return first;
}

/* `first_batch` is that of the list. */
FUNCTION void lod_pick_level(CONTEXT uint visible, uint first_batch, uint level) {
    uint batch = lod_level(WITH_CONTEXT level).batch;
    if (batch != NO_BATCH)
        lod_add_pick(WITH_CONTEXT visible, first_batch + batch);
}

FUNCTION void lod_pick(CONTEXT View view, LodSubject subject, Lod lod, uint visible, uint list, uint batch_count) {
    for (uint i = 0u; i < subject.model.part_count; i++) {
        Part part = lod_part(WITH_CONTEXT subject.model.first_part + i);
        uint level = lod_choose_level(WITH_CONTEXT part, lod_allows(view, subject, lod.pose, part.sphere));
        uint old_level = level;
        if (lod.progress < 1.0f)
            old_level = lod_choose_level(WITH_CONTEXT part, lod_allows(view, subject, lod.old_pose, part.sphere));
        if (old_level == level) {
            lod_pick_level(WITH_CONTEXT visible, list * batch_count, level);
        } else {
            lod_pick_level(WITH_CONTEXT visible, (list + LIST_FADING) * batch_count, level);
            lod_pick_level(WITH_CONTEXT visible | PICK_FADES_OUT, (list + LIST_FADING) * batch_count, old_level);
        }
    }
}

FUNCTION void budget_add(CONTEXT View view, uint step, uint triangles, uint triangles_before) {
    uint at = view.lod_at + LOD_COUNTS_AT + 2u * step;
    uint low = triangles - triangles_before;
    uint high = (triangles < triangles_before ? ~0u : 0u) + (lod_add_to_word(WITH_CONTEXT at, low) > ~low ? 1u : 0u);
    if (high != 0u)
        lod_add_to_word(WITH_CONTEXT at + 1u, high);
}

FUNCTION void budget_add_span(CONTEXT View view, BudgetSpan span) {
    if (span.first >= span.end)
        return;
    budget_add(WITH_CONTEXT view, span.first, span.triangles, 0u);
    if (span.end < BUDGET_STEPS)
        budget_add(WITH_CONTEXT view, span.end, 0u, span.triangles);
}

FUNCTION void budget_count_part(CONTEXT View view, Part part, float allowed_error) {
    uint triangles_before = 0u;
    uint end = part.first_level + part.level_count;
    for (uint index = lod_choose_level(WITH_CONTEXT part, allowed_error * BUDGET_SURE_SHARE); index < end; index++) {
        Level level = lod_level(WITH_CONTEXT index);
        budget_add(WITH_CONTEXT view, budget_step_for(level.error, allowed_error, BUDGET_MARGIN), level.triangles,
                   triangles_before);
        triangles_before = level.triangles;
    }
}

/* The coarser side of a fade adds a level only at the steps where the finer side may not have reached it. */
FUNCTION void budget_count_fade(CONTEXT View view, Part part, float fine_error, float coarse_error) {
    uint end = part.first_level + part.level_count;
    for (uint index = lod_choose_level(WITH_CONTEXT part, fine_error * BUDGET_SURE_SHARE) + 1u; index < end; index++) {
        Level level = lod_level(WITH_CONTEXT index);
        uint first = budget_step_for(level.error, coarse_error, -BUDGET_MARGIN);
        uint after = budget_step_for(level.error, fine_error, BUDGET_MARGIN);
        if (index + 1u < end) {
            uint next = budget_step_for(lod_level(WITH_CONTEXT index + 1u).error, coarse_error, BUDGET_MARGIN);
            after = next < after ? next : after;
        }
        if (first < after) {
            budget_add(WITH_CONTEXT view, first, level.triangles, 0u);
            budget_add(WITH_CONTEXT view, after, 0u, level.triangles);
        }
    }
}

FUNCTION void budget_count(CONTEXT View view, LodSubject subject, Lod lod) {
    for (uint i = 0u; i < subject.model.part_count; i++) {
        Part part = lod_part(WITH_CONTEXT subject.model.first_part + i);
        float allowed = lod_allows(view, subject, lod.pose, part.sphere);
        float old = lod.progress < 1.0f ? lod_allows(view, subject, lod.old_pose, part.sphere) : allowed;
        budget_count_part(WITH_CONTEXT view, part, smaller(allowed, old));
        if (lod.progress < 1.0f)
            budget_count_fade(WITH_CONTEXT view, part, smaller(allowed, old), larger(allowed, old));
    }
}

STRUCT(BudgetOutcome) {
    float lod_error; /* in force */
    bool is_over;
};

/* Takes the first step that fits, or else the first with the fewest triangles, and clears the counts. */
FUNCTION BudgetOutcome budget_settle(CONTEXT View view) {
    uint kept = view_has(view, VIEW_RECALLS_LOD) ? lod_word(WITH_CONTEXT view.lod_at + LOD_KEPT_STEP_AT) : 0u;
    uint chosen = 0u;
    uint low = 0u;
    uint high = 0u;
    float fewest = 1e30f;
    bool fits = false;
    for (uint step = 0u; step < BUDGET_STEPS; step++) {
        uint at = view.lod_at + LOD_COUNTS_AT + 2u * step;
        uint added = lod_word(WITH_CONTEXT at);
        high += lod_word(WITH_CONTEXT at + 1u) + (low > ~added ? 1u : 0u);
        low += added;
        lod_set_word(WITH_CONTEXT at, 0u);
        lod_set_word(WITH_CONTEXT at + 1u, 0u);
        float total = to_float(high) * 4294967296.0f + to_float(low);
        bool fits_here =
            high == 0u && low <= view.triangle_budget - (step < kept ? view.triangle_budget / BUDGET_SPARE : 0u);
        if (!fits && (fits_here || total < fewest)) {
            chosen = step;
            fewest = total;
            fits = fits_here;
        }
    }
    lod_set_word(WITH_CONTEXT view.lod_at + LOD_STEP_AT, chosen);
    if (view_has(view, VIEW_KEEPS_LOD))
        lod_set_word(WITH_CONTEXT view.lod_at + LOD_KEPT_STEP_AT, chosen);
    BudgetOutcome outcome;
    outcome.lod_error = view.lod_error * exp2f(to_float(chosen) / BUDGET_STEPS_AN_OCTAVE);
    outcome.is_over = !fits;
    return outcome;
}

#endif
