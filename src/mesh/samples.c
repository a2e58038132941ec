/* Keeps track of where the source's samples lie on a coarser surface, and of how badly it shows them. */
#include "mesh/work.h"

#include "mesh/split.h"
#include "mesh/tuning.h"
#include "shared/packing.h"

#include <string.h>

enum { LONGEST_WALK = 16, BUNCH_FACES = 32 };

/* All within `radius` of a line segment. */
typedef struct Rod {
    float3 start, along;
    float radius;
} Rod;

/* The faces in bunches with a box each, to search them all. */
typedef struct FaceIndex {
    Spot *spots;
    Box *boxes;
    Rod *rods; /* NULL without a hub; the boxes of the slivers around one overlap, and rods do not */
} FaceIndex;

/* Strang and Fix's three points, which integrate quadratics exactly. */
static void spread_samples(Work *work) {
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        uint32_t face = corner / 3;
        Home home = {face, {1.0f / 6, 1.0f / 6, 1.0f / 6}};
        home.weights[corner % 3] = SAMPLE_WEIGHT;
        float3 normal = home_normal(work, &home);
        work->homes[corner] = home;
        work->samples[corner] =
            (Sample){.position = blend3(corner_position(work, 3 * face), corner_position(work, 3 * face + 1),
                                        corner_position(work, 3 * face + 2), home.weights),
                     .normal = squared3(normal) > 1e-12f ? unit3(normal) : corner_normal(work, corner),
                     .weight = work->frames[face].area / 3,
                     .part = face_part(work, face)};
        for (uint32_t k = 0, at = corner; k < 3; k++, at = next_corner(at))
            work->samples[corner].anchors[k] = point_anchor(work, &work->points[work->corners[at].point]);
    }
}

tuss_result work_open_samples(Work *work) {
    const Surface *surface = work->surface;
    work->sample_count = surface->samples.count > 0 ? (uint32_t)surface->samples.count : 3 * work->face_count;
    work->samples = surface->samples.data;
    TRY(SCRATCH_NEW(work->scratch, work->homes, work->sample_count));
    TRY(SCRATCH_NEW(work->scratch, work->face_samples, work->sample_count));
    TRY(SCRATCH_NEW(work->scratch, work->face_starts, work->face_count + 2));
    if (surface->samples.count == 0) {
        TRY(SCRATCH_NEW(work->scratch, work->samples, work->sample_count));
        spread_samples(work);
        return TUSS_OK;
    }
    for (uint32_t face = 0; face < work->face_count; face++)
        for (uint32_t at = surface->sample_starts.data[face]; at < surface->sample_starts.data[face + 1]; at++)
            work->homes[at].face = face;
    return TUSS_OK;
}

static inline float squared_distance(const Work *work, const Home *home, float3 position) {
    uint32_t first = 3 * home->face;
    return squared3(sub3(position, blend3(corner_position(work, first), corner_position(work, first + 1),
                                          corner_position(work, first + 2), home->weights)));
}

bool try_triangle(const Frame *frame, const float3 corners[3], float3 position, float weights[3], float *least) {
    float height = dot3(sub3(position, frame->origin), frame->normal);
    if (height * height >= *least)
        return false;
    const float before = *least;
    float inside[3];
    frame_weights(frame, position, inside);
    bool is_inside = frame->area > 0;
    for (uint32_t k = 0; k < 3; k++) {
        if (frame->area > 0 && inside[(k + 2) % 3] >= 0)
            continue;
        is_inside = false;
        float3 edge = sub3(corners[(k + 1) % 3], corners[k]);
        float along = dot3(sub3(position, corners[k]), edge) / (squared3(edge) + 1e-30f);
        along = MIN(MAX(along, 0.0f), 1.0f);
        float squared = squared3(sub3(position, add_scaled3(corners[k], edge, along)));
        if (squared < *least) {
            *least = squared;
            weights[k] = 1 - along;
            weights[(k + 1) % 3] = along;
            weights[(k + 2) % 3] = 0;
        }
    }
    float squared = is_inside ? squared3(sub3(position, blend3(corners[0], corners[1], corners[2], inside))) : INFINITY;
    if (squared < *least) {
        *least = squared;
        memcpy(weights, inside, sizeof inside);
    }
    return *least < before;
}

/* Replaces `home` if this face has a spot nearer than `least`, the squared distance. */
static void try_face(const Work *work, uint32_t face, float3 position, Home *home, float *least) {
    const Frame *frame = &work->frames[face];
    float height = dot3(sub3(position, frame->origin), frame->normal);
    if (height * height >= *least) /* most are ruled out before their corners are fetched */
        return;
    const float3 corners[3] = {corner_position(work, 3 * face), corner_position(work, 3 * face + 1),
                               corner_position(work, 3 * face + 2)};
    if (try_triangle(frame, corners, position, home->weights, least))
        home->face = face;
}

