/* The narrow interface to a GPU. Code above it asks for capabilities, and never learns which back end it has.
 *
 * Commands go into the current frame in order. Each says what it reads and writes, and barriers follow from that.
 * Pipelines are made from a command's state when it is first seen. A command that fails turns the frame's later
 * dispatches and draws off, and gpu_submit returns the error. Whatever is destroyed outlives the frames that use it.
 *
 * In clip space, y points down and z runs from 0 to w. Greater depths are nearer. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "base/host.h"

#include <tussock/shader.h>
#include <tussock/target.h>

enum {
    GPU_FRAMES_IN_FLIGHT = 3,
    GPU_OWN_BINDINGS = 18,
    GPU_OVERLAY_BINDINGS = 3, /* which follow those */
    GPU_MAX_BINDINGS = GPU_OWN_BINDINGS + GPU_OVERLAY_BINDINGS,
    GPU_LEAST_STORAGE_BINDINGS = 4, /* buffers and images together; a PORTABLE shader has them first */
    GPU_MAX_PARAMETER_BYTES = 128,
    GPU_TABLE_ROW_BYTES = 2048 * 16,
    GPU_MAX_ATTRIBUTES = 4,
    GPU_MAX_COLORS = 2,
    GPU_ANISOTROPY = 8,
    GPU_SAMPLES = 4, /* a pixel, in a multisampled image; every device has this count */
    GPU_MAX_MARKS = 256,
    GPU_MAX_INDEXED_TEXTURES = 16384,
    GPU_ALIGNMENT = 256, /* of a binding's offset, on any device */
};

/* With these, tables are storage buffers. Otherwise they are integer textures, and shaders are compiled as PORTABLE. */
#define GPU_STORAGE_TABLES (TUSS_CAPABILITY_VERTEX_STORAGE | TUSS_CAPABILITY_MANY_BUFFERS)

typedef struct GpuLimits {
    uint64_t binding_bytes;
    uint32_t texture_side;
    uint32_t greatest_index; /* of a vertex, counted from a command's first */
    uint64_t object_bytes;   /* of one buffer or image */
    uint64_t memory_bytes;   /* 0 for none */
} GpuLimits;

/* What memory is counted under; see tuss_memory_stats. */
typedef enum GpuAccount {
    GPU_ACCOUNT_INSTANCES,
    GPU_ACCOUNT_MODELS,
    GPU_ACCOUNT_MATERIALS,
    GPU_ACCOUNT_LISTS,
    GPU_ACCOUNT_IMAGES,
    GPU_ACCOUNT_READBACK, /* the CPU can read these buffers */
    GPU_ACCOUNT_COUNT
} GpuAccount;

/* Times the stretches between the marks of one frame. */
typedef struct GpuStopwatch {
    uint32_t mark_count;
    bool is_muted;               /* marks are left out, so that a whole stage gets one tag */
    uint8_t tags[GPU_MAX_MARKS]; /* of the stretch that ends at each mark */
} GpuStopwatch;

/* Running totals, for the difference over a frame. */
typedef struct GpuCounters {
    uint64_t draw_calls, dispatches, uploaded_bytes;
    double waited_seconds;
} GpuCounters;

/* A back end extends this, as it does buffers, textures and stopwatches. */
struct tuss_device {
    const struct GpuBackend *backend;
    tuss_host host;
    tuss_device_info info;
    GpuLimits limits;
    bool has_names; /* for a frame debugger */
    uint32_t open_groups;
    bool is_borrowed;        /* from the host */
    bool cannot_wait;        /* for now, since only the host can submit */
    uint64_t frame;          /* the one being recorded, from 1 */
    uint64_t finished_frame; /* the last that is known to be done */
    tuss_result failure;     /* of a command in this frame */
    GpuStopwatch *stopwatch; /* the one that is running */
    const struct GpuOverlay *overlay;
    GpuCounters counters;
    uint64_t bytes[GPU_ACCOUNT_COUNT];
};

