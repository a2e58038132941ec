// Builds PYRAMID_STEP_LEVELS levels of every view's pyramid. A workgroup takes a tile of 32 x 32 source texels, and a
// thread 4 x 4 of them. The includer defines source_depth.
#ifndef CULL_PYRAMID_GLSL
#define CULL_PYRAMID_GLSL

#include "gpu/table.glsl"
#include "shared/pyramid.h"
#include "shared/view.h"

layout(local_size_x = 8, local_size_y = 8) in;

PARAMETERS(PyramidParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

layout(binding = 0, r32f) uniform image2D pyramid;
TABLE(1, View, view_at)

// A pixel of the view if the first level is 0, and otherwise a texel of the level below it.
float source_depth(View view, uvec2 texel);

shared float tile[8][8];

// Depth is reversed: the farthest is the least.
float farthest(float a, float b, float c, float d) {
    return min(min(a, b), min(c, d));
}

uvec2 level_size(View view, uint level) {
    return uvec2(pyramid_side(view.pyramid_width, level), pyramid_side(view.pyramid_height, level));
}

ivec2 level_texel(View view, uint level, uvec2 texel) {
    return ivec2(texel + uvec2(view.pyramid_x + pyramid_level_x(view.pyramid_width, level),
                               view.pyramid_y + pyramid_level_y(view.pyramid_height, level)));
}

void store(View view, uint level, uint top_level, uvec2 texel, float depth) {
    if (level <= top_level && all(lessThan(texel, level_size(view, level))))
        imageStore(pyramid, level_texel(view, level, texel), vec4(depth));
}

// Past the view's edge it reads the edge again, so that an odd row or column is never left out.
float reduce_source(View view, uvec2 source_size, uvec2 texel) {
    uvec2 first = min(2u * texel, source_size - 1u);
    uvec2 last = min(2u * texel + 1u, source_size - 1u);
    if (VARIANT != PYRAMID_IS_CAPPED)
        return farthest(source_depth(view, first), source_depth(view, uvec2(last.x, first.y)),
                        source_depth(view, uvec2(first.x, last.y)), source_depth(view, last));
    uvec2 end = min(last + 1u << view.pyramid_shift, uvec2(view.width, view.height));
    float depth = 1.0;
    for (uint y = first.y << view.pyramid_shift; y < end.y; y++)
        for (uint x = first.x << view.pyramid_shift; x < end.x; x++)
            depth = min(depth, source_depth(view, uvec2(x, y)));
    return depth;
}

void main() {
    View view = view_at(parameters.first_view + gl_WorkGroupID.z);
    if (!view_has(view, VIEW_OCCLUSION))
        return;
    uint level = parameters.first_level;
    uint top_level = pyramid_top_level(view.pyramid_width, view.pyramid_height);
    uvec2 source_size = level == 0u ? uvec2(view.pyramid_width, view.pyramid_height) : level_size(view, level - 1u);
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (level > top_level || any(greaterThanEqual(32u * gl_WorkGroupID.xy, source_size)))
        return;

    vec4 quad;
    for (uint i = 0u; i < 4u; i++)
        quad[i] = reduce_source(view, source_size, 2u * texel + uvec2(i % 2u, i / 2u));
    for (uint i = 0u; i < 4u; i++)
        store(view, level, top_level, 2u * texel + uvec2(i % 2u, i / 2u), quad[i]);
    float depth = farthest(quad.x, quad.y, quad.z, quad.w);
    store(view, level + 1u, top_level, texel, depth);

    uvec2 at = gl_LocalInvocationID.xy;
    for (uint step = 0u; step < 3u; step++) {
        uint gap = 1u << step;
        if ((at.x | at.y) % gap == 0u)
            tile[at.y][at.x] = depth;
        barrier();
        if ((at.x | at.y) % (2u * gap) == 0u) {
            depth = farthest(depth, tile[at.y][at.x + gap], tile[at.y + gap][at.x], tile[at.y + gap][at.x + gap]);
            store(view, level + 2u + step, top_level, texel >> (step + 1u), depth);
        }
    }
}

#endif
