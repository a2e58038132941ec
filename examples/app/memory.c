/* Buffers and images. */
#include "app/app.h"

#include <string.h>

static VkDeviceMemory allocate(const App *app, VkMemoryRequirements needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(app->physical_device, &memory);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & properties) != properties)
        MUST(++type == memory.memoryTypeCount);
    VkDeviceMemory allocated;
    MUST(vkAllocateMemory(app->device,
                          &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type}, NULL,
                          &allocated));
    return allocated;
}

static Buffer create_buffer(const App *app, VkDeviceSize size, VkMemoryPropertyFlags properties) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    Buffer buffer = {0};
    VkMemoryRequirements needs;
    MUST(vkCreateBuffer(app->device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(app->device, buffer.handle, &needs);
    buffer.memory = allocate(app, needs, properties);
    MUST(vkBindBufferMemory(app->device, buffer.handle, buffer.memory, 0));
    return buffer;
}

Buffer app_mapped_buffer(const App *app, VkDeviceSize size) {
    Buffer buffer =
        create_buffer(app, size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    MUST(vkMapMemory(app->device, buffer.memory, 0, size, 0, &buffer.bytes));
    return buffer;
}

/* Ends a frame of transfers, and waits for it. */
static void finish_transfers(App *app) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
    app_submit_frame(app);
    app_wait(app);
}

Buffer app_filled_buffer(App *app, const void *data, VkDeviceSize size) {
    Buffer staging = app_mapped_buffer(app, size);
    Buffer buffer = create_buffer(app, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    memcpy(staging.bytes, data, size);
    app_begin_frame(app);
    vkCmdCopyBuffer(app->commands, staging.handle, buffer.handle, 1, &(VkBufferCopy){.size = size});
    finish_transfers(app);
    app_destroy_buffer(app, staging);
    return buffer;
}

void app_destroy_buffer(const App *app, Buffer buffer) {
    vkDestroyBuffer(app->device, buffer.handle, NULL);
    vkFreeMemory(app->device, buffer.memory, NULL);
}

static void change_layout(const App *app, const Image *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = image->handle,
                                    .subresourceRange = {image->aspects, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
}

/* It records the change to its layout. */
static Image create_image(const App *app, const Framebuffer *size, VkFormat format, VkSampleCountFlagBits samples) {
    bool is_depth = format == size->depth_format;
    bool has_stencil = format == VK_FORMAT_D24_UNORM_S8_UINT || format == VK_FORMAT_D32_SFLOAT_S8_UINT;
    Image image = {.format = format,
                   .aspects = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT | (has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0u)
                                       : VK_IMAGE_ASPECT_COLOR_BIT,
                   .layout = is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                      : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size->width, size->height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = samples,
                              .usage = is_depth
                                           ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT
                                           : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                 VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    MUST(vkCreateImage(app->device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(app->device, image.handle, &needs);
    image.memory = allocate(app, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    MUST(vkBindImageMemory(app->device, image.handle, image.memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {image.aspects, 0, 1, 0, 1}};
    MUST(vkCreateImageView(app->device, &view, NULL, &image.view));
    change_layout(app, &image, VK_IMAGE_LAYOUT_UNDEFINED, image.layout);
    return image;
}

static void destroy_image(const App *app, Image image) {
    vkDestroyImageView(app->device, image.view, NULL);
    vkDestroyImage(app->device, image.handle, NULL);
    vkFreeMemory(app->device, image.memory, NULL);
}

void app_create_framebuffer(App *app, Framebuffer *framebuffer) {
    app_begin_frame(app);
    framebuffer->color = create_image(app, framebuffer, framebuffer->color_format, framebuffer->samples);
    framebuffer->depth = create_image(app, framebuffer, framebuffer->depth_format, framebuffer->samples);
    app_submit_frame(app);
}

void app_destroy_framebuffer(const App *app, const Framebuffer *framebuffer) {
    destroy_image(app, framebuffer->color);
    destroy_image(app, framebuffer->depth);
}

void app_read_colors(App *app, const Framebuffer *framebuffer, void *pixels) {
    const VkImageLayout reading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkExtent3D extent = {framebuffer->width, framebuffer->height, 1};
    const Image *color = &framebuffer->color;
    size_t size = 4 * (size_t)extent.width * extent.height;
    Buffer buffer = app_mapped_buffer(app, size);
    Image resolved = {0};

    app_begin_frame(app);
    change_layout(app, color, color->layout, reading);
    if (framebuffer->samples > VK_SAMPLE_COUNT_1_BIT) {
        resolved = create_image(app, framebuffer, color->format, VK_SAMPLE_COUNT_1_BIT);
        change_layout(app, &resolved, resolved.layout, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdResolveImage(app->commands, color->handle, reading, resolved.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                          1, &(VkImageResolve){.srcSubresource = layers, .dstSubresource = layers, .extent = extent});
        change_layout(app, &resolved, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, reading);
    }
    vkCmdCopyImageToBuffer(app->commands, resolved.handle ? resolved.handle : color->handle, reading, buffer.handle, 1,
                           &(VkBufferImageCopy){.imageSubresource = layers, .imageExtent = extent});
    change_layout(app, color, reading, color->layout);
    finish_transfers(app);

    memcpy(pixels, buffer.bytes, size);
    destroy_image(app, resolved);
    app_destroy_buffer(app, buffer);
}
