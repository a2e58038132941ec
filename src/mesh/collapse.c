/* Collapses edges in the order of their cost. A collapse keeps every edge's twin, so a closed surface stays closed. */
#include "mesh/guard.h"

#include "mesh/tuning.h"

typedef struct Edge {
    Collapse collapse;
    float cost;          /* without the penalty */
    uint32_t planned_at; /* the number of collapses that had been made */
} Edge;

typedef struct HeapEntry {
    float cost;
    uint32_t edge;
} HeapEntry;

typedef struct PointState {
    uint32_t successor; /* the point that it went into, or its own number */
    uint32_t changed_at;
    uint32_t face_count;
} PointState;

typedef struct Collapser {
    Work *work;
    Metric metric;
    Guard guard;
    Edge *edges;
    HeapEntry *heap;
    PointState *states;
    uint32_t *successors; /* for each removed face, one that was next to it, or NONE */
    uint32_t heap_count, collapse_count, face_count;
} Collapser;

static void sift_down(Collapser *collapser, uint32_t at) {
    HeapEntry *heap = collapser->heap;
    HeapEntry entry = heap[at];
    for (uint32_t child = 2 * at + 1; child < collapser->heap_count; child = 2 * at + 1) {
        child += child + 1 < collapser->heap_count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= entry.cost)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = entry;
}

static void drop_cheapest(Collapser *collapser) {
    collapser->heap[0] = collapser->heap[--collapser->heap_count];
    sift_down(collapser, 0);
}

static void requeue_cheapest(Collapser *collapser, float cost) {
    collapser->heap[0].cost = cost;
    sift_down(collapser, 0);
}

/* Returns false if the edge cannot collapse. */
static bool plan_edge(Collapser *collapser, uint32_t a, uint32_t b, Edge *edge) {
    const Point *points = collapser->work->points;
    if (a == b || (points[a].is_locked && points[b].is_locked))
        return false;
    /* The ring of `from` is searched, so it is the smaller one. */
    bool is_reversed = points[a].is_locked ||
                       (!points[b].is_locked && collapser->states[a].face_count > collapser->states[b].face_count);
    edge->collapse = (Collapse){.from = is_reversed ? b : a, .to = is_reversed ? a : b};
    edge->cost = metric_plan(&collapser->metric, &edge->collapse);
    edge->planned_at = collapser->collapse_count;
    return true;
}

static tuss_result collapser_create(Work *work, Collapser *collapser) {
    *collapser = (Collapser){.work = work, .face_count = work->face_count};
    TRY(metric_create(work, &collapser->metric));
    TRY(guard_create(&collapser->metric, &collapser->guard));
    TRY(SCRATCH_NEW(work->scratch, collapser->states, work->point_count));
    TRY(SCRATCH_NEW(work->scratch, collapser->successors, work->face_count));
    uint32_t edge_count = 0;
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        PointState *state = &collapser->states[work->corners[corner].point];
        state->successor = work->corners[corner].point;
        state->face_count++;
        edge_count += work->corners[corner].twin > corner;
    }
    TRY(SCRATCH_NEW(work->scratch, collapser->edges, edge_count));
    TRY(SCRATCH_NEW(work->scratch, collapser->heap, edge_count));
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        uint32_t index = collapser->heap_count;
        if (work->corners[corner].twin > corner &&
            plan_edge(collapser, work->corners[corner].point, work->corners[next_corner(corner)].point,
                      &collapser->edges[index]))
            collapser->heap[collapser->heap_count++] = (HeapEntry){collapser->edges[index].cost, index};
    }
    for (uint32_t at = collapser->heap_count / 2; at-- > 0;)
        sift_down(collapser, at);
    return TUSS_OK;
}

static uint32_t current_point(const Collapser *collapser, uint32_t point) {
    while (collapser->states[point].successor != point)
        point = collapser->states[point].successor;
    return point;
}

/* The third point of the corner's face if `other` is the second, or else NONE. */
static uint32_t apex_of(const Work *work, uint32_t corner, uint32_t other) {
    uint32_t next = work->corners[next_corner(corner)].point;
    uint32_t previous = work->corners[previous_corner(corner)].point;
    return next == other ? previous : previous == other ? next : NONE;
}

