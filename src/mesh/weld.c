#include "mesh/source.h"

#include "mesh/scratch.h"
#include "mesh/sphere.h"
#include "shared/packing.h"

#include <float.h>
#include <string.h>

#define WHITE 0xffffffffu

typedef struct Weld {
    const tuss_host *host;
    Scratch scratch;
    const MeshSource *source;
    Model *model;
    Surface *surface;
    ARRAY(float4) points;     /* with the bits of their anchors in w, and once all are known, as spheres of radius 0 */
    uint32_t *first_vertices; /* one a point */
    Welder point_welder, vertex_welder; /* the second knows only vertices that are not the first of their point */
    SourceAttribute attributes[SOURCE_ATTRIBUTES]; /* of the mesh at hand */
    const Anchorage *anchorages;                   /* likewise; NULL in a rigid model */
    float3 *positions;                             /* of its vertices, on the grid */
    uint32_t *welded;                              /* for each of its vertices that has a normal, or NONE */
} Weld;

static float snap(float value, float step) {
    return (float)(floor((double)value / step + 0.5) * step);
}

float3 space_snap(const Space *space, float3 position) {
    float step = space->grid.w;
    if (step > 0)
        position = make3(snap(position.x, step), snap(position.y, step), snap(position.z, step));
    return add3(position, make3(0, 0, 0)); /* -0 becomes 0, so that equal positions have equal bits */
}

static float3 read_position(const tuss_mesh_desc *mesh, size_t vertex) {
    float3 position;
    memcpy(&position, strided_at(mesh->positions.data, mesh->positions.stride, sizeof position, vertex),
           sizeof position);
    return position;
}

float3 source_position(const tuss_mesh_desc *mesh, size_t corner) {
    return read_position(mesh, source_corner_vertex(mesh, corner));
}

/* A triangle that is merely flat stays: it may close a crack. */
static bool has_three_places(const float3 corners[3]) {
    return !equal3(corners[0], corners[1]) && !equal3(corners[1], corners[2]) && !equal3(corners[2], corners[0]);
}

static void choose_grid(const MeshSource *source, Space *space) {
    Box box = EMPTY_BOX;
    for (size_t mesh = 0; mesh < source->mesh_count; mesh++)
        for (size_t first = 0; first < source_corner_count(&source->meshes[mesh]); first += 3) {
            float3 corners[3];
            for (size_t k = 0; k < 3; k++)
                corners[k] = source_position(&source->meshes[mesh], first + k);
            if (has_three_places(corners) || source->motion)
                for (int k = 0; k < 3; k++)
                    box_add(&box, corners[k]);
        }
    if (box.low.x > box.high.x)
        return;
    float3 size = sub3(box.high, box.low);
    int exponent; /* two steps are kept spare, for rounding at either end */
    (void)frexp(MAX(size.x, MAX(size.y, size.z)) / (double)((1u << CLUSTER_POSITION_BITS) - 3), &exponent);
    space->grid.w = MAX(ldexpf(1, exponent), FLT_MIN);
    space->grid = extend(space_snap(space, box.low), space->grid.w);
}

/* Scales a vector of any length into the range that packs. Returns false if it is 0. */
static bool tame_direction(double x, double y, double z, float3 *direction) {
    double sum = fabs(x) + fabs(y) + fabs(z);
    if (sum > 0)
        *direction = make3((float)(x / sum), (float)(y / sum), (float)(z / sum));
    return sum > 0;
}

static uint32_t flat_normal(const float3 corners[3]) {
    double a[3] = {(double)corners[1].x - corners[0].x, (double)corners[1].y - corners[0].y,
                   (double)corners[1].z - corners[0].z};
    double b[3] = {(double)corners[2].x - corners[0].x, (double)corners[2].y - corners[0].y,
                   (double)corners[2].z - corners[0].z};
    float3 normal = {0, 1, 0};
    tame_direction(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], &normal);
    return pack_direction(normal);
}

