#include "mesh/build.h"

#include "mesh/scratch.h"
#include "mesh/swell.h"
#include "mesh/tuning.h"

#include <string.h>

enum { MOST_PROBES = 9 };

static tuss_result add_pieces(Build *build, Ends *ends) {
    TRY(split_evenly(build->host, &build->source, PIECE_TRIANGLES, ends));
    Level *level = build_level(build);
    level->groups = host_allocate_zeroed(build->host, ends->count, sizeof *level->groups);
    if (!level->groups)
        return TUSS_ERROR_HOST_MEMORY;
    level->group_count = ends->count;
    for (size_t i = 0; i < ends->count; i++) {
        Stretch piece = stretch_at(&build->source, ends, i);
        TRY(ARRAY_PUSH(build->host, build->patches, (Patch){.stretch = piece}));
        level->groups[i] = (Group){.first_member = i, .member_count = 1, .member_triangles = piece.count};
    }
    return TUSS_OK;
}

/* Plans a level that is only cut up. */
static tuss_result open_source_level(Build *build) {
    if (build->hand_made) {
        Stretch stretch = {&build->given, 0, build->model.level_triangles[build->levels.count]};
        for (size_t level = 0; level < build->levels.count; level++)
            stretch.first += build->model.level_triangles[level];
        if (stretch.count > 0)
            TRY(surface_gather(build->host, &stretch, 1, &build->source));
    }
    TRY(ARRAY_PUSH(build->host, build->levels, (Level){0}));
    build->patches.count = 0;
    Ends ends = {0};
    tuss_result result = add_pieces(build, &ends);
    ARRAY_FREE(build->host, ends);
    return result;
}

tuss_result build_start(Build *build, const MeshSource *source) {
    build->group_size = build->path == TUSS_PATH_LISTS ? CHAIN_GROUP_TRIANGLES : HIERARCHY_GROUP_TRIANGLES;
    build->cost_limit = INFINITY;
    build->hand_made = source_is_hand_made(source) ? source : NULL;
    TRY(source_weld(build->host, source, build->path == TUSS_PATH_CLUSTERS, &build->model,
                    build->hand_made ? &build->given : &build->source));
    if (model_swells(&build->model) && surface_triangle_count(&build->source) > FEW_TRIANGLES)
        TRY(swell_measure(build->host, &build->model, &build->source, &build->coverage));
    return open_source_level(build);
}

/* The sum of the fourth roots of the areas. Their mean gives a size that a few huge triangles do not sway. */
static double sum_roots(const Space *space, const Surface *surface) {
    double sum = 0;
    for (size_t corner = 0; corner < surface->indices.count; corner += 3) {
        float3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = space_to_unit(space, surface_position(surface, corner + k));
        sum += sqrtf(sqrtf(length3(triangle_cross(corners[0], corners[1], corners[2]))));
    }
    return sum;
}

static uint32_t last_triangles(const Build *build) {
    return build->model.motion ? FEW_TRIANGLES : LAST_TRIANGLES;
}

static uint32_t target_of(const Build *build, const Group *group, size_t model_triangles) {
    float share =
        model_triangles > DENSE_TRIANGLES || (build->path == TUSS_PATH_CLUSTERS && build->locks) ? LONG_STEP : STEP;
    uint32_t target = (uint32_t)(share * (float)group->member_triangles);
    if (build->path == TUSS_PATH_CLUSTERS && group->member_triangles > CLUSTER_TRIANGLES) {
        uint32_t clusters = (target + CLUSTER_TRIANGLES / 2) / CLUSTER_TRIANGLES;
        target = MAX(clusters, 1) * CLUSTER_TRIANGLES;
    }
    return MAX(target, last_triangles(build));
}

static tuss_result gather_members(const Build *build, const Group *group, Surface *surface) {
    Stretch *stretches = host_allocate(build->host, group->member_count, sizeof *stretches);
    if (!stretches)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < group->member_count; i++)
        stretches[i] = build->patches.data[group->first_member + i].stretch;
    tuss_result result = surface_gather(build->host, stretches, group->member_count, surface);
    host_free(build->host, stretches);
    return result;
}

static Reduction plan_reduction(const Build *build, const Group *group) {
    size_t model_triangles = build->levels.data[build->levels.count - 2].triangle_count;
    Reduction reduction = {.model = &build->model,
                           .locks = build->locks,
                           .model_triangles = model_triangles,
                           .target = target_of(build, group, model_triangles),
                           .cost_limit = build->cost_limit,
                           .length = build->length};
    /* A level of a chain has one error, so there the cost decides more than the count. */
    if (build->path == TUSS_PATH_LISTS && build->cost_limit < INFINITY)
        reduction.target /= 2;
    if (build->path == TUSS_PATH_CLUSTERS)
        reduction.cost_limit *= GROUP_COST_SPREAD;
    for (size_t i = 0; i < group->member_count; i++)
        reduction.drift = MAX(reduction.drift, build->patches.data[group->first_member + i].drift);
    return reduction;
}

size_t build_probe_count(const Build *build) {
    return build->locks ? MIN(build_level(build)->group_count, MOST_PROBES) : 0;
}

static Group *probed_group(const Build *build, size_t index) {
    const Level *level = build_level(build);
    return &level->groups[level->group_count > MOST_PROBES ? index * level->group_count / MOST_PROBES : index];
}

tuss_result build_probe(Build *build, size_t index) {
    Group *group = probed_group(build, index);
    Surface fine = {0};
    tuss_result result = gather_members(build, group, &fine);
    if (result == TUSS_OK) {
        Reduction reduction = plan_reduction(build, group);
        result = reduce_probe(build->host, &reduction, &fine, &group->probed_cost);
    }
    surface_free(build->host, &fine);
    return result;
}

