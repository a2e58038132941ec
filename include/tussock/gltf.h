/* Reads glTF 2.0 and GLB files. Part of the tussock-io library. */
#ifndef TUSSOCK_GLTF_H
#define TUSSOCK_GLTF_H

#include <tussock/crowd.h>
#include <tussock/vegetation.h>

typedef struct tuss_gltf tuss_gltf;

/* Remembers the instances of one import that an animation can move. */
typedef struct tuss_gltf_player tuss_gltf_player;

typedef struct tuss_gltf_desc {
    tuss_host host;
    const char *path;       /* UTF-8 */
    const char *asset_root; /* the folder that URIs may not leave; default: the file's own. None is ever fetched. */
    const char *scene;      /* a scene's name or its index from 0; default: the file's own choice */
} tuss_gltf_desc;

/* Counts are of what the chosen scene uses. */
typedef struct tuss_gltf_info {
    uint32_t scenes, animations; /* in the file */
    uint32_t nodes, models, materials, textures, cameras;
    uint64_t instances;
    uint64_t moving_instances;           /* those that some animation moves or deforms */
    uint64_t model_triangles;            /* each model counted once, at full detail */
    uint64_t instance_triangles;         /* each instance counted */
    double duration;                     /* the time of the first animation's last key; 0 without one */
    double bounds_min[3], bounds_max[3]; /* around the boxes of all instances; zero if there is none */
} tuss_gltf_info;

/* Reads and checks all that the chosen scene uses. No device is needed. Large files are mapped, and must not be cut
 * short or rewritten in place before tuss_gltf_close. docs/gltf.md says what is read. */
TUSS_API tuss_result tuss_gltf_open(const tuss_gltf_desc *desc, tuss_gltf **gltf);
TUSS_API void tuss_gltf_close(tuss_gltf *gltf);

TUSS_API tuss_gltf_info tuss_gltf_get_info(const tuss_gltf *gltf);

/* Adds the chosen scene, in its rest pose, to the renderer's scene. Instances get the ids 1, 2, 3 and so on, walking
 * the nodes depth first and an instanced node's copies in order; a node with no triangles takes no id. The file may be
 * closed afterwards. */
TUSS_API tuss_result tuss_gltf_import(const tuss_gltf *gltf, tuss_renderer *renderer);

typedef struct tuss_gltf_import_desc {
    uint32_t id_offset;        /* added to every id, so that several imports can share a scene */
    tuss_instance *instances;  /* optional; receives tuss_gltf_info.instances of them, in the order of their ids */
    tuss_gltf_player **player; /* optional; receives one, or NULL on failure. The file must outlast it. */

    /* Optional, and not with a player: the whole scene is added once for each of these, under its transform and with
     * its flags and traits. The copies share their models. Ids, and `instances`, run on from each copy to the next. */
    const tuss_instance_desc *copies;
    size_t copy_count;
} tuss_gltf_import_desc;

/* The same, for a host that will change what it imports. `desc` may be NULL. */
TUSS_API tuss_result tuss_gltf_import_with(const tuss_gltf *gltf, tuss_renderer *renderer,
                                           const tuss_gltf_import_desc *desc);

/* Makes all that the chosen scene shows one species of the renderer's vegetation. `desc`, whose meshes are not read,
 * and `species` may be NULL. Its materials and textures stay in the renderer. */
TUSS_API tuss_result tuss_gltf_import_species(const tuss_gltf *gltf, tuss_renderer *renderer,
                                              const tuss_species_desc *desc, uint32_t *species);

/* The node behind a run of ids. Its texts last as long as the file. */
typedef struct tuss_gltf_origin {
    uint32_t first_id, count; /* an instanced node has an id for each copy, in order */
    uint32_t node;            /* its index in the file */
    const char *name;         /* empty if it has none */
    const char *group;        /* the name of its nearest ancestor that has one, else empty */
} tuss_gltf_origin;

/* `id` has no offset. For one that no instance has, all is zero. */
TUSS_API tuss_gltf_origin tuss_gltf_find_origin(const tuss_gltf *gltf, uint32_t id);

/* The instances stay as they are. */
TUSS_API void tuss_gltf_player_destroy(tuss_gltf_player *player);

/* In place of an animation: every node as it is at rest. */
#define TUSS_GLTF_REST UINT32_MAX

/* Poses the nodes that an animation targets, `seconds` into it, and moves the instances at and below them with one
 * tuss_instance_move. The first and last keys hold outside it. All else keeps its last pose, so animations can play
 * together. Skins and morph targets follow. If one of those instances was removed, the call is refused. */
TUSS_API tuss_result tuss_gltf_pose(tuss_gltf_player *player, uint32_t animation, double seconds);

typedef struct tuss_gltf_animation {
    const char *name; /* empty if it has none; NULL past the last animation */
    double duration;  /* the time of its last key */
} tuss_gltf_animation;

TUSS_API tuss_gltf_animation tuss_gltf_get_animation(const tuss_gltf *gltf, uint32_t index);

/* By its name, or else by its index in digits. The error for an unknown one lists the file's. */
TUSS_API tuss_result tuss_gltf_find_animation(const tuss_gltf *gltf, const char *name, uint32_t *animation);

typedef struct tuss_names {
    const char *const *names;
    size_t count; /* 0 takes all */
} tuss_names;

/* A part is a node with a mesh. A name picks the nodes that have it and those below them, and may end in `*`. */
typedef struct tuss_gltf_figure_desc {
    tuss_names parts;
    tuss_names clips;      /* animations, in the order of the figure's clips; a file with none has one, "rest" */
    tuss_names team_parts; /* those that take a unit's team colour, ... */
    bool team_by_alpha;    /* ... and only as far as their alpha says */

    /* As in tuss_figure_desc. */
    tuss_animation_method method;
    float tolerance;
    uint32_t level_limit;
} tuss_gltf_figure_desc;

/* Checks the names without a device, and counts the figure's triangles. */
TUSS_API tuss_result tuss_gltf_check_figure(const tuss_gltf *gltf, const tuss_gltf_figure_desc *desc,
                                            uint64_t *triangles);

/* Makes one figure of the scene's skinned, morphed and rigid meshes, in the file's world space. It adds the file's
 * materials and textures to the renderer, where they stay. `desc` may be NULL. */
TUSS_API tuss_result tuss_gltf_create_figure(const tuss_gltf *gltf, tuss_renderer *renderer,
                                             const tuss_gltf_figure_desc *desc, tuss_figure **figure);

/* Cameras count from 0 in the order of that walk. The name is the node's, else the camera's, else empty; it is NULL
 * past the last camera. */
TUSS_API const char *tuss_gltf_get_camera_name(const tuss_gltf *gltf, uint32_t index);

/* The camera `seconds` into the file's first animation, whose first and last keys hold outside it. */
TUSS_API tuss_result tuss_gltf_get_camera(const tuss_gltf *gltf, uint32_t index, double seconds, tuss_camera *camera);

/* Sets `toward_sun` and `sun` from the scene's brightest directional light, `seconds` into the first animation. Returns
 * false, and changes nothing, if there is none. Importing leaves the renderer's lighting alone. */
TUSS_API bool tuss_gltf_get_sun(const tuss_gltf *gltf, double seconds, tuss_lighting *lighting);

#endif
