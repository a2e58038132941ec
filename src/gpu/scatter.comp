// A thread copies 16 bytes.
#version 450

#include "gpu/table.glsl"
#include "shared/scatter.h"

layout(local_size_x = SCATTER_GROUP_SIZE) in;

PARAMETERS(ScatterParameters)

layout(binding = 0, std430) restrict readonly buffer Source {
    uvec4 source[];
};

OUTPUT_TABLE(1, Vector, put_vector)

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < parameters.vector_count; i += gl_NumWorkGroups.x * SCATTER_GROUP_SIZE) {
        uint chunk = i / CHUNK_VECTORS;
        if (parameters.has_numbers != 0u)
            chunk = source[parameters.vector_count + chunk / 4u][chunk % 4u];
        uvec4 vector = source[i];
        put_vector(chunk * CHUNK_VECTORS + i % CHUNK_VECTORS, Vector(vector.x, vector.y, vector.z, vector.w));
    }
}
