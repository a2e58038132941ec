/* The GPU, or a driver that stands in for one. No window is needed.
 *
 * The same program runs on four tiers:
 *
 *     0  Vulkan 1.2 with indirect count: the GPU writes and counts its own commands
 *     1  Vulkan 1.1: a fixed number of indirect commands
 *     2  OpenGL ES 3.1: one indirect draw for each batch
 *     3  OpenGL ES 3.0: the CPU culls, without occlusion, and draws instances
 *
 * A device of tier 2 or 3 makes its context current, and belongs to the thread that created it. */
#ifndef TUSSOCK_DEVICE_H
#define TUSSOCK_DEVICE_H

#include <tussock/base.h>

#define TUSS_TIER_COUNT 4

typedef struct tuss_device tuss_device;

/* What a device may lack. A tier follows from these. */
typedef enum tuss_capability {
    TUSS_CAPABILITY_COMPUTE = 1 << 0,          /* compute shaders and indirect draws; tiers 0 to 2 need it */
    TUSS_CAPABILITY_MULTI_DRAW = 1 << 1,       /* tier 0 needs this and the next two */
    TUSS_CAPABILITY_FIRST_INSTANCE = 1 << 2,   /* in indirect commands */
    TUSS_CAPABILITY_INDIRECT_COUNT = 1 << 3,   /* with Vulkan 1.2 */
    TUSS_CAPABILITY_VERTEX_STORAGE = 1 << 4,   /* without it, shaders that draw get no storage buffer */
    TUSS_CAPABILITY_MANY_BUFFERS = 1 << 5,     /* 18 storage buffers a shader; without it, 4 */
    TUSS_CAPABILITY_INDEXED_TEXTURES = 1 << 6, /* without it, each textured material is drawn apart */
    TUSS_CAPABILITY_WIDE_ATOMICS = 1 << 7,     /* 64-bit atomics, buffer addresses and subgroups: the cluster path */
    TUSS_CAPABILITY_MESH_SHADERS = 1 << 8,     /* the hardware can rasterise clusters */
    TUSS_CAPABILITY_CLIP_CONTROL = 1 << 9,     /* without it, the depth test is coarser; Vulkan always has it */
    TUSS_CAPABILITY_ANISOTROPY = 1 << 10,
    TUSS_CAPABILITY_TIMESTAMPS = 1 << 11, /* without it, GPU times are 0 */
    TUSS_CAPABILITY_ALL = (1 << 12) - 1
} tuss_capability;

/* Lower-case words with hyphens, such as "first-instance". */
TUSS_API const char *tuss_capability_name(tuss_capability capability);

/* A GPU that both Vulkan and OpenGL ES can drive is two devices. */
typedef struct tuss_device_info {
    char name[256];
    char driver[256];      /* its name and version */
    char api[32];          /* such as "Vulkan 1.3" or "OpenGL ES 3.2" */
    char missing[256];     /* what keeps the device from the next better tier; empty on tier 0 */
    uint32_t number;       /* from 1, as tuss_device_desc takes it; 0 if borrowed, or picked for tier 2 or 3 */
    int tier;              /* the best that it offers, or once created the one in use; -1 if it is unusable */
    uint32_t capabilities; /* likewise */
    bool is_software;      /* the driver runs on the CPU */
    bool has_clusters;     /* it can run TUSS_PATH_CLUSTERS */
    uint64_t memory_bytes; /* 0 if the driver does not say */
} tuss_device_info;

typedef struct tuss_device_desc {
    tuss_host host;
    uint32_t number; /* from tuss_device_list; 0 picks the best, and logs a notice if that is a software driver */
    bool validate; /* logs what Vulkan's validation layers, or OpenGL's debug output, find; fails if they are absent */

    /* Names every object and pass, for a frame debugger. `validate` does too, and a debug build does both where it can.
     * A borrowed Vulkan instance needs the debug utilities extension. */
    bool debug_names;

    bool forces_tier; /* uses `tier` and no other */
    int tier;
    uint32_t disabled; /* capabilities to do without, and with them all that depends on them */

    /* Optional. Returns false to keep a driver that the host distrusts from a tier. It gets `host.user`. */
    bool (*allows_tier)(void *user, const tuss_device_info *info, int tier);

    /* These lower the device's limits, to try a smaller one's behaviour; 0 keeps them. A binding must hold the parts of
     * 64 instances, at 32 bytes each. */
    uint64_t binding_limit; /* the largest buffer range that a shader may see; at least 65,536 bytes */
    uint32_t texture_limit; /* the longest side of an image; at least 2,048 pixels */
    uint64_t memory_limit;  /* for tuss_memory_stats.total; past it, GPU memory runs out */
} tuss_device_desc;

/* Describes up to `capacity` of the machine's devices, and sets `count` to how many there are. `host` may be NULL. */
TUSS_API tuss_result tuss_device_list(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count);

/* A GPU is preferred to a software driver, and then the better tier. `desc` may be NULL. */
TUSS_API tuss_result tuss_device_create(const tuss_device_desc *desc, tuss_device **device);

/* Waits for the GPU. Destroy the device's scenes first. Like every destroy call, it accepts NULL. */
TUSS_API void tuss_device_destroy(tuss_device *device);

TUSS_API const tuss_device_info *tuss_device_get_info(const tuss_device *device);

/* Returns when the GPU has finished all uploads and frames. */
TUSS_API tuss_result tuss_device_wait(tuss_device *device);

#endif
