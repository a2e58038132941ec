/* The swapchain, and the frames in flight. The library records into each frame's command buffer. */
#include "viewer/vulkan/vulkan.h"

bool frames_create(VulkanScreen *self) {
    VkDevice device = self->handles.device;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, self->handles.queue_family};
    bool is_made = CALL(self, vkCreateCommandPool, device, &pool, NULL, &self->command_pool);
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = self->command_pool, .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    const VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (Frame *frame = self->frames; frame < self->frames + FRAMES_IN_FLIGHT && is_made; frame++)
        is_made = CALL(self, vkAllocateCommandBuffers, device, &commands, &frame->commands) &&
                  CALL(self, vkCreateFence, device, &fence, NULL, &frame->done) &&
                  CALL(self, vkCreateSemaphore, device, &semaphore, NULL, &frame->acquired);
    return is_made;
}

static void destroy_swapchain(VulkanScreen *self) {
    VkDevice device = self->handles.device;
    for (Image *image = self->images; image < self->images + self->image_count; image++) {
        tuss_target_destroy(image->target);
        self->vkDestroyFramebuffer(device, image->framebuffer, NULL);
        self->vkDestroyImageView(device, image->view, NULL);
        self->vkDestroySemaphore(device, image->drawn, NULL);
        *image = (Image){0};
    }
    self->vkDestroySwapchainKHR(device, self->swapchain, NULL);
    self->swapchain = VK_NULL_HANDLE;
    self->image_count = 0;
}

void frames_destroy(VulkanScreen *self) {
    destroy_swapchain(self);
    for (Frame *frame = self->frames; frame < self->frames + FRAMES_IN_FLIGHT; frame++) {
        self->vkDestroyFence(self->handles.device, frame->done, NULL);
        self->vkDestroySemaphore(self->handles.device, frame->acquired, NULL);
    }
    self->vkDestroyCommandPool(self->handles.device, self->command_pool, NULL);
}

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static bool prepare_image(VulkanScreen *self, VkImage handle, Image *image) {
    VkDevice device = self->handles.device;
    image->image = handle;
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = self->format.format,
                                  .subresourceRange = whole_image};
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = self->render_pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &image->view,
                                           .width = self->extent.width,
                                           .height = self->extent.height,
                                           .layers = 1};
    const VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return CALL(self, vkCreateImageView, device, &view, NULL, &image->view) &&
           CALL(self, vkCreateFramebuffer, device, &framebuffer, NULL, &image->framebuffer) &&
           CALL(self, vkCreateSemaphore, device, &semaphore, NULL, &image->drawn);
}

/* It makes none if the window has changed again. */
static bool make_swapchain(VulkanScreen *self, VkExtent2D extent) {
    VkDevice device = self->handles.device;
    VkSurfaceCapabilitiesKHR offered;
    if (!CALL(self, vkDeviceWaitIdle, device) ||
        !CALL(self, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, self->handles.physical_device, self->surface, &offered))
        return false;
    destroy_swapchain(self);
    if (extent.width < offered.minImageExtent.width || extent.height < offered.minImageExtent.height ||
        extent.width > offered.maxImageExtent.width || extent.height > offered.maxImageExtent.height)
        return true;

    VkCompositeAlphaFlagsKHR alphas = offered.supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = self->surface,
        .minImageCount =
            offered.minImageCount + (offered.minImageCount < 3 && offered.minImageCount != offered.maxImageCount),
        .imageFormat = self->format.format,
        .imageColorSpace = self->format.colorSpace,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = offered.currentTransform,
        .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)(alphas & ~(alphas - 1)), /* opaque is the lowest bit */
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
    };
    VkImage images[IMAGE_LIMIT];
    uint32_t count = IMAGE_LIMIT;
    self->extent = extent;
    self->is_stale = false;
    bool is_made = CALL(self, vkCreateSwapchainKHR, device, &info, NULL, &self->swapchain) &&
                   CALL(self, vkGetSwapchainImagesKHR, device, self->swapchain, &count, images);
    for (; is_made && self->image_count < count; self->image_count++)
        is_made = prepare_image(self, images[self->image_count], &self->images[self->image_count]);
    return is_made;
}