static float fold_penalty(const Work *work, uint32_t corner, float3 position) {
    uint32_t next = next_corner(corner);
    uint32_t previous = previous_corner(corner);
    float3 b = corner_position(work, next);
    float3 c = corner_position(work, previous);
    float3 before = triangle_cross(corner_position(work, corner), b, c);
    float3 after = triangle_cross(position, b, c);
    float3 shading = add3(corner_normal(work, corner), add3(corner_normal(work, next), corner_normal(work, previous)));
    bool turns_thin = squared3(after) < 1e-8f * squared3(before); /* then rounding decides where it faces */
    if (!turns_thin && !face_folds(before, after, shading))
        return 0;
    float area = (length3(before) + length3(after)) / 2;
    return FOLD_WEIGHT * area * (area + work->length * work->length);
}

/* How much smaller the faces around both ends become. */
static float lost_area(const Collapser *collapser, const Collapse *collapse) {
    const Work *work = collapser->work;
    const uint32_t ends[2] = {collapse->from, collapse->to};
    float lost = 0;
    for (int k = 0; k < 2 && !work->points[ends[k]].is_locked; k++)
        for (uint32_t at = work->points[ends[k]].first_corner; at != NONE; at = work->corners[at].ring_next) {
            bool goes = apex_of(work, at, ends[1 - k]) != NONE;
            if (collapser->metric.is_removed[at / 3] || (goes && k == 1))
                continue;
            float3 b = corner_position(work, next_corner(at));
            float3 c = corner_position(work, previous_corner(at));
            lost += length3(triangle_cross(corner_position(work, at), b, c)) / 2;
            lost -= goes ? 0 : length3(triangle_cross(collapse->position, b, c)) / 2;
        }
    return MAX(lost, 0);
}

/* What the quadrics cannot see: faces that turn over, and the tips of slivers, which vanish without moving.
 * Returns INFINITY if the edge is gone, or holds the last faces. */
static float penalty_of(const Collapser *collapser, const Collapse *collapse) {
    const Work *work = collapser->work;
    const uint32_t ends[2] = {collapse->from, collapse->to};
    uint32_t removed = 0;
    uint32_t last_apex = NONE;
    float penalty = 0;
    for (int k = 0; k < 2 && !work->points[ends[k]].is_locked; k++)
        for (uint32_t at = work->points[ends[k]].first_corner; at != NONE; at = work->corners[at].ring_next) {
            if (collapser->metric.is_removed[at / 3])
                continue;
            uint32_t apex = apex_of(work, at, ends[1 - k]);
            if (apex == NONE) {
                penalty += fold_penalty(work, at, collapse->position);
            } else if (k == 0) {
                if (collapser->states[apex].face_count == (apex == last_apex ? 2 : 1))
                    penalty += TIP_WEIGHT * work->length * work->length *
                               squared3(sub3(work->points[apex].position, collapse->position));
                last_apex = apex;
                removed++;
            }
        }
    if (removed == 0 || removed == collapser->face_count)
        return INFINITY;
    if (work->model->motion) /* by the third power, so only in coarse levels */
        penalty += LOST_AREA_WEIGHT * work->length * work->length * work->length * lost_area(collapser, collapse);
    return penalty + GUARD_WEIGHT * work->length * work->length * guard_judge(&collapser->guard, collapse);
}

/* Moves the corners of a ring that are still in use to the front of the ring of `point`. */
static void relink_ring(Collapser *collapser, Point *owner, uint32_t point) {
    Work *work = collapser->work;
    uint32_t first = owner->first_corner;
    owner->first_corner = NONE;
    for (uint32_t at = first, next; at != NONE; at = next) {
        next = work->corners[at].ring_next;
        if (collapser->metric.is_removed[at / 3])
            continue;
        work->corners[at].point = point;
        work->corners[at].wedge = metric_resolve(&collapser->metric, work->corners[at].wedge);
        work->corners[at].ring_next = work->points[point].first_corner;
        work->points[point].first_corner = at;
    }
}

static uint32_t face_in_use(const Collapser *collapser, uint32_t point) {
    uint32_t corner = collapser->work->points[point].first_corner;
    while (corner != NONE && collapser->metric.is_removed[corner / 3])
        corner = collapser->work->corners[corner].ring_next;
    return corner == NONE ? NONE : corner / 3;
}

