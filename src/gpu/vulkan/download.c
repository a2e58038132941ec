/* Copies to the host on a queue of its own, where the device has one, so that later frames need not wait for the bus.
 * The copy follows its frame by a semaphore, and signals that frame's fence. */
#include "gpu/vulkan/context.h"

typedef struct Handover {
    VkBuffer buffer;
    uint32_t from, to; /* families of queues */
} Handover;

/* The queue that gives a buffer up and the one that takes it record the same barrier. */
static void replay_handover(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Handover *handover = arguments;
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
        .srcQueueFamilyIndex = handover->from,
        .dstQueueFamilyIndex = handover->to,
        .buffer = handover->buffer,
        .size = VK_WHOLE_SIZE,
    };
    vulkan->api.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                     NULL, 1, &barrier, 0, NULL);
}

static tuss_result record_download(Vulkan *vulkan, Download *download, Handover handover, VkBuffer target,
                                   uint64_t size) {
    const tuss_host *host = &vulkan->base.host;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier for_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
    TRY_VULKAN(host, vulkan->api.vkResetCommandPool(vulkan->device, download->command_pool, 0));
    TRY_VULKAN(host, vulkan->api.vkBeginCommandBuffer(download->commands, &begin));
    replay_handover(vulkan, download->commands, &handover);
    vulkan->api.vkCmdCopyBuffer(download->commands, handover.buffer, target, 1, &(VkBufferCopy){.size = size});
    vulkan->api.vkCmdPipelineBarrier(download->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                                     1, &for_host, 0, NULL, 0, NULL);
    return vulkan_check(host, vulkan->api.vkEndCommandBuffer(download->commands), "vkEndCommandBuffer");
}

tuss_result vulkan_buffer_download(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *target) {
    Vulkan *vulkan = (Vulkan *)device;
    if (!vulkan->download_queue) {
        vulkan_buffer_copy(device, source, (GpuRange){0, size}, target, 0);
        return TUSS_OK;
    }
    TRY(vulkan_begin(vulkan));
    Download *download = &vulkan->current->download;
    Handover handover = {vulkan_buffer_handle(source), vulkan->adapter.queue_family, vulkan->adapter.download_family};
    TRY(record_download(vulkan, download, handover, vulkan_buffer_handle(target), size));
    vulkan_record(vulkan, replay_handover, &handover, sizeof handover);
    download->is_due = true;
    return TUSS_OK;
}

VkResult vulkan_submit_to_queues(Vulkan *vulkan, Frame *frame) {
    Download *download = &frame->download;
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &frame->commands,
        .signalSemaphoreCount = download->is_due,
        .pSignalSemaphores = &download->can_start,
    };
    VkResult result =
        vulkan->api.vkQueueSubmit(vulkan->queue, 1, &submit, download->is_due ? VK_NULL_HANDLE : frame->fence);
    if (!download->is_due || result != VK_SUCCESS)
        return result;
    download->is_due = false;
    VkSubmitInfo copy = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &download->can_start,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &download->commands,
    };
    return vulkan->api.vkQueueSubmit(vulkan->download_queue, 1, &copy, frame->fence);
}
