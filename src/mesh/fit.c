/* Fits a surface to the source's samples by Gauss-Newton steps, in the spirit of Hoppe et al., "Mesh Optimization",
 * 1993. Points slide to where normals interpolate best. Each round reads the samples once, into sums for each face,
 * and then relaxes one point after another against those sums. */
#include "mesh/quadric.h"
#include "mesh/tuning.h"
#include "mesh/work.h"

#include <string.h>

/* Sums over a face's samples, each weighted by its barycentric weight for one corner or for two. The rows have four
 * numbers, so that each takes one instruction. */
typedef struct Moments {
    float normal_mass[3][4];
    float height_mass[3][4];
    float4 miss[3];      /* the sample's normal less the face's, and in w how far the sample lies above the face */
    float3 gradients[3]; /* of the normal's x, y and z */
    float bending[6];    /* the sum of their outer products: xx, xy, xz, yy, yz and zz */
} Moments;

enum { CHUNK = 64 };

/* Samples on their way into the sums. They go through each stage together, so that none waits for its roots. */
typedef struct Chunk {
    float3 normals[CHUNK]; /* the face's */
    float4 misses[CHUNK];
    float scales[CHUNK];
} Chunk;

static inline void add_row(float *restrict row, float4 values, float factor) {
    row[0] += values.x * factor;
    row[1] += values.y * factor;
    row[2] += values.z * factor;
    row[3] += values.w * factor;
}

static void add_samples(const Work *work, const Sample *samples, const Home *homes, size_t count,
                        Moments *restrict moments) {
    Chunk chunk;
    for (size_t i = 0; i < count; i++) {
        chunk.normals[i] = homes[i].face == NONE ? samples[i].normal : home_normal(work, &homes[i]);
        chunk.scales[i] = squared3(chunk.normals[i]);
    }
    for (size_t i = 0; i < count; i++)
        chunk.scales[i] = sqrtf(chunk.scales[i]);
    for (size_t i = 0; i < count; i++) {
        float3 miss = sub3(scale3(samples[i].normal, chunk.scales[i]), chunk.normals[i]);
        chunk.misses[i] = extend(miss, 0);
        chunk.scales[i] = squared3(miss);
    }
    /* With this weight, least squares tend to the least mean angle, which outliers do not drag about. */
    for (size_t i = 0; i < count; i++)
        chunk.scales[i] = 1 / sqrtf(1 + chunk.scales[i] * (1 / (OUTLIER_TURN * OUTLIER_TURN)));
    for (size_t i = 0; i < count; i++) {
        if (homes[i].face == NONE)
            continue;
        const Frame *frame = &work->frames[homes[i].face];
        Moments *face = &moments[homes[i].face];
        float4 weights = make4(homes[i].weights[0], homes[i].weights[1], homes[i].weights[2], 0);
        float4 miss = scale4(chunk.misses[i], chunk.scales[i]);
        miss.w = dot3(sub3(samples[i].position, frame->origin), frame->normal);
        float4 for_normal = scale4(weights, chunk.scales[i]);
        for (int k = 0; k < 3; k++) {
            float weight = samples[i].weight * homes[i].weights[k];
            face->miss[k] = add4(face->miss[k], scale4(miss, weight));
            add_row(face->normal_mass[k], for_normal, weight);
            add_row(face->height_mass[k], weights, weight);
        }
    }
}

static inline void add_outer_product(float sums[6], float3 a, float weight) {
    float3 scaled = scale3(a, weight);
    sums[0] += scaled.x * a.x;
    sums[1] += scaled.x * a.y;
    sums[2] += scaled.x * a.z;
    sums[3] += scaled.y * a.y;
    sums[4] += scaled.y * a.z;
    sums[5] += scaled.z * a.z;
}

