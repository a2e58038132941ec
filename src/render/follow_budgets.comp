// A thread tells a camera's cascades how far its triangle budget has raised the error.
#version 450

#include "gpu/table.glsl"
#include "shared/cull.h"
#include "shared/light.h"
#include "shared/scatter.h"

layout(local_size_x = CULL_GROUP_SIZE) in;

PARAMETERS(BudgetParameters)

layout(binding = 0, std430) restrict readonly buffer LodMemory {
    uint lod_words[];
};

OUTPUT_TABLE(1, Vector, put_light)
TABLE(2, View, view_at)

void main() {
    if (gl_GlobalInvocationID.x >= parameters.view_count)
        return;
    View view = view_at(gl_GlobalInvocationID.x);
    if (view.triangle_budget == 0u)
        return;
    uvec4 budget = floatBitsToUint(cascade_budget(view, lod_words[view.lod_at + LOD_STEP_AT]));
    for (uint i = 1u; i <= view.cascade_count; i++)
        put_light(view.first_cascade + i * CASCADE_VECTORS - 1u, Vector(budget.x, budget.y, budget.z, budget.w));
}
