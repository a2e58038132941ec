/* The instances that can be drawn. They live on the GPU; an edit is uploaded with the next frame, and never disturbs
 * the frames in flight. */
#ifndef TUSSOCK_SCENE_H
#define TUSSOCK_SCENE_H

#include <tussock/device.h>

/* Instances and cameras lie within this many metres of the origin along each axis. */
#define TUSS_WORLD_LIMIT 16000000.0

/* The largest scale or shear. */
#define TUSS_SCALE_LIMIT 1e12

typedef struct tuss_scene tuss_scene;

/* Ids are passed by value. The zero id names nothing. */
typedef struct tuss_model {
    uint32_t index, generation;
} tuss_model;

typedef struct tuss_instance {
    uint32_t index, generation;
} tuss_instance;

/* Any affine map. A point p goes to position + rotation * U * p, where U is the matrix
 *
 *     scale[0]  shear[0]  shear[1]
 *     0         scale[1]  shear[2]
 *     0         0         scale[2]
 */
typedef struct tuss_transform {
    double position[3];
    float rotation[4]; /* need not be normalised; all zero means none */
    float scale[3];    /* negative values mirror; if scale and shear are all zero, the scale is 1 */
    float shear[3];
} tuss_transform;

/* The transform that equals an affine matrix. A matrix that shrinks everything to a point stays one. */
TUSS_API tuss_transform tuss_transform_from_matrix(const double world_from_model[16]);

typedef enum tuss_instance_flags {
    TUSS_INSTANCE_ALWAYS_VISIBLE = 1,    /* drawn with no test at all */
    TUSS_INSTANCE_SKIP_OCCLUSION = 2,    /* drawn whenever it is in the frustum; it still hides others */
    TUSS_INSTANCE_NO_CAST_SHADOW = 4,    /* left out of views that keep only casters */
    TUSS_INSTANCE_NO_RECEIVE_SHADOW = 8, /* lit as if nothing stood between it and the sun */
    TUSS_INSTANCE_HIDDEN = 16            /* left out of every view */
} tuss_instance_flags;

/* What an instance has beside its transform. Once any instance has one of these, each takes 16 bytes more. */
typedef struct tuss_traits {
    float tint[3];       /* multiplies the base colour; linear, from 0 to 3.99; all zero means none */
    uint32_t user_value; /* for a look's functions, and for a host's shaders */
    float draw_distance; /* it is drawn only this near to the eye, by the centre of its box; 0 means at any distance */
    uint32_t layers;     /* bits, for tuss_view_desc.layer_mask; 0 means 1 */
} tuss_traits;

typedef struct tuss_instance_desc {
    tuss_transform transform;
    tuss_model model;
    uint32_t id;    /* what TUSS_OUTPUT_ID shows; 0 takes the scene's next id */
    uint32_t flags; /* tuss_instance_flags */
    tuss_traits traits;
} tuss_instance_desc;

/* A box in a model's space. */
typedef struct tuss_box {
    float min[3], max[3];
} tuss_box;

typedef struct tuss_scene_info {
    uint64_t instances;
    uint32_t models;
    double bounds_min[3], bounds_max[3]; /* around the bounds of all instances; zero if there is none */
} tuss_scene_info;

TUSS_API tuss_result tuss_scene_create(tuss_device *device, tuss_scene **scene);

/* Destroy the scene's renderer and views first. */
TUSS_API void tuss_scene_destroy(tuss_scene *scene);

/* Sorts new and strayed instances into cells, and uploads all edits. Frames do that by themselves; this moves the cost
 * of a large edit to where it suits the host, such as a loading screen. */
TUSS_API tuss_result tuss_scene_commit(tuss_scene *scene);

/* The clock of fades, wind, clips and the sky. Until it is set, fades count a sixtieth of a second for each frame. */
TUSS_API tuss_result tuss_scene_set_time(tuss_scene *scene, double seconds);

/* What the next instance with an id of 0 takes. It starts at 1, and counts on with each instance that is added,
 * whatever that one's own id. */
TUSS_API uint32_t tuss_scene_get_next_id(const tuss_scene *scene);
TUSS_API void tuss_scene_set_next_id(tuss_scene *scene, uint32_t id);

/* Visits every instance, so it is not a call for each frame. */
TUSS_API tuss_scene_info tuss_scene_get_info(const tuss_scene *scene);

/* Bulk calls read `count` elements that lie `stride` bytes apart; a stride of 0 means tightly packed. One bad element
 * refuses the whole call. A scene holds up to 2^31 instances. */

/* `instances` receives the new ids, and may be NULL. */
TUSS_API tuss_result tuss_instance_add(tuss_scene *scene, const tuss_instance_desc *descs, size_t stride, size_t count,
                                       tuss_instance *instances);

TUSS_API tuss_result tuss_instance_remove(tuss_scene *scene, const tuss_instance *instances, size_t count);

TUSS_API tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances,
                                        const tuss_transform *transforms, size_t stride, size_t count);

TUSS_API tuss_result tuss_instance_set_model(tuss_scene *scene, const tuss_instance *instances,
                                             const tuss_model *models, size_t stride, size_t count);

TUSS_API tuss_result tuss_instance_set_flags(tuss_scene *scene, const tuss_instance *instances, const uint32_t *flags,
                                             size_t stride, size_t count);

TUSS_API tuss_result tuss_instance_set_traits(tuss_scene *scene, const tuss_instance *instances,
                                              const tuss_traits *traits, size_t stride, size_t count);

/* Culls each instance by this box in place of its model's bounds; an all-zero box restores those. What lies outside
 * the box may then be lost. Once any instance has one, each takes 32 bytes more. */
TUSS_API tuss_result tuss_instance_set_bounds(tuss_scene *scene, const tuss_instance *instances, const tuss_box *boxes,
                                              size_t stride, size_t count);

/* The instance as the scene keeps it, which rounds its transform and its tint a little. */
TUSS_API tuss_result tuss_instance_get(const tuss_scene *scene, tuss_instance instance, tuss_instance_desc *desc);

/* Transforms that the host's own compute shader writes, on tiers 0 to 2.
 *
 * The buffer holds three rows of four floats for each transform, and starts as zeros. vulkan.h and gles.h give its
 * native handle, and say how to order the writes. Every frame reads it afresh, and nothing comes back to the CPU. */
typedef struct tuss_buffer tuss_buffer;

/* Makes room for `count` transforms, and keeps the present ones. It waits for the GPU, and may replace the buffer. */
TUSS_API tuss_result tuss_scene_reserve_transforms(tuss_scene *scene, size_t count, tuss_buffer **buffer);

/* From now until it is moved, instance i takes transform `first` + i, which maps its model to metres from `origin`.
 * `origin` may be NULL. The CPU cannot know where such instances are, so each is tested in every frame. */
TUSS_API tuss_result tuss_instance_drive(tuss_scene *scene, const tuss_instance *instances, size_t count,
                                         uint32_t first, const double origin[3]);

#endif
