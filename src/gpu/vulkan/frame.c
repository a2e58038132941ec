/* Frames in flight: their command buffers and fences, and what is destroyed behind them. */
#include "gpu/vulkan/context.h"

#include "base/platform.h"

static Frame *frame_numbered(Vulkan *vulkan, uint64_t number) {
    return &vulkan->frames[number % GPU_FRAMES_IN_FLIGHT];
}

Frame *vulkan_frame(Vulkan *vulkan) {
    return frame_numbered(vulkan, vulkan->base.frame);
}

static tuss_result create_commands(Vulkan *vulkan, uint32_t family, VkCommandPool *pool, VkCommandBuffer *commands) {
    const tuss_host *host = &vulkan->base.host;
    VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = family,
    };
    TRY_VULKAN(host, vulkan->api.vkCreateCommandPool(vulkan->device, &pool_info, NULL, pool));
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *pool, .commandBufferCount = 1};
    TRY_VULKAN(host, vulkan->api.vkAllocateCommandBuffers(vulkan->device, &info, commands));
    return TUSS_OK;
}

tuss_result vulkan_frames_create(Vulkan *vulkan) {
    const tuss_host *host = &vulkan->base.host;
    for (Frame *frame = vulkan->frames; frame < vulkan->frames + GPU_FRAMES_IN_FLIGHT; frame++) {
        Download *download = &frame->download;
        TRY(create_commands(vulkan, vulkan->adapter.queue_family, &frame->command_pool, &frame->commands));
        TRY(create_commands(vulkan, vulkan->adapter.download_family, &download->command_pool, &download->commands));
        VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        TRY_VULKAN(host, vulkan->api.vkCreateSemaphore(vulkan->device, &semaphore, NULL, &download->can_start));
        VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        TRY_VULKAN(host, vulkan->api.vkCreateFence(vulkan->device, &fence, NULL, &frame->fence));
    }
    return TUSS_OK;
}

void vulkan_discard(Vulkan *vulkan, Garbage *garbage) {
    garbage->frame = vulkan->base.frame - (vulkan->is_recording ? 0 : 1);
    garbage->next = NULL;
    if (vulkan->oldest_garbage)
        vulkan->newest_garbage->next = garbage;
    else
        vulkan->oldest_garbage = garbage;
    vulkan->newest_garbage = garbage;
}

static void collect_garbage(Vulkan *vulkan, uint64_t finished_frame) {
    while (vulkan->oldest_garbage && vulkan->oldest_garbage->frame <= finished_frame) {
        Garbage *garbage = vulkan->oldest_garbage;
        vulkan->oldest_garbage = garbage->next;
        vulkan_forget_scripts(vulkan);
        vulkan->api.vkDestroyFramebuffer(vulkan->device, garbage->framebuffer, NULL);
        vulkan->api.vkDestroyQueryPool(vulkan->device, garbage->queries, NULL);
        vulkan->api.vkDestroyImageView(vulkan->device, garbage->view, NULL);
        if (garbage->image)
            vmaDestroyImage(vulkan->allocator, garbage->image, garbage->allocation);
        if (garbage->buffer)
            vmaDestroyBuffer(vulkan->allocator, garbage->buffer, garbage->allocation);
        if (garbage->texture_slot)
            id_pool_release(&vulkan->texture_slots, garbage->texture_slot - 1);
        host_free(&vulkan->base.host, garbage->owner);
    }
}

static void trim_staging(Vulkan *vulkan, Frame *frame, size_t keep) {
    while (frame->staging.count > keep)
        vulkan_discard(vulkan, &frame->staging.data[--frame->staging.count]->handles);
}