/* Whether the device has all of these tuss_capability bits. */
static inline bool gpu_can(const tuss_device *device, uint32_t capabilities) {
    return (device->info.capabilities & capabilities) == capabilities;
}

/* Debug names. The functions that end in `_as` take one, and each has a macro that names the object after the file that
 * makes it and the place where it is kept. A name lasts as long as its object. */
#define GPU_PLACE(...) __FILE__ "\n" #__VA_ARGS__

/* Groups of commands nest, outside passes. Submitting ends those that are open. Each dispatch and pass is a group. */
void gpu_group_begin(tuss_device *device, const char *name);
void gpu_group_end(tuss_device *device);

/* Buffers */

typedef struct GpuBuffer {
    uint64_t size;
    uint64_t address; /* with TUSS_CAPABILITY_WIDE_ATOMICS */
    GpuAccount account;
    struct GpuTexture *texels; /* of a table that is a texture; the back end knows only that */
} GpuBuffer;

/* As a shader's records hold it. Of NULL, 0. */
static inline void gpu_split_address(const GpuBuffer *buffer, uint32_t *low, uint32_t *high) {
    *low = buffer ? (uint32_t)buffer->address : 0;
    *high = buffer ? (uint32_t)(buffer->address >> 32) : 0;
}

typedef struct GpuRange {
    uint64_t offset, size;
} GpuRange;

/* Leaves a buffer of at least `size` bytes in `*buffer`, which may start as NULL. One that must grow gets a share of
 * `headroom` more, and keeps its first `keep` bytes. */
#define gpu_buffer_reserve(device, buffer, ...) gpu_buffer_reserve_as(GPU_PLACE(buffer), device, buffer, __VA_ARGS__)
tuss_result gpu_buffer_reserve_as(const char *name, tuss_device *device, GpuBuffer **buffer, GpuAccount account,
                                  uint64_t size, double headroom, uint64_t keep);

/* The same for a table: a buffer that shaders declare with table.glsl. It is written in multiples of 16 bytes, is never
 * cleared or copied, and loses its content when it grows. */
#define gpu_table_buffer_reserve(device, buffer, ...) \
    gpu_table_buffer_reserve_as(GPU_PLACE(buffer), device, buffer, __VA_ARGS__)
tuss_result gpu_table_buffer_reserve_as(const char *name, tuss_device *device, GpuBuffer **buffer, GpuAccount account,
                                        uint64_t size, double headroom);
void gpu_buffer_destroy(tuss_device *device, GpuBuffer **buffer);

/* Copies each range of `data` to `offset` plus the same range of the buffer. The ranges do not overlap. */
tuss_result gpu_buffer_write_ranges(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data,
                                    const GpuRange *ranges, size_t count);
tuss_result gpu_buffer_write(tuss_device *device, GpuBuffer *buffer, uint64_t offset, const void *data, uint64_t size);
void gpu_buffer_clear(tuss_device *device, GpuBuffer *buffer, GpuRange range);
void gpu_buffer_copy(tuss_device *device, GpuBuffer *source, GpuRange range, GpuBuffer *target, uint64_t offset);

/* As a frame's last command: copies the start of a buffer to a readback buffer, beside the next frames where the device
 * can. Neither may be used until the frame has finished, and the source loses its content. */
tuss_result gpu_buffer_download(tuss_device *device, GpuBuffer *source, uint64_t size, GpuBuffer *target);

/* Notes that the host may have written the buffer, with a compute shader or a transfer, since the last frame. */
void gpu_buffer_expect_writes(tuss_device *device, GpuBuffer *buffer);

/* The bytes of a readback buffer, once the frame that wrote them has finished. A failure counts as a command's, and
 * gives zeros. */
const void *gpu_buffer_view(tuss_device *device, GpuBuffer *buffer);

/* Textures */

