/* Finds out what each physical device can do, and which of its features to enable. */
#include "gpu/vulkan/context.h"

#include <stdio.h>
#include <string.h>

enum { MAX_QUEUE_FAMILIES = 16, MAX_EXTENSIONS = 512 };

#define RECONVERGENCE_EXTENSION "VK_KHR_shader_maximal_reconvergence"
#define RECONVERGENCE_TYPE ((VkStructureType)1000434000)

/* What capabilities need of a device's limits, beyond the least that Vulkan allows. */
enum {
    COUNTED_DRAWS = 1 << 27, /* more commands than any slice has room for; a counted draw cannot be split */
    FRAGMENT_OUTPUTS = 16,   /* storage buffers count among them, even if they are only read */
    CLUSTER_IMAGES = 6,      /* storage images of one shader */
    CLUSTER_THREADS = 512,   /* of one workgroup */
};

typedef struct Offer {
    bool has_1_1, has_1_2, has_mesh_shaders;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceMaintenance3Properties allocation;
    VkPhysicalDeviceMaintenance4Properties buffers;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceDescriptorIndexingProperties indexing;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan12Features features_1_2;
    Reconvergence reconvergence;
} Offer;

static void chain(void *head, void *link, VkStructureType type) {
    VkBaseOutStructure header;
    memcpy(&header, head, sizeof header);
    memcpy(link, &(VkBaseOutStructure){type, header.pNext}, sizeof header);
    header.pNext = link;
    memcpy(head, &header, sizeof header);
}

