/* How much error a view allows, and the layout of what it remembers about that. */
#ifndef SHARED_LOD_H
#define SHARED_LOD_H

#include "shared/model.h"
#include "shared/view.h"

/* A triangle budget raises the error in steps of an eighth of an octave. The last step allows any error. */
#define BUDGET_STEPS 192u
#define BUDGET_STEPS_AN_OCTAVE 8.0f

/* What counting allows for rounding: in steps, and as a share of the allowed error. */
#define BUDGET_MARGIN 0.02f
#define BUDGET_SURE_SHARE 0.999f

/* A view's words of LOD memory: the budget's step, the step of the last frame, 64-bit counts of the triangles that each
 * step adds to the one before, and two hash tables. Each frame reads the last one's table and writes the other. */
#define LOD_STEP_AT 0u
#define LOD_KEPT_STEP_AT 1u
#define LOD_COUNTS_AT 2u
#define LOD_TABLES_AT (LOD_COUNTS_AT + 2u * BUDGET_STEPS)

/* An entry is the frame that wrote it, a key, the progress of a fade, and two poses. */
#define LOD_ENTRY_WORDS 11u

/* Foliage keeps its coverage at any level, and a shadow is filtered over four texels, so there it may be this much
 * coarser. */
#define FOLIAGE_SHADOW_ERROR 2.5f

/* A pose is what an instance's levels are chosen by. In xyz it holds where the instance was when it was last judged,
 * less where it is, and in w the error that it was allowed for a pixel of size `zoom`. */
FUNCTION float4 lod_present_pose(View view, uint model_flags, float stretch) {
    float by_distance = view.lod_error > 0.0f ? 1.0f : 0.0f;
    bool is_dappled = (model_flags & MODEL_IS_FOLIAGE) != 0u && view_has(view, VIEW_IS_SHADOW);
    float pixels = is_dappled ? FOLIAGE_SHADOW_ERROR * view.lod_error : view.lod_error;
    return make4(0.0f, 0.0f, 0.0f,
                 (model_flags & MODEL_BY_DISTANCE) != 0u ? by_distance : pixels * view.zoom / stretch);
}

/* The largest error, in the model's units, that is allowed anywhere in a sphere of the model. */
FUNCTION float lod_allowed_error(View view, uint model_flags, Affine world_from_model, float stretch, float4 pose,
                                 float4 sphere) {
    EXACT float3 center = add3(affine_point(world_from_model, xyz(sphere)), xyz(pose));
    float away = length3(center);
    EXACT float nearest = away - sphere.w * stretch;
    EXACT float error =
        pose.w * ((model_flags & MODEL_BY_DISTANCE) != 0u ? away : view_pixel_size(view, nearest) * view.inverse_zoom);
    return error;
}

/* From 0 to 1. A level that fades in covers the pixels below the fade's progress, and the other covers the rest. */
FUNCTION float fade_dither(uint x, uint y) {
    return to_float((x * 3242174889u + y * 2447445414u) >> 16) / 65536.0f;
}

/* Triangles that are drawn from one step of a budget until another. */
STRUCT(BudgetSpan) {
    uint first;
    uint end;
    uint triangles;
};

FUNCTION float budget_factor(uint step) {
    return step == BUDGET_STEPS - 1u ? 1e20f : exp2f(to_float(step) / BUDGET_STEPS_AN_OCTAVE);
}

/* The first step that allows an error. With a positive `margin` it surely does, however the two are rounded, and with a
 * negative one it only may. */
FUNCTION uint budget_step_for(float error, float allowed_error, float margin) {
    float steps = error > allowed_error * BUDGET_SURE_SHARE
                      ? BUDGET_STEPS_AN_OCTAVE * log2f(error / allowed_error) + 1.0f + margin
                      : 0.0f;
    return to_uint(smaller(steps, to_float(BUDGET_STEPS - 1u)));
}

#endif
