/* The screen of tiers 0 and 1. */
#ifndef VIEWER_VULKAN_VULKAN_H
#define VIEWER_VULKAN_VULKAN_H

#include "viewer/screen.h"

#include <tussock/vulkan.h>

#include <GLFW/glfw3.h>

#define FOR_EACH_FUNCTION(VISIT)                     \
    VISIT(vkAcquireNextImageKHR)                     \
    VISIT(vkAllocateCommandBuffers)                  \
    VISIT(vkAllocateDescriptorSets)                  \
    VISIT(vkAllocateMemory)                          \
    VISIT(vkBeginCommandBuffer)                      \
    VISIT(vkBindBufferMemory)                        \
    VISIT(vkCmdBeginRenderPass)                      \
    VISIT(vkCmdBindDescriptorSets)                   \
    VISIT(vkCmdBindPipeline)                         \
    VISIT(vkCmdClearAttachments)                     \
    VISIT(vkCmdDraw)                                 \
    VISIT(vkCmdEndRenderPass)                        \
    VISIT(vkCmdPipelineBarrier)                      \
    VISIT(vkCmdPushConstants)                        \
    VISIT(vkCmdSetScissor)                           \
    VISIT(vkCmdSetViewport)                          \
    VISIT(vkCreateBuffer)                            \
    VISIT(vkCreateCommandPool)                       \
    VISIT(vkCreateDebugUtilsMessengerEXT)            \
    VISIT(vkCreateDescriptorPool)                    \
    VISIT(vkCreateDescriptorSetLayout)               \
    VISIT(vkCreateDevice)                            \
    VISIT(vkCreateFence)                             \
    VISIT(vkCreateFramebuffer)                       \
    VISIT(vkCreateGraphicsPipelines)                 \
    VISIT(vkCreateImageView)                         \
    VISIT(vkCreatePipelineLayout)                    \
    VISIT(vkCreateRenderPass)                        \
    VISIT(vkCreateSemaphore)                         \
    VISIT(vkCreateShaderModule)                      \
    VISIT(vkCreateSwapchainKHR)                      \
    VISIT(vkDestroyBuffer)                           \
    VISIT(vkDestroyCommandPool)                      \
    VISIT(vkDestroyDebugUtilsMessengerEXT)           \
    VISIT(vkDestroyDescriptorPool)                   \
    VISIT(vkDestroyDescriptorSetLayout)              \
    VISIT(vkDestroyDevice)                           \
    VISIT(vkDestroyFence)                            \
    VISIT(vkDestroyFramebuffer)                      \
    VISIT(vkDestroyImageView)                        \
    VISIT(vkDestroyInstance)                         \
    VISIT(vkDestroyPipeline)                         \
    VISIT(vkDestroyPipelineLayout)                   \
    VISIT(vkDestroyRenderPass)                       \
    VISIT(vkDestroySemaphore)                        \
    VISIT(vkDestroyShaderModule)                     \
    VISIT(vkDestroySurfaceKHR)                       \
    VISIT(vkDestroySwapchainKHR)                     \
    VISIT(vkDeviceWaitIdle)                          \
    VISIT(vkEndCommandBuffer)                        \
    VISIT(vkEnumeratePhysicalDevices)                \
    VISIT(vkFreeMemory)                              \
    VISIT(vkGetBufferMemoryRequirements)             \
    VISIT(vkGetDeviceQueue)                          \
    VISIT(vkGetPhysicalDeviceMemoryProperties)       \
    VISIT(vkGetPhysicalDeviceQueueFamilyProperties)  \
    VISIT(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    VISIT(vkGetPhysicalDeviceSurfaceFormatsKHR)      \
    VISIT(vkGetPhysicalDeviceSurfaceSupportKHR)      \
    VISIT(vkGetSwapchainImagesKHR)                   \
    VISIT(vkMapMemory)                               \
    VISIT(vkQueuePresentKHR)                         \
    VISIT(vkQueueSubmit)                             \
    VISIT(vkResetFences)                             \
    VISIT(vkUpdateDescriptorSets)                    \
    VISIT(vkWaitForFences)

/* Calls a function of the table, and evaluates to whether it succeeded. */
#define CALL(self, name, ...) vulkan_succeeded(self, (self)->name(__VA_ARGS__), #name)

enum { FRAMES_IN_FLIGHT = 2, IMAGE_LIMIT = 16 };

/* The atlas and then the vertices, which the shaders read where the CPU has put them. */
typedef struct PanelMemory {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDescriptorSet set;
    char *mapped;
    size_t size;
    uint64_t atlas_version;
} PanelMemory;

typedef struct Frame {
    VkCommandBuffer commands;
    VkFence done;
    VkSemaphore acquired;
    PanelMemory panels;
} Frame;

typedef struct Image {
    VkImage image;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkSemaphore drawn;
    tuss_target *target;
} Image;

typedef struct VulkanScreen {
    Screen screen;
#define DECLARE(name) PFN_##name name;
    FOR_EACH_FUNCTION(DECLARE)
#undef DECLARE
    tuss_vulkan_handles handles;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface;
    VkSurfaceFormatKHR format;

    VkSwapchainKHR swapchain;
    VkExtent2D extent;
    bool is_stale;
    Image images[IMAGE_LIMIT];
    uint32_t image_count;

    VkCommandPool command_pool;
    Frame frames[FRAMES_IN_FLIGHT];
    uint64_t frame_count;

    VkRenderPass render_pass;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} VulkanScreen;

/* device.c */
bool vulkan_succeeded(const VulkanScreen *self, VkResult result, const char *call);

/* frames.c */
bool frames_create(VulkanScreen *self);
void frames_destroy(VulkanScreen *self);
bool frames_show(Screen *screen, const ScreenFrame *frame);

/* panels.c: the pass finds the image as an attachment, and leaves it to be presented. */
bool panel_pass_create(VulkanScreen *self);
void panel_pass_destroy(VulkanScreen *self);
bool panel_pass_record(VulkanScreen *self, Frame *frame, const Image *image, const ScreenFrame *shown);

#endif