/* Takes the median by triangles. */
void build_settle_cost(Build *build) {
    size_t count = build_probe_count(build);
    for (size_t i = 0; i < count; i++) {
        float cost = probed_group(build, i)->probed_cost;
        ptrdiff_t balance = 0;
        for (size_t j = 0; j < count; j++) {
            const Group *other = probed_group(build, j);
            balance += (ptrdiff_t)other->member_triangles * (other->probed_cost <= cost ? 1 : -1);
        }
        if (balance >= 0)
            build->cost_limit = MIN(build->cost_limit, cost);
    }
}

static tuss_result reduce_members(const Build *build, Group *group) {
    Surface fine = {0};
    tuss_result result = gather_members(build, group, &fine);
    if (result == TUSS_OK) {
        Reduction reduction = plan_reduction(build, group);
        result = reduce_surface(build->host, &reduction, &fine, &group->surface, &group->loss);
    }
    surface_free(build->host, &fine);
    return result;
}

static tuss_result add_group(const Build *build, Group *group) {
    return build->path == TUSS_PATH_LISTS ? chain_add_group(build, group) : hierarchy_add_group(build, group);
}

/* Only what is drawn swells. The next level is made from the points as they were. */
static tuss_result add_swollen_group(const Build *build, Group *group) {
    Surface *surface = &group->surface;
    SurfaceVertex *kept = host_allocate(build->host, surface->vertices.count, sizeof *kept);
    if (!kept)
        return TUSS_ERROR_HOST_MEMORY;
    memcpy(kept, surface->vertices.data, surface->vertices.count * sizeof *kept);
    tuss_result result =
        swell_surface(build->host, (Swelling){&build->model, build->coverage, group->loss.deviation}, surface);
    if (result == TUSS_OK)
        result = add_group(build, group);
    memcpy(surface->vertices.data, kept, surface->vertices.count * sizeof *kept);
    host_free(build->host, kept);
    return result;
}

tuss_result build_group(Build *build, size_t index) {
    Group *group = &build_level(build)->groups[index];
    TRY(build_reduces(build) ? reduce_members(build, group) : gather_members(build, group, &group->surface));
    group->root_sum = sum_roots(&build->model.space, &group->surface);
    bool swells = build->coverage > 0 && build_reduces(build) && build_level(build)->group_count == 1;
    return swells ? add_swollen_group(build, group) : add_group(build, group);
}

static void free_surfaces(const tuss_host *host, const Level *level) {
    for (Group *group = level->groups; group && group < level->groups + level->group_count; group++) {
        surface_free(host, &group->surface);
        ARRAY_FREE(host, group->ends);
    }
}

/* Lists the patches of the level that was just made. */
static tuss_result close_level(Build *build) {
    Level *level = build_level(build);
    double root_sum = 0;
    build->patches.count = 0;
    for (Group *group = level->groups; group < level->groups + level->group_count; group++) {
        level->triangle_count += surface_triangle_count(&group->surface);
        root_sum += group->root_sum;
        for (size_t i = 0; i < group->ends.count; i++) {
            Patch patch = {stretch_at(&group->surface, &group->ends, i), group->loss.drift,
                           group->output.clusters.data ? &group->output.clusters.data[i] : NULL};
            TRY(ARRAY_PUSH(build->host, build->patches, patch));
        }
    }
    double root = root_sum / (double)MAX(level->triangle_count, 1);
    build->length = (float)MAX(root * root, 1e-7);
    build->cost_limit = INFINITY;
    surface_free(build->host, &build->source);
    if (build->levels.count > 1)
        free_surfaces(build->host, level - 1);
    return TUSS_OK;
}

static tuss_result assemble(const Build *build, Block **block) {
    return build->path == TUSS_PATH_LISTS ? chain_assemble(build, block) : hierarchy_assemble(build, block);
}

tuss_result build_advance(Build *build, Block **block) {
    TRY(close_level(build));
    if (build->hand_made)
        return build->levels.count > build->hand_made->level_count ? assemble(build, block) : open_source_level(build);
    const Level *level = build_level(build);
    size_t triangle_count = level->triangle_count;
    size_t before = build->levels.count > 1 ? level[-1].triangle_count : SIZE_MAX;
    if (triangle_count <= last_triangles(build) || build->levels.count == MAX_LEVELS ||
        (triangle_count == before && level->group_count == 1))
        return assemble(build, block);
    if (triangle_count > before - before / 8) /* the locks were in the way */
        build->group_size *= 2;
    TRY(ARRAY_PUSH(build->host, build->levels, (Level){0}));
    return group_patches(build, triangle_count);
}

void build_free(Build *build) {
    for (size_t index = 0; index < build->levels.count; index++) {
        Level *level = &build->levels.data[index];
        free_surfaces(build->host, level);
        for (size_t i = 0; i < level->group_count; i++) {
            ARRAY_FREE(build->host, level->groups[i].output.slices);
            ARRAY_FREE(build->host, level->groups[i].output.clusters);
            ARRAY_FREE(build->host, level->groups[i].output.words);
        }
        host_free(build->host, level->groups);
    }
    ARRAY_FREE(build->host, build->levels);
    ARRAY_FREE(build->host, build->patches);
    host_free(build->host, build->locks);
    build->locks = NULL;
    surface_free(build->host, &build->source);
    surface_free(build->host, &build->given);
    model_free(build->host, &build->model);
}
