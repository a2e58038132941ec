/* Measures a level of a moving model in each of its poses. */
#include "mesh/work.h"

#include <string.h>

float3 work_posed_anchor(const Work *work, uint32_t pose, uint32_t anchor) {
    const MeshMotion *motion = work->model->motion;
    return space_to_unit(&work->model->space, motion->positions[(size_t)pose * motion->anchor_count + anchor]);
}

float3 work_posed_sample(const Work *work, uint32_t pose, const Sample *sample) {
    const float weights[3] = {SAMPLE_WEIGHT, (1 - SAMPLE_WEIGHT) / 2, (1 - SAMPLE_WEIGHT) / 2};
    return blend3(work_posed_anchor(work, pose, sample->anchors[0]), work_posed_anchor(work, pose, sample->anchors[1]),
                  work_posed_anchor(work, pose, sample->anchors[2]), weights);
}

/* `shape` is the work itself, or an earlier copy of it. */
static tuss_result pose_shape(Scratch *scratch, const Work *work, Work shape, uint32_t pose, Work *posed) {
    shape.scratch = scratch;
    TRY(work_copy_shape(&shape, posed));
    for (Point *point = posed->points; point < posed->points + posed->point_count; point++)
        point->position = work_posed_anchor(work, pose, point_anchor(work, point));
    work_update_frames(posed);
    return TUSS_OK;
}

static tuss_result measure_pose(Scratch *scratch, const Work *work, const Work *before, uint32_t pose,
                                float *deviation) {
    Work posed;
    Work posed_before;
    TRY(pose_shape(scratch, work, *work, pose, &posed));
    TRY(pose_shape(scratch, work, *before, pose, &posed_before));
    TRY(SCRATCH_NEW(scratch, posed.samples, work->sample_count));
    TRY(SCRATCH_NEW(scratch, posed.homes, work->sample_count));
    memcpy(posed.homes, work->homes, work->sample_count * sizeof *work->homes);
    posed.sample_count = work->sample_count;
    posed.successors = work->successors;
    for (uint32_t i = 0; i < work->sample_count; i++)
        posed.samples[i].position = work_posed_sample(work, pose, &work->samples[i]);
    return work_find_deviation(&posed, &posed_before, *deviation, deviation);
}

tuss_result work_find_deviation_in_motion(const Work *work, const Work *before, float *deviation) {
    const MeshMotion *motion = work->model->motion;
    for (uint32_t pose = 0; motion && pose < motion->pose_count; pose++) {
        Scratch scratch = {.host = work->scratch->host};
        tuss_result result = measure_pose(&scratch, work, before, pose, deviation);
        scratch_free(&scratch);
        TRY(result);
    }
    return TUSS_OK;
}
