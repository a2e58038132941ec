// Copies one mip of a texture into the atlas. The draw covers the rows that hold it.
#version 450

#include "gpu/table.glsl"
#include "shared/blend.h"

PARAMETERS(AtlasParameters)

layout(binding = 0) uniform sampler2D binding_0;

layout(location = 0) out vec4 color;

void main() {
    AtlasMip mip = parameters.target;
    uint index = uint(gl_FragCoord.y) * parameters.atlas_width + uint(gl_FragCoord.x) - mip.first_texel;
    if (index >= mip.width * mip.height)
        discard;
    color = texelFetch(binding_0, ivec2(index % mip.width, index / mip.width), int(parameters.source_level));
}
