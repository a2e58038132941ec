/* What tuss_gltf_open leaves behind: the chosen scene, decoded and checked, with no JSON in it. */
#ifndef IO_GLTF_DOCUMENT_H
#define IO_GLTF_DOCUMENT_H

#include "base/array.h"
#include "io/files.h"
#include "io/gltf/additions.h"
#include "io/gltf/matrix.h"
#include "io/gltf/sampler.h"

#include <tussock/gltf.h>
#include <tussock/model.h>

/* An index that names nothing. */
#define NONE UINT32_MAX

typedef struct Block Block;

/* What few nodes have. */
typedef struct NodeDetails {
    const double *weights;
    size_t weight_count;
    uint32_t camera, skin, light;
    uint32_t copy_accessors[TRS_PART_COUNT]; /* EXT_mesh_gpu_instancing; NONE where a part is absent */
    uint32_t copy_count_accessor;            /* any one of its attributes; NONE if the node has no copies */
    uint32_t lod_count;
    const uint32_t *lod_nodes; /* MSFT_lod: ever coarser nodes that stand in for it */
    const double *coverages;   /* the share of the view's height at which each level ends; the last may be 0 */
} NodeDetails;

typedef struct Node {
    Trs trs;
    const Matrix *matrix; /* if there is one, it stands in place of `trs` */
    Matrix world;         /* at rest */
    const char *name;     /* may be NULL, but is not empty */
    const char *group;    /* the name of its nearest ancestor that has one, or NULL */
    const uint32_t *children;
    uint32_t child_count;
    uint32_t parent, mesh;
    bool is_rooted;     /* it is in a tree, not in a cycle */
    bool is_walked;     /* it is a root of the chosen scene */
    bool is_followed;   /* it is a camera or the sun of the scene, or an ancestor of one */
    bool leads_to_mesh; /* it has a mesh or levels or is a joint, or is an ancestor of such a node */
    bool is_animated;   /* some animation targets it, and it is one of those two kinds */
    bool is_morphed;    /* some animation targets its weights */
    bool is_stand_in;   /* some node's MSFT_lod names it */
    bool is_left_out;   /* of the tree that was last listed, since it is in a stand-in's */
    uint32_t mover;     /* its place in the document's movers, or NONE */
    const NodeDetails *details;
    Sampler *tracks; /* of the first animation, if it is followed: NULL, or one for each part of `trs`, with no
                        keys where that part rests */
} Node;

/* A node that leads to a mesh, and that is animated or has an ancestor that is. */
typedef struct Mover {
    uint32_t node;
    uint32_t end;       /* its descendants follow it, up to here */
    uint32_t placement; /* NONE if it moves no instance itself */
} Mover;

typedef struct Track {
    uint32_t node, mover;
    int part; /* of a Trs */
    Sampler sampler;
} Track;

typedef struct Animation {
    tuss_gltf_animation facts;
    Track *tracks; /* by mover */
    size_t track_count;
    Track *morphs; /* of weights; `values` has their count as its width, but the stride of one weight */
    size_t morph_count;
} Animation;

typedef struct Material {
    tuss_material_desc desc;
    uint32_t textures[TUSS_MAP_COUNT]; /* into the document's textures, or NONE */
    uint32_t uv_sources[2];            /* the n of the TEXCOORD_n behind each of the API's sets, or NONE */
} Material;

typedef struct Skin {
    uint32_t index; /* in the file; NONE if it has one more joint, which is its mesh's node */
    size_t count;
    uint32_t *nodes;
    Matrix *binds; /* from the mesh's space to each joint's */
} Skin;

/* A primitive before its skin and its morph targets have moved it. */
typedef struct Binding {
    tuss_attribute positions, normals, tangents;
    uint16_t *joints; /* as in tuss_figure_mesh */
    float *weights;
    tuss_morph_target *targets;
    uint32_t influences, target_count;
    uint32_t joint; /* for the vertices with no weight */
} Binding;

