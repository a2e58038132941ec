#include "app/app.h"

#include <stdio.h>
#include <stdlib.h>

void app_fail(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    _Exit(EXIT_FAILURE);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT type,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity;
    (void)type;
    (void)user;
    app_fail(data->pMessage);
}

static void create_instance(App *app, bool validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &synchronization};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &checks : NULL,
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = validate ? 2 : 0,
        .ppEnabledExtensionNames = extensions,
    };
    MUST(vkCreateInstance(&info, NULL, &app->instance));
    if (!validate)
        return;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = complain,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(app->instance, "vkCreateDebugUtilsMessengerEXT");
    MUST(create(app->instance, &messenger, NULL, &app->messenger));
}

void app_start(App *app, bool validate) {
    *app = (App){.features_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    create_instance(app, validate);
    uint32_t count = 1;
    vkEnumeratePhysicalDevices(app->instance, &count, &app->physical_device);
    MUST(count == 0);

    VkQueueFamilyProperties families[16];
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    count = sizeof families / sizeof *families;
    vkGetPhysicalDeviceQueueFamilyProperties(app->physical_device, &count, families);
    while ((families[app->queue_family].queueFlags & needed) != needed)
        MUST(++app->queue_family == count);
}

void app_open(App *app) {
    VkPhysicalDeviceVulkan13Features features_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                     &app->features_1_2, .dynamicRendering = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = app->queue_family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features_1_3, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue, .pEnabledFeatures = &app->features};
    MUST(vkCreateDevice(app->physical_device, &info, NULL, &app->device));
    vkGetDeviceQueue(app->device, app->queue_family, 0, &app->queue);

    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, app->queue_family};
    MUST(vkCreateCommandPool(app->device, &pool, NULL, &app->pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = app->pool,
                                            .commandBufferCount = APP_FRAMES_IN_FLIGHT};
    MUST(vkAllocateCommandBuffers(app->device, &commands, app->command_buffers));
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL, VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < APP_FRAMES_IN_FLIGHT; i++)
        MUST(vkCreateFence(app->device, &fence, NULL, &app->fences[i]));
}

void app_close(App *app) {
    for (int i = 0; i < APP_FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(app->device, app->fences[i], NULL);
    vkDestroyCommandPool(app->device, app->pool, NULL);
    vkDestroyDevice(app->device, NULL);
    PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(app->instance, "vkDestroyDebugUtilsMessengerEXT");
    if (app->messenger)
        destroy(app->instance, app->messenger, NULL);
    vkDestroyInstance(app->instance, NULL);
}

void app_begin_frame(App *app) {
    size_t turn = ++app->frame % APP_FRAMES_IN_FLIGHT;
    MUST(vkWaitForFences(app->device, 1, &app->fences[turn], VK_TRUE, UINT64_MAX));
    MUST(vkResetFences(app->device, 1, &app->fences[turn]));
    if (app->frame > app->finished_frame + APP_FRAMES_IN_FLIGHT)
        app->finished_frame = app->frame - APP_FRAMES_IN_FLIGHT;
    app->commands = app->command_buffers[turn];
    MUST(vkBeginCommandBuffer(app->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

void app_submit_frame(App *app) {
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &app->commands};
    MUST(vkEndCommandBuffer(app->commands));
    MUST(vkQueueSubmit(app->queue, 1, &submit, app->fences[app->frame % APP_FRAMES_IN_FLIGHT]));
}

void app_wait(App *app) {
    MUST(vkQueueWaitIdle(app->queue));
    app->finished_frame = app->frame;
}