/* Sets the home's weights, and says whether the position lies over its face. */
static inline bool lies_over(const Work *work, float3 position, Home *home) {
    const Frame *frame = &work->frames[home->face];
    frame_weights(frame, position, home->weights);
    return smaller(home->weights[0], smaller(home->weights[1], home->weights[2])) >= 0 && frame->area > 0;
}

static void cross_edges(const Work *work, const float3 *position, Home *home) {
    uint32_t visited[LONGEST_WALK] = {home->face};
    int count = 1;
    while (count < LONGEST_WALK) {
        uint32_t lowest = home->weights[1] < home->weights[0];
        lowest = home->weights[2] < home->weights[lowest] ? 2 : lowest;
        uint32_t twin = work->corners[next_corner(3 * home->face + lowest)].twin;
        if (twin == NONE || (count > 1 && twin / 3 == visited[count - 2]))
            break;
        home->face = visited[count++] = twin / 3;
        if (lies_over(work, *position, home))
            return;
    }
    float least = INFINITY;
    for (int i = 0; i < count; i++)
        try_face(work, visited[i], *position, home, &least);
}

/* Crosses edges from the home's face toward the position until it lies over a face. That keeps a sample on its own side
 * of a thin wall. */
static inline void walk(const Work *work, const float3 *position, Home *home) {
    if (!lies_over(work, *position, home))
        cross_edges(work, position, home);
}

/* Tries the faces around the home's corners, for as long as that brings it nearer. */
static void search_around(const Work *work, float3 position, Home *home) {
    float least = squared_distance(work, home, position);
    for (uint32_t face = NONE, step = 0; face != home->face && step < LONGEST_WALK; step++) {
        face = home->face;
        for (uint32_t k = 0; k < 3; k++) {
            const Point *point = &work->points[work->corners[3 * face + k].point];
            uint32_t at = point->first_corner;
            for (uint32_t count = 0; at != NONE && count < HUB_FACES; at = work->corners[at].ring_next, count++)
                if (at / 3 != face)
                    try_face(work, at / 3, position, home, &least);
        }
    }
}

void work_settle_samples(Work *work) {
    for (uint32_t index = 0; index < work->sample_count; index++) {
        const Sample *sample = &work->samples[index];
        Home *home = &work->homes[index];
        if (home->face == NONE)
            continue;
        walk(work, &sample->position, home);
        /* Beside a hard edge, a position lies over the faces of both sides. */
        if (dot3(corner_normal(work, 3 * home->face), sample->normal) < 0.3f)
            search_around(work, sample->position, home);
    }
}

static float rod_distance(const Rod *rod, float3 position) {
    float3 offset = sub3(position, rod->start);
    float share = dot3(offset, rod->along) / (squared3(rod->along) + 1e-30f);
    return length3(add_scaled3(offset, rod->along, -MIN(MAX(share, 0.0f), 1.0f))) - rod->radius;
}

/* Along the longest edge. */
static Rod rod_around(const Work *work, const Spot *spots, uint32_t count) {
    Rod rod = {.start = corner_position(work, 3 * spots[0].index)};
    for (uint32_t i = 0; i < 3 * count; i++) {
        uint32_t corner = 3 * spots[i / 3].index + i % 3;
        float3 edge = sub3(corner_position(work, next_corner(corner)), corner_position(work, corner));
        rod = squared3(edge) > squared3(rod.along) ? (Rod){corner_position(work, corner), edge} : rod;
    }
    float radius = 0;
    for (uint32_t i = 0; i < 3 * count; i++)
        radius = fmaxf(radius, rod_distance(&rod, corner_position(work, 3 * spots[i / 3].index + i % 3)));
    rod.radius = radius;
    return rod;
}

static tuss_result index_faces(const Work *work, FaceIndex *index) {
    TRY(SCRATCH_NEW(work->scratch, index->spots, work->face_count));
    TRY(SCRATCH_NEW(work->scratch, index->boxes, DIVIDE_UP(work->face_count, BUNCH_FACES)));
    for (uint32_t face = 0; face < work->face_count; face++)
        index->spots[face] = spot_of_triangle(face, corner_position(work, 3 * face),
                                              corner_position(work, 3 * face + 1), corner_position(work, 3 * face + 2));
    split_spots(index->spots, work->face_count, BUNCH_FACES, 0);
    for (uint32_t i = 0; i < work->face_count; i++) {
        Box *box = &index->boxes[i / BUNCH_FACES];
        *box = i % BUNCH_FACES == 0 ? EMPTY_BOX : *box;
        for (uint32_t k = 0; k < 3; k++)
            box_add(box, corner_position(work, 3 * index->spots[i].index + k));
    }
    index->rods = NULL;
    if (work->has_hubs)
        TRY(SCRATCH_NEW(work->scratch, index->rods, DIVIDE_UP(work->face_count, BUNCH_FACES)));
    for (uint32_t first = 0; index->rods && first < work->face_count; first += BUNCH_FACES)
        index->rods[first / BUNCH_FACES] =
            rod_around(work, index->spots + first, MIN(work->face_count - first, BUNCH_FACES));
    return TUSS_OK;
}

