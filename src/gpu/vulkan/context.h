/* The state of the Vulkan back end, and what its files offer each other. */
#ifndef GPU_VULKAN_CONTEXT_H
#define GPU_VULKAN_CONTEXT_H

#include "base/array.h"
#include "base/id_pool.h"
#include "gpu/backend.h"
#include "gpu/vulkan/api.h"

#include <tussock/vulkan.h>
#include <vma/vk_mem_alloc.h>

/* Returns from the calling function if a Vulkan call fails. */
#define TRY_VULKAN(host, call) TRY(vulkan_check(host, call, #call))

/* Calls one of a device's vkCreate functions, and evaluates to a tuss_result. */
#define VULKAN_CREATE(vulkan, function, info, handle)                                                                \
    vulkan_check_made(&(vulkan)->base.host, (vulkan)->api.function((vulkan)->device, info, NULL, handle), #function, \
                      handle)

/* What later commands must wait for before they touch a resource. */
typedef struct Hazards {
    VkPipelineStageFlags write_stages, read_stages;
    VkAccessFlags write_access;
    VkPipelineStageFlags informed_stages; /* where the last write is visible already, ... */
    VkAccessFlags informed_access;        /* ... and to what */
} Hazards;

/* Handles that are destroyed together, once their frame has finished. Any may be null. */
typedef struct Garbage {
    struct Garbage *next;
    uint64_t frame;
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VmaAllocation allocation;
    VkFramebuffer framebuffer;
    VkQueryPool queries;
    uint32_t texture_slot; /* 1 + the slot, or 0 */
    void *owner;           /* the memory that holds this record */
} Garbage;

typedef struct VulkanBuffer {
    GpuBuffer base;
    Garbage handles;
    Hazards hazards;
    void *mapped;
} VulkanBuffer;

typedef struct VulkanTexture {
    GpuTexture base;
    Garbage handles;
    Hazards hazards;
    VkImageLayout layout;
    VkImageLayout host_layout; /* of a target's image */
    VkSampler sampler;
    VkFormat format;
    VkImageSubresourceRange range;
    VkSampleCountFlagBits samples;
} VulkanTexture;

/* A longer frame is recorded piece by piece, and never submitted again. */
enum { SCRIPT_WORDS = 16384 };

typedef struct Script {
    size_t count;
    uint64_t words[SCRIPT_WORDS];
} Script;

/* A copy to the host that follows a frame on another queue. */
typedef struct Download {
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkSemaphore can_start;
    bool is_due;
} Download;

typedef struct Frame {
    uint64_t number;     /* the device's frame that it holds */
    uint64_t host_frame; /* if that was recorded into the host's command buffer; else 0 */
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    Download download;
    ARRAY(VkDescriptorPool) descriptor_pools;
    size_t reserved_sets, taken_sets;
    ARRAY(VulkanBuffer *) staging;
    size_t staging_in_use;  /* buffers; all but the last are full */
    uint64_t staging_taken; /* bytes of the last */
    uint32_t slack_turns;   /* in a row, that left some unused */
    bool is_open;           /* `commands` holds the start of this frame */
    Script script;          /* what `commands` was recorded from, if it can be submitted again */
} Frame;

/* Colours, depth, and what is resolved into. */
enum { MAX_ATTACHMENTS = GPU_MAX_COLORS + 2 };

/* The dependencies that the next command has gathered. */
typedef struct Barrier {
    VkPipelineStageFlags source_stages, target_stages;
    VkAccessFlags source_access, target_access;
    uint64_t image_count;
    VkImageMemoryBarrier images[GPU_MAX_BINDINGS + MAX_ATTACHMENTS];
} Barrier;

/* All that tells pipelines apart. Keys are compared as bytes, so they have no padding. */
typedef struct PipelineKey {
    const GpuShader *shaders[2]; /* compute, or vertex and fragment */
    const GpuVertexLayout *vertex_layout;
    VkRenderPass render_pass;
    uint32_t variant;
    uint8_t color_count, two_sided, clockwise, indexes_textures;
    uint8_t samples, depth_mode, color_mode;
    uint8_t accesses[ROUND_UP(GPU_MAX_BINDINGS + 3, 8) - 3];
} PipelineKey;

