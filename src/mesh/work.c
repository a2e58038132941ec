#include "mesh/work.h"

#include "mesh/tuning.h"
#include "shared/packing.h"

#include <string.h>

Frame frame_make(float3 a, float3 b, float3 c) {
    float3 cross = triangle_cross(a, b, c);
    float squared = squared3(cross);
    float longest = MAX(squared3(sub3(b, a)), squared3(sub3(c, a)));
    if (squared <= 1e-10f * longest * longest + 1e-34f) /* thinner than floats can tell */
        return (Frame){.origin = a};
    float length = sqrtf(squared);
    float3 normal = scale3(cross, 1 / length);
    float3 dual = scale3(normal, 1 / length);
    return (Frame){a, {cross3(sub3(c, a), dual), cross3(dual, sub3(b, a))}, normal, length / 2};
}

void work_update_frames(Work *work) {
    for (uint32_t face = 0; face < work->face_count; face++)
        work->frames[face] = frame_make(corner_position(work, 3 * face), corner_position(work, 3 * face + 1),
                                        corner_position(work, 3 * face + 2));
}

/* The newest linked corner whose edge runs the other way and has no twin yet. Its face is in the rings of both ends, so
 * they are searched side by side, and the shorter one ends the search. */
static uint32_t find_twin(const Work *work, uint32_t corner) {
    const Corner *corners = work->corners;
    uint32_t from = corners[corner].point;
    uint32_t to = corners[next_corner(corner)].point;
    for (uint32_t at_to = work->points[to].first_corner, at_from = work->points[from].first_corner;
         at_to != NONE && at_from != NONE; at_to = corners[at_to].ring_next, at_from = corners[at_from].ring_next) {
        if (corners[at_to].twin == NONE && corners[next_corner(at_to)].point == from)
            return at_to;
        uint32_t before = previous_corner(at_from);
        if (corners[before].twin == NONE && corners[before].point == to)
            return before;
    }
    return NONE;
}

void work_link(Work *work) {
    Corner *corners = work->corners;
    for (uint32_t point = 0; point < work->point_count; point++)
        work->points[point].first_corner = NONE;
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        Point *from = &work->points[corners[corner].point];
        uint32_t twin = find_twin(work, corner);
        corners[corner].twin = twin;
        if (twin != NONE)
            corners[twin].twin = corner;
        corners[corner].ring_next = from->first_corner;
        from->first_corner = corner;
    }
    work_update_frames(work);
}

static tuss_result open_vertices(Work *work, const bool *locks) {
    uint32_t *numbers; /* the model's number for each point */
    size_t point_count = 0;
    TRY(SCRATCH_NEW(work->scratch, numbers, work->wedge_count));
    Welder welder;
    TRY(welder_create(work->scratch->host, work->wedge_count, sizeof *numbers, &welder));
    const bool *pins = work->model->pins;
    for (uint32_t index = 0; index < work->wedge_count; index++) {
        const SurfaceVertex *vertex = &work->surface->vertices.data[index];
        uint32_t point = welder_add(&welder, numbers, &point_count, &vertex->point);
        work->points[point] = (Point){.position = space_to_unit(&work->model->space, vertex_position(&vertex->vertex)),
                                      .vertex = index,
                                      .is_locked = (locks && locks[vertex->point]) || (pins && pins[vertex->point])};
        float4 uvs = vertex->uvs;
        float4 color = unpack_color(vertex->color);
        work->wedges[index] = (Wedge){.normal = unpack_direction(vertex->vertex.normal),
                                      .paint = {uvs.x, uvs.y, uvs.z, uvs.w, color.x, color.y, color.z, color.w},
                                      .point = point};
    }
    host_free(work->scratch->host, welder.slots);
    work->point_count = (uint32_t)point_count;
    return TUSS_OK;
}

