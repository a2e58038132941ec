#include "mesh/inspect.h"

#include "shared/packing.h"

#include <embree3/rtcore.h>
#include <stdlib.h>
#include <string.h>

Facets facets_of_source(Draft draft) {
    size_t count = 0;
    for (const tuss_mesh_desc *mesh = draft.meshes; mesh < draft.meshes + draft.count; mesh++)
        count += (mesh->indices ? mesh->index_count : mesh->vertex_count) / 3;
    Facets facets = {SCRATCH(Facet, count), count};
    size_t corner = 0;
    for (const tuss_mesh_desc *mesh = draft.meshes; mesh < draft.meshes + draft.count; mesh++)
        for (size_t i = 0; i < (mesh->indices ? mesh->index_count : mesh->vertex_count); i++, corner++) {
            size_t stride = mesh->positions.stride ? mesh->positions.stride / sizeof(float) : 3;
            const float *position = mesh->positions.data + stride * (mesh->indices ? mesh->indices[i] : i);
            facets.data[corner / 3].corners[corner % 3] = VECTOR_OF(position);
            facets.data[corner / 3].part = draft.usages[mesh - draft.meshes].part;
        }
    return facets;
}

Facets facets_of_level(const PreparedMesh *mesh, size_t level) {
    const MeshChain *chain = &mesh->chain;
    Facets facets = {0};
    for (uint32_t part = 0; part < mesh->part_count; part++)
        facets.count += chain->levels[mesh->parts[part].first_level + level].index_count / 3;
    facets.data = SCRATCH(Facet, facets.count);
    size_t corner = 0;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const MeshLevel *range = &chain->levels[mesh->parts[part].first_level + level];
        bool is_rich = mesh->parts[part].is_rich;
        assert_true((size_t)range->first_index + range->index_count <= chain->index_count);
        for (uint32_t i = 0; i < range->index_count; i++, corner++) {
            size_t index = (size_t)range->first_vertex + chain->indices[range->first_index + i];
            assert_true(index < (is_rich ? chain->rich_vertex_count : chain->lean_vertex_count));
            RichVertex read =
                is_rich ? chain->rich_vertices[index] : (RichVertex){.vertex = chain->lean_vertices[index]};
            float3 normal = unpack_direction(read.vertex.normal);
            Facet *facet = &facets.data[corner / 3];
            facet->corners[corner % 3] = VECTOR_FROM(read.vertex);
            facet->normals[corner % 3] = VECTOR_FROM(normal);
            facet->extras[corner % 3] = read.extra;
            facet->part = part;
        }
    }
    return facets;
}

static void append_cluster(const PreparedMesh *mesh, const Cluster *cluster, Facets *facets) {
    uint32_t vertex_count = cluster->counts & 255;
    uint32_t triangle_count = cluster->counts >> 8 & 255;
    uint32_t part = cluster->counts >> 16;
    const uint32_t *words = mesh->hierarchy.words + cluster->first_word;
    const uint32_t *normals = words + 2 * vertex_count + triangle_count;
    float4 grid = mesh->hierarchy.grid;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        Facet *facet = &facets->data[facets->count++];
        facet->part = part;
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = words[2 * vertex_count + triangle] >> 8 * k & 255;
            assert_true(vertex < vertex_count);
            uint64_t bits = words[2 * vertex] | (uint64_t)words[2 * vertex + 1] << 32;
            float3 point = make3((float)(bits & 0x1fffff), (float)(bits >> 21 & 0x1fffff), (float)(bits >> 42));
            float3 position = add3(xyz(grid), scale3(point, grid.w));
            float3 normal = unpack_direction(normals[vertex]);
            facet->corners[k] = VECTOR_FROM(position);
            facet->normals[k] = VECTOR_FROM(normal);
            if (mesh->parts[part].is_rich)
                memcpy(&facet->extras[k], normals + vertex_count + CLUSTER_EXTRA_WORDS * vertex,
                       CLUSTER_EXTRA_WORDS * sizeof *words);
        }
    }
}

Facets facets_of_cluster(const PreparedMesh *mesh, const Cluster *cluster) {
    Facets facets = {SCRATCH(Facet, CLUSTER_TRIANGLES), 0};
    append_cluster(mesh, cluster, &facets);
    return facets;
}

static bool is_fine_enough(float4 sphere, float error, const Vector *eye, double tolerance) {
    return error <= tolerance * (eye ? fmax(length(minus(*eye, VECTOR_FROM(sphere))) - sphere.w, 0.01) : 1);
}

