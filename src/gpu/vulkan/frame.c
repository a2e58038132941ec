/* Frames in flight: their command buffers and fences, and what is destroyed behind them. */
#include "gpu/vulkan/context.h"

#include "base/platform.h"

/* Making a staging buffer takes milliseconds, so one that a frame no longer needs is kept for this many of its turns.
 */
enum { STAGING_TURNS = 200 };

static tuss_result create_commands(Vulkan *vulkan, uint32_t family, VkCommandPool *pool, VkCommandBuffer *commands) {
    const tuss_host *host = &vulkan->base.host;
    VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = family,
    };
    TRY(VULKAN_CREATE(vulkan, vkCreateCommandPool, &pool_info, pool));
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *pool, .commandBufferCount = 1};
    TRY_VULKAN(host, vulkan->api.vkAllocateCommandBuffers(vulkan->device, &info, commands));
    vulkan_name(vulkan, VK_OBJECT_TYPE_COMMAND_POOL, pool, "a frame");
    vulkan_name(vulkan, VK_OBJECT_TYPE_COMMAND_BUFFER, commands, "a frame");
    return TUSS_OK;
}

static tuss_result fill_frame(Vulkan *vulkan, Frame *frame) {
    Download *download = &frame->download;
    TRY(create_commands(vulkan, vulkan->adapter.queue_family, &frame->command_pool, &frame->commands));
    TRY(create_commands(vulkan, vulkan->adapter.download_family, &download->command_pool, &download->commands));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    TRY(VULKAN_CREATE(vulkan, vkCreateSemaphore, &semaphore, &download->can_start));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TRY(VULKAN_CREATE(vulkan, vkCreateFence, &fence, &frame->fence));
    vulkan_name(vulkan, VK_OBJECT_TYPE_SEMAPHORE, &download->can_start, "a frame's download");
    vulkan_name(vulkan, VK_OBJECT_TYPE_FENCE, &frame->fence, "a frame");
    return TUSS_OK;
}

static void free_frame(Vulkan *vulkan, Frame *frame) {
    vulkan->api.vkDestroyCommandPool(vulkan->device, frame->command_pool, NULL);
    vulkan->api.vkDestroyCommandPool(vulkan->device, frame->download.command_pool, NULL);
    vulkan->api.vkDestroySemaphore(vulkan->device, frame->download.can_start, NULL);
    vulkan->api.vkDestroyFence(vulkan->device, frame->fence, NULL);
    for (size_t i = 0; i < frame->descriptor_pools.count; i++)
        vulkan->api.vkDestroyDescriptorPool(vulkan->device, frame->descriptor_pools.data[i], NULL);
    ARRAY_FREE(&vulkan->base.host, frame->descriptor_pools);
    ARRAY_FREE(&vulkan->base.host, frame->staging);
    host_free(&vulkan->base.host, frame);
}

static tuss_result add_frame(Vulkan *vulkan) {
    const tuss_host *host = &vulkan->base.host;
    TRY(ARRAY_RESERVE(host, vulkan->frames, vulkan->frames.count + 1));
    Frame *frame = host_allocate_zeroed(host, 1, sizeof *frame);
    if (!frame)
        return TUSS_ERROR_HOST_MEMORY;
    tuss_result result = fill_frame(vulkan, frame);
    if (result == TUSS_OK)
        vulkan->frames.data[vulkan->frames.count++] = frame;
    else
        free_frame(vulkan, frame);
    return result;
}

