#include "mesh/guard.h"

#include "mesh/tuning.h"

#include <string.h>

enum { RING_FACES = 48 }; /* that are searched */

/* The faces around a collapse's two ends, as they would become. */
typedef struct Ring {
    uint32_t lost, kept;
    uint32_t faces[RING_FACES];
    Frame frames[GUARD_POSES][RING_FACES];
    float3 corners[GUARD_POSES][RING_FACES][3];
    float3 centers[GUARD_POSES]; /* where the ends meet */
    uint32_t count;
} Ring;

tuss_result guard_create(const Metric *metric, Guard *guard) {
    const Work *work = metric->work;
    *guard = (Guard){metric};
    if (!work->model->motion || work->face_count > GUARDED_TRIANGLES)
        return TUSS_OK;
    guard->pose_count = MIN(work->model->motion->pose_count, GUARD_POSES);
    TRY(SCRATCH_NEW(work->scratch, guard->first_samples, work->face_count));
    TRY(SCRATCH_NEW(work->scratch, guard->next_samples, work->sample_count));
    TRY(SCRATCH_NEW(work->scratch, guard->positions, (size_t)work->sample_count * guard->pose_count));
    memset(guard->first_samples, 0xff, work->face_count * sizeof *guard->first_samples);
    for (uint32_t sample = 0; sample < work->sample_count; sample++) {
        guard->next_samples[sample] = guard->first_samples[work->homes[sample].face];
        guard->first_samples[work->homes[sample].face] = sample;
        for (uint32_t pose = 0; pose < guard->pose_count; pose++)
            guard->positions[sample * guard->pose_count + pose] = work_posed_sample(work, pose, &work->samples[sample]);
    }
    return TUSS_OK;
}

static void add_face(const Guard *guard, uint32_t face, Ring *ring) {
    const Work *work = guard->metric->work;
    uint32_t points[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t point = work->corners[3 * face + k].point;
        points[k] = point == ring->lost ? ring->kept : point;
    }
    if (guard->metric->is_removed[face] || points[0] == points[1] || points[1] == points[2] || points[2] == points[0])
        return;
    for (uint32_t pose = 0; pose < guard->pose_count; pose++) {
        float3 *corners = ring->corners[pose][ring->count];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = work_posed_anchor(work, pose, point_anchor(work, &work->points[points[k]]));
        ring->frames[pose][ring->count] = frame_make(corners[0], corners[1], corners[2]);
    }
    ring->faces[ring->count++] = face;
}

static void open_ring(const Guard *guard, const Collapse *collapse, Ring *ring) {
    const Work *work = guard->metric->work;
    bool keeps_from =
        !work->points[collapse->to].is_locked && equal3(collapse->position, work->points[collapse->from].position);
    ring->lost = keeps_from ? collapse->to : collapse->from;
    ring->kept = keeps_from ? collapse->from : collapse->to;
    ring->count = 0;
    const uint32_t ends[2] = {ring->lost, ring->kept};
    for (int end = 0; end < 2; end++)
        for (uint32_t at = work->points[ends[end]].first_corner; at != NONE && ring->count < RING_FACES;
             at = work->corners[at].ring_next)
            add_face(guard, at / 3, ring);
    for (uint32_t pose = 0; pose < guard->pose_count; pose++)
        ring->centers[pose] = work_posed_anchor(work, pose, point_anchor(work, &work->points[ring->kept]));
}

/* It stops once that is no more than `enough`. `nearest` gets a place in the ring, unless that is empty. */
static float squared_to_ring(const Ring *ring, uint32_t pose, float3 position, float enough, uint32_t *nearest) {
    float least = INFINITY;
    for (uint32_t i = 0; i < ring->count && least > enough; i++) {
        float weights[3];
        if (try_triangle(&ring->frames[pose][i], ring->corners[pose][i], position, weights, &least))
            *nearest = i;
    }
    return ring->count > 0 ? least : squared3(sub3(position, ring->centers[pose]));
}

float guard_judge(const Guard *guard, const Collapse *collapse) {
    const Work *work = guard->metric->work;
    if (guard->pose_count == 0)
        return 0;
    Ring ring;
    open_ring(guard, collapse, &ring);
    float greatest = 0;
    uint32_t nearest = 0;
    for (uint32_t pose = 0; pose < guard->pose_count; pose++) {
        float3 tip = work_posed_anchor(work, pose, point_anchor(work, &work->points[ring.lost]));
        greatest = fmaxf(greatest, squared_to_ring(&ring, pose, tip, greatest, &nearest));
    }
    for (uint32_t at = work->points[ring.lost].first_corner; at != NONE; at = work->corners[at].ring_next)
        for (uint32_t sample = guard->first_samples[at / 3]; sample != NONE; sample = guard->next_samples[sample])
            for (uint32_t pose = 0; pose < guard->pose_count; pose++)
                greatest =
                    fmaxf(greatest, squared_to_ring(&ring, pose, guard->positions[sample * guard->pose_count + pose],
                                                    greatest, &nearest));
    return greatest;
}

void guard_follow(Guard *guard, const Collapse *collapse) {
    const Work *work = guard->metric->work;
    if (guard->pose_count == 0)
        return;
    Ring ring;
    open_ring(guard, collapse, &ring);
    for (uint32_t at = work->points[ring.lost].first_corner; at != NONE; at = work->corners[at].ring_next) {
        uint32_t sample = guard->first_samples[at / 3];
        guard->first_samples[at / 3] = NONE;
        for (uint32_t next; sample != NONE && ring.count > 0; sample = next) {
            uint32_t nearest = 0;
            squared_to_ring(&ring, 0, guard->positions[sample * guard->pose_count], 0, &nearest);
            next = guard->next_samples[sample];
            guard->next_samples[sample] = guard->first_samples[ring.faces[nearest]];
            guard->first_samples[ring.faces[nearest]] = sample;
            work->homes[sample].face = ring.faces[nearest];
        }
    }
}