typedef struct Pipeline {
    PipelineKey key;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
    VkShaderStageFlags stages;

    /* Until it has been compiled. */
    VkShaderModule modules[2];
    bool is_due;
    tuss_result result;
    uint32_t good_from; /* commands from before so many `failed_compiles` cannot use it */
} Pipeline;

typedef struct RenderPass {
    VkFormat formats[MAX_ATTACHMENTS];
    VkSampleCountFlagBits samples;
    bool clears, discards_depth;
    VkRenderPass handle;
} RenderPass;

typedef struct Framebuffer {
    Garbage handles;
    struct Framebuffer *next;
    VkImageView views[MAX_ATTACHMENTS];
    uint32_t width, height;
} Framebuffer;

/* The pass that is being recorded. */
typedef struct OpenPass {
    VkRenderPass compatible; /* null outside a pass */
    uint8_t color_count;
    uint8_t samples;
} OpenPass;

/* A pipeline and its set 0. */
typedef struct Bound {
    uint32_t pipeline; /* 1 + its index, or 0 */
    uint32_t count;
    uint64_t failed_compiles; /* by then */
    union {
        VkDescriptorBufferInfo buffer;
        VkDescriptorImageInfo image;
    } descriptors[GPU_MAX_BINDINGS];
} Bound;

typedef struct Adapter {
    VkPhysicalDevice handle;
    GpuLimits limits;
    uint32_t queue_family;
    uint32_t download_family; /* one that only copies, or else `queue_family` */
    uint32_t stage_samplers;
    uint32_t timestamp_bits;
    float timestamp_period; /* nanoseconds */
    float anisotropy;
    VkBool32 full_indices;
    bool reconverges; /* it has VK_KHR_shader_maximal_reconvergence */
} Adapter;

/* VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR, which headers before 1.3.276 lack. */
typedef struct Reconvergence {
    VkStructureType type;
    void *next;
    VkBool32 is_maximal;
} Reconvergence;

/* The features to enable. The structs point to each other. */
typedef struct Features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan12Features core_1_2;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    Reconvergence reconvergence;
    const char *extensions[2];
    uint32_t extension_count;
} Features;

typedef struct Instance {
    VkInstance handle;
    uint32_t version;
    VkDebugUtilsMessengerEXT messenger; /* only with validation */
} Instance;

enum { SAMPLER_COMPARES = 2 * 2 * 3 * 3, SAMPLER_KINDS };

enum { HOST_BINDINGS = 3 };

/* The set of the host's last draw. */
typedef struct HostSet {
    uint64_t frame;
    const tuss_buffer *buffers[HOST_BINDINGS];
    VkDescriptorSet set;
} HostSet;

typedef struct Vulkan {
    tuss_device base;
    Instance instance;
    Adapter adapters[GPU_MAX_DEVICES];
    Adapter adapter; /* the one in use */
    VkDevice device;
    VulkanApi api;
    VkQueue queue;
    VkQueue download_queue; /* may be null */
    VmaAllocator allocator;

    ARRAY(Frame *) frames; /* a borrowed device has as many as the host keeps in flight */
    Frame *current;        /* NULL until this frame first needs memory of its own */
    bool is_recording;     /* there is something to submit */
    bool is_lost;
    Barrier barrier;
    Bound bound;
    OpenPass pass;
    Garbage *oldest_garbage, *newest_garbage;

    ARRAY(Pipeline) pipelines;
    size_t due_pipelines; /* all that are due are among so many of the last */

    /* As after any command that fails, dispatches and draws are left out from a pipeline that did not compile up to
     * where that became known. Each such discovery counts one, and playing skips binds with a count below
     * `skipped_until`. */
    uint32_t failed_compiles, skipped_until;
    bool is_skipping;
    ARRAY(RenderPass) render_passes;
    Framebuffer *framebuffers;
    VkSampler samplers[SAMPLER_KINDS];

    VkDescriptorSetLayout texture_set_layout;
    VkDescriptorPool texture_pool;
    VkDescriptorSet texture_set;
    IdPool texture_slots;
    VkCommandBuffer host_commands; /* while the host's frame lasts */
    uint64_t host_frame;
    VkDescriptorSetLayout host_set_layout;
    HostSet host_set;

    ARRAY(uint64_t) backlog; /* the start of the script, when it waits for the host's next frame */
    Script script;
} Vulkan;

