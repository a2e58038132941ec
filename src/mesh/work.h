/* A surface opened up for editing, in unit space, and the stages that make it coarser. */
#ifndef MESH_WORK_H
#define MESH_WORK_H

#include "mesh/reduce.h"
#include "mesh/scratch.h"

/* Paint is what is interpolated besides the normal: both UV sets, and then the colour. */
enum { PAINT_COLOR = 4, PAINT_CHANNELS = 8 };

typedef struct Point {
    float3 position;
    uint32_t vertex;       /* one of the surface's that lay here */
    uint32_t first_corner; /* of the ring of faces around it, or NONE */
    bool is_locked;        /* another group or part shares it, or it is a hub; neither it nor its wedges may change */
    bool is_hub;
    bool has_moved;
} Point;

/* One set of attributes at a point, numbered like the surface's vertices. A seam or a hard edge has one a side. */
typedef struct Wedge {
    float3 normal;
    float paint[PAINT_CHANNELS];
    uint32_t point;
    bool has_changed;
} Wedge;

/* Corner k of face f has the number 3 f + k. Its edge runs to the face's next corner. */
typedef struct Corner {
    uint32_t point;
    uint32_t wedge;
    uint32_t twin;      /* the corner whose edge runs the other way, or NONE on a border */
    uint32_t ring_next; /* the next corner at the same point, or NONE */
} Corner;

/* A position p has the barycentric weights (p - origin) . toward[i] for corners 1 and 2. */
typedef struct Frame {
    float3 origin;
    float3 toward[2];
    float3 normal; /* 0, like `toward`, if the face has no area */
    float area;
} Frame;

/* The spot of the faces that is nearest to a sample. */
typedef struct Home {
    uint32_t face; /* NONE once the piece that it lay on has vanished */
    float weights[3];
} Home;

typedef struct Work {
    Scratch *scratch;
    const Model *model;
    const Surface *surface; /* what it was opened from */
    float length;           /* of a typical edge */
    float normal_length;    /* the distance that a turn of the normal by one radian is weighed against */

    Point *points;
    Wedge *wedges;
    Corner *corners;
    Frame *frames; /* one a face */
    uint32_t point_count, wedge_count, face_count;
    bool has_hubs;

    Sample *samples;
    Home *homes; /* one a sample */
    uint32_t sample_count;
    uint32_t *face_samples; /* the samples' numbers, by face, as of work_sort_samples */
    uint32_t *face_starts;  /* where each face's run of those starts, and one for the end */

    uint32_t *successors; /* for each face from before the collapses, one that is near it now, or NONE */
} Work;

/* ---- work.c ---- */

/* `locks` has a value for each point of the model, or is NULL. */
tuss_result work_open(Work *work, const bool *locks);

/* The copy has only points, corners and frames. */
tuss_result work_copy_shape(const Work *work, Work *copy);

/* Finds the rings, twins and frames from the corners' points. */
void work_link(Work *work);
void work_update_frames(Work *work);
Frame frame_make(float3 a, float3 b, float3 c);

/* Brings a position back into the model's bounds. */
float3 work_confine(const Work *work, float3 position);

/* Whether two wedges differ in more than their normals. */
bool work_paint_differs(const Work *work, uint32_t a, uint32_t b);

/* Writes vertices and triangles to a zeroed surface, face by face. */
tuss_result work_close(const Work *work, Surface *surface);

/* ---- collapse.c ---- */

typedef struct Collapsed {
    float cost;  /* the highest that was paid */
    float drift; /* how far outlines, seams and paint slid along the surface, which no sample shows */
} Collapsed;

/* Collapses the cheapest edges until at most `target` faces are left, or the next would cost more than `cost_limit`.
 * One face at least stays. Each sample is left with a face near its old one. */
tuss_result work_collapse(Work *work, uint32_t target, float cost_limit, Collapsed *collapsed);

/* ---- fit.c and flip.c ---- */

/* These fit the samples better: one by flipping edges, the other by moving points and turning normals. The samples are
 * settled before and after. */
tuss_result work_flip_edges(Work *work);
tuss_result work_fit(Work *work, int rounds);

/* ---- samples.c ---- */

/* If the triangle has a spot nearer than `least`, a squared distance, it sets that and the spot's weights. */
bool try_triangle(const Frame *frame, const float3 corners[3], float3 position, float weights[3], float *least);

/* Takes over the surface's samples, or spreads the first ones over it. */
tuss_result work_open_samples(Work *work);