static void search_bunch(const Work *work, const FaceIndex *index, uint32_t bunch, float3 position, Home *home,
                         float *least) {
    if (squared3(sub3(position, box_clamp(index->boxes[bunch], position))) >= *least ||
        (index->rods && rod_distance(&index->rods[bunch], position) >= sqrtf(*least)))
        return;
    for (uint32_t i = bunch * BUNCH_FACES; i < MIN((bunch + 1) * BUNCH_FACES, work->face_count); i++)
        try_face(work, index->spots[i].index, position, home, least);
}

static void search_faces(const Work *work, const FaceIndex *index, float3 position, Home *home, float *least) {
    uint32_t count = DIVIDE_UP(work->face_count, BUNCH_FACES);
    if (index->rods) { /* the nearest rod goes first, and rules out most others */
        uint32_t nearest = 0;
        float shortest = INFINITY;
        for (uint32_t bunch = 0; bunch < count; bunch++) {
            float distance = rod_distance(&index->rods[bunch], position) + index->rods[bunch].radius;
            nearest = distance < shortest ? bunch : nearest;
            shortest = MIN(shortest, distance);
        }
        search_bunch(work, index, nearest, position, home, least);
    }
    for (uint32_t bunch = 0; bunch < count; bunch++)
        search_bunch(work, index, bunch, position, home, least);
}

/* Raises `greatest` to the position's squared distance from the faces. A walk may stop short of the nearest face, so
 * all are searched before a distance counts. */
static void measure_from(const Work *work, const FaceIndex *index, float3 position, Home *home, float *greatest) {
    float squared = squared_distance(work, home, position);
    if (squared > *greatest)
        search_faces(work, index, position, home, &squared);
    *greatest = MAX(*greatest, squared);
}

/* Samples lie inside triangles, and so miss a lost tip. The points of the level before show that. */
static tuss_result measure_from_before(Work *work, const Work *before, float *greatest) {
    FaceIndex index;
    TRY(index_faces(work, &index));
    uint32_t last_face = 0; /* neighbours in the list lie close, which makes it a good first guess */
    for (uint32_t sample = 0; sample < work->sample_count; sample++) {
        float3 position = work->samples[sample].position;
        Home *home = &work->homes[sample];
        if (home->face == NONE) {
            home->face = last_face;
            walk(work, &position, home);
            float squared = squared_distance(work, home, position);
            search_faces(work, &index, position, home, &squared);
        }
        measure_from(work, &index, position, home, greatest);
        last_face = home->face;
    }
    for (const Point *point = before->points; point < before->points + before->point_count; point++) {
        uint32_t face = work->successors[point->first_corner / 3];
        Home home = {face == NONE ? last_face : face};
        walk(work, &point->position, &home);
        measure_from(work, &index, point->position, &home, greatest);
        last_face = home.face;
    }
    return TUSS_OK;
}

/* A face may span a hollow, and a point may stand out, while every sample is near some other face. */
static tuss_result measure_to_before(const Work *work, const Work *before, float *greatest) {
    const float thirds[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3};
    FaceIndex index;
    TRY(index_faces(before, &index));
    for (uint32_t first = 0; first < 3 * work->face_count; first += 3) {
        float3 center = blend3(corner_position(work, first), corner_position(work, first + 1),
                               corner_position(work, first + 2), thirds);
        uint32_t start = first; /* a hub's first face may be any number of steps away */
        while (start < first + 2 && work->points[work->corners[start].point].is_hub)
            start++;
        Home home = {before->points[work->corners[start].point].first_corner / 3};
        walk(before, &center, &home);
        measure_from(before, &index, center, &home, greatest);
    }
    for (uint32_t point = 0; point < work->point_count; point++) {
        if (work->points[point].first_corner == NONE || !work->points[point].has_moved)
            continue;
        Home home = {before->points[point].first_corner / 3};
        walk(before, &work->points[point].position, &home);
        measure_from(before, &index, work->points[point].position, &home, greatest);
    }
    return TUSS_OK;
}

