// For a stage that visits the visible instances of one slice, once all passes are done.
#ifndef RENDER_CLUSTERS_SLICE_GLSL
#define RENDER_CLUSTERS_SLICE_GLSL

#include "render/clusters/memory.glsl"

layout(binding = 7, std430) readonly buffer CullWork {
    PassCounts cull_counts[CULL_MAX_PASSES];
};

TABLE(8, Model, model_at)

// They start at `parameters.first_visible`.
uint visibles_in_slice() {
    uint count = 0u;
    for (uint pass = 0u; pass < CULL_MAX_PASSES; pass++)
        count += cull_counts[pass].visibles;
    return count;
}

Model model_of(Visible visible) {
    return model_at(visible.model_and_flags & INSTANCE_MODEL_MASK);
}

vec4 sphere_in_world(Visible visible) {
    vec4 sphere = model_of(visible).sphere;
    return vec4(affine_point(visible.world_from_model, sphere.xyz), sphere.w * visible.stretch);
}

#endif
