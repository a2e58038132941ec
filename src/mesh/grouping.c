/* Joins patches that share long borders. Those are the borders that were locked last time, so they get their turn. */
#include "mesh/build.h"

#include "mesh/optimizer.h"
#include "mesh/scratch.h"
#include "mesh/tuning.h"

#include <string.h>

typedef ARRAY(uint32_t) Numbers;

/* Lists the points of each patch, once each. */
static tuss_result list_points(Scratch *scratch, const Build *build, Numbers *points, PointSets *sets) {
    uint32_t *seen_in; /* 1 + the last patch that had each point */
    *sets = (PointSets){.set_count = build->patches.count, .position_count = build->model.point_count};
    TRY(SCRATCH_NEW(scratch, seen_in, sets->position_count));
    TRY(SCRATCH_NEW(scratch, sets->positions, sets->position_count));
    TRY(SCRATCH_NEW(scratch, sets->sizes, sets->set_count));
    for (uint32_t patch = 0; patch < sets->set_count; patch++) {
        Stretch stretch = build->patches.data[patch].stretch;
        const uint32_t *indices = stretch.surface->indices.data + 3 * (size_t)stretch.first;
        TRY(ARRAY_RESERVE(scratch->host, *points, points->count + 3 * (size_t)stretch.count));
        for (size_t i = 0; i < 3 * (size_t)stretch.count; i++) {
            const SurfaceVertex *vertex = &stretch.surface->vertices.data[indices[i]];
            if (seen_in[vertex->point] == patch + 1)
                continue;
            seen_in[vertex->point] = patch + 1;
            sets->positions[vertex->point] = space_to_unit(&build->model.space, vertex_position(&vertex->vertex));
            points->data[points->count++] = vertex->point;
            sets->sizes[patch]++;
        }
    }
    sets->points = points->data;
    sets->point_count = points->count;
    return TUSS_OK;
}

/* A point that many patches share makes neighbours of them all, which says nothing and takes cubic time to weigh. Each
 * patch keeps a point at least. */
static tuss_result leave_out_hubs(Scratch *scratch, const PointSets *all, PointSets *sets) {
    uint32_t *patch_counts;
    uint32_t *kept;
    *sets = *all;
    TRY(SCRATCH_NEW(scratch, patch_counts, all->position_count));
    TRY(SCRATCH_NEW(scratch, kept, all->point_count));
    TRY(SCRATCH_NEW(scratch, sets->sizes, all->set_count));
    for (size_t i = 0; i < all->point_count; i++)
        patch_counts[all->points[i]]++;
    sets->points = kept;
    sets->point_count = 0;
    const uint32_t *point = all->points;
    for (size_t patch = 0; patch < all->set_count; patch++)
        for (uint32_t i = 0; i < all->sizes[patch]; i++, point++)
            if (patch_counts[*point] <= HUB_PATCHES || (sets->sizes[patch] == 0 && i + 1 == all->sizes[patch])) {
                kept[sets->point_count++] = *point;
                sets->sizes[patch]++;
            }
    return TUSS_OK;
}

static tuss_result lock_shared_points(Scratch *scratch, Build *build, const PointSets *sets, const uint32_t *groups) {
    uint32_t *owners; /* 1 + a group that has each point */
    TRY(SCRATCH_NEW(scratch, owners, sets->position_count));
    build->locks = host_allocate_zeroed(build->host, sets->position_count, sizeof *build->locks);
    if (!build->locks)
        return TUSS_ERROR_HOST_MEMORY;
    const uint32_t *point = sets->points;
    for (size_t patch = 0; patch < sets->set_count; patch++)
        for (uint32_t i = 0; i < sets->sizes[patch]; i++, point++) {
            build->locks[*point] |= owners[*point] != 0 && owners[*point] != groups[patch] + 1;
            owners[*point] = groups[patch] + 1;
        }
    return TUSS_OK;
}

static tuss_result sort_patches(Scratch *scratch, Build *build, const uint32_t *numbers, size_t group_count) {
    Patch *unsorted;
    TRY(SCRATCH_NEW(scratch, unsorted, build->patches.count));
    memcpy(unsorted, build->patches.data, build->patches.count * sizeof *unsorted);
    Group *groups = host_allocate_zeroed(build->host, group_count, sizeof *groups);
    if (!groups)
        return TUSS_ERROR_HOST_MEMORY;
    *build_level(build) = (Level){.groups = groups, .group_count = group_count};
    for (size_t patch = 0; patch < build->patches.count; patch++)
        groups[numbers[patch]].first_member++;
    for (size_t group = 1; group < group_count; group++)
        groups[group].first_member += groups[group - 1].first_member;
    for (size_t patch = build->patches.count; patch-- > 0;) {
        Group *group = &groups[numbers[patch]];
        build->patches.data[--group->first_member] = unsorted[patch];
        group->member_count++;
        group->member_triangles += unsorted[patch].stretch.count;
    }
    return TUSS_OK;
}

static tuss_result plan_groups(Scratch *scratch, Build *build, size_t triangle_count, Numbers *points) {
    uint32_t *numbers;
    size_t group_count = 1;
    TRY(SCRATCH_NEW(scratch, numbers, build->patches.count));
    if (triangle_count > 2 * build->group_size) {
        PointSets sets;
        TRY(list_points(scratch, build, points, &sets));
        PointSets telling;
        TRY(leave_out_hubs(scratch, &sets, &telling));
        size_t patches_each = DIVIDE_UP(build->group_size * build->patches.count, triangle_count);
        TRY(optimizer_partition(build->host, &telling, patches_each, numbers, &group_count));
        if (group_count > 1)
            TRY(lock_shared_points(scratch, build, &sets, numbers));
    }
    return sort_patches(scratch, build, numbers, group_count);
}

tuss_result group_patches(Build *build, size_t triangle_count) {
    host_free(build->host, build->locks);
    build->locks = NULL;
    Scratch scratch = {.host = build->host};
    Numbers points = {0};
    tuss_result result = plan_groups(&scratch, build, triangle_count, &points);
    ARRAY_FREE(build->host, points);
    scratch_free(&scratch);
    return result;
}
