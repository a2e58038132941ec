#include "mesh/metric.h"

#include "mesh/tuning.h"

#include <string.h>

static uint32_t family_of(const Metric *metric, uint32_t wedge) {
    while (metric->families[wedge].parent != wedge)
        wedge = metric->families[wedge].parent;
    return wedge;
}

uint32_t metric_resolve(const Metric *metric, uint32_t wedge) {
    const Work *work = metric->work;
    uint32_t family = family_of(metric, wedge);
    bool is_joined = work->wedges[family].has_changed || work->wedges[family].point != work->wedges[wedge].point;
    return is_joined ? family : wedge;
}

/* Facets that meet at a soft crease share a family, so that a finely faceted surface turns smooth as it shrinks. */
static void found_families(Metric *metric) {
    const Work *work = metric->work;
    memset(metric->first_families, 0xff, work->point_count * sizeof(uint32_t));
    for (uint32_t index = 0; index < work->wedge_count; index++) {
        const Wedge *wedge = &work->wedges[index];
        uint32_t *first = &metric->first_families[wedge->point];
        uint32_t kin = work->points[wedge->point].is_locked ? NONE : *first;
        while (kin != NONE && (dot3(wedge->normal, work->wedges[kin].normal) < SOFT_CREASE_COSINE ||
                               work_paint_differs(work, index, kin)))
            kin = metric->families[kin].next;
        metric->families[index].parent = kin == NONE ? index : kin;
        if (kin == NONE) {
            metric->families[index].next = *first;
            *first = index;
        }
        for (int channel = 0; metric->paints && channel < PAINT_CHANNELS; channel++)
            metric->paints[index].low[channel] = metric->paints[index].high[channel] = wedge->paint[channel];
    }
}

static Channel face_channel(const Frame *frame, const float values[3], double weight, Quadric *quadric) {
    Linear linear = linear_through(frame_gradient(frame, values[0], values[1], values[2]), frame->origin, values[0]);
    Channel channel = {.weight = weight};
    linear_add(&channel.sum, linear, weight);
    quadric_add_square(quadric, linear, weight);
    return channel;
}

static void add_channels(Channel *sums, const Channel *channels, int count) {
    for (int i = 0; i < count; i++) {
        linear_add(&sums[i].sum, channels[i].sum, 1);
        sums[i].weight += channels[i].weight;
    }
}

static void add_family(Family *sum, const Family *family) {
    quadric_add(&sum->quadric, &family->quadric);
    add_channels(sum->normal, family->normal, 3);
}

static void add_paint(FamilyPaint *sum, const FamilyPaint *paint) {
    quadric_add(&sum->quadric, &paint->quadric);
    add_channels(sum->channels, paint->channels, PAINT_CHANNELS);
    for (int channel = 0; channel < PAINT_CHANNELS; channel++) {
        sum->low[channel] = MIN(sum->low[channel], paint->low[channel]);
        sum->high[channel] = MAX(sum->high[channel], paint->high[channel]);
    }
    sum->area += paint->area;
}

static void add_face_shape(Metric *metric, uint32_t face) {
    const Work *work = metric->work;
    const Frame *frame = &work->frames[face];
    float3 a = corner_normal(work, 3 * face);
    float3 b = corner_normal(work, 3 * face + 1);
    float3 c = corner_normal(work, 3 * face + 2);
    const float values[3][3] = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
    double normal_length = NORMAL_WEIGHT * work->normal_length;
    Family sum = {0};
    quadric_add_square(&sum.quadric, linear_through(frame->normal, frame->origin, 0),
                       frame->area + LEAST_AREA * work->length * work->length);
    for (int axis = 0; axis < 3; axis++)
        sum.normal[axis] = face_channel(frame, values[axis], frame->area * normal_length * normal_length, &sum.quadric);
    for (uint32_t k = 0; k < 3; k++)
        add_family(&metric->families[family_of(metric, work->corners[3 * face + k].wedge)], &sum);
}

/* The squared length that one unit of a UV set covers on the face, which turns a change of UV into a distance. Where
 * a face shows a single texel it has no such length, and gets the limit. */
static double uv_weight(const Frame *frame, const float u[3], const float v[3]) {
    double squared = 0;
    for (int k = 0; k < 2; k++) {
        const float *values = k == 0 ? u : v;
        double length = distance3(frame_gradient(frame, values[0], values[1], values[2]), make3(0, 0, 0));
        squared += length * length / 2;
    }
    return 1 / MAX(squared, 1 / (double)(LONGEST_UV_UNIT * LONGEST_UV_UNIT));
}

