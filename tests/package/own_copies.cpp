/* A host's own copies of what Tussock uses inside. */

/* These settings give VMA's classes another layout than the library's, and at -O0 all their functions are emitted. */
#define VMA_IMPLEMENTATION
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 0
#define VMA_STATS_STRING_ENABLED 1
#define VMA_DEBUG_MARGIN 64
#define VK_NO_PROTOTYPES
#include <vma/vk_mem_alloc.h>

#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

extern "C" {

/* volk keeps each entry point in a variable of the same name, which it hides from the loader. */
#pragma GCC visibility push(hidden)
PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
PFN_vkCreateInstance vkCreateInstance;
PFN_vkAllocateMemory vkAllocateMemory;
#pragma GCC visibility pop

#define NEVER_CALLED(name) \
    void name() {          \
        abort();           \
    }

NEVER_CALLED(gpu_start)
NEVER_CALLED(gpu_dispatch)
NEVER_CALLED(host_allocate)
NEVER_CALLED(file_load)
NEVER_CALLED(culler_create)
#ifdef HAS_PRIVATE_MESHOPTIMIZER
NEVER_CALLED(meshopt_optimizeVertexCache)
NEVER_CALLED(meshopt_buildMeshlets)
NEVER_CALLED(meshopt_buildMeshletsFlex)
NEVER_CALLED(meshopt_partitionClusters)
#endif
}
