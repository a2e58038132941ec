/* Some of a file's meshes on their way to a figure, with the nodes and tracks that pose them. */
#ifndef IO_GLTF_CAST_H
#define IO_GLTF_CAST_H

#include "io/gltf/reader.h"

/* A mover that some joint follows. */
typedef struct Link {
    uint32_t mover;
    uint32_t parent; /* an earlier link, or NONE */
    Trs trs;
    Matrix world;
} Link;

typedef struct Bone {
    uint32_t node; /* NONE for one that leaves its vertices alone */
    uint32_t link; /* NONE if the node rests */
    Matrix node_from_figure;
} Bone;

typedef struct Member {
    const Placement *placement;
    tuss_team_paint team;
    uint32_t first_bone, first_target;
    Matrix figure_from_mesh; /* in the bind pose */
} Member;

/* What a track sets: a link's part, or weights from the target `place` on. */
typedef struct Cue {
    const Track *track;
    uint32_t place, weight_count;
} Cue;

typedef struct Role {
    uint32_t animation;
    ARRAY(Cue) cues;
} Role;

typedef struct Cast {
    const tuss_gltf *gltf;
    bool is_placed; /* an instance places its only member; otherwise the figure's space is the file's */
    ARRAY(Member) members;
    ARRAY(Bone) bones;
    ARRAY(Link) links;
    ARRAY(Role) roles; /* one a clip */
    uint32_t target_count;
    tuss_pose pose;
} Cast;

/* cast.c: none of these logs a failure, which can only be for lack of memory. */

/* Once there are members. */
tuss_result cast_link(Cast *cast);

/* Adds a role, which has no cues if the animation moves no member, or is TUSS_GLTF_REST. */
tuss_result cast_add_role(Cast *cast, uint32_t animation);
void cast_free(Cast *cast);

void cast_rest(Cast *cast);
void cast_play(Cast *cast, const Role *role, double seconds);

/* Sets the joints of `pose`. Returns where the instance of a placed skin goes, which follows the first joint. */
Matrix cast_finish(Cast *cast);

/* figure.c: `materials` has the renderer's id for each of the document's. Of `desc`, only the settings are read. */
tuss_result cast_create_figure(Cast *cast, Additions *added, const tuss_material *materials, tuss_figure_desc desc,
                               tuss_figure **figure);

#endif
