#include "mesh/split.h"

#include "mesh/optimizer.h"
#include "mesh/scratch.h"
#include "shared/cluster.h"

#include <stdlib.h>

static int longest_axis(const Spot *spots, size_t count) {
    Box box = EMPTY_BOX;
    for (size_t i = 0; i < count; i += count / 256 + 1)
        box_add(&box, make3(spots[i].position[0], spots[i].position[1], spots[i].position[2]));
    float3 size = sub3(box.high, box.low);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Hoare's selection: afterwards no spot before `middle` lies past any from there on. */
static void select_spots(Spot *spots, ptrdiff_t count, ptrdiff_t middle, int axis) {
    uint64_t random = 1;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        float pivot = spots[low + (ptrdiff_t)((random >> 32) * (uint64_t)(high - low) >> 32)].position[axis];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (spots[left].position[axis] < pivot)
                left++;
            while (spots[right].position[axis] > pivot)
                right--;
            if (left <= right) {
                Spot swapped = spots[left];
                spots[left++] = spots[right];
                spots[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static void split_runs(Spot *spots, size_t count, size_t run_count, size_t unit, size_t skipped) {
    if (run_count < 2)
        return;
    size_t middle = run_count / 2 * unit - skipped;
    select_spots(spots, (ptrdiff_t)count, (ptrdiff_t)middle, longest_axis(spots, count));
    split_runs(spots, middle, run_count / 2, unit, skipped);
    split_runs(spots + middle, count - middle, run_count - run_count / 2, unit, 0);
}

void split_spots(Spot *spots, size_t count, size_t unit, size_t skipped) {
    split_runs(spots, count, DIVIDE_UP(skipped + count, unit), unit, skipped);
}

static tuss_result split_spatially(Scratch *scratch, Surface *surface, size_t unit, Ends *ends) {
    size_t count = surface_triangle_count(surface);
    for (size_t first = 0; first < count; first += unit)
        TRY(ARRAY_PUSH(scratch->host, *ends, (uint32_t)MIN(first + unit, count)));
    if (count <= unit)
        return TUSS_OK;
    Spot *spots;
    uint32_t *order;
    TRY(SCRATCH_NEW(scratch, spots, count));
    TRY(SCRATCH_NEW(scratch, order, count));
    for (uint32_t i = 0; i < count; i++)
        spots[i] = spot_of_triangle(i, surface_position(surface, 3 * i), surface_position(surface, 3 * i + 1),
                                    surface_position(surface, 3 * i + 2));
    split_spots(spots, count, unit, 0);
    for (size_t i = 0; i < count; i++)
        order[i] = spots[i].index;
    return surface_reorder(scratch->host, surface, order);
}

tuss_result split_evenly(const tuss_host *host, Surface *surface, size_t unit, Ends *ends) {
    Scratch scratch = {.host = host};
    tuss_result result = split_spatially(&scratch, surface, unit, ends);
    scratch_free(&scratch);
    return result;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static tuss_result sort_by_part(Scratch *scratch, Surface *surface, Ends *ends) {
    size_t count = surface_triangle_count(surface);
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++)
        is_sorted &= surface_part(surface, i - 1) <= surface_part(surface, i);
    if (!is_sorted) {
        uint64_t *keys;
        uint32_t *order;
        TRY(SCRATCH_NEW(scratch, keys, count));
        TRY(SCRATCH_NEW(scratch, order, count));
        for (size_t i = 0; i < count; i++)
            keys[i] = (uint64_t)surface_part(surface, i) << 32 | i;
        qsort(keys, count, sizeof *keys, compare_keys);
        for (size_t i = 0; i < count; i++)
            order[i] = (uint32_t)keys[i];
        TRY(surface_reorder(scratch->host, surface, order));
    }
    for (uint32_t end = 1; end <= count; end++)
        if (end == count || surface_part(surface, end) != surface_part(surface, end - 1))
            TRY(ARRAY_PUSH(scratch->host, *ends, end));
    return TUSS_OK;
}

tuss_result split_by_part(const tuss_host *host, Surface *surface, Ends *ends) {
    Scratch scratch = {.host = host};
    tuss_result result = sort_by_part(&scratch, surface, ends);
    scratch_free(&scratch);
    return result;
}

void stretch_copy_indices(Stretch stretch, const uint32_t *stand_ins, uint32_t *indices) {
    const uint32_t *own = stretch.surface->indices.data + 3 * (size_t)stretch.first;
    for (size_t i = 0; i < 3 * (size_t)stretch.count; i++)
        indices[i] = stand_ins ? stand_ins[own[i]] : own[i];
}

/* Room for the largest part of a surface. */
typedef struct Clustering {
    const Space *space;
    const uint32_t *stand_ins;
    uint32_t *indices, *marks, *vertices;
    float3 *positions;
    uint32_t *first_triangles; /* for each vertex, 1 + a triangle that starts there and is in no cluster yet, or 0 */
    uint32_t *next_triangles;  /* likewise, for each triangle */
    uint32_t *order;
    uint32_t done;
} Clustering;

/* meshoptimizer returns corners, not the triangles' numbers. */
static uint32_t take_triangle(Clustering *clustering, const uint32_t *vertices, const uint8_t corners[3]) {
    uint32_t *link = &clustering->first_triangles[vertices[corners[0]]];
    while (clustering->indices[3 * (*link - 1) + 1] != vertices[corners[1]] ||
           clustering->indices[3 * (*link - 1) + 2] != vertices[corners[2]])
        link = &clustering->next_triangles[*link - 1];
    uint32_t triangle = *link - 1;
    *link = clustering->next_triangles[triangle];
    return triangle;
}

static tuss_result cluster_part(Scratch *scratch, Clustering *clustering, Stretch part, Ends *ends) {
    size_t index_count = 3 * (size_t)part.count;
    stretch_copy_indices(part, clustering->stand_ins, clustering->indices);
    uint32_t vertex_count =
        renumber_vertices(clustering->indices, index_count, clustering->marks, clustering->vertices);
    if (part.count <= CLUSTER_TRIANGLES && vertex_count <= CLUSTER_VERTICES) {
        for (uint32_t i = 0; i < part.count; i++)
            clustering->order[clustering->done++] = part.first + i;
        return ARRAY_PUSH(scratch->host, *ends, clustering->done);
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        clustering->positions[i] = space_to_unit(
            clustering->space, vertex_position(&part.surface->vertices.data[clustering->vertices[i]].vertex));
    for (uint32_t i = 0; i < part.count; i++) {
        clustering->next_triangles[i] = clustering->first_triangles[clustering->indices[3 * i]];
        clustering->first_triangles[clustering->indices[3 * i]] = i + 1;
    }
    Meshlets meshlets = {.most_vertices = CLUSTER_VERTICES, .most_triangles = CLUSTER_TRIANGLES};
    TRY(SCRATCH_NEW(scratch, meshlets.list,
                    meshopt_buildMeshletsBound(index_count, CLUSTER_VERTICES, CLUSTER_TRIANGLES)));
    TRY(SCRATCH_NEW(scratch, meshlets.vertices, index_count));
    TRY(SCRATCH_NEW(scratch, meshlets.corners, index_count));
    TRY(optimizer_build_meshlets(scratch->host, clustering->indices, index_count, clustering->positions, vertex_count,
                                 &meshlets));
    for (const struct meshopt_Meshlet *meshlet = meshlets.list; meshlet < meshlets.list + meshlets.count; meshlet++) {
        for (uint32_t i = 0; i < meshlet->triangle_count; i++)
            clustering->order[clustering->done++] =
                part.first + take_triangle(clustering, meshlets.vertices + meshlet->vertex_offset,
                                           meshlets.corners + meshlet->triangle_offset + 3 * i);
        TRY(ARRAY_PUSH(scratch->host, *ends, clustering->done));
    }
    return TUSS_OK;
}

static tuss_result cluster_parts(Scratch *scratch, Clustering clustering, Surface *surface, Ends *parts, Ends *ends) {
    TRY(sort_by_part(scratch, surface, parts));
    TRY(SCRATCH_NEW(scratch, clustering.indices, surface->indices.count));
    TRY(SCRATCH_NEW(scratch, clustering.marks, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, clustering.vertices, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, clustering.positions, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, clustering.first_triangles, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, clustering.next_triangles, surface_triangle_count(surface)));
    TRY(SCRATCH_NEW(scratch, clustering.order, surface_triangle_count(surface)));
    for (size_t i = 0; i < parts->count; i++)
        TRY(cluster_part(scratch, &clustering, stretch_at(surface, parts, i), ends));
    return surface_reorder(scratch->host, surface, clustering.order);
}

tuss_result split_into_clusters(const tuss_host *host, const Space *space, const uint32_t *stand_ins, Surface *surface,
                                Ends *ends) {
    Scratch scratch = {.host = host};
    Ends parts = {0};
    tuss_result result = cluster_parts(&scratch, (Clustering){space, stand_ins}, surface, &parts, ends);
    ARRAY_FREE(host, parts);
    scratch_free(&scratch);
    return result;
}
