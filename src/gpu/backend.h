/* What a graphics API supplies to gpu.h. Arguments have been checked and defaults filled in. */
#ifndef GPU_BACKEND_H
#define GPU_BACKEND_H

#include "gpu/gpu.h"

enum { GPU_MAX_DEVICES = 16 };

/* A back end's devices, with all that they offer. `missing` is filled only for one that it cannot drive. */
typedef struct GpuSurvey {
    size_t count;
    tuss_device_info infos[GPU_MAX_DEVICES];
} GpuSurvey;

/* Such a build validates where it can, and names everything. */
#ifdef NDEBUG
#define GPU_IS_DEBUG_BUILD false
#else
#define GPU_IS_DEBUG_BUILD true
#endif

typedef struct GpuName {
    char text[96];
} GpuName;

/* names.c */
GpuName gpu_spell_name(const char *name);
void gpu_group_begin_pass(tuss_device *device, const GpuPass *pass);

static inline bool gpu_wants_names(const tuss_device_desc *desc) {
    return desc->debug_names || desc->validate || GPU_IS_DEBUG_BUILD;
}

typedef struct GpuBackend {
    int first_tier;    /* of its two */
    uint32_t inherent; /* capabilities that cannot be switched off */

    /* Loads the API. Where there is none, it succeeds and finds no devices. */
    tuss_result (*open)(const tuss_device_desc *desc, tuss_device **device, GpuSurvey *survey);
    /* Takes up one of the devices, with the tier and capabilities in `device->info`, and sets the limits. */
    tuss_result (*start)(tuss_device *device, size_t index);
    void (*destroy)(tuss_device *device);

    tuss_result (*buffer_create)(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer);
    void (*buffer_destroy)(tuss_device *device, GpuBuffer *buffer);
    tuss_result (*buffer_write)(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                const GpuRange *ranges, size_t count);
    void (*buffer_clear)(tuss_device *device, GpuBuffer *buffer, GpuRange range);
    void (*buffer_copy)(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset);
    /* May be NULL, if a copy does as well. */
    tuss_result (*buffer_download)(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *target);
    void (*buffer_expect_writes)(tuss_device *device, GpuBuffer *buffer);
    const void *(*buffer_view)(tuss_device *device, GpuBuffer *buffer);

    tuss_result (*texture_create)(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture);
    void (*texture_destroy)(tuss_device *device, GpuTexture *texture);
    tuss_result (*texture_write)(tuss_device *device, GpuTexture *texture, GpuRect rect, const void *pixels);
    void (*texture_copy)(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target);

    tuss_result (*depth_flatten)(tuss_device *device, GpuTexture *samples, GpuTexture *flat); /* without compute */

    /* These two are NULL where the driver does their work. */
    void (*texture_exchange)(tuss_device *device, GpuTexture *texture, bool is_taken);
    void (*hand_to_host)(tuss_device *device, const GpuBinding *uses, size_t count);

    tuss_result (*dispatch)(tuss_device *device, const GpuDispatch *dispatch);
    tuss_result (*pass_begin)(tuss_device *device, const GpuPass *pass);
    tuss_result (*draw)(tuss_device *device, const GpuDraw *draw); /* it counts its own calls */
    void (*pass_end)(tuss_device *device); /* also called after a pass_begin that failed or was skipped */

    tuss_result (*stopwatch_create)(tuss_device *device, GpuStopwatch **stopwatch);
    void (*stopwatch_destroy)(tuss_device *device, GpuStopwatch *stopwatch);
    void (*stopwatch_stamp)(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark);
    /* Gives the time from each mark to the next. */
    bool (*stopwatch_read)(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds);

    /* Only with `has_names`, which `start` clears if it has no way to give them. */
    void (*name_object)(tuss_device *device, GpuBuffer *buffer, GpuTexture *texture, const char *name);
    void (*group_begin)(tuss_device *device, GpuName name);
    void (*group_end)(tuss_device *device);

    /* Finishes the pipelines of the commands so far; NULL if each command does that itself. */
    tuss_result (*compile)(tuss_device *device);
    tuss_result (*submit)(tuss_device *device);
    /* Advances `finished_frame` toward `frame`: all the way if `wait`, and otherwise as far as the GPU has come. */
    tuss_result (*retire)(tuss_device *device, uint64_t frame, bool wait);
} GpuBackend;

static inline uint64_t gpu_binding_size(const tuss_device *device, const GpuBinding *binding) {
    GpuRange range = binding->range;
    return range.size ? range.size : MIN(binding->buffer->size - range.offset, device->limits.binding_bytes);
}

GpuRect gpu_level_rect(const GpuTextureDesc *desc, uint32_t level);

/* The bytes of all levels before this one. */
uint64_t gpu_level_offset(const GpuTextureDesc *desc, uint32_t level);

/* For a borrowed device, whose `info` holds all that it offers: leaves there what it will use. */
tuss_result gpu_settle_tier(const tuss_device_desc *desc, tuss_device *device);

/* Starts a device that has its tier, and sets `*started` to it, or else destroys it. */
tuss_result gpu_start(const tuss_device_desc *desc, tuss_device *device, size_t index, tuss_device **started);

tuss_result gpu_target_create(tuss_target filled, tuss_target **target);

extern const GpuBackend vulkan_backend, gles_backend;

#endif
