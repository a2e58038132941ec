// A prefix sum of pairs over a workgroup of SCAN_THREADS threads, which the includer defines. It needs no subgroups.
#ifndef CULL_SCAN_GLSL
#define CULL_SCAN_GLSL

shared uvec2 scan_sums[SCAN_THREADS];

// Returns the sum over the threads up to this one.
uvec2 scan(uvec2 own) {
    uint thread = gl_LocalInvocationID.x;
    for (uint step = 1u; step < SCAN_THREADS; step *= 2u) {
        scan_sums[thread] = own;
        barrier();
        if (thread >= step)
            own += scan_sums[thread - step];
        barrier();
    }
    return own;
}

#endif
