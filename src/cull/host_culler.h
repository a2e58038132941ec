/* The culler of a host that draws by itself. */
#ifndef CULL_HOST_CULLER_H
#define CULL_HOST_CULLER_H

#include "cull/culler.h"

#include <tussock/culler.h>

/* A frame's figures, while the GPU still owes them. */
typedef struct HostFrame {
    tuss_frame_stats stats;
    uint64_t device_frame; /* 0 if it has nothing to give */
    GpuStopwatch *stopwatch;
    CullReport report;
} HostFrame;

struct tuss_culler {
    Culler culler;
    ARRAY(CullView) views;
    ARRAY(tuss_target *) targets; /* beside those */
    GpuTable eyes;                /* likewise, of float4 */
    uint32_t passes_done;         /* in this frame */

    HostFrame frames[GPU_FRAMES_IN_FLIGHT + 1];
    uint64_t frame_count;
    tuss_frame_stats latest;
    bool has_stats;
};

#endif