static void add_face_paint(Metric *metric, uint32_t face) {
    const Work *work = metric->work;
    const Frame *frame = &work->frames[face];
    float values[PAINT_CHANNELS][3];
    for (uint32_t k = 0; k < 3; k++)
        for (int channel = 0; channel < PAINT_CHANNELS; channel++)
            values[channel][k] = work->wedges[work->corners[3 * face + k].wedge].paint[channel];
    double color_length = COLOR_WEIGHT * work->length;
    const double uv_weights[2] = {uv_weight(frame, values[0], values[1]), uv_weight(frame, values[2], values[3])};
    FamilyPaint sum = {.area = frame->area};
    for (int channel = 0; channel < PAINT_CHANNELS; channel++) {
        const float *three = values[channel];
        double weight = channel < PAINT_COLOR ? uv_weights[channel / 2] : color_length * color_length;
        sum.channels[channel] = face_channel(frame, three, frame->area * weight, &sum.quadric);
        sum.low[channel] = MIN(three[0], MIN(three[1], three[2]));
        sum.high[channel] = MAX(three[0], MAX(three[1], three[2]));
    }
    for (uint32_t k = 0; k < 3; k++)
        add_paint(&metric->paints[family_of(metric, work->corners[3 * face + k].wedge)], &sum);
}

static float outline_weight(const Work *work, uint32_t index) {
    const Corner *start = &work->corners[index];
    const Corner *end = &work->corners[next_corner(index)];
    if (start->twin == NONE)
        return work->points[start->point].is_locked && work->points[end->point].is_locked ? 0 : BORDER_WEIGHT;
    if (dot3(work->frames[index / 3].normal, work->frames[start->twin / 3].normal) < KNIFE_EDGE_COSINE)
        return SEAM_WEIGHT;
    uint32_t twin_start = work->corners[next_corner(start->twin)].wedge;
    uint32_t twin_end = work->corners[start->twin].wedge;
    bool is_seam = (start->wedge != twin_start && work_paint_differs(work, start->wedge, twin_start)) ||
                   (end->wedge != twin_end && work_paint_differs(work, end->wedge, twin_end));
    return is_seam ? SEAM_WEIGHT : 0;
}

static void add_outline(Metric *metric, uint32_t corner) {
    const Work *work = metric->work;
    double weight = outline_weight(work, corner);
    if (weight == 0)
        return;
    float3 start = corner_position(work, corner);
    float3 edge = sub3(corner_position(work, next_corner(corner)), start);
    Linear plane = linear_through(cross3(unit3(edge), work->frames[corner / 3].normal), start, 0);
    weight *= (length3(edge) + work->length) * work->length;
    const uint32_t ends[2] = {work->corners[corner].point, work->corners[next_corner(corner)].point};
    for (int k = 0; k < 2; k++) {
        quadric_add_square(&metric->outlines[ends[k]].quadric, plane, weight);
        metric->outlines[ends[k]].weight += weight;
    }
}

/* After Mohr and Gleicher, "Deformation Sensitive Decimation", 2003. */
static void add_face_poses(Metric *metric, uint32_t face) {
    const Work *work = metric->work;
    const Corner *corners = &work->corners[3 * face];
    uint32_t count = work->model->motion->pose_count;
    for (uint32_t pose = 0; pose < count; pose++) {
        float3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = work_posed_anchor(work, pose, point_anchor(work, &work->points[corners[k].point]));
        Frame frame = frame_make(at[0], at[1], at[2]);
        double weight = MOTION_WEIGHT * (frame.area + LEAST_AREA * work->length * work->length) / (double)count;
        for (int k = 0; k < 3; k++)
            quadric_add_square(&metric->posed[(size_t)corners[k].point * count + pose],
                               linear_through(frame.normal, frame.origin, 0), weight);
    }
}

tuss_result metric_create(Work *work, Metric *metric) {
    *metric = (Metric){.work = work};
    bool has_paint = false;
    for (uint32_t wedge = 0; wedge < work->wedge_count; wedge++)
        has_paint |= wedge_is_painted(work, wedge);
    if (has_paint)
        TRY(SCRATCH_NEW(work->scratch, metric->paints, work->wedge_count));
    TRY(SCRATCH_NEW(work->scratch, metric->families, work->wedge_count));
    TRY(SCRATCH_NEW(work->scratch, metric->outlines, work->point_count));
    TRY(SCRATCH_NEW(work->scratch, metric->first_families, work->point_count));
    TRY(SCRATCH_NEW(work->scratch, metric->is_removed, work->face_count));
    if (work->model->motion)
        TRY(SCRATCH_NEW(work->scratch, metric->posed, (size_t)work->point_count * work->model->motion->pose_count));
    found_families(metric);
    for (uint32_t face = 0; face < work->face_count; face++) {
        add_face_shape(metric, face);
        if (metric->posed)
            add_face_poses(metric, face);
        if (has_paint && wedge_is_painted(work, work->corners[3 * face].wedge))
            add_face_paint(metric, face);
        for (uint32_t k = 0; k < 3; k++)
            add_outline(metric, 3 * face + k);
    }
    return TUSS_OK;
}