/* Walks each sample from its face to its home. */
void work_settle_samples(Work *work);

/* Gives a home to the samples that have none, and finds how far the faces are from the samples and from the shape
 * `before` the collapses. The result is at least `known`. */
tuss_result work_find_deviation(Work *work, const Work *before, float known, float *deviation);

void work_sort_samples(Work *work);

/* Adds up the loss's integrals, and notes each sample's new distortion. */
void work_measure(Work *work, Loss *loss);

/* After work_measure, finds how much of the area has passed from some parts to others. */
tuss_result work_measure_parts(const Work *work, Loss *loss);

/* Gives the surface up to `per_face` samples for each face, which stand for all. */
tuss_result work_close_samples(Work *work, uint32_t per_face, Surface *surface);

/* ---- motion.c ---- */

/* Where one of the model's poses puts an anchor. */
float3 work_posed_anchor(const Work *work, uint32_t pose, uint32_t anchor);
float3 work_posed_sample(const Work *work, uint32_t pose, const Sample *sample);

/* Raises `deviation` to the greatest that work_find_deviation finds in any pose. */
tuss_result work_find_deviation_in_motion(const Work *work, const Work *before, float *deviation);

/* ---- */

static inline uint32_t point_anchor(const Work *work, const Point *point) {
    return work->surface->vertices.data[point->vertex].anchorage.anchor;
}

static inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline float3 corner_position(const Work *work, uint32_t corner) {
    return work->points[work->corners[corner].point].position;
}

static inline float3 corner_normal(const Work *work, uint32_t corner) {
    return work->wedges[work->corners[corner].wedge].normal;
}

static inline uint32_t face_part(const Work *work, uint32_t face) {
    return work->surface->vertices.data[work->corners[3 * face].wedge].part;
}

static inline bool wedge_is_painted(const Work *work, uint32_t wedge) {
    return work->model->parts[work->surface->vertices.data[wedge].part].is_rich;
}

/* They are negative beyond the face's edges. */
static inline void frame_weights(const Frame *frame, float3 position, float weights[3]) {
    float3 offset = sub3(position, frame->origin);
    weights[1] = dot3(offset, frame->toward[0]);
    weights[2] = dot3(offset, frame->toward[1]);
    weights[0] = 1 - weights[1] - weights[2];
}

/* The slope along the face of what has these values at its corners. */
static inline float3 frame_gradient(const Frame *frame, float a, float b, float c) {
    return add_scaled3(scale3(frame->toward[0], b - a), frame->toward[1], c - a);
}

/* The same for the x, y and z of three vectors. */
static inline void frame_gradients(const Frame *frame, float3 a, float3 b, float3 c, float3 gradients[3]) {
    gradients[0] = frame_gradient(frame, a.x, b.x, c.x);
    gradients[1] = frame_gradient(frame, a.y, b.y, c.y);
    gradients[2] = frame_gradient(frame, a.z, b.z, c.z);
}

static inline float3 gradients_times(const float3 gradients[3], float3 step) {
    return make3(dot3(gradients[0], step), dot3(gradients[1], step), dot3(gradients[2], step));
}

static inline float3 blend3(float3 a, float3 b, float3 c, const float weights[3]) {
    return add_scaled3(add_scaled3(scale3(a, weights[0]), b, weights[1]), c, weights[2]);
}

/* As the rasteriser interpolates it, before it is scaled to unit length. */
static inline float3 home_normal(const Work *work, const Home *home) {
    uint32_t first = 3 * home->face;
    return blend3(corner_normal(work, first), corner_normal(work, first + 1), corner_normal(work, first + 2),
                  home->weights);
}

/* Whether the cosine between two vectors is surely above `least`, which is positive. It takes no root. */
static inline bool are_aligned(float3 a, float3 b, float least) {
    float product = dot3(a, b);
    return product * fabsf(product) > least * least * squared3(a) * squared3(b) + 1e-32f;
}

/* Whether a face whose cross product goes from `before` to `after` turns over, or comes to face away from the sum of
 * its corners' normals. */
static inline bool face_folds(float3 before, float3 after, float3 shading) {
    const float least_cosine = 0.25f;
    if (are_aligned(before, after, least_cosine) && are_aligned(after, shading, least_cosine))
        return false;
    before = unit3(before);
    after = unit3(after);
    shading = unit3(shading);
    float facing = dot3(after, shading);
    return (squared3(before) > 0 && dot3(before, after) < least_cosine) ||
           (facing < least_cosine && facing < dot3(before, shading) - 0.05f);
}

#endif