static void remove_faces(Collapser *collapser, const Collapse *collapse) {
    Work *work = collapser->work;
    for (uint32_t at = work->points[collapse->from].first_corner; at != NONE; at = work->corners[at].ring_next) {
        uint32_t face = at / 3;
        uint32_t apex = collapser->metric.is_removed[face] ? NONE : apex_of(work, at, collapse->to);
        if (apex == NONE)
            continue;
        collapser->metric.is_removed[face] = true;
        collapser->face_count--;
        uint32_t successor = NONE;
        float best_cosine = -2;
        for (uint32_t k = 0; k < 3; k++) {
            const Corner *corner = &work->corners[3 * face + k];
            collapser->states[corner->point].face_count--;
            /* A neighbour across a side edge takes over the face's room. */
            bool is_side = corner->point == apex || work->corners[next_corner(3 * face + k)].point == apex;
            if (!is_side || corner->twin == NONE || collapser->metric.is_removed[corner->twin / 3])
                continue;
            float cosine = dot3(work->frames[face].normal, work->frames[corner->twin / 3].normal);
            successor = cosine > best_cosine ? corner->twin / 3 : successor;
            best_cosine = MAX(best_cosine, cosine);
        }
        const uint32_t near[3] = {apex, collapse->to, collapse->from};
        for (int k = 0; k < 3 && successor == NONE; k++)
            successor = face_in_use(collapser, near[k]);
        collapser->successors[face] = successor;
    }
}

static void apply(Collapser *collapser, const Collapse *collapse) {
    Point *from = &collapser->work->points[collapse->from];
    Point *to = &collapser->work->points[collapse->to];
    remove_faces(collapser, collapse);
    if (!to->is_locked)
        relink_ring(collapser, to, collapse->to);
    relink_ring(collapser, from, collapse->to);
    if (!to->is_locked && equal3(collapse->position, from->position)) {
        to->vertex = from->vertex;
        to->has_moved = from->has_moved;
    } else {
        to->has_moved |= !equal3(collapse->position, to->position);
    }
    to->position = collapse->position;
    collapser->states[collapse->from].successor = collapse->to;
    collapser->states[collapse->to].face_count += collapser->states[collapse->from].face_count;
    collapser->states[collapse->to].changed_at = ++collapser->collapse_count;
}

/* Closes the gaps that the removed faces left. */
static tuss_result compact(Collapser *collapser) {
    Work *work = collapser->work;
    uint32_t *numbers;
    TRY(SCRATCH_NEW(work->scratch, numbers, work->face_count));
    uint32_t count = 0;
    for (uint32_t face = 0; face < work->face_count; face++) {
        if (collapser->metric.is_removed[face])
            continue;
        for (uint32_t k = 0; k < 3; k++)
            work->corners[3 * count + k] = work->corners[3 * face + k];
        numbers[face] = count++;
    }
    for (uint32_t face = 0; face < work->face_count; face++) {
        uint32_t successor = face;
        while (successor != NONE && collapser->metric.is_removed[successor])
            successor = collapser->successors[successor];
        numbers[face] = successor == NONE ? NONE : numbers[successor];
    }
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        work->homes[sample].face = numbers[work->homes[sample].face];
    work->successors = numbers;
    work->face_count = count;
    work_link(work);
    return TUSS_OK;
}

/* Costs only grow as quadrics add up, so an edge need not be planned again until it reaches the top of the heap. */
tuss_result work_collapse(Work *work, uint32_t target, float cost_limit, Collapsed *collapsed) {
    Collapser collapser;
    TRY(collapser_create(work, &collapser));
    *collapsed = (Collapsed){0};
    while (collapser.face_count > target && collapser.heap_count > 0 && collapser.heap[0].cost <= cost_limit) {
        Edge *edge = &collapser.edges[collapser.heap[0].edge];
        uint32_t from = current_point(&collapser, edge->collapse.from);
        uint32_t to = current_point(&collapser, edge->collapse.to);
        if (MAX(collapser.states[from].changed_at, collapser.states[to].changed_at) > edge->planned_at) {
            if (plan_edge(&collapser, from, to, edge))
                requeue_cheapest(&collapser, edge->cost);
            else
                drop_cheapest(&collapser);
            continue;
        }
        float cost = edge->cost + penalty_of(&collapser, &edge->collapse);
        if (cost == INFINITY) {
            drop_cheapest(&collapser);
        } else if (cost > collapser.heap[0].cost) {
            requeue_cheapest(&collapser, cost);
        } else {
            guard_follow(&collapser.guard, &edge->collapse);
            float drift = metric_apply(&collapser.metric, &edge->collapse);
            collapsed->drift = MAX(collapsed->drift, drift);
            collapsed->cost = MAX(collapsed->cost, cost);
            apply(&collapser, &edge->collapse);
            drop_cheapest(&collapser);
        }
    }
    return compact(&collapser);
}