tuss_result vulkan_frames_create(Vulkan *vulkan) {
    while (vulkan->frames.count < GPU_FRAMES_IN_FLIGHT)
        TRY(add_frame(vulkan));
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
        if (garbage->image && garbage->allocation) /* a target's is the host's */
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

static bool is_own_and_pending(const Vulkan *vulkan, const Frame *frame) {
    return frame->host_frame == 0 && frame->number > vulkan->base.finished_frame && frame->number < vulkan->base.frame;
}

void vulkan_frames_destroy(Vulkan *vulkan) {
    while (vulkan->frames.count > 0) {
        Frame *frame = vulkan->frames.data[--vulkan->frames.count];
        if (!vulkan->is_lost && is_own_and_pending(vulkan, frame))
            vulkan->api.vkWaitForFences(vulkan->device, 1, &frame->fence, VK_TRUE, UINT64_MAX);
        trim_staging(vulkan, frame, 0);
        free_frame(vulkan, frame);
    }
    ARRAY_FREE(&vulkan->base.host, vulkan->frames);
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

/* The oldest frame up to `last` that has a fence to wait for, or NULL. */
static const Frame *next_own_frame(const Vulkan *vulkan, uint64_t last) {
    const Frame *next = NULL;
    for (size_t i = 0; i < vulkan->frames.count; i++) {
        const Frame *frame = vulkan->frames.data[i];
        if (is_own_and_pending(vulkan, frame) && frame->number <= last && (!next || frame->number < next->number))
            next = frame;
    }
    return next;
}

/* A fence also speaks for the host's frames before it, which went to the same queue. */
static tuss_result retire_own(Vulkan *vulkan, uint64_t last, bool wait) {
    tuss_device *device = &vulkan->base;
    for (const Frame *frame; !vulkan->is_lost && (frame = next_own_frame(vulkan, last));) {
        double start = platform_seconds();
        VkResult status = vulkan->api.vkWaitForFences(vulkan->device, 1, &frame->fence, VK_TRUE, wait ? UINT64_MAX : 0);
        device->counters.waited_seconds += platform_seconds() - start;
        TRY(lose_on_failure(vulkan, status, "vkWaitForFences"));
        if (status == VK_TIMEOUT)
            break;
        device->finished_frame = frame->number;
    }
    collect_garbage(vulkan, device->finished_frame);
    return check_not_lost(vulkan);
}

tuss_result vulkan_retire(tuss_device *device, uint64_t frame, bool wait) {
    Vulkan *vulkan = (Vulkan *)device;
    TRY(retire_own(vulkan, frame, wait));
    if (!wait || device->finished_frame >= MIN(frame, device->frame - 1))
        return TUSS_OK;
    TRY(vulkan_begin(vulkan)); /* the frame was the host's, so one of the library's must follow it */
    TRY(vulkan_submit(device));
    return retire_own(vulkan, device->frame - 1, true);
}

/* Frames take turns, so that each finds the commands that it recorded last time. */
static tuss_result choose_frame(Vulkan *vulkan, Frame **frame) {
    const tuss_device *device = &vulkan->base;
    TRY(retire_own(vulkan, device->frame - MIN(device->frame, GPU_FRAMES_IN_FLIGHT), !device->cannot_wait));
    for (size_t i = 0; i < vulkan->frames.count; i++) {
        *frame = vulkan->frames.data[(device->frame + i) % vulkan->frames.count];
        if ((*frame)->number <= device->finished_frame)
            return TUSS_OK;
    }
    TRY(add_frame(vulkan));
    *frame = vulkan->frames.data[vulkan->frames.count - 1];
    return TUSS_OK;
}

tuss_result vulkan_begin(Vulkan *vulkan) {
    if (vulkan->current)
        return TUSS_OK;
    Frame *frame;
    TRY(choose_frame(vulkan, &frame));
    frame->number = vulkan->base.frame;
    frame->host_frame = 0;
    if (vulkan->base.is_borrowed)
        vulkan_free_sets(vulkan, frame);
    frame->slack_turns = frame->staging_in_use < frame->staging.count ? frame->slack_turns + 1 : 0;
    if (frame->slack_turns >= STAGING_TURNS)
        trim_staging(vulkan, frame, MAX(frame->staging_in_use, 1));
    frame->staging_in_use = 0;
    frame->reserved_sets = 0;
    vulkan->bound.pipeline = 0;
    vulkan->current = frame;
    vulkan->is_recording = true;
    return TUSS_OK;
}

/* The frame holds uploads that cannot be repeated, so if it cannot be submitted the device is lost. */
tuss_result vulkan_submit(tuss_device *device) {
    Vulkan *vulkan = (Vulkan *)device;
    if (!vulkan->is_recording)
        return check_not_lost(vulkan);
    if (!vulkan->host_commands && !vulkan->queue)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT,
                    "the device has no queue, so this call needs tuss_vulkan_begin_frame");
    TRY(vulkan_begin(vulkan));
    Frame *frame = vulkan->current;
    frame->host_frame = vulkan->host_commands ? vulkan->host_frame : 0;
    vulkan->barrier = (Barrier){VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                                VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vulkan_barrier(vulkan);
    vulkan->is_lost |= vulkan_finish_commands(vulkan) != TUSS_OK;
    vulkan->is_recording = false;
    vulkan->current = NULL;
    device->frame++;
    TRY(check_not_lost(vulkan));
    if (vulkan->host_commands)
        return TUSS_OK;
    TRY(lose_on_failure(vulkan, vulkan->api.vkResetFences(vulkan->device, 1, &frame->fence), "vkResetFences"));
    return lose_on_failure(vulkan, vulkan_submit_to_queues(vulkan, frame), "vkQueueSubmit");
}