typedef enum GpuFormat {
    GPU_FORMAT_NONE,
    GPU_FORMAT_RGBA8,
    GPU_FORMAT_RGBA8_SRGB,
    GPU_FORMAT_RGBA16_FLOAT, /* OpenGL ES can only sample it */
    GPU_FORMAT_R32_FLOAT,
    GPU_FORMAT_R32_UINT,
    GPU_FORMAT_RG32_UINT,
    GPU_FORMAT_RGBA32_UINT,
    GPU_FORMAT_RGBA32_FLOAT,
    GPU_FORMAT_DEPTH32
} GpuFormat;

typedef enum GpuTextureUsage {
    GPU_USAGE_MATERIAL,      /* written once by the CPU, then filtered */
    GPU_USAGE_FILTERED,      /* written by the CPU or a compute shader, at any time, then filtered */
    GPU_USAGE_TARGET,        /* drawn into, then fetched or read back */
    GPU_USAGE_TABLE,         /* written by the CPU or a compute shader, then fetched */
    GPU_USAGE_STORAGE,       /* written by a compute shader, then fetched or read back */
    GPU_USAGE_STORAGE_TARGET /* likewise, and drawn into */
} GpuTextureUsage;

typedef enum GpuWrap { GPU_WRAP_REPEAT, GPU_WRAP_CLAMP, GPU_WRAP_MIRROR } GpuWrap;

typedef struct GpuTextureDesc {
    GpuTextureUsage usage;
    GpuFormat format;
    uint32_t width, height;
    uint32_t levels; /* 0 means 1 */
    bool nearest;
    GpuWrap wrap_u, wrap_v;
    const void *pixels;   /* of a material: every level in turn, tightly packed */
    bool is_multisampled; /* a target; only a device with compute can fetch its samples */
} GpuTextureDesc;

typedef struct GpuTexture {
    GpuTextureDesc desc;
    GpuAccount account;
    uint64_t bytes;
    uint32_t slot;    /* of a material's texture, with TUSS_CAPABILITY_INDEXED_TEXTURES */
    const char *name; /* NULL if it is the host's */
} GpuTexture;

typedef struct GpuRect {
    uint32_t x, y, width, height;
} GpuRect;

uint32_t gpu_format_size(GpuFormat format);
#define gpu_texture_create(...) gpu_texture_create_as(GPU_PLACE(__VA_ARGS__), __VA_ARGS__)
tuss_result gpu_texture_create_as(const char *name, tuss_device *device, const GpuTextureDesc *desc,
                                  GpuTexture **texture);

/* Keeps `*texture`, which may start as NULL, if it has the size of `desc`, and otherwise replaces it. */
#define gpu_texture_resize(...) gpu_texture_resize_as(GPU_PLACE(__VA_ARGS__), __VA_ARGS__)
tuss_result gpu_texture_resize_as(const char *name, tuss_device *device, const GpuTextureDesc *desc,
                                  GpuTexture **texture);
void gpu_texture_destroy(tuss_device *device, GpuTexture **texture);

/* Replaces all pixels of a texture whose usage is GPU_USAGE_FILTERED. */
tuss_result gpu_texture_write(tuss_device *device, GpuTexture *texture, const void *pixels);

/* Packs the rows tightly at the start of the buffer. A multisampled depth image can be copied only on a device without
 * compute, and gives one sample of each pixel. */
void gpu_texture_copy(tuss_device *device, GpuTexture *texture, GpuRect rect, GpuBuffer *target);

/* Leaves one sample of each pixel in `*flat`, which may start as NULL. */
tuss_result gpu_depth_flatten(tuss_device *device, GpuTexture *samples, GpuTexture **flat);

/* The host's images */

struct tuss_target {
    tuss_device *device;
    uint32_t width, height, samples;
    GpuTexture *color, *depth; /* either may be NULL; their formats only say which is which */
    uint32_t depth_bits;       /* 32 for a float */
    bool takes_linear, reversed_depth, is_bottom_up;
};

tuss_result gpu_target_check(const tuss_device *device, const tuss_target *target, GpuRect rect);

/* Around the commands that use one of a target's images, which may be NULL. */
void gpu_texture_take(tuss_device *device, GpuTexture *texture);
void gpu_texture_give_back(tuss_device *device, GpuTexture *texture);

