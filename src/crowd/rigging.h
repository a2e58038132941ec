/* What moves a figure's vertices, and the poses that it takes.
 *
 * Vertices that move alike share an anchor. A pose is laid out as a frame of the GPU's skinning: three rows for each
 * joint that some anchor follows, and then the morph weights. */
#ifndef CROWD_RIGGING_H
#define CROWD_RIGGING_H

#include "base/array.h"
#include "mesh/mesh.h"
#include "shared/crowd.h"

#include <tussock/crowd.h>

enum { FULL_WEIGHT = 65535 };

typedef struct Anchor {
    float3 position;
    float3 normal; /* zero unless morph targets turn it */
    uint32_t first_influence, influence_count;
    uint32_t first_offset, offset_count;
} Anchor;

/* As the shaders read it. */
typedef struct MorphOffset {
    float3 position;
    uint32_t target;
    float3 normal;
    uint32_t unused;
} MorphOffset;

typedef struct Span {
    float3 low, high;
} Span;

#define EMPTY_SPAN ((Span){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef struct RigJoint {
    uint32_t source; /* its number in the caller's poses */
    Span span;       /* of the anchors that follow it */
} RigJoint;

typedef struct RigTarget {
    Span span; /* of its offsets, and of zero */
    float reach;
    uint32_t peak; /* the anchor that it moves farthest */
} RigTarget;

typedef struct Rigging {
    ARRAY(Anchor) anchors;
    ARRAY(uint32_t) influences; /* a joint | its weight << 16; an anchor's add up to FULL_WEIGHT, the heaviest first */
    ARRAY(MorphOffset) offsets;
    ARRAY(RigJoint) joints;
    RigTarget *targets;
    uint32_t target_count;
    uint32_t source_joint_count;
    bool has_extras;
} Rigging;

static inline size_t rigging_pose_vectors(const Rigging *rigging) {
    return 3 * rigging->joints.count + DIVIDE_UP(rigging->target_count, 4);
}

static inline void span_add(Span *span, float3 point) {
    *span = (Span){smaller3(span->low, point), larger3(span->high, point)};
}

static inline float3 span_center(Span span) {
    return scale3(add3(span.low, span.high), 0.5f);
}

static inline float3 span_extent(Span span) {
    return scale3(sub3(span.high, span.low), 0.5f);
}

/* rigging.c */

/* Checks the meshes. `rigging` starts zeroed, and is the caller's to free even after a failure. `anchorages` has an
 * array for each mesh, with room for its vertices. */
tuss_result rigging_create(const tuss_host *host, const tuss_figure_desc *desc, Anchorage *const *anchorages,
                           Rigging *rigging);
void rigging_free(const tuss_host *host, Rigging *rigging);

/* posing.c */

void posing_reset(const Rigging *rigging, tuss_pose given);

/* Returns false if a value is not finite, or too large. */
bool posing_pack(const Rigging *rigging, tuss_pose given, float4 *pose);

/* `joint` receives the blend of the anchor's joints, and `normal` its normal as the morph targets leave it. */
float3 posing_place(const Rigging *rigging, const float4 *pose, const Anchor *anchor, Affine *joint, float3 *normal);

/* Its box holds every anchor. */
FrameMark posing_mark(const Rigging *rigging, const float4 *pose);

/* How far a vertex can be from where a mix of two other poses puts it. */
float posing_stray(const Rigging *rigging, const float4 *pose, const float4 *from, const float4 *to, float share);

/* Asks the caller's function for poses. */
typedef struct Poser {
    const tuss_host *host;
    const tuss_figure_desc *desc;
    const Rigging *rigging;
    tuss_pose given;
} Poser;

tuss_result poser_ask(const Poser *poser, uint32_t clip, double seconds, float4 *pose);

/* bake.c */

/* The live frames, in the bind pose, and then those of the clips. */
typedef struct Frames {
    ARRAY(float4) poses;
    ARRAY(FrameMark) marks;
    ARRAY(FigureClip) clips;
} Frames;

/* `frames` starts zeroed, and is the caller's to free even after a failure. */
tuss_result frames_bake(const Poser *poser, uint64_t byte_limit, Frames *frames);
void frames_free(const tuss_host *host, Frames *frames);

/* extremes.c: the poses that differ most in shape. The caller frees the positions and the rooms, even after a failure.
 */
tuss_result extremes_find(const Poser *poser, bool has_rooms, MeshMotion *motion);

#endif