tuss_result work_find_deviation(Work *work, const Work *before, float known, float *deviation) {
    float greatest = known * known;
    TRY(measure_from_before(work, before, &greatest));
    TRY(measure_to_before(work, before, &greatest));
    *deviation = sqrtf(greatest);
    return TUSS_OK;
}

void work_sort_samples(Work *work) {
    uint32_t *starts = work->face_starts;
    memset(starts, 0, (work->face_count + 2) * sizeof *starts);
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        if (work->homes[sample].face != NONE)
            starts[work->homes[sample].face + 2]++;
    for (uint32_t face = 0; face < work->face_count; face++)
        starts[face + 2] += starts[face + 1];
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        if (work->homes[sample].face != NONE)
            work->face_samples[starts[work->homes[sample].face + 1]++] = sample;
}

void work_measure(Work *work, Loss *loss) {
    for (uint32_t index = 0; index < work->sample_count; index++) {
        Sample *sample = &work->samples[index];
        const Home *home = &work->homes[index];
        const Frame *frame = &work->frames[home->face];
        float squared = squared_distance(work, home, sample->position);
        float height = dot3(sub3(sample->position, frame->origin), frame->normal);
        /* It lies beside its face more than above it. */
        bool is_uncovered = squared > 2 * height * height + 1e-4f * work->length * work->length;
        float turn = length3(sub3(unit3(home_normal(work, home)), sample->normal));
        float distortion = turn + (is_uncovered ? UNCOVERED_DISTORTION : 0);
        loss->area += sample->weight;
        loss->distance += sample->weight * sqrtf(squared);
        loss->distortion += sample->weight * (distortion - sample->distortion);
        sample->distortion = distortion;
    }
}

tuss_result work_measure_parts(const Work *work, Loss *loss) {
    double area = 0;
    for (uint32_t face = 0; face < work->face_count; face++)
        area += work->frames[face].area;
    if (work->model->part_count == 1 || area == 0 || loss->area == 0)
        return TUSS_OK;
    double *gains; /* each part's share of the faces, less its share of the samples */
    TRY(SCRATCH_NEW(work->scratch, gains, work->model->part_count));
    for (uint32_t face = 0; face < work->face_count; face++)
        gains[face_part(work, face)] += work->frames[face].area / area;
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        gains[work->samples[sample].part] -= work->samples[sample].weight / loss->area;
    for (uint32_t part = 0; part < work->model->part_count; part++)
        loss->repainted += MAX(gains[part], 0) * loss->area;
    return TUSS_OK;
}

/* Picks at even steps of weight, so that every mean is kept. The farthest stays too, and with it the deviation. */
static void thin_samples(const Work *work, uint32_t face, uint32_t most, Surface *surface) {
    const uint32_t *numbers = work->face_samples + work->face_starts[face];
    uint32_t count = work->face_starts[face + 1] - work->face_starts[face];
    if (count <= most) {
        for (uint32_t i = 0; i < count; i++)
            surface->samples.data[surface->samples.count++] = work->samples[numbers[i]];
        return;
    }
    float total = 0;
    float greatest = -1;
    uint32_t farthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        float squared = squared_distance(work, &work->homes[numbers[i]], work->samples[numbers[i]].position);
        farthest = squared > greatest ? i : farthest;
        greatest = MAX(greatest, squared);
        total += work->samples[numbers[i]].weight;
    }
    surface->samples.data[surface->samples.count++] = work->samples[numbers[farthest]];
    float share = (total - work->samples[numbers[farthest]].weight) / (float)(most - 1);
    float passed = 0;
    for (uint32_t i = 0, picked = 0; i < count; i++) {
        Sample sample = work->samples[numbers[i]];
        passed += i == farthest ? 0 : sample.weight;
        uint32_t before = picked;
        while (picked < most - 1 && passed > ((float)picked + 0.5f) * share)
            picked++;
        sample.weight = (float)(picked - before) * share;
        if (picked > before)
            surface->samples.data[surface->samples.count++] = sample;
    }
}

tuss_result work_close_samples(Work *work, uint32_t per_face, Surface *surface) {
    work_sort_samples(work);
    TRY(ARRAY_RESERVE(work->scratch->host, surface->samples,
                      MIN(work->sample_count, (size_t)per_face * work->face_count)));
    TRY(ARRAY_RESERVE(work->scratch->host, surface->sample_starts, (size_t)work->face_count + 1));
    for (uint32_t face = 0; face <= work->face_count; face++) {
        surface->sample_starts.data[surface->sample_starts.count++] = (uint32_t)surface->samples.count;
        if (face < work->face_count)
            thin_samples(work, face, per_face, surface);
    }
    return TUSS_OK;
}