/* Reads everything but the position. The normal is NO_DIRECTION where it is missing or has no length. */
static SurfaceVertex read_attributes(const Weld *weld, size_t index) {
    float values[SOURCE_ATTRIBUTES][4] = {[SOURCE_COLORS] = {1, 1, 1, 1}};
    for (int which = SOURCE_NORMALS; which < SOURCE_ATTRIBUTES; which++)
        if (weld->attributes[which].values.data)
            source_read(&weld->attributes[which], index, values[which]);
    const float *normal = values[SOURCE_NORMALS];
    const float *tangent = values[SOURCE_TANGENTS];
    float *color = values[SOURCE_COLORS];
    for (int i = 0; i < 4; i++)
        color[i] = MIN(MAX(color[i], 0.0f), 1.0f);
    SurfaceVertex vertex = {
        .uvs = {values[SOURCE_UVS_0][0], values[SOURCE_UVS_0][1], values[SOURCE_UVS_1][0], values[SOURCE_UVS_1][1]},
        .color = pack_color(make4(color[0], color[1], color[2], color[3]))};
    float3 direction;
    if (tame_direction(normal[0], normal[1], normal[2], &direction))
        vertex.vertex.normal = pack_direction(direction);
    if (tame_direction(tangent[0], tangent[1], tangent[2], &direction))
        vertex.tangent = pack_tangent(extend(direction, tangent[3]));
    return vertex;
}

/* There is room for it. */
static uint32_t add_vertex(Weld *weld, SurfaceVertex vertex) {
    Surface *surface = weld->surface;
    float4 point = extend(vertex_position(&vertex.vertex), float_from_bits(vertex.anchorage.anchor));
    size_t known_points = weld->points.count;
    vertex.point = welder_add(&weld->point_welder, weld->points.data, &weld->points.count, &point);
    uint32_t *first = &weld->first_vertices[vertex.point];
    if (vertex.point == known_points) {
        *first = (uint32_t)surface->vertices.count++;
        surface->vertices.data[*first] = vertex;
    }
    if (welder_equates(&weld->vertex_welder, &surface->vertices.data[*first], &vertex))
        return *first;
    return welder_add(&weld->vertex_welder, surface->vertices.data, &surface->vertices.count, &vertex);
}

static tuss_result weld_corner(Weld *weld, uint32_t part, size_t index, const float3 corners[3], float3 position) {
    Surface *surface = weld->surface;
    uint32_t welded = weld->welded[index];
    if (welded == NONE) {
        TRY(ARRAY_RESERVE(weld->host, surface->vertices, surface->vertices.count + 1));
        SurfaceVertex vertex = read_attributes(weld, index);
        bool is_flat = vertex.vertex.normal == NO_DIRECTION;
        vertex.vertex =
            (Vertex){position.x, position.y, position.z, is_flat ? flat_normal(corners) : vertex.vertex.normal};
        vertex.part = part;
        vertex.anchorage = weld->anchorages ? weld->anchorages[index] : (Anchorage){0};
        welded = add_vertex(weld, vertex);
        weld->welded[index] = is_flat ? NONE : welded;
        weld->model->parts[part].is_rich |= vertex.color != WHITE;
        if (weld->model->pins)
            weld->model->pins[surface->vertices.data[welded].point] |= weld->source->pinned[index];
    }
    surface->indices.data[surface->indices.count++] = welded;
    return TUSS_OK;
}

/* A triangle that has no area at rest may unfold. */
static bool has_three_anchors(const Weld *weld, const tuss_mesh_desc *mesh, size_t first) {
    uint32_t anchors[3] = {0};
    for (size_t k = 0; weld->anchorages && k < 3; k++)
        anchors[k] = weld->anchorages[source_corner_vertex(mesh, first + k)].anchor;
    return anchors[0] != anchors[1] && anchors[1] != anchors[2] && anchors[2] != anchors[0];
}