/* Shaders and what they see */

typedef tuss_shader GpuShader;

typedef enum GpuAccess {
    GPU_UNBOUND,
    GPU_READ,     /* a storage buffer */
    GPU_WRITE,    /* a storage buffer that is written, and perhaps read */
    GPU_SAMPLE,   /* a texture */
    GPU_COMPARE,  /* a depth texture, whose filtered share of texels no nearer than a given depth is read */
    GPU_IMAGE,    /* a storage texture */
    GPU_VERTICES, /* these two only declare a pass's needs: vertices and indices, ... */
    GPU_COMMANDS  /* ... and indirect commands and counts */
} GpuAccess;

typedef struct GpuBinding {
    GpuAccess access;
    GpuBuffer *buffer;
    GpuRange range; /* a size of 0 runs to the end of the buffer, or to the binding limit */
    GpuTexture *texture;
} GpuBinding;

/* For a shader's TABLE. */
static inline GpuBinding gpu_read_table(GpuBuffer *table) {
    return table->texels ? (GpuBinding){GPU_SAMPLE, .texture = table->texels} : (GpuBinding){GPU_READ, table};
}

/* For a shader's OUTPUT_TABLE. */
static inline GpuBinding gpu_write_table(GpuBuffer *table) {
    return table->texels ? (GpuBinding){GPU_IMAGE, .texture = table->texels} : (GpuBinding){GPU_WRITE, table};
}

typedef struct GpuArguments {
    GpuBinding bindings[GPU_MAX_BINDINGS]; /* by their number in the shader */
    const void *parameters;                /* the shader's PARAMETERS */
    uint32_t parameter_bytes;
    uint32_t variant;      /* the specialisation constant 0 */
    bool indexes_textures; /* the shader uses the array of material textures */
} GpuArguments;

/* Shaders that stand in for those with the same names, and the further bindings that they get. */
typedef struct GpuOverlay {
    const GpuShader *const *shaders;
    size_t shader_count;
    GpuBinding bindings[GPU_OVERLAY_BINDINGS];
} GpuOverlay;

/* It holds, and its bindings must not be written, until the next gpu_submit. */
void gpu_set_overlay(tuss_device *device, const GpuOverlay *overlay);

typedef struct GpuDispatch {
    const GpuShader *shader;
    GpuArguments arguments;
    uint32_t groups[3];  /* at most 65,535 each; 0 means 1 in y and z */
    GpuBuffer *indirect; /* if set, it holds the three counts */
    uint64_t indirect_offset;
    const GpuBinding *addressed; /* buffers that the shader reaches by address */
    size_t addressed_count;
} GpuDispatch;

void gpu_dispatch(tuss_device *device, const GpuDispatch *dispatch);

/* Drawing */

typedef struct GpuPass {
    GpuTexture *colors[GPU_MAX_COLORS];
    GpuTexture *depth;
    GpuTexture *resolved; /* if set, the first colour's samples are averaged into it at the end */
    uint32_t width, height;
    bool clear; /* the first colour to `clear_color`, and all else to 0; otherwise they are kept */
    float clear_color[4];
    bool discards_depth;    /* nothing will read it again */
    const GpuBinding *uses; /* every buffer and every texture, other than a material's, that its draws use */
    size_t use_count;
} GpuPass;

/* Attribute n is at location n. */
typedef struct GpuVertexLayout {
    uint32_t stride;
    struct {
        GpuFormat format;
        uint32_t offset;
    } attributes[GPU_MAX_ATTRIBUTES];
} GpuVertexLayout;

/* As in the graphics APIs. */
typedef struct GpuDrawCommand {
    uint32_t index_count, instance_count, first_index;
    int32_t first_vertex;
    uint32_t first_instance;
} GpuDrawCommand;

