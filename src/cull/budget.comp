// A thread settles one view's triangle budget, from what the producers counted.
#version 450

#include "cull/lod.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= parameters.run_count)
        return;
    View view = view_at(gl_GlobalInvocationID.x);
    if (view.triangle_budget == 0u)
        return;
    BudgetOutcome outcome = budget_settle(view);
    atomicMax(counts[0].lod_error_bits, floatBitsToUint(outcome.lod_error));
    atomicOr(counts[0].is_over_budget, uint(outcome.is_over));
}