tuss_result work_open(Work *work, const bool *locks) {
    work->normal_length = work->length / sqrtf(1 + work->length / COARSE_LENGTH);
    work->wedge_count = (uint32_t)work->surface->vertices.count;
    work->face_count = (uint32_t)surface_triangle_count(work->surface);
    TRY(SCRATCH_NEW(work->scratch, work->points, work->wedge_count));
    TRY(SCRATCH_NEW(work->scratch, work->wedges, work->wedge_count));
    TRY(SCRATCH_NEW(work->scratch, work->corners, 3 * work->face_count));
    TRY(SCRATCH_NEW(work->scratch, work->frames, work->face_count));
    TRY(open_vertices(work, locks));
    for (uint32_t corner = 0; corner < 3 * work->face_count; corner++) {
        uint32_t wedge = work->surface->indices.data[corner];
        work->corners[corner] = (Corner){.point = work->wedges[wedge].point, .wedge = wedge};
    }
    work_link(work);
    for (Point *point = work->points; point < work->points + work->point_count; point++) {
        uint32_t face_count = 0;
        for (uint32_t at = point->first_corner; at != NONE; at = work->corners[at].ring_next)
            face_count++;
        point->is_hub = face_count > HUB_FACES;
        point->is_locked |= point->is_hub;
        work->has_hubs |= point->is_hub;
    }
    return TUSS_OK;
}

tuss_result work_copy_shape(const Work *work, Work *copy) {
    *copy = (Work){.scratch = work->scratch,
                   .point_count = work->point_count,
                   .face_count = work->face_count,
                   .has_hubs = work->has_hubs};
    TRY(SCRATCH_NEW(work->scratch, copy->points, work->point_count));
    TRY(SCRATCH_NEW(work->scratch, copy->corners, 3 * work->face_count));
    TRY(SCRATCH_NEW(work->scratch, copy->frames, work->face_count));
    memcpy(copy->points, work->points, work->point_count * sizeof *work->points);
    memcpy(copy->corners, work->corners, 3 * sizeof *work->corners * work->face_count);
    memcpy(copy->frames, work->frames, work->face_count * sizeof *work->frames);
    return TUSS_OK;
}

float3 work_confine(const Work *work, float3 position) {
    return box_clamp(work->model->space.unit_box, squared3(position) > 1 ? unit3(position) : position);
}

bool work_paint_differs(const Work *work, uint32_t a, uint32_t b) {
    const SurfaceVertex *first = &work->surface->vertices.data[a];
    const SurfaceVertex *second = &work->surface->vertices.data[b];
    return !equal3(xyz(first->uvs), xyz(second->uvs)) || first->uvs.w != second->uvs.w ||
           first->color != second->color || first->part != second->part ||
           first->anchorage.note != second->anchorage.note || (first->tangent & 1) != (second->tangent & 1);
}

static float3 closed_position(const Work *work, const Point *point) {
    const Space *space = &work->model->space;
    if (point->has_moved) {
        float3 position = add_scaled3(xyz(space->sphere), point->position, space->sphere.w * (1 - 1e-6f));
        position = space_snap(space, box_clamp(space->box, position));
        if (distance3(position, xyz(space->sphere)) <= space->sphere.w + space->grid.w)
            return position;
    }
    return vertex_position(&work->surface->vertices.data[point->vertex].vertex);
}

static SurfaceVertex closed_vertex(const Work *work, const Corner *corner) {
    const Point *point = &work->points[corner->point];
    const Wedge *wedge = &work->wedges[corner->wedge];
    SurfaceVertex vertex = work->surface->vertices.data[corner->wedge];
    float3 position = closed_position(work, point);
    vertex.vertex = (Vertex){position.x, position.y, position.z, vertex.vertex.normal};
    vertex.point = work->surface->vertices.data[point->vertex].point;
    vertex.anchorage.anchor = point_anchor(work, point);
    if (wedge->has_changed) {
        const float *color = wedge->paint + PAINT_COLOR;
        vertex.vertex.normal = pack_direction(wedge->normal);
        vertex.uvs = make4(wedge->paint[0], wedge->paint[1], wedge->paint[2], wedge->paint[3]);
        vertex.color = pack_color(make4(color[0], color[1], color[2], color[3]));
    }
    return vertex;
}

tuss_result work_close(const Work *work, Surface *surface) {
    uint32_t *numbers; /* 1 + each wedge's vertex */
    TRY(SCRATCH_NEW(work->scratch, numbers, work->wedge_count));
    TRY(ARRAY_RESERVE(work->scratch->host, surface->indices, 3 * (size_t)work->face_count));
    for (uint32_t index = 0; index < 3 * work->face_count; index++) {
        const Corner *corner = &work->corners[index];
        if (numbers[corner->wedge] == 0) {
            TRY(ARRAY_PUSH(work->scratch->host, surface->vertices, closed_vertex(work, corner)));
            numbers[corner->wedge] = (uint32_t)surface->vertices.count;
        }
        surface->indices.data[surface->indices.count++] = numbers[corner->wedge] - 1;
    }
    return TUSS_OK;
}
