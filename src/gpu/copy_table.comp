// Copies the start of one table into another. A thread copies 16 bytes.
#version 450

#include "gpu/table.glsl"
#include "shared/scatter.h"

layout(local_size_x = SCATTER_GROUP_SIZE) in;

PARAMETERS(ScatterParameters)

OUTPUT_TABLE(0, Vector, put_vector)
TABLE(1, Vector, vector_at)

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < parameters.vector_count; i += gl_NumWorkGroups.x * SCATTER_GROUP_SIZE)
        put_vector(i, vector_at(i));
}