static tuss_result weld_mesh(Weld *weld, size_t index) {
    const tuss_mesh_desc *mesh = &weld->source->meshes[index];
    const MeshUsage *usage = &weld->source->usages[index];
    for (int which = 0; which < SOURCE_ATTRIBUTES; which++)
        weld->attributes[which] = source_attribute(weld->source, index, which);
    weld->anchorages = weld->source->motion ? weld->source->motion->anchorages[index] : NULL;
    weld->model->parts[usage->part].is_anchored = weld->source->motion != NULL;
    weld->model->parts[usage->part].is_rich |= weld->source->motion || weld->attributes[SOURCE_UVS_0].values.data ||
                                               weld->attributes[SOURCE_UVS_1].values.data;
    weld->model->two_sided[usage->part] |= usage->two_sided;
    memset(weld->welded, 0xff, mesh->vertex_count * sizeof *weld->welded);
    for (size_t vertex = 0; source_corner_count(mesh) > 0 && vertex < mesh->vertex_count; vertex++)
        weld->positions[vertex] = space_snap(&weld->model->space, read_position(mesh, vertex));
    for (size_t first = 0; first < source_corner_count(mesh); first += 3) {
        float3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = weld->positions[source_corner_vertex(mesh, first + k)];
        if (!has_three_places(corners) && !has_three_anchors(weld, mesh, first))
            continue;
        for (size_t k = 0; k < 3; k++)
            TRY(weld_corner(weld, usage->part, source_corner_vertex(mesh, first + k), corners, corners[k]));
        weld->model->level_triangles[usage->level]++;
    }
    return TUSS_OK;
}

void space_bound(const float4 *points, size_t count, Space *space) {
    space->box = EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        box_add(&space->box, xyz(points[i]));
    space->sphere = sphere_around(points, count);
    space->sphere.w = MAX(space->sphere.w, FLT_MIN);
    space->unit_box = (Box){space_to_unit(space, space->box.low), space_to_unit(space, space->box.high)};
}

static tuss_result weld_meshes(Weld *weld) {
    const MeshSource *source = weld->source;
    size_t corner_count = 0;
    size_t most_points = 0;
    size_t most_vertices = 0;
    for (size_t index = 0; index < source->mesh_count; index++) {
        const tuss_mesh_desc *mesh = &source->meshes[index];
        corner_count += source_corner_count(mesh);
        most_points += MIN(mesh->vertex_count, source_corner_count(mesh));
        most_vertices = MAX(most_vertices, mesh->vertex_count);
    }
    TRY(ARRAY_RESERVE(weld->host, weld->points, most_points));
    TRY(ARRAY_RESERVE(weld->host, weld->surface->vertices, most_points + 1));
    TRY(ARRAY_RESERVE(weld->host, weld->surface->indices, corner_count));
    TRY(welder_create(weld->host, most_points, sizeof(float4), &weld->point_welder));
    TRY(welder_create(weld->host, corner_count, sizeof(SurfaceVertex), &weld->vertex_welder));
    TRY(SCRATCH_NEW(&weld->scratch, weld->first_vertices, most_points));
    TRY(SCRATCH_NEW(&weld->scratch, weld->positions, most_vertices));
    TRY(SCRATCH_NEW(&weld->scratch, weld->welded, most_vertices));
    if (source->pinned && !(weld->model->pins = host_allocate_zeroed(weld->host, most_points, sizeof(bool))))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t index = 0; index < source->mesh_count; index++)
        TRY(weld_mesh(weld, index));
    weld->model->point_count = (uint32_t)weld->points.count;
    for (size_t i = 0; i < weld->points.count; i++)
        weld->points.data[i].w = 0;
    if (weld->points.count > 0)
        space_bound(weld->points.data, weld->points.count, &weld->model->space);
    return TUSS_OK;
}

tuss_result source_weld(const tuss_host *host, const MeshSource *source, bool snap, Model *model, Surface *surface) {
    model->part_count = source->part_count;
    model->motion = source->motion;
    model->level_limit = source->level_limit;
    model->is_by_distance = source_is_by_distance(source);
    model->has_parts_apart = source->parts_apart;
    model->parts = host_allocate_zeroed(host, source->part_count, sizeof *model->parts);
    model->two_sided = model->parts ? host_allocate_zeroed(host, source->part_count, sizeof(bool)) : NULL;
    if (!model->two_sided)
        return TUSS_ERROR_HOST_MEMORY;
    if (snap)
        choose_grid(source, &model->space);
    Weld weld = {.host = host, .scratch = {host}, .source = source, .model = model, .surface = surface};
    tuss_result result = weld_meshes(&weld);
    ARRAY_FREE(host, weld.points);
    host_free(host, weld.point_welder.slots);
    host_free(host, weld.vertex_welder.slots);
    scratch_free(&weld.scratch);
    return result;
}

void model_free(const tuss_host *host, Model *model) {
    host_free(host, model->parts);
    host_free(host, model->two_sided);
    host_free(host, model->pins);
    *model = (Model){0};
}
