// A workgroup's list of the triangles of its cluster that may cover a pixel.
#ifndef RENDER_CLUSTERS_SURVIVORS_GLSL
#define RENDER_CLUSTERS_SURVIVORS_GLSL

#include "render/clusters/memory.glsl"

// Each has its triangle_bits, and its number in the top byte.
shared uint survivors[CLUSTER_TRIANGLES];
shared uint survivor_count;

// All threads call this, and then meet at a barrier.
void forget_survivors() {
    if (gl_LocalInvocationID.x == 0u)
        survivor_count = 0u;
}

void add_survivor(uint number, uint bits) {
    survivors[atomicAdd(survivor_count, 1u)] = bits | number << 24;
}

uint survivor_number(uint survivor) {
    return survivor >> 24;
}

#endif
