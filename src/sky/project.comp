// A workgroup finds one half of the Ambient, and eases toward it. A thread takes a column of cells.
#version 450

#include "gpu/table.glsl"
#include "shared/sky.h"

layout(binding = 0, std430) restrict readonly buffer Memory {
    vec4 memory[];
};

layout(binding = 1, std430) restrict buffer Eased {
    ColorHarmonics eased[];
};

#include "sky/stages.h"

layout(local_size_x = SKY_CELL_COLUMNS) in;

shared ColorHarmonics sums[SKY_CELL_COLUMNS];
shared Flaws flaws[SKY_CELL_COLUMNS];

void main() {
    uint column = gl_LocalInvocationID.x;
    uint part = gl_WorkGroupID.x;
    sums[column] = sky_project(0u, column, part == 1u);
    for (uint stride = SKY_CELL_COLUMNS / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (column < stride)
            sums[column] = colors_add(sums[column], sums[column + stride], 1.0);
    }
    barrier();
    ColorHarmonics light = sums[0];
    flaws[column] = sky_find_flaws(0u, light, column, part == 1u);
    barrier();
    if (column > 0u)
        return;

    Flaws all_flaws = flaws[0];
    for (uint i = 1u; i < SKY_CELL_COLUMNS; i++)
        all_flaws = flaws_add(all_flaws, flaws[i]);
    ColorHarmonics settled = sky_settle(light, all_flaws, part == 0u && memory[EASING_AT].y != 0.0);
    eased[part] = sky_ease(eased[part], settled, memory[EASING_AT].x);
}
