/* Culling alone, for a host that draws with its own Vulkan pipelines from its own buffers. Each frame it calls
 * tuss_culler_early, draws, calls tuss_culler_late, and draws again. It needs only the library tussock-cull. */
#ifndef TUSSOCK_CULLER_H
#define TUSSOCK_CULLER_H

#include <tussock/stats.h>
#include <tussock/target.h>

#define TUSS_BUCKET_LIMIT 65536
#define TUSS_VERTEX_OFFSET_LIMIT 16777216

typedef struct tuss_culler tuss_culler;

typedef struct tuss_culler_desc {
    bool plain;             /* levels have no memory, and so no hysteresis */
    bool camera_relative;   /* the host's shaders work relative to the eye, so far bounds need no margin */
    uint32_t pyramid_limit; /* as in tuss_renderer_desc */
} tuss_culler_desc;

/* A scene has at most one culler or renderer. The device needs the capabilities first-instance, vertex-storage and
 * many-buffers. `desc` may be NULL. */
TUSS_API tuss_result tuss_culler_create(tuss_scene *scene, const tuss_culler_desc *desc, tuss_culler **culler);

/* Also empties the scene, whose models it owned. */
TUSS_API void tuss_culler_destroy(tuss_culler *culler);

/* A range of the host's index buffer. With no indices, the part vanishes at this level. */
typedef struct tuss_range {
    uint32_t index_count, first_index;
    int32_t base_vertex;
    float error; /* in the model's units; 0 for the first level of a part, and then ever greater */
} tuss_range;

typedef struct tuss_range_part {
    const tuss_range *levels;
    size_t level_count; /* up to 64 */
    uint32_t bucket;    /* parts that the host can draw with one pipeline and one pair of buffers share one */
    uint32_t material;  /* any number, for the host's shaders */
} tuss_range_part;

typedef struct tuss_range_model {
    tuss_box bounds; /* around every vertex of every level */
    float radius;    /* of a sphere about the centre of that box which holds them too; 0 takes the box's */
    const tuss_range_part *parts;
    size_t part_count;
} tuss_range_model;

TUSS_API tuss_result tuss_culler_add_models(tuss_culler *culler, const tuss_range_model *descs, size_t count,
                                            tuss_model *models);

/* No instance may use them. */
TUSS_API tuss_result tuss_culler_remove_models(tuss_culler *culler, const tuss_model *models, size_t count);

/* An instance whose vertices the host deforms itself. */
typedef struct tuss_instance_pose {
    tuss_box bounds;        /* as for tuss_instance_set_bounds */
    uint32_t vertex_offset; /* which tuss_vertex_index() adds in the host's shader */
} tuss_instance_pose;

TUSS_API tuss_result tuss_instance_set_poses(tuss_scene *scene, const tuss_instance *instances,
                                             const tuss_instance_pose *poses, size_t stride, size_t count);

typedef struct tuss_culler_view {
    tuss_view *view;

    /* The depth that the host draws the view into, with the viewport's top left corner at `x` and `y`. It may be NULL
     * if the view's culling is not TUSS_CULLING_FULL. */
    tuss_target *target;
    uint32_t x, y;

    /* Optional: another view of the frame, which has no leader itself. This one takes its levels of detail, so that a
     * shadow fits its object, and its eye as the origin of tuss_relative_from_model(). */
    const tuss_view *leader;
} tuss_culler_view;

/* Uploads the scene's edits, and lists what was visible in the last frame. The views and their targets stay as they are
 * until tuss_culler_late, and so does the scene. */
TUSS_API tuss_result tuss_culler_early(tuss_culler *culler, const tuss_culler_view *views, size_t count);

/* Reads the depth that the early draws have left, and lists what else is visible. */
TUSS_API tuss_result tuss_culler_late(tuss_culler *culler);

typedef enum tuss_pass { TUSS_PASS_EARLY, TUSS_PASS_LATE } tuss_pass;

/* Indexed indirect commands, and what their shaders read. All of it holds until the next tuss_culler_early, and is
 * ready for the indirect, vertex and fragment stages. Any buffer may be another one in the next frame. */
typedef struct tuss_draws {
    bool is_mirrored; /* these instances' front faces wind the other way */

    const tuss_buffer *commands;
    uint64_t command_offset;
    uint32_t command_count;   /* some may have no instances */
    const tuss_buffer *count; /* on tier 0: 32 bits that lower `command_count`; else NULL */
    uint64_t count_offset;

    const tuss_buffer *bindings[3]; /* storage buffers, from offset 0, for tussock/instance.glsl */

    size_t cursor;
} tuss_draws;

/* Start with zeroed `draws`, and call this until it returns false. A bucket has one turn for each winding that the
 * scene has, and more only if the frame's lists pass the device's limit for one binding. */
TUSS_API bool tuss_culler_next_draws(const tuss_culler *culler, const tuss_view *view, tuss_pass pass, uint32_t bucket,
                                     tuss_draws *draws);

/* The figures of the latest frame that is known to have finished, if there is one. TUSS_STAGE_DRAW is the host's time
 * between the two calls. */
TUSS_API bool tuss_culler_get_stats(tuss_culler *culler, tuss_frame_stats *stats);

#endif