static void gather_moments(const Work *work, Moments *moments) {
    for (uint32_t face = 0; face < work->face_count; face++) {
        const Frame *frame = &work->frames[face];
        Moments *own = &moments[face];
        *own = (Moments){0};
        frame_gradients(frame, corner_normal(work, 3 * face), corner_normal(work, 3 * face + 1),
                        corner_normal(work, 3 * face + 2), own->gradients);
        for (int k = 0; k < 3; k++) {
            add_outer_product(own->bending, own->gradients[k], 1);
            /* The face as it is counts as a little evidence too, which steadies it where samples are few. */
            own->normal_mass[k][k] = own->height_mass[k][k] = FIT_INERTIA * frame->area;
        }
    }
    for (uint32_t first = 0; first < work->sample_count; first += CHUNK)
        add_samples(work, work->samples + first, work->homes + first, MIN(work->sample_count - first, CHUNK), moments);
}

/* Points on borders, seams and hard edges stay where the quadrics put them. */
static bool is_movable(const Work *work, const Point *point) {
    for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next) {
        const Corner *corner = &work->corners[at];
        if (corner->twin == NONE || corner->wedge != work->corners[point->first_corner].wedge ||
            dot3(work->frames[at / 3].normal, work->frames[corner->twin / 3].normal) < KNIFE_EDGE_COSINE)
            return false;
    }
    return true;
}

/* Sums over the faces around a point. */
typedef struct Ring {
    float planes[6], bending[6];
    float3 lift, pull; /* where the heights and the normals would have the point go */
    float3 gradients[3];
    float3 normal_miss;
    float mass;
} Ring;

static inline void add_corner(Ring *ring, const Moments *face, uint32_t k, float3 normal) {
    float mass = face->normal_mass[k][k];
    float3 miss = xyz(face->miss[k]);
    add_outer_product(ring->planes, normal, face->height_mass[k][k]);
    for (int i = 0; i < 6; i++)
        ring->bending[i] += mass * face->bending[i];
    ring->lift = add_scaled3(ring->lift, normal, face->miss[k].w);
    ring->pull = add3(ring->pull, blend3(face->gradients[0], face->gradients[1], face->gradients[2],
                                         (float[]){miss.x, miss.y, miss.z}));
    for (int axis = 0; axis < 3; axis++)
        ring->gradients[axis] = add_scaled3(ring->gradients[axis], face->gradients[axis], mass);
    ring->normal_miss = add3(ring->normal_miss, miss);
    ring->mass += mass;
}

/* What a step costs, less a constant, if the point's normal then takes its best value too. */
static Quadric ring_quadric(const Ring *ring, double weight) {
    Quadric quadric = {.xx = ring->planes[0] + weight * ring->bending[0],
                       .xy = ring->planes[1] + weight * ring->bending[1],
                       .xz = ring->planes[2] + weight * ring->bending[2],
                       .yy = ring->planes[3] + weight * ring->bending[3],
                       .yz = ring->planes[4] + weight * ring->bending[4],
                       .zz = ring->planes[5] + weight * ring->bending[5],
                       .xw = weight * ring->pull.x - ring->lift.x,
                       .yw = weight * ring->pull.y - ring->lift.y,
                       .zw = weight * ring->pull.z - ring->lift.z};
    const float misses[3] = {ring->normal_miss.x, ring->normal_miss.y, ring->normal_miss.z};
    for (int axis = 0; ring->mass > 0 && axis < 3; axis++) {
        float3 sum = ring->gradients[axis];
        quadric_add_square(&quadric, (Linear){sum.x, sum.y, sum.z, misses[axis]}, -weight / ring->mass);
    }
    return quadric;
}

static float3 best_step(const Work *work, const Moments *moments, const Point *point) {
    Ring ring = {0};
    float nearest = INFINITY;
    float3 up = {0};
    for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next) {
        add_corner(&ring, &moments[at / 3], at % 3, work->frames[at / 3].normal);
        nearest = MIN(nearest, squared3(sub3(corner_position(work, next_corner(at)), point->position)));
        up = add_scaled3(up, work->frames[at / 3].normal, work->frames[at / 3].area);
    }
    double length = FIT_NORMAL_WEIGHT * work->normal_length;
    Quadric quadric = ring_quadric(&ring, length * length);
    float3 step = quadric_step(&quadric, make3(0, 0, 0), FIT_STIFFNESS, FIT_REACH * sqrtf(nearest));
    /* Paint would slide along with the point. */
    bool is_painted = wedge_is_painted(work, work->corners[point->first_corner].wedge);
    return is_painted ? scale3(unit3(up), dot3(step, unit3(up))) : step;
}