typedef struct Model {
    size_t first_mesh, mesh_count;
    uint64_t triangles;
    Box box;
    const tuss_level_desc *levels; /* with no pointers: each one's meshes follow those of the level before */
    size_t level_count;
    bool parts_apart;
    const Matrix *frame; /* where a skinned model stands, whatever its node's transform; else NULL */

    const Skin *skin;         /* NULL if it has none, or has levels */
    const Binding **bindings; /* one a mesh, or NULL where that is rigid; NULL if all are */
    const double *weights;    /* of its morph targets, at rest */
    size_t weight_count;
    uint32_t target_count;
    bool is_deformed; /* by some animation */
} Model;

/* A node's role in the levels of a node with MSFT_lod. */
typedef struct LodMember {
    uint32_t root, level;
    Matrix root_from_node;
} LodMember;

/* A node that shows a model, once or as copies. */
typedef struct Placement {
    uint32_t node, model;
    uint64_t first_instance, count;
    const Floats *copies;    /* NULL, or one for each part of a Trs, with no data where that part is absent */
    const LodMember *member; /* NULL but between lod_plan and lod_join */
} Placement;

typedef struct Camera {
    uint32_t node;
    const char *name;
    tuss_camera lens;
} Camera;

typedef struct Sun {
    uint32_t node; /* NONE if the scene has no directional light */
    float color[3];
} Sun;

struct tuss_gltf {
    tuss_host host;
    const char *path;
    tuss_gltf_info info;
    _Atomic(Block *) blocks; /* all that reader_allocate gave */
    ARRAY(Contents) files;

    Node *nodes; /* all of the file's */
    ARRAY(tuss_texture_desc) textures;
    ARRAY(Material) materials;
    ARRAY(tuss_mesh_desc) meshes; /* `material.index` counts in `materials` */
    ARRAY(Model) models;
    ARRAY(Placement) placements; /* in the order of the walk */
    ARRAY(Camera) cameras;
    Sun sun;
    ARRAY(Mover) movers; /* in the order of the walk */
    Animation *animations;
};

/* For allocations: a failure is reported once, with the file's name. */
static inline tuss_host document_quiet_host(const tuss_gltf *gltf) {
    tuss_host quiet = gltf->host;
    quiet.log = NULL;
    return quiet;
}

Matrix node_local_matrix(const Node *node);

/* With `trs` as its own. `parent` is where that is, or NULL if it rests. */
Matrix node_world_in_pose(const tuss_gltf *gltf, const Node *node, const Trs *trs, const Matrix *parent);

static inline uint32_t node_parent_mover(const tuss_gltf *gltf, const Node *node) {
    return node->parent == NONE ? NONE : gltf->nodes[node->parent].mover;
}

/* Marks a node, or NONE, before the animations are read, so that node_follow_to can say where it is that far into the
 * first one. Its own scale is left out. */
void node_follow(tuss_gltf *gltf, uint32_t node);
Matrix node_follow_to(const tuss_gltf *gltf, uint32_t index, double seconds);

/* The attribute of EXT_mesh_gpu_instancing that holds one part of a Trs. */
const char *copy_attribute_name(int part);

/* Describes `count` instances from the one numbered `first`. `model.index` counts in the document's models. */
void instances_describe(const tuss_gltf *gltf, uint64_t first, size_t count, tuss_instance_desc *descs);

/* The transforms of a placement's instances, with its node at `world`. */
void instances_place(const Placement *placement, const Matrix *world, tuss_transform *transforms);

/* Logs no failure. */
tuss_result player_create(const tuss_gltf *gltf, tuss_scene *scene, tuss_gltf_player **player);

/* Makes the figure of each deformed model, and sets its id among `models`. */
tuss_result player_create_figures(tuss_gltf_player *player, Additions *added, const tuss_material *materials,
                                  tuss_model *models);

/* Once it knows all ids. */
tuss_result player_start(tuss_gltf_player *player);

/* Tells it the ids of `count` instances from the one numbered `first`. All come, in order. */
void player_note(tuss_gltf_player *player, uint64_t first, size_t count, const tuss_instance *ids);

#endif
