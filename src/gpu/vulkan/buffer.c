/* Buffers, and the staging memory through which the CPU writes to them. */
#include "gpu/vulkan/context.h"

#include "base/copy.h"

enum {
    STAGING_BYTES = 8 << 20,
    BORROWED_STAGING_BYTES = 1 << 20, /* such a device has more frames in flight */
    STAGING_BUFFERS = 8, /* a frame that fills these is submitted, so that a large upload needs little memory */
    STAGING_ALIGNMENT = 16,
    ADDRESS_ALIGNMENT = 16, /* which shaders' pointers count on, and a driver need not give */
    COPIES_PER_COMMAND = 256,
};

typedef struct Copy {
    VkBuffer source, target;
    uint64_t count;
    VkBufferCopy regions[COPIES_PER_COMMAND];
} Copy;

typedef struct Clear {
    VkBuffer buffer;
    GpuRange range;
} Clear;

static void replay_copy(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Copy *copy = arguments;
    vulkan->api.vkCmdCopyBuffer(commands, copy->source, copy->target, (uint32_t)copy->count, copy->regions);
}

static void record_copy(Vulkan *vulkan, Copy *copy, VkBuffer source, const GpuBuffer *target, size_t count) {
    copy->source = source;
    copy->target = vulkan_buffer_handle(target);
    copy->count = count;
    vulkan_record(vulkan, replay_copy, copy, offsetof(Copy, regions) + count * sizeof *copy->regions);
}

static void replay_clear(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments) {
    const Clear *clear = arguments;
    vulkan->api.vkCmdFillBuffer(commands, clear->buffer, clear->range.offset, clear->range.size, 0);
}