/* Gives each family of `from` its partner at `to`: the first that shares a face with it. */
static void pair_families(Metric *metric, const Collapse *collapse) {
    const Corner *corners = metric->work->corners;
    uint32_t unpaired = 0;
    for (uint32_t at = metric->first_families[collapse->from]; at != NONE; at = metric->families[at].next) {
        metric->families[at].partner = NONE;
        unpaired++;
    }
    uint32_t first = metric->first_families[collapse->to];
    if (unpaired == 1 && first != NONE &&
        metric->families[first].next == NONE) { /* away from seams, there is no choice */
        metric->families[metric->first_families[collapse->from]].partner = first;
        return;
    }
    for (uint32_t corner = metric->work->points[collapse->from].first_corner; corner != NONE && unpaired > 0;
         corner = corners[corner].ring_next) {
        uint32_t other = next_corner(corner);
        if (corners[other].point != collapse->to)
            other = previous_corner(corner);
        if (corners[other].point != collapse->to || metric->is_removed[corner / 3])
            continue;
        Family *family = &metric->families[family_of(metric, corners[corner].wedge)];
        if (family->partner == NONE) {
            family->partner = family_of(metric, corners[other].wedge);
            unpaired--;
        }
    }
}

/* Completes the quadric for attributes that take their best values, or else the `fixed` ones. */
static void add_attributes(Quadric *quadric, const Channel *channels, int count, const float *fixed) {
    for (int i = 0; i < count; i++) {
        if (channels[i].weight <= 0)
            continue;
        quadric_add_square(quadric, channels[i].sum, -1 / channels[i].weight);
        if (fixed) {
            Linear miss = channels[i].sum;
            miss.w -= channels[i].weight * fixed[i];
            quadric_add_square(quadric, miss, 1 / channels[i].weight);
        }
    }
}

/* Adds the cost of the family `index`, together with those from `joining` on whose partner it is. */
static void add_cost(const Metric *metric, uint32_t index, uint32_t joining, bool is_fixed, Quadric *cost) {
    const Wedge *wedge = &metric->work->wedges[index];
    Family family = metric->families[index];
    for (uint32_t at = joining; at != NONE; at = metric->families[at].next)
        if (metric->families[at].partner == index)
            add_family(&family, &metric->families[at]);
    const float normal[3] = {wedge->normal.x, wedge->normal.y, wedge->normal.z};
    quadric_add(cost, &family.quadric);
    add_attributes(cost, family.normal, 3, is_fixed ? normal : NULL);
    if (!metric->paints)
        return;
    FamilyPaint paint = metric->paints[index];
    for (uint32_t at = joining; at != NONE; at = metric->families[at].next)
        if (metric->families[at].partner == index)
            add_paint(&paint, &metric->paints[at]);
    quadric_add(cost, &paint.quadric);
    add_attributes(cost, paint.channels, PAINT_CHANNELS, is_fixed ? wedge->paint : NULL);
}

/* Of putting both ends where one of them is, over all poses. */
static double cost_in_motion(const Metric *metric, const Collapse *collapse, const Point *end) {
    double cost = 0;
    size_t count = metric->posed ? metric->work->model->motion->pose_count : 0;
    for (uint32_t pose = 0; pose < count; pose++) {
        float3 position = work_posed_anchor(metric->work, pose, point_anchor(metric->work, end));
        cost += quadric_at(&metric->posed[collapse->from * count + pose], position) +
                quadric_at(&metric->posed[collapse->to * count + pose], position);
    }
    return cost;
}

