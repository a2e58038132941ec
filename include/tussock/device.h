/* The GPU, or a driver that stands in for one. No window is needed. */
#ifndef TUSSOCK_DEVICE_H
#define TUSSOCK_DEVICE_H

#include <tussock/base.h>

typedef struct tuss_device tuss_device;

typedef struct tuss_device_info {
    char name[256];
    char driver[256];  /* its name and version */
    char missing[256]; /* what keeps the device from a better tier; empty on tier 0 */
    uint32_t number;   /* from 1, as tuss_device_desc takes it */
    int tier;          /* 0 is Vulkan 1.2 with indirect count; -1 if the device is unusable */
    bool is_software;  /* the driver runs on the CPU */
    bool has_clusters; /* it can run TUSS_PATH_CLUSTERS */
    uint64_t memory_bytes;
} tuss_device_info;

typedef struct tuss_device_desc {
    tuss_host host;
    uint32_t number; /* from tuss_device_list; 0 picks the best, and logs a notice if that is a software driver */
    bool validate;   /* logs what the validation layers find, synchronisation included; fails if they are absent */

    /* Lowers the size of the largest buffer range that a shader may see, to try a smaller device's behaviour.
     * At least 65,536 bytes; 0 keeps the device's own limit. */
    uint64_t binding_limit;
} tuss_device_desc;

/* Describes up to `capacity` of the machine's devices, and sets `count` to how many there are. `host` may be NULL. */
TUSS_API tuss_result tuss_device_list(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count);

/* `desc` may be NULL. */
TUSS_API tuss_result tuss_device_create(const tuss_device_desc *desc, tuss_device **device);

/* Waits for the GPU. Destroy the device's scenes first. Like every destroy call, it accepts NULL. */
TUSS_API void tuss_device_destroy(tuss_device *device);

TUSS_API const tuss_device_info *tuss_device_get_info(const tuss_device *device);

/* Returns when the GPU has finished all uploads and frames. */
TUSS_API tuss_result tuss_device_wait(tuss_device *device);

#endif
