/* A camera on a scene, with an image size and a memory of what it saw last. */
#ifndef TUSSOCK_VIEW_H
#define TUSSOCK_VIEW_H

#include <tussock/scene.h>

/* The longest side of a view, in pixels. A device may allow less. */
#define TUSS_VIEW_SIZE_LIMIT 16384

typedef struct tuss_view tuss_view;

typedef enum tuss_projection {
    TUSS_PROJECTION_PERSPECTIVE,
    TUSS_PROJECTION_ORTHOGRAPHIC,
    TUSS_PROJECTION_MATRIX
} tuss_projection;

/* Pixels are square: the width of what a camera sees follows from the shape of the view. */
typedef struct tuss_camera {
    double position[3];
    float rotation[4]; /* need not be normalised; all zero looks down -Z */
    tuss_projection projection;
    float vertical_fov; /* perspective; default 60 degrees */
    float height;       /* orthographic: metres from the bottom edge to the top; default 2 */
    float near_plane;   /* default 0.1 in perspective; an orthographic camera may have 0 or less */
    float far_plane;    /* 0 or infinity: none in perspective, and 10 km past the near plane in orthographic */

    /* TUSS_PROJECTION_MATRIX: any invertible projection, in place of the four values above. In clip space, x runs from
     * -w at the left to w, y from -w at the bottom to w, and z from w at the near plane to 0 at the far plane. */
    float clip_from_view[16];
} tuss_camera;

/* Puts the camera at `eye` and turns it toward `target`, upright. */
TUSS_API void tuss_camera_look_at(tuss_camera *camera, const double eye[3], const double target[3]);

/* How a projection differs from the plain Vulkan one, where y points down and z runs from 0 at the near plane to w. */
typedef enum tuss_clip_space {
    TUSS_CLIP_Y_UP = 1,          /* as in OpenGL, or in Vulkan with a viewport of negative height */
    TUSS_CLIP_SIGNED_DEPTH = 2,  /* z starts at -w, as in OpenGL */
    TUSS_CLIP_REVERSED_DEPTH = 4 /* the near plane is at w */
} tuss_clip_space;

/* The camera that sees what a host's matrices do, of either handedness. `space` has tuss_clip_space bits. */
TUSS_API tuss_camera tuss_camera_from_matrices(const float view_from_world[16], const float clip_from_view[16],
                                               uint32_t space);

typedef enum tuss_culling {
    TUSS_CULLING_FULL,    /* frustum and occlusion */
    TUSS_CULLING_FRUSTUM, /* no occlusion */
    TUSS_CULLING_NONE     /* everything is drawn */
} tuss_culling;

/* A value of `lod_error` that allows no error at all. */
#define TUSS_LOD_FULL_DETAIL (-1.0f)

#define TUSS_CASCADE_LIMIT 4

/* The sun's shadows in one view. Each cascade is culled as a view of its own. */
typedef struct tuss_shadows {
    bool off;
    uint32_t cascades; /* default 4 */
    uint32_t size;     /* texels a side, from 64 to 8,192; default 2,048, or about twice a small view's side */
    float distance;    /* in metres past the near plane, beyond which they fade away; default 500 */
} tuss_shadows;

typedef struct tuss_view_desc {
    uint32_t width, height; /* a view with no pixels, such as a minimised window's, draws nothing */
    tuss_camera camera;
    tuss_culling culling; /* at the same levels of detail, it changes the speed and never the picture */
    float lod_error;      /* in pixels; default 1 */
    uint32_t layer_mask;  /* it shows the instances that are on any of these layers; 0 means all */

    /* The time in which one whole level dissolves into the next; default 0.25, and negative for no fade. */
    float fade_seconds;

    /* Raises the error, in steps of 9%, until what is in the frustum has no more triangles than this; 0 for no budget.
     * If even the coarsest levels have more, they are all drawn, and tuss_frame_stats.is_over_budget says so. */
    uint32_t triangle_budget;

    bool no_history;   /* remembers neither visibility nor levels, for a view whose frames are unrelated */
    bool casters_only; /* leaves out instances with TUSS_INSTANCE_NO_CAST_SHADOW */

    tuss_shadows shadows;

    /* For a caller who moves the camera after culling: what a move of so many metres, and a turn by so many radians,
     * would bring into the frustum is kept too. Occlusion is still judged from where the camera is. */
    float frustum_margin, frustum_turn;
} tuss_view_desc;

TUSS_API tuss_result tuss_view_create(tuss_scene *scene, const tuss_view_desc *desc, tuss_view **view);
TUSS_API void tuss_view_destroy(tuss_view *view);

/* Replaces any of the view's settings, its size included. */
TUSS_API tuss_result tuss_view_set(tuss_view *view, const tuss_view_desc *desc);
TUSS_API tuss_result tuss_view_set_camera(tuss_view *view, const tuss_camera *camera);

/* The settings as they were given. */
TUSS_API tuss_view_desc tuss_view_get(const tuss_view *view);

/* What a view's settings come to, with their defaults filled in. Clip space is that of tuss_camera. */
typedef struct tuss_view_matrices {
    double world_from_view[16];
    double clip_from_view[16];
} tuss_view_matrices;

TUSS_API tuss_view_matrices tuss_view_get_matrices(const tuss_view *view);

/* Forgets what was visible, and at which levels, so that the next frame is drawn as a still, as the first is.
 * A view also forgets by itself when its camera jumps or swings far, but draws that frame only once. */
TUSS_API void tuss_view_reset_history(tuss_view *view);

#endif
