/* Fits a surface to the source's samples by Gauss-Newton steps, in the spirit of Hoppe et al., "Mesh Optimization",
 * 1993. Points slide to where normals interpolate best. Each round reads the samples once, into sums for each face,
 * and then relaxes one point after another against those sums. */
#include "mesh/quadric.h"
#include "mesh/tuning.h"
#include "mesh/work.h"

#include <string.h>

/* Sums over a face's samples, each weighted by its barycentric weight for one corner or for two. */
typedef struct Moments {
    float normal_mass[3][3];
    float height_mass[3][3];
    float3 normal_miss[3]; /* the sample's normal less the face's */
    float height_miss[3];  /* how far the sample lies above the face */
    float3 gradients[3];   /* of the normal's x, y and z */
} Moments;

static void add_sample(const Work *work, const Sample *sample, const Home *home, Moments *moments) {
    const Frame *frame = &work->frames[home->face];
    float3 normal = home_normal(work, home);
    float3 miss = sub3(scale3(sample->normal, length3(normal)), normal);
    float height = dot3(sub3(sample->position, frame->origin), frame->normal);
    /* With this weight, least squares tend to the least mean angle, which outliers do not drag about. */
    float normal_weight = sample->weight / sqrtf(1 + squared3(miss) * (1 / (OUTLIER_TURN * OUTLIER_TURN)));
    for (int i = 0; i < 3; i++) {
        float for_normal = normal_weight * home->weights[i];
        float for_height = sample->weight * home->weights[i];
        moments->normal_miss[i] = add_scaled3(moments->normal_miss[i], miss, for_normal);
        moments->height_miss[i] += for_height * height;
        for (int j = 0; j < 3; j++) {
            moments->normal_mass[i][j] += for_normal * home->weights[j];
            moments->height_mass[i][j] += for_height * home->weights[j];
        }
    }
}

static void gather_moments(const Work *work, Moments *moments) {
    for (uint32_t face = 0; face < work->face_count; face++) {
        const Frame *frame = &work->frames[face];
        float3 a = corner_normal(work, 3 * face);
        float3 b = corner_normal(work, 3 * face + 1);
        float3 c = corner_normal(work, 3 * face + 2);
        moments[face] =
            (Moments){.gradients = {frame_gradient(frame, a.x, b.x, c.x), frame_gradient(frame, a.y, b.y, c.y),
                                    frame_gradient(frame, a.z, b.z, c.z)}};
        /* The face as it is counts as a little evidence too, which steadies it where samples are few. */
        for (int k = 0; k < 3; k++)
            moments[face].normal_mass[k][k] = moments[face].height_mass[k][k] = FIT_INERTIA * frame->area;
    }
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        if (work->homes[sample].face != NONE)
            add_sample(work, &work->samples[sample], &work->homes[sample], &moments[work->homes[sample].face]);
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

/* Adds mass * (miss / mass - gradient . step)^2, less its constant. */
static void add_residual(Quadric *quadric, float3 gradient, float mass, float miss, double weight) {
    quadric_add_square(quadric, (Linear){gradient.x, gradient.y, gradient.z, 0}, weight * mass);
    quadric->xw -= weight * miss * gradient.x;
    quadric->yw -= weight * miss * gradient.y;
    quadric->zw -= weight * miss * gradient.z;
}

/* The best step for a point whose normal then takes its best value too. */
static float3 best_step(const Work *work, const Moments *moments, const Point *point) {
    double weight = FIT_NORMAL_WEIGHT * work->normal_length * FIT_NORMAL_WEIGHT * work->normal_length;
    Quadric quadric = {0};
    Linear sums[3] = {0};
    double mass = 0;
    float nearest = INFINITY;
    float3 up = {0};
    for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next) {
        const Moments *face = &moments[at / 3];
        uint32_t k = at % 3;
        const float misses[3] = {face->normal_miss[k].x, face->normal_miss[k].y, face->normal_miss[k].z};
        add_residual(&quadric, work->frames[at / 3].normal, face->height_mass[k][k], face->height_miss[k], 1);
        for (int axis = 0; axis < 3; axis++) {
            float3 gradient = face->gradients[axis];
            add_residual(&quadric, gradient, face->normal_mass[k][k], -misses[axis], weight);
            linear_add(&sums[axis], (Linear){gradient.x, gradient.y, gradient.z, 0}, face->normal_mass[k][k]);
            sums[axis].w += misses[axis];
        }
        mass += face->normal_mass[k][k];
        nearest = MIN(nearest, squared3(sub3(corner_position(work, next_corner(at)), point->position)));
        up = add_scaled3(up, work->frames[at / 3].normal, work->frames[at / 3].area);
    }
    for (int axis = 0; mass > 0 && axis < 3; axis++)
        quadric_add_square(&quadric, sums[axis], -weight / mass);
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
        face->normal_miss[j] = add_scaled3(face->normal_miss[j], normal_change, -face->normal_mass[k][j]);
        face->height_miss[j] -= height_change * face->height_mass[k][j];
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
        float3 dragged =
            make3(-dot3(face->gradients[0], step), -dot3(face->gradients[1], step), -dot3(face->gradients[2], step));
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
            miss = add3(miss, moments[at / 3].normal_miss[at % 3]);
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
