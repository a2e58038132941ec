/* Picks the poses in which a figure's levels are judged. A pose is known by the distances between some anchors, which
 * say how it is bent and not where it is. Each pick is the candidate that is least like all picks before it. */
#include "crowd/rigging.h"

enum { MOST_POSES = 16, CANDIDATES = 512, PROBES = 256 };

/* As a share of the longest distance, a difference below which two poses count as one. */
#define LEAST_DIFFERENCE 0.002f

typedef struct Candidate {
    uint32_t clip;
    double seconds;
    float distances[PROBES];
    float difference; /* from the pick that is most like it */
} Candidate;

static float3 place(const Rigging *rigging, const float4 *pose, size_t anchor) {
    Affine joint;
    float3 normal;
    return posing_place(rigging, pose, &rigging->anchors.data[anchor], &joint, &normal);
}

/* A morph target may move only a few anchors, so the one that it moves most is among the probes. */
static void measure(const Rigging *rigging, const float4 *pose, Candidate *candidate) {
    size_t count = rigging->anchors.count;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        bool is_peak = probe % 2 == 1 && probe / 2 < rigging->target_count;
        size_t anchor = is_peak ? rigging->targets[probe / 2].peak : probe * (uint64_t)count / PROBES;
        size_t other = hash_on(hash_on(probe, 1), 0) % count;
        candidate->distances[probe] = length3(sub3(place(rigging, pose, anchor), place(rigging, pose, other)));
    }
}

static tuss_result list_candidates(const Poser *poser, Candidate *candidates, size_t count, float4 *pose) {
    size_t clips = poser->desc->clip_count;
    size_t steps = DIVIDE_UP(count, clips);
    for (size_t i = 0; i < count; i++) {
        Candidate *candidate = &candidates[i];
        size_t step = i / clips;
        candidate->clip = (uint32_t)(clips > count ? i * clips / count : i % clips);
        candidate->seconds =
            poser->desc->clips[candidate->clip].duration * (steps > 1 ? (double)step / (double)(steps - 1) : 0.5);
        candidate->difference = INFINITY;
        TRY(poser_ask(poser, candidate->clip, candidate->seconds, pose));
        measure(poser->rigging, pose, candidate);
    }
    return TUSS_OK;
}

/* Returns NULL once every candidate is much like some pick. */
static const Candidate *pick_after(const Candidate *pick, Candidate *candidates, size_t count) {
    float longest = 0;
    for (size_t probe = 0; probe < PROBES; probe++)
        longest = MAX(longest, pick->distances[probe]);
    const Candidate *next = pick;
    for (Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        float difference = 0;
        for (size_t probe = 0; probe < PROBES; probe++)
            difference = larger(difference, fabsf(candidate->distances[probe] - pick->distances[probe]));
        candidate->difference = MIN(candidate->difference, difference);
    }
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++)
        next = candidate->difference > next->difference ? candidate : next;
    return next->difference > LEAST_DIFFERENCE * longest ? next : NULL;
}

/* Within the spans of all its joints, an anchor stays in every pose's box. */
static void find_rooms(const Rigging *rigging, const float4 *pose, MeshRoom *rooms) {
    for (size_t i = 0; i < rigging->anchors.count; i++) {
        const Anchor *anchor = &rigging->anchors.data[i];
        Affine joint;
        float3 normal;
        posing_place(rigging, pose, anchor, &joint, &normal);
        rooms[i] = (MeshRoom){EMPTY_SPAN.high, EMPTY_SPAN.low, {xyz(joint.x), xyz(joint.y), xyz(joint.z)}};
        for (uint32_t k = 0; k < anchor->influence_count; k++) {
            Span span = rigging->joints.data[rigging->influences.data[anchor->first_influence + k] & 0xffff].span;
            rooms[i].low = larger3(rooms[i].low, span.low);
            rooms[i].high = smaller3(rooms[i].high, span.high);
        }
    }
}

static tuss_result pick_all(const Poser *poser, Candidate *candidates, size_t count, float4 *pose, float3 *positions,
                            MeshRoom *rooms, MeshMotion *motion) {
    TRY(list_candidates(poser, candidates, count, pose));
    for (const Candidate *pick = candidates; pick && motion->pose_count < MOST_POSES; motion->pose_count++) {
        TRY(poser_ask(poser, pick->clip, pick->seconds, pose));
        if (rooms && motion->pose_count == 0)
            find_rooms(poser->rigging, pose, rooms);
        for (size_t anchor = 0; anchor < motion->anchor_count; anchor++)
            *positions++ = place(poser->rigging, pose, anchor);
        pick = pick_after(pick, candidates, count);
    }
    return TUSS_OK;
}

tuss_result extremes_find(const Poser *poser, bool has_rooms, MeshMotion *motion) {
    const tuss_host *host = poser->host;
    size_t clips = poser->desc->clip_count;
    motion->anchor_count = (uint32_t)poser->rigging->anchors.count;
    float3 *positions = host_allocate(host, (size_t)MOST_POSES * motion->anchor_count, sizeof *positions);
    motion->positions = positions;
    if (!positions || clips == 0)
        return positions ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
    MeshRoom *rooms = NULL;
    if (has_rooms && !(motion->rooms = rooms = host_allocate(host, motion->anchor_count, sizeof *rooms)))
        return TUSS_ERROR_HOST_MEMORY;
    size_t count = clips > CANDIDATES ? CANDIDATES : CANDIDATES / clips * clips;
    Candidate *candidates = host_allocate(host, count, sizeof *candidates);
    float4 *pose = candidates ? host_allocate(host, rigging_pose_vectors(poser->rigging), sizeof *pose) : NULL;
    tuss_result result =
        pose ? pick_all(poser, candidates, count, pose, positions, rooms, motion) : TUSS_ERROR_HOST_MEMORY;
    host_free(host, pose);
    host_free(host, candidates);
    return result;
}