/* Without an eye, every distance is 1. */
static Facets cut(const PreparedMesh *mesh, const Vector *eye, double tolerance) {
    const Cluster **chosen = SCRATCH(const Cluster *, mesh->hierarchy.cluster_count);
    size_t count = 0;
    for (size_t i = 0; i < mesh->hierarchy.cluster_count; i++) {
        const Cluster *cluster = &mesh->hierarchy.clusters[i];
        if (is_fine_enough(cluster->lod_sphere, cluster->error, eye, tolerance) &&
            !is_fine_enough(cluster->parent_sphere, cluster->parent_error, eye, tolerance))
            chosen[count++] = cluster;
    }
    Facets facets = {SCRATCH(Facet, count * CLUSTER_TRIANGLES), 0};
    for (size_t i = 0; i < count; i++)
        append_cluster(mesh, chosen[i], &facets);
    return facets;
}

Facets facets_of_cut(const PreparedMesh *mesh, Vector eye, double tolerance) {
    return cut(mesh, &eye, tolerance);
}

Facets facets_within(const PreparedMesh *mesh, double error) {
    if (mesh->chain.level_count == 0)
        return cut(mesh, NULL, error);
    size_t level = mesh->parts[0].level_count - 1;
    while (mesh->chain.levels[level].error > error)
        level--;
    return facets_of_level(mesh, level);
}

size_t list_errors(const PreparedMesh *mesh, double errors[64]) {
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    size_t count = mesh->parts[0].level_count + hierarchy->level_count;
    assert_between(count, 1, 64);
    errors[0] = 0;
    for (size_t i = 1; i < count; i++)
        errors[i] =
            hierarchy->level_count ? hierarchy->levels[count - i].greatest_parent_error : mesh->chain.levels[i].error;
    return count;
}

Vector facet_cross(const Facet *facet) {
    return cross(minus(facet->corners[1], facet->corners[0]), minus(facet->corners[2], facet->corners[0]));
}

/* Up to three positions, and a tag that is not compared. */
typedef struct Key {
    float values[10];
    int tag;
} Key;

static int compare_keys(const void *first, const void *second) {
    const float *a = ((const Key *)first)->values;
    const float *b = ((const Key *)second)->values;
    for (int i = 0; i < 10; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* The least of the keys that list `count` of the corners in a ring; the tag is where it starts. */
static Key ring_key(const Vector *corners, int count) {
    Key least = {{INFINITY}, 0};
    for (int start = 0; start < count; start++) {
        Key key = {.tag = start};
        for (int k = 0; k < count; k++)
            store_floats(corners[(start + k) % count], key.values + 3 * k);
        least = compare_keys(&key, &least) < 0 ? key : least;
    }
    return least;
}

size_t count_open_edges(Facets facets) {
    Key *keys = malloc((3 * facets.count + 1) * sizeof *keys);
    assert_non_null(keys);
    size_t count = 0;
    for (size_t i = 0; i < 3 * facets.count; i++) {
        const Vector ends[2] = {facets.data[i / 3].corners[i % 3], facets.data[i / 3].corners[(i + 1) % 3]};
        if (length(minus(ends[0], ends[1])) > 0)
            keys[count++] = ring_key(ends, 2);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    size_t open = 0;
    int balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += keys[i].tag ? 1 : -1;
        if (i + 1 == count || compare_keys(&keys[i], &keys[i + 1]) != 0) {
            open += (size_t)abs(balance);
            balance = 0;
        }
    }
    free(keys);
    return open;
}

static Key *triangle_keys(Facets facets) {
    Key *keys = SCRATCH(Key, facets.count);
    for (size_t i = 0; i < facets.count; i++) {
        keys[i] = ring_key(facets.data[i].corners, 3);
        keys[i].values[9] = (float)facets.data[i].part;
    }
    qsort(keys, facets.count, sizeof *keys, compare_keys);
    return keys;
}

void assert_same_triangles(Facets actual, Facets expected) {
    assert_int_equal(actual.count, expected.count);
    const Key *ours = triangle_keys(actual);
    const Key *theirs = triangle_keys(expected);
    for (size_t i = 0; i < actual.count; i++)
        assert_int_equal(compare_keys(&ours[i], &theirs[i]), 0);
}

static double distance_to_facet(const Facet *facet, Vector spot) {
    Vector normal = facet_cross(facet);
    bool is_over = length(normal) > 0;
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        Vector edge = minus(facet->corners[(k + 1) % 3], facet->corners[k]);
        Vector offset = minus(spot, facet->corners[k]);
        is_over &= dot(cross(edge, offset), normal) >= 0;
        double along = fmin(fmax(dot(offset, edge) / (dot(edge, edge) + 1e-300), 0), 1);
        least = fmin(least, length(minus(offset, times(edge, along))));
    }
    return is_over ? fabs(dot(minus(spot, facet->corners[0]), unit(normal))) : least;
}

typedef struct Search {
    Facets facets;
    Vector spot;
    double least, enough;
    size_t nearest;
} Search;

static bool visit_facet(struct RTCPointQueryFunctionArguments *arguments) {
    Search *search = arguments->userPtr;
    if (search->least <= search->enough)
        return false;
    double distance = distance_to_facet(&search->facets.data[arguments->primID], search->spot);
    if (distance >= search->least)
        return false;
    search->least = distance;
    search->nearest = arguments->primID;
    arguments->query->radius = distance <= search->enough ? 0 : (float)distance;
    return true;
}

static RTCScene make_scene(RTCDevice device, Facets facets) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *positions =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * facets.count);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, facets.count);
    for (uint32_t i = 0; i < 3 * facets.count; i++) {
        store_floats(facets.data[i / 3].corners[i % 3], positions + 3 * i);
        indices[i] = i;
    }
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

