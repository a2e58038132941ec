/* The entry points of Vulkan that the back end uses. Each device loads its own at run time, so that the library starts
 * on a machine without a loader, has no globals, and leaves the host's own loading alone. */
#ifndef GPU_VULKAN_API_H
#define GPU_VULKAN_API_H

#include <vulkan/vulkan_core.h>

#define FOR_EACH_INSTANCE_FUNCTION(VISIT)       \
    VISIT(vkCmdBeginDebugUtilsLabelEXT)         \
    VISIT(vkCmdEndDebugUtilsLabelEXT)           \
    VISIT(vkSetDebugUtilsObjectNameEXT)         \
    VISIT(vkCreateDebugUtilsMessengerEXT)       \
    VISIT(vkCreateDevice)                       \
    VISIT(vkDestroyDebugUtilsMessengerEXT)      \
    VISIT(vkDestroyInstance)                    \
    VISIT(vkEnumerateDeviceExtensionProperties) \
    VISIT(vkEnumeratePhysicalDevices)           \
    VISIT(vkGetDeviceProcAddr)                  \
    VISIT(vkGetPhysicalDeviceFeatures2)         \
    VISIT(vkGetPhysicalDeviceFormatProperties)  \
    VISIT(vkGetPhysicalDeviceMemoryProperties)  \
    VISIT(vkGetPhysicalDeviceProperties)        \
    VISIT(vkGetPhysicalDeviceProperties2)       \
    VISIT(vkGetPhysicalDeviceQueueFamilyProperties)

#define FOR_EACH_DEVICE_FUNCTION(VISIT)  \
    VISIT(vkAllocateCommandBuffers)      \
    VISIT(vkAllocateDescriptorSets)      \
    VISIT(vkBeginCommandBuffer)          \
    VISIT(vkCmdBeginRenderPass)          \
    VISIT(vkCmdBindDescriptorSets)       \
    VISIT(vkCmdBindIndexBuffer)          \
    VISIT(vkCmdBindPipeline)             \
    VISIT(vkCmdBindVertexBuffers)        \
    VISIT(vkCmdCopyBuffer)               \
    VISIT(vkCmdCopyBufferToImage)        \
    VISIT(vkCmdCopyImageToBuffer)        \
    VISIT(vkCmdDispatch)                 \
    VISIT(vkCmdDispatchIndirect)         \
    VISIT(vkCmdDraw)                     \
    VISIT(vkCmdDrawIndirectCount)        \
    VISIT(vkCmdDrawIndirect)             \
    VISIT(vkCmdDrawIndexedIndirect)      \
    VISIT(vkCmdDrawIndexedIndirectCount) \
    VISIT(vkCmdDrawMeshTasksIndirectEXT) \
    VISIT(vkCmdEndRenderPass)            \
    VISIT(vkCmdFillBuffer)               \
    VISIT(vkCmdPipelineBarrier)          \
    VISIT(vkCmdPushConstants)            \
    VISIT(vkCmdResetQueryPool)           \
    VISIT(vkCmdSetScissor)               \
    VISIT(vkCmdSetViewport)              \
    VISIT(vkCmdWriteTimestamp)           \
    VISIT(vkCreateCommandPool)           \
    VISIT(vkCreateComputePipelines)      \
    VISIT(vkCreateDescriptorPool)        \
    VISIT(vkCreateDescriptorSetLayout)   \
    VISIT(vkCreateFence)                 \
    VISIT(vkCreateFramebuffer)           \
    VISIT(vkCreateGraphicsPipelines)     \
    VISIT(vkCreateImageView)             \
    VISIT(vkCreatePipelineLayout)        \
    VISIT(vkCreateQueryPool)             \
    VISIT(vkCreateRenderPass)            \
    VISIT(vkCreateSampler)               \
    VISIT(vkCreateSemaphore)             \
    VISIT(vkCreateShaderModule)          \
    VISIT(vkDestroyCommandPool)          \
    VISIT(vkDestroyDescriptorPool)       \
    VISIT(vkDestroyDescriptorSetLayout)  \
    VISIT(vkDestroyDevice)               \
    VISIT(vkDestroyFence)                \
    VISIT(vkDestroyFramebuffer)          \
    VISIT(vkDestroyImageView)            \
    VISIT(vkDestroyPipeline)             \
    VISIT(vkDestroyPipelineLayout)       \
    VISIT(vkDestroyQueryPool)            \
    VISIT(vkDestroyRenderPass)           \
    VISIT(vkDestroySampler)              \
    VISIT(vkDestroySemaphore)            \
    VISIT(vkDestroyShaderModule)         \
    VISIT(vkDeviceWaitIdle)              \
    VISIT(vkEndCommandBuffer)            \
    VISIT(vkGetBufferDeviceAddress)      \
    VISIT(vkGetDeviceQueue)              \
    VISIT(vkGetQueryPoolResults)         \
    VISIT(vkQueueSubmit)                 \
    VISIT(vkResetCommandPool)            \
    VISIT(vkResetDescriptorPool)         \
    VISIT(vkResetFences)                 \
    VISIT(vkUpdateDescriptorSets)        \
    VISIT(vkWaitForFences)

/* Those of extensions and of Vulkan 1.2 may be called only with their capability. */
typedef struct VulkanApi {
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkCreateInstance vkCreateInstance;
#define DECLARE(name) PFN_##name name;
    FOR_EACH_INSTANCE_FUNCTION(DECLARE)
    FOR_EACH_DEVICE_FUNCTION(DECLARE)
#undef DECLARE
} VulkanApi;

#endif
