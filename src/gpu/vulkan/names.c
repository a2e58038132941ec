/* Debug names, through VK_EXT_debug_utils. */
#include "gpu/vulkan/context.h"

#include <string.h>

void vulkan_name(Vulkan *vulkan, VkObjectType type, const void *handle, const char *name) {
    if (!vulkan->base.has_names)
        return;
    GpuName spelled = gpu_spell_name(name);
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                                          .pObjectName = spelled.text};
    memcpy(&info.objectHandle, handle, sizeof info.objectHandle);
    if (info.objectHandle)
        vulkan->api.vkSetDebugUtilsObjectNameEXT(vulkan->device, &info);
}

void vulkan_name_object(tuss_device *device, GpuBuffer *buffer, GpuTexture *texture, const char *name) {
    Vulkan *vulkan = (Vulkan *)device;
    const Garbage *handles = buffer ? &((VulkanBuffer *)buffer)->handles : &((VulkanTexture *)texture)->handles;
    vulkan_name(vulkan, VK_OBJECT_TYPE_BUFFER, &handles->buffer, name);
    vulkan_name(vulkan, VK_OBJECT_TYPE_IMAGE, &handles->image, name);
    vulkan_name(vulkan, VK_OBJECT_TYPE_IMAGE_VIEW, &handles->view, name);
}

static void replay_group_begin(Vulkan *vulkan, VkCommandBuffer commands, const void *name) {
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    vulkan->api.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

static void replay_group_end(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    (void)arguments;
    vulkan->api.vkCmdEndDebugUtilsLabelEXT(commands);
}

void vulkan_group_begin(tuss_device *device, GpuName name) {
    vulkan_record((Vulkan *)device, replay_group_begin, name.text, strlen(name.text) + 1);
}

void vulkan_group_end(tuss_device *device) {
    vulkan_record((Vulkan *)device, replay_group_end, NULL, 0);
}