/* It stops at the first facet that is near enough, which is often the last spot's. */
static double distance_from(RTCScene scene, Search *search, Vector spot) {
    search->spot = spot;
    search->least = distance_to_facet(&search->facets.data[search->nearest], spot);
    struct RTCPointQuery query = {(float)spot.x, (float)spot.y, (float)spot.z, 0, INFINITY};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    if (search->least > search->enough)
        rtcPointQuery(scene, &query, &context, visit_facet, search);
    return search->least;
}

void assert_lies_on(Facets from, Facets to, double allowed) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = make_scene(device, to);
    int cuts = from.count > 500 ? 1 : from.count > 50 ? 3 : 9; /* of each triangle's edges */
    Search search = {to, .enough = allowed};
    for (const Facet *facet = from.data; facet < from.data + from.count; facet++)
        for (int i = 0; i <= cuts; i++)
            for (int j = 0; i + j <= cuts + (i == cuts); j++) {
                double u = i + j > cuts ? 1.0 / 3 : (double)i / cuts; /* the one step too many is the centre */
                double v = i + j > cuts ? 1.0 / 3 : (double)j / cuts;
                Vector spot = plus(times(facet->corners[0], 1 - u - v),
                                   plus(times(facet->corners[1], u), times(facet->corners[2], v)));
                assert_between(distance_from(scene, &search, spot), 0, allowed);
            }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
}

static void assert_in_bounds(const MeshBounds *bounds, Facets facets) {
    for (size_t i = 0; i < 3 * facets.count; i++) {
        Vector corner = facets.data[i / 3].corners[i % 3];
        Vector offset = minus(corner, VECTOR_FROM(bounds->box_center));
        assert_true(length(minus(corner, VECTOR_FROM(bounds->sphere))) <= bounds->sphere.w);
        assert_true(fabs(offset.x) <= bounds->box_extent.x && fabs(offset.y) <= bounds->box_extent.y &&
                    fabs(offset.z) <= bounds->box_extent.z);
    }
}

void assert_reduces_honestly(const PreparedMesh *mesh, Draft draft, bool is_closed) {
    Facets source = facets_of_source(draft);
    double errors[64];
    size_t count = list_errors(mesh, errors);
    size_t before = source.count + 1;
    for (size_t level = 0; level < count; level++) {
        Facets facets = facets_within(mesh, errors[level]);
        assert_between(facets.count, 1, (double)before - (mesh->chain.level_count > 0));
        assert_true(level == 0 || errors[level] > errors[level - 1]);
        assert_in_bounds(&mesh->bounds, facets);
        if (is_closed)
            assert_int_equal(count_open_edges(facets), 0);
        /* Errors come from samples, which may miss the very farthest spot. */
        double allowed = 1.25 * errors[level] + mesh->hierarchy.grid.w + 1e-9 * mesh->bounds.sphere.w;
        assert_lies_on(source, facets, allowed);
        assert_lies_on(facets, source, allowed);
        before = facets.count;
    }
    assert_between(before, 1, 4);
}
