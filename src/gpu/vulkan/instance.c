/* The Vulkan instance, and what it has to say. */
#include "gpu/vulkan/context.h"

#include "base/platform.h"

#include <string.h>

tuss_result vulkan_check(const tuss_host *host, VkResult result, const char *call) {
    if (result >= VK_SUCCESS)
        return TUSS_OK;
    const char *name = strstr(call, "api.");
    name = name ? name + strlen("api.") : call;
    int length = (int)strcspn(name, "(");
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return FAIL(host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory in %.*s", length, name);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY)
        return FAIL(host, TUSS_ERROR_HOST_MEMORY, "out of memory in %.*s", length, name);
    return FAIL(host, TUSS_ERROR_DEVICE_LOST, "the Vulkan driver failed in %.*s with error %d", length, name, result);
}

tuss_result vulkan_check_made(const tuss_host *host, VkResult result, const char *call, void *handle) {
    if (result < VK_SUCCESS)
        memset(handle, 0, sizeof(uint64_t));
    return vulkan_check(host, result, call);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *host) {
    (void)type;
    bool is_error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    host_log(host, is_error ? TUSS_LOG_ERROR : TUSS_LOG_WARNING, "validation: %s: %s",
             data->pMessageIdName ? data->pMessageIdName : "", data->pMessage);
    return VK_FALSE;
}

void vulkan_load_instance(Vulkan *vulkan) {
    VulkanApi *api = &vulkan->api;
#define LOAD(name) api->name = (PFN_##name)api->vkGetInstanceProcAddr(vulkan->instance.handle, #name);
    FOR_EACH_INSTANCE_FUNCTION(LOAD)
#undef LOAD
}

static VkResult create(Vulkan *vulkan, const VkInstanceCreateInfo *info) {
    VkInstance handle;
    VkResult result = vulkan->api.vkCreateInstance(info, NULL, &handle);
    if (result != VK_SUCCESS)
        return result;
    vulkan->instance.handle = handle;
    vulkan_load_instance(vulkan);
    return VK_SUCCESS;
}

static tuss_result create_validated(Vulkan *vulkan, VkInstanceCreateInfo info, bool is_required) {
    tuss_host *host = &vulkan->base.host;
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.enabledExtensionCount = COUNT_OF(extensions);
    info.ppEnabledExtensionNames = extensions;
    VkResult result = create(vulkan, &info);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || (result != VK_SUCCESS && !is_required))
        return TUSS_OK;
    if (result != VK_SUCCESS)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "validate is set, but Vulkan does not start with %s", layer);

    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report,
        .pUserData = host,
    };
    Instance *instance = &vulkan->instance;
    TRY_VULKAN(host,
               vulkan->api.vkCreateDebugUtilsMessengerEXT(instance->handle, &messenger, NULL, &instance->messenger));
    return TUSS_OK;
}

tuss_result vulkan_instance_create(Vulkan *vulkan, const tuss_device_desc *desc, uint32_t version) {
    VulkanApi *api = &vulkan->api;
    vulkan->instance.version = version;
    api->vkGetInstanceProcAddr =
        (PFN_vkGetInstanceProcAddr)platform_find_function("vulkan", 1, "vkGetInstanceProcAddr");
    if (!api->vkGetInstanceProcAddr)
        return TUSS_OK;
    api->vkCreateInstance = (PFN_vkCreateInstance)api->vkGetInstanceProcAddr(NULL, "vkCreateInstance");
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Tussock", .apiVersion = version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (desc->validate || GPU_IS_DEBUG_BUILD)
        TRY(create_validated(vulkan, info, desc->validate));
    VkInstanceCreateInfo naming = info;
    naming.enabledExtensionCount = 1;
    naming.ppEnabledExtensionNames = &(const char *){VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    if (!vulkan->instance.handle && !(gpu_wants_names(desc) && create(vulkan, &naming) == VK_SUCCESS))
        create(vulkan, &info);
    return TUSS_OK;
}

void vulkan_instance_destroy(Vulkan *vulkan) {
    const Instance *instance = &vulkan->instance;
    if (instance->messenger)
        vulkan->api.vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle && !vulkan->base.is_borrowed)
        vulkan->api.vkDestroyInstance(instance->handle, NULL);
}
