// Finds the light probes around a point.
#ifndef RENDER_PROBES_GLSL
#define RENDER_PROBES_GLSL

#include "gpu/table.glsl"
#include "shared/light.h"
#include "shared/probes.h"
#include "shared/view.h"

VECTOR_TABLE(16, probe_vector)
READER(ProbeField, probe_field_at, probe_vector)
READER(ProbeRange, probe_range_at, probe_vector)
READER(Probe, probe_at, probe_vector)

#include "render/probe_blend.h"

ProbeSearch search_probes(ProbeField field, View view, vec3 position, vec3 normal) {
    return probe_search(0u, field, position - view_grid_point(view, field.grid_x, field.grid_y, field.grid_z), normal);
}

ProbeLight blend_probes(View view, vec3 position, vec3 normal, bool tests_visibility) {
    ProbeField field = probe_field_at(0u);
    return probes_blend(0u, field, search_probes(field, view, position, normal), tests_visibility);
}

#endif
