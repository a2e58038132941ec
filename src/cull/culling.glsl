// What every producer's shaders see. The bindings are those of culler.h; a producer's own start at 10.
#ifndef CULL_CULLING_GLSL
#define CULL_CULLING_GLSL

#include "cull/work.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(4, View, view_at)
TABLE(5, CellRun, run_at)
layout(binding = 6) uniform sampler2D pyramid;

#include "cull/occlusion.glsl"

bool is_counting() {
    return (VARIANT & CULL_COUNTS_TRIANGLES) != 0u;
}

View view_for_pass(uint index) {
    return is_counting() ? view_for_counting(view_at(index)) : view_at(index);
}

bool is_first_pass() {
    return parameters.pass == 0u;
}

bool is_last_pass() {
    return parameters.pass == parameters.last_pass;
}

// A radius as a share of the view's height.
float size_in_view(View view, float radius, float eye_distance) {
    return radius / (view_pixel_size(view, eye_distance) * float(view.height));
}

#endif