/* device.c: NULL if memory has run out. */
Vulkan *vulkan_allocate(const tuss_host *host);

/* instance.c */
tuss_result vulkan_check(const tuss_host *host, VkResult result, const char *call);
/* A failure leaves a handle undefined, so this clears it. */
tuss_result vulkan_check_made(const tuss_host *host, VkResult result, const char *call, void *handle);
/* Without a loader or a driver, it succeeds and leaves the handle null. */
tuss_result vulkan_instance_create(Vulkan *vulkan, const tuss_device_desc *desc, uint32_t version);
void vulkan_load_instance(Vulkan *vulkan);
void vulkan_instance_destroy(Vulkan *vulkan);

/* names.c: `handle` points at one, which may be null. */
void vulkan_name(Vulkan *vulkan, VkObjectType type, const void *handle, const char *name);
void vulkan_name_object(tuss_device *device, GpuBuffer *buffer, GpuTexture *texture, const char *name);
void vulkan_group_begin(tuss_device *device, GpuName name);
void vulkan_group_end(tuss_device *device);

/* adapter.c */
/* It takes the first family of queues that can draw and compute, from `first_family` on. */
void vulkan_examine(const Vulkan *vulkan, VkPhysicalDevice handle, uint32_t first_family, Adapter *adapter,
                    tuss_device_info *info);
void vulkan_survey(Vulkan *vulkan, GpuSurvey *survey);
void vulkan_choose_features(const Vulkan *vulkan, Features *features);

/* frame.c */
tuss_result vulkan_frames_create(Vulkan *vulkan);
void vulkan_frames_destroy(Vulkan *vulkan);
/* Sets `current`, if it is NULL, after waiting until that frame's memory is free. */
tuss_result vulkan_begin(Vulkan *vulkan);
void vulkan_discard(Vulkan *vulkan, Garbage *garbage);
tuss_result vulkan_submit(tuss_device *device);
tuss_result vulkan_retire(tuss_device *device, uint64_t frame, bool wait);

/* script.c */
typedef void Replay(Vulkan *vulkan, VkCommandBuffer commands, const void *arguments);
/* Adds a step, with a copy of its arguments. They are compared as bytes, so they have no padding and no pointers. */
void vulkan_record(Vulkan *vulkan, Replay *replay, const void *arguments, size_t size);
/* Makes room for what a device without a queue puts off, since recording cannot fail. */
tuss_result vulkan_reserve_backlog(Vulkan *vulkan);
tuss_result vulkan_finish_commands(Vulkan *vulkan);
/* For when a handle is destroyed, since its value may come back. */
void vulkan_forget_scripts(Vulkan *vulkan);

/* barrier.c */
void vulkan_use_buffer(Vulkan *vulkan, GpuBuffer *buffer, VkPipelineStageFlags stages, VkAccessFlags access);
void vulkan_use_texture(Vulkan *vulkan, GpuTexture *texture, VkPipelineStageFlags stages, VkAccessFlags access,
                        VkImageLayout layout);
void vulkan_use_bindings(Vulkan *vulkan, const GpuBinding *bindings, size_t count, VkPipelineStageFlags shader_stages);
/* Records what the uses since the last call need. */
void vulkan_barrier(Vulkan *vulkan);

