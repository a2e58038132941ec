/* Tussock on a host's Vulkan device, and the host's own work on Tussock's. docs/embedding.md has the whole story. */
#ifndef TUSSOCK_VULKAN_H
#define TUSSOCK_VULKAN_H

#include <tussock/culler.h>
#include <vulkan/vulkan_core.h>

typedef struct tuss_vulkan_handles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
} tuss_vulkan_handles;

/* They last as long as the device. The host may submit to the queue between its calls to the library. */
TUSS_API tuss_result tuss_vulkan_get_handles(const tuss_device *device, tuss_vulkan_handles *handles);

/* A storage buffer and a transfer target. Begin the commands that write it with a barrier from the compute stage, since
 * the frames before may still be reading. The next frame has its own barrier after compute and transfer writes. */
TUSS_API tuss_result tuss_vulkan_get_buffer(const tuss_device *device, const tuss_buffer *buffer, VkBuffer *handle);

/* Lending a device */

typedef struct tuss_vulkan_desc {
    tuss_device_desc device; /* but for `number` and `validate` */

    /* The family has graphics and compute, and all frames go to one queue of it. `queue` may be null, and the library
     * then never submits or waits. If it is that queue, calls between frames may do both, as reading and baking must;
     * the host submits each frame before it makes such a call. */
    tuss_vulkan_handles handles;

    uint32_t api_version;  /* that the instance was made for; 0 means 1.1, which is the least */
    uint32_t capabilities; /* from tuss_vulkan_ask_features; with none, the library needs no feature at all */

    /* The host has enabled shaderMaximalReconvergence, which promises what clusters otherwise take on trust. */
    bool has_maximal_reconvergence;
} tuss_vulkan_desc;

/* Before the VkDevice is made: switches on, in the host's own structs, the features that the physical device has and
 * the library can use, and notes them in `desc->capabilities`. The last two may be NULL, to do without tier 0 or
 * without hardware raster of clusters. If `mesh->meshShader` gets set, also enable VK_EXT_mesh_shader. */
TUSS_API tuss_result tuss_vulkan_ask_features(tuss_vulkan_desc *desc, VkPhysicalDeviceFeatures *core,
                                              VkPhysicalDeviceVulkan12Features *core_1_2,
                                              VkPhysicalDeviceMeshShaderFeaturesEXT *mesh);

/* Let the GPU finish the host's frames before tuss_device_destroy. */
TUSS_API tuss_result tuss_vulkan_borrow(const tuss_vulkan_desc *desc, tuss_device **device);

/* Until tuss_vulkan_end_frame, the library records into `commands`, a primary command buffer that is outside a render
 * pass whenever the library is called. It changes the bound pipelines, sets, buffers and dynamic state.
 *
 * The host numbers its frames from 1, and `finished` is the last one that the GPU is known to be done with, or 0. Every
 * frame that is begun is submitted, in order. To go on in another command buffer, begin the same frame again. */
TUSS_API tuss_result tuss_vulkan_begin_frame(tuss_device *device, VkCommandBuffer commands, uint64_t frame,
                                             uint64_t finished);
TUSS_API tuss_result tuss_vulkan_end_frame(tuss_device *device);

/* Lending images */

typedef struct tuss_vulkan_image {
    VkImage image; /* null for none */
    VkFormat format;
    uint32_t layer;
    VkImageLayout layout; /* in which the library finds it and leaves it, with barriers on both sides */
} tuss_vulkan_image;

/* Images that are presented to are attachments, and the depth of a culler's view is sampled. */
typedef struct tuss_vulkan_target_desc {
    tuss_vulkan_image color; /* a float or sRGB format gets linear values; any other gets sRGB */
    tuss_vulkan_image depth; /* 16 or 24 bits or float, with or without stencil */
    uint32_t width, height;
    VkSampleCountFlagBits samples; /* 0 means 1 */
    bool reversed_depth;           /* the near plane is at 1 */
} tuss_vulkan_target_desc;

TUSS_API tuss_result tuss_vulkan_create_target(tuss_device *device, const tuss_vulkan_target_desc *desc,
                                               tuss_target **target);

/* Drawing what a culler has left */

/* The set that tussock/instance.glsl reads, in the vertex and fragment stages. It lasts as long as the device. */
TUSS_API tuss_result tuss_vulkan_get_set_layout(tuss_device *device, VkDescriptorSetLayout *layout);

/* Inside the host's render pass, with its pipeline and its vertex and index buffers bound: binds that set as number
 * `set` of `layout`, and draws. */
TUSS_API tuss_result tuss_vulkan_draw(tuss_device *device, VkPipelineLayout layout, uint32_t set,
                                      const tuss_draws *draws);

#endif
