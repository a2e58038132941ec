/* The instances that can be drawn. They live on the GPU; an edit is uploaded with the next frame. */
#ifndef TUSSOCK_SCENE_H
#define TUSSOCK_SCENE_H

#include <tussock/device.h>

/* Instances and cameras lie within this many metres of the origin along each axis. */
#define TUSS_WORLD_LIMIT 16000000.0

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
    TUSS_INSTANCE_ALWAYS_VISIBLE = 1,   /* drawn with no test at all */
    TUSS_INSTANCE_SKIP_OCCLUSION = 2,   /* drawn whenever it is in the frustum; it still hides others */
    TUSS_INSTANCE_NO_CAST_SHADOW = 4,   /* left out of views that keep only casters */
    TUSS_INSTANCE_NO_RECEIVE_SHADOW = 8 /* lit as if nothing stood between it and the sun */
} tuss_instance_flags;

typedef struct tuss_instance_desc {
    tuss_transform transform;
    tuss_model model;
    uint32_t id;    /* what TUSS_OUTPUT_ID shows; 0 takes 1 + the number of instances added before */
    uint32_t flags; /* tuss_instance_flags */
} tuss_instance_desc;

typedef struct tuss_scene_info {
    uint64_t instances;
    uint32_t models;
    double bounds_min[3], bounds_max[3]; /* around the boxes of all instances; zero if there is none */
} tuss_scene_info;

TUSS_API tuss_result tuss_scene_create(tuss_device *device, tuss_scene **scene);

/* Destroy the scene's renderer and views first. */
TUSS_API void tuss_scene_destroy(tuss_scene *scene);

/* Sorts new instances into cells and uploads all edits. The next frame would do it; this moves the cost of a large
 * edit to where it suits the host, such as a loading screen. */
TUSS_API tuss_result tuss_scene_commit(tuss_scene *scene);

/* Visits every instance, so it is not a call for each frame. */
TUSS_API tuss_scene_info tuss_scene_get_info(const tuss_scene *scene);

/* Bulk calls read `count` elements that lie `stride` bytes apart; a stride of 0 means tightly packed. One bad element
 * refuses the whole call. A scene holds up to 2^31 instances. */

/* `instances` receives the new ids, and may be NULL. */
TUSS_API tuss_result tuss_instance_add(tuss_scene *scene, const tuss_instance_desc *descs, size_t stride, size_t count,
                                       tuss_instance *instances);

TUSS_API tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances,
                                        const tuss_transform *transforms, size_t stride, size_t count);

TUSS_API tuss_result tuss_instance_remove(tuss_scene *scene, const tuss_instance *instances, size_t count);

#endif
