/* volk ships as source. It loads Vulkan at run time, so that the library starts on a machine without a loader. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
