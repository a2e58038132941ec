// Gives an onlooker's cluster the verdict of the frozen view. The includer has included choose.glsl.
#ifndef RENDER_INSTRUMENTS_JUDGE_CLUSTER_GLSL
#define RENDER_INSTRUMENTS_JUDGE_CLUSTER_GLSL

#include "shared/instruments.h"

// The cluster's bounds are where its effect has moved them. Returns whether to draw it.
bool judge_cluster(Subject subject, Cluster cluster, inout ClusterDraw draw) {
    uint instruments = subject.view.instruments;
    if ((instruments & SHOWS_VERDICTS) == 0u)
        return true;
    subject.view = view_at(instruments >> JUDGE_SHIFT);
    bool has_pyramid = parameters.pass > 0u || view_has(subject.view, VIEW_HAS_PYRAMID);
    uint verdict = VERDICT_DRAWN;
    if (is_out_of_view(subject, cluster.bounds))
        verdict = VERDICT_OUTSIDE;
    else if (!draw_has(draw, DRAW_TWO_SIDED) && !has_effect(subject.visible) && faces_away(subject, cluster))
        verdict = VERDICT_FACING_AWAY;
    else if (has_pyramid && is_behind_pyramid(subject, subject.view.clip_from_world, cluster.bounds))
        verdict = VERDICT_HIDDEN;
    draw.counts |= verdict << DRAW_VERDICT_SHIFT;
    return verdict == VERDICT_DRAWN || (instruments & HIDES_CULLED) == 0u;
}

#endif
