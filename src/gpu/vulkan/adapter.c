/* Finds out what each physical device can do, and which of its features to enable. */
#include "gpu/vulkan/context.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ADAPTERS = 32, MAX_QUEUE_FAMILIES = 16, MAX_EXTENSIONS = 512 };

typedef struct Offer {
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceVulkan11Properties properties_1_1;
    VkPhysicalDeviceVulkan12Properties properties_1_2;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan12Features features_1_2;
} Offer;

static void query(VkPhysicalDevice handle, Offer *offer) {
    *offer = (Offer){
        .properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &offer->properties_1_1},
        .properties_1_1 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                           .pNext = &offer->properties_1_2},
        .properties_1_2 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES},
        .features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offer->features_1_2},
        .features_1_2 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
    };
    vkGetPhysicalDeviceProperties(handle, &offer->properties.properties);
    if (offer->properties.properties.apiVersion >= VK_API_VERSION_1_2) {
        vkGetPhysicalDeviceProperties2(handle, &offer->properties);
        vkGetPhysicalDeviceFeatures2(handle, &offer->features);
    }
}

static bool find_queue(Adapter *adapter) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & needed) == needed) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    return false;
}

static uint64_t local_memory(VkPhysicalDevice handle) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, memory.memoryHeaps[i].size);
    return largest;
}

static void require(tuss_device_info *info, bool present, const char *name) {
    if (present)
        return;
    size_t length = strlen(info->missing);
    (void)snprintf(info->missing + length, sizeof info->missing - length, "%s%s", length ? ", " : "", name);
    info->tier = -1;
}