static tuss_result allocate(Vulkan *vulkan, uint64_t size, VkBufferUsageFlags usage,
                            VmaAllocationCreateFlags host_access, VulkanBuffer **buffer) {
    const tuss_host *host = &vulkan->base.host;
    VulkanBuffer *self = host_allocate_zeroed(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VmaAllocationCreateInfo memory = {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    if (host_access)
        memory = (VmaAllocationCreateInfo){.flags = host_access | VMA_ALLOCATION_CREATE_MAPPED_BIT,
                                           .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
                                           .requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
    VmaAllocationInfo placed;
    VkResult result = vmaCreateBufferWithAlignment(vulkan->allocator, &info, &memory, ADDRESS_ALIGNMENT,
                                                   &self->handles.buffer, &self->handles.allocation, &placed);
    if (result != VK_SUCCESS) {
        host_free(host, self);
        return FAIL(host, TUSS_ERROR_GPU_MEMORY, "out of GPU memory for a buffer of %.0f bytes", (double)size);
    }
    self->base.size = size;
    self->handles.owner = self;
    self->mapped = placed.pMappedData;
    *buffer = self;
    return TUSS_OK;
}

tuss_result vulkan_buffer_create(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer) {
    Vulkan *vulkan = (Vulkan *)device;
    bool is_readback = account == GPU_ACCOUNT_READBACK;
    bool has_address = !is_readback && gpu_can(device, TUSS_CAPABILITY_WIDE_ATOMICS);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (!is_readback)
        usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    if (has_address)
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VulkanBuffer *self;
    TRY(allocate(vulkan, size, usage, is_readback ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT : 0, &self));
    self->base.account = account;
    if (has_address) {
        VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = self->handles.buffer};
        self->base.address = vulkan->api.vkGetBufferDeviceAddress(vulkan->device, &info);
    }
    *buffer = &self->base;
    return TUSS_OK;
}

void vulkan_buffer_destroy(tuss_device *device, GpuBuffer *buffer) {
    vulkan_discard((Vulkan *)device, &((VulkanBuffer *)buffer)->handles);
}

static uint64_t staging_bytes(const Vulkan *vulkan) {
    return vulkan->base.is_borrowed ? BORROWED_STAGING_BYTES : STAGING_BYTES;
}

static tuss_result take_staging_buffer(Vulkan *vulkan) {
    /* Outside a timed frame, waiting for a buffer that exists is quicker than making one. */
    size_t limit = vulkan->base.stopwatch ? STAGING_BUFFERS : MAX(vulkan->current->staging.count, 1);
    if (vulkan->current->staging_in_use >= limit && !vulkan->base.cannot_wait) {
        TRY(vulkan_submit(&vulkan->base));
        TRY(vulkan_begin(vulkan));
    }
    Frame *frame = vulkan->current;
    if (frame->staging_in_use == frame->staging.count) {
        TRY(ARRAY_RESERVE(&vulkan->base.host, frame->staging, frame->staging.count + 1));
        TRY(allocate(vulkan, staging_bytes(vulkan), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                     VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT,
                     &frame->staging.data[frame->staging.count]));
        vulkan_name_object(&vulkan->base, &frame->staging.data[frame->staging.count++]->base, NULL, "staging");
    }
    frame->staging_in_use++;
    frame->staging_taken = 0;
    return TUSS_OK;
}

tuss_result vulkan_stage(Vulkan *vulkan, uint64_t wanted, uint64_t unit, Staging *staging) {
    TRY(vulkan_begin(vulkan));
    TRY(vulkan_reserve_backlog(vulkan));
    Frame *frame = vulkan->current;
    if (frame->staging_in_use == 0 || staging_bytes(vulkan) - frame->staging_taken < unit) {
        TRY(take_staging_buffer(vulkan));
        frame = vulkan->current;
    }
    const VulkanBuffer *buffer = frame->staging.data[frame->staging_in_use - 1];
    *staging = (Staging){
        .buffer = buffer->handles.buffer,
        .offset = frame->staging_taken,
        .size = MIN(wanted, (staging_bytes(vulkan) - frame->staging_taken) / unit * unit),
        .memory = (char *)buffer->mapped + frame->staging_taken,
    };
    frame->staging_taken += ROUND_UP(staging->size, STAGING_ALIGNMENT);
    return TUSS_OK;
}

tuss_result vulkan_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                const GpuRange *ranges, size_t count) {
    Vulkan *vulkan = (Vulkan *)device;
    vulkan_use_buffer(vulkan, buffer, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    vulkan_barrier(vulkan);
    uint64_t done = 0; /* bytes of the first range */
    while (count > 0) {
        uint64_t wanted = 0;
        for (size_t i = 0; i < MIN(count, COPIES_PER_COMMAND); i++)
            wanted += ranges[i].size;
        Staging staging = {0};
        TRY(vulkan_stage(vulkan, wanted - done, 1, &staging));

        Copy copy;
        size_t copy_count = 0;
        for (uint64_t filled = 0; filled < staging.size;) {
            uint64_t size = MIN(ranges->size - done, staging.size - filled);
            copy_in_jobs(&device->host, staging.memory + filled, (const char *)data + ranges->offset + done, size);
            copy.regions[copy_count++] = (VkBufferCopy){staging.offset + filled, offset + ranges->offset + done, size};
            filled += size;
            done += size;
            if (done == ranges->size) {
                ranges++;
                count--;
                done = 0;
            }
        }
        record_copy(vulkan, &copy, staging.buffer, buffer, copy_count);
    }
    return TUSS_OK;
}

void vulkan_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range) {
    Vulkan *vulkan = (Vulkan *)device;
    vulkan_use_buffer(vulkan, buffer, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    vulkan_barrier(vulkan);
    vulkan_record(vulkan, replay_clear, &(Clear){vulkan_buffer_handle(buffer), range}, sizeof(Clear));
}

void vulkan_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset) {
    Vulkan *vulkan = (Vulkan *)device;
    vulkan_use_buffer(vulkan, source, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
    vulkan_use_buffer(vulkan, target, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    vulkan_barrier(vulkan);
    Copy copy;
    copy.regions[0] = (VkBufferCopy){range.offset, offset, range.size};
    record_copy(vulkan, &copy, vulkan_buffer_handle(source), target, 1);
}

const void *vulkan_buffer_view(tuss_device *device, GpuBuffer *buffer) {
    (void)device;
    return ((VulkanBuffer *)buffer)->mapped;
}
