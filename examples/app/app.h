/* What any Vulkan 1.3 program without a window needs. None of it knows of Tussock. Any failure ends the program. */
#ifndef APP_APP_H
#define APP_APP_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

enum { APP_FRAMES_IN_FLIGHT = 2 };

/* For calls that return 0 on success. */
#define MUST(call) ((call) ? app_fail(#call) : (void)0)
_Noreturn void app_fail(const char *what);

typedef struct App {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    uint32_t queue_family;

    /* What app_open enables. */
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceVulkan12Features features_1_2;

    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer command_buffers[APP_FRAMES_IN_FLIGHT];
    VkFence fences[APP_FRAMES_IN_FLIGHT];

    uint64_t frame, finished_frame; /* from 1 */
    VkCommandBuffer commands;       /* of this frame */
} App;

/* Finds a GPU. With `validate`, the first complaint of the validation layers ends the program. */
void app_start(App *app, bool validate);
void app_open(App *app);
void app_close(App *app);

void app_begin_frame(App *app);
void app_submit_frame(App *app);
void app_wait(App *app);

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes; /* if it is mapped */
} Buffer;

Buffer app_mapped_buffer(const App *app, VkDeviceSize size);
Buffer app_filled_buffer(App *app, const void *data, VkDeviceSize size);
void app_destroy_buffer(const App *app, Buffer buffer);

typedef struct Image {
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory;
    VkFormat format;
    VkImageAspectFlags aspects;
    VkImageLayout layout; /* as an attachment, which is how it rests */
} Image;

/* A colour image and a depth image to draw into. */
typedef struct Framebuffer {
    uint32_t width, height;
    VkSampleCountFlagBits samples;
    VkFormat color_format, depth_format;
    bool reversed_depth, flips_viewport;
    Image color, depth;
} Framebuffer;

/* These two make and destroy the images. */
void app_create_framebuffer(App *app, Framebuffer *framebuffer);
void app_destroy_framebuffer(const App *app, const Framebuffer *framebuffer);

void app_begin_drawing(const App *app, const Framebuffer *framebuffer, bool clears);

/* Waits, and gives 4 bytes for each pixel of the colour image. */
void app_read_colors(App *app, const Framebuffer *framebuffer, void *pixels);

typedef struct Spirv {
    const uint32_t *words;
    size_t bytes;
} Spirv;

/* Its vertices are a position and a normal, of three floats each. Its front face is dynamic. */
VkPipeline app_create_pipeline(const App *app, const Framebuffer *framebuffer, VkPipelineLayout layout, Spirv vertex,
                               Spirv fragment);

#endif
