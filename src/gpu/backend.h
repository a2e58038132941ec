/* What a graphics API supplies to gpu.h. Arguments have been checked and defaults filled in. */
#ifndef GPU_BACKEND_H
#define GPU_BACKEND_H

#include "gpu/gpu.h"

typedef struct GpuBackend {
    tuss_result (*list)(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count);
    tuss_result (*create)(const tuss_device_desc *desc, tuss_device **device);
    void (*destroy)(tuss_device *device);

    tuss_result (*buffer_create)(tuss_device *device, GpuAccount account, uint64_t size, GpuBuffer **buffer);
    void (*buffer_destroy)(tuss_device *device, GpuBuffer *buffer);
    tuss_result (*buffer_write)(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                const GpuRange *ranges, size_t count);
    void (*buffer_clear)(tuss_device *device, GpuBuffer *buffer, GpuRange range);
    void (*buffer_copy)(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset);
    const void *(*buffer_view)(tuss_device *device, GpuBuffer *buffer);

    tuss_result (*texture_create)(tuss_device *device, const GpuTextureDesc *desc, GpuTexture **texture);
    void (*texture_destroy)(tuss_device *device, GpuTexture *texture);
    void (*texture_copy)(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target);

    tuss_result (*dispatch)(tuss_device *device, const GpuDispatch *dispatch);
    tuss_result (*pass_begin)(tuss_device *device, const GpuPass *pass);
    tuss_result (*draw)(tuss_device *device, const GpuDraw *draw);
    void (*pass_end)(tuss_device *device); /* also called after a pass_begin that failed or was skipped */

    tuss_result (*stopwatch_create)(tuss_device *device, GpuStopwatch **stopwatch);
    void (*stopwatch_destroy)(tuss_device *device, GpuStopwatch *stopwatch);
    void (*stopwatch_stamp)(tuss_device *device, GpuStopwatch *stopwatch, uint32_t mark);
    /* Gives the time from each mark to the next. */
    bool (*stopwatch_read)(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds);

    tuss_result (*submit)(tuss_device *device);
    /* Advances `finished_frame` toward `frame`: all the way if `wait`, and otherwise as far as the GPU has come. */
    tuss_result (*retire)(tuss_device *device, uint64_t frame, bool wait);
} GpuBackend;

extern const GpuBackend vulkan_backend;

/* The number of the device to use: the one asked for, or else the best. */
tuss_result gpu_choose_device(const tuss_device_desc *desc, const tuss_device_info *infos, size_t count,
                              uint32_t *number);

#endif