/* buffer.c */
typedef struct Staging {
    VkBuffer buffer;
    uint64_t offset, size;
    char *memory;
} Staging;
/* Takes a multiple of `unit` bytes, and at most `wanted`. It may submit the frame, if that has staged a lot. */
tuss_result vulkan_stage(Vulkan *vulkan, uint64_t wanted, uint64_t unit, Staging *staging);
tuss_result vulkan_buffer_create(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer);
void vulkan_buffer_destroy(tuss_device *device, GpuBuffer *buffer);
tuss_result vulkan_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                const GpuRange *ranges, size_t count);
void vulkan_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range);
void vulkan_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset);
const void *vulkan_buffer_view(tuss_device *device, GpuBuffer *buffer);

static inline VkBuffer vulkan_buffer_handle(const GpuBuffer *buffer) {
    return buffer ? ((const VulkanBuffer *)buffer)->handles.buffer : VK_NULL_HANDLE;
}

/* download.c */
tuss_result vulkan_buffer_download(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *target);
/* Submits the frame's commands, and its download if it has one. The last of them signals its fence. */
VkResult vulkan_submit_to_queues(Vulkan *vulkan, Frame *frame);

/* texture.c */
VkFormat vulkan_format(GpuFormat format);
/* Gives a texture that has its image a view and a sampler. */
tuss_result vulkan_texture_complete(Vulkan *vulkan, VulkanTexture *texture);
tuss_result vulkan_texture_create(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture);
void vulkan_texture_destroy(tuss_device *device, GpuTexture *texture);
tuss_result vulkan_texture_write(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels);
void vulkan_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target);

/* target.c */
void vulkan_texture_exchange(tuss_device *device, GpuTexture *texture, bool is_taken);

/* descriptors.c */
tuss_result vulkan_reserve_set(Vulkan *vulkan);
/* One that has been reserved. */
tuss_result vulkan_take_set(Vulkan *vulkan, VkDescriptorSetLayout layout, VkDescriptorSet *set);
void vulkan_free_sets(Vulkan *vulkan, Frame *frame);
VkDescriptorType vulkan_descriptor_type(GpuAccess access);
tuss_result vulkan_texture_set_create(Vulkan *vulkan);
tuss_result vulkan_texture_set_add(Vulkan *vulkan, VulkanTexture *texture);
tuss_result vulkan_bind(Vulkan *vulkan, const Pipeline *pipeline, const GpuBinding *bindings);

/* spirv.c */
/* A bit for each binding that a module declares. */
uint32_t spirv_find_bindings(tuss_spirv code);
tuss_result vulkan_module_create(Vulkan *vulkan, tuss_spirv code, VkShaderModule *module);

/* pipeline.c */
PipelineKey vulkan_pipeline_key(const GpuArguments *arguments);
/* The pointer lasts until the next call. A new pipeline has no handle until the second of these. */
tuss_result vulkan_pipeline(Vulkan *vulkan, const PipelineKey *key, const Pipeline **pipeline);
tuss_result vulkan_compile_pipelines(tuss_device *device);
void vulkan_pipelines_destroy(Vulkan *vulkan);

/* pass.c */
void vulkan_use_in_drawing(tuss_device *device, const GpuBinding *uses, size_t count);
tuss_result vulkan_pass_begin(tuss_device *device, const GpuPass *pass);
void vulkan_pass_end(tuss_device *device);
/* Discards the framebuffers that use `view`, or all of them if it is null. */
void vulkan_forget_framebuffers(Vulkan *vulkan, VkImageView view);

/* commands.c */
tuss_result vulkan_dispatch(tuss_device *device, const GpuDispatch *dispatch);
tuss_result vulkan_draw(tuss_device *device, const GpuDraw *draw);
/* Only the indexed indirect commands of `draw`, and not by way of the script. */
void vulkan_draw_now(Vulkan *vulkan, VkCommandBuffer commands, const GpuDraw *draw);

/* native.c */
tuss_result vulkan_check_device(const tuss_device *device, bool has_arguments);
void vulkan_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer);

/* stopwatch.c */
tuss_result vulkan_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch);
void vulkan_stopwatch_destroy(tuss_device *device, GpuStopwatch *stopwatch);
void vulkan_stopwatch_stamp(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark);
bool vulkan_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds);

#endif