static bool has_extension(const VulkanApi *api, VkPhysicalDevice handle, const char *name) {
    VkExtensionProperties extensions[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (api->vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

static void query(const VulkanApi *api, VkPhysicalDevice handle, uint32_t instance_version, Offer *offer) {
    *offer = (Offer){.properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2},
                     .buffers.maxBufferSize = UINT64_MAX,
                     .features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
    api->vkGetPhysicalDeviceProperties(handle, &offer->properties.properties);
    uint32_t version = MIN(offer->properties.properties.apiVersion, instance_version);
    offer->has_1_1 = version >= VK_API_VERSION_1_1;
    offer->has_1_2 = version >= VK_API_VERSION_1_2;
    if (!offer->has_1_1)
        return;
    chain(&offer->properties, &offer->allocation, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
    chain(&offer->properties, &offer->subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    if (offer->has_1_2 || has_extension(api, handle, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        chain(&offer->properties, &offer->driver, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (version >= VK_API_VERSION_1_3 || has_extension(api, handle, VK_KHR_MAINTENANCE_4_EXTENSION_NAME))
        chain(&offer->properties, &offer->buffers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES);
    if (has_extension(api, handle, RECONVERGENCE_EXTENSION))
        chain(&offer->features, &offer->reconvergence, RECONVERGENCE_TYPE);
    if (offer->has_1_2) {
        chain(&offer->properties, &offer->indexing, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES);
        chain(&offer->features, &offer->features_1_2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
        offer->has_mesh_shaders = has_extension(api, handle, VK_EXT_MESH_SHADER_EXTENSION_NAME);
    }
    api->vkGetPhysicalDeviceProperties2(handle, &offer->properties);
    api->vkGetPhysicalDeviceFeatures2(handle, &offer->features);
}

static bool find_queue(const VulkanApi *api, uint32_t first_family, Adapter *adapter) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    api->vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t drawing = first_family;
    while (drawing < count && (families[drawing].queueFlags & needed) != needed)
        drawing++;
    if (drawing >= count)
        return false;
    adapter->queue_family = adapter->download_family = drawing;
    adapter->timestamp_bits = families[drawing].timestampValidBits;
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & ~(VkQueueFlags)VK_QUEUE_SPARSE_BINDING_BIT) == VK_QUEUE_TRANSFER_BIT)
            adapter->download_family = i;
    return true;
}

/* Vulkan lets a device have only 24 bits. */
static bool has_float_depth(const VulkanApi *api, VkPhysicalDevice handle) {
    VkFormatProperties format;
    api->vkGetPhysicalDeviceFormatProperties(handle, VK_FORMAT_D32_SFLOAT, &format);
    return format.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

static uint64_t local_memory(const VulkanApi *api, VkPhysicalDevice handle) {
    VkPhysicalDeviceMemoryProperties memory;
    api->vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, memory.memoryHeaps[i].size);
    return largest;
}

static bool can_index_textures(const Offer *offer) {
    const VkPhysicalDeviceVulkan12Features *features = &offer->features_1_2;
    const VkPhysicalDeviceDescriptorIndexingProperties *limits = &offer->indexing;
    const uint32_t rooms[] = {limits->maxPerStageDescriptorUpdateAfterBindSampledImages,
                              limits->maxPerStageDescriptorUpdateAfterBindSamplers,
                              limits->maxPerStageUpdateAfterBindResources,
                              limits->maxDescriptorSetUpdateAfterBindSampledImages,
                              limits->maxDescriptorSetUpdateAfterBindSamplers,
                              limits->maxUpdateAfterBindDescriptorsInAllPools};
    for (size_t i = 0; i < COUNT_OF(rooms); i++)
        if (rooms[i] < GPU_MAX_INDEXED_TEXTURES + GPU_MAX_BINDINGS + GPU_MAX_COLORS)
            return false;
    return offer->features.features.shaderSampledImageArrayDynamicIndexing && features->runtimeDescriptorArray &&
           features->shaderSampledImageArrayNonUniformIndexing && features->descriptorBindingPartiallyBound &&
           features->descriptorBindingSampledImageUpdateAfterBind &&
           features->descriptorBindingUpdateUnusedWhilePending;
}

static bool has_wide_atomics(const Offer *offer) {
    VkSubgroupFeatureFlags operations =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    return offer->features.features.shaderInt64 && offer->features_1_2.shaderBufferInt64Atomics &&
           offer->features_1_2.bufferDeviceAddress &&
           (offer->subgroups.supportedOperations & operations) == operations &&
           offer->properties.properties.limits.maxPerStageDescriptorStorageImages >= CLUSTER_IMAGES &&
           offer->properties.properties.limits.maxComputeWorkGroupInvocations >= CLUSTER_THREADS;
}

/* The hardware must take snapped vertices as they are, and its fragments write the visibility buffer. */
static bool can_raster_clusters(const Offer *offer) {
    const VkPhysicalDeviceLimits *limits = &offer->properties.properties.limits;
    return offer->has_mesh_shaders && offer->features.features.fragmentStoresAndAtomics &&
           limits->subPixelPrecisionBits >= 8 &&
           MIN(limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]) >= 16384;
}

static uint32_t find_capabilities(const Offer *offer, const Adapter *adapter) {
    const VkPhysicalDeviceFeatures *features = &offer->features.features;
    const VkPhysicalDeviceLimits *limits = &offer->properties.properties.limits;
    const struct {
        tuss_capability capability;
        bool is_present;
    } tests[] = {
        {TUSS_CAPABILITY_MULTI_DRAW, features->multiDrawIndirect},
        {TUSS_CAPABILITY_FIRST_INSTANCE, features->drawIndirectFirstInstance},
        {TUSS_CAPABILITY_INDIRECT_COUNT,
         offer->features_1_2.drawIndirectCount && limits->maxDrawIndirectCount >= COUNTED_DRAWS},
        {TUSS_CAPABILITY_MANY_BUFFERS, limits->maxPerStageDescriptorStorageBuffers >= GPU_OWN_BINDINGS &&
                                           limits->maxFragmentCombinedOutputResources >= FRAGMENT_OUTPUTS},
        {TUSS_CAPABILITY_INDEXED_TEXTURES, can_index_textures(offer)},
        {TUSS_CAPABILITY_WIDE_ATOMICS, has_wide_atomics(offer)},
        {TUSS_CAPABILITY_MESH_SHADERS, can_raster_clusters(offer)},
        {TUSS_CAPABILITY_ANISOTROPY, features->samplerAnisotropy},
        {TUSS_CAPABILITY_TIMESTAMPS, adapter->timestamp_bits > 0},
    };
    uint32_t capabilities = TUSS_CAPABILITY_COMPUTE | TUSS_CAPABILITY_VERTEX_STORAGE | TUSS_CAPABILITY_CLIP_CONTROL;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        capabilities |= tests[i].is_present ? tests[i].capability : 0;
    return capabilities;
}

void vulkan_examine(const Vulkan *vulkan, VkPhysicalDevice handle, uint32_t first_family, Adapter *adapter,
                    tuss_device_info *info) {
    const VulkanApi *api = &vulkan->api;
    Offer offer;
    query(api, handle, vulkan->instance.version, &offer);
    const VkPhysicalDeviceProperties *properties = &offer.properties.properties;
    const VkPhysicalDeviceLimits *limits = &properties->limits;
    uint64_t object_bytes = MIN(offer.allocation.maxMemoryAllocationSize, offer.buffers.maxBufferSize);
    *adapter = (Adapter){
        .handle = handle,
        .limits = {MIN(limits->maxStorageBufferRange, object_bytes / 2),
                   MIN(limits->maxImageDimension2D, MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight)),
                   limits->maxDrawIndexedIndexValue, object_bytes},
        .stage_samplers = MIN(limits->maxPerStageDescriptorSamplers, limits->maxPerStageDescriptorSampledImages),
        .timestamp_period = limits->timestampPeriod,
        .anisotropy = MIN(limits->maxSamplerAnisotropy, (float)GPU_ANISOTROPY),
        .full_indices = offer.features.features.fullDrawIndexUint32,
        .reconverges = offer.reconvergence.is_maximal,
    };
    const char *missing = !offer.has_1_1                            ? "Vulkan 1.1"
                          : !find_queue(api, first_family, adapter) ? "a queue for graphics and compute"
                          : !has_float_depth(api, handle)           ? "a depth buffer of 32-bit floats"
                                                                    : "";
    *info = (tuss_device_info){
        .capabilities = find_capabilities(&offer, adapter),
        .is_software = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .memory_bytes = local_memory(api, handle),
    };
    (void)snprintf(info->name, sizeof info->name, "%s", properties->deviceName);
    (void)snprintf(info->driver, sizeof info->driver, "%.100s %.150s", offer.driver.driverName,
                   offer.driver.driverInfo);
    (void)snprintf(info->api, sizeof info->api, "Vulkan %u.%u", VK_API_VERSION_MAJOR(properties->apiVersion),
                   VK_API_VERSION_MINOR(properties->apiVersion));
    (void)snprintf(info->missing, sizeof info->missing, "%s", missing);
}

void vulkan_survey(Vulkan *vulkan, GpuSurvey *survey) {
    VkPhysicalDevice handles[GPU_MAX_DEVICES];
    uint32_t count = GPU_MAX_DEVICES;
    if (!vulkan->instance.handle ||
        vulkan->api.vkEnumeratePhysicalDevices(vulkan->instance.handle, &count, handles) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++)
        vulkan_examine(vulkan, handles[i], 0, &vulkan->adapters[i], &survey->infos[i]);
    survey->count = count;
}

void vulkan_choose_features(const Vulkan *vulkan, Features *features) {
    const tuss_device *device = &vulkan->base;
    VkBool32 indexes = gpu_can(device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    VkBool32 is_wide = gpu_can(device, TUSS_CAPABILITY_WIDE_ATOMICS);
    VkBool32 has_meshes = gpu_can(device, TUSS_CAPABILITY_MESH_SHADERS);
    *features = (Features){
        .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                 .features = {.fullDrawIndexUint32 = vulkan->adapter.full_indices,
                              .multiDrawIndirect = gpu_can(device, TUSS_CAPABILITY_MULTI_DRAW),
                              .drawIndirectFirstInstance = gpu_can(device, TUSS_CAPABILITY_FIRST_INSTANCE),
                              .samplerAnisotropy = gpu_can(device, TUSS_CAPABILITY_ANISOTROPY),
                              .fragmentStoresAndAtomics = has_meshes,
                              .shaderSampledImageArrayDynamicIndexing = indexes,
                              .shaderInt64 = is_wide}},
        .core_1_2 = {.drawIndirectCount = VK_TRUE,
                     .shaderBufferInt64Atomics = is_wide,
                     .shaderSampledImageArrayNonUniformIndexing = indexes,
                     .descriptorBindingSampledImageUpdateAfterBind = indexes,
                     .descriptorBindingUpdateUnusedWhilePending = indexes,
                     .descriptorBindingPartiallyBound = indexes,
                     .runtimeDescriptorArray = indexes,
                     .bufferDeviceAddress = is_wide},
        .mesh = {.meshShader = VK_TRUE},
        .reconvergence = {.is_maximal = VK_TRUE},
    };
    if (gpu_can(device, TUSS_CAPABILITY_INDIRECT_COUNT))
        chain(&features->core, &features->core_1_2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (has_meshes) {
        chain(&features->core, &features->mesh, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
        features->extensions[features->extension_count++] = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    }
    if (is_wide && vulkan->adapter.reconverges) {
        chain(&features->core, &features->reconvergence, RECONVERGENCE_TYPE);
        features->extensions[features->extension_count++] = RECONVERGENCE_EXTENSION;
    }
}
