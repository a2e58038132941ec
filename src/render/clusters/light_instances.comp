// Blends the probes once for each of a slice's visible plants and units that is small beside their spacing.
#version 460

#include "render/clusters/instance_light.glsl"
#include "render/clusters/slice.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

// The greatest radius, in spacings.
const float SMALL_RADIUS = 0.5;

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < visibles_in_slice(); i += gl_NumWorkGroups.x * CULL_GROUP_SIZE) {
        Visible visible = visible_pointer(parameters.first_visible + i).value;
        vec4 sphere = sphere_in_world(visible);
        ProbeField field = probe_field_at(0u);
        ProbeLight light = ProbeLight(harmonics_constant(0.0), vec3(0.0), -1.0);
        if (effect_at(cluster_model_of(visible).effect).is_fine != 0u && field.layers > 0u &&
            sphere.w <= SMALL_RADIUS * field.spacing)
            light = blend_probes(view_at(visible.view), sphere.xyz, vec3(0.0, 1.0, 0.0));
        instance_light(parameters.first_visible + i).value = pack_light(light, 0.0, 0.0);
    }
}