float metric_plan(Metric *metric, Collapse *collapse) {
    const Point *from = &metric->work->points[collapse->from];
    const Point *to = &metric->work->points[collapse->to];
    pair_families(metric, collapse);
    Quadric quadric = metric->outlines[collapse->from].quadric;
    quadric_add(&quadric, &metric->outlines[collapse->to].quadric);
    uint32_t joining = metric->first_families[collapse->from];
    for (uint32_t at = joining; at != NONE; at = metric->families[at].next) {
        uint32_t partner = metric->families[at].partner;
        if (partner == NONE)
            add_cost(metric, at, NONE, false, &quadric);
        else if (to->is_locked) /* its other families do not change */
            add_cost(metric, partner, at, true, &quadric);
    }
    for (uint32_t at = metric->first_families[collapse->to]; at != NONE && !to->is_locked;
         at = metric->families[at].next)
        add_cost(metric, at, joining, false, &quadric);

    collapse->position = to->position;
    double cost = quadric_at(&quadric, to->position) + cost_in_motion(metric, collapse, to);
    double squared_length = squared3(sub3(from->position, to->position));
    double bias = SHORT_EDGE_BIAS * squared_length * squared_length;
    if (!to->is_locked) {
        /* The ends win a tie, so that what is exact stays so. */
        float3 middle = scale3(add3(from->position, to->position), 0.5f);
        float3 step = quadric_step(&quadric, middle, COLLAPSE_STIFFNESS, sqrt(squared_length));
        const float3 choices[2] = {from->position, work_confine(metric->work, add3(middle, step))};
        for (int k = 0; k < (metric->posed ? 1 : 2); k++) {
            double other = quadric_at(&quadric, choices[k]) + k * bias + cost_in_motion(metric, collapse, from);
            collapse->position = other < cost ? choices[k] : collapse->position;
            cost = MIN(cost, other);
        }
    }
    /* On a plane, where all is free, short edges go first. */
    return (float)(MIN(MAX(cost, 0), 1e30) + bias);
}

static double channel_at(const Channel *channel, float3 position, float fallback) {
    return channel->weight > 0 ? linear_at(channel->sum, position) / channel->weight : fallback;
}

static void update_wedge(Metric *metric, uint32_t index, float3 position) {
    Wedge *wedge = &metric->work->wedges[index];
    const Channel *channels = metric->families[index].normal;
    float3 normal =
        unit3(make3((float)channel_at(&channels[0], position, 0), (float)channel_at(&channels[1], position, 0),
                    (float)channel_at(&channels[2], position, 0)));
    wedge->normal = squared3(normal) > 0 ? normal : wedge->normal;
    wedge->has_changed = true;
    for (int channel = 0; metric->paints && channel < PAINT_CHANNELS; channel++) {
        const FamilyPaint *paint = &metric->paints[index];
        double value = channel_at(&paint->channels[channel], position, wedge->paint[channel]);
        wedge->paint[channel] = (float)MIN(MAX(value, paint->low[channel]), paint->high[channel]);
    }
}

/* The mean of the squared distances by which the paint of a point's faces has slid. */
static double paint_drift(const Metric *metric, const Collapse *collapse) {
    Quadric quadric = {0};
    double area = 0;
    for (uint32_t at = metric->first_families[collapse->to]; at != NONE; at = metric->families[at].next) {
        quadric_add(&quadric, &metric->paints[at].quadric);
        add_attributes(&quadric, metric->paints[at].channels, PAINT_CHANNELS, metric->work->wedges[at].paint);
        area += metric->paints[at].area;
    }
    /* A speck is averaged over a usual ring, and paint cannot be wrong over more than the faces that carry it. */
    double ring_area = 3.0 * metric->work->length * metric->work->length;
    return MIN(quadric_at(&quadric, collapse->position) / MAX(area, ring_area), area);
}

float metric_apply(Metric *metric, const Collapse *collapse) {
    pair_families(metric, collapse);
    uint32_t *first = &metric->first_families[collapse->to];
    for (uint32_t at = metric->first_families[collapse->from], next; at != NONE; at = next) {
        Family *family = &metric->families[at];
        next = family->next;
        if (family->partner == NONE) {
            update_wedge(metric, at, collapse->position);
            family->next = *first;
            *first = at;
            continue;
        }
        family->parent = family->partner;
        add_family(&metric->families[family->parent], family);
        if (metric->paints)
            add_paint(&metric->paints[family->parent], &metric->paints[at]);
    }
    if (!metric->work->points[collapse->to].is_locked)
        for (uint32_t at = *first; at != NONE; at = metric->families[at].next)
            update_wedge(metric, at, collapse->position);

    size_t pose_count = metric->posed ? metric->work->model->motion->pose_count : 0;
    for (size_t pose = 0; pose < pose_count; pose++)
        quadric_add(&metric->posed[collapse->to * pose_count + pose],
                    &metric->posed[collapse->from * pose_count + pose]);

    Outline *outline = &metric->outlines[collapse->to];
    quadric_add(&outline->quadric, &metric->outlines[collapse->from].quadric);
    outline->weight += metric->outlines[collapse->from].weight;
    double squared = outline->weight > 0 ? quadric_at(&outline->quadric, collapse->position) / outline->weight : 0;
    if (metric->paints)
        squared = fmax(squared, paint_drift(metric, collapse));
    return (float)sqrt(MAX(squared, 0));
}