static void choose_basics(const Offer *offer, Adapter *adapter) {
    const VkPhysicalDeviceFeatures *offered = &offer->features.features;
    VkPhysicalDeviceFeatures *enabled = &adapter->features.features;
    require(&adapter->info, find_queue(adapter), "a queue for graphics and compute");
    require(&adapter->info, offer->properties.properties.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
    require(&adapter->info, offer->features_1_2.drawIndirectCount, "indirect count");
    require(&adapter->info, offered->multiDrawIndirect, "multi-draw");
    require(&adapter->info, offered->drawIndirectFirstInstance, "first instance");
    require(&adapter->info, offer->properties.properties.limits.maxPerStageDescriptorStorageBuffers >= GPU_MAX_BINDINGS,
            "16 storage buffers a shader");
    adapter->features_1_2.drawIndirectCount = VK_TRUE;
    enabled->multiDrawIndirect = VK_TRUE;
    enabled->drawIndirectFirstInstance = VK_TRUE;
    enabled->fullDrawIndexUint32 = offered->fullDrawIndexUint32;
    enabled->samplerAnisotropy = offered->samplerAnisotropy;
    if (offered->samplerAnisotropy)
        adapter->anisotropy = MIN(offer->properties.properties.limits.maxSamplerAnisotropy, 8.0f);
}

static bool choose_indexed_textures(const Offer *offer, VkPhysicalDeviceVulkan12Features *enabled) {
    const VkPhysicalDeviceVulkan12Features *offered = &offer->features_1_2;
    const VkPhysicalDeviceVulkan12Properties *limits = &offer->properties_1_2;
    uint32_t slots = MIN(limits->maxPerStageDescriptorUpdateAfterBindSampledImages,
                         limits->maxPerStageDescriptorUpdateAfterBindSamplers);
    if (!offered->runtimeDescriptorArray || !offered->shaderSampledImageArrayNonUniformIndexing ||
        !offered->descriptorBindingPartiallyBound || !offered->descriptorBindingSampledImageUpdateAfterBind ||
        !offered->descriptorBindingUpdateUnusedWhilePending || slots < GPU_MAX_INDEXED_TEXTURES + GPU_MAX_BINDINGS)
        return false;
    enabled->runtimeDescriptorArray = VK_TRUE;
    enabled->shaderSampledImageArrayNonUniformIndexing = VK_TRUE;
    enabled->descriptorBindingPartiallyBound = VK_TRUE;
    enabled->descriptorBindingSampledImageUpdateAfterBind = VK_TRUE;
    enabled->descriptorBindingUpdateUnusedWhilePending = VK_TRUE;
    return true;
}

static bool choose_wide_atomics(const Offer *offer, Adapter *adapter) {
    const VkPhysicalDeviceFeatures *offered = &offer->features.features;
    VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (!offered->shaderInt64 || !offered->fragmentStoresAndAtomics || !offer->features_1_2.shaderBufferInt64Atomics ||
        !offer->features_1_2.bufferDeviceAddress ||
        (offer->properties_1_1.subgroupSupportedOperations & operations) != operations)
        return false;
    adapter->features.features.shaderInt64 = VK_TRUE;
    adapter->features.features.fragmentStoresAndAtomics = VK_TRUE;
    adapter->features_1_2.shaderBufferInt64Atomics = VK_TRUE;
    adapter->features_1_2.bufferDeviceAddress = VK_TRUE;
    return true;
}

static bool has_extension(VkPhysicalDevice handle, const char *name) {
    VkExtensionProperties extensions[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

static bool choose_mesh_shaders(const VkPhysicalDeviceLimits *limits, Adapter *adapter) {
    if (limits->subPixelPrecisionBits < 8 ||
        MIN(limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]) < 16384 ||
        !has_extension(adapter->handle, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        return false;
    adapter->mesh_features = (VkPhysicalDeviceMeshShaderFeaturesEXT){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = VK_TRUE};
    adapter->features_1_2.pNext = &adapter->mesh_features;
    return true;
}

static void examine(VkPhysicalDevice handle, uint32_t number, Adapter *adapter) {
    Offer offer;
    query(handle, &offer);
    const VkPhysicalDeviceProperties *properties = &offer.properties.properties;
    const VkPhysicalDeviceLimits *limits = &properties->limits;
    *adapter = (Adapter){
        .handle = handle,
        .info = {.number = number,
                 .is_software = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                 .memory_bytes = local_memory(handle)},
        .caps = {.binding_limit = MIN(limits->maxStorageBufferRange, offer.properties_1_1.maxMemoryAllocationSize / 2),
                 .texture_limit =
                     MIN(limits->maxImageDimension2D, MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight))},
        .timestamp_period = limits->timestampPeriod,
        .features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &adapter->features_1_2},
        .features_1_2 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
    };
    tuss_device_info *info = &adapter->info;
    (void)snprintf(info->name, sizeof info->name, "%s", properties->deviceName);
    (void)snprintf(info->driver, sizeof info->driver, "%.100s %.150s", offer.properties_1_2.driverName,
                   offer.properties_1_2.driverInfo);
    choose_basics(&offer, adapter);
    adapter->caps.indexed_textures = choose_indexed_textures(&offer, &adapter->features_1_2);
    adapter->caps.wide_atomics = adapter->caps.indexed_textures && choose_wide_atomics(&offer, adapter);
    adapter->caps.mesh_shaders = adapter->caps.wide_atomics && choose_mesh_shaders(limits, adapter);
    info->has_clusters = info->tier == 0 && adapter->caps.wide_atomics;
}

static size_t survey(VkInstance instance, VkPhysicalDevice handles[MAX_ADAPTERS],
                     tuss_device_info infos[MAX_ADAPTERS]) {
    uint32_t count = MAX_ADAPTERS;
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, handles) < VK_SUCCESS)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        Adapter adapter;
        examine(handles[i], i + 1, &adapter);
        infos[i] = adapter.info;
    }
    return count;
}

tuss_result vulkan_list(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count) {
    Instance instance;
    TRY(vulkan_instance_create(host, false, &instance));
    VkPhysicalDevice handles[MAX_ADAPTERS];
    tuss_device_info all[MAX_ADAPTERS];
    *count = survey(instance.handle, handles, all);
    for (size_t i = 0; i < MIN(*count, capacity); i++)
        infos[i] = all[i];
    vulkan_instance_destroy(&instance);
    return TUSS_OK;
}

tuss_result vulkan_choose_adapter(const tuss_device_desc *desc, VkInstance instance, Adapter *adapter) {
    VkPhysicalDevice handles[MAX_ADAPTERS] = {0};
    tuss_device_info infos[MAX_ADAPTERS];
    size_t count = survey(instance, handles, infos);
    uint32_t number;
    TRY(gpu_choose_device(desc, infos, count, &number));
    examine(handles[number - 1], number, adapter);
    return TUSS_OK;
}
