// A thread paints a texel of the sky's image, or samples a cell. With BLUR, it blurs a cell instead.
#version 450

#include "gpu/table.glsl"
#include "shared/sky.h"

layout(binding = 0, std430) restrict buffer Memory {
    vec4 memory[];
};

layout(binding = 1, rgba16f) uniform writeonly image2D binding_1;

#include "sky/stages.h"

layout(local_size_x = SKY_GROUP_SIZE) in;

#ifdef BLUR
void main() {
    uint texel = gl_GlobalInvocationID.x;
    uint column = texel % SKY_PADDED_COLUMNS;
    uint cell = sky_padded_cell(texel);
    vec4 color = vec4(sky_blur(0u, cell), 1.0);
    imageStore(binding_1, ivec2(column, SKY_ROWS + texel / SKY_PADDED_COLUMNS), color);
    if (column < SKY_CELL_COLUMNS)
        memory[BLURRED_AT + cell] = color;
}
#else
void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread < SKY_CELLS) {
        memory[SAMPLES_AT + thread] = vec4(sky_sample(0u, thread), 1.0);
        return;
    }
    uvec2 texel = uvec2((thread - SKY_CELLS) % SKY_COLUMNS, (thread - SKY_CELLS) / SKY_COLUMNS);
    vec3 color = sky_paint(0u, (float(texel.x) + 0.5) / float(SKY_COLUMNS), texel.y);
    imageStore(binding_1, ivec2(texel), vec4(color, 1.0));
}
#endif
