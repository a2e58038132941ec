/* Render passes and framebuffers, made on first use. */
#include "gpu/vulkan/context.h"

#include <string.h>

typedef struct Attachments {
    GpuTexture *textures[MAX_ATTACHMENTS];
    uint32_t count, color_count;
    uint32_t drawn_count; /* all but what is resolved into */
} Attachments;

typedef struct Begin {
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkExtent2D extent;
    VkClearValue clears[MAX_ATTACHMENTS];
} Begin;

static VkImageLayout attachment_layout(GpuFormat format) {
    return format == GPU_FORMAT_DEPTH32 ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                        : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

static tuss_result create_render_pass(Vulkan *vulkan, const Attachments *attachments, RenderPass *pass) {
    VkAttachmentDescription descriptions[MAX_ATTACHMENTS];
    VkAttachmentReference references[MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < attachments->count; i++) {
        VkAttachmentLoadOp load = pass->clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
        const VulkanTexture *texture = (const VulkanTexture *)attachments->textures[i];
        GpuFormat format = texture->base.desc.format;
        bool has_stencil = texture->range.aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT;
        references[i] = (VkAttachmentReference){i, attachment_layout(format)};
        descriptions[i] = (VkAttachmentDescription){
            .format = texture->format,
            .samples = texture->samples,
            .loadOp = i < attachments->drawn_count ? load : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .storeOp = pass->discards_depth && format == GPU_FORMAT_DEPTH32 ? VK_ATTACHMENT_STORE_OP_DONT_CARE
                                                                            : VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = has_stencil ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = has_stencil ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = references[i].layout,
            .finalLayout = references[i].layout,
        };
    }
    bool has_depth = attachments->drawn_count > attachments->color_count;
    VkSubpassDescription subpass = {
        .colorAttachmentCount = attachments->color_count,
        .pColorAttachments = references,
        .pResolveAttachments =
            attachments->count > attachments->drawn_count ? &references[attachments->drawn_count] : NULL,
        .pDepthStencilAttachment = has_depth ? &references[attachments->color_count] : NULL,
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = attachments->count,
        .pAttachments = descriptions,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    TRY(VULKAN_CREATE(vulkan, vkCreateRenderPass, &info, &pass->handle));
    vulkan_name(vulkan, VK_OBJECT_TYPE_RENDER_PASS, &pass->handle, pass->clears ? "clears and draws" : "draws on");
    return TUSS_OK;
}

static VkSampleCountFlagBits samples_of(const Attachments *attachments) {
    return attachments->count > 0 ? ((const VulkanTexture *)attachments->textures[0])->samples : VK_SAMPLE_COUNT_1_BIT;
}

static tuss_result find_render_pass(Vulkan *vulkan, const Attachments *attachments, RenderPass wanted,
                                    VkRenderPass *handle) {
    wanted.samples = samples_of(attachments);
    for (uint32_t i = 0; i < attachments->count; i++)
        wanted.formats[i] = ((VulkanTexture *)attachments->textures[i])->format;
    for (size_t i = 0; i < vulkan->render_passes.count; i++) {
        const RenderPass *pass = &vulkan->render_passes.data[i];
        *handle = pass->handle;
        if (pass->clears == wanted.clears && pass->discards_depth == wanted.discards_depth &&
            pass->samples == wanted.samples && memcmp(pass->formats, wanted.formats, sizeof wanted.formats) == 0)
            return TUSS_OK;
    }
    TRY(ARRAY_RESERVE(&vulkan->base.host, vulkan->render_passes, vulkan->render_passes.count + 1));
    TRY(create_render_pass(vulkan, attachments, &wanted));
    vulkan->render_passes.data[vulkan->render_passes.count++] = wanted;
    *handle = wanted.handle;
    return TUSS_OK;
}

static tuss_result find_framebuffer(Vulkan *vulkan, const Attachments *attachments, Begin *begin) {
    VkExtent2D extent = begin->extent;
    Framebuffer wanted = {.next = vulkan->framebuffers, .width = extent.width, .height = extent.height};
    for (uint32_t i = 0; i < attachments->count; i++)
        wanted.views[i] = ((VulkanTexture *)attachments->textures[i])->handles.view;
    for (const Framebuffer *known = vulkan->framebuffers; known; known = known->next) {
        begin->framebuffer = known->handles.framebuffer;
        if (known->width == wanted.width && known->height == wanted.height &&
            memcmp(known->views, wanted.views, sizeof wanted.views) == 0)
            return TUSS_OK;
    }
    Framebuffer *made = host_allocate(&vulkan->base.host, 1, sizeof *made);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    *made = wanted;
    made->handles.owner = made;
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = begin->render_pass,
        .attachmentCount = attachments->count,
        .pAttachments = made->views,
        .width = extent.width,
        .height = extent.height,
        .layers = 1,
    };
    tuss_result result = VULKAN_CREATE(vulkan, vkCreateFramebuffer, &info, &made->handles.framebuffer);
    const char *name = attachments->count > 0 ? attachments->textures[0]->name : "no images";
    vulkan_name(vulkan, VK_OBJECT_TYPE_FRAMEBUFFER, &made->handles.framebuffer, name ? name : "the host's images");
    begin->framebuffer = made->handles.framebuffer;
    if (result == TUSS_OK)
        vulkan->framebuffers = made;
    else
        host_free(&vulkan->base.host, made);
    return result;
}

void vulkan_forget_framebuffers(Vulkan *vulkan, VkImageView view) {
    for (Framebuffer **link = &vulkan->framebuffers; *link;) {
        Framebuffer *framebuffer = *link;
        bool uses_view = view == VK_NULL_HANDLE;
        for (size_t i = 0; i < COUNT_OF(framebuffer->views); i++)
            uses_view |= framebuffer->views[i] == view;
        if (uses_view) {
            *link = framebuffer->next;
            vulkan_discard(vulkan, &framebuffer->handles);
        } else {
            link = &framebuffer->next;
        }
    }
}

static void use_attachment(Vulkan *vulkan, GpuTexture *texture) {
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkAccessFlags access = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    if (texture->desc.format == GPU_FORMAT_DEPTH32) {
        stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
        access = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    }
    vulkan_use_texture(vulkan, texture, stages, access, attachment_layout(texture->desc.format));
}

static void replay_begin(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Begin *begin = arguments;
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = begin->render_pass,
        .framebuffer = begin->framebuffer,
        .renderArea = {.extent = begin->extent},
        .clearValueCount = COUNT_OF(begin->clears),
        .pClearValues = begin->clears,
    };
    vulkan->api.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void replay_end(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    (void)arguments;
    vulkan->api.vkCmdEndRenderPass(commands);
}

void vulkan_use_in_drawing(tuss_device *device, const GpuBinding *uses, size_t count) {
    Vulkan *vulkan = (Vulkan *)device;
    bool has_meshes = gpu_can(&vulkan->base, TUSS_CAPABILITY_MESH_SHADERS);
    vulkan_use_bindings(vulkan, uses, count,
                        VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                            (has_meshes ? VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT : 0u));
    vulkan_barrier(vulkan);
}

tuss_result vulkan_pass_begin(tuss_device *device, const GpuPass *pass) {
    Vulkan *vulkan = (Vulkan *)device;
    TRY(vulkan_begin(vulkan)); /* or its submission might be put off, past the life of a host's image */
    Attachments attachments = {0};
    for (size_t i = 0; i < GPU_MAX_COLORS && pass->colors[i]; i++)
        attachments.textures[attachments.count++] = pass->colors[i];
    attachments.color_count = attachments.count;
    if (pass->depth)
        attachments.textures[attachments.count++] = pass->depth;
    attachments.drawn_count = attachments.count;
    if (pass->resolved)
        attachments.textures[attachments.count++] = pass->resolved;

    Begin begin = {.extent = {pass->width, pass->height}};
    if (attachments.color_count > 0)
        memcpy(begin.clears[0].color.float32, pass->clear_color, sizeof pass->clear_color);
    /* Passes that differ only in what they keep are compatible, so one of them stands for both in pipelines. */
    VkRenderPass compatible;
    TRY(find_render_pass(vulkan, &attachments, (RenderPass){0}, &compatible));
    TRY(find_render_pass(vulkan, &attachments,
                         (RenderPass){.clears = pass->clear, .discards_depth = pass->discards_depth},
                         &begin.render_pass));
    TRY(find_framebuffer(vulkan, &attachments, &begin));

    for (uint32_t i = 0; i < attachments.count; i++)
        use_attachment(vulkan, attachments.textures[i]);
    vulkan_use_in_drawing(device, pass->uses, pass->use_count);
    vulkan_record(vulkan, replay_begin, &begin, sizeof begin);
    vulkan->pass = (OpenPass){compatible, (uint8_t)attachments.color_count, (uint8_t)samples_of(&attachments)};
    return TUSS_OK;
}

void vulkan_pass_end(tuss_device *device) {
    Vulkan *vulkan = (Vulkan *)device;
    if (vulkan->pass.compatible)
        vulkan_record(vulkan, replay_end, NULL, 0);
    vulkan->pass.compatible = VK_NULL_HANDLE;
}
