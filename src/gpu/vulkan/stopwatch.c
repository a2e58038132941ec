/* GPU timestamps. */
#include "gpu/vulkan/context.h"

typedef struct VulkanStopwatch {
    GpuStopwatch base;
    Garbage handles;
} VulkanStopwatch;

tuss_result vulkan_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch) {
    Vulkan *vulkan = (Vulkan *)device;
    VulkanStopwatch *self = host_allocate_zeroed(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    self->handles.owner = self;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = GPU_MAX_MARKS};
    tuss_result result = VULKAN_CREATE(vulkan, vkCreateQueryPool, &info, &self->handles.queries);
    vulkan_name(vulkan, VK_OBJECT_TYPE_QUERY_POOL, &self->handles.queries, "stage times");
    if (result == TUSS_OK)
        *stopwatch = &self->base;
    else
        host_free(&device->host, self);
    return result;
}

void vulkan_stopwatch_destroy(tuss_device *device, GpuStopwatch *stopwatch) {
    vulkan_discard((Vulkan *)device, &((VulkanStopwatch *)stopwatch)->handles);
}

typedef struct Stamp {
    VkQueryPool queries;
    uint64_t mark;
} Stamp;

static void replay_stamp(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Stamp *stamp = arguments;
    if (stamp->mark == 0)
        vulkan->api.vkCmdResetQueryPool(commands, stamp->queries, 0, GPU_MAX_MARKS);
    vulkan->api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamp->queries,
                                    (uint32_t)stamp->mark);
}

void vulkan_stopwatch_stamp(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark) {
    Vulkan *vulkan = (Vulkan *)device;
    vulkan_record(vulkan, replay_stamp, &(Stamp){((VulkanStopwatch *)stopwatch)->handles.queries, mark}, sizeof(Stamp));
}

bool vulkan_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds) {
    Vulkan *vulkan = (Vulkan *)device;
    uint32_t bits = vulkan->adapter.timestamp_bits;
    uint64_t ticks[GPU_MAX_MARKS];
    if (vulkan->api.vkGetQueryPoolResults(vulkan->device, ((VulkanStopwatch *)stopwatch)->handles.queries, 0,
                                          stopwatch->mark_count, sizeof ticks, ticks, sizeof *ticks,
                                          VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return false;
    uint64_t mask = UINT64_MAX >> (64 - bits);
    for (uint32_t i = 0; i + 1 < stopwatch->mark_count; i++) {
        /* Some drivers let a mark overtake the one before it. A wrapped counter is told from that by the distance. */
        uint64_t elapsed = (ticks[i + 1] - ticks[i]) & mask;
        if (elapsed > mask / 2) {
            ticks[i + 1] = ticks[i];
            elapsed = 0;
        }
        milliseconds[i] = 1e-6 * vulkan->adapter.timestamp_period * (double)elapsed;
    }
    return true;
}
