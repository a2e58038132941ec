/* The instance and the device, which is lent to the library. */
#include "viewer/vulkan/vulkan.h"

#include <stdlib.h>
#include <string.h>

enum { LIST_LIMIT = 64 };

bool vulkan_succeeded(const VulkanScreen *self, VkResult result, const char *call) {
    return result >= VK_SUCCESS ||
           console_fail(self->screen.console, "the Vulkan driver failed in %s with error %d", call, result);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *console) {
    (void)severity;
    (void)type;
    console_fail(console, "validation: %s", data->pMessage);
    return VK_FALSE;
}

static bool create_instance(VulkanScreen *self, const tuss_device_desc *desc) {
    uint32_t count = 0;
    const char **required = glfwGetRequiredInstanceExtensions(&count);
    const char *extensions[LIST_LIMIT] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    memcpy(extensions + 1, required, count * sizeof *required);
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Tussock",
                                                 .apiVersion = VK_API_VERSION_1_2},
        .enabledLayerCount = desc->validate || IS_DEBUG_BUILD,
        .ppEnabledLayerNames = &(const char *){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = count + 1, /* the loader itself has the first */
        .ppEnabledExtensionNames = extensions,
    };
    tuss_vulkan_handles *handles = &self->handles;
    handles->get_instance_proc_addr =
        (PFN_vkGetInstanceProcAddr)glfwGetInstanceProcAddress(NULL, "vkGetInstanceProcAddr");
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)glfwGetInstanceProcAddress(NULL, "vkCreateInstance");
    VkResult result = create(&info, NULL, &handles->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && !desc->validate) {
        info.enabledLayerCount = 0;
        result = create(&info, NULL, &handles->instance);
    }
    if (!vulkan_succeeded(self, result, "vkCreateInstance"))
        return false;
#define LOAD(name) self->name = (PFN_##name)handles->get_instance_proc_addr(handles->instance, #name);
    FOR_EACH_FUNCTION(LOAD)
#undef LOAD

    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report,
        .pUserData = self->screen.console,
    };
    return (info.enabledLayerCount == 0 ||
            CALL(self, vkCreateDebugUtilsMessengerEXT, handles->instance, &messenger, NULL, &self->messenger)) &&
           vulkan_succeeded(self, glfwCreateWindowSurface(handles->instance, self->screen.window, NULL, &self->surface),
                            "glfwCreateWindowSurface");
}

/* The panels are blended as they are written, in sRGB, so the image must not convert. */
static bool find_format(VulkanScreen *self) {
    VkSurfaceFormatKHR formats[LIST_LIMIT];
    uint32_t count = LIST_LIMIT;
    if (self->vkGetPhysicalDeviceSurfaceFormatsKHR(self->handles.physical_device, self->surface, &count, formats) <
        VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        self->format = formats[i];
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == VK_FORMAT_R8G8B8A8_UNORM ||
            formats[i].format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ||
            formats[i].format == VK_FORMAT_A2B10G10R10_UNORM_PACK32)
            return true;
    }
    return false;
}

static bool can_present(VulkanScreen *self, VkPhysicalDevice device) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[LIST_LIMIT];
    uint32_t count = LIST_LIMIT;
    self->handles.physical_device = device;
    self->vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t family = 0; family < count; family++) {
        VkBool32 presents = VK_FALSE;
        self->handles.queue_family = family;
        self->vkGetPhysicalDeviceSurfaceSupportKHR(device, family, self->surface, &presents);
        if (presents && (families[family].queueFlags & needed) == needed)
            return find_format(self);
    }
    return false;
}

/* The library numbers Vulkan's devices from 1, in Vulkan's order. */
static bool choose_device(VulkanScreen *self, uint32_t number, bool insists) {
    VkPhysicalDevice devices[LIST_LIMIT];
    uint32_t count = LIST_LIMIT;
    if (self->vkEnumeratePhysicalDevices(self->handles.instance, &count, devices) < VK_SUCCESS)
        return false;
    bool is_found = number <= count && can_present(self, devices[number - 1]);
    for (uint32_t i = 0; i < count && !is_found && !insists; i++)
        is_found = can_present(self, devices[i]);
    return is_found;
}

static bool create_device(VulkanScreen *self, const tuss_device_desc *device) {
    tuss_vulkan_handles *handles = &self->handles;
    tuss_vulkan_desc desc = {*device, *handles, VK_API_VERSION_1_2};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDeviceVulkan12Features core_1_2 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures core = {0};
    if (tuss_vulkan_ask_features(&desc, &core, &core_1_2, &mesh) != TUSS_OK)
        return false;
    core_1_2.pNext = mesh.meshShader ? &mesh : NULL;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = desc.capabilities & TUSS_CAPABILITY_INDIRECT_COUNT ? &core_1_2 : NULL,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = handles->queue_family, .queueCount = 1,
                                                        .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = mesh.meshShader ? 2 : 1,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_EXT_MESH_SHADER_EXTENSION_NAME},
        .pEnabledFeatures = &core,
    };
    if (!CALL(self, vkCreateDevice, handles->physical_device, &info, NULL, &handles->device))
        return false;
    self->vkGetDeviceQueue(handles->device, handles->queue_family, 0, &handles->queue);
    desc.handles = *handles;
    return tuss_vulkan_borrow(&desc, &self->screen.device) == TUSS_OK;
}

static void destroy(Screen *screen) {
    VulkanScreen *self = (VulkanScreen *)screen;
    const tuss_vulkan_handles *handles = &self->handles;
    if (handles->device) {
        self->vkDeviceWaitIdle(handles->device);
        frames_destroy(self);
        tuss_device_destroy(screen->device);
        panel_pass_destroy(self);
        self->vkDestroyDevice(handles->device, NULL);
    }
    if (self->messenger)
        self->vkDestroyDebugUtilsMessengerEXT(handles->instance, self->messenger, NULL);
    if (handles->instance) {
        self->vkDestroySurfaceKHR(handles->instance, self->surface, NULL);
        self->vkDestroyInstance(handles->instance, NULL);
    }
    free(self);
}

Screen *screen_open_vulkan(Console *console, GLFWwindow *window, const tuss_device_desc *desc, bool insists,
                           bool *is_unfit) {
    *is_unfit = !glfwVulkanSupported() || !glfwGetRequiredInstanceExtensions(&(uint32_t){0});
    if (*is_unfit)
        return NULL;
    VulkanScreen *self = calloc(1, sizeof *self);
    if (!self) {
        console_fail(console, "out of memory for the window");
        return NULL;
    }
    self->screen = (Screen){frames_show, destroy, console, window};
    bool has_instance = create_instance(self, desc);
    *is_unfit = has_instance && !choose_device(self, desc->number, insists);
    if (has_instance && !*is_unfit && create_device(self, desc) && panel_pass_create(self) && frames_create(self))
        return &self->screen;
    destroy(&self->screen);
    return NULL;
}
