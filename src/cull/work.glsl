// A slice's counters and queues, and the parameters that say where each lies.
#ifndef CULL_WORK_GLSL
#define CULL_WORK_GLSL

#include "gpu/table.glsl"
#include "shared/cull.h"
#include "shared/model.h"

PARAMETERS(CullParameters)

layout(binding = 0, std430) restrict buffer Work {
    PassCounts counts[CULL_MAX_PASSES];
    uint work[];
};

#endif