static bool ring_folds(const Work *work, const Point *point, float3 position) {
    for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next) {
        uint32_t next = next_corner(at);
        uint32_t previous = previous_corner(at);
        float3 after = triangle_cross(position, corner_position(work, next), corner_position(work, previous));
        float3 shading = add3(corner_normal(work, at), add3(corner_normal(work, next), corner_normal(work, previous)));
        if (face_folds(work->frames[at / 3].normal, after, shading))
            return true;
    }
    return false;
}

/* Takes out of a face's sums what one corner's change of normal and of height has made good. */
static void discount(Moments *face, uint32_t k, float3 normal_change, float height_change) {
    for (int j = 0; j < 3; j++) {
        face->miss[j] = sub4(face->miss[j], extend(scale3(normal_change, face->normal_mass[k][j]),
                                                   height_change * face->height_mass[k][j]));
    }
}

static void move_point(Work *work, Moments *moments, Point *point) {
    float3 position = work_confine(work, add3(point->position, best_step(work, moments, point)));
    float3 step = sub3(position, point->position);
    if (squared3(step) < 1e-8f * work->length * work->length || ring_folds(work, point, position))
        return;
    point->position = position;
    point->has_moved = true;
    for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next) {
        Moments *face = &moments[at / 3];
        float3 dragged = scale3(gradients_times(face->gradients, step), -1);
        discount(face, at % 3, dragged, dot3(work->frames[at / 3].normal, step));
    }
}

/* `first` is the wedge's first corner in its ring. */
static void turn_normal(Work *work, Moments *moments, uint32_t first) {
    uint32_t index = work->corners[first].wedge;
    float3 miss = {0};
    float mass = 0;
    for (uint32_t at = first; at != NONE; at = work->corners[at].ring_next)
        if (work->corners[at].wedge == index) {
            miss = add3(miss, xyz(moments[at / 3].miss[at % 3]));
            mass += moments[at / 3].normal_mass[at % 3][at % 3];
        }
    Wedge *wedge = &work->wedges[index];
    float3 normal = mass > 1e-30f ? unit3(add_scaled3(wedge->normal, miss, 1 / mass)) : wedge->normal;
    float3 change = sub3(normal, wedge->normal);
    if (squared3(normal) == 0 || squared3(change) < 1e-8f)
        return;
    wedge->normal = normal;
    wedge->has_changed = true;
    for (uint32_t at = first; at != NONE; at = work->corners[at].ring_next)
        if (work->corners[at].wedge == index)
            discount(&moments[at / 3], at % 3, change, 0);
}

/* `turned_in` holds for each wedge the last sweep that turned it. */
static void relax(Work *work, Moments *moments, uint32_t *turned_in, uint32_t sweep) {
    for (Point *point = work->points; point < work->points + work->point_count; point++) {
        if (point->is_locked || point->first_corner == NONE)
            continue;
        if (!work->model->motion && is_movable(work, point))
            move_point(work, moments, point);
        for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next)
            if (turned_in[work->corners[at].wedge] != sweep) {
                turned_in[work->corners[at].wedge] = sweep;
                turn_normal(work, moments, at);
            }
    }
}

tuss_result work_fit(Work *work, int rounds) {
    Moments *moments;
    uint32_t *turned_in;
    TRY(SCRATCH_NEW(work->scratch, moments, work->face_count));
    TRY(SCRATCH_NEW(work->scratch, turned_in, work->wedge_count));
    uint32_t sweep = 0;
    for (int round = 0; round < rounds; round++) {
        gather_moments(work, moments);
        for (int i = 0; i < FIT_SWEEPS; i++)
            relax(work, moments, turned_in, ++sweep);
        work_update_frames(work);
        work_settle_samples(work);
    }
    return TUSS_OK;
}
