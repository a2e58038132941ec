// Fits the cells of a crowd that the host's shader moves, or that all move at once. A workgroup takes a cell, and a
// thread takes a unit.
#version 450

#include "crowd/units.glsl"
#include "shared/cull.h"

layout(local_size_x = CELL_INSTANCES) in;

PARAMETERS(CullParameters)
OUTPUT_TABLE(0, Cell, put_cell)

shared UnitSpread spreads[CELL_INSTANCES];

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint cell = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    bool is_there = cell * CELL_INSTANCES < parameters.slot_count;
    CrowdHead crowd = crowd_head_at(0u);
    uint index = is_there ? unit_in_slot(cell * CELL_INSTANCES + thread) : NO_UNIT;
    UnitSpread spread = no_spread();
    if (index != NO_UNIT && is_in_reach(place_at(index).value)) {
        Unit unit = figure_unit_at(crowd.first_unit + index);
        spread = spread_of_unit(place_at(index).value, unit.scale, unit.flags);
    }
    for (uint width = CELL_INSTANCES / 2u; width > 0u; width /= 2u) {
        spreads[thread] = spread;
        barrier();
        spread = spread_joined(spread, spreads[thread ^ width]);
        barrier();
    }
    if (thread == 0u && is_there)
        put_cell(cell, cell_around_units(crowd, spread));
}
