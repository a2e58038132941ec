/* Animated models, and crowds of them.
 *
 * A figure is a type of unit: meshes with joints and morph targets, and clips that are baked when it is made. A crowd
 * is an array of units of one figure. Their clips run on the GPU, by the clock of tuss_scene_set_time, which counts as
 * 0 until it is first set. tuss_gltf_create_figure makes a figure from a file. */
#ifndef TUSSOCK_CROWD_H
#define TUSSOCK_CROWD_H

#include <tussock/model.h>

#define TUSS_FIGURE_JOINT_LIMIT 65535
#define TUSS_FIGURE_TARGET_LIMIT 65535
#define TUSS_FIGURE_CLIP_LIMIT 65535
#define TUSS_FIGURE_INFLUENCE_LIMIT 32    /* joints a vertex */
#define TUSS_FIGURE_VERTEX_LIMIT 16000000 /* of all meshes */
#define TUSS_FIGURE_FRAME_LIMIT 1000000   /* that are baked, of all clips */

/* Units stand within this many metres of their crowd's origin along each axis. A float has millimetres up to 16 km. */
#define TUSS_CROWD_REACH 1000000.0f

typedef struct tuss_figure tuss_figure;
typedef struct tuss_crowd tuss_crowd;

/* Where a surface takes its unit's team colour, times the brightest channel of its own. */
typedef enum tuss_team_paint {
    TUSS_TEAM_NOWHERE,
    TUSS_TEAM_EVERYWHERE,
    TUSS_TEAM_BY_ALPHA /* the alpha of the base colour, with its map and vertex colours, is the mask */
} tuss_team_paint;

/* What a morph target adds to each vertex at a weight of 1. */
typedef struct tuss_morph_target {
    tuss_attribute positions, normals; /* 3 floats; either may be missing */
} tuss_morph_target;

typedef struct tuss_figure_mesh {
    tuss_mesh_desc mesh; /* in the bind pose */

    /* Each vertex has `influences` joints in a row, and as many weights, which are normalised. A vertex with no weight,
     * and every vertex of a rigid part, whose `influences` is 0, follows `joint`. */
    const uint16_t *joints;
    const float *weights;
    uint32_t influences;
    uint32_t joint;

    const tuss_morph_target *targets; /* they take the figure's morph weights from `first_target` on */
    uint32_t first_target, target_count;

    tuss_team_paint team;
} tuss_figure_mesh;

/* A joint takes the bind pose to the posed model: three axes, and then the translation. */
typedef struct tuss_joint {
    float columns[4][3];
} tuss_joint;

typedef struct tuss_pose {
    tuss_joint *joints;
    float *weights; /* of the morph targets */
} tuss_pose;

typedef struct tuss_clip_desc {
    const char *name;
    double duration;
    const double *keys; /* optional: the times, in order, at which its motion may turn sharply or jump */
    size_t key_count;
} tuss_clip_desc;

typedef enum tuss_animation_method {
    TUSS_ANIMATE_AUTO,    /* the one of the two that takes less memory; joints for a figure that is posed by hand */
    TUSS_ANIMATE_JOINTS,  /* skinning: a frame holds each joint's matrix and each morph weight */
    TUSS_ANIMATE_VERTICES /* vertex animation: a frame holds each vertex's position and turn */
} tuss_animation_method;

typedef struct tuss_figure_desc {
    const tuss_figure_mesh *meshes;
    size_t mesh_count;
    uint32_t joint_count;  /* default 1 */
    uint32_t target_count; /* morph weights */

    const tuss_clip_desc *clips;
    size_t clip_count;

    /* Sets the pose at a time from 0 to the clip's duration. It comes filled with the bind pose. It is called from the
     * thread of tuss_figure_create, and only until that returns. */
    void (*pose)(void *user, uint32_t clip, double seconds, tuss_pose pose);
    void *user;

    tuss_animation_method method;

    /* Frames are baked at the keys, and between them until no vertex strays by more than this share of the figure's
     * radius. Default 0.001. */
    float tolerance;

    /* The most levels of detail on draw lists, from 2. Where each costs a draw call the default is 4, and elsewhere
     * there is no limit. */
    uint32_t level_limit;

    bool is_posed_by_hand; /* by tuss_figure_pose alone: the clips only judge its levels, and it can have no crowd */
} tuss_figure_desc;

