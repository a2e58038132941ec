/* Wraps the host's images as textures. */
#include "gpu/vulkan/context.h"

typedef struct DepthFormat {
    VkFormat format;
    uint32_t bits;
    VkImageAspectFlags stencil;
} DepthFormat;

static const DepthFormat depth_formats[] = {
    {VK_FORMAT_D16_UNORM, 16},           {VK_FORMAT_D16_UNORM_S8_UINT, 16, VK_IMAGE_ASPECT_STENCIL_BIT},
    {VK_FORMAT_X8_D24_UNORM_PACK32, 24}, {VK_FORMAT_D24_UNORM_S8_UINT, 24, VK_IMAGE_ASPECT_STENCIL_BIT},
    {VK_FORMAT_D32_SFLOAT, 32},          {VK_FORMAT_D32_SFLOAT_S8_UINT, 32, VK_IMAGE_ASPECT_STENCIL_BIT},
};

static const VkFormat linear_formats[] = {
    VK_FORMAT_R8G8B8A8_SRGB,       VK_FORMAT_B8G8R8A8_SRGB,       VK_FORMAT_A8B8G8R8_SRGB_PACK32,
    VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_B10G11R11_UFLOAT_PACK32,
};

static tuss_result wrap(Vulkan *vulkan, const tuss_vulkan_target_desc *desc, const tuss_vulkan_image *image,
                        VkImageAspectFlags aspects, GpuTexture **texture) {
    const tuss_host *host = &vulkan->base.host;
    if (image->layout == VK_IMAGE_LAYOUT_UNDEFINED)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the layout of a target's image is VK_IMAGE_LAYOUT_UNDEFINED");
    VulkanTexture *self = host_allocate(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    GpuFormat format = aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? GPU_FORMAT_DEPTH32 : GPU_FORMAT_RGBA8;
    *self = (VulkanTexture){
        .base.desc = {GPU_USAGE_TARGET, format, desc->width, desc->height, 1, .is_multisampled = desc->samples > 1},
        .handles = {.image = image->image, .owner = self},
        .format = image->format,
        .range = {aspects, 0, 1, image->layer, 1},
        .samples = desc->samples > 1 ? desc->samples : VK_SAMPLE_COUNT_1_BIT,
        .host_layout = image->layout,
    };
    *texture = &self->base;
    return vulkan_texture_complete(vulkan, self);
}

static tuss_result fill(Vulkan *vulkan, const tuss_vulkan_target_desc *desc, tuss_target *target) {
    for (size_t i = 0; i < COUNT_OF(linear_formats); i++)
        target->takes_linear |= desc->color.format == linear_formats[i];
    if (desc->color.image)
        TRY(wrap(vulkan, desc, &desc->color, VK_IMAGE_ASPECT_COLOR_BIT, &target->color));
    if (!desc->depth.image)
        return TUSS_OK;
    for (const DepthFormat *known = depth_formats; known < depth_formats + COUNT_OF(depth_formats); known++)
        if (known->format == desc->depth.format) {
            target->depth_bits = known->bits;
            return wrap(vulkan, desc, &desc->depth, VK_IMAGE_ASPECT_DEPTH_BIT | known->stencil, &target->depth);
        }
    return FAIL(&vulkan->base.host, TUSS_ERROR_ARGUMENT, "depth.format is %d, which has no depth",
                (int)desc->depth.format);
}

tuss_result tuss_vulkan_create_target(tuss_device *device, const tuss_vulkan_target_desc *desc, tuss_target **target) {
    TRY(vulkan_check_device(device, desc && target));
    if (!desc->color.image && !desc->depth.image)
        return FAIL(&device->host, TUSS_ERROR_ARGUMENT, "a target needs color.image or depth.image");
    tuss_target *self;
    TRY(gpu_target_create((tuss_target){device, desc->width, desc->height, MAX((uint32_t)desc->samples, 1),
                                        .reversed_depth = desc->reversed_depth},
                          &self));
    tuss_result result = fill((Vulkan *)device, desc, self);
    if (result == TUSS_OK)
        *target = self;
    else
        tuss_target_destroy(self);
    return result;
}

/* The host may do anything with the image, in any stage. */
void vulkan_texture_exchange(tuss_device *device, GpuTexture *texture, bool is_taken) {
    VulkanTexture *self = (VulkanTexture *)texture;
    if (is_taken) {
        self->layout = self->host_layout;
        self->hazards =
            (Hazards){.write_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, .write_access = VK_ACCESS_MEMORY_WRITE_BIT};
        return;
    }
    vulkan_use_texture((Vulkan *)device, texture, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, self->host_layout);
    vulkan_barrier((Vulkan *)device);
}