void vulkan_frames_destroy(Vulkan *vulkan) {
    for (Frame *frame = vulkan->frames; frame < vulkan->frames + GPU_FRAMES_IN_FLIGHT; frame++) {
        vulkan->api.vkDestroyCommandPool(vulkan->device, frame->command_pool, NULL);
        vulkan->api.vkDestroyCommandPool(vulkan->device, frame->download.command_pool, NULL);
        vulkan->api.vkDestroySemaphore(vulkan->device, frame->download.can_start, NULL);
        vulkan->api.vkDestroyFence(vulkan->device, frame->fence, NULL);
        for (size_t i = 0; i < frame->descriptor_pools.count; i++)
            vulkan->api.vkDestroyDescriptorPool(vulkan->device, frame->descriptor_pools.data[i], NULL);
        trim_staging(vulkan, frame, 0);
        ARRAY_FREE(&vulkan->base.host, frame->descriptor_pools);
        ARRAY_FREE(&vulkan->base.host, frame->staging);
    }
    collect_garbage(vulkan, UINT64_MAX);
}

static tuss_result lose_on_failure(Vulkan *vulkan, VkResult result, const char *call) {
    if (result < VK_SUCCESS)
        vulkan->is_lost = true;
    return vulkan_check(&vulkan->base.host, result, call);
}

static tuss_result check_not_lost(const Vulkan *vulkan) {
    return vulkan->is_lost ? FAIL(&vulkan->base.host, TUSS_ERROR_DEVICE_LOST, "the device was lost") : TUSS_OK;
}

tuss_result vulkan_retire(tuss_device *device, uint64_t frame, bool wait) {
    Vulkan *vulkan = (Vulkan *)device;
    while (!vulkan->is_lost && device->finished_frame < MIN(frame, device->frame - 1)) {
        VkFence fence = frame_numbered(vulkan, device->finished_frame + 1)->fence;
        double start = platform_seconds();
        VkResult status = vulkan->api.vkWaitForFences(vulkan->device, 1, &fence, VK_TRUE, wait ? UINT64_MAX : 0);
        device->counters.waited_seconds += platform_seconds() - start;
        TRY(lose_on_failure(vulkan, status, "vkWaitForFences"));
        if (status == VK_TIMEOUT)
            break;
        device->finished_frame++;
    }
    collect_garbage(vulkan, device->finished_frame);
    return check_not_lost(vulkan);
}

tuss_result vulkan_begin(Vulkan *vulkan) {
    if (vulkan->is_recording)
        return TUSS_OK;
    tuss_device *device = &vulkan->base;
    if (vulkan->is_lost ||
        vulkan_retire(device, device->frame - MIN(device->frame, GPU_FRAMES_IN_FLIGHT), true) != TUSS_OK)
        return TUSS_ERROR_DEVICE_LOST;
    Frame *frame = vulkan_frame(vulkan);
    trim_staging(vulkan, frame, MAX(frame->staging_in_use, 1));
    frame->staging_in_use = 0;
    vulkan->bound.pipeline = 0;
    vulkan->is_recording = true;
    return TUSS_OK;
}

/* The frame holds uploads that cannot be repeated, so if it cannot be submitted the device is lost. */
tuss_result vulkan_submit(tuss_device *device) {
    Vulkan *vulkan = (Vulkan *)device;
    if (!vulkan->is_recording)
        return check_not_lost(vulkan);
    Frame *frame = vulkan_frame(vulkan);
    vulkan->barrier = (Barrier){VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                                VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vulkan_barrier(vulkan);
    vulkan->is_lost |= vulkan_finish_commands(vulkan) != TUSS_OK;
    vulkan->is_recording = false;
    device->frame++;
    TRY(check_not_lost(vulkan));

    TRY(lose_on_failure(vulkan, vulkan->api.vkResetFences(vulkan->device, 1, &frame->fence), "vkResetFences"));
    TRY(lose_on_failure(vulkan, vulkan_submit_to_queues(vulkan, frame), "vkQueueSubmit"));
    tuss_result failure = vulkan->replay_failure;
    vulkan->replay_failure = TUSS_OK;
    return failure;
}