static bool draw_view(VulkanScreen *self, VkCommandBuffer commands, Image *image, const ScreenFrame *shown) {
    tuss_device *device = self->screen.device;
    tuss_vulkan_target_desc target = {
        .color = {image->image, self->format.format, .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        .width = shown->width,
        .height = shown->height};
    uint64_t finished = self->frame_count > FRAMES_IN_FLIGHT ? self->frame_count - FRAMES_IN_FLIGHT : 0;
    if ((!image->target && tuss_vulkan_create_target(device, &target, &image->target) != TUSS_OK) ||
        tuss_vulkan_begin_frame(device, commands, self->frame_count, finished) != TUSS_OK)
        return false;
    bool is_drawn = tuss_renderer_draw(shown->renderer, &shown->view, 1) == TUSS_OK &&
                    tuss_renderer_present(shown->renderer, shown->view, image->target, 0, 0) == TUSS_OK;
    return tuss_vulkan_end_frame(device) == TUSS_OK && is_drawn;
}

/* A frame that the library has begun is submitted whatever fails. */
static bool draw_and_submit(VulkanScreen *self, Frame *frame, Image *image, const ScreenFrame *shown) {
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!CALL(self, vkBeginCommandBuffer, frame->commands, &begin))
        return false;
    self->frame_count++;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->image,
        .subresourceRange = whole_image,
    };
    self->vkCmdPipelineBarrier(frame->commands, stage, stage, 0, 0, NULL, 0, NULL, 1, &barrier);
    bool is_drawn = (!shown->renderer || draw_view(self, frame->commands, image, shown)) &&
                    panel_pass_record(self, frame, image, shown);

    /* All waits for the image, so that the stages' times hold no wait for the display. */
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           NULL,
                           1,
                           &frame->acquired,
                           &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                           1,
                           &frame->commands,
                           1,
                           &image->drawn};
    return CALL(self, vkEndCommandBuffer, frame->commands) &&
           CALL(self, vkResetFences, self->handles.device, 1, &frame->done) &&
           CALL(self, vkQueueSubmit, self->handles.queue, 1, &submit, frame->done) && is_drawn;
}

static bool note_staleness(VulkanScreen *self, VkResult result, const char *call) {
    self->is_stale |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR || vulkan_succeeded(self, result, call);
}

bool frames_show(Screen *screen, const ScreenFrame *shown) {
    VulkanScreen *self = (VulkanScreen *)screen;
    VkDevice device = self->handles.device;
    bool fits = self->swapchain && !self->is_stale && self->extent.width == shown->width &&
                self->extent.height == shown->height;
    if (!fits && !make_swapchain(self, (VkExtent2D){shown->width, shown->height}))
        return false;
    if (!self->swapchain)
        return true;

    Frame *frame = &self->frames[self->frame_count % FRAMES_IN_FLIGHT];
    if (!CALL(self, vkWaitForFences, device, 1, &frame->done, VK_TRUE, UINT64_MAX))
        return false;
    uint32_t index;
    VkResult acquired =
        self->vkAcquireNextImageKHR(device, self->swapchain, UINT64_MAX, frame->acquired, VK_NULL_HANDLE, &index);
    bool is_fine = note_staleness(self, acquired, "vkAcquireNextImageKHR");
    if (acquired < VK_SUCCESS)
        return is_fine;
    VkPresentInfoKHR present = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, NULL, 1, &self->images[index].drawn, 1, &self->swapchain, &index};
    return draw_and_submit(self, frame, &self->images[index], shown) &&
           note_staleness(self, self->vkQueuePresentKHR(self->handles.queue, &present), "vkQueuePresentKHR");
}
