/* The Vulkan objects behind a device of tier 0 or 1, for a host that runs shaders of its own on it. */
#ifndef TUSSOCK_VULKAN_H
#define TUSSOCK_VULKAN_H

#include <tussock/scene.h>

#include <vulkan/vulkan_core.h>

/* They last as long as the device. The host may submit to the queue between its calls to the library. */
typedef struct tuss_vulkan_handles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
} tuss_vulkan_handles;

TUSS_API tuss_result tuss_vulkan_get_handles(const tuss_device *device, tuss_vulkan_handles *handles);

/* A storage buffer and a transfer target. Begin the commands that write it with a barrier from the compute stage, since
 * the frames before may still be reading. The next frame has its own barrier after compute and transfer writes. */
TUSS_API tuss_result tuss_vulkan_get_buffer(const tuss_device *device, const tuss_buffer *buffer, VkBuffer *handle);

#endif
