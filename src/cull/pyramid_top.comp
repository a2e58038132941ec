// Further levels of the pyramid, from the last one that was made.
#version 450

#include "cull/pyramid.glsl"

float source_depth(View view, uvec2 texel) {
    return imageLoad(pyramid, level_texel(view, parameters.first_level - 1u, texel)).x;
}
