/* Images with their views and samplers. */
#include "gpu/vulkan/context.h"

#include "base/copy.h"

VkFormat vulkan_format(GpuFormat format) {
    static const VkFormat formats[] = {
        [GPU_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [GPU_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [GPU_FORMAT_RGBA16_FLOAT] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [GPU_FORMAT_R32_UINT] = VK_FORMAT_R32_UINT,
        [GPU_FORMAT_R32_FLOAT] = VK_FORMAT_R32_SFLOAT,
        [GPU_FORMAT_RG32_UINT] = VK_FORMAT_R32G32_UINT,
        [GPU_FORMAT_RGBA32_UINT] = VK_FORMAT_R32G32B32A32_UINT,
        [GPU_FORMAT_RGBA32_FLOAT] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [GPU_FORMAT_DEPTH32] = VK_FORMAT_D32_SFLOAT,
    };
    return formats[format];
}

static VkImageUsageFlags image_usage(const GpuTextureDesc *desc) {
    if (desc->usage == GPU_USAGE_MATERIAL)
        return VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (desc->usage == GPU_USAGE_TABLE || desc->usage == GPU_USAGE_FILTERED)
        return VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
               VK_IMAGE_USAGE_STORAGE_BIT;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (desc->usage == GPU_USAGE_STORAGE)
        return usage | VK_IMAGE_USAGE_STORAGE_BIT;
    if (desc->usage == GPU_USAGE_STORAGE_TARGET)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    return usage | (desc->format == GPU_FORMAT_DEPTH32 ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                       : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
}

static tuss_result find_sampler(Vulkan *vulkan, const GpuTextureDesc *desc, VkSampler *sampler) {
    static const VkSamplerAddressMode modes[] = {
        [GPU_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [GPU_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [GPU_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
    bool filters = desc->usage == GPU_USAGE_MATERIAL || desc->usage == GPU_USAGE_FILTERED;
    bool smooth = filters && !desc->nearest;
    VkSampler *cached = &vulkan->samplers[((filters * 2u + smooth) * 3 + desc->wrap_u) * 3 + desc->wrap_v];
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = smooth ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = filters ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = modes[desc->wrap_u],
        .addressModeV = modes[desc->wrap_v],
        .anisotropyEnable = smooth && gpu_can(&vulkan->base, TUSS_CAPABILITY_ANISOTROPY),
        .maxAnisotropy = vulkan->adapter.anisotropy,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    if (!*cached)
        TRY(VULKAN_CREATE(vulkan, vkCreateSampler, &info, cached));
    vulkan_name(vulkan, VK_OBJECT_TYPE_SAMPLER, cached, filters ? "filtering" : "fetching");
    *sampler = *cached;

    cached = &vulkan->samplers[SAMPLER_COMPARES];
    info.magFilter = info.minFilter = VK_FILTER_LINEAR;
    info.compareEnable = VK_TRUE;
    info.compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL;
    if (desc->format == GPU_FORMAT_DEPTH32 && !*cached)
        TRY(VULKAN_CREATE(vulkan, vkCreateSampler, &info, cached));
    vulkan_name(vulkan, VK_OBJECT_TYPE_SAMPLER, cached, "comparing depths");
    return TUSS_OK;
}

typedef struct Transfer {
    VkBuffer buffer;
    VkImage image;
    VkBufferImageCopy region;
} Transfer;

static void replay_upload(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Transfer *transfer = arguments;
    vulkan->api.vkCmdCopyBufferToImage(commands, transfer->buffer, transfer->image,
                                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &transfer->region);
}

static void replay_download(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Transfer *transfer = arguments;
    vulkan->api.vkCmdCopyImageToBuffer(commands, transfer->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                       transfer->buffer, 1, &transfer->region);
}

static tuss_result write_level(Vulkan *vulkan, VulkanTexture *texture, uint32_t level, GpuRect rect,
                               const char *pixels) {
    uint64_t row_bytes = (uint64_t)rect.width * gpu_format_size(texture->base.desc.format);
    for (uint32_t row = 0; row < rect.height;) {
        Staging staging = {0};
        TRY(vulkan_stage(vulkan, (rect.height - row) * row_bytes, row_bytes, &staging));
        copy_in_jobs(&vulkan->base.host, staging.memory, pixels + row * row_bytes, staging.size);
        VkBufferImageCopy copy = {
            .bufferOffset = staging.offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageOffset = {(int32_t)rect.x, (int32_t)(rect.y + row), 0},
            .imageExtent = {rect.width, (uint32_t)(staging.size / row_bytes), 1},
        };
        vulkan_record(vulkan, replay_upload, &(Transfer){staging.buffer, texture->handles.image, copy},
                      sizeof(Transfer));
        row += copy.imageExtent.height;
    }
    return TUSS_OK;
}

static void prepare_for_writing(Vulkan *vulkan, GpuTexture *texture) {
    vulkan_use_texture(vulkan, texture, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vulkan_barrier(vulkan);
}

tuss_result vulkan_texture_write(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels) {
    prepare_for_writing((Vulkan *)device, texture);
    return write_level((Vulkan *)device, (VulkanTexture *)texture, 0, rect, pixels);
}

static tuss_result upload(Vulkan *vulkan, VulkanTexture *texture) {
    const GpuTextureDesc *desc = &texture->base.desc;
    prepare_for_writing(vulkan, &texture->base);
    for (uint32_t level = 0; level < desc->levels; level++)
        TRY(write_level(vulkan, texture, level, gpu_level_rect(desc, level),
                        (const char *)desc->pixels + gpu_level_offset(desc, level)));
    /* No pass declares a material's textures, so they are made ready for all of them now. */
    vulkan_use_texture(vulkan, &texture->base,
                       VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_ACCESS_SHADER_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    vulkan_barrier(vulkan);
    return TUSS_OK;
}

tuss_result vulkan_texture_complete(Vulkan *vulkan, VulkanTexture *texture) {
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture->handles.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = texture->format,
        .subresourceRange = texture->range,
    };
    view.subresourceRange.aspectMask &= ~(VkImageAspectFlags)VK_IMAGE_ASPECT_STENCIL_BIT;
    TRY(VULKAN_CREATE(vulkan, vkCreateImageView, &view, &texture->handles.view));
    return find_sampler(vulkan, &texture->base.desc, &texture->sampler);
}

static tuss_result build(Vulkan *vulkan, VulkanTexture *texture) {
    const tuss_host *host = &vulkan->base.host;
    const GpuTextureDesc *desc = &texture->base.desc;
    Garbage *handles = &texture->handles;
    bool is_depth = desc->format == GPU_FORMAT_DEPTH32;
    texture->format = vulkan_format(desc->format);
    texture->range = (VkImageSubresourceRange){is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                               desc->levels, 0, 1};
    texture->samples = desc->is_multisampled ? (VkSampleCountFlagBits)GPU_SAMPLES : VK_SAMPLE_COUNT_1_BIT;
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = texture->format,
        .extent = {desc->width, desc->height, 1},
        .mipLevels = desc->levels,
        .arrayLayers = 1,
        .samples = texture->samples,
        .usage = image_usage(desc),
    };
    VmaAllocationCreateInfo memory = {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    VmaAllocationInfo placed;
    TRY_VULKAN(host,
               vmaCreateImage(vulkan->allocator, &image, &memory, &handles->image, &handles->allocation, &placed));
    texture->base.bytes = placed.size;
    TRY(vulkan_texture_complete(vulkan, texture));
    if (desc->usage != GPU_USAGE_MATERIAL)
        return TUSS_OK;
    TRY(upload(vulkan, texture));
    return gpu_can(&vulkan->base, TUSS_CAPABILITY_INDEXED_TEXTURES) ? vulkan_texture_set_add(vulkan, texture) : TUSS_OK;
}

tuss_result vulkan_texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture) {
    VulkanTexture *self = host_allocate_zeroed(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    self->base.desc = *desc;
    self->handles.owner = self;
    tuss_result result = build((Vulkan *)device, self);
    if (result == TUSS_OK)
        *texture = &self->base;
    else
        vulkan_discard((Vulkan *)device, &self->handles);
    return result;
}

void vulkan_texture_destroy(tuss_device *device, GpuTexture *texture) {
    Garbage *handles = &((VulkanTexture *)texture)->handles;
    vulkan_forget_framebuffers((Vulkan *)device, handles->view);
    vulkan_discard((Vulkan *)device, handles);
}

void vulkan_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target) {
    Vulkan *vulkan = (Vulkan *)device;
    const VulkanTexture *self = (VulkanTexture *)texture;
    vulkan_use_texture(vulkan, texture, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vulkan_use_buffer(vulkan, target, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    vulkan_barrier(vulkan);
    VkBufferImageCopy copy = {
        .imageSubresource = {self->range.aspectMask, 0, 0, 1},
        .imageOffset = {(int32_t)rect.x, (int32_t)rect.y, 0},
        .imageExtent = {rect.width, rect.height, 1},
    };
    vulkan_record(vulkan, replay_download, &(Transfer){vulkan_buffer_handle(target), self->handles.image, copy},
                  sizeof(Transfer));
}