/* Bakes the clips, and builds levels of detail whose error holds in motion. The descriptor's data is not kept. */
TUSS_API tuss_result tuss_figure_create(tuss_renderer *renderer, const tuss_figure_desc *desc, tuss_figure **figure);

/* No crowd or instance may use it. A renderer destroys the figures and crowds that it still has. */
TUSS_API tuss_result tuss_figure_destroy(tuss_figure *figure);

typedef struct tuss_figure_info {
    tuss_model model;             /* for instances that tuss_figure_pose poses; it goes with the figure */
    tuss_animation_method method; /* never TUSS_ANIMATE_AUTO */
    uint32_t clips, frames;       /* that are baked */
    tuss_box bounds;              /* of those frames, or without any, of the bind pose */
    uint64_t gpu_bytes;           /* of the animation */
} tuss_figure_info;

TUSS_API tuss_figure_info tuss_figure_get_info(const tuss_figure *figure);

typedef struct tuss_clip_info {
    const char *name; /* NULL past the last clip */
    double duration;
} tuss_clip_info;

TUSS_API tuss_clip_info tuss_figure_get_clip(const tuss_figure *figure, uint32_t clip);

/* The error for an unknown name lists the clips. */
TUSS_API tuss_result tuss_figure_find_clip(const tuss_figure *figure, const char *name, uint32_t *clip);

/* Sets the one pose that all instances of the figure's model show, which at first is the bind pose. Give it all those
 * instances, since it sets their bounds. Units are not affected. */
TUSS_API tuss_result tuss_figure_pose(tuss_figure *figure, tuss_pose pose, const tuss_instance *instances,
                                      size_t count);

/* Units stand upright. */
typedef struct tuss_place {
    float position[3]; /* from the crowd's origin */
    float heading;     /* a turn about +Y, which at a right angle takes the figure's +Z to +X */
} tuss_place;

typedef struct tuss_play {
    uint32_t clip;
    float phase;    /* the share of the clip that has passed when it starts, from 0 to 1 */
    float speed;    /* 0 means 1, and a negative one runs backward */
    float delay;    /* seconds from now until it starts; till then the clip before it goes on */
    float blend;    /* seconds in which it then takes over from that clip */
    bool holds;     /* at its end, and does not loop */
    bool is_paused; /* at `phase` */
} tuss_play;

typedef struct tuss_outfit {
    float team[3];  /* linear, from 0 to 3.99; all zero keeps the surface's own colour */
    float scale;    /* from 0.000001 to 1,000,000; 0 means 1 */
    uint32_t flags; /* tuss_instance_flags */
} tuss_outfit;

typedef struct tuss_crowd_desc {
    tuss_figure *figure;
    size_t count; /* it never changes, so keep spare units hidden; 48 bytes each must fit one binding */
    double origin[3];
    uint32_t first_id;   /* unit i shows this + i in TUSS_OUTPUT_ID; 0 takes the next ones, as instances do */
    uint32_t layer_mask; /* as tuss_traits.layers */
} tuss_crowd_desc;

/* Its units start at the origin, and loop the first clip. */
TUSS_API tuss_result tuss_crowd_create(const tuss_crowd_desc *desc, tuss_crowd **crowd);
TUSS_API void tuss_crowd_destroy(tuss_crowd *crowd);

/* The settings in force. */
TUSS_API tuss_crowd_desc tuss_crowd_get(const tuss_crowd *crowd);

/* Each of these changes `count` units from `first` on. It reads elements that lie `stride` bytes apart, where 0 means
 * tightly packed. One bad element refuses the whole call. */

TUSS_API tuss_result tuss_crowd_move(tuss_crowd *crowd, size_t first, const tuss_place *places, size_t stride,
                                     size_t count);

/* A unit that is in the middle of a blend goes on from the clip that has the greater share. */
TUSS_API tuss_result tuss_crowd_play(tuss_crowd *crowd, size_t first, const tuss_play *plays, size_t stride,
                                     size_t count);

TUSS_API tuss_result tuss_crowd_dress(tuss_crowd *crowd, size_t first, const tuss_outfit *outfits, size_t stride,
                                      size_t count);

/* Hands the places over to the host's compute shader, for good, on tiers 0 to 2. The buffer holds a tuss_place for each
 * unit, and starts with those that they have. vulkan.h and gles.h give its native handle, and say how to order the
 * writes. A unit whose place is not finite, or is out of reach, is hidden. It waits for the GPU. */
TUSS_API tuss_result tuss_crowd_drive(tuss_crowd *crowd, tuss_buffer **buffer);

#endif