typedef enum GpuDepthMode {
    GPU_DEPTH_WRITE,   /* what is nearer passes */
    GPU_DEPTH_TEST,    /* what is no farther passes, and the depth stays */
    GPU_DEPTH_REPLACE, /* everything passes */
    GPU_DEPTH_IGNORE   /* likewise, and the depth stays */
} GpuDepthMode;

/* What becomes of the first colour. All but the first of these leave the image's alpha alone. */
typedef enum GpuColorMode {
    GPU_COLOR_WRITE,
    GPU_COLOR_COVER, /* alpha is the share of the pixel's samples that are drawn */
    GPU_COLOR_BLEND, /* over the image, already multiplied by its alpha; so is a second colour */
    GPU_COLOR_DROP,
    GPU_COLOR_ERASE /* as GPU_COLOR_COVER, but those samples become black; only on a device without compute */
} GpuColorMode;

/* For a vertex shader that finds its own vertices. Such a draw has one command, in which `index_count` counts the
 * vertices, and the fields after `instance_count` are 0. On any tier it may be the CPU's. */
extern const GpuVertexLayout gpu_no_vertices;

/* Without TUSS_CAPABILITY_FIRST_INSTANCE, and for the CPU's commands, each first instance is 0. To tell the commands
 * apart, the first word of the parameters then goes up by one with each. */
typedef struct GpuDraw {
    const GpuShader *vertex, *fragment;
    const GpuVertexLayout *layout; /* NULL if `vertex` is a mesh shader; `commands` then holds its three counts */
    bool two_sided;
    bool clockwise; /* front faces, as the picture shows them */
    GpuDepthMode depth;
    GpuColorMode color;
    GpuArguments arguments;
    GpuRect viewport;
    GpuRect scissor;          /* no pixels means the viewport */
    uint32_t viewport_margin; /* moves the viewport left and up, past the edge of the pass */
    GpuBuffer *vertices;
    GpuBuffer *indices; /* 32 bits each */

    uint32_t command_count;
    const GpuDrawCommand *cpu_commands; /* on tiers 2 and 3: these, in place of those in `commands` */
    GpuBuffer *commands;
    uint64_t command_offset;
    GpuBuffer *count; /* with TUSS_CAPABILITY_INDIRECT_COUNT: 32 bits that lower `command_count` */
    uint64_t count_offset;

    const uint64_t *needed; /* optional: a bit for each command, without which it draws nothing and may be left out */
    size_t first_needed;    /* the first command's */
} GpuDraw;

void gpu_pass_begin(tuss_device *device, const GpuPass *pass);
void gpu_draw(tuss_device *device, const GpuDraw *draw);
void gpu_pass_end(tuss_device *device);

/* Readies buffers for the host's own draws, as a pass would for its uses. */
void gpu_hand_to_host(tuss_device *device, const GpuBinding *uses, size_t count);

/* Frames and time */

/* Ends the frame and stops the stopwatch. In a host's frame, it records into the host's command buffer instead. */
tuss_result gpu_submit(tuss_device *device);

/* The error of a command of this frame that failed. To know, it must compile their pipelines, so ask seldom. */
tuss_result gpu_failure(tuss_device *device);

/* For a call that submits nothing: returns the error of a command that failed, and spares the next frame. */
tuss_result gpu_take_failure(tuss_device *device);

/* Fails, and says why, if the device cannot wait. */
tuss_result gpu_check_waiting(const tuss_device *device);

/* Whether a submitted frame is done, after waiting for it if `wait` and the device can. */
bool gpu_has_finished(tuss_device *device, uint64_t frame, bool wait);

tuss_result gpu_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch);
void gpu_stopwatch_destroy(tuss_device *device, GpuStopwatch **stopwatch);
void gpu_stopwatch_start(tuss_device *device, GpuStopwatch *stopwatch);

/* Gives `tag` to the work since the last mark, if a stopwatch is running. */
void gpu_mark(tuss_device *device, uint8_t tag);
void gpu_mute_marks(tuss_device *device, bool is_muted);

/* Adds each stretch of a finished frame to `milliseconds[tag]`. */
void gpu_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds);

#endif
