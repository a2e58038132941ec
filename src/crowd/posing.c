/* What one pose does to a figure's anchors. */
#include "crowd/rigging.h"

#include <string.h>

/* Past this, squared lengths leave the range of a float. */
#define POSE_LIMIT 1e15f

/* Covers the cluster path's grid, that of vertex animation, and rounding. */
#define MARK_SLACK 2e-5f

static Affine joint_of(const float4 *pose, size_t joint) {
    return (Affine){pose[3 * joint], pose[3 * joint + 1], pose[3 * joint + 2]};
}

static float weight_of(const Rigging *rigging, const float4 *pose, size_t target) {
    float weight;
    memcpy(&weight, (const char *)(pose + 3 * rigging->joints.count) + target * sizeof weight, sizeof weight);
    return weight;
}

static Affine add_scaled(Affine sum, Affine affine, float factor) {
    return (Affine){add4(sum.x, scale4(affine.x, factor)), add4(sum.y, scale4(affine.y, factor)),
                    add4(sum.z, scale4(affine.z, factor))};
}

/* Half of each side of the box around what becomes of a box. */
static float3 moved_extent(Affine affine, float3 extent) {
    return make3(dot3(abs3(xyz(affine.x)), extent), dot3(abs3(xyz(affine.y)), extent),
                 dot3(abs3(xyz(affine.z)), extent));
}

void posing_reset(const Rigging *rigging, tuss_pose given) {
    for (uint32_t joint = 0; joint < rigging->source_joint_count; joint++)
        given.joints[joint] = (tuss_joint){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t target = 0; target < rigging->target_count; target++)
        given.weights[target] = 0;
}

bool posing_pack(const Rigging *rigging, tuss_pose given, float4 *pose) {
    memset(pose, 0, rigging_pose_vectors(rigging) * sizeof *pose);
    float sum = 0;
    for (size_t row = 0; row < 3 * rigging->joints.count; row++) {
        const tuss_joint *joint = &given.joints[rigging->joints.data[row / 3].source];
        pose[row] = make4(joint->columns[0][row % 3], joint->columns[1][row % 3], joint->columns[2][row % 3],
                          joint->columns[3][row % 3]);
        sum += length3(xyz(pose[row])) + fabsf(pose[row].w);
    }
    for (uint32_t target = 0; target < rigging->target_count; target++)
        sum += fabsf(given.weights[target]);
    if (rigging->target_count > 0)
        memcpy(pose + 3 * rigging->joints.count, given.weights, rigging->target_count * sizeof *given.weights);
    FrameMark mark = posing_mark(rigging, pose);
    return sum + length3(xyz(mark.center)) + length3(xyz(mark.extent)) <= POSE_LIMIT;
}

float3 posing_place(const Rigging *rigging, const float4 *pose, const Anchor *anchor, Affine *joint, float3 *normal) {
    float3 position = anchor->position;
    *normal = anchor->normal;
    for (uint32_t i = 0; i < anchor->offset_count; i++) {
        const MorphOffset *offset = &rigging->offsets.data[anchor->first_offset + i];
        float weight = weight_of(rigging, pose, offset->target);
        position = add3(position, scale3(offset->position, weight));
        *normal = add3(*normal, scale3(offset->normal, weight));
    }
    *joint = (Affine){0};
    for (uint32_t i = 0; i < anchor->influence_count; i++) {
        uint32_t influence = rigging->influences.data[anchor->first_influence + i];
        *joint = add_scaled(*joint, joint_of(pose, influence & 0xffff), (float)(influence >> 16) / FULL_WEIGHT);
    }
    return affine_point(*joint, position);
}

/* An anchor is a mean of what its joints make of it, so it lies within the box around what they make of their own. */
FrameMark posing_mark(const Rigging *rigging, const float4 *pose) {
    float3 shift = {0};
    float3 growth = {0};
    float morph_reach = 0;
    for (uint32_t target = 0; target < rigging->target_count; target++) {
        float weight = weight_of(rigging, pose, target);
        shift = add3(shift, scale3(span_center(rigging->targets[target].span), weight));
        growth = add3(growth, scale3(span_extent(rigging->targets[target].span), fabsf(weight)));
        morph_reach += rigging->targets[target].reach * fabsf(weight);
    }
    Span span = EMPTY_SPAN;
    for (size_t joint = 0; joint < rigging->joints.count; joint++) {
        Span own = rigging->joints.data[joint].span;
        float3 center = affine_point(joint_of(pose, joint), add3(span_center(own), shift));
        float3 extent = moved_extent(joint_of(pose, joint), add3(span_extent(own), growth));
        span_add(&span, sub3(center, extent));
        span_add(&span, add3(center, extent));
    }
    float slack = MARK_SLACK * (length3(span_center(span)) + length3(span_extent(span)));
    return (FrameMark){extend(span_center(span), 0),
                       extend(add3(span_extent(span), make3(slack, slack, slack)), morph_reach)};
}

float posing_stray(const Rigging *rigging, const float4 *pose, const float4 *from, const float4 *to, float share) {
    float morph_stray = 0;
    for (uint32_t target = 0; target < rigging->target_count; target++) {
        float mixed = weight_of(rigging, from, target) * (1 - share) + weight_of(rigging, to, target) * share;
        morph_stray += fabsf(weight_of(rigging, pose, target) - mixed) * rigging->targets[target].reach;
    }
    float greatest = 0;
    for (size_t joint = 0; joint < rigging->joints.count; joint++) {
        Span own = rigging->joints.data[joint].span;
        Affine miss = add_scaled(add_scaled(joint_of(pose, joint), joint_of(from, joint), share - 1),
                                 joint_of(to, joint), -share);
        float3 farthest = add3(abs3(affine_point(miss, span_center(own))), moved_extent(miss, span_extent(own)));
        greatest = MAX(greatest, length3(farthest) + morph_stray * affine_stretch(joint_of(pose, joint)));
    }
    return greatest;
}

tuss_result poser_ask(const Poser *poser, uint32_t clip, double seconds, float4 *pose) {
    posing_reset(poser->rigging, poser->given);
    poser->desc->pose(poser->desc->user, clip, seconds, poser->given);
    if (posing_pack(poser->rigging, poser->given, pose))
        return TUSS_OK;
    const char *name = poser->desc->clips[clip].name;
    return FAIL(poser->host, TUSS_ERROR_ARGUMENT, "the pose of clip %u (%s) at %g s is not finite, or past 10^15", clip,
                name ? name : "", seconds);
}
